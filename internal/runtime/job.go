// Package runtime runs checked specs against real libraries, in worker processes. The package
// of that name at the top of the module offers a part of it to other programs.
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
	// Invariants selects some of the spec's; nil runs them all.
	Invariants []*spec.Invariant
	// Implementation is a key of the spec's `implementations`, or "" for the
	// header's library.
	Implementation string
	Environment    Environment
	// Batches, unless nil, gives the invariants in place of Invariants, for more
	// than are worth holding at once. Their plain passes are counted, and not kept.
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
	// Follow has each SpecResult list the Files that its target loaded.
	Follow bool
	// Seed varies the inputs of properties, which otherwise depend on their ids alone.
	Seed uint64
	// Confirm is for a run whose actual values may be written into the spec. Up to that many
	// failures of each job run again, alone in a new process. Unless it is 0, a
	// Mismatch keeps its Field only if that run gave the same value.
	Confirm int
	// Confine is for calls that the spec's author did not write. The library gets a short
	// environment and a cap on memory. A call that tries to write outside its scratch folders, use the
	// network or signal another process is stopped, and ends as Denied. The Environment can loosen this.
	Confine bool
	// Elsewhere is Confine under another time zone, locale, hash seed, home and working
	// folder. An answer that changes there belongs to this machine, and must not be recorded.
	Elsewhere bool
	// KeepOutput gives a pass the Evidence of what it printed, as a failure has.
	KeepOutput bool
	// Debugger, unless nil, debugs the targets. Jobs then run one at a time, and no failure is tried again in a new process.
	Debugger *Debugger
	// OnResult is called as each invariant ends, and OnSpec as each job ends,
	// in the order of the jobs. Calls never overlap.
	OnResult func(job int, result Result)
	OnSpec   func(job int, result SpecResult)
}

// jobs has one to spare, since a spec spends a good part of its time waiting for a process to start or to end.
func (o Options) jobs() int {
	if o.Debugger != nil {
		return 1
	}
	return cmp.Or(max(o.Jobs, 0), goruntime.GOMAXPROCS(0)+1)
}
