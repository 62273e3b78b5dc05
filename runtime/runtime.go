// Package runtime runs checked specs against real libraries. Libraries run in worker processes, so a crash in one
// cannot take the caller down.
//
// To load a C library, and to clean up after a crash, this package starts a copy of the running program with a special
// environment variable. In that copy, an init function of this package does the work and exits. So main never runs
// there, but earlier init functions do.
package runtime

import (
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Job is one spec to run.
type Job struct {
	Spec *spec.Spec
	// Invariants selects which of the spec's invariants to run. If it is nil, all of them run.
	Invariants []*spec.Invariant
	// Implementation is a key of the spec's `implementations`, or "" for the header's library.
	Implementation string
	Environment    Environment
}

func (j Job) inner() runtime.Job {
	return runtime.Job{Spec: j.Spec, Invariants: j.Invariants, Implementation: j.Implementation, Environment: j.Environment}
}

// Options apply to a whole run. The zero value is usable.
type Options struct {
	// Jobs is how many specs run at once; by default, one more than there are CPUs.
	Jobs int
	// Timeout applies to invariants with none of their own; 10 s by default.
	Timeout time.Duration
	// Isolate gives every invariant a fresh process.
	Isolate bool
	// Seed varies the inputs of properties, which otherwise depend on their ids alone.
	Seed uint64
	// Confine sandboxes the library, for calls that the spec's author did not write. A call that writes outside its
	// scratch folders, uses the network or signals another process is stopped, and ends as Denied.
	Confine bool
	// OnResult is called as each invariant ends, and OnSpec as each job ends, in the order of the jobs. Calls never overlap.
	OnResult func(job int, result Result)
	OnSpec   func(job int, result SpecResult)
}

func (o Options) inner() runtime.Options {
	return runtime.Options{Jobs: o.Jobs, Timeout: o.Timeout, Isolate: o.Isolate, Seed: o.Seed, Confine: o.Confine, OnResult: o.OnResult,
		OnSpec: o.OnSpec}
}

type (
	// Environment says what a spec runs against. Its zero value is usable.
	Environment = runtime.Environment
	// SpecResult is the outcome of one Job.
	SpecResult = runtime.SpecResult
	// Result is the outcome of one invariant.
	Result = runtime.Result
	// Status is how an invariant ended.
	Status = runtime.Status
	// Evidence explains a result.
	Evidence = runtime.Evidence
	// Mismatch is an expected value beside the actual one.
	Mismatch = runtime.Mismatch
	// MissingError is the SpecResult.Err of a spec whose library or interpreter is not installed.
	MissingError = runtime.MissingError
)

// The statuses, as reports spell them. Fail includes a crash or a time-out. Error means that the invariant itself is
// invalid.
const (
	Pass  = runtime.Pass
	Fail  = runtime.Fail
	Skip  = runtime.Skip
	Error = runtime.Error
)

// The values of Result.Difference. Each is a reason for a case to pass although the answer differs from the oracle's.
const (
	KnownDifference = runtime.KnownDifference
	Unspecified     = runtime.Unspecified
	OtherVersion    = runtime.OtherVersion
)

// Init lets a C library call back from its own threads, and is needed for nothing else. Call it first in main or
// TestMain. The C worker is a second copy of your program, and in that copy Init never returns.
func Init() { runtime.Init() }

// Run runs the jobs, several at once, and returns a result for each in their
// order. If ctx ends first, it returns the results of the leading jobs that had
// finished, and ctx's error. Either way, no process or sandbox is left.
func Run(ctx context.Context, jobs []Job, opts Options) ([]SpecResult, error) {
	inner := make([]runtime.Job, len(jobs))
	for i, job := range jobs {
		inner[i] = job.inner()
	}
	return runtime.Run(ctx, inner, opts.inner())
}
