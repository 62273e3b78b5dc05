package planner

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

func isTest(e *syntax.Expr) bool {
	return e.Kind == syntax.Comparison || e.Kind == syntax.Unary && e.Text == "not" ||
		e.Kind == syntax.Logic && isTest(e.Operands[0]) && isTest(e.Operands[1])
}

// assert plans an `assert` statement. Its message is never evaluated: a failure shows the message's source text and the
// variables that it reads.
func (s *script) assert(test, message *syntax.Expr) {
	if test.Kind == syntax.Logic && test.Text == "and" && isTest(test.Operands[0]) {
		s.assert(test.Operands[0], message)
		s.assert(test.Operands[1], message)
		return
	}
	if len(test.Operators) != 1 {
		s.Assert(judge.Assertion{Variables: s.variablesOf(nil, test, message)}, s.lower.Expr(test))
		return
	}
	assertion := judge.Assertion{Operator: test.Operators[0], Variables: s.variablesOf(test.Operands, test, message)}
	actual, stated := test.Operands[0], test.Operands[1]
	sides := s.lower.Each(test.Operands)
	if assertion.Operator == "==" && s.isStated(actual) && !s.isStated(stated) {
		stated, assertion.IsReversed = actual, true
	}
	if assertion.IsReversed && s.Tolerance > 0 {
		slices.Reverse(sides) // The tolerance is relative to the right side.
		assertion.IsReversed = false
	}
	// An assertion that runs more than once may see a different value each time, so no one value can be written back.
	isRepeated := (len(s.loops) > 0 || s.functions > 0) && !stated.IsBlank()
	switch {
	case assertion.Operator != "==" || !s.isStated(stated) || isRepeated || s.steps.ForAll != nil || s.Target.Library.Label != "":
	case stated.Kind == syntax.Name:
		assertion.Column = stated.Text
	default:
		assertion.Literal, assertion.Spell = stated.Span, s.spell
	}
	if stated.IsBlank() {
		assertion.Operator = plan.Blank
	}
	s.Assert(assertion, sides...)
}

// variablesOf returns the variables that exprs read. It leaves out the two sides of the comparison, which a failure
// shows anyway.
func (s *script) variablesOf(sides []*syntax.Expr, exprs ...*syntax.Expr) (variables []plan.Expr) {
	const most = 20
	var inner []*syntax.Scope
	for _, root := range exprs {
		root.Walk(func(e *syntax.Expr) {
			if e.Kind == syntax.Lambda || e.Kind == syntax.Comprehension {
				inner = append(inner, e.Scope)
			}
			if e.Kind != syntax.Name || len(variables) == most || !s.steps.IsVariable(e) {
				return
			}
			isListed := slices.ContainsFunc(variables, func(v plan.Expr) bool { return v.Detail == e.Text })
			if !isListed && !slices.Contains(inner, e.Scope) && !slices.Contains(sides, e) {
				variables = append(variables, s.lower.Expr(e))
			}
		})
	}
	return variables
}

// isStated reports whether an expression states an expected value, that is, whether it is a literal or a cell of the
// table's row.
func (s *script) isStated(e *syntax.Expr) bool {
	isCell := e.Kind == syntax.Name && e.Scope == nil && slices.Contains(s.steps.Variables, e.Text) && !s.steps.Binds(e.Text)
	return isCell || e.IsLiteral()
}

// spell writes a value as an expression for steps, and reports whether that is possible.
func (s *script) spell(actual plan.Seen) (string, bool) {
	if actual.Literal != "" || actual.Opaque || actual.Inexact {
		return actual.Literal, actual.Literal != ""
	}
	written := syntax.Printer{JavaScript: s.driver == kinds.Node}.Value(actual.Value)
	// NaN has no literal, and only on Node does it equal itself.
	return written, s.driver == kinds.Node || syntax.ParseValue(written, 0).IsLiteral()
}
