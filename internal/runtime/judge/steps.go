package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Statement locates a statement: Span is an offset into the text of the invariant's Field. Invariant is nil for steps
// that a search made up.
type Statement struct {
	Spec      *spec.Spec
	Invariant *spec.Invariant
	Field     string
	Span      source.Span
	// Loops lists the enclosing loops, outermost first.
	Loops []Loop
}

// Loop identifies a `for` statement by the ID of its step and the text of its target.
type Loop struct {
	ID     int
	Target string
}

// Begin attributes the steps that are added next to a statement. Call resume to return to it after planning nested
// statements.
func (c *Check) Begin(statement Statement) (resume func()) {
	c.statements = append(c.statements, statement)
	number := len(c.statements)
	c.current = number
	return func() { c.current = number }
}

// Block calls add and returns the steps that it added, without leaving them in the plan.
func (c *Check) Block(add func()) []plan.Step {
	outer := c.Steps
	c.Steps = nil
	add()
	inner := c.Steps
	c.Steps = outer
	return inner
}

// Last returns the step that was added last, so that its blocks can be set.
func (c *Check) Last() *plan.Step { return &c.Steps[len(c.Steps)-1] }

// statementOf returns the statement that a step came from, or nil if it is not written in the spec.
func (c *Check) statementOf(step int) *Statement {
	if !c.has(step) || c.planned[step].statement == 0 || c.statements[0].Invariant == nil {
		return nil
	}
	return &c.statements[c.planned[step].statement-1]
}

// lineOf returns where a step is in the spec, for a traceback.
func (c *Check) lineOf(step int) (file string, line int) {
	s := c.statementOf(step)
	if s == nil {
		return plan.CodeFile, 0
	}
	in, span := spec.Locate(s.Spec, s.Invariant, s.Field, s.Span)
	return in.Name, in.Position(span.Start).Line
}

// locate points the evidence at the statement of a step, and adds the current items of the enclosing loops.
func (c *Check) locate(evidence *backend.Evidence, step int, seen *plan.Observation) {
	evidence.Steps, evidence.StepNumber, evidence.Held = nil, 0, seen.Held
	for _, s := range c.statements {
		if s.Invariant != nil {
			evidence.Steps = append(evidence.Steps, strings.Join(strings.Fields(s.Invariant.Text(s.Field)[s.Span.Start:s.Span.End]), " "))
		}
	}
	s := c.statementOf(step)
	if s == nil {
		return
	}
	evidence.Alternative = nil // Steps have no field for an expected exception.
	evidence.File, evidence.Span = spec.Locate(s.Spec, s.Invariant, s.Field, s.Span)
	evidence.StepNumber = c.planned[step].statement
	evidence.Step = evidence.Steps[evidence.StepNumber-1]
	for _, loop := range slices.Backward(s.Loops) {
		item, isKnown := seen.Items[loop.ID]
		isShown := strings.Contains("\n"+evidence.Variables, "\n"+loop.Target+" = ")
		if isKnown && !isShown {
			evidence.Variables = loop.Target + " = " + shown(item) + "\n" + evidence.Variables
		}
	}
}

// Assume discards the input of a property unless a condition is true.
func (c *Check) Assume(condition plan.Expr) {
	c.Add(plan.Step{Mode: plan.Assume, Exprs: []plan.Expr{condition}}, func(s plan.Sighting) Verdict {
		if s.Values[0].Value != false {
			return Fail("`assume` takes true or false, not %s", shown(s.Values[0]))
		}
		return Verdict{Discarded: true}
	})
}

// Warns adds a step that expects its Body to issue a warning. On failure the target reports the warnings that it did
// issue.
func (c *Check) Warns(step plan.Step) {
	step.Mode = plan.Warns
	wanted := step.Class
	if step.Text != "" {
		wanted += " that holds " + value.Repr(step.Text)
	}
	c.Steps = append(c.Steps, c.number(step, 1, func(s plan.Sighting) Verdict {
		return Fail("expected a %s, but got %s", wanted, cmp.Or(phrase.Shorten(value.Str(s.Values[0].Value), 400), "no warning"))
	}))
	c.planned[len(c.planned)-1].class = "" // Class names a warning here, so an exception is still a failure.
}

// Assertion is an `assert`.
type Assertion struct {
	// Operator is the operator of a comparison, plan.Blank, or "" for any other condition. The right side is the
	// expected value, unless IsReversed is set.
	Operator   string
	IsReversed bool
	// Variables lists the variables that the assertion reads.
	Variables []plan.Expr
	// These say where the expected value is written, for `--update`. If it is a cell of the row, Column names it. If it
	// is a literal, Literal is its span, and Spell writes a replacement and reports whether it could.
	Column  string
	Literal source.Span
	Spell   func(actual plan.Seen) (string, bool)
}

// Assert expects the two sides of a comparison to agree, or one condition to be true.
func (c *Check) Assert(a Assertion, sides ...plan.Expr) {
	field, tested := c.statements[c.current-1].Field, 2*len(sides)-1
	step := plan.Step{Mode: plan.Assert, Exprs: append(sides, a.Variables...), Text: a.Operator}
	c.Steps = append(c.Steps, c.number(step, tested+len(a.Variables), func(s plan.Sighting) Verdict {
		verdict := a.judge(s.Values, field, c.Tolerance)
		for i, variable := range a.Variables {
			// An unbound variable is reported as an opaque value with an empty description.
			v := s.Values[tested+i]
			if !v.Opaque || v.Value != "" {
				verdict.evidence().Variables += variable.Name() + " = " + shown(v) + "\n"
			}
		}
		return verdict
	}))
}

// judge explains an assertion that did not hold.
func (a Assertion) judge(values []plan.Seen, field string, tolerance float64) Verdict {
	result := values[0]
	switch {
	case result.Opaque || result.Value != false:
		return Fail("it is %s, and only `true` passes; compare it with what it should be", phrase.Brief(shown(result)))
	case a.Operator == "":
		return Fail("it is false")
	}
	actual, expected := values[1], values[2]
	if a.IsReversed {
		actual, expected = expected, actual
	}
	if a.Operator != "==" && a.Operator != plan.Blank {
		return Fail("it is false that %s %s %s", phrase.Brief(shown(actual)), a.Operator, phrase.Brief(shown(expected)))
	}
	mismatch := Equal{Want: expected.Value, Field: a.Column, Tolerance: tolerance}.mismatch(actual)
	mismatch.Opaque, mismatch.ExpectedAs, mismatch.ActualAs = mismatch.Opaque || expected.Opaque, shown(expected), shown(actual)
	if a.Operator == plan.Blank {
		mismatch.Expected, mismatch.ExpectedAs = plan.Blank, plan.Blank
	}
	if a.Spell != nil {
		if text, ok := a.Spell(actual); ok {
			mismatch.Field, mismatch.Literal = field, backend.Literal{Span: a.Literal, Actual: text, Imports: actual.Imports}
		}
	}
	return Verdict{Message: mismatch.String(), Evidence: &backend.Evidence{Mismatch: mismatch}}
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
