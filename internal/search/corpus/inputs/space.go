// Package inputs makes arguments for a function from examples and declared
// types, and shrinks those that show something.
package inputs

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// Args are the arguments of one call, in the rich form. They are never changed
// in place.
type Args = []value.Value

// Space is the inputs that a function takes: one Param for each parameter.
type Space []Param

// Param is what a spec declares about one parameter. With no Kind, values are
// like those of the examples.
type Param struct {
	domain.Param
	// Alphabet, if not empty, holds every character that text may have.
	Alphabet string
}

// SpaceOf reads the declared parameters of a function. A type that only
// documents, such as `const char *`, declares nothing.
func SpaceOf(parameters []*value.Map) Space {
	space := make(Space, len(parameters))
	for i, declaration := range parameters {
		if parsed, err := domain.Parse(value.List{declaration}); err == nil {
			space[i].Param = parsed[0]
		}
		space[i].Alphabet = declaration.Text("alphabet")
	}
	return space
}

func (s Space) param(index int) Param {
	if index < len(s) {
		return s[index]
	}
	return Param{}
}

// Simplest returns the least input, or false unless every type is declared.
func (s Space) Simplest() (Args, bool) {
	args := make(Args, len(s))
	for i, p := range s {
		if args[i] = p.simplestItem(); args[i] == nil {
			return nil, false
		}
		if p.IsList {
			args[i] = value.List{}
		}
	}
	return args, len(s) > 0
}

func (p Param) simplestItem() value.Value {
	switch p.Kind {
	case domain.Bool:
		return false
	case domain.Str:
		return ""
	case domain.Bytes:
		return value.Bytes{}
	case domain.Int:
		switch {
		case p.Min != nil && p.Min.Sign() > 0:
			return value.Integer(p.Min)
		case p.Max != nil && p.Max.Sign() < 0:
			return value.Integer(p.Max)
		}
		return int64(0)
	}
	return nil
}

// Contains reports whether args have the declared types and keep to their bounds.
func (s Space) Contains(args Args) bool {
	for i, arg := range args {
		p := s.param(i)
		items, isList := value.Items(arg)
		if !p.IsList {
			items = Args{arg}
		} else if !isList || !p.Partial && len(items) > p.MaxItems {
			return false
		}
		if slices.ContainsFunc(items, func(item value.Value) bool { return !p.allows(item) }) {
			return false
		}
	}
	return true
}

func (p Param) allows(item value.Value) bool {
	fits := func(kind domain.Kind, length int) bool {
		return p.Kind == "" || p.Kind == kind && (length <= p.MaxLen || p.Partial && length <= longest)
	}
	switch item := item.(type) {
	case string:
		return fits(domain.Str, len(item)) && (p.Alphabet == "" || strings.Trim(item, p.Alphabet) == "")
	case value.Bytes:
		return fits(domain.Bytes, len(item))
	case bool:
		return fits(domain.Bool, 0)
	}
	n, isInteger := value.BigInt(item)
	return p.Kind == "" || p.Kind == domain.Int && isInteger && (p.Min == nil || n.Cmp(p.Min) >= 0) && (p.Max == nil || n.Cmp(p.Max) <= 0)
}

// longest bounds text and lists that declare no bound, so that cases stay readable.
const longest = 1024

// text is a string as its characters, or bytes with each byte as a character,
// so that one set of edits serves both.
type text struct {
	chars   []rune
	isBytes bool
}

func textOf(v value.Value) (text, bool) {
	switch v := v.(type) {
	case string:
		return text{chars: []rune(v)}, true
	case value.Bytes:
		chars := make([]rune, len(v))
		for i, b := range v {
			chars[i] = rune(b)
		}
		return text{chars, true}, true
	}
	return text{}, false
}

// with returns a value of t's type that is made of the parts.
func (t text) with(parts ...[]rune) value.Value {
	chars := slices.Concat(parts...)
	if !t.isBytes {
		return string(chars)
	}
	data := make(value.Bytes, 0, len(chars))
	for _, r := range chars {
		if r <= 0xff {
			data = append(data, byte(r))
		} else {
			data = utf8.AppendRune(data, r)
		}
	}
	return data
}

// walk visits a value and everything in it.
func walk(v value.Value, visit func(value.Value)) {
	visit(v)
	items, _ := value.Items(v)
	for _, item := range items {
		walk(item, visit)
	}
	m, _ := v.(*value.Map)
	for key, item := range m.All() {
		visit(key)
		walk(item, visit)
	}
}

// like returns items as a list or a tuple, whichever model is.
func like(model value.Value, items []value.Value) value.Value {
	if _, isTuple := model.(value.Tuple); isTuple {
		return value.Tuple(items)
	}
	return value.List(items)
}

func replaced(items []value.Value, index int, item value.Value) []value.Value {
	items = slices.Clone(items)
	items[index] = item
	return items
}

func without(m *value.Map, unwanted string) *value.Map {
	rest := value.NewMap()
	for key, item := range m.All() {
		if key != unwanted {
			rest.Set(key, item)
		}
	}
	return rest
}

// Key returns text that is the same only for the same arguments.
func Key(args Args) string { return value.JSON(value.Encode(value.List(args)).JSON) }
