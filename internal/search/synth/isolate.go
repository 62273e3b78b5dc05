package synth

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// A case catches a bug only if nothing else is wrong with its input. For a
// `reject`, such an isolated input is accepted once that check is skipped, or is
// valid but for what the check read. For another marker it is accepted. It
// passes no `unspecified` but its own, which would excuse any answer.

// isolate looks for such inputs: near each valid one, and then for each marker that lacks one.
// That finds further valid ones, so it goes round again, with a further budget for the markers that are left.
func (s *search) isolate(budget, further int) {
	s.progress("isolating")
	s.sweepEach(s.addBases(), budget/2)
	s.completeEach(budget/2, func(best candidate) bool {
		return !best.isolated || best.passed.Kind == model.Reject && best.from != skipped
	})
	for range 2 {
		s.sweepEach(s.addBases(), budget/8)
		s.completeEach(further/2, func(best candidate) bool { return !best.isolated })
	}
}

const leastShare, mostShare = 300, 30_000

func (s *search) completeEach(budget int, wants func(best candidate) bool) {
	groups := slices.DeleteFunc(s.groupCandidates(), func(group []candidate) bool { return group[0].marker == "" || !wants(group[0]) })
	var tasks []task
	for _, group := range groups {
		share := min(max(budget/len(groups), 4*leastShare), mostShare)
		tasks = append(tasks, func(w *worker) { w.complete(group, share) })
	}
	s.round(tasks)
}

func (s *search) sweepEach(bases []domain.Input, budget int) {
	bases = bases[:min(len(bases), budget/leastShare+1)]
	var tasks []task
	for _, base := range bases {
		share := min(max(budget/len(bases), leastShare), mostShare)
		tasks = append(tasks, func(w *worker) { w.sweep(base, share) })
	}
	for batch := range slices.Chunk(tasks, tasksPerRound) {
		s.round(batch)
	}
}

// addBases takes the new valid inputs that have nothing wrong and no excuse. Both they and all bases are shortest first.
func (s *search) addBases() (added []domain.Input) {
	var inputs []domain.Input
	for _, e := range s.valid {
		inputs = append(inputs, e.input)
	}
	for _, group := range s.groupCandidates() {
		if group[0].ending == trace.Accepted {
			inputs = append(inputs, group[0].input)
		}
	}
	known, w := map[string]bool{}, s.workers[0]
	for _, base := range s.bases {
		known[s.Domain.Key(base)] = true
	}
	for _, in := range inputs {
		in, ok := w.seal(in)
		if ok && !known[s.Domain.Key(in)] && !passesUnspecified(w.runner.Run(in), "") {
			known[s.Domain.Key(in)], added = true, append(added, in)
		}
	}
	bySize := func(a, b domain.Input) int { return a.Size() - b.Size() }
	slices.SortStableFunc(added, bySize)
	s.bases = slices.SortedStableFunc(slices.Values(slices.Concat(s.bases, added)), bySize)
	return added
}

// appraising runs work with every input that it tries going to appraise too.
func (w *worker) appraising(appraise func(in domain.Input, run *trace.Run, from origin), work func()) {
	w.appraise = appraise
	defer func() { w.appraise = nil }()
	work()
}

// sweep tries the inputs that are one small edit from a valid one.
func (w *worker) sweep(valid domain.Input, share int) {
	w.appraising(func(in domain.Input, run *trace.Run, from origin) { w.appraiseRejection(in, run, valid, from) }, func() {
		x := expansion{worker: w, tried: map[string]bool{}, share: share / 2}
		x.flipAll(valid, func(trace.Branch) bool { return true })
		for _, place := range w.Domain.Places(valid) {
			text := valid.At(place).Text
			for size := 1; size <= widestRepair; size++ {
				for end := len(text); end >= size && !w.overBudget(share); end-- {
					w.try(valid.WithText(place, text[:end-size]+text[end:]), replaced)
				}
			}
		}
	})
}

// widestRepair is the most bytes of a valid input that may be missing, beyond those that a check read.
const widestRepair = 4

// appraiseRejection nominates a rejected input if it is isolated. valid is an accepted input like it, or nil.
func (w *worker) appraiseRejection(in domain.Input, run *trace.Run, valid domain.Input, from origin) {
	if run.Ending != trace.Rejected || passesUnspecified(run, "") {
		return
	}
	last := run.Markers[len(run.Markers)-1]
	c := candidate{candidateKey{marker: last.Name, ending: trace.Rejected, from: skipped, isolated: true}, last.Marker, in, in.Size()}
	if last.Kind != model.Reject {
		return
	}
	if w.isNews(c) && w.passesWithout(last.Name, in, run.Steps) {
		w.submit(c, w.waivesAny())
	} else if c.from = min(from, replaced); valid != nil && w.isNews(c) && w.differsInWhatWasRead(in, valid) {
		w.submit(c, w.waivesAny())
	}
}

// passesWithout reports whether an input, whose run took some steps, is accepted once a `reject` is skipped.
func (w *worker) passesWithout(marker string, in domain.Input, steps int) (accepted bool) {
	skipping(w.inspector, marker, steps, func() {
		run := w.count(w.inspector.Run(in))
		accepted = run.Ending == trace.Accepted && run.Skipped && !passesUnspecified(run, "")
	})
	return accepted
}

// skipping lowers the limit too, since a loop often has no other end than the check that is skipped.
func skipping(m *trace.Machine, marker string, steps int, work func()) {
	m.Skip, m.MaxSteps = marker, int64(2_000+8*steps)
	defer func() { m.Skip, m.MaxSteps = "", 0 }()
	work()
}

func passesUnspecified(run *trace.Run, except string) bool {
	return slices.ContainsFunc(run.Markers, func(p trace.Passed) bool { return p.Kind == model.Unspecified && p.Name != except })
}

// unexcuse changes the byte that led to another marker's `unspecified`, and
// shows take each input that then passes none, until it takes one.
func (w *worker) unexcuse(in domain.Input, except string, take func(domain.Input, *trace.Run) bool) {
	run := w.count(w.inspector.Trace(in))
	i := slices.IndexFunc(run.Markers, func(p trace.Passed) bool { return p.Kind == model.Unspecified && p.Name != except })
	if i < 0 || run.Markers[i].Branches == 0 {
		return
	}
	index, ending := run.Branches[run.Markers[i].Branches-1].Cond.Var, run.Ending
	if index < 0 || !run.Vars[index].IsByte() {
		return
	}
	v := run.Vars[index]
	for b := byte(' '); b <= '~'; b++ {
		other := solve.Apply(in, []solve.Change{{Var: v, Value: starlark.MakeInt(int(b))}})
		if w.Domain.Check(other) != nil {
			continue
		}
		run := w.count(w.runner.Run(other))
		w.observe(other, run, anywhere)
		if run.Ending == ending && !passesUnspecified(run, except) && take(other, run) {
			return
		}
	}
}

// reading is the part of one item that a check looked at: all of a number, or the bytes from start to end.
type reading struct{ start, end int }

// lastRead returns what the branches on the last line that had any looked at.
func (w *worker) lastRead(in domain.Input) map[domain.Place]reading {
	run, read := w.count(w.inspector.Trace(in)), map[domain.Place]reading{}
	note := func(place domain.Place, start, end int) {
		if before, ok := read[place]; ok {
			start, end = min(start, before.start), max(end, before.end)
		}
		read[place] = reading{start, end}
	}
	for i, b := range slices.Backward(run.Branches) {
		// The same way of the same branch again is an earlier turn of a loop.
		last := run.Branches[len(run.Branches)-1]
		if b.Line != last.Line || i < len(run.Branches)-1 && b.Other != trace.NoEdge &&
			last.Other != trace.NoEdge && b.Other/2 == last.Other/2 {
			break
		}
		for _, v := range w.path.Reads(b.Cond) {
			note(run.Vars[v].Place, run.Vars[v].Offset, run.Vars[v].Offset+1)
		}
		if b.Cond.Length != nil && len(read) == 0 {
			v := run.Vars[b.Cond.Length.Last]
			note(v.Place, v.Offset, v.Offset+1)
		}
	}
	return read
}

// differsInWhatWasRead reports whether a rejected input is a valid one but for what its last check read.
func (w *worker) differsInWhatWasRead(in, valid domain.Input) bool {
	places := w.Domain.Places(in)
	if !slices.Equal(places, w.Domain.Places(valid)) {
		return false
	}
	read := w.lastRead(in)
	return !slices.ContainsFunc(places, func(place domain.Place) bool {
		a, b := in.At(place), valid.At(place)
		r, wasRead := read[place]
		if !w.Domain.At(in, place).IsText() {
			return !wasRead && a.Int.Sub(b.Int).Sign() != 0
		} else if strings.HasPrefix(b.Text, a.Text) && len(b.Text)-len(a.Text) <= widestRepair {
			return false // Whichever check finds an input cut short, it is about the end.
		} else if !wasRead {
			return a.Text != b.Text
		}
		head, tail := a.Text[:r.start], a.Text[r.end:]
		repair := len(b.Text) - len(head) - len(tail)
		return repair < 0 || repair > r.end-r.start+widestRepair || b.Text[:len(head)] != head || b.Text[len(b.Text)-len(tail):] != tail
	})
}
