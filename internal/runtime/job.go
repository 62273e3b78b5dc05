// Package runtime runs checked specs against real libraries.
//
// Run takes each Job through the same stages. The planner package turns an invariant into a plan, the driver for the
// spec's backend has a worker process carry the plan out, and the judge package turns what was observed into a Result.
// Open keeps a library loaded as a Session, for tools that make calls of their own.
//
// The top-level runtime package exposes the stable part of this API.
package runtime

import (
	"cmp"
	"iter"
	goruntime "runtime"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Job is one spec to run.
type Job struct {
	Spec *spec.Spec
	// Invariants selects which of the spec's invariants to run. If it is nil, all of them run.
	Invariants []*spec.Invariant
	// Implementation is a key of the spec's `implementations`, or "" for the
	// header's library.
	Implementation string
	Environment    Environment
	// Batches, unless nil, streams the invariants in place of Invariants, for specs too large to hold in memory. Passes
	// with nothing to remark are then counted in SpecResult.Unlisted instead of being kept.
	Batches iter.Seq[[]*spec.Invariant]
}

// Environment says what a spec runs against. Its zero value is usable.
type Environment = backend.Environment

// Options apply to a whole run. The zero value is usable.
type Options struct {
	// Jobs is how many specs run at once; by default, one more than there are CPUs.
	Jobs int
	// Timeout applies to invariants with none of their own; 10 s by default.
	Timeout time.Duration
	// Isolate gives every invariant a fresh process.
	Isolate bool
	// Follow fills in SpecResult.Files.
	Follow bool
	// Seed varies the inputs of properties, which otherwise depend on their ids alone.
	Seed uint64
	// Confirm is for runs whose actual values may be written into the spec. Up to this many failures of each job are
	// rerun alone in a new process. If Confirm is not 0, a Mismatch keeps its Field only when the rerun gave the same
	// value.
	Confirm int
	// Confine sandboxes the library, for calls that the spec's author did not write. It gets few environment variables
	// and limited memory. A call that writes outside its scratch folders, uses the network or signals another process
	// is stopped, and ends as Denied. The Environment can loosen these rules.
	Confine bool
	// Elsewhere implies Confine, and also changes the time zone, locale, hash seed, home and working folder. An answer
	// that changes with them depends on this machine, and must not be recorded.
	Elsewhere bool
	// KeepOutput keeps what the target printed as Evidence for passes too, and not only for failures.
	KeepOutput bool
	// Debugger, unless nil, debugs the targets. Jobs then run one at a time, and no failure is tried again in a new process.
	Debugger *Debugger
	// OnResult is called as each invariant ends, and OnSpec as each job ends,
	// in the order of the jobs. Calls never overlap.
	OnResult func(job int, result Result)
	OnSpec   func(job int, result SpecResult)
}

// jobs returns how many specs run at once. The default exceeds the CPU count by one, because a spec spends much of its
// time waiting for a process to start or end.
func (o Options) jobs() int {
	if o.Debugger != nil {
		return 1
	}
	return cmp.Or(max(o.Jobs, 0), goruntime.GOMAXPROCS(0)+1)
}
