package solve

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
	"sync"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// byteSet is a set of the numbers from 0 to 255.
type byteSet [4]uint64

// span returns those of the numbers from lo to hi that a set can hold.
func span(lo, hi int64) (s byteSet) {
	for word := range s {
		from, to := max(lo, int64(word)*64), min(hi, int64(word)*64+63)
		if from <= to {
			s[word] = ^uint64(0) >> (63 - (to - from)) << (from % 64)
		}
	}
	return s
}

func (s byteSet) has(n int) bool { return s[n/64]>>(n%64)&1 != 0 }

func (s byteSet) and(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s byteSet) without(t byteSet) byteSet {
	return byteSet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2], s[3] &^ t[3]}
}

func (s byteSet) or(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) members(yield func(int) bool) {
	for word, rest := range s {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(word*64 + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// Plainest lists every byte, starting with those that make the most readable
// witnesses.
var Plainest = sync.OnceValue(func() []byte {
	order := []byte("abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	var listed byteSet
	for _, b := range order {
		listed = listed.or(span(int64(b), int64(b)))
	}
	for _, group := range []byteSet{span(' ', '~'), span(0, 255)} {
		for b := range group.without(listed).members {
			order = append(order, byte(b))
		}
		listed = listed.or(group)
	}
	return order
})

// values is what one variable may still be: for a small one, base plus a
// member of set; for any other, lo to hi, where nil is no bound.
type values struct {
	term.Var
	small bool
	base  int64
	set   byteSet
}

func valuesOf(v term.Var) values {
	if v.Alphabet != nil {
		var set byteSet
		for _, b := range v.Alphabet {
			set = set.or(span(int64(b), int64(b)))
		}
		return values{v, true, 0, set}
	}
	if v.IsByte() {
		return values{v, true, 0, span(0, 255)}
	}
	if v.Min != nil && v.Max != nil && v.Min.BitLen() < 32 && v.Max.BitLen() < 32 && v.Max.Int64()-v.Min.Int64() < 256 {
		return values{v, true, v.Min.Int64(), span(0, v.Max.Int64()-v.Min.Int64())}
	}
	return values{Var: v}
}

// count returns how many values there are, or most if that is fewer.
func (v *values) count(most int64) int64 {
	switch {
	case v.small:
		return min(most, int64(bits.OnesCount64(v.set[0])+bits.OnesCount64(v.set[1])+bits.OnesCount64(v.set[2])+bits.OnesCount64(v.set[3])))
	case v.Min == nil || v.Max == nil:
		return most
	}
	width := new(big.Int).Sub(v.Max, v.Min)
	if width.Sign() < 0 {
		return 0
	} else if width.Cmp(big.NewInt(most)) >= 0 {
		return most
	}
	return width.Int64() + 1
}

func (v *values) has(n starlark.Int) bool {
	if v.small {
		small, ok := n.Int64()
		return ok && small >= v.base && small < v.base+256 && v.set.has(int(small-v.base))
	}
	return (v.Min == nil || n.BigInt().Cmp(v.Min) >= 0) && (v.Max == nil || n.BigInt().Cmp(v.Max) <= 0)
}

// all yields the values of a bounded variable, the plainest first.
func (v *values) all(yield func(starlark.Int) bool) {
	switch {
	case v.IsByte():
		for _, b := range Plainest() {
			if v.set.has(int(b)) && !yield(starlark.MakeInt(int(b))) {
				return
			}
		}
	case v.small:
		v.set.members(func(n int) bool { return yield(starlark.MakeInt64(v.base + int64(n))) })
	default:
		for n := starlark.MakeBigInt(v.Min); v.has(n) && yield(n); {
			n = n.Add(starlark.MakeInt(1))
		}
	}
}

// pick returns the variable's own value if it may keep that, and otherwise the
// plainest. Given a source of random, it returns the least, the greatest or any.
func (v *values) pick(random *rand.Rand) (n starlark.Int) {
	switch current := v.Term.Value; {
	case v.has(current):
		return current
	case !v.small && v.Min != nil && current.BigInt().Cmp(v.Min) < 0:
		return starlark.MakeBigInt(v.Min)
	case !v.small:
		return starlark.MakeBigInt(v.Max)
	case random == nil:
		v.all(func(first starlark.Int) bool { n = first; return false })
		return n
	}
	count := v.count(256)
	skip := []int64{0, count - 1, random.Int64N(count)}[random.IntN(3)]
	v.set.members(func(member int) bool {
		n, skip = starlark.MakeInt64(v.base+int64(member)), skip-1
		return skip >= 0
	})
	return n
}

// narrow keeps the values for which a literal over this variable alone holds,
// and reports whether it could do so exactly.
func (v *values) narrow(lit Literal, eval *term.Evaluator) bool {
	if v.small {
		truths := v.truths(lit.Term, eval, 0)
		if lit.Want {
			v.set = v.set.and(truths)
		} else {
			v.set = v.set.without(truths)
		}
		return true
	}
	t := lit.Term
	if t.Op != term.Less && (t.Op != term.Eq || !lit.Want) {
		return false
	}
	isUpper, limit := lit.Want, t.B
	if t.B.Op == term.Variable && t.A.Var == term.NoVar {
		isUpper, limit = !lit.Want, t.A
	} else if t.A.Op != term.Variable || t.B.Var != term.NoVar {
		return false
	}
	bound := limit.Value.BigInt()
	if t.Op == term.Less && lit.Want && isUpper {
		bound.Sub(bound, big.NewInt(1))
	} else if t.Op == term.Less && lit.Want {
		bound.Add(bound, big.NewInt(1))
	}
	if (isUpper || t.Op == term.Eq) && (v.Max == nil || bound.Cmp(v.Max) < 0) {
		v.Max = bound
	}
	if (!isUpper || t.Op == term.Eq) && (v.Min == nil || bound.Cmp(v.Min) > 0) {
		v.Min = bound
	}
	return true
}

// truths returns the members of the set for which t is true, and maybe others.
func (v *values) truths(t *term.Term, eval *term.Evaluator, depth int) (s byteSet) {
	// Terms share parts, so following them without a limit could take for ever.
	const deepest = 6
	switch {
	case t.Op == term.Not && depth < deepest:
		return v.set.without(v.truths(t.A, eval, depth+1))
	case t.Op == term.And && depth < deepest:
		return v.truths(t.A, eval, depth+1).and(v.truths(t.B, eval, depth+1))
	case t.Op == term.Or && depth < deepest:
		return v.truths(t.A, eval, depth+1).or(v.truths(t.B, eval, depth+1))
	case t.Op == term.In && t.A.Op == term.Variable:
		for _, r := range t.Members {
			if r.Lo-v.base > 255 {
				break
			}
			s = s.or(span(r.Lo-v.base, r.Hi-v.base))
		}
		return s
	case t.Op == term.Eq || t.Op == term.Less:
		n, ok := v.offsetOf(t.B)
		if ok && t.A.Op == term.Variable && t.Op == term.Less {
			return span(0, n-1)
		} else if ok && t.A.Op == term.Variable {
			return span(n, n)
		}
		if n, ok := v.offsetOf(t.A); ok && t.B.Op == term.Variable && t.Op == term.Less {
			return span(n+1, 255)
		} else if ok && t.B.Op == term.Variable {
			return span(n, n)
		}
	}
	nodes := eval.Collect(t)
	for n := range v.set.members {
		if t.Var != term.NoVar {
			eval.Set(v.Term, starlark.MakeInt64(v.base+int64(n)))
			eval.Update(nodes)
		}
		if eval.Value(t).Sign() != 0 {
			s[n/64] |= 1 << (n % 64)
		}
	}
	return s
}

// offsetOf returns how far a modest constant is above the base.
func (v *values) offsetOf(t *term.Term) (int64, bool) {
	n, ok := t.Value.Int64()
	return n - v.base, ok && t.Var == term.NoVar && n == int64(int32(n))
}
