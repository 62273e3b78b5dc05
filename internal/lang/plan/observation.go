package plan

import (
	"fmt"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Observation is what was seen of a Plan. It is empty if every step's own test held.
type Observation struct {
	Sightings []Sighting
	// Fault is why the plan ended early, or nil.
	Fault *Fault
	// Warnings are about the whole plan, such as a write past the end of a buffer.
	Warnings []string
	// Exits are the failed runs of a command whose status a step read. Stderr is nil if a step read that too.
	Exits []*Fault
	// Uncalled has the number of each OpMaybe that found a plain value.
	Uncalled value.List
	// Items has the item that each For had come to when the plan failed, by the step's ID.
	Items map[int]Seen
	// Unchecked says that no check of the steps ran, and Unreached that no code of the library did.
	Unchecked, Unreached bool
	// Wrong answers the plan's.
	Wrong wrong.Report
	// Reached answers the plan's Cover.
	Reached []reach.Function

	// Call is the command line, from a driver that ran one. Output is the end of what was printed.
	Call, Output string
	// Unspecified and Standard are the markers that a model passed.
	Unspecified, Standard string
	Duration              time.Duration
	// Fresh says that the process had run no other plan.
	Fresh bool
}

// Sighting is what one step reported.
type Sighting struct {
	Step   int
	Values []Seen
	// Equal is the answer of the target's own ==. For Catch, it says that a subclass of Class was raised, which is the value.
	Equal bool

	// The rest answers a Look.

	// Raised is the call's exception, or nil.
	Raised *Fault
	// Awaited says that the result was awaited, and Unsteady that the call asked the clock or chance.
	Awaited, Unsteady bool
	// Taken is how many items were taken from an iterator that had too many, -1 if it was drained, and 0 for any other result.
	Taken int
}

// The forms of a fact that a search must know. Any other is an expression over `_`, such as `len(_.items)`.
const (
	WholeForm = "_"
	TypeForm  = "type(_)"
	// PrintedForm is what the call printed.
	PrintedForm = "printed"
	// MethodsForm lists the result's methods, each as a name and its parameters.
	MethodsForm = "methods"
)

// Seen is one value of the target's.
type Seen struct {
	// Value is the data, or if Opaque, text that describes what is not data.
	Value  value.Value
	Opaque bool
	// Type is the target's name for its type, where that is known.
	Type string
	// Shown is how the target prints it, under the view Steps.
	Shown string
	// Literal is an opaque value as steps would write it, such as a set or a date, or "". Imports are the modules that it names.
	Literal string
	Imports []string
	// Numeric is an opaque value with its number-like objects as floats, or nil.
	Numeric value.Value
	// Inexact says that the target's == would tell Value from the original.
	Inexact bool
	// Truncated says that Value is only the start.
	Truncated bool
	// Warning says why a comparison with it proves little.
	Warning string
	// Form and Of make it a fact, which a Look reports. Of is 0 for the result, and counts the step's variables from 1.
	Form string
	Of   int
}

// Cause is why a plan ended early.
type Cause string

// The causes.
const (
	// Raised is an exception, or a command's status other than 0.
	Raised Cause = "raised"
	// Unbound is a step that could not be carried out: a name is missing, or is no function.
	Unbound Cause = "unbound"
	// Crashed is a signal, a time-out, or a process that left.
	Crashed Cause = "crashed"
	// Denied is a confined target that tried what it may not. Nothing else that was seen of the plan counts.
	Denied Cause = "denied"
)

// Fault is the early end of a plan.
type Fault struct {
	Cause Cause
	// Step is the step's ID, or -1 where it is not known.
	Step int
	// Message is a clause such as "raised ValueError: no" or "timed out after 2s".
	Message       string
	Trace, Signal string
	// Classes names an exception's class and its bases.
	Classes []string
	// HasClass and HasText are the answers to the step's Class and Text.
	HasClass, HasText bool
	// WrongArity says that the call never began, for the number or the names of its arguments.
	WrongArity bool
	// IsMeant says that the library chose to raise it, and IsAccident that an argument of the wrong type or size is the likely cause.
	// Only a Look tells them.
	IsMeant, IsAccident bool
	// Status is a command's exit status, and Stderr its complaint.
	Status value.Value
	Stderr []byte
	// Unknown is a name that is not there, and Known are those that are.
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
