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
	"github.com/zsdl-lang/zsdl/internal/search/synth/static"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// search is the state of the search of one function. It goes in rounds: tasks
// run at once and only read this state, and what they found is then merged in
// their order. So the result does not depend on the number of cores.
type search struct {
	*Function
	ctx      context.Context
	oracle   *model.Program
	opts     *Options
	report   *Report
	workers  []*worker
	random   *rand.Rand
	words    *vocabulary
	reasoner *reasoner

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
	joints    []string
	fragments []fragment
	// shortest has an input for each listed marker that is passed, and nearby those close to an open one.
	shortest map[string]domain.Input
	nearby   []domain.Input
	// guards are the lines just above those markers.
	guards map[int32]bool
	// bases are the valid inputs that isolated ones are made from.
	bases []domain.Input
	// operations has, for each list, one of each kind of item.
	operations [][]domain.Item
	// checksums marks the branches that compare one.
	checksums []bool
	// z3Cost is what Z3 has taken of the budget, and z3Gains counts the times that it led somewhere new.
	z3Cost, z3Gains int
	// attempts counts the hard problems that were posed for a way of a branch.
	attempts map[aim]int

	candidates map[candidateKey]candidate
	// passed has the markers that some run has gone through.
	passed map[string]bool

	paths pathProof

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
		shortest: map[string]domain.Input{},
	}
	branches := program.Edges / 2
	s.closest, s.nearest, s.oneWay = slices.Repeat([]int{math.MaxInt}, branches), make([]*entry, branches), make([]bool, branches)
	s.checksums, s.operations = make([]bool, branches), make([][]domain.Item, len(function.Domain.Params))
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

// run searches until it stalls, tries for proofs, goes on, and then looks for
// the best witnesses. until gives the context of the stages up to a share of the time.
func (s *search) run(budget int, until func(percent int) context.Context) {
	var tasks []task
	for _, seed := range append([]domain.Input{s.Domain.Simplest()}, s.Seeds...) {
		tasks = append(tasks, func(w *worker) { w.trySeed(seed) })
	}
	s.ctx = until(45)
	s.round(tasks)
	// The easy markers are cheaper to reach than to fail to prove.
	s.explore(min(budget/proofShare, patience), false)
	if s.open() <= fewMarkers {
		s.reason(static.Nearby)
	}
	s.explore(budget-budget/proofShare, true)
	s.ctx = until(60)
	s.reason(static.Nearby)
	s.reason(static.Around)
	s.reason(static.Whole)
	s.ctx = until(65)
	s.paths.obstacle = "only mutation was asked for"
	if !s.opts.MutateOnly {
		s.prove(max(budget/proofShare/2, min(budget, patience)))
	}
	s.ctx = until(80)
	if s.paths.obstacle != "" || len(s.paths.blocked) > 0 {
		s.explore(budget, false)
	}
	s.ctx = until(92)
	s.isolate(max(s.spent/isolationShare, patience), budget/isolationShare)
	s.ctx = until(100)
	s.confirm()
	s.vary()
}

const (
	tasksPerRound = 32
	leastTasks    = 4
	// proofShare keeps one part in so many of the budget for a proof, and for the search after it.
	proofShare = 5
	// isolationShare gives the search for isolated inputs one part in so many more, and at most as much again.
	isolationShare = 5
	fewMarkers     = 32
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

// open counts the listed markers that no run has passed, and no reasoning has ruled out.
func (s *search) open() (count int) {
	for _, verdict := range s.report.Verdicts {
		if s.isOpen(verdict.Name) {
			count++
		}
	}
	return count
}

func (s *search) isOpen(marker string) bool {
	return !s.passed[marker] && s.reasoner.proofs[marker] == ""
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
	s.sortValid()
	size := min(tasksPerRound, 1+remaining/mutantsPerTask)
	fresh := len(s.waiting[newBranch])
	if fresh > 0 {
		// News is followed up in short rounds, since a chain of checks takes a round for each.
		size = min(size, max(2*fresh, leastTasks))
	}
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
	if len(tasks) < size && s.open() <= fewMarkers {
		s.findNearby()
	}
	for len(tasks) < size {
		tasks = append(tasks, (*worker).mutate)
	}
	return tasks
}

func (s *search) sortValid() {
	slices.SortStableFunc(s.valid, func(a, b *entry) int { return a.input.Size() - b.input.Size() })
}

// shorterOf picks an entry at random, favouring short ones.
func (s *search) shorterOf(entries []*entry, random *rand.Rand) int {
	best := random.IntN(len(entries))
	for range random.IntN(4) {
		other := random.IntN(len(entries))
		if entries[other].input.Size() < entries[best].input.Size() {
			best = other
		}
	}
	return best
}

type task func(w *worker)

func (s *search) round(tasks []task) { s.roundUntil(s.ctx, tasks) }

func (s *search) roundUntil(ctx context.Context, tasks []task) {
	results := make([]findings, len(tasks))
	seed := s.random.Uint64()
	var next atomic.Int64
	var workers sync.WaitGroup
	for _, w := range s.workers {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(tasks)) && ctx.Err() == nil; i = next.Add(1) - 1 {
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
	s.z3Cost, s.z3Gains = s.z3Cost+found.z3Cost, s.z3Gains+found.z3Gains
	for _, mismatch := range found.mismatches {
		s.report.mismatches[mismatch] = true
	}
	for _, branch := range found.checksums {
		s.checksums[branch] = true
	}
	if found.trimmed != nil {
		found.trimmed.input = found.trimmedTo
	}
	s.fragments = append(s.fragments, found.fragments...)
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
		edge, ok := f.edge()
		if ok && s.nearest[edge/2] == nil {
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
	s.learnOperations(e)
	s.corpus[e.tier] = append(s.corpus[e.tier], e)
	if e.ending != trace.CutOff || e.tier == newBranch {
		s.waiting[e.tier] = append(s.waiting[e.tier], e)
	}
	if e.ending == trace.Accepted && e.tier == newBranch {
		s.valid = append(s.valid, e)
	}
}
