package synth

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// search is the state of the search of one function. It goes in rounds: tasks
// run at once and only read this state, and what they found is then merged in
// their order. So the result does not depend on the number of cores.
type search struct {
	*Function
	ctx     context.Context
	oracle  *model.Program
	opts    *Options
	report  *Report
	workers []*worker
	random  *rand.Rand
	words   vocabulary

	seen coverage
	// corpus has the entries of each tier, and waiting those not yet expanded.
	corpus, waiting [tiers][]*entry
	// valid are the accepted entries of the highest tier, shortest first.
	valid []*entry
	// closest has, for each branch, the least distance that a run has come from
	// the other way, and nearest the entry of that run or else of the first.
	closest []int
	nearest []*entry
	// oneWay marks the branches that have gone only one way; frontier has their
	// nearest entries.
	oneWay   []bool
	frontier []*entry
	// joints are the latest texts that, between two accepted inputs, let both be read.
	joints []string
	// attempts counts the hard problems that were posed for a way of a branch.
	attempts map[aim]int

	candidates map[candidateKey]candidate
	// passed has the markers that some run has gone through.
	passed map[string]bool

	spent, lastNews int
}

// entry is an input that was the first to show some features.
type entry struct {
	input    domain.Input
	features []feature
	// gaps are those in which it came closer than any run before.
	gaps   []trace.Gap
	tier   tier
	ending trace.Ending
}

func newSearch(ctx context.Context, oracle *model.Program, program *trace.Program,
	function *Function, opts *Options, report *Report) *search {
	s := &search{
		Function: function, ctx: ctx, oracle: oracle, opts: opts, report: report,
		random: rand.New(rand.NewPCG(opts.Seed, 0)), words: vocabularyOf(oracle.Model), seen: newCoverage(program),
		attempts: map[aim]int{}, candidates: map[candidateKey]candidate{}, passed: map[string]bool{},
	}
	branches := program.Edges / 2
	s.closest, s.nearest, s.oneWay = slices.Repeat([]int{math.MaxInt}, branches), make([]*entry, branches), make([]bool, branches)
	for _, verdict := range report.Verdicts {
		s.passed[verdict.Name] = verdict.Status == Reached
	}
	for range min(opts.Jobs, tasksPerRound) {
		s.workers = append(s.workers, newWorker(s, program))
	}
	return s
}

func (s *search) close() {
	for _, w := range s.workers {
		w.z3.Close()
	}
}

// run searches until it stalls, tries for a proof, and failing that goes on.
func (s *search) run(budget int) {
	var tasks []task
	for _, seed := range append([]domain.Input{s.Domain.Simplest()}, s.Seeds...) {
		tasks = append(tasks, func(w *worker) { w.trySeed(seed) })
	}
	s.round(tasks)
	s.explore(budget-budget/proofShare, true)
	reason := "only mutation was asked for"
	if !s.opts.MutateOnly {
		reason = s.prove(budget / proofShare)
	}
	if reason != "" {
		s.explore(budget, false)
	}
	if s.report.NoProof == "" {
		s.report.NoProof = reason
	}
}

const (
	tasksPerRound = 32
	// proofShare keeps one part in so many of the budget for a proof.
	proofShare = 5
	// patience is how many runs may show nothing new, beyond as many as led to
	// the last news, before a search has stalled.
	patience = 20_000
)

func (s *search) explore(budget int, untilStalled bool) {
	for s.spent < budget && s.ctx.Err() == nil {
		// What is still waiting above the lowest tier gives better witnesses.
		if s.open() == 0 && len(s.waiting[newBranch])+len(s.waiting[newContext]) == 0 && s.spent > min(budget, patience) {
			return
		}
		if untilStalled && s.spent-s.lastNews > patience+s.lastNews {
			return
		}
		s.round(s.plan(budget - s.spent))
		s.progress("searching")
	}
}

// open counts the listed markers that no run has passed.
func (s *search) open() (count int) {
	for _, verdict := range s.report.Verdicts {
		if !s.passed[verdict.Name] {
			count++
		}
	}
	return count
}

func (s *search) progress(stage string) {
	if s.opts.Progress != nil {
		listed := len(s.report.Verdicts)
		s.opts.Progress(Progress{stage, s.report.Runs, listed - s.open(), listed})
	}
}

// plan chooses a round's tasks: expanding the newest entries of each tier, and
// mutating with the rest.
func (s *search) plan(remaining int) (tasks []task) {
	slices.SortStableFunc(s.valid, func(a, b *entry) int { return a.input.Size() - b.input.Size() })
	size := min(tasksPerRound, 1+remaining/mutantsPerTask)
	for t, share := range [tiers]int{newBranch: size * 7 / 8, newContext: size * 3 / 4, newCount: size / 2} {
		for queue := &s.waiting[t]; len(*queue) > 0 && len(tasks) < max(share, 1); {
			last := len(*queue) - 1
			if tier(t) == newCount && s.random.IntN(2) == 0 {
				other := s.shorterOf(*queue, s.random)
				(*queue)[last], (*queue)[other] = (*queue)[other], (*queue)[last]
			}
			e := (*queue)[last]
			*queue = (*queue)[:last]
			tasks = append(tasks, func(w *worker) { w.expand(e) })
		}
	}
	for len(tasks) < size {
		tasks = append(tasks, (*worker).mutate)
	}
	return tasks
}

// shorterOf picks an entry at random, favouring short ones.
func (s *search) shorterOf(entries []*entry, random *rand.Rand) int {
	best := random.IntN(len(entries))
	for range random.IntN(4) {
		if other := random.IntN(len(entries)); entries[other].input.Size() < entries[best].input.Size() {
			best = other
		}
	}
	return best
}

type task func(w *worker)

func (s *search) round(tasks []task) {
	results := make([]findings, len(tasks))
	seed := s.random.Uint64()
	var next atomic.Int64
	var workers sync.WaitGroup
	for _, w := range s.workers {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(tasks)) && s.ctx.Err() == nil; i = next.Add(1) - 1 {
				results[i] = w.do(tasks[i], rand.NewPCG(seed, uint64(i)))
			}
		})
	}
	workers.Wait()
	for i := range results {
		s.merge(&results[i])
	}
	s.frontier = s.frontier[:0]
	for i, e := range s.nearest {
		s.oneWay[i] = s.seen.has(edgeFeature(int32(2*i))) != s.seen.has(edgeFeature(int32(2*i+1)))
		if s.oneWay[i] && e != nil {
			s.frontier = append(s.frontier, e)
		}
	}
}

func (s *search) merge(found *findings) {
	s.spent += found.cost()
	s.report.Runs += found.cost()
	s.report.Queries += found.queries
	s.report.Undecided += found.undecided
	if s.report.SolverError == nil {
		s.report.SolverError = found.solverError
	}
	if found.trimmed != nil {
		found.trimmed.input = found.trimmedTo
	}
	const jointsKept = 64
	s.joints = append(s.joints, found.joints...)
	s.joints = s.joints[max(len(s.joints)-jointsKept, 0):]
	for _, target := range found.attempted {
		s.attempts[target]++
	}
	for _, e := range found.entries {
		s.admit(e)
	}
	for _, e := range found.parts {
		s.keep(e)
	}
	for _, c := range found.candidates {
		s.consider(c)
	}
}

// admit adds an entry to the corpus unless earlier ones have all its features.
func (s *search) admit(e *entry) {
	e.features, e.tier = slices.DeleteFunc(e.features, s.seen.has), tiers
	for _, f := range e.features {
		s.seen.add(f)
		e.tier = min(e.tier, f.tier())
		if edge, ok := f.edge(); ok && s.nearest[edge/2] == nil {
			s.nearest[edge/2] = e
		}
	}
	e.gaps = slices.DeleteFunc(e.gaps, func(gap trace.Gap) bool { return gap.Distance >= s.closest[gap.Edge/2] })
	for _, gap := range e.gaps {
		s.closest[gap.Edge/2], s.nearest[gap.Edge/2] = min(gap.Distance, s.closest[gap.Edge/2]), e
		e.tier = min(e.tier, newContext)
	}
	if e.tier == tiers {
		return
	}
	e.features = slices.DeleteFunc(e.features, func(f feature) bool { return f.tier() > e.tier })
	if e.tier != newCount {
		s.lastNews = s.spent
	}
	s.keep(e)
}

func (s *search) keep(e *entry) {
	s.corpus[e.tier] = append(s.corpus[e.tier], e)
	if e.ending != trace.CutOff || e.tier == newBranch {
		s.waiting[e.tier] = append(s.waiting[e.tier], e)
	}
	if e.ending == trace.Accepted && e.tier == newBranch {
		s.valid = append(s.valid, e)
	}
}
