package synth

import (
	"context"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/static"
)

// reasoner proves markers from the source alone, for all the functions at once.
type reasoner struct {
	oracle   *model.Program
	entries  []static.Entry
	analysis *static.Analysis
	analysed bool
	z3       solve.Z3
	proofs   map[string]string
	tried    map[attempt]bool
}

type attempt struct {
	marker string
	scope  static.Scope
}

// The work that Z3 may spend on one such query, and on all. A guess that one query refutes is dropped for every marker.
const (
	workPerReason = 3_000_000
	workOnReasons = 50_000_000
)

func newReasoner(oracle *model.Program, functions []*Function, opts *Options) *reasoner {
	r := &reasoner{oracle: oracle, z3: solve.Z3{Path: opts.Z3}, proofs: map[string]string{}, tried: map[attempt]bool{}}
	for _, function := range functions {
		entry := static.Entry{Function: function.Name}
		for _, param := range function.Domain.Space.Params {
			entry.Params = append(entry.Params, param.Type)
		}
		r.entries = append(r.entries, entry)
	}
	return r
}

// reason tries each open marker that has not been tried.
func (s *search) reason(scope static.Scope) {
	r := s.reasoner
	if s.opts.MutateOnly || s.opts.Unsearched != "" || s.open() == 0 {
		return
	}
	s.progress("proving")
	if !r.analysed {
		r.analysis = static.Analyse(s.ctx, r.oracle, r.entries)
		r.analysed = s.ctx.Err() == nil
	}
	for _, marker := range r.oracle.Markers {
		if r.tried[attempt{marker.Name, scope}] || r.proofs[marker.Name] != "" || s.passed[marker.Name] || r.analysis == nil {
			continue
		}
		if proof, proved := r.analysis.Prove(marker.Name, scope, r.solver(s.ctx, s.report)); proved {
			r.proofs[marker.Name] = proof
		}
		r.tried[attempt{marker.Name, scope}] = s.ctx.Err() == nil
	}
}

// solver returns nil if there is no Z3.
func (r *reasoner) solver(ctx context.Context, report *Report) static.Solver {
	if r.z3.Path == "" {
		return nil
	}
	return func(script string, names []string) (truths []bool, satisfiable, decided bool) {
		reply, status, err := r.z3.Check(ctx, script, names, min(workOnReasons-r.z3.Work, workPerReason))
		if report.SolverError == nil {
			report.SolverError = err
		}
		// The reply is ((name truth) …).
		words := strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(reply))
		for i := 1; i < len(words); i += 2 {
			truths = append(truths, words[i] == "true")
		}
		return truths, status == solve.Sat, status == solve.Unsat || status == solve.Sat && len(truths) >= len(names)
	}
}
