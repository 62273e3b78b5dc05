package generate

import (
	"math"
	"math/big"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (g *Generator) near(n *big.Int) *big.Int {
	return new(big.Int).Add(n, big.NewInt(g.random.Int64N(3)-1))
}

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

// wordInteger returns one of the words' numbers, if the one picked is whole.
func (g *Generator) wordInteger() (*big.Int, bool) {
	if len(g.Words.numbers) == 0 {
		return nil, false
	}
	return value.BigInt(pick(g, g.Words.numbers))
}

// integer favours the bounds, small numbers, and those at which a machine word or a numeral overflows.
func (g *Generator) integer(t *types.Type) value.Value {
	low, _ := value.BigInt(t.Min)
	high, _ := value.BigInt(t.Max)
	word, hasWord := g.wordInteger()
	n := big.NewInt(int64(g.smallNumber(12)))
	switch choice := g.random.IntN(12); {
	case choice < 1 && low != nil:
		return t.Clamp(value.Integer(g.near(low)))
	case choice < 2 && high != nil:
		return t.Clamp(value.Integer(g.near(high)))
	case choice < 6 && low != nil && high != nil:
		return g.between(low, high)
	case choice < 4:
	case choice < 6:
		n = big.NewInt(g.random.Int64N(200))
	case choice < 8 && hasWord:
		n = g.near(word)
	case choice < 9:
		n = g.near(power(2, pick(g, []int{7, 8, 15, 16, 31, 32, 53, 63, 64, g.smallNumber(65)})))
	case choice < 10:
		n = g.near(n.Mul(big.NewInt(pick(g, []int64{1, 1, 1 + g.random.Int64N(99)})), power(10, g.smallNumber(19))))
	default:
		n = big.NewInt(g.random.Int64() >> g.random.IntN(63))
	}
	if g.oneIn(4) {
		n.Neg(n)
	}
	switch v := value.Integer(n); {
	case t.Kind != types.Int || t.Contains(v):
		return v
	case low == nil:
		return value.Integer(n.Sub(high, n.Abs(n)))
	case high == nil:
		return value.Integer(n.Add(low, n.Abs(n)))
	}
	return g.between(low, high)
}

// keptSafe applies SafeIntegers to an integer of type t.
func (g *Generator) keptSafe(n value.Value, t *types.Type) value.Value {
	const largestSafe int64 = 1<<53 - 1
	if !g.SafeIntegers {
		return n
	}
	var safe types.Type
	if t.Min == nil {
		safe.Min = -largestSafe
	}
	if t.Max == nil {
		safe.Max = largestSafe
	}
	return t.Clamp(safe.Clamp(n))
}

func (g *Generator) between(low, high *big.Int) value.Value {
	width := new(big.Int).Sub(high, low)
	n := new(big.Int)
	for range width.BitLen()/64 + 2 {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(g.random.Uint64()))
	}
	return value.Integer(n.Add(n.Mod(n, width.Add(width, big.NewInt(1))), low))
}

func (g *Generator) editInteger(n *big.Int, t *types.Type) value.Value {
	edited := new(big.Int)
	switch g.random.IntN(12) {
	case 0, 1:
		edited.Add(n, big.NewInt(pick(g, []int64{-1, 1})))
	case 2:
		edited.Add(n, big.NewInt(g.random.Int64N(33)-16))
	case 3:
		edited.Neg(n)
	case 4:
		edited.Xor(n, power(2, g.random.IntN(min(n.BitLen(), 64)+4)))
	case 5:
		edited.Quo(n, big.NewInt(pick(g, []int64{2, 10})))
	case 6:
		edited.Mul(n, big.NewInt(pick(g, []int64{2, 10})))
	default:
		return g.integer(t)
	}
	return t.Clamp(value.Integer(edited))
}

var specialFloats = []float64{0, 1, 0.1, 0.5, 1.0 / 3, 0.49999999999999994, 1e-7, 1e-5, 1e15, 1e16, 1e21, 1e22, 1 << 31, 1 << 32, 1 << 53,
	1 << 63, 1e200, 1e-200, math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat64, 0x1p-1022, 0x1p-52, math.Inf(1), math.NaN()}

// float favours the bounds, halves and short decimals, and the ends of the format.
func (g *Generator) float(t *types.Type) float64 {
	low, hasLow := t.Min.(float64)
	high, hasHigh := t.Max.(float64)
	share, f := g.random.Float64(), 0.0
	switch choice := g.random.IntN(12); {
	case choice < 1 && hasLow:
		return low
	case choice < 2 && hasHigh:
		return high
	case choice < 3:
		f = pick(g, specialFloats)
	case choice < 4 && len(g.Words.numbers) > 0:
		f, _ = value.Float(pick(g, g.Words.numbers))
	case choice < 6:
		f = float64(g.smallNumber(40)) / 2
	case choice < 8:
		f = float64(g.random.IntN(1000)*5) / math.Pow10(g.random.IntN(5))
	case choice < 9:
		f = math.Pow10(g.smallNumber(309) * pick(g, []int{-1, 1}))
	case choice < 10:
		f = math.Float64frombits(g.random.Uint64())
	default:
		f = share * math.Pow10(g.smallNumber(10))
	}
	if g.oneIn(3) {
		f = -f
	}
	switch {
	case math.IsNaN(f) && !hasLow && !hasHigh:
		return math.NaN()
	case t.Kind != types.Float || t.Contains(f):
		return f
	case hasLow && hasHigh:
		f = low*(1-share) + high*share
	case hasLow:
		f = low + share*100
	default:
		f = high - share*100
	}
	return t.Clamp(f).(float64)
}

func (g *Generator) editFloat(f float64, t *types.Type) value.Value {
	if g.oneIn(2) {
		return g.float(t)
	}
	return pick(g, []float64{-f, f * 2, f / 2, f * 10, f / 10, f + 1, f - 1, f * f, math.Trunc(f), math.Trunc(f) + math.Copysign(0.5, f),
		math.Nextafter(f, math.Inf(1)), math.Nextafter(f, math.Inf(-1))})
}
