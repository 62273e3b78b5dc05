package synth

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// worker does tasks on one goroutine. Nothing that it keeps from one task to
// the next may affect a result.
type worker struct {
	*search
	// runner runs inputs while the terms of tracer's last run are in use, and
	// inspector looks at an input while the runs of both are.
	runner, tracer, inspector *trace.Machine
	// appraise, if set, is also shown each input that is tried.
	appraise  func(in domain.Input, run *trace.Run, from origin)
	generator *generate.Generator
	source    *rand.PCG
	path      solve.Path
	z3        solve.Z3
	random    *rand.Rand
	found     findings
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
	fragments  []fragment
	checksums  []int
	mismatches []trace.Mismatch

	runs, steps        int
	queries, undecided int
	z3Cost, z3Gains    int
	solverError        error
}

// What else counts against the budget, so that it bounds time as well.
const (
	stepsPerRun  = 150
	workPerStep  = 6
	runsPerQuery = 600
	z3WorkPerRun = 25
)

func (f *findings) cost() int { return f.runs + f.steps/stepsPerRun }

func newWorker(s *search, program *trace.Program) *worker {
	w := &worker{
		search: s, runner: program.NewMachine(s.Name, s.Domain), tracer: program.NewMachine(s.Name, s.Domain),
		z3: solve.Z3{Path: s.opts.Z3}, fresh: newCoverage(program), sizes: map[candidateKey]int{},
	}
	w.inspector, w.source = program.NewMachine(s.Name, s.Domain), new(rand.PCG)
	w.random = rand.New(w.source)
	w.generator = generate.New(s.Domain.Searched, w.random)
	w.generator.Words = &s.words.Words
	w.waive(s.checksums)
	w.runner.Watched, w.tracer.Watched = s.oneWay, s.oneWay
	if s.opts.EmitSMT != nil {
		w.z3.Emit = func(script string) {
			digest := sha256.Sum256([]byte(script))
			s.opts.EmitSMT(fmt.Sprintf("query-%x", digest[:6]), script)
		}
	}
	return w
}

func (w *worker) do(t task, source *rand.PCG) findings {
	w.found, *w.source, w.path.Work = findings{}, *source, 0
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
	return w.found.cost()-w.found.z3Cost+w.path.Work/(workPerStep*stepsPerRun) > share || w.ctx.Err() != nil
}

func (w *worker) count(run *trace.Run) *trace.Run {
	w.found.runs++
	w.found.steps += run.Steps
	return run
}

func (w *worker) trace(in domain.Input) *trace.Run {
	run := w.count(w.tracer.Trace(in))
	w.found.mismatches = slices.Compact(append(w.found.mismatches, run.Mismatches...))
	return run
}

// try runs an edited input, and keeps it if it shows anything new.
func (w *worker) try(in domain.Input, from origin) {
	in = w.Domain.Fit(in)
	if !w.Domain.Meets(in) {
		w.found.runs++
		return
	}
	run := w.count(w.runner.Run(in))
	w.observe(in, run, from)
	if w.appraise != nil {
		w.appraise(in, run, from)
	}
}

func (w *worker) observe(in domain.Input, run *trace.Run, from origin) {
	w.nominate(in, run, from)
	var features []feature
	w.features = appendApproaches(appendFeatures(w.features[:0], run), run, w.guards)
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
	for _, place := range w.Domain.Places(seed) {
		param := w.Domain.At(seed, place)
		if !param.IsText() {
			seed = seed.With(place, domain.Item{Int: param.Clamp(seed.At(place).Int)})
		}
	}
	w.try(seed, anywhere)
	if w.Domain.Check(seed) == nil {
		return
	}
	const share = 20_000
	for _, place := range w.Domain.Places(seed) {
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

// askZ3 decides a problem that trying values could not, within a limit of work.
func (w *worker) askZ3(q *solve.Problem, limit int) ([]solve.Change, solve.Status) {
	w.z3.Work = 0
	changes, status, err := w.z3.Solve(w.ctx, q, limit)
	w.found.queries++
	if w.found.solverError == nil {
		w.found.solverError = err
	}
	if status == solve.Unknown {
		w.found.undecided++
	}
	if w.z3.Path != "" {
		cost := runsPerQuery + w.z3.Work/z3WorkPerRun
		w.found.runs, w.found.z3Cost = w.found.runs+cost, w.found.z3Cost+cost
	}
	return changes, status
}
