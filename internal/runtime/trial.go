package runtime

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Trial is one run of an invariant against the real library or a wrong one.
type Trial struct {
	Invariant *spec.Invariant
	// Library is the wrong library to use. If it is nil, calls go straight to the real one.
	Library *wrong.Library
	// Timeout, unless zero, caps the invariant's timeout.
	Timeout time.Duration

	// isTraced asks for coverage, and isSlow extends the timeout to allow for the tracing.
	isTraced, isSlow bool
}

// TrialVerdict is how a Trial ended.
type TrialVerdict struct {
	wrong.Report
	// Ran is false if the invariant is skipped or invalid, or needs no library.
	Ran, Passed bool
	// Denied says what a confined trial was stopped for, or is "". Such a trial has neither passed nor failed.
	Denied string
	// Fresh is set if the trial ran in a new process, so that no earlier trial can have affected it.
	Fresh    bool
	Duration time.Duration
	// Reached is the code that ran under Trace.
	Reached []reach.Function

	timedOut bool
}
