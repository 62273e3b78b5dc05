package inputs

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Shrink returns the simplest input that it can reach from args while a
// property holds. firstThatHolds is given a few candidates at a time, so that
// they can go to a worker together, and returns an index or -1. On an error,
// the result is the simplest input so far.
func (s Space) Shrink(args Args, firstThatHolds func([]Args) (int, error)) (Args, error) {
	for {
		simpler, err := s.shrinkOnce(args, firstThatHolds)
		if simpler == nil || err != nil {
			return args, err
		}
		args = simpler
	}
}

func (s Space) shrinkOnce(args Args, firstThatHolds func([]Args) (int, error)) (simpler Args, err error) {
	const batchSize = 12
	var batch []Args
	isDone := func() bool {
		var index int
		if index, err = firstThatHolds(batch); err == nil && index >= 0 {
			simpler = batch[index]
		}
		batch = nil
		return simpler != nil || err != nil
	}
	size, tried, isBound := SizeOf(args), map[string]bool{}, s.Contains(args)
	for candidate := range candidates(args) {
		if key := Key(candidate); !tried[key] && SizeOf(candidate).Compare(size) < 0 && (!isBound || s.Contains(candidate)) {
			tried[key], batch = true, append(batch, candidate)
		}
		if len(batch) == batchSize && isDone() {
			return simpler, err
		}
	}
	if len(batch) > 0 {
		isDone()
	}
	return simpler, err
}

// Size orders inputs: fewer parts first, then plainer ones.
type Size struct {
	parts  int
	weight float64
}

// Compare returns a negative number if s is the simpler.
func (s Size) Compare(other Size) int {
	return cmp.Or(cmp.Compare(s.parts, other.parts), cmp.Compare(s.weight, other.weight))
}

// plainest are the characters that shrinking tries in the place of others.
const plainest = "abc01A "

// SizeOf measures an input.
func SizeOf(args Args) (size Size) {
	walk(value.List(args), func(v value.Value) {
		t, _ := textOf(v)
		size.parts += 1 + len(t.chars)
		for _, r := range t.chars {
			size.weight += float64(rank(r))
		}
		switch number, _ := value.Float(v); {
		case v == true:
			size.weight++
		case math.IsNaN(number) || math.IsInf(number, 0):
			size.parts++
		default:
			size.weight += math.Abs(number)
			if number < 0 || number != math.Trunc(number) {
				size.weight += 0.75
			}
		}
	})
	return size
}

func rank(r rune) int {
	if i := strings.IndexRune(plainest, r); i >= 0 {
		return i
	}
	if r < ' ' {
		r += unicode.MaxASCII // A reader sees these least well.
	}
	return len(plainest) + int(r)
}

// candidates yields inputs that may be simpler, the boldest first.
func candidates(args Args) iter.Seq[Args] {
	return func(yield func(Args) bool) {
		each := func(simplify func(value.Value) []value.Value) bool {
			for i, arg := range args {
				for _, simpler := range simplify(arg) {
					if !yield(replaced(args, i, simpler)) {
						return false
					}
				}
			}
			return true
		}
		all := func(inputs []Args) bool {
			return !slices.ContainsFunc(inputs, func(input Args) bool { return !yield(input) })
		}
		_ = each(smaller) && all(substitutions(args)) && all(renumberings(args)) && all(cutTogether(args)) && each(rewritten)
	}
}

// smaller returns a value with less in it.
func smaller(v value.Value) []value.Value {
	var out []value.Value
	if t, isText := textOf(v); isText {
		for start, end := range cuts(len(t.chars)) {
			out = append(out, t.with(t.chars[:start], t.chars[end:]))
		}
	}
	if n, isInteger := value.BigInt(v); isInteger {
		return smallerIntegers(n)
	}
	items, _ := value.Items(v)
	for start, end := range cuts(len(items)) {
		out = append(out, like(v, slices.Delete(slices.Clone(items), start, end)))
	}
	switch v := v.(type) {
	case bool:
		return []value.Value{false}
	case float64:
		return []value.Value{0.0, 0.5, 1.0, math.Abs(v), math.Trunc(v), math.Trunc(v / 2), math.Trunc(v/2) + 0.5}
	case *value.Map:
		for key := range v.All() {
			out = append(out, without(v, key))
		}
	}
	return append(out, within(v, smaller)...)
}

// within returns a list or mapping with one member simplified.
func within(v value.Value, simplify func(value.Value) []value.Value) []value.Value {
	var out []value.Value
	items, _ := value.Items(v)
	for i, item := range items {
		for _, simpler := range simplify(item) {
			out = append(out, like(v, replaced(items, i, simpler)))
		}
	}
	m, _ := v.(*value.Map)
	for key, item := range m.All() {
		for _, simpler := range simplify(item) {
			edited := m.Clone()
			edited.Set(key, simpler)
			out = append(out, edited)
		}
	}
	return out
}

// short is the length up to which every pair of positions is worth trying.
const short = 16

// cuts yields ranges to remove: halves, quarters and so on, and in something
// short, every range.
func cuts(length int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for size := length; size > 0; {
			step, next := size, size/2
			if length <= short {
				step, next = 1, size-1
			}
			for start := 0; start+size <= length; start += step {
				if !yield(start, start+size) {
					return
				}
			}
			size = next
		}
	}
}

func smallerIntegers(n *big.Int) []value.Value {
	out := []value.Value{int64(0), int64(1), int64(2), int64(-1), value.Integer(new(big.Int).Abs(n))}
	for step := new(big.Int).Quo(n, big.NewInt(2)); step.Sign() != 0; step.Quo(step, big.NewInt(2)) {
		out = append(out, value.Integer(new(big.Int).Sub(n, step)))
	}
	// Halving misses what depends on a decimal digit.
	for unit := big.NewInt(10); unit.CmpAbs(n) <= 0; unit.Mul(unit, big.NewInt(10)) {
		low := new(big.Int).Rem(n, unit)
		out = append(out, value.Integer(low), value.Integer(new(big.Int).Sub(n, low)), value.Integer(new(big.Int).Quo(n, unit)))
	}
	return out
}

// substitutions drops a character everywhere, or puts a plainer one in its place.
func substitutions(args Args) []Args {
	var present []rune
	walk(value.List(args), func(v value.Value) {
		t, _ := textOf(v)
		present = append(present, t.chars...)
	})
	slices.Sort(present)
	var out []Args
	for _, from := range slices.Compact(present) {
		out = append(out, mapTexts(args, func(chars []rune) []rune {
			return slices.DeleteFunc(chars, func(r rune) bool { return r == from })
		}))
		for _, to := range plainest + "é" {
			out = append(out, substituted(args, from, to))
		}
	}
	return out
}

// renumberings changes equal integers together: all to their rank, which keeps
// their order, or one to a smaller one.
func renumberings(args Args) []Args {
	var present []int64
	walk(value.List(args), func(v value.Value) {
		if n, ok := v.(int64); ok {
			present = append(present, n)
		}
	})
	slices.Sort(present)
	present = slices.Compact(present)
	out := []Args{mapIntegers(args, func(n int64) value.Value { return int64(slices.Index(present, n)) })}
	for _, from := range present[:min(len(present), short)] {
		for _, to := range smallerIntegers(big.NewInt(from)) {
			out = append(out, mapIntegers(args, func(n int64) value.Value {
				if n == from {
					return to
				}
				return n
			}))
		}
	}
	return out
}

func mapIntegers(args Args, edit func(int64) value.Value) Args {
	edited := slices.Clone(args)
	for i, arg := range args {
		if n, isInteger := arg.(int64); isInteger {
			edited[i] = edit(n)
		} else if items, isList := value.Items(arg); isList {
			edited[i] = like(arg, mapIntegers(items, edit))
		}
	}
	return edited
}

// cutTogether shortens two texts at once, for arguments that must stay in step.
func cutTogether(args Args) []Args {
	var out []Args
	for i := range args {
		for j := range i {
			first, _ := textOf(args[j])
			second, _ := textOf(args[i])
			for _, a := range ends(first) {
				for _, b := range ends(second) {
					out = append(out, replaced(replaced(args, j, a), i, b))
				}
			}
		}
	}
	return out
}

// ends returns a text less a little of its start or its end.
func ends(t text) []value.Value {
	var out []value.Value
	for size := 1; size <= min(len(t.chars), 5); size++ {
		out = append(out, t.with(t.chars[size:]), t.with(t.chars[:len(t.chars)-size]))
	}
	return out
}

// rewritten returns a short text less a pair of characters, such as brackets,
// or with one plain character in the place of a range.
func rewritten(v value.Value) []value.Value {
	t, _ := textOf(v)
	out := within(v, rewritten)
	for i := 0; i < len(t.chars) && len(t.chars) <= short; i++ {
		for j := i + 1; j <= len(t.chars); j++ {
			out = append(out, t.with(t.chars[:i], []rune{'a'}, t.chars[j:]))
			if j < len(t.chars) {
				out = append(out, t.with(t.chars[:i], t.chars[i+1:j], t.chars[j+1:]))
			}
		}
	}
	return out
}
