package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// example is a call that a library's own documentation makes.
type example struct {
	name     string
	args     []value.Value
	keywords []string
}

var (
	doctest     = regexp.MustCompile(`(?m)^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)`)
	continued   = regexp.MustCompile(`\n[ \t]*\.\.\. `)
	declaration = regexp.MustCompile(`^\s*(const|let|var|for .* in)\s|:\s*$|;?\s*(//.*)?$`)
)

// examplesIn reads the calls in a doctest, or on the lines of a comment. It parses them, and runs nothing.
func examplesIn(doc string) (examples []example) {
	var statements []string
	for _, match := range doctest.FindAllStringSubmatch(doc, -1) {
		whole := continued.ReplaceAllString(match[1], "\n")
		first, _, _ := strings.Cut(whole, "\n")
		statements = append(statements, whole, first)
	}
	if statements == nil {
		statements = strings.Split(doc, "\n")
	}
	known := map[string]value.Value{}
	for _, text := range slices.Compact(statements) {
		steps, _ := expr.ParseSteps(strings.TrimSpace(declaration.ReplaceAllString(text, "")))
		steps.QuoteBareKeys()
		for _, statement := range steps.Statements {
			statement.Value.Find(func(t *expr.Term) bool {
				if t.Kind == expr.Invocation || t.Kind == expr.Creation {
					examples = append(examples, exampleOf(t, known))
				}
				return false
			})
			if v, ok := evaluate(statement.Value, known); ok && statement.Target != nil && statement.Target.Kind == expr.Name {
				known[statement.Target.Text] = v
			}
		}
	}
	return examples
}

// exampleOf has null for an argument that is not data, as a callback often may be.
func exampleOf(call *expr.Term, known map[string]value.Value) example {
	e := example{name: call.Operands[0].Text}
	for _, arg := range call.Operands[1:] {
		v, _ := evaluate(arg, known)
		if e.args = append(e.args, v); arg.Kind == expr.Keyword {
			e.keywords = append(e.keywords, arg.Text)
		}
	}
	return e
}

func literalOf(text string) (value.Value, bool) {
	steps, err := expr.ParseSteps(strings.TrimSpace(text))
	if err != nil || len(steps.Statements) != 1 {
		return nil, false
	}
	steps.QuoteBareKeys()
	return evaluate(steps.Statements[0].Value, nil)
}

// evaluate knows literals, earlier variables, and the splitting of text.
func evaluate(t *expr.Term, known map[string]value.Value) (value.Value, bool) {
	if t == nil {
		return nil, false
	}
	if t.Kind == expr.Invocation && t.Operands[0].Kind == expr.Member {
		owner, _ := evaluate(t.Operands[0].Operands[0], known)
		text, isText := owner.(string)
		if t.Operands[0].Text == "splitlines" {
			return value.Texts(slices.Collect(strings.Lines(text))), isText
		}
		return value.Texts(strings.Fields(text)), isText && t.Operands[0].Text == "split"
	}
	items := make(value.List, len(t.Operands))
	for i, operand := range t.Operands {
		var ok bool
		if items[i], ok = evaluate(operand, known); !ok {
			return nil, false
		}
	}
	switch t.Kind {
	case expr.Literal:
		return t.Value, true
	case expr.Name:
		v, ok := known[t.Text]
		return v, ok
	case expr.Keyword:
		return items[0], true
	case expr.ListOf:
		return items, true
	case expr.TupleOf:
		return value.Tuple(items), true
	case expr.DictOf:
		m := value.NewMap()
		for pair := range slices.Chunk(items, 2) {
			m.Set(value.Str(pair[0]), pair[1])
		}
		return m, true
	case expr.Unary:
		if n, ok := items[0].(int64); ok {
			return -n, t.Text == "-"
		}
		f, ok := items[0].(float64)
		return -f, ok && t.Text == "-"
	}
	return nil, false
}
