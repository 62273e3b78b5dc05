package checker

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// fits reports whether v has the outer shape of t.
func fits(t *kinds.Type, v value.Value) bool {
	switch t.Form {
	case kinds.Any, kinds.PythonValue, kinds.Data, kinds.CArgument:
		return true
	case kinds.Union:
		return slices.ContainsFunc(t.Options, func(option *kinds.Type) bool { return fits(option, v) })
	}
	switch v := v.(type) {
	case nil:
		return t == kinds.ArgumentType
	case bool:
		return t.Form == kinds.Bool
	case int64, *big.Int:
		return t.Form == kinds.Int || t.Form == kinds.Number || t.Form == kinds.Word
	case float64:
		return t.Form == kinds.Number
	case value.List:
		return t.Form == kinds.List
	case *value.Map:
		return t.Form == kinds.Map || t.Form == kinds.Struct
	case string:
		if t.Form == kinds.Number {
			_, err := value.Coerce("float", v)
			return err == nil
		}
	}
	return t.Form >= kinds.Text
}

// value checks e, and everything in it, against t.
func (c *checker) value(t *kinds.Type, e entry) {
	if !fits(t, e.value) {
		c.reportWrongType(t, e)
		return
	}
	if list, isList := e.value.(value.List); t.NotEmpty && (e.value == "" || isList && len(list) == 0) {
		c.reportf(codes.CannotFail, e.place(), "`%s` is empty, so it checks nothing", e.name)
	}
	switch t.Form {
	case kinds.Any, kinds.Bool:
	case kinds.PythonValue, kinds.Data, kinds.CArgument:
		c.surprises(e)
		c.typedValues(e, t.Form == kinds.PythonValue)
	case kinds.Union:
		c.value(t.Options[slices.IndexFunc(t.Options, func(option *kinds.Type) bool { return fits(option, e.value) })], e)
	case kinds.Int, kinds.Number:
		c.number(t, e)
	case kinds.List:
		c.list(t.Elem, e)
	case kinds.Map:
		c.joinedPairs(e.file, e.node.Resolved())
		for _, member := range e.members() {
			if member.value != nil || t.Elem.Form == kinds.Struct {
				c.value(t.Elem, member)
			}
		}
	case kinds.Struct:
		c.record(t.Record, e.members(), holder{name: e.name, at: e.place()})
	default:
		c.text(t, e)
	}
}

func (c *checker) list(elem *kinds.Type, e entry) {
	switch elem.Form {
	case kinds.Any:
	case kinds.PythonValue, kinds.Data:
		c.value(elem, e) // Check the list as one value, which avoids making an entry for each item.
	default:
		for _, item := range e.items() {
			c.value(elem, item)
		}
	}
}

func (c *checker) reportWrongType(t *kinds.Type, e entry) {
	subject := "`" + e.name + "`"
	if e.key == nil {
		subject = "each item of " + subject
	}
	d := diagnostic(codes.WrongType, e.place(), "%s must be %s, not %s", subject, t, value.TypeName(e.value))
	node := e.node.Resolved()
	isPlain := node.Kind == grammar.ScalarNode && node.Style == grammar.PlainStyle && node.Tag() == "" && node.Text != ""
	typeName, _, isTyped := value.AsTyped(e.value)
	switch {
	case isPlain && e.value != nil && fits(t, node.Text):
		d.Message = subject + " must be " + t.String() + ", but YAML reads `" + node.Text + "` as " + meaning(e.value) + "; put it in quotes"
		d.Fix = quoteFix(e, e.value != false) // `skip: no` means the opposite of any text.
	case isPlain && typeName == "float": // Only .inf and .nan are typed with no tag.
		d.Message = subject + " must be " + t.String() + ", not `" + node.Text + "`"
	case isTyped && node.Tag() != "" && t.Form >= kinds.Text:
		d.Message = subject + " is " + t.String() + " and takes no `" + node.Tag() + "` tag"
	case t.Form == kinds.List && e.value != nil && fits(t.Elem, e.value) &&
		node.Style < grammar.LiteralStyle && node.Kind == grammar.ScalarNode:
		items := likelyItems(t.Elem, e, isPlain)
		d.Message += "; write `[" + phrase.Shorten(items, 40) + "]`"
		d.Fix = replaceFix("Make it a list", e.node.Extent(), "["+items+"]", false)
	case e.text() != "" && !isPlain && node.Style != grammar.JSONStyle && fits(t, value.FromPlain(e.text())):
		d.Message += "; remove the quotes"
		// Without its quotes, "010" is 8 and "1:30" is 90.
		readsAsWritten := strings.EqualFold(value.Source(value.FromPlain(e.text())), e.text())
		d.Fix = replaceFix("Remove the quotes", node.Span, e.text(), readsAsWritten && !isAnchored(node))
	}
	c.report(d)
}

// likelyItems guesses the items of a list that was written as a scalar, without brackets.
func likelyItems(elem *kinds.Type, e entry, isPlain bool) string {
	var words []string
	switch {
	case elem.Form == kinds.Word && e.text() != "":
		words = strings.Fields(e.text())
	case e.name == "columns":
		words = strings.Fields(strings.ReplaceAll(e.text(), ",", " "))
	case isPlain:
		return value.Source(e.value)
	default:
		return e.file.Slice(e.node.Extent())
	}
	for i, word := range words {
		words[i] = value.Scalar(word)
	}
	return strings.Join(words, ", ")
}

func meaning(v value.Value) string {
	if _, isBool := v.(bool); isBool {
		return "the boolean " + value.Source(v)
	}
	return "the number " + value.Source(v)
}

func (c *checker) number(t *kinds.Type, e entry) {
	coerced, _ := value.Coerce("float", e.value)
	number, _ := coerced.(float64)
	_, isBig := e.value.(*big.Int)
	switch {
	case t.Form == kinds.Int && t.Max != 0 && number > float64(t.Max):
		c.reportf(codes.Limit, e.place(), "`%s` is more than the limit of %d", e.name, t.Max)
	case t.Form == kinds.Int && isBig && e.value.(*big.Int).BitLen() > 64:
		c.reportf(codes.WrongType, e.place(), "`%s` does not fit in 64 bits", e.name)
	case math.IsNaN(number) || math.IsInf(number, 0):
		c.reportf(codes.WrongType, e.place(), "`%s` must be a finite number", e.name)
	case t.Min > 0 && number <= 0:
		c.reportf(codes.WrongType, e.place(), "`%s` must be more than zero", e.name)
	case number < 0 && t.Min >= 0 && (t.Form == kinds.Number || t.Max != 0):
		c.reportf(codes.WrongType, e.place(), "`%s` cannot be negative", e.name)
	case e.text() == "":
		c.surprises(e)
	}
}

// typedValues reports the typed values in e whose content does not fit their type.
func (c *checker) typedValues(e entry, python bool) {
	if !holdsTyped(e.value) {
		return
	}
	decode := value.Plain.DecodeData
	if python {
		decode = value.Plain.Decode
	}
	if _, err := decode(value.PlainOf(e.value)); err != nil {
		c.findBadValues(e, decode)
	}
}

func (c *checker) findBadValues(e entry, decode func(value.Plain) (value.Value, error)) {
	name, content, isTyped := value.AsTyped(e.value)
	if _, isList := content.(value.List); isTyped && (name != "tuple" || !isList) {
		code := codes.WrongType
		if strings.HasPrefix(name, "bytes") {
			code = codes.BadBytes
		}
		if _, err := decode(value.PlainOf(e.value)); err != nil {
			c.reportf(code, e.place(), "%v", err)
		}
		return
	}
	for _, inner := range slices.Concat(e.items(), e.members()) {
		c.findBadValues(inner, decode)
	}
}

// holdsTyped reports whether v contains a typed value. Testing this first avoids decoding, and so copying, most values.
func holdsTyped(v value.Value) bool {
	switch v := v.(type) {
	case value.List:
		return slices.ContainsFunc(v, holdsTyped)
	case *value.Map:
		if _, _, isTyped := value.AsTyped(v); isTyped {
			return true
		}
		for _, member := range v.All() {
			if holdsTyped(member) {
				return true
			}
		}
	}
	return false
}
