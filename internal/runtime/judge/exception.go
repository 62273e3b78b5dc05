package judge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Raises is an expected exception.
type Raises struct {
	// Text is what its message must hold.
	Class, Text string
	// Quote writes text as the target's language does.
	Quote func(any) string
}

// Catch expects a step's first expression to raise, or its Body if that is None.
func (c *Check) Catch(step plan.Step, raises Raises) {
	c.quote = raises.Quote
	step.Mode, step.Class, step.Text = plan.Catch, raises.Class, raises.Text
	c.Steps = append(c.Steps, c.number(step, 1, func(s plan.Sighting) Verdict {
		switch {
		case s.Equal:
			verdict := Verdict{Passed: true}
			if slices.Contains(catchAlls, raises.Class) && slices.Contains(brokenClasses, s.Values[0].Type) {
				verdict.warn("it " + value.Str(s.Values[0].Value) + ", which is a bug and no refusal; name the class that you expect")
			}
			return verdict
		case step.Exprs[0].Op == plan.None:
			return Fail("expected %s, but nothing was raised", raises.Class)
		}
		verdict := Fail("expected %s, but it returned %s", raises.Class, cmp.Or(phrase.Brief(s.Values[0].Shown), brief(s.Values[0])))
		verdict.evidence().Alternative = Equal{Field: "expected"}.mismatch(s.Values[0])
		return verdict
	}))
}

// CatchAnywhere is Catch for the older kinds, in which any step may raise. The
// first early steps come before the last call, so an exception from them is weak.
func (c *Check) CatchAnywhere(e plan.Expr, raises Raises, early int) {
	for i := range c.Steps {
		c.Steps[i].Class, c.Steps[i].Text = raises.Class, raises.Text
		c.planned[i].class, c.planned[i].text = raises.Class, raises.Text
	}
	c.earlySteps = early
	c.Catch(plan.Step{Exprs: []plan.Expr{e}}, raises)
}

func (c *Check) judgeException(step planned, fault *plan.Fault) Verdict {
	switch {
	case !fault.HasClass:
		return c.withClass(Fail("expected %s, but it %s", step.class, Explain(fault)), fault)
	case !fault.HasText:
		return Fail("expected a message that holds %s, but it %s", c.quote(step.text), Explain(fault))
	case fault.Step < c.earlySteps:
		return Verdict{Passed: true, Warnings: []string{
			"it " + Explain(fault) + " before the last call; end the chain at the call that should raise, or mend its arguments",
		}}
	}
	return Verdict{Passed: true}
}

// withClass adds to a failure the exception that a spec could expect, unless that shows a broken target.
func (c *Check) withClass(failure Verdict, fault *plan.Fault) Verdict {
	if fault.Cause == plan.Raised && len(fault.Classes) > 0 && c.isRejection(fault) {
		failure.evidence().Alternative = &backend.Mismatch{Actual: fault.Classes[0], Field: "expected_exception"}
	}
	return failure
}

var (
	// brokenClasses say that the code is broken, whatever its input. The Node
	// worker gives the last three names to errors that have no class of their own.
	brokenClasses = []string{
		"NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "NotImplementedError", "SystemError", "RecursionError",
		"ReferenceError", "ModuleNotFound", "ClassCalledWithoutNew", "StackOverflow",
	}
	catchAlls = []string{"Exception", "BaseException", "RuntimeError", "Error"}

	// brokenOutput is what Rust and Go print as they panic, Python and Node as they die of a
	// broken class, and Node, Java and Ruby as their stack overflows.
	brokenOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^thread '.*' (\(\d+\) )?panicked at |^(panic|fatal error): (?s:.*)^goroutine \d+ |` +
			`^(` + strings.Join(brokenClasses, "|") + `)(: |$)|^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (module|package) |` +
			`^RangeError: Maximum call stack size exceeded|java\.lang\.StackOverflowError|\(SystemStackError\)$`)
	})
)

// isRejection tells a target that refused its input from one that is broken.
func (c *Check) isRejection(fault *plan.Fault) bool {
	hasClass := func(name string) bool {
		return slices.Contains(fault.Classes, name[strings.LastIndexByte(name, '.')+1:])
	}
	switch status, isStatus := fault.Status.(int64); {
	case c.RejectsWith != nil:
		return slices.Contains(c.RejectsWith, fault.Status) || slices.ContainsFunc(value.Strings(c.RejectsWith), hasClass)
	case isStatus:
		return !isBrokenRun(status, fault.Stderr)
	}
	// Such as Python's SystemExit, which asks the process to end.
	isExit := hasClass("BaseException") && !hasClass("Exception")
	return !isExit && !slices.ContainsFunc(brokenClasses, hasClass)
}

// doubtOf keeps a broken run from passing for a refusal, as it would under `status != 0`.
func (c *Check) doubtOf(exit *plan.Fault) string {
	switch status := exit.Status.(int64); {
	case brokenOutput().Match(exit.Stderr):
		return exit.Message + " as it crashed; if it should, check its `stderr`"
	case isBrokenRun(status, nil) && !slices.Contains(c.Numbers, status):
		return exit.Message + ", which is a crash; if it should, assert that very status"
	}
	return ""
}

// isBrokenRun knows a shell's statuses: 126 and 127 for a command that it cannot run, and 128 plus a fatal signal.
func isBrokenRun(status int64, stderr []byte) bool {
	const signals = 31
	return status == 126 || status == 127 || 128 < status && status <= 128+signals || status != 0 && brokenOutput().Match(stderr)
}
