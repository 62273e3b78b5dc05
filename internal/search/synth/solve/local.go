package solve

import (
	"math/rand/v2"
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Try solves a problem without Z3, working out about effort terms at most.
// With a source of random it picks other bytes than the plainest.
func (q *Problem) Try(effort int, random *rand.Rand) ([]Change, Status) {
	if q.impossible {
		return nil, Unsat
	}
	t := trial{Problem: q, values: make([]starlark.Int, len(q.vars)), effort: effort}
	for i := range q.vars {
		t.values[i] = q.vars[i].pick(random)
	}
	status := Sat
	if len(q.literals) > 0 {
		status = t.solve()
		q.path.Work += effort - t.effort
	}
	if status != Sat {
		return nil, status
	}
	return q.changes(t.values), Sat
}

// trial is an attempt to solve a problem by trying values.
type trial struct {
	*Problem
	nodes  []*term.Term
	values []starlark.Int
	effort int
}

func (q *Problem) collect() []*term.Term {
	var roots []*term.Term
	for _, lit := range q.literals {
		roots = append(roots, lit.Term)
	}
	for _, v := range q.vars {
		roots = append(roots, v.Term)
	}
	return q.path.eval.Collect(roots...)
}

func (t *trial) solve() Status {
	t.nodes = t.collect()
	for i, n := range t.values {
		t.set(i, n)
	}
	total := int64(len(t.nodes))
	for i := range t.vars {
		total = min(total*t.vars[i].count(int64(t.effort)), int64(t.effort))
	}
	few := total < int64(t.effort)
	if t.broken() == 0 || t.spell() || t.mendLast() || t.climb() || few && t.enumerate(0) {
		return Sat
	} else if few {
		return Unsat
	}
	return Unknown
}

func (t *trial) set(i int, n starlark.Int) {
	t.values[i] = n
	t.path.eval.Set(t.vars[i].Term, n)
}

// broken counts the literals that do not hold.
func (t *trial) broken() (count int) {
	t.path.eval.Update(t.nodes)
	t.effort -= len(t.nodes)
	for _, lit := range t.literals {
		if (t.path.eval.Value(lit.Term).Sign() != 0) != lit.Want {
			count++
		}
	}
	return count
}

// mendLast tries the values at which the variable that was read last meets what
// it is compared with. That mends a checksum or a total at once.
func (t *trial) mendLast() bool {
	const fewest = 3
	if len(t.vars) < fewest {
		return false
	}
	last := len(t.vars) - 1
	now := t.values[last]
	t.effort -= 2 * len(t.nodes)
	for _, n := range meetings(&t.path.eval, t.nodes, t.vars[last].Term, now) {
		if t.vars[last].has(n) {
			t.set(last, n)
			if t.broken() == 0 {
				return true
			}
		}
	}
	t.set(last, now)
	return false
}

// climb changes one variable at a time, for as long as that mends literals.
func (t *trial) climb() bool {
	least := t.broken()
	for before := least + 1; least > 0 && least < before; {
		before = least
		for i := t.goalVars - 1; i >= 0 && least > 0; i-- {
			best := t.values[i]
			for n := range t.candidates(i) {
				if t.effort < 0 || least == 0 {
					break
				}
				t.set(i, n)
				count := t.broken()
				if count < least {
					best, least = n, count
				}
			}
			t.set(i, best)
		}
	}
	return least == 0
}

func (t *trial) candidates(i int) func(yield func(starlark.Int) bool) {
	v := &t.vars[i]
	if v.small {
		return v.all
	}
	t.effort -= 2 * len(t.nodes)
	guesses := guess(&t.path.eval, t.nodes, v.Term, t.values[i])
	return slices.Values(slices.DeleteFunc(guesses, func(n starlark.Int) bool { return !v.has(n) }))
}

func (t *trial) enumerate(i int) bool {
	if i == len(t.vars) {
		return t.broken() == 0
	}
	for n := range t.vars[i].all {
		t.set(i, n)
		if t.enumerate(i + 1) {
			return true
		}
	}
	return false
}

// guess returns values of a leaf that may change a comparison among the nodes:
// its meetings, and the neighbours of the present value.
func guess(eval *term.Evaluator, nodes []*term.Term, leaf *term.Term, now starlark.Int) []starlark.Int {
	const neighbours = 12
	guesses := meetings(eval, nodes, leaf, now)
	for step := 1; step <= neighbours; step++ {
		guesses = append(guesses, now.Add(starlark.MakeInt(step)), now.Sub(starlark.MakeInt(step)))
	}
	return guesses
}

// meetings returns the values of a leaf at and around which the sides of a
// comparison would meet, if they were straight lines.
func meetings(eval *term.Evaluator, nodes []*term.Term, leaf *term.Term, now starlark.Int) (guesses []starlark.Int) {
	one := starlark.MakeInt(1)
	gapsAt := func(n starlark.Int) (gaps []starlark.Int) {
		eval.Set(leaf, n)
		eval.Update(nodes)
		for _, t := range nodes {
			if t.Op == term.Eq || t.Op == term.Less {
				gaps = append(gaps, eval.Value(t.A).Sub(eval.Value(t.B)))
			} else if t.Op == term.In && len(t.Members) > 0 {
				a := eval.Value(t.A)
				gaps = append(gaps, a.Sub(starlark.MakeInt64(t.Members[0].Lo)), a.Sub(starlark.MakeInt64(t.Members[0].Hi)))
			}
		}
		return gaps
	}
	next := gapsAt(now.Add(one))
	for i, gap := range gapsAt(now) {
		slope := next[i].Sub(gap)
		if slope.Sign() != 0 {
			root := now.Sub(gap.Div(slope))
			guesses = append(guesses, root, root.Add(one), root.Sub(one))
		}
	}
	return guesses
}

// Resize returns a length from 0 to most at which a condition would turn the
// other way, were that the length of cond.Length and all else the same.
func (p *Path) Resize(cond *term.Term, most int) (length int, ok bool) {
	nodes := p.eval.Collect(cond)
	for _, n := range guess(&p.eval, nodes, cond.Length, cond.Length.Value) {
		p.eval.Set(cond.Length, n)
		p.eval.Update(nodes)
		p.Work += len(nodes)
		length, err := starlark.AsInt32(n)
		if err == nil && length >= 0 && length <= most && (p.eval.Value(cond).Sign() != 0) != cond.Holds() {
			return length, true
		}
	}
	return 0, false
}
