// Package backend is the contract between the scheduler and the drivers that
// reach Python, Node, C libraries, commands and models.
package backend

import (
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/process"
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

	// The rest applies to confined sessions alone.

	// AllowWrite lists folders that the library may change.
	AllowWrite []string
	// PassEnv names environment variables that it gets, besides a fixed few.
	PassEnv []string
	// Unconfined lets it do all that the user can.
	Unconfined bool
}

// Target is one library of one spec.
type Target struct {
	Spec    *spec.Spec
	Library spec.Library
	// Environment has Dir and Root filled in, as absolute paths.
	Environment
	// Timeout applies to invariants and calls with none of their own.
	Timeout time.Duration
	// Traced says that plans will ask for coverage.
	Traced bool
	// Follow says that the session will be asked for its Files.
	Follow bool
	// KeepOutput and Debugger are the options of those names.
	KeepOutput bool
	Debugger   *Debugger
	// Seed varies the inputs of properties.
	Seed uint64
	// Confine and Elsewhere are the session's options of those names.
	Confine, Elsewhere bool
	// Confinement starts the target's processes. It is nil unless Confine is set.
	Confinement *process.Confinement
	// WorkDir, if set, is where the target works. It is still looked for from Dir.
	WorkDir string
}

// Driver opens sessions on one family of libraries. It is safe for concurrent
// use, and may keep processes warm until it is closed.
type Driver interface {
	// Open loads the library. It returns a *MissingError if that is absent.
	Open(ctx context.Context, target Target) (Session, error)
	Close()
}

// Session is a loaded library, used by one goroutine at a time. When the target
// crashes, hangs or exits, that is one observation, and the session goes
// on in a new process. An error means that it cannot go on, or that ctx ended.
type Session interface {
	// Version returns the library's version, or "" if it is unknown.
	Version(ctx context.Context) string
	// Run carries out count plans in order, and reports what was seen of each. It may ask for a plan
	// more than once. If report returns true, that plan is tried again in a new process.
	Run(ctx context.Context, count int, plans Plans, report Report) error
	// Symbols lists the public names under a dotted path; "" is the library.
	Symbols(ctx context.Context, path string) ([]Symbol, error)
	// Files lists, by absolute path, the files that the target has loaded so far. It may repeat
	// some, and may be empty unless the Target has Follow.
	Files() []string
	// Close ends every process that the session started.
	Close()
}

type (
	// Plans gives the plans of a batch by their index.
	Plans func(index int) *plan.Plan
	// Report takes what was seen of one.
	Report func(index int, seen *plan.Observation) (again bool)
)

// RunEach is Session.Run for a driver that carries out plans in this process.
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
	// Alternative stands for Mismatch where an exception is involved: its Actual is the class
	// that was raised, or the value that was returned in place of one.
	Alternative *Mismatch
	// Trace is the target's traceback or stack.
	Trace string
	// Output is the end of what the target printed.
	Output string
	// Signal names the signal that killed the target, such as "SIGSEGV".
	Signal string
	// Crashed says that the target died, left or timed out.
	Crashed bool
	// Warning is shown even when the invariant passes.
	Warning string
	// Step is the statement of `steps` that failed, which is at Span in File.
	Step string
	File *source.File
	Span source.Span
	// Steps are all the statements, those of `before` first. StepNumber counts from 1 to
	// the one that failed. It is past the last if all held, and 0 if it is not known.
	Steps      []string
	StepNumber int
	// Variables has a line for each that it read, and for each input of a property.
	Variables string
}

// Mismatch is an expected value beside the actual one.
type Mismatch struct {
	// Expected and Actual are in the plain form. An actual value that no spec
	// could state, or that is too large, is text that describes it.
	Expected, Actual value.Value
	// Field names the field that would pass if it held Actual, or is "".
	Field string
	// Opaque says that Actual is such a description.
	Opaque bool
	// ExpectedAs and ActualAs, if set, are how the values are shown.
	ExpectedAs, ActualAs string
	// Literal is set if Field holds steps, of which only one literal is wrong.
	Literal Literal
	// Tolerance is how far the numbers in the two values were allowed to differ.
	Tolerance float64
	// Unconfirmed says why Field was withdrawn, if a new process did not give Actual again.
	Unconfirmed string
}

// Literal is an expected value inside steps.
type Literal struct {
	// Span counts bytes of the steps.
	Span source.Span
	// Actual is the actual value as steps would write it.
	Actual string
	// Imports are the modules that Actual names.
	Imports []string
}

// Ending is how a call ended.
type Ending uint8

// The endings of a call.
const (
	Returned Ending = iota
	// Rejected is an exception or a non-zero exit status.
	Rejected
	// Crashed is a signal, a time-out, or a worker that left.
	Crashed
	// Unbound means that the function does not exist or cannot take the arguments.
	Unbound
	// Denied means that a confined call tried what it may not. That is no answer.
	Denied
)

// Answer is what one call gave.
type Answer struct {
	Ending Ending
	// Value is the result. Opaque marks one that is not data,
	// and Value is then text that describes it.
	Value  value.Value
	Opaque bool
	// Message explains any ending but Returned; from a model, it is the marker.
	Message string
	// Unspecified names the `unspecified` marker that a model passed, if any.
	Unspecified string
	// Standard is the range of the standard's versions in which a model's answer
	// holds, or "" for all.
	Standard string
	Duration time.Duration
	Evidence *Evidence
}

// Symbol is one public name of a library.
type Symbol struct {
	Name string
	// Kind is "function", "class", "module" or "value".
	Kind      string
	Signature string
	Doc       string
}

// MissingError says that a library or its interpreter is not installed.
type MissingError struct {
	// What is the thing looked for, such as `Python module "yaml"`.
	What string
	// Where says where it was looked for, and Advice how to get it.
	Where, Advice string
	// Family is "Python module", "npm package", "C library" or the like, so
	// that a summary can count by it.
	Family string
}

func (e *MissingError) Error() string {
	return e.What + " was not found; looked in " + e.Where + ". " + e.Advice
}
