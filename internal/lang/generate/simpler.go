package generate

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// short is the length up to which every pair of positions is worth trying.
const short = 16

// cuts yields ranges to remove: halves, quarters and so on, and if thorough, every range of something short.
func cuts(length int, thorough bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for size := length; size > 0; {
			step, next := size, size/2
			if length <= short && thorough {
				step, next = 1, size-1
			}
			for end := length; end >= size; end -= step {
				if !yield(end-size, end) {
					return
				}
			}
			size = next
		}
	}
}

// shorter yields a text or a collection with a stretch cut out, and at least shortest left.
func shorter(v value.Value, shortest int, thorough bool) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		t, isText := textOf(v)
		entries := entriesOf(v)
		for start, end := range cuts(len(t.chars)+len(entries), thorough) {
			if len(t.chars)+len(entries)-(end-start) < shortest {
				continue
			}
			if isText && !yield(t.with(t.chars[:start], t.chars[end:])) ||
				!isText && !yield(holding(v, slices.Concat(entries[:start], entries[end:]))) {
				return
			}
		}
	}
}

// plainer yields other values for a part: the simplest of its type, one of its own members, or a smaller number.
func plainer(p part) iter.Seq[value.Value] {
	var out []value.Value
	t := p.t.Resolved()
	choices := []types.Field{{Type: t}}
	if t.Kind == types.OneOf {
		choices = t.Fields
	}
	for _, choice := range choices {
		v, ok := simplest(choice.Type)
		if ok && t.Kind != types.Any {
			out = append(append(out, v), choice.Type.Resolved().Values...)
		}
	}
	entries := entriesOf(p.v)
	for i, entry := range entries[:min(len(entries), short)] {
		if t.Kind != types.Any || isAlike(entry.Value, p.v) {
			out = append(out, entry.Value)
		}
		for _, key := range []string{"a", "b", entry.Key[:len(entry.Key)/2]} {
			if m, isMap := p.v.(*value.Map); isMap && !m.Has(key) && utf8.ValidString(key) {
				out = append(out, holding(m, replaced(entries, i, value.Entry{Key: key, Value: entry.Value})))
			}
		}
	}
	if n, isInteger := value.BigInt(p.v); isInteger {
		out = append(out, smallerIntegers(n)...)
	}
	switch v := p.v.(type) {
	case bool:
		out = append(out, false)
	case float64:
		out = append(out, smallerFloats(v)...)
	}
	return slices.Values(out)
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
	return append(out, value.Integer(new(big.Int).Sub(n, big.NewInt(int64(2*n.Sign())))))
}

func smallerFloats(f float64) []value.Value {
	out := []value.Value{0.0, 1.0, -1.0, 0.5, math.Abs(f), math.Trunc(f)}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return append(out, math.Copysign(1e308, f), math.Inf(1))
	}
	rounded := func(f float64, digits int) float64 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', digits-1, 64), 64)
		return f
	}
	for exponent := int(math.Log10(math.Abs(f) + math.SmallestNonzeroFloat64)); f != 0 && exponent != 0; exponent /= 2 {
		out = append(out, rounded(f/math.Pow10(exponent), 1))
	}
	for digits := 1; digits < 17; digits++ {
		out = append(out, rounded(f, digits))
	}
	whole, fraction := math.Modf(f)
	if math.Abs(whole) <= 1<<53 {
		for _, smaller := range smallerIntegers(big.NewInt(int64(whole))) {
			out = append(out, float64(smaller.(int64))+fraction)
		}
		out = append(out, math.Ceil(f), math.Floor(f))
	}
	return out
}

// substitutions drops a character everywhere, or puts a plainer one in its place.
func substitutions(args Args) iter.Seq[Args] {
	var present []rune
	Walk(args, func(v value.Value) { present = append(present, types.Characters(v)...) })
	slices.Sort(present)
	return func(yield func(Args) bool) {
		for _, from := range slices.Compact(present) {
			if !yield(mapTexts(args, func(chars []rune) []rune { return slices.DeleteFunc(chars, func(r rune) bool { return r == from }) })) {
				return
			}
			for _, to := range plainest + "é" {
				if !yield(substituted(args, from, to)) {
					return
				}
			}
		}
	}
}

// renumberings changes equal integers together: all to their rank, which keeps
// their order, or one to a smaller one.
func renumberings(args Args) iter.Seq[Args] {
	var present []int64
	Walk(args, func(v value.Value) {
		if n, ok := v.(int64); ok {
			present = append(present, n)
		}
	})
	slices.Sort(present)
	present = slices.Compact(present)
	return func(yield func(Args) bool) {
		goOn := yield(mapLeaves(args, func(v value.Value) value.Value {
			if n, ok := v.(int64); ok {
				rank, _ := slices.BinarySearch(present, n)
				return int64(rank)
			}
			return v
		}))
		for _, from := range present[:min(len(present), short)] {
			for _, to := range smallerIntegers(big.NewInt(from)) {
				goOn = goOn && yield(mapLeaves(args, func(v value.Value) value.Value {
					if n, ok := v.(int64); ok && n == from {
						return to
					}
					return v
				}))
			}
		}
	}
}

// cutTogether shortens two arguments at once, for those that must stay in step.
func cutTogether(args Args) iter.Seq[Args] {
	var out []Args
	for i := range args {
		for j := range i {
			for _, a := range trimmed(args[j]) {
				for _, b := range trimmed(args[i]) {
					out = append(out, replaced(replaced(args, j, a), i, b))
				}
			}
		}
	}
	return slices.Values(out)
}

// trimmed returns a text or a list less a little of its start or its end, or an integer less a little.
func trimmed(v value.Value) (out []value.Value) {
	t, _ := textOf(v)
	entries := entriesOf(v)
	n, _ := v.(int64)
	for size := 1; size <= 5; size++ {
		switch {
		case size <= len(t.chars):
			out = append(out, t.with(t.chars[size:]), t.with(t.chars[:len(t.chars)-size]))
		case size <= len(entries):
			out = append(out, holding(v, entries[size:]), holding(v, entries[:len(entries)-size]))
		case int64(size) <= n:
			out = append(out, n-int64(size))
		}
	}
	return out
}

// rewritten yields a short text less a pair of characters, such as brackets, or
// with one plain character in the place of a range; and a list with neighbours swapped.
func rewritten(p part) iter.Seq[value.Value] {
	var out []value.Value
	t, _ := textOf(p.v)
	for i := 0; i < len(t.chars) && len(t.chars) <= short; i++ {
		for j := i + 1; j <= len(t.chars); j++ {
			out = append(out, t.with(t.chars[:i], []rune{'a'}, t.chars[j:]))
			if j < len(t.chars) {
				out = append(out, t.with(t.chars[:i], t.chars[i+1:j], t.chars[j+1:]))
			}
		}
		if isDigit(t.chars[i]) {
			out = append(out, t.with(replaced(t.chars, i, '0')), t.with(replaced(t.chars, i, '1')))
		}
	}
	for entries, i := entriesOf(p.v), 1; i < len(entries) && len(entries) <= short; i++ {
		out = append(out, holding(p.v, replaced(replaced(entries, i, entries[i-1]), i-1, entries[i])))
	}
	return slices.Values(out)
}

// withoutRecords yields a long text without a stretch that halving would miss: a few characters from any place,
// or all from where some characters stand to where they come again, since the records of a format start alike.
func withoutRecords(p part) iter.Seq[value.Value] {
	const few, alike = 8, 3
	return func(yield func(value.Value) bool) {
		t, _ := textOf(p.v)
		for start := 0; len(t.chars) > short && len(t.chars) <= longest/2 && start < len(t.chars); start++ {
			for end := len(t.chars); end > start+1; end-- {
				startsAlike := end+alike <= len(t.chars) && slices.Equal(t.chars[start:start+alike], t.chars[end:end+alike])
				// The same cut was made one character earlier.
				isTried := start > 0 && t.chars[start-1] == t.chars[end-1]
				if (end-start <= few || startsAlike) && !isTried && !yield(t.with(t.chars[:start], t.chars[end:])) {
					return
				}
			}
		}
	}
}
