package solve

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// spell solves an equality in which variables are the digits of a number: from
// the weightiest down, each takes the greatest value that does not overshoot.
func (t *trial) spell() bool {
	lit := t.literals[0]
	if lit.Term.Op != term.Less && (lit.Term.Op != term.Eq || !lit.Want) || t.goalVars < 2 {
		return false
	}
	before, digits := slices.Clone(t.values), digitsAt{trial: t, nodes: t.path.eval.Collect(lit.Term)}
	for i, n := range t.values {
		t.set(i, n)
	}
	for _, flipped := range []bool{false, true} {
		digits.high, digits.low = lit.Term.A, lit.Term.B
		if flipped {
			digits.high, digits.low = digits.low, digits.high
		}
		// A strict inequality needs one side to end one above the other.
		digits.margin = 0
		if lit.Term.Op == term.Less && lit.Want && flipped {
			digits.margin = 1
		} else if lit.Term.Op == term.Less && lit.Want {
			digits.margin = -1
		}
		if digits.high.Var != term.NoVar && digits.spell() && t.broken() == 0 {
			return true
		}
		for i, n := range before {
			t.set(i, n)
		}
	}
	return false
}

// digitsAt spells high so that it is low plus margin.
type digitsAt struct {
	*trial
	nodes     []*term.Term
	high, low *term.Term
	margin    int
}

func (d digitsAt) excess(i int, n starlark.Int) starlark.Int {
	d.set(i, n)
	d.path.eval.Update(d.nodes)
	d.effort -= len(d.nodes)
	return d.path.eval.Value(d.high).Sub(d.path.eval.Value(d.low)).Sub(starlark.MakeInt(d.margin))
}

func (d digitsAt) spell() bool {
	type digit struct {
		index  int
		values []starlark.Int
		weight starlark.Int
	}
	var digits []digit
	for i := range d.goalVars {
		if !d.vars[i].small || d.effort < 0 {
			return false
		}
		values := slices.SortedFunc(d.vars[i].all, term.Compare)
		top := d.excess(i, values[len(values)-1])
		digits = append(digits, digit{i, values, top.Sub(d.excess(i, values[0]))})
	}
	slices.SortStableFunc(digits, func(a, b digit) int { return term.Compare(b.weight, a.weight) })
	for _, next := range digits {
		// Letters as digits come in two cases, so a short list need not be in order.
		const short = 40
		best, least := next.values[0], d.excess(next.index, next.values[0])
		if len(next.values) > short {
			over, _ := slices.BinarySearchFunc(next.values, 1,
				func(n starlark.Int, _ int) int { return 2*max(d.excess(next.index, n).Sign(), 0) - 1 })
			next.values = next.values[max(over-1, 0):max(over, 1)]
		}
		for _, n := range next.values {
			excess := d.excess(next.index, n)
			if excess.Sign() <= 0 && term.Compare(excess, least) > 0 {
				best, least = n, excess
			}
		}
		d.set(next.index, best)
	}
	return true
}

// Renumber returns values for some numbers under a condition, each of which
// would turn it the other way, were all else the same.
func (p *Path) Renumber(cond, number *term.Term) (values []starlark.Int) {
	nodes := p.eval.Collect(cond)
	p.Work += len(nodes)
	at := slices.Index(nodes, number)
	if at < 0 {
		return nil
	}
	nodes = slices.Delete(nodes, at, at+1)
	for _, n := range meetings(&p.eval, nodes, number, number.Value) {
		p.eval.Set(number, n)
		p.eval.Update(nodes)
		p.Work += len(nodes)
		if n.Sign() >= 0 && (p.eval.Value(cond).Sign() != 0) != cond.Holds() {
			values = append(values, n)
		}
	}
	return values
}

// Stored takes apart the condition that a checksum is right. It returns the
// goals that give the stored one the value worked out, or nil for another kind of condition.
func (p *Path) Stored(terms *term.Arena, equal Literal) (goals []Literal) {
	isChecksum := true
	equal.conjuncts(func(lit Literal) {
		if lit.Term.Op != term.Eq || !lit.Want {
			isChecksum = false
			return
		}
		stored, computed := lit.Term.A, lit.Term.B
		if p.mixes(stored) {
			stored, computed = computed, stored
		}
		summed := p.varsOf(computed)
		isChecksum = isChecksum && stored.Var != term.NoVar && !p.mixes(stored) && p.mixes(computed) && len(summed) > 1 &&
			!slices.ContainsFunc(p.varsOf(stored), func(v int32) bool { return slices.Contains(summed, v) })
		if isChecksum {
			goals = append(goals, Literal{terms.Binary(term.Eq, stored, terms.Const(computed.Value)), true})
		}
	})
	if !isChecksum {
		return nil
	}
	return goals
}

// mixes reports whether a term does more than put digits together.
func (p *Path) mixes(t *term.Term) bool {
	return slices.ContainsFunc(p.eval.Collect(t), func(t *term.Term) bool {
		return t.Var == term.ManyVars && (t.Op == term.BitXor || t.Op == term.Mod || t.Op == term.BitAnd)
	})
}

// Reads returns the variables under a term.
func (p *Path) Reads(t *term.Term) []int32 { return p.varsOf(t) }
