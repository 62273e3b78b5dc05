package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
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
		steps, _ := syntax.Parse(strings.TrimSpace(declaration.ReplaceAllString(text, "")), syntax.BareKeys)
		for _, statement := range steps.Body {
			syntax.WalkExprs([]syntax.Stmt{statement}, func(e *syntax.Expr) {
				if e.Kind == syntax.Call || e.Kind == syntax.New {
					examples = append(examples, exampleOf(e, known))
				}
			})
			syntax.Learn(known, statement)
		}
	}
	return examples
}

// exampleOf has null for an argument that is not data, as a callback often may be.
func exampleOf(call *syntax.Expr, known map[string]value.Value) example {
	e := example{name: call.Operands[0].Text}
	for _, arg := range call.Operands[1:] {
		v, _ := arg.Data(known)
		if e.args = append(e.args, v); arg.Kind == syntax.Keyword {
			e.keywords = append(e.keywords, arg.Text)
		}
	}
	return e
}

func literalOf(text string) (value.Value, bool) {
	return syntax.ParseValue(strings.TrimSpace(text), syntax.BareKeys).Data(nil)
}
