// Package synth finds inputs that reach the markers of a model, and proves
// where it can that none does. It knows nothing about any one format.
package synth

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// DefaultRuns is the budget that `zsdl synth` gives a search.
const DefaultRuns = 2_000_000

// Function is a function of the model to search.
type Function struct {
	Name   string
	Domain domain.Domain
	// Seeds are inputs to start from. One that is outside the domain is cut to fit.
	Seeds []domain.Input
}

// Options steer a search. The same options give the same report, whatever Jobs is.
type Options struct {
	// Runs is the budget, shared by the functions. A long run and a query to Z3
	// count as several.
	Runs int
	Seed uint64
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
	// EmitSMT, if set, is given a name and text for each query, and for the
	// path of each marker's witness. Calls may be concurrent.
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
	// Proposed marks one that came from the proposer.
	Proposed bool

	input domain.Input
}

// Verdict is the result for one marker.
type Verdict struct {
	model.Marker
	Status Status
	// Witnesses reach the marker; the first is the simplest.
	Witnesses []Witness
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
	Valid    []Witness
	Mistakes []Mistake
	// Bound is the domain over which unreachable markers were proved so.
	Bound string
	// NoProof says why the markers not found were not proved unreachable.
	NoProof string
	Runs    int
	// Queries counts the problems that needed Z3, and Undecided those of them
	// that got no answer.
	Queries, Undecided int
	// SolverError is the first failure of Z3 itself.
	SolverError error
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

// Run searches the functions of a model. If ctx ends, so does the search, with
// ctx's error.
func Run(ctx context.Context, oracle *model.Program, functions []*Function, opts Options) (*Report, error) {
	program, err := trace.Compile(oracle)
	if err != nil {
		return nil, err
	}
	if opts.Jobs <= 0 {
		opts.Jobs = runtime.GOMAXPROCS(0)
	}
	report := newReport(oracle)
	report.NoProof = opts.Unsearched
	searches := make([]*search, len(functions))
	for i, function := range functions {
		searches[i] = newSearch(ctx, oracle, program, function, &opts, report)
		defer searches[i].close()
		searches[i].run(opts.Runs / len(functions))
		searches[i].confirm()
	}
	if report.NoProof == "" {
		report.concludeProof(functions)
	}
	if opts.Proposer != nil {
		err = opts.Proposer.fillIn(searches, report)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return report, err
}

func newReport(oracle *model.Program) *Report {
	report := new(Report)
	for _, marker := range oracle.Markers {
		report.Verdicts = append(report.Verdicts, Verdict{Marker: marker, Status: NotFound})
	}
	return report
}

// concludeProof is for when every path of every function has been taken.
func (r *Report) concludeProof(functions []*Function) {
	for i, function := range functions {
		if i > 0 {
			r.Bound += "; "
		}
		if len(functions) == 1 && len(function.Domain) > 0 {
			r.Bound = function.Domain.Bound()
		} else {
			r.Bound += fmt.Sprintf("%s(%s)", function.Name, function.Domain.Bound())
		}
	}
	for i, verdict := range r.Verdicts {
		if verdict.Status == NotFound {
			r.Verdicts[i].Status = Unreachable
		}
	}
}

// verdict returns the entry of a marker, adding one if its name was computed.
func (r *Report) verdict(marker model.Marker) *Verdict {
	i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Name == marker.Name })
	if i < 0 {
		i, r.Verdicts = len(r.Verdicts), append(r.Verdicts, Verdict{Marker: marker, Status: NotFound})
	}
	return &r.Verdicts[i]
}
