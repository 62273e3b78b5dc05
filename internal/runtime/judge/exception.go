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
	// Class is the exception's class, and Text a substring of its message.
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
			verdict.warn(c.bugWarning(step, s.Raised))
			return verdict
		case step.Exprs[0].Op == plan.None:
			return Fail("expected %s, but nothing was raised", raises.Class)
		}
		verdict := Fail("expected %s, but it returned %s", raises.Class, cmp.Or(phrase.Brief(s.Values[0].Shown), brief(s.Values[0])))
		verdict.evidence().Alternative = Equal{Field: "expected"}.mismatch(s.Values[0])
		return verdict
	}))
}

// bugWarning returns a warning if a step that takes any exception caught one that is no rejection, or "". step.Name is
// the class as it was written, which a port in another language does not have.
func (c *Check) bugWarning(step plan.Step, caught *plan.Fault) string {
	if caught == nil || c.isRejection(caught) {
		return ""
	}
	switch {
	case c.IsPort && slices.Contains(importErrors, step.Name) && hasClass(caught, "ModuleNotFound"):
		return ""
	case c.IsPort:
		return "it " + Explain(caught) + ", which is a bug and no refusal"
	case step.Class == "BaseException" && isExit(caught), step.Class == "Error" && hasClass(caught, "BaseException"):
		return "" // The first asks for an exit, and the second is a Python library's own class.
	case slices.Contains(catchAlls, step.Class):
		return "it " + Explain(caught) + ", which is a bug and no refusal; name the class that you expect"
	}
	return ""
}

// CatchAnywhere is like Catch, but for the call kinds, in which any step may raise. early counts the steps before the
// last call; an exception from one of those gives a weak pass.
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

// withClass offers the class of an exception as the `expected_exception` that would make a failure pass, unless the
// class means that the target is broken.
func (c *Check) withClass(failure Verdict, fault *plan.Fault) Verdict {
	if fault.Cause == plan.Raised && len(fault.Classes) > 0 && c.isRejection(fault) {
		failure.evidence().Alternative = &backend.Mismatch{Actual: fault.Classes[0], Field: "expected_exception"}
	}
	return failure
}

var (
	importErrors = []string{"ImportError", "ModuleNotFoundError"}
	// loaderCodes are the codes of Node's errors for a module that did not load.
	loaderCodes = []string{
		"ERR_UNKNOWN_BUILTIN_MODULE", "ERR_PACKAGE_PATH_NOT_EXPORTED", "ERR_PACKAGE_IMPORT_NOT_DEFINED", "ERR_UNSUPPORTED_DIR_IMPORT",
		"ERR_UNKNOWN_FILE_EXTENSION", "ERR_REQUIRE_ESM", "ERR_REQUIRE_ASYNC_MODULE", "ERR_REQUIRE_CYCLE_MODULE", "ERR_DLOPEN_FAILED",
	}
	// brokenClasses are the exception classes that mean broken code rather than rejected input. The last four are
	// names that the workers give to errors with no class of their own.
	brokenClasses = slices.Concat(importErrors, loaderCodes, []string{
		"NameError", "UnboundLocalError", "NotImplementedError", "SystemError", "RecursionError", "ReferenceError",
		"ModuleNotFound", "ModuleNotLoaded", "ClassCalledWithoutNew", "StackOverflow",
	})
	catchAlls = []string{"Exception", "BaseException", "RuntimeError", "Error"}

	// brokenOutput matches the standard error of a broken command: a panic in Rust or Go, one of brokenClasses in
	// Python or Node, or a stack overflow in Node, Java or Ruby.
	brokenOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^thread '.*' (\(\d+\) )?panicked at |^(panic|fatal error): (?s:.*)^goroutine \d+ |` +
			`^(` + strings.Join(brokenClasses, "|") + `)(: |$)|^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (module|package) |` +
			`^RangeError: Maximum call stack size exceeded|java\.lang\.StackOverflowError|\(SystemStackError\)$`)
	})
	// unloadedOutput matches what Python, sh, Perl and Node say of a program that they could not load.
	unloadedOutput = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(.*[/\\])?([Pp]ython|pypy)[\w.]*: (No module named |can't open file '|Error while finding module )|` +
			`^\S*sh: 0: (cannot|Can't) open |^Can't locate \S+ in @INC|^Can't open perl script "|` +
			`^\w*Error \[(` + strings.Join(loaderCodes, "|") + `)\]: |^SyntaxError: (The requested module|Named export) '`)
	})
)

// isRejection reports whether a fault means that the target refused its input, as opposed to being broken. It draws
// that line for an `outcome` and for `raises` alike.
func (c *Check) isRejection(fault *plan.Fault) bool {
	has := func(name string) bool { return hasClass(fault, name) }
	status, isStatus := fault.Status.(int64)
	switch {
	case fault.WrongArity:
		return false
	case c.RejectsWith != nil:
		return slices.Contains(c.RejectsWith, fault.Status) || slices.ContainsFunc(value.Strings(c.RejectsWith), has)
	case isStatus:
		return !isBrokenRun(status, fault.Stderr) && !c.didNotLoad(fault)
	}
	return !isExit(fault) && !slices.ContainsFunc(brokenClasses, has)
}

func hasClass(fault *plan.Fault, name string) bool {
	return slices.Contains(fault.Classes, name[strings.LastIndexByte(name, '.')+1:])
}

// isExit reports whether an exception is one that ends the process, such as Python's SystemExit.
func isExit(fault *plan.Fault) bool {
	return hasClass(fault, "BaseException") && !hasClass(fault, "Exception")
}

// crashWarning returns a warning if a command's run looks like a crash, or "". Without it, a crash would satisfy `status !=
// 0`.
func (c *Check) crashWarning(exit *plan.Fault) string {
	status := exit.Status.(int64)
	switch {
	case brokenOutput().Match(exit.Stderr):
		return exit.Message + " as it crashed; if it should, check its `stderr`"
	case (isBrokenRun(status, nil) || c.didNotLoad(exit)) && !slices.Contains(c.Numbers, status):
		return exit.Message + ", which is a crash; if it should, assert that very status"
	}
	return ""
}

// didNotLoad reports whether a command failed because its interpreter could not load it.
func (c *Check) didNotLoad(exit *plan.Fault) bool {
	return !c.TestsInterpreter && exit.Status != int64(0) && unloadedOutput().Match(exit.Stderr)
}

// isBrokenRun reports whether a command crashed. Shells exit with 126 or 127 if they cannot run a command, and with
// 128+n if signal n killed it.
func isBrokenRun(status int64, stderr []byte) bool {
	const signals = 31
	return status == 126 || status == 127 || 128 < status && status <= 128+signals || status != 0 && brokenOutput().Match(stderr)
}
