package runtime

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Trial is one invariant against one library.
type Trial struct {
	Invariant *spec.Invariant
	// Library is nil for the real one, unwatched.
	Library *wrong.Library
	// Timeout, unless zero, replaces a longer one.
	Timeout time.Duration

	// isTraced asks for the code that runs, and isSlow gives that more time.
	isTraced, isSlow bool
}

// TrialVerdict is how a Trial ended.
type TrialVerdict struct {
	wrong.Report
	// Ran is false of an invariant that is skipped or invalid, or that needs no library.
	Ran, Passed bool
	// Denied says what a confined trial was stopped for, or is "". Such a trial has neither passed nor failed.
	Denied string
	// Fresh says that no earlier trial can have left anything behind.
	Fresh    bool
	Duration time.Duration
	// Reached is the code that ran under Trace.
	Reached []reach.Function

	timedOut bool
}
