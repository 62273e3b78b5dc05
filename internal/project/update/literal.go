package update

// This is the only file of the package that reads the tree of steps.

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	// indentStep is how much deeper the items of a collection stand than the line that opens it.
	indentStep = "  "
	// shortValue is the length up to which a value stays on its line, however long that is.
	shortValue = 40
)

// isInput reports whether steps use a variable other than as a whole side of an asserted equation.
func isInput(script *spec.Steps, variable string) (found bool) {
	syntax.Walk(script.Body(), func(statement syntax.Stmt) {
		var sides []*syntax.Expr
		if assertion, ok := statement.(*syntax.Assert); ok {
			sides = equatedSides(assertion.Test)
		}
		exprs, _ := syntax.Parts(statement)
		for _, root := range exprs {
			root.Walk(func(e *syntax.Expr) {
				found = found || e.IsName(variable) && e.Scope == nil && !slices.Contains(sides, e)
			})
		}
	})
	return found
}

// equatedSides returns the operands of each `==` that an assertion requires.
func equatedSides(t *syntax.Expr) []*syntax.Expr {
	switch {
	case t.Kind == syntax.Logic && t.Text == "and":
		return slices.Concat(equatedSides(t.Operands[0]), equatedSides(t.Operands[1]))
	case t.Kind == syntax.Comparison && slices.Equal(t.Operators, []string{"=="}):
		return t.Operands
	}
	return nil
}

// spelling is how an author writes the literals that have more than one form.
type spelling struct {
	// quote is 0 until a string has been seen.
	quote rune
	// bareKeys is JavaScript's {size: 1}.
	bareKeys bool
	// lowerCase is `true` and `null` for `True` and `None`.
	lowerCase bool
}

// learn fills in what is still unknown from the literals in an invariant's steps.
func (s *spelling) learn(script *spec.Steps) {
	for _, steps := range script.Parts {
		syntax.WalkExprs(steps.Body, func(e *syntax.Expr) { s.learnFrom(e, steps.Text) })
	}
}

func (s *spelling) learnFrom(t *syntax.Expr, text string) {
	if t.Kind != syntax.Literal || t.Text == "" && t.Value == nil {
		return
	}
	written := text[t.Span.Start:t.Span.End]
	_, isText := t.Value.(string)
	at := strings.IndexAny(written, `"'`)
	switch {
	case at >= 0 && strings.HasSuffix(strings.TrimRight(written, ") \n"), written[at:at+1]):
		s.quote = cmp.Or(s.quote, rune(written[at]))
	case isText && t.Mark == t.Span:
		s.bareKeys = true
	case written == "true" || written == "false" || written == "null":
		s.lowerCase = true
	}
}

// literalEditor replaces one literal in steps with another. Its spans are offsets into the text of the steps.
type literalEditor struct {
	spelling
	tolerance float64
	// width is the space available on a line, or 0 if the steps must stay on one line.
	width int
	// text is the text of the steps, and actual is the text of the new literal.
	text, actual string
}

// edits returns the smallest edits that turn the literal at span into e.actual.
func (e literalEditor) edits(steps *syntax.Steps, span source.Span) ([]source.Edit, error) {
	var old *syntax.Expr
	syntax.WalkExprs(steps.Body, func(candidate *syntax.Expr) {
		if old == nil && candidate.Span == span {
			old = candidate
		}
	})
	now := syntax.ParseValue(e.actual, 0)
	if old == nil || now == nil {
		return nil, errors.New("the actual value cannot be written in steps")
	}
	return e.differences(old, now)
}

func (e literalEditor) differences(old, now *syntax.Expr) ([]source.Edit, error) {
	if e.same(old, now) {
		return nil, nil
	}
	counterparts := e.counterparts(old, now)
	if counterparts == nil || len(old.Operands) != len(now.Operands) || slices.Contains(counterparts, nil) {
		return e.whole(old, now)
	}
	var edits []source.Edit
	for i, counterpart := range counterparts {
		more, err := e.differences(counterpart, now.Operands[i])
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	return edits, nil
}

var brackets = map[syntax.Kind]string{syntax.List: "[]", syntax.Tuple: "()", syntax.Dict: "{}", syntax.Set: "{}"}

// counterparts returns, for each operand of the new collection, the matching old operand or nil.
func (e literalEditor) counterparts(old, now *syntax.Expr) []*syntax.Expr {
	if old == nil || old.Kind != now.Kind || brackets[now.Kind] == "" {
		return nil
	}
	found := make([]*syntax.Expr, len(now.Operands))
	if now.Kind == syntax.List || now.Kind == syntax.Tuple {
		// Items that were added or removed in the middle shift those at the end.
		i, j := len(old.Operands), len(now.Operands)
		for ; min(i, j) > 0 && i != j && e.same(old.Operands[i-1], now.Operands[j-1]); i, j = i-1, j-1 {
			found[j-1] = old.Operands[i-1]
		}
		copy(found[:j], old.Operands[:i])
		return found
	}
	size, places := entrySize(now), map[string]int{}
	for i := 0; i < len(old.Operands); i += size {
		places[identity(old.Operands[i])] = i
	}
	for j := 0; j < len(now.Operands); j += size {
		if i, isKept := places[identity(now.Operands[j])]; isKept {
			copy(found[j:j+size], old.Operands[i:])
		}
	}
	return found
}

// entrySize is how many operands make one item of a collection.
func entrySize(t *syntax.Expr) int {
	if t.Kind == syntax.Dict {
		return 2
	}
	return 1
}

// identity returns a string that is equal for any two spellings of the same key or set member.
func identity(t *syntax.Expr) string {
	if brackets[t.Kind] == "" {
		v, isData := plainValue(t)
		if !isData {
			return syntax.Printer{}.Expr(t)
		}
		return value.Repr(v)
	}
	parts := make([]string, len(t.Operands))
	for i, operand := range t.Operands {
		parts[i] = identity(operand)
	}
	return brackets[t.Kind] + strings.Join(parts, ",")
}

// plainValue returns the value of a literal. It fails for undefined and BigInt, which only JavaScript has.
func plainValue(t *syntax.Expr) (value.Value, bool) {
	v, isData := t.Data(nil)
	return v, isData && t.Text != "undefined" && t.Find((*syntax.Expr).IsBigInt) == nil
}

// same reports whether an old literal already states the new one.
func (e literalEditor) same(old, now *syntax.Expr) bool {
	if brackets[old.Kind] == "" && brackets[now.Kind] == "" {
		before, wasData := plainValue(old)
		after, isData := plainValue(now)
		if !wasData || !isData {
			return e.written(old) == e.actual[now.Span.Start:now.Span.End]
		}
		return value.Within(before, after, e.tolerance)
	}
	if old.Kind != now.Kind || len(old.Operands) != len(now.Operands) {
		return false
	}
	return slices.EqualFunc(e.counterparts(old, now), now.Operands, func(old, now *syntax.Expr) bool { return old != nil && e.same(old, now) })
}

// whole rewrites an entire literal, keeping the old spelling of the parts that did not change.
func (e literalEditor) whole(old, now *syntax.Expr) ([]source.Edit, error) {
	if e.holdsComment(old) {
		return nil, errLostComment
	}
	var own spelling
	old.Find(func(t *syntax.Expr) bool {
		own.learnFrom(t, e.text)
		return false
	})
	e.quote = cmp.Or(own.quote, e.quote)
	before := e.text[strings.LastIndexByte(e.text[:old.Span.Start], '\n')+1 : old.Span.Start]
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	return []source.Edit{{Span: old.Span, Text: e.write(old, now, indent, utf8.RuneCountInString(before))}}, nil
}

func (e literalEditor) written(old *syntax.Expr) string { return e.text[old.Span.Start:old.Span.End] }

func (e literalEditor) holdsComment(old *syntax.Expr) bool {
	marks := strings.Count(e.written(old), "#")
	old.Find(func(t *syntax.Expr) bool {
		if content, isText := value.Data(t.Value); isText {
			marks -= min(strings.Count(string(content), "#"), strings.Count(e.written(t), "#"))
		}
		return false
	})
	return marks > 0
}

// write formats a new literal that starts at column, on a line with that indent. old may be nil.
func (e literalEditor) write(old, now *syntax.Expr, indent string, column int) string {
	wasOneLine := old == nil || !strings.Contains(e.written(old), "\n")
	switch {
	case old != nil && wasOneLine && e.same(old, now):
		return e.written(old)
	case brackets[now.Kind] == "":
		return e.writeScalar(now, indent, column)
	}
	oneLine := e
	oneLine.width = 0
	open, shut := brackets[now.Kind][:1], brackets[now.Kind][1:]
	items := oneLine.writeItems(old, now, "")
	text := open + strings.Join(items, ", ") + shut
	if now.Kind == syntax.Tuple && len(items) == 1 {
		text = open + items[0] + "," + shut
	}
	wasExpanded := !wasOneLine && strings.HasPrefix(strings.TrimLeft(e.written(old)[1:], " "), "\n")
	size := utf8.RuneCountInString(text)
	if e.width == 0 || len(items) == 0 || !wasExpanded && (column+size < e.width || size <= shortValue) {
		return text
	}
	inner := indent + indentStep
	lines := e.writeItems(old, now, inner)
	wasOneALine := wasExpanded && strings.Count(e.written(old), "\n") > len(old.Operands)
	if !wasOneALine && !slices.ContainsFunc(now.Operands, isNoNumber) && now.Kind != syntax.Dict {
		lines = fill(lines, e.width-len(inner))
	}
	return open + "\n" + inner + strings.Join(lines, ",\n"+inner) + ",\n" + indent + shut
}

func isNoNumber(t *syntax.Expr) bool {
	v, _ := plainValue(t)
	_, isNumber := value.Float(v)
	return !isNumber
}

// fill puts as many items on each line as fit.
func fill(items []string, width int) (lines []string) {
	for _, item := range items {
		last := len(lines) - 1
		if last >= 0 && len(lines[last]+", "+item) < width {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

func (e literalEditor) writeItems(old, now *syntax.Expr, indent string) (items []string) {
	counterparts := e.counterparts(old, now)
	if counterparts == nil {
		counterparts = make([]*syntax.Expr, len(now.Operands))
	}
	for i := 0; i < len(now.Operands); i++ {
		var key string
		if now.Kind == syntax.Dict {
			key = e.writeKey(counterparts[i], now.Operands[i]) + ": "
			i++
		}
		items = append(items, key+e.write(counterparts[i], now.Operands[i], indent, utf8.RuneCountInString(indent+key)))
	}
	return items
}

func (e literalEditor) writeKey(old, now *syntax.Expr) string {
	name, isText := now.Value.(string)
	if old == nil && isText && e.bareKeys && syntax.IsName(name) {
		return name
	}
	e.width = 0
	return e.write(old, now, "", 0)
}

func (e literalEditor) writeScalar(now *syntax.Expr, indent string, column int) string {
	text := e.actual[now.Span.Start:now.Span.End]
	_, isText := value.Data(now.Value)
	switch {
	case now.Kind != syntax.Literal:
		// An expression that builds the value keeps its form, and takes the author's quotes.
		now.Walk(func(part *syntax.Expr) {
			if _, isQuoted := value.Data(part.Value); isQuoted {
				part.Text = value.Quoted(part.Value, cmp.Or(e.quote, '"'))
			}
		})
		return syntax.Printer{}.Expr(now)
	case isText && e.quote != 0:
		text = value.Quoted(now.Value, e.quote)
	case e.lowerCase && (text == "True" || text == "False" || text == "None"):
		return value.Source(now.Value)
	}
	content, _ := now.Value.(string)
	lines := slices.Collect(strings.Lines(content))
	if e.width == 0 || len(lines) < 2 || column+utf8.RuneCountInString(text) < e.width {
		return text
	}
	// Adjacent string literals are concatenated, so write a long text as one literal for each line.
	for i, line := range lines {
		lines[i] = indent + indentStep + value.Quoted(line, cmp.Or(e.quote, rune(text[0]))) + "\n"
	}
	return "(\n" + strings.Join(lines, "") + indent + ")"
}
