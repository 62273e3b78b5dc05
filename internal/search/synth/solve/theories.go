package solve

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

func powerOfTwo(exponent int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(exponent)) }

type integers struct{}

func (integers) sort() string            { return "Int" }
func (integers) less(x, y string) string { return call("<", x, y) }

func (integers) number(n *big.Int) string {
	if n.Sign() < 0 {
		return call("-", new(big.Int).Neg(n).String())
	}
	return n.String()
}

func (th integers) arithmetic(t *term.Term, x, y string) string {
	// SMT-LIB's division rounds down only when the divisor is positive.
	quotient := call("div", x, y)
	positive := t.B.Var == term.NoVar && t.B.Value.Sign() > 0
	if !positive {
		quotient = call("ite", call("<", y, "0"), call("div", call("-", x), call("-", y)), quotient)
	}
	switch t.Op {
	case term.Add:
		return call("+", x, y)
	case term.Sub:
		return call("-", x, y)
	case term.Mul:
		return call("*", x, y)
	case term.Div:
		return quotient
	case term.Mod:
		if positive {
			return call("mod", x, y)
		}
		return call("-", x, call("*", y, quotient))
	}
	var common string
	switch {
	case t.B.Var == term.NoVar:
		common = th.masked(x, t.B.Value.BigInt())
	case t.A.Var == term.NoVar:
		common = th.masked(y, t.A.Value.BigInt())
	default:
		return ""
	}
	switch t.Op {
	case term.BitOr:
		return call("-", call("+", x, y), common)
	case term.BitXor:
		return call("-", call("+", x, y), call("*", "2", common))
	}
	return common
}

// masked is x & mask, as a sum over the mask's runs of ones.
func (th integers) masked(x string, mask *big.Int) string {
	if mask.Sign() < 0 {
		return call("-", x, th.masked(x, new(big.Int).Not(mask)))
	}
	var runs []string
	for end := 0; end < mask.BitLen(); end++ {
		start := end
		for mask.Bit(end) == 1 {
			end++
		}
		unit := powerOfTwo(start).String()
		if end > start {
			runs = append(runs, call("*", unit, call("mod", call("div", x, unit), powerOfTwo(end-start).String())))
		}
	}
	return connect("+", "0", runs)
}

// bitVectors are signed, and wide enough that no term of the problem overflows.
type bitVectors int

func (w bitVectors) sort() string          { return fmt.Sprintf("(_ BitVec %d)", w) }
func (bitVectors) less(x, y string) string { return call("bvslt", x, y) }

func (w bitVectors) number(n *big.Int) string {
	return fmt.Sprintf("(_ bv%v %d)", new(big.Int).Mod(n, powerOfTwo(int(w))), w)
}

var bitVectorNames = [...]string{
	term.Add: "bvadd", term.Sub: "bvsub", term.Mul: "bvmul", term.Mod: "bvsmod",
	term.BitAnd: "bvand", term.BitOr: "bvor", term.BitXor: "bvxor",
}

func (w bitVectors) arithmetic(t *term.Term, x, y string) string {
	shift, byPower := exponent(t.B)
	switch {
	case t.Op == term.Div && byPower:
		return call("bvashr", x, w.number(big.NewInt(int64(shift))))
	case t.Op == term.Mod && byPower:
		return call("bvand", x, w.number(new(big.Int).Sub(powerOfTwo(shift), big.NewInt(1))))
	case t.Op == term.Div:
		return call("bvsdiv", call("bvsub", x, call("bvsmod", x, y)), y)
	}
	return call(bitVectorNames[t.Op], x, y)
}

// exponent returns n for a term that is the constant 2ⁿ.
func exponent(t *term.Term) (n int, ok bool) {
	v := t.Value.BigInt()
	return v.BitLen() - 1, t.Var == term.NoVar && v.Sign() > 0 && int(v.TrailingZeroBits()) == v.BitLen()-1
}

func suitsBits(nodes []*term.Term) bool {
	return slices.ContainsFunc(nodes, func(t *term.Term) bool {
		switch t.Op {
		case term.BitAnd, term.BitOr, term.BitXor:
			return t.Var != term.NoVar
		case term.Mul:
			return t.A.Var != term.NoVar && t.B.Var != term.NoVar
		case term.Div, term.Mod:
			shift, byPower := exponent(t.B)
			return t.B.Var != term.NoVar || byPower && shift >= 8
		}
		return false
	})
}

// width returns how many bits hold every term, unless too many would be needed.
func (q *Problem) width(nodes []*term.Term) (width int, bounded bool) {
	const widest = 512
	// sizes bound the absolute values.
	sizes := map[*term.Term]*big.Int{}
	for _, t := range nodes {
		size := q.size(t, sizes[t.A], sizes[t.B])
		if size == nil || size.BitLen() > widest {
			return 0, false
		}
		sizes[t], width = size, max(width, size.BitLen())
		if t.Lookup != nil {
			width = max(width, big.NewInt(int64(len(t.Table))).BitLen())
			for _, r := range t.Members {
				width = max(width, big.NewInt(r.Lo).BitLen(), big.NewInt(r.Hi).BitLen())
			}
		}
	}
	// One bit is the sign, and one is room for x - x mod y in a division.
	return width + 2, true
}

func (q *Problem) size(t *term.Term, a, b *big.Int) *big.Int {
	larger := func(a, b *big.Int) *big.Int {
		if a.CmpAbs(b) < 0 {
			a = b
		}
		return new(big.Int).Abs(a)
	}
	switch {
	case t.Var == term.NoVar:
		return new(big.Int).Abs(t.Value.BigInt())
	case t.Op.IsTruth():
		return big.NewInt(1)
	}
	switch t.Op {
	case term.Variable:
		v := q.variable(t.Var)
		if v.Min != nil && v.Max != nil {
			return larger(v.Min, v.Max)
		}
		return nil
	case term.Add, term.Sub:
		return new(big.Int).Add(a, b)
	case term.Mul:
		return new(big.Int).Mul(a, b)
	case term.Div:
		return a
	case term.Mod:
		return b
	case term.Select:
		size := new(big.Int)
		for _, n := range t.Table {
			size = larger(size, n.BigInt())
		}
		return size
	case term.BitAnd:
		if t.B.Var == term.NoVar && t.B.Value.Sign() >= 0 {
			return b
		}
	}
	return powerOfTwo(larger(a, b).BitLen())
}
