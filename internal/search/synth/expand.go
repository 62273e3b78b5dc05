package synth

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

const (
	// runsPerExpansion stops one long input from taking the whole budget.
	runsPerExpansion = 5_000
	// The effort of trying values, for a way that no run has taken and for others.
	fullEffort  = 200_000
	lightEffort = 3_000
)

// expansion tries the neighbours of one input: for each branch on its path,
// an input that goes the other way.
type expansion struct {
	*worker
	input domain.Input
	run   *trace.Run
	tried map[string]bool
	// share is what the whole task may cost.
	share int
}

// expand trims an entry, and tries its neighbours and those of the same input
// made a little longer.
func (w *worker) expand(e *entry) {
	isValid := e.tier == newBranch && e.ending == trace.Accepted
	in := w.shrink(e.input, isValid, func(in domain.Input) bool {
		if w.overBudget(runsPerExpansion/2) || w.Domain.Check(in) != nil {
			return false
		}
		run := w.count(w.runner.Run(in))
		w.observe(in, run, anywhere)
		return w.isAsGood(run, e)
	})
	if isValid {
		w.unexcuse(in, "", func(other domain.Input, run *trace.Run) bool {
			if w.isAsGood(run, e) {
				in = other
			}
			return w.isAsGood(run, e)
		})
	}
	w.found.trimmed, w.found.trimmedTo = e, in
	if !w.opts.MutateOnly {
		w.tryNeighbours(e, in)
	}
	if isValid {
		w.learnFragments(in)
		w.takeApart(in, e.features)
	}
}

func (w *worker) tryNeighbours(e *entry, in domain.Input) {
	x := expansion{worker: w, tried: map[string]bool{}, share: runsPerExpansion}
	// Another count differs from its parent mostly at the end.
	const shortPath, lastVars, lastBranches = 40, 2, 16
	x.flipAll(in, func(b trace.Branch) bool {
		return e.tier != newCount || len(x.run.Branches) < shortPath || b.Cond.Var >= 0 && int(b.Cond.Var) >= len(x.run.Vars)-lastVars ||
			b.Cond.Var == term.ManyVars && b.Other != trace.NoEdge && b.Cond.ID >= x.run.Branches[len(x.run.Branches)-lastBranches].Cond.ID
	})
	x.growFields(in)
	if e.tier == newBranch || len(e.gaps) > 0 {
		x.insertEverywhere(in, append(slices.Clone(x.run.Missing), "1"))
	}
	for _, longer := range w.lengthenings(in) {
		w.try(longer.input, anywhere)
		x.flipAll(longer.input, func(b trace.Branch) bool {
			v := b.Cond.Var
			return v >= 0 && x.run.Vars[v].Place == longer.place && x.run.Vars[v].Offset == len(longer.input.At(longer.place).Text)-1
		})
	}
	if e.tier == newBranch {
		x.pad(in)
	}
	if e.tier != newCount {
		x.repeatEnds(in)
	}
	if e.ending == trace.Accepted && e.tier != newCount {
		x.share *= 2
		x.carryOn(in, 1+min(len(e.gaps), 1))
	}
}

// flipAll flips the branches whose other way is new, and those that are wanted.
func (x *expansion) flipAll(in domain.Input, wanted func(trace.Branch) bool) {
	x.input, x.run = in, x.trace(in)
	x.path.Reset(x.run.Vars)
	// On a long path, the ways that are not new are sampled.
	const sample = 600
	for i, b := range x.run.Branches {
		if x.overBudget(x.share) {
			break
		}
		if i == len(x.run.Branches)-1 && !x.run.Skipped {
			x.spotChecksum(b)
		}
		if x.isNew(b) || wanted(b) && x.random.IntN(len(x.run.Branches)) < sample {
			x.flip(b)
		}
		x.path.Assume(solve.Taken(b.Cond))
	}
	x.followHints()
}

func (x *expansion) isNew(b trace.Branch) bool {
	return b.Other != trace.NoEdge && !x.covers(slotFeature(b.OtherSlot))
}

// offer tries an input unless this expansion already has.
func (x *expansion) offer(in domain.Input, from origin) {
	if x.run.Ending != trace.Accepted {
		from = anywhere
	}
	key := x.Domain.Key(in)
	if !x.tried[key] {
		x.tried[key] = true
		x.try(in, from)
	}
}

func (x *expansion) flip(b trace.Branch) {
	if b.Cond.Length != nil {
		x.resize(b.Cond)
	}
	if b.Cond.Var == term.NoVar {
		return
	}
	q := x.path.Pose(solve.Flipped(b.Cond))
	changes, status := q.Try(lightEffort, nil)
	x.renumber(b)
	if status != solve.Sat && x.appraise == nil && (!q.IsEasy() || !q.GoalVars()[0].IsByte()) {
		changes, status = x.insist(b, q)
	}
	if status != solve.Sat {
		return
	}
	x.offerChanges(changes)
	if q.IsEasy() {
		changes, _ = q.Try(lightEffort, x.random)
		x.offerChanges(changes)
	}
}

// renumber rewrites each of the last numerals that were read before a branch.
func (x *expansion) renumber(b trace.Branch) {
	const most = 8
	end, _ := slices.BinarySearchFunc(x.run.Numerals, b.Cond.ID, func(n trace.Numeral, id int32) int { return int(n.Number.ID - id) })
	for _, numeral := range x.run.Numerals[max(end-most, 0):end] {
		if b.Cond.Var == term.ManyVars || b.Cond.Var == numeral.First {
			for _, in := range x.renumbered(b, numeral) {
				x.offer(in, replaced)
			}
		}
	}
}

func (x *expansion) offerChanges(changes []solve.Change) {
	changed := solve.Apply(x.input, changes)
	x.offer(changed, replaced)
	if len(changes) == 1 && changes[0].IsByte() {
		place, at := changes[0].Place, changes[0].Offset
		x.offer(changed.WithText(place, changed.At(place).Text[:at+1]+x.input.At(place).Text[at:]), inserted)
	}
}

// aim is what attempts at a hard branch are counted by.
type aim struct {
	feature
	// Each step nearer to a way that no run has taken earns further attempts.
	distance int
}

// aimOf returns what flipping a branch is for, and how many attempts that is worth.
func (x *expansion) aimOf(b trace.Branch) (target aim, attempts int) {
	switch {
	case b.Other == trace.NoEdge:
		// Nothing shows when a way inside a built-in has been taken.
		return aim{distance: int(b.Line)}, 4
	case !x.isNew(b):
		return aim{}, 0
	case x.covers(edgeFeature(b.Other)):
		return aim{feature: slotFeature(b.OtherSlot)}, 2
	}
	target.feature = edgeFeature(b.Other)
	comparison := b.Cond
	if comparison.Op == term.Not {
		comparison = comparison.A
	}
	if comparison.Op == term.Eq || comparison.Op == term.Less {
		target.distance = trace.Distance(comparison.A.Value, comparison.B.Value)
	}
	return target, 8
}

// insist spends more on a hard branch, a few times for each new way.
func (x *expansion) insist(b trace.Branch, q *solve.Problem) ([]solve.Change, solve.Status) {
	target, most := x.aimOf(b)
	if x.attempts[target] >= most || slices.Contains(x.found.attempted, target) && x.random.IntN(4) > 0 {
		return nil, solve.Unknown
	}
	x.found.attempted = append(x.found.attempted, target)
	changes, status := q.Try(fullEffort, nil)
	if status == solve.Unknown {
		changes, status = x.askZ3Thriftily(b, q)
	}
	if status == solve.Sat {
		return changes, status
	}
	x.repeat(q.GoalVars())
	// An earlier branch may hold a value in place without needing to.
	var alone solve.Path
	alone.Reset(x.run.Vars)
	changes, status = alone.Pose(solve.Flipped(b.Cond)).Try(fullEffort/10, nil)
	x.path.Work += alone.Work
	return changes, status
}

// askZ3Thriftily asks while Z3 pays its way, and has not given up at this line.
// It may take a small share of the budget, and more for each time that it led somewhere new.
func (x *expansion) askZ3Thriftily(b trace.Branch, q *solve.Problem) ([]solve.Change, solve.Status) {
	const allowance, reward, share, limit = 60_000, 10_000, 16, 600_000
	hopeless := aim{distance: -int(b.Line)}
	earned, isFirst := x.spent/share/4, b.Other != trace.NoEdge && !x.covers(edgeFeature(b.Other))
	if isFirst {
		earned = allowance + x.z3Gains*reward + x.spent/share
	}
	if x.z3.Path != "" && (x.attempts[hopeless] > 1 || x.found.undecided > 0 || x.z3Cost+x.found.z3Cost*4 > earned) {
		return nil, solve.Unknown
	}
	changes, status := x.askZ3(q, limit)
	if status == solve.Unknown {
		x.found.attempted = append(x.found.attempted, hopeless)
	} else if status == solve.Sat && isFirst {
		x.found.z3Gains++
	}
	return changes, status
}

// followHints puts in place the texts that parts of the input were compared with.
func (x *expansion) followHints() {
	const sample = 200
	for _, hint := range x.run.Hints {
		if x.random.IntN(len(x.run.Hints)) < sample && !x.overBudget(x.share) {
			first, last := x.run.Vars[hint.First], x.run.Vars[hint.Last]
			text := x.input.At(first.Place).Text
			x.offer(x.input.WithText(first.Place, text[:first.Offset]+hint.Text+text[last.Offset+1:]), replaced)
			x.addBeside(first.Place, first.Offset, last.Offset+1, hint.Text)
		}
	}
}

// addBeside keeps the word that a hint would replace, since the model may need both.
func (x *expansion) addBeside(place domain.Place, start, end int, word string) {
	const shortest = 4
	text := x.input.At(place).Text
	if len(word) < shortest || end-start < shortest || x.run.Ending != trace.Accepted {
		return
	}
	items := x.input[place.Arg]
	if x.Domain.Params[place.Arg].IsList {
		x.offer(x.input.WithItems(place.Arg, append(slices.Clone(items), domain.Item{Text: text[:start] + word + text[end:]})), anywhere)
	}
	for _, joint := range x.words.separators {
		x.offer(x.input.WithText(place, text+joint+text[:start]+word+text[end:]), anywhere)
		x.offer(x.input.WithText(place, text[:end]+joint+word+text[end:]), anywhere)
	}
}
