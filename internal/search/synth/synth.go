package synth

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// DefaultRuns is the budget that `zsdl synth` gives a search.
const DefaultRuns = 2_000_000

// Function is a function of the model to search, with one number of arguments.
type Function struct {
	Name   string
	Domain *domain.Domain
	// Printer names the model's function that makes one text of the arguments, if any.
	Printer string
	// Seeds are inputs to start from. One that is outside the domain is cut to fit.
	Seeds []domain.Input
	// leavesOut marks calls that leave out optional parameters.
	leavesOut bool
}

// Options steer a search. The same options give the same report, whatever Jobs is.
type Options struct {
	// Runs is the budget, shared by the functions. A long run and a query to Z3
	// count as several.
	Runs int
	Seed uint64
	// Time, if set, bounds the whole search, whose result then depends on the machine.
	Time time.Duration
	// Jobs is how many cores to use; by default, all.
	Jobs int
	// Keep is the most witnesses to give for one marker.
	Keep int
	// Z3 is the solver's path, or "" to do without.
	Z3 string
	// MutateOnly turns tracing off, which leaves a coverage-guided fuzzer.
	MutateOnly bool
	// Unsearched, if set, says why other ways into the model rule out proofs.
	Unsearched string
	Proposer   *Proposer
	// EmitSMT, if set, is given a name and text for each query, each proof, and
	// the path of each marker's witness. Calls may be concurrent.
	EmitSMT  func(name, script string)
	Progress func(Progress)
}

// Progress is how far a search has come.
type Progress struct {
	Stage                  string
	Runs, Reached, Markers int
}

// Status is how the search for one marker ended.
type Status string

// The statuses, as reports spell them.
const (
	Reached     Status = "reached"
	Unreachable Status = "unreachable"
	NotFound    Status = "not_found"
)

// Witness is an input, with what go.starlark.net's interpreter made of it.
type Witness struct {
	Function *Function
	Args     []value.Value
	Outcome  model.Outcome
	// Printed is the text or bytes that the function's printer gave, or nil.
	Printed value.Value
	// Proposed marks one that came from the proposer.
	Proposed bool
	// Isolated marks one with nothing else wrong: see isolate.go.
	Isolated bool

	input domain.Input
}

// Verdict is the result for one marker.
type Verdict struct {
	model.Marker
	Status Status
	// Witnesses reach the marker; the first is the best.
	Witnesses []Witness
	// Bound is the inputs that are proved not to reach it: all, or for one not found the small ones, if any.
	Bound string
	// NoProof says why one not found was not proved unreachable.
	NoProof string
}

// Mistake is an input on which the model itself fails.
type Mistake struct {
	source.Diagnostic
	Witness Witness
}

// Report is the result of a search.
type Report struct {
	Verdicts []Verdict
	// Valid are further accepted inputs, each of which took a new branch.
	Valid []Witness
	// Varied are accepted inputs whose answers no other witness has.
	Varied   []Witness
	Mistakes []Mistake
	// Warnings are comparisons that runs made and that can never hold.
	Warnings []source.Diagnostic
	// NoProof, if set, says why nothing could be proved.
	NoProof string
	Runs    int
	// Queries counts the problems that needed Z3, and Undecided those of them
	// that got no answer.
	Queries, Undecided int
	// SolverError is the first failure of Z3 itself.
	SolverError error

	oracle     *model.Program
	mismatches map[trace.Mismatch]bool
}

// Count returns how many markers have a status.
func (r *Report) Count(status Status) (count int) {
	for _, verdict := range r.Verdicts {
		if verdict.Status == status {
			count++
		}
	}
	return count
}

// Run searches the functions of a model. If ctx ends, so does the search, and
// what it has found comes with ctx's error.
func Run(ctx context.Context, oracle *model.Program, functions []*Function, opts Options) (*Report, error) {
	program, err := trace.Compile(oracle)
	if err != nil {
		return nil, err
	}
	if opts.Jobs <= 0 {
		opts.Jobs = runtime.GOMAXPROCS(0)
	}
	report, reasoner, start := newReport(oracle), newReasoner(oracle, functions, &opts), time.Now()
	defer reasoner.z3.Close()
	report.NoProof = opts.Unsearched
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	searches := make([]*search, len(functions))
	for i, function := range functions {
		searches[i] = newSearch(ctx, oracle, program, function, &opts, report)
		defer searches[i].close()
		searches[i].reasoner = reasoner
		searches[i].run(opts.Runs/len(functions), func(percent int) context.Context {
			if opts.Time == 0 {
				return ctx
			}
			stage, stop := context.WithDeadline(ctx, start.Add(opts.Time/time.Duration(100*len(functions))*time.Duration(100*i+percent)))
			context.AfterFunc(ctx, stop)
			return stage
		})
	}
	report.conclude(searches, &opts)
	if opts.Proposer != nil {
		err = opts.Proposer.fillIn(searches, report)
	}
	return report, cmp.Or(ctx.Err(), err)
}

func newReport(oracle *model.Program) *Report {
	report := &Report{oracle: oracle, mismatches: map[trace.Mismatch]bool{}}
	for _, marker := range oracle.Markers {
		report.Verdicts = append(report.Verdicts, Verdict{Marker: marker, Status: NotFound})
	}
	return report
}

// verdict returns the entry of a marker, adding one if its name was computed.
func (r *Report) verdict(marker model.Marker) *Verdict {
	i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Name == marker.Name })
	if i < 0 {
		i, r.Verdicts = len(r.Verdicts), append(r.Verdicts, Verdict{Marker: marker, Status: NotFound})
	}
	return &r.Verdicts[i]
}
