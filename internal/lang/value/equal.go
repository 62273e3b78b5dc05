package value

import (
	"bytes"
	"math"
	"math/big"
	"slices"
)

// Equal compares two decoded values as data, whatever language made them: key order does not matter, 1.0 equals 1, a
// tuple equals a list, NaN equals NaN, and true is not 1.
func Equal(expected, actual Value) bool { return Within(expected, actual, 0) }

// Within is Equal, except that numbers at any depth may differ by
// tolerance × max(1, |expected|).
func Within(expected, actual Value, tolerance float64) bool {
	same := func(e, a Value) bool { return Within(e, a, tolerance) }
	switch want := expected.(type) {
	case int64, *big.Int, float64:
		return numbersWithin(expected, actual, tolerance)
	case Bytes:
		got, ok := actual.(Bytes)
		return ok && bytes.Equal(want, got)
	case List, Tuple:
		wanted, _ := Items(want)
		got, ok := Items(actual)
		return ok && slices.EqualFunc(wanted, got, same)
	case *Map:
		got, ok := actual.(*Map)
		if !ok || got.Len() != want.Len() {
			return false
		}
		for key, item := range want.All() {
			other, ok := got.Lookup(key)
			if !ok || !same(item, other) {
				return false
			}
		}
		return true
	}
	return expected == actual
}

// Items returns the items of a list or a tuple.
func Items(v Value) ([]Value, bool) {
	switch v := v.(type) {
	case List:
		return v, true
	case Tuple:
		return v, true
	}
	return nil, false
}

func numbersWithin(expected, actual Value, tolerance float64) bool {
	want, _ := Float(expected)
	got, ok := Float(actual)
	switch {
	case !ok:
		return false
	case math.IsNaN(want) || math.IsNaN(got):
		return math.IsNaN(want) && math.IsNaN(got)
	case tolerance > 0 && !math.IsInf(want, 0) && !math.IsInf(got, 0):
		return math.Abs(got-want) <= tolerance*max(1, math.Abs(want))
	case tolerance > 0 && !exact(expected).IsInf() && !exact(actual).IsInf():
		// An integer beyond the range of a float.
		gap := new(big.Float).Sub(exact(actual), exact(expected))
		allowed := new(big.Float).Mul(big.NewFloat(tolerance), exact(expected))
		return gap.Abs(gap).Cmp(allowed.Abs(allowed)) <= 0
	case want != got:
		return false
	}
	// Past 2^53, different integers round to one float.
	return math.Abs(want) < 1<<53 || exact(expected).Cmp(exact(actual)) == 0
}

func exact(number Value) *big.Float {
	if n, ok := BigInt(number); ok {
		return new(big.Float).SetInt(n)
	}
	return big.NewFloat(number.(float64))
}
