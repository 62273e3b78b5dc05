package synth

import (
	"slices"
	"strings"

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
	w.found.trimmed, w.found.trimmedTo = e, in
	if !w.opts.MutateOnly {
		w.tryNeighbours(e, in)
	}
	if isValid {
		w.takeApart(in, e.features)
	}
}

func (w *worker) tryNeighbours(e *entry, in domain.Input) {
	x := expansion{worker: w, tried: map[string]bool{}}
	// Another count differs from its parent mostly at the end.
	const shortPath, lastVars = 40, 2
	x.flipAll(in, func(b trace.Branch) bool {
		return e.tier != newCount || len(x.run.Branches) < shortPath || b.Cond.Var >= 0 && int(b.Cond.Var) >= len(x.run.Vars)-lastVars
	})
	for _, longer := range w.lengthenings(in) {
		w.try(longer.input, anywhere)
		x.flipAll(longer.input, func(b trace.Branch) bool {
			v := b.Cond.Var
			return v >= 0 && x.run.Vars[v].Place == longer.place && x.run.Vars[v].Offset == len(longer.input.At(longer.place).Text)-1
		})
	}
}

type lengthening struct {
	input domain.Input
	// place is the item that was added or made longer.
	place domain.Place
}

func (w *worker) lengthenings(in domain.Input) (all []lengthening) {
	for arg, param := range w.Domain {
		if param.IsList && len(in[arg]) < param.MaxItems {
			all = append(all, lengthening{in.WithItems(arg, append(slices.Clone(in[arg]), param.Simplest())),
				domain.Place{Arg: arg, Item: len(in[arg])}})
		}
	}
	for _, place := range in.Places() {
		if text := in.At(place).Text; len(text) < w.Domain[place.Arg].MaxLen {
			all = append(all, lengthening{in.WithText(place, text+string(solve.Plainest()[:1])), place})
		}
	}
	return all
}

// flipAll flips the branches whose other way is new, and those that are wanted.
func (x *expansion) flipAll(in domain.Input, wanted func(trace.Branch) bool) {
	x.input, x.run = in, x.trace(in)
	x.path.Reset(x.run.Vars)
	// On a long path, the ways that are not new are sampled.
	const sample = 600
	for _, b := range x.run.Branches {
		if x.overBudget(runsPerExpansion) {
			break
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
	if key := x.Domain.Key(in); !x.tried[key] {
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
	if status != solve.Sat && (!q.IsEasy() || !q.GoalVars()[0].IsByte()) {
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

// askZ3Thriftily asks unless Z3 has given up at this line, or at many: a query
// that it cannot decide costs as much as thousands of others.
func (x *expansion) askZ3Thriftily(b trace.Branch, q *solve.Problem) ([]solve.Change, solve.Status) {
	const mostUndecided = 16
	hopeless := aim{distance: -int(b.Line)}
	if x.z3.Path != "" && (x.attempts[hopeless] > 0 || x.found.undecided > 0 || x.report.Undecided >= mostUndecided) {
		return nil, solve.Unknown
	}
	changes, status := x.askZ3(q)
	if status == solve.Unknown {
		x.found.attempted = append(x.found.attempted, hopeless)
	}
	return changes, status
}

// repeat stretches what a number was made from, since no values of so few
// bytes or items may be enough: that is how overflows are reached.
func (x *expansion) repeat(vars []term.Var) {
	last := slices.MaxFunc(vars, func(a, b term.Var) int { return int(a.Term.Var - b.Term.Var) })
	for extra := 1; extra <= x.room(last); extra += 1 + extra/2 {
		x.offer(x.stretched(last, extra), anywhere)
	}
}

// room returns how many more bytes or items may stand beside a variable.
func (x *expansion) room(v term.Var) int {
	if v.IsByte() {
		return x.Domain[v.Arg].MaxLen - len(x.input.At(v.Place).Text)
	}
	return x.Domain[v.Arg].MaxItems - len(x.input[v.Arg])
}

// stretched repeats a variable extra more times; a negative number removes so
// many, ending with it.
func (x *expansion) stretched(v term.Var, extra int) domain.Input {
	if v.IsByte() {
		text := x.input.At(v.Place).Text
		kept := max(v.Offset+1+min(extra, 0), 0)
		return x.input.WithText(v.Place, text[:kept]+strings.Repeat(text[v.Offset:v.Offset+1], max(extra, 0))+text[v.Offset+1:])
	}
	items := x.input[v.Arg]
	kept := max(v.Item+1+min(extra, 0), 0)
	return x.input.WithItems(v.Arg, slices.Concat(items[:kept], slices.Repeat(items[v.Item:v.Item+1], max(extra, 0)), items[v.Item+1:]))
}

func (x *expansion) resize(cond *term.Term) {
	last := x.run.Vars[cond.Length.Last]
	if !last.IsByte() && !x.Domain[last.Arg].IsList {
		return
	}
	now, _ := cond.Length.Value.Int64()
	if length, ok := x.path.Resize(cond, int(now)+x.room(last)); ok {
		x.offer(x.stretched(last, length-int(now)), replaced)
	}
}

// followHints puts in place the texts that parts of the input were compared with.
func (x *expansion) followHints() {
	const sample = 200
	for _, hint := range x.run.Hints {
		if x.random.IntN(len(x.run.Hints)) < sample && !x.overBudget(runsPerExpansion) {
			first, last := x.run.Vars[hint.First], x.run.Vars[hint.Last]
			text := x.input.At(first.Place).Text
			x.offer(x.input.WithText(first.Place, text[:first.Offset]+hint.Text+text[last.Offset+1:]), replaced)
		}
	}
}
