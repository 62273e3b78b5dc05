package judge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

// Statement is where some steps of a plan are written: at Span in the text of a field.
type Statement struct {
	Spec      *spec.Spec
	Invariant *spec.Invariant
	Field     string
	Span      source.Span

	firstStep int
}

// Begin says that the steps which are added next are those of a statement.
func (c *Check) Begin(statement Statement) {
	statement.firstStep = len(c.Steps)
	c.statements = append(c.statements, statement)
}

// locate points the evidence at the statement of a step.
func (c *Check) locate(evidence *backend.Evidence, step int) {
	evidence.Steps, evidence.StepNumber = nil, 0
	for i, s := range c.statements {
		evidence.Steps = append(evidence.Steps, strings.Join(strings.Fields(s.Invariant.Text(s.Field)[s.Span.Start:s.Span.End]), " "))
		if s.firstStep <= step {
			evidence.StepNumber = i + 1
		}
	}
	if evidence.StepNumber > 0 {
		s := c.statements[evidence.StepNumber-1]
		evidence.Alternative = nil // No field states what steps raise.
		evidence.File, evidence.Span = spec.Locate(s.Spec, s.Invariant, s.Field, s.Span)
		evidence.Step = evidence.Steps[evidence.StepNumber-1]
	}
}

// Assume discards the input of a property unless a condition is true.
func (c *Check) Assume(condition plan.Expr) {
	c.Add(plan.Step{Mode: plan.Require, Exprs: []plan.Expr{condition}}, func(s plan.Sighting) Verdict {
		if s.Values[0].Value != false {
			return Fail("`assume` takes true or false, not %s", shown(s.Values[0]))
		}
		return Verdict{Discarded: true}
	})
}

// Assertion is an `assert`.
type Assertion struct {
	// Operator is that of a comparison of two sides, or "". The right side is the expected one, unless IsReversed.
	Operator            string
	IsReversed, IsBlank bool
	Tolerance           float64
	// Variables are those that it reads.
	Variables []string
	// Column is the field that states the expected side. Where a literal does, Literal is its
	// span, and Spell writes a value as another, if it can.
	Column  string
	Literal source.Span
	Spell   func(actual plan.Seen) (string, bool)
}

// Assert expects a condition to be true. sides are those of its comparison.
func (c *Check) Assert(a Assertion, condition plan.Expr, sides ...plan.Expr) {
	step := plan.Step{Mode: plan.Require, Exprs: append([]plan.Expr{condition}, sides...)}
	switch {
	case a.IsBlank:
		step.Exprs[0] = plan.Const(false)
	case a.Tolerance > 0 && a.Operator == "==":
		step.Mode = plan.Test
	case a.Tolerance > 0 && a.Operator == "!=":
		step.Mode = plan.Observe
	}
	for _, name := range a.Variables {
		step.Exprs = append(step.Exprs, plan.Var(name))
	}
	field := c.statements[len(c.statements)-1].Field
	c.Add(step, func(s plan.Sighting) Verdict {
		verdict := a.judge(s.Values, field)
		if !verdict.Passed {
			for i, name := range a.Variables {
				verdict.evidence().Variables += name + " = " + shown(s.Values[1+len(sides)+i]) + "\n"
			}
		}
		return verdict
	})
}

func (a Assertion) judge(values []plan.Seen, field string) Verdict {
	if result := values[0]; result.Opaque || result.Value != false && result.Value != true {
		return Fail("it is %s, and only `true` passes; compare it with what it should be", phrase.Brief(shown(result)))
	} else if a.Operator == "" {
		return Fail("it is false")
	}
	actual, expected := values[1], values[2]
	if a.IsReversed {
		actual, expected = expected, actual
	}
	isNear := a.Tolerance > 0 && !a.IsBlank && isNear(expected, actual, a.Tolerance)
	switch {
	case a.Operator == "==" && isNear, a.Operator == "!=" && values[0].Value == true && !isNear:
		return Verdict{Passed: true}
	case a.Operator != "==":
		return Fail("it is false that %s %s %s", phrase.Brief(shown(actual)), a.Operator, phrase.Brief(shown(expected)))
	}
	mismatch := Equal{Want: expected.Value, Field: a.Column, Tolerance: a.Tolerance}.mismatch(actual)
	mismatch.Opaque, mismatch.ExpectedAs, mismatch.ActualAs = mismatch.Opaque || expected.Opaque, shown(expected), shown(actual)
	if a.IsBlank {
		mismatch.ExpectedAs = "?"
	}
	if a.Spell != nil && !actual.Inexact {
		if text, ok := a.Spell(actual); ok {
			mismatch.Field, mismatch.Literal = field, backend.Literal{Span: a.Literal, Actual: text}
		}
	}
	return Verdict{Message: mismatch.String(), Evidence: &backend.Evidence{Mismatch: mismatch}}
}

func isNear(expected, actual plan.Seen, tolerance float64) bool {
	if expected.Opaque {
		expected.Value = expected.Numeric
	}
	return (!expected.Opaque || expected.Numeric != nil) && Equal{Want: expected.Value, Tolerance: tolerance}.admits(actual)
}

// shown prints a value as steps would write it, or as the target does.
func shown(seen plan.Seen) string {
	if seen.Opaque {
		seen.Value = cmp.Or(seen.Shown, value.Str(seen.Value))
		return describe(seen)
	}
	return phrase.Shorten(cmp.Or(seen.Shown, value.Repr(seen.Value)), 2000)
}

// Inputs writes the values of a property's variables, one a line.
func Inputs(names []string, inputs []value.Value) (text string) {
	for i, name := range names {
		text += fmt.Sprintf("%s = %s\n", name, phrase.Shorten(value.Repr(inputs[i]), 2000))
	}
	return text
}
