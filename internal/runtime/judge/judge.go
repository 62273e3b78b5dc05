// Package judge decides what an observation means. It is the only place where
// an invariant passes or fails.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Check is a plan, with what is expected of its steps.
type Check struct {
	plan.Plan
	// Call writes what was run in the target's own language. It may be nil.
	Call func(*plan.Observation) string
	// Passed is the message of a pass, unless a step supplies its own.
	Passed string
	// Err says why the invariant could not be planned, which fails it.
	Err error
	// Doubts are warnings found during planning. They make any pass weak.
	Doubts []string
	// Unused maps the number of an OpMaybe to the warning to give if its callee turns out not to be callable.
	Unused map[int64]string
	// Strict turns a weak pass into a failure. It is set for `steps`, which no Theseus spec uses.
	Strict bool
	// RejectsWith, unless nil, lists the only exception classes or exit statuses that count as rejections.
	RejectsWith value.List
	// Numbers lists the integers that appear in steps on a command. An exit status among them is taken as intended.
	Numbers []int64
	// TestsInterpreter is set if the command under test is an interpreter, for which a missing program is bad input.
	TestsInterpreter bool

	// planned holds every step by its ID, including nested ones.
	planned []planned
	quote   func(any) string
	// earlySteps counts the steps before the last call of an expected exception.
	earlySteps int
	statements []Statement
	// current is the position in statements, from 1, of the statement whose steps are being added.
	current int
	// likely is the call's result if the target reports nothing; see ObserveUnless.
	likely value.Value
}

// planned is what the judge keeps of a step.
type planned struct {
	mode        plan.Mode
	class, text string
	// values is the number of values that a sighting of this step must have.
	values    int
	expect    Expectation
	statement int
}

// Expectation judges the values that one step reported.
type Expectation func(plan.Sighting) Verdict

// Verdict is the judge's decision.
type Verdict struct {
	Passed bool
	// Discarded says that a property's `assume` did not hold.
	Discarded bool
	// Idle is set if the steps ran no assertion or never reached the library. Another input of a property may still do
	// so.
	Idle    bool
	Message string
	// Warnings say why the verdict proves less than it seems to. A pass with any is weak.
	Warnings []string
	// Evidence is nil for a pass with nothing to remark.
	Evidence *backend.Evidence
}

// Pass returns a passing verdict.
func Pass(format string, args ...any) Verdict {
	return Verdict{Passed: true, Message: fmt.Sprintf(format, args...)}
}

// Fail returns a failing verdict.
func Fail(format string, args ...any) Verdict { return Verdict{Message: fmt.Sprintf(format, args...)} }

// evidence returns the verdict's evidence, which it adds if there is none.
func (v *Verdict) evidence() *backend.Evidence {
	v.Evidence = cmp.Or(v.Evidence, &backend.Evidence{})
	return v.Evidence
}

func (v *Verdict) warn(warnings ...string) {
	for _, warning := range warnings {
		if warning != "" && !slices.Contains(v.Warnings, warning) {
			v.Warnings = append(v.Warnings, warning)
		}
	}
}

// Doubt records a reason why a pass would be weak.
func (c *Check) Doubt(format string, args ...any) {
	c.Doubts = append(c.Doubts, fmt.Sprintf(format, args...))
}

// Refuse records why the invariant cannot be planned. Only the first reason is kept.
func (c *Check) Refuse(format string, args ...any) {
	c.Err = cmp.Or(c.Err, fmt.Errorf(format, args...))
}

// Add appends a step, and gives it its ID.
func (c *Check) Add(step plan.Step, expect Expectation) {
	c.Steps = append(c.Steps, c.number(step, len(step.Exprs), expect))
}

func (c *Check) number(step plan.Step, values int, expect Expectation) plan.Step {
	step.ID = len(c.planned)
	c.planned = append(c.planned, planned{step.Mode, step.Class, step.Text, values, expect, c.current})
	return step
}

// Do adds a step that evaluates an expression, and returns the variable that holds its value.
func (c *Check) Do(e plan.Expr) plan.Expr {
	name := "#" + strconv.Itoa(len(c.planned))
	c.Add(plan.Step{Mode: plan.Do, Exprs: []plan.Expr{e}, Name: name}, nil)
	return plan.Var(name)
}

// Observe adds a step that reports the values of exprs, for expect to judge.
func (c *Check) Observe(expect Expectation, exprs ...plan.Expr) {
	c.Add(plan.Step{Mode: plan.Observe, Exprs: exprs}, expect)
}

// Compare adds a step that compares two values. If the target finds them unequal, expect judges them.
func (c *Check) Compare(expect Expectation, actual, expected plan.Expr) {
	c.Add(plan.Step{Mode: plan.Compare, Exprs: []plan.Expr{actual, expected}}, expect)
}

// Require adds a step that ends the plan unless a condition is true. explain builds the message from the values of
// shown.
func (c *Check) Require(condition plan.Expr, explain func(shown []plan.Seen) string, shown ...plan.Expr) {
	c.Add(plan.Step{Mode: plan.Require, Exprs: append([]plan.Expr{condition}, shown...)}, func(s plan.Sighting) Verdict {
		return Verdict{Message: explain(s.Values[1:])}
	})
}

// Judge returns the verdict on an observation of the plan.
func (c *Check) Judge(seen *plan.Observation) Verdict {
	if c.Err != nil {
		return Verdict{Message: c.Err.Error()}
	}
	verdict := c.decide(seen)
	verdict.warn(seen.Warnings...)
	verdict.warn(c.Doubts...)
	for _, exit := range seen.Exits {
		verdict.warn(c.crashWarning(exit))
	}
	for _, number := range seen.Uncalled {
		if n, ok := number.(int64); ok {
			verdict.warn(c.Unused[n])
		}
	}
	if len(verdict.Warnings) > 0 {
		evidence := verdict.evidence()
		evidence.Warning = strings.Join(verdict.Warnings, "; ")
		if c.Strict && verdict.Passed {
			verdict.Passed, verdict.Message, evidence.Warning = false, evidence.Warning, ""
			if len(c.statements) > 0 {
				evidence.StepNumber = len(c.statements) + 1
			}
		}
		evidence.Alternative = nil
		if evidence.Mismatch != nil {
			evidence.Mismatch.Field = "" // A doubtful answer must not be written into the spec.
		}
	}
	if !verdict.Passed || verdict.Evidence != nil {
		c.describe(verdict.evidence(), seen)
	}
	return verdict
}

// decide returns the first failure, or else a pass with the last message that a step gave.
func (c *Check) decide(seen *plan.Observation) Verdict {
	pass := Verdict{Passed: true, Message: c.Passed}
	for _, sighting := range seen.Sightings {
		if seen.Fault != nil && seen.Fault.Step < sighting.Step {
			break
		}
		if !c.fits(sighting) {
			return Fail("%s", backend.Garbled)
		}
		verdict := c.planned[sighting.Step].expect(sighting)
		verdict.warn(sighting.Values[0].Warning)
		if !verdict.Passed {
			c.locate(verdict.evidence(), sighting.Step, seen)
			return verdict
		}
		pass.Message = cmp.Or(verdict.Message, pass.Message)
		pass.warn(verdict.Warnings...)
	}
	if fault := seen.Fault; fault != nil {
		verdict := c.withClass(Verdict{Message: Explain(fault)}, fault)
		if fault.Cause == plan.Raised && c.has(fault.Step) && c.planned[fault.Step].class != "" {
			verdict = c.judgeException(c.planned[fault.Step], fault)
		}
		if !verdict.Passed {
			c.locate(verdict.evidence(), fault.Step, seen)
		}
		return verdict
	}
	switch {
	case c.lacksSighting(seen):
		return Fail("%s", backend.Garbled)
	case c.statements == nil:
	case seen.Unchecked:
		return Verdict{Idle: true, Message: "no check ran, so nothing was shown; assert that the loop had items, or that the function was called"}
	case seen.Unreached:
		return Verdict{Idle: true, Message: "these steps never reached the library; if a helper hides one of its names, write `lib.NAME`"}
	}
	return pass
}

func (c *Check) has(step int) bool { return 0 <= step && step < len(c.planned) }

// fits reports whether a sighting has the shape that its step would report. A target can write to the worker's pipe, so
// replies are not trusted.
func (c *Check) fits(s plan.Sighting) bool {
	return c.has(s.Step) && c.planned[s.Step].expect != nil && len(s.Values) == c.planned[s.Step].values
}

func (c *Check) lacksSighting(seen *plan.Observation) bool {
	for id, step := range c.planned {
		if step.mode == plan.Observe && !slices.ContainsFunc(seen.Sightings, func(s plan.Sighting) bool { return s.Step == id }) {
			return true
		}
	}
	return false
}

func (c *Check) describe(evidence *backend.Evidence, seen *plan.Observation) {
	const longestCall = 2000
	evidence.Call = seen.Call
	if c.Call != nil {
		evidence.Call = phrase.Shorten(c.Call(seen), longestCall)
	}
	if evidence.Output == omitted {
		evidence.Output = ""
	} else {
		evidence.Output = cmp.Or(evidence.Output, seen.Output)
	}
	if fault := seen.Fault; fault != nil {
		evidence.Trace, evidence.Signal, evidence.Crashed = plan.MapFrames(fault.Trace, c.lineOf), fault.Signal, fault.Cause == plan.Crashed
	}
}

// Explain returns a fault's message, with a likely name for an unknown one.
func Explain(fault *plan.Fault) string {
	message := phrase.Shorten(fault.Message, 400)
	if likely, ok := phrase.Closest(fault.Unknown, fault.Known); ok {
		message += fmt.Sprintf("; did you mean %q?", likely)
	}
	return message
}
