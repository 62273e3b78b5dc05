package synth

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// worker does tasks on one goroutine. Nothing that it keeps from one task to
// the next may affect a result.
type worker struct {
	*search
	// runner runs inputs while the terms of tracer's last run are in use.
	runner, tracer *trace.Machine
	path           solve.Path
	z3             solve.Z3
	random         *rand.Rand
	found          findings
	// fresh holds the features that this task has found.
	fresh    coverage
	features []feature
	// sizes are those of the candidates that this task has found.
	sizes map[candidateKey]int
}

// findings are the result of one task.
type findings struct {
	entries []*entry
	// parts are entries split from a larger one, which show nothing new.
	parts      []*entry
	candidates []candidate
	trimmed    *entry
	trimmedTo  domain.Input
	attempted  []aim
	joints     []string

	runs, steps        int
	queries, undecided int
	solverError        error
}

// What else counts against the budget, so that it bounds time as well.
const (
	stepsPerRun      = 150
	workPerStep      = 6
	runsPerQuery     = 200
	runsPerUndecided = 30_000
)

func (f *findings) cost() int { return f.runs + f.steps/stepsPerRun }

func newWorker(s *search, program *trace.Program) *worker {
	w := &worker{
		search: s, runner: program.NewMachine(s.Name, s.Domain), tracer: program.NewMachine(s.Name, s.Domain),
		z3: solve.Z3{Path: s.opts.Z3}, fresh: newCoverage(program), sizes: map[candidateKey]int{},
	}
	w.runner.Watched, w.tracer.Watched = s.oneWay, s.oneWay
	if s.opts.EmitSMT != nil {
		w.z3.Emit = func(script string) {
			digest := sha256.Sum256([]byte(script))
			s.opts.EmitSMT(fmt.Sprintf("query-%x", digest[:6]), script)
		}
	}
	return w
}

func (w *worker) do(t task, source rand.Source) findings {
	w.found, w.random, w.path.Work = findings{}, rand.New(source), 0
	clear(w.sizes)
	t(w)
	for _, e := range w.found.entries {
		for _, f := range e.features {
			w.fresh.remove(f)
		}
	}
	w.found.steps += w.path.Work / workPerStep
	return w.found
}

// overBudget reports whether a task has used its share, or the search was stopped.
func (w *worker) overBudget(share int) bool {
	return w.found.cost()+w.path.Work/(workPerStep*stepsPerRun) > share || w.found.runs%16 == 0 && w.ctx.Err() != nil
}

func (w *worker) count(run *trace.Run) *trace.Run {
	w.found.runs++
	w.found.steps += run.Steps
	return run
}

func (w *worker) trace(in domain.Input) *trace.Run { return w.count(w.tracer.Trace(in)) }

// try runs an edited input, and keeps it if it shows anything new.
func (w *worker) try(in domain.Input, from origin) {
	in = w.Domain.Fit(in)
	w.observe(in, w.count(w.runner.Run(in)), from)
}

func (w *worker) observe(in domain.Input, run *trace.Run, from origin) {
	w.nominate(in, run, from)
	var features []feature
	w.features = appendFeatures(w.features[:0], run)
	for _, f := range w.features {
		if !w.covers(f) {
			w.fresh.add(f)
			features = append(features, f)
		}
	}
	var gaps []trace.Gap
	for _, gap := range run.Gaps {
		if gap.Distance < w.closest[gap.Edge/2] {
			gaps = append(gaps, gap)
		}
	}
	if features != nil || gaps != nil {
		w.found.entries = append(w.found.entries, &entry{input: in, features: features, gaps: gaps, ending: run.Ending})
	}
}

func (w *worker) covers(f feature) bool { return w.seen.has(f) || w.fresh.has(f) }

// isAsGood reports whether the run last observed shows all that an entry is kept for.
func (w *worker) isAsGood(run *trace.Run, e *entry) bool {
	for _, gap := range e.gaps {
		if w.oneWay[gap.Edge/2] &&
			!slices.ContainsFunc(run.Gaps, func(g trace.Gap) bool { return g.Edge == gap.Edge && g.Distance <= gap.Distance }) {
			return false
		}
	}
	return run.Ending == e.ending && w.shows(e.features)
}

// shows reports whether the run last observed has all the features.
func (w *worker) shows(features []feature) bool {
	return !slices.ContainsFunc(features, func(f feature) bool { return !slices.Contains(w.features, f) })
}

// trySeed tries a seed. One that is too long is also tried from each of its
// bytes on, and shrunk to each marker that it passes.
func (w *worker) trySeed(seed domain.Input) {
	for _, place := range seed.Places() {
		if param := w.Domain[place.Arg]; !param.Kind.IsText() {
			seed = seed.With(place, domain.Item{Int: param.Clamp(seed.At(place).Int)})
		}
	}
	w.try(seed, anywhere)
	if w.Domain.Check(seed) == nil {
		return
	}
	const share = 20_000
	for _, place := range seed.Places() {
		text := seed.At(place).Text
		for start := 1; start < len(text) && !w.overBudget(share); start++ {
			w.try(seed.WithText(place, text[start:]), anywhere)
		}
	}
	for _, marker := range slices.Clone(w.count(w.runner.Run(seed)).Markers) {
		w.try(w.shrink(seed, false, func(in domain.Input) bool {
			return !w.overBudget(share) && passes(w.count(w.runner.Run(in)), marker.Name)
		}), anywhere)
	}
}

func passes(run *trace.Run, marker string) bool {
	return slices.ContainsFunc(run.Markers, func(p trace.Passed) bool { return p.Name == marker })
}

// askZ3 decides a problem that trying values could not.
func (w *worker) askZ3(q *solve.Problem) ([]solve.Change, solve.Status) {
	changes, status, err := w.z3.Solve(w.ctx, q)
	w.found.queries++
	if w.found.solverError == nil {
		w.found.solverError = err
	}
	if status == solve.Unknown {
		w.found.undecided++
	}
	switch {
	case w.z3.Path == "":
	case status == solve.Unknown:
		w.found.runs += runsPerUndecided
	default:
		w.found.runs += runsPerQuery
	}
	return changes, status
}
