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
			if v, ok := statement.Value.Data(known); ok && statement.Target != nil && statement.Target.Kind == expr.Name {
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
		v, _ := arg.Data(known)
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
	return steps.Statements[0].Value.Data(nil)
}
