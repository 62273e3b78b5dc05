package runtime

import (
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// Status is how an invariant ended.
type Status string

// The statuses, as reports spell them.
const (
	Pass Status = "pass"
	// Fail covers a wrong result, and a crash or time-out of the target.
	Fail Status = "fail"
	Skip Status = "skip"
	// Error means that the invariant itself is invalid.
	Error Status = "error"
)

// Result is the outcome of one invariant.
type Result struct {
	ID        string
	Invariant *spec.Invariant
	Status    Status
	// Message says what happened, in one line.
	Message string
	// SkipReason is the `skip_if` expression that held, or another reason.
	SkipReason string
	// Difference is "known", "unspecified" or "other_version" for an `outcome`
	// that passes although the implementation answers otherwise.
	Difference string
	// Warnings explain why a pass proves less than it seems to, or why a skip may be wrong. A pass with warnings is
	// called weak.
	Warnings []string
	Duration time.Duration
	// Evidence is nil where there is nothing to add to Message.
	Evidence *Evidence
}

// Evidence explains a result.
type Evidence = backend.Evidence

// Mismatch is an expected value beside the actual one.
type Mismatch = backend.Mismatch

// Literal is an expected value inside steps.
type Literal = backend.Literal

// MissingError is the SpecResult.Err of a spec whose library or interpreter is not installed.
type MissingError = backend.MissingError

// SpecResult is the outcome of one Job.
type SpecResult struct {
	Spec *spec.Spec
	// Implementation is copied from the Job.
	Implementation string
	// LibVersion is "" where it is unknown.
	LibVersion string
	// Err says why the spec could not run; Results is then empty.
	Err error
	// Warnings are about the whole spec, such as a library outside its range.
	Warnings []string
	// Results are in the order of the Job's invariants.
	Results []Result
	// Unlisted counts the passes from Job.Batches that are left out of Results.
	Unlisted int
	// Files are the absolute paths of what the target loaded, if Options.Follow is set.
	Files []string
	// LoadFailed is set if the library is missing or broken. Files may then be incomplete.
	LoadFailed bool
}

func resultOf(verdict judge.Verdict, duration time.Duration) Result {
	result := Result{Status: Fail, Message: verdict.Message, Duration: duration, Evidence: verdict.Evidence}
	if verdict.Passed {
		result.Status, result.Warnings = Pass, verdict.Warnings
	}
	return result
}
