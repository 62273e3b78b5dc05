package expr

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Requirement is a function's `requires`: a condition on its parameters.
type Requirement struct {
	condition plan.Expr
	params    []string
}

// requirementFunctions maps each function that `requires` may call to its number of arguments.
var requirementFunctions = map[string]int{"len": 1, "list": 1, "sorted": 1, "abs": 1, "min": 2, "max": 2}

// ParseRequirement reads a `requires`.
func ParseRequirement(text string, params []string) (*Requirement, *syntax.Error) {
	root, err := syntax.ParseCondition(text)
	if err != nil {
		return nil, err
	}
	r := &Requirement{params: params}
	if err := r.admit(root); err != nil {
		return nil, err
	}
	r.condition = lower(root)
	return r, nil
}

func (r *Requirement) admit(n *syntax.Expr) *syntax.Error {
	operands := n.Operands
	switch n.Kind {
	case syntax.Literal, syntax.List, syntax.Tuple, syntax.Subscript, syntax.Slice,
		syntax.Unary, syntax.Binary, syntax.Logic, syntax.Comparison:
	case syntax.Name:
		if !slices.Contains(r.params, n.Text) {
			return unknownName(n.Span, n.Text, r.params, "`requires` can name only the function's `params`")
		}
	case syntax.Call:
		function, methods := operands[0], eval.Methods("str")
		count, isKnown := requirementFunctions[function.Text]
		switch {
		case function.Kind == syntax.Member && slices.Contains(methods, function.Text):
		case function.Kind != syntax.Name || !isKnown:
			return syntax.Errorf(function.Span, "this cannot be called; `requires` has abs, len, list, max, min and sorted, and the methods %s",
				strings.Join(methods, ", "))
		case len(operands)-1 != count:
			return syntax.Errorf(n.Mark, "`%s` takes %s here", function.Text, []string{1: "one argument", 2: "two arguments"}[count])
		}
		operands = slices.Concat(function.Operands, operands[1:])
	default:
		span, what := describe(n)
		return syntax.Errorf(span, "%s cannot be used in `requires`; a record's field is `options[\"width\"]`", what)
	}
	for _, operand := range operands {
		if err := r.admit(operand); err != nil {
			return err
		}
	}
	return nil
}

// Holds reports whether the condition is true of the arguments. It is false where Python would raise.
func (r *Requirement) Holds(args []value.Value) bool {
	variables := value.NewMap()
	for i, name := range r.params[:min(len(args), len(r.params))] {
		variables.Set(name, args[i])
	}
	for _, name := range r.params[variables.Len():] {
		variables.Set(name, nil)
	}
	holds, _ := eval.Host{}.Holds(r.condition, variables)
	return holds
}

// Over returns the same condition for a different list of parameter names.
func (r *Requirement) Over(params []string) *Requirement { return &Requirement{r.condition, params} }

// Constant returns the value of an expression that `requires` would allow and that names nothing, such as "a b".split().
func Constant(e *syntax.Expr) (v value.Value, isConstant bool) {
	isRefused := e.Find(func(part *syntax.Expr) bool { return part.Kind == syntax.Binary && part.Text == "**" }) != nil
	if isRefused || (&Requirement{}).admit(e) != nil {
		return nil, false
	}
	v, err := eval.Host{}.Value(lower(e), value.NewMap())
	return v, err == nil
}
