package plan

import (
	"fmt"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Observation is what a target reports after running a Plan. Steps whose own test held report nothing, so the
// observation of a plain pass is empty.
type Observation struct {
	Sightings []Sighting
	// Fault is why the plan ended early, or nil.
	Fault *Fault
	// Warnings are about the whole plan, such as a write past the end of a buffer.
	Warnings []string
	// Exits lists the runs of a command that ended with a non-zero status which a step then read. If a step also read
	// the run's standard error, its Stderr is nil.
	Exits []*Fault
	// Uncalled lists the number of each OpMaybe whose callee was not callable.
	Uncalled value.List
	// Items holds the current item of each For loop at the time of a failure, by the loop's step ID.
	Items map[int]Seen
	// Unchecked is set if no assertion ran, and Unreached if no code of the library ran.
	Unchecked, Unreached bool
	// Held counts the checks that passed in steps that failed.
	Held int
	// Wrong is filled in if Plan.Wrong was set.
	Wrong wrong.Report
	// Reached is the coverage that Plan.Cover asked for.
	Reached []reach.Function

	// Call is the command line, if the driver ran a command. Output is the tail of what the target printed.
	Call, Output string
	// Unspecified and Standard are the markers of those names that a model met while it ran.
	Unspecified, Standard string
	Duration              time.Duration
	// Fresh is set if this was the first plan that its process ran.
	Fresh bool
}

// Sighting is what one step reported.
type Sighting struct {
	Step   int
	Values []Seen
	// Equal is the result of the target's own ==. For a Catch step it means that the expected class or a subclass was
	// raised, and Values then holds that exception.
	Equal bool

	// The remaining fields are set only by a Look step.

	// Raised is the call's exception, or nil.
	Raised *Fault
	// Awaited is set if the result had to be awaited, and Unsteady if the call read the clock or a random source.
	Awaited, Unsteady bool
	// Pending is set if the call left a process, a thread or a timer running. Like Unsteady, it needs Plan.Vets.
	Pending bool
	// Taken describes a result that is an iterator. It is -1 if the iterator was exhausted, and otherwise the number of
	// items read before giving up. For any other result it is 0.
	Taken int
}

// The values of Seen.Form that a search treats specially. Any other form is an expression over `_`, such as
// `len(_.items)`.
const (
	WholeForm = "_"
	TypeForm  = "type(_)"
	// PrintedForm is what the call printed.
	PrintedForm = "printed"
	// MethodsForm lists the result's methods, each as a name and its parameters.
	MethodsForm = "methods"
)

// Seen is one value as the target reported it.
type Seen struct {
	// Value is the value as data. If Opaque is set, the value could not be turned into data, and Value is a
	// description.
	Value  value.Value
	Opaque bool
	// Type is the target's name for its type, where that is known.
	Type string
	// Shown is how the target prints the value. Only the view Steps sets it.
	Shown string
	// Literal is source text for an opaque value that steps can write, such as a set or a date, or "". Imports lists
	// the modules that this text needs.
	Literal string
	Imports []string
	// Numeric is a copy of an opaque value with its number-like objects converted to floats, or nil.
	Numeric value.Value
	// Inexact is set if the conversion lost something, so that the target's == would find Value unequal to the
	// original.
	Inexact bool
	// Truncated is set if Value was cut short.
	Truncated bool
	// Warning explains why a comparison with this value proves little.
	Warning string
	// Form and Of are set on the facts that a Look reports. Form is the expression that was evaluated. Of is what it
	// was evaluated on: 0 for the call's result, or n for the step's nth variable.
	Form string
	Of   int
}

// Cause is why a plan ended early.
type Cause string

// The causes.
const (
	// Raised is an exception, or a command's status other than 0.
	Raised Cause = "raised"
	// Unbound means that a step could not be carried out, because a name is missing or is not callable.
	Unbound Cause = "unbound"
	// Crashed means that the process was killed by a signal, timed out or exited.
	Crashed Cause = "crashed"
	// Denied means that a confined target tried something forbidden. The rest of the observation must be ignored.
	Denied Cause = "denied"
)

// Fault describes why a plan ended early.
type Fault struct {
	Cause Cause
	// Step is the step's ID, or -1 where it is not known.
	Step int
	// Message is a clause such as "raised ValueError: no" or "timed out after 2s".
	Message       string
	Trace, Signal string
	// Classes names an exception's class and its bases.
	Classes []string
	// HasClass and HasText report whether the exception matched the step's Class and Text.
	HasClass, HasText bool
	// WrongArity is set if the call was refused because of the number or the names of its arguments.
	WrongArity bool
	// IsMeant is set if the library raised the exception deliberately, and IsAccident if the likely cause is an
	// argument of the wrong type or size. Only a Look step sets them.
	IsMeant, IsAccident bool
	// Status and Stderr are a command's exit status and standard error.
	Status value.Value
	Stderr []byte
	// Unknown is the name that was not found. Known lists the names that exist, for a spelling suggestion.
	Unknown string
	Known   []string
	// DeniedPath is the file that a Denied target tried to change, or "".
	DeniedPath string
}

func (f *Fault) Error() string { return f.Message }

// Faultf returns a fault at no known step.
func Faultf(cause Cause, format string, args ...any) *Fault {
	return &Fault{Cause: cause, Step: -1, Message: fmt.Sprintf(format, args...)}
}
