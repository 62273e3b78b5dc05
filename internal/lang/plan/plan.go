// Package plan is the one language between the runtime and its targets. A Plan
// says what to do, and an Observation what was seen. Neither says what is right.
package plan

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Plan is what a target does for one invariant or one call. Its variables end with it.
type Plan struct {
	Steps []Step
	// After runs however Steps ended.
	After []Step
	// Inputs are the variables that the steps start with.
	Inputs *value.Map
	// Tolerance is how far two numbers may differ and still be equal.
	Tolerance float64
	// IsPort says that the steps were written for a library in another language.
	IsPort  bool
	Timeout time.Duration
	View    View
	// Setup, unless nil, describes a sandbox for the plan to run in.
	Setup value.List
	// Env holds variables to set, and nil for those to unset.
	Env *value.Map
	// Module stands in for the session's library.
	Module string
	// Confirm says that a failure is tried again in a new process, and that no later plan may run before that.
	Confirm bool
	// Wrong, unless nil, has the plan's calls counted, or answered by a wrong library.
	Wrong *wrong.Library
	// Vets has each Look say whether its call asked the clock or chance.
	Vets bool
	// Cover asks Python and Node which code the plan reaches.
	Cover Cover
	// Source is nil unless the plan is debugged.
	Source *Source
}

// Cover says what a plan does about coverage.
type Cover string

// The ways to cover.
const (
	// Pause counts nothing.
	Pause Cover = "pause"
	// Gather counts what runs, for a later Report.
	Gather Cover = "gather"
	// Report counts what runs, and gives the counts since the last Report.
	Report Cover = "report"
	// Whole is Report for a measurement. It also follows threads, and does not give up on a long loop.
	Whole Cover = "whole"
	// List gives all the library's code, with the counts of what ran while it loaded.
	List Cover = "list"
	// Graph is List with the names that each function uses, and only the branches that a spec can choose between.
	Graph Cover = "graph"
)

// View says how results are turned into data.
type View string

// The views.
const (
	// Raw is the target's own: a C string is bytes, and a pointer its address.
	Raw View = ""
	// Data keeps all that a result holds, or else calls it opaque.
	Data View = "data"
	// Steps is Raw, with how the target prints each value.
	Steps View = "steps"
	// JSON is what JSON.stringify makes of a result. TaggedJSON also keeps bytes, NaN and big integers.
	JSON       View = "json"
	TaggedJSON View = "tagged"
)
