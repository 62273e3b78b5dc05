package types

import (
	"hash/maphash"
	"math"
	"math/big"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Set is a set of values, under the equality that a unique list uses.
type Set map[uint64][]value.Value

// Add puts v in the set, and reports whether it was new.
func (s Set) Add(v value.Value) bool {
	hash := hashOf(v)
	if repeats(s[hash], v) {
		return false
	}
	s[hash] = append(s[hash], v)
	return true
}

func among(values []value.Value, v value.Value) bool {
	return slices.ContainsFunc(values, func(other value.Value) bool { return value.Equal(other, v) })
}

// repeats reports whether v equals one of the items in some language. In Python, False equals 0 and True equals 1.
func repeats(items []value.Value, v value.Value) bool {
	return slices.ContainsFunc(items, func(item value.Value) bool { return value.Equal(withoutBools(item), withoutBools(v)) })
}

func withoutBools(v value.Value) value.Value {
	if _, isBool := v.(bool); isBool {
		v, _ = value.Coerce("int", v)
	}
	return value.MapChildren(v, withoutBools)
}

func areUnique(items []value.Value) bool {
	seen := Set{}
	return !slices.ContainsFunc(items, func(item value.Value) bool { return !seen.Add(item) })
}

var hashSeed = maphash.MakeSeed()

// hashOf is the same for equal values, such as 1 and 1.0, or two mappings in different orders.
func hashOf(v value.Value) (hash uint64) {
	switch v := v.(type) {
	case bool:
		if v {
			return 1
		}
	case int64:
		return uint64(v)
	case *big.Int:
		return new(big.Int).And(v, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return 0
		}
		if v != math.Trunc(v) {
			return math.Float64bits(v)
		}
		whole, _ := big.NewFloat(v).Int(nil)
		return hashOf(whole)
	case string:
		return maphash.String(hashSeed, v)
	case value.Bytes:
		return maphash.Bytes(hashSeed, v)
	case *value.Map:
		for key, item := range v.All() {
			hash += maphash.Comparable(hashSeed, [2]uint64{hashOf(key), hashOf(item)})
		}
	}
	items, _ := value.Items(v)
	for _, item := range items {
		hash = maphash.Comparable(hashSeed, [2]uint64{hash, hashOf(item)})
	}
	return hash
}
