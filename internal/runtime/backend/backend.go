// Package backend is the contract between the scheduler and the drivers that
// reach Python, Node, C libraries, commands and models.
package backend

import (
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Environment says what a spec runs against.
type Environment struct {
	// Python is the interpreter; by default the active virtual environment's,
	// then python3.
	Python string
	// Node is the node executable; by default the one on PATH.
	Node string
	// LibDirs are searched first for C libraries.
	LibDirs []string
	// Dir is where targets run; by default the working directory.
	Dir string
	// Root is the project root, which holds `cleanroom`; by default Dir.
	Root string

	// The remaining fields apply only to confined sessions.

	// AllowWrite lists folders that the library may change.
	AllowWrite []string
	// PassEnv names environment variables to pass to the library, in addition to a few that it always gets.
	PassEnv []string
	// Unconfined turns confinement off, so that the library can do anything that the user can.
	Unconfined bool
}

// Target is a library to load, with the spec and the options that it runs under.
type Target struct {
	Spec    *spec.Spec
	Library spec.Library
	// Environment has Dir and Root filled in, as absolute paths.
	Environment
	// Timeout applies to invariants and calls with none of their own.
	Timeout time.Duration
	// Traced is set if plans will ask for coverage.
	Traced bool
	// Follow is set if Session.Files will be called.
	Follow bool
	// KeepOutput and Debugger are copied from runtime.Options.
	KeepOutput bool
	Debugger   *Debugger
	// Seed varies the inputs of properties.
	Seed uint64
	// Confine and Elsewhere are copied from runtime.Options.
	Confine, Elsewhere bool
	// Confinement starts the target's processes. It is nil unless Confine is set.
	Confinement *process.Confinement
	// WorkDir, if set, replaces Dir as the working directory. The library is still looked up from Dir.
	WorkDir string
}

// Driver opens sessions on one family of libraries. It is safe for concurrent
// use, and may keep processes warm until it is closed.
type Driver interface {
	// Open loads the library. It returns a *MissingError if that is absent.
	Open(ctx context.Context, target Target) (Session, error)
	Close()
}

// Session is a loaded library. One goroutine uses it at a time. If the target crashes, hangs or exits, that is reported
// as an observation, and the session continues in a new process. An error means that the session cannot continue, or
// that ctx ended.
type Session interface {
	// Version returns the library's version, or "" if it is unknown.
	Version(ctx context.Context) string
	// Run carries out count plans in order, and reports what was seen of each. It may ask for a plan
	// more than once. If report returns true, that plan is tried again in a new process.
	Run(ctx context.Context, count int, plans Plans, report Report) error
	// Outline describes what a route leads to, and calls nothing on the way. It returns nil where that cannot be told.
	Outline(ctx context.Context, route outline.Route) (*outline.Outline, error)
	// Files returns the absolute paths of the files that the target has loaded so far, possibly with duplicates. It may
	// return none unless Target.Follow is set.
	Files() []string
	// Close ends every process that the session started.
	Close()
}

type (
	// Plans returns the plan at an index of a batch.
	Plans func(index int) *plan.Plan
	// Report receives the observation of the plan at an index. It returns true to retry that plan in a new process.
	Report func(index int, seen *plan.Observation) (again bool)
)

// RunEach implements Session.Run for a driver that runs plans in this process.
func RunEach(ctx context.Context, count int, plans Plans, report Report, run func(*plan.Plan) *plan.Observation) error {
	for i := range count {
		start := time.Now()
		seen := run(plans(i))
		if err := ctx.Err(); err != nil {
			return err
		}
		seen.Duration, seen.Fresh = time.Since(start), true
		report(i, seen)
	}
	return nil
}

// Evidence explains a result. Any field may be empty. The texts come from the
// spec or the target: escape them wherever they are shown.
type Evidence struct {
	// Call is what was run, in the target's own language.
	Call     string
	Mismatch *Mismatch
	// Alternative replaces Mismatch when the failure involves an exception. Its Actual is the class that was raised, or
	// the value that was returned when an exception was expected.
	Alternative *Mismatch
	// Trace is the target's traceback or stack.
	Trace string
	// Output is the tail of what the target printed.
	Output string
	// Signal names the signal that killed the target, such as "SIGSEGV".
	Signal string
	// Crashed is set if the target was killed, exited or timed out.
	Crashed bool
	// Warning is shown even when the invariant passes.
	Warning string
	// Step is the text of the statement that failed. File and Span locate it.
	Step string
	File *source.File
	Span source.Span
	// Steps lists all the statements, starting with those of `before`. StepNumber is the position of the one that
	// failed, from 1. It is len(Steps)+1 if all of them held, and 0 if unknown.
	Steps      []string
	StepNumber int
	// Held counts the checks that passed, each turn of a loop and those of `after` included. It is not known after a crash.
	Held int
	// Variables has one line for each variable that the statement read, and for each input of a property.
	Variables string
}

// Mismatch is an expected value beside the actual one.
type Mismatch struct {
	// Expected and Actual are in the JSON spelling of value.Plain. If no spec could state the actual value, or it is
	// too large, Actual is a description of it.
	Expected, Actual value.Value
	// Field names the field that `--update` could set to Actual to make the invariant pass, or is "".
	Field string
	// Opaque is set if Actual is a description and not a value.
	Opaque bool
	// ExpectedAs and ActualAs, if set, are how the values are shown.
	ExpectedAs, ActualAs string
	// Literal is set if Field holds steps. It locates the one literal in them that is wrong.
	Literal Literal
	// Tolerance is how far the numbers in the two values were allowed to differ.
	Tolerance float64
	// Unconfirmed explains why Field was cleared: a rerun in a new process did not reproduce Actual.
	Unconfirmed string
}

// Literal is an expected value inside steps.
type Literal struct {
	// Span is in byte offsets from the start of the steps.
	Span source.Span
	// Actual is the actual value as steps would write it.
	Actual string
	// Imports lists the modules that Actual needs.
	Imports []string
}

// Ending is how a call ended.
type Ending uint8

// The endings of a call.
const (
	Returned Ending = iota
	// Rejected is an exception or a non-zero exit status.
	Rejected
	// Crashed means that the process was killed by a signal, timed out or exited.
	Crashed
	// Unbound means that the function does not exist or cannot take the arguments.
	Unbound
	// Denied means that a confined call tried something forbidden, so it has no answer.
	Denied
)

// Answer is what one call gave.
type Answer struct {
	Ending Ending
	// Value is the result. If Opaque is set, the result could not be turned into data, and Value is a description.
	Value  value.Value
	Opaque bool
	// Message explains any ending other than Returned. For a model it is the marker that ended the call.
	Message string
	// Unspecified names the `unspecified` marker that a model met, if any.
	Unspecified string
	// Standard is the range of the standard's versions in which a model's answer
	// holds, or "" for all.
	Standard string
	Duration time.Duration
	Evidence *Evidence
}

// MissingError says that a library or its interpreter is not installed.
type MissingError struct {
	// What is the thing looked for, such as `Python module "yaml"`.
	What string
	// Where lists the places that were searched, and Advice says how to install it.
	Where, Advice string
	// Family is "Python module", "npm package", "C library" or the like, so
	// that a summary can count by it.
	Family string
}

func (e *MissingError) Error() string {
	return e.What + " was not found; looked in " + e.Where + ". " + e.Advice
}

// RunOne runs a single plan with a Session's Run method. The observation is never nil, even with an error.
func RunOne(ctx context.Context, run func(context.Context, int, Plans, Report) error, p *plan.Plan) (*plan.Observation, error) {
	result := new(plan.Observation)
	err := run(ctx, 1, func(int) *plan.Plan { return p }, func(_ int, seen *plan.Observation) bool {
		result = seen
		return false
	})
	return result, err
}
