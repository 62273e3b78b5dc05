// Package plan is the protocol between the runtime and its targets. A Plan tells a target what to do, and an
// Observation reports what happened. Deciding whether that was right is left to internal/runtime/judge.
package plan

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Plan is the work that a target does for one invariant or one call. Its variables do not outlive it.
type Plan struct {
	Steps []Step
	// After holds clean-up steps, which run even if Steps failed.
	After []Step
	// Inputs are the variables that the steps start with.
	Inputs *value.Map
	// Tolerance is how far two numbers may differ and still be equal.
	Tolerance float64
	// IsPort says that the steps were written for a library in another language.
	IsPort  bool
	Timeout time.Duration
	View    View
	// Setup lists the files of a temporary folder for the plan to run in. If it is nil, no folder is made.
	Setup value.List
	// Env holds environment variables to set. A nil value unsets one.
	Env *value.Map
	// Module, if set, is loaded and used in place of the session's library.
	Module string
	// Confirm asks for a failure to be retried in a new process. The worker then waits after a failure, so that no
	// later plan runs before the retry.
	Confirm bool
	// Wrong, unless nil, intercepts the plan's calls to the library, either to record them or to make one function
	// misbehave.
	Wrong *wrong.Library
	// Vets makes each Look step report whether its call read the clock or a random source.
	Vets bool
	// Cover asks a Python or Node target for coverage.
	Cover Cover
	// Source is nil unless the plan is debugged.
	Source *Source
}

// Cover selects what a plan does about coverage.
type Cover string

// The coverage modes.
const (
	// Pause counts nothing.
	Pause Cover = "pause"
	// Gather counts what runs, for a later Report.
	Gather Cover = "gather"
	// Report counts what runs, and gives the counts since the last Report.
	Report Cover = "report"
	// Whole is like Report, but exact: it also traces other threads, and keeps counting in a long loop.
	Whole Cover = "whole"
	// List reports every function of the library, with counts for the code that ran while it loaded.
	List Cover = "list"
	// Graph is like List, but adds the names that each function uses, and keeps only the branches that a spec can
	// choose between.
	Graph Cover = "graph"
)

// View says how results are turned into data.
type View string

// The views.
const (
	// Raw leaves values as the target has them: a C string is bytes, and a pointer is its address.
	Raw View = ""
	// Data converts a result without loss, or else reports it as opaque.
	Data View = "data"
	// Steps is like Raw, and also reports how the target prints each value.
	Steps View = "steps"
	// JSON is what JSON.stringify makes of a result. TaggedJSON also keeps bytes, NaN and big integers.
	JSON       View = "json"
	TaggedJSON View = "tagged"
)
