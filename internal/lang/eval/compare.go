package eval

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// incomparable is the error for a comparison that cannot be decided. It is not an exception, so `raises` does not catch it,
// and it is not false, so `not` cannot turn it into a pass.
func incomparable(a, b any) error {
	if _, isFunction := a.(Func); isFunction {
		return fmt.Errorf("a name of the library cannot be compared with %s; only a function can be reached, by calling it", typeName(b))
	}
	return fmt.Errorf("%s cannot be compared with %s; compare what can be read of it", typeName(a), typeName(b))
}

func (m *machine) compare(operator string, a, b any) (holds bool, err error) {
	switch operator {
	case "==", "!=":
		holds, err = m.equal(a, b, m.plan.Tolerance)
		return holds == (operator == "=="), err
	case "in", "not in":
		holds, err = m.contains(data(b), a)
		return holds == (operator == "in"), err
	case "is", "is not":
		holds, err = m.identical(a, b)
		return holds == (operator == "is"), err
	}
	return m.ordered(operator, a, b, m.plan.Tolerance)
}

func isNull(v any) bool { return v == nil || v == null{} }

// isHandle reports whether a value has no data to compare, only an identity.
func isHandle(v any) bool {
	switch v.(type) {
	case Object, Func, Opaque, builtin, *iterator, *closure, *spy, *exception, exceptionClass, sliceBounds:
		return true
	}
	return false
}

// equalHandles compares two values of which at least the first is a handle.
func equalHandles(a, b any) (bool, error) {
	switch a.(type) {
	case Func, builtin, Opaque, sliceBounds:
	case *closure, *spy, *exception:
		if className(a) == className(b) && !isHostFunction(b) {
			return a == b, nil
		}
	default:
		if a == b {
			return true, nil
		}
	}
	if b == nil {
		return false, nil
	}
	return false, incomparable(a, b)
}

func isHostFunction(v any) bool {
	_, isFunc := v.(Func)
	return isFunc
}

// isAddress reports whether a value is a non-null untyped pointer.
func isAddress(v any) bool {
	object, isObject := v.(Object)
	return isObject && object.See().Type == "c_void_p" && object.See().Value != nil
}

func (m *machine) equal(left, right any, tolerance float64) (bool, error) {
	a, b := data(left), data(right)
	_, isNumber := value.Float(number(a))
	_, otherIsNumber := value.Float(number(b))
	first, isText := textOf(a)
	second, otherIsText := textOf(b)
	switch {
	case isHandle(a):
		return equalHandles(a, b)
	case isHandle(b):
		return equalHandles(b, a)
	case isNull(a) && isNull(b):
		return true, nil
	case isNumber && otherIsNumber:
		return isClose(a, b, tolerance), nil
	case isAddress(left) && b != nil, isAddress(right) && a != nil:
		return false, fmt.Errorf("a pointer cannot be compared with data; give its function the `restype` c_char_p, or read it as a `struct`")
	case isText && otherIsText:
		return first.isCompatible(second) && first.content == second.content, nil
	}
	if err := m.tick(); err != nil {
		return false, err
	}
	if m.depth >= maxDepth {
		return false, errTooDeep
	}
	m.depth++
	defer func() { m.depth-- }()
	return m.equalCollections(a, b, tolerance)
}

// isClose lets two numbers differ by tolerance × max(1, |b|).
func isClose(a, b any, tolerance float64) bool {
	_, isBool := a.(bool)
	if _, otherIsBool := b.(bool); isBool || otherIsBool {
		tolerance = 0
	}
	return !isNaN(a) && value.Within(number(b), number(a), tolerance)
}

func isNaN(v any) bool {
	f, _ := v.(float64)
	return math.IsNaN(f)
}

// pairUp returns the items of two lists, or of two tuples.
func (m *machine) pairUp(a, b any) (first, second []any, ok bool) {
	itemsOf := func(v any) (items []any, kind int) {
		switch v := v.(type) {
		case *list:
			return v.items, 1
		case value.Tuple:
			return v, 2 - btoi(m.plan.IsPort) // A port answers in JSON, which has no tuples, so they count as lists.
		}
		return nil, 0
	}
	first, kind := itemsOf(a)
	second, otherKind := itemsOf(b)
	return first, second, kind != 0 && kind == otherKind
}

func (m *machine) equalCollections(a, b any, tolerance float64) (bool, error) {
	if first, second, ok := m.pairUp(a, b); ok {
		if len(first) != len(second) {
			return false, nil
		}
		i, err := m.firstDifference(first, second, tolerance)
		return i == len(first), err
	}
	if x, isRange := a.(intRange); isRange {
		y, otherIsRange := b.(intRange)
		return otherIsRange && x.count == y.count && (x.count == 0 || x.start == y.start && (x.count == 1 || x.step == y.step)), nil
	}
	x, y, err := m.sets(a, b)
	if x == nil || y == nil {
		x, _ = a.(*dict)
		y, _ = b.(*dict)
	}
	if err != nil || x == nil || y == nil || x.isSet != y.isSet || len(x.entries) != len(y.entries) {
		return false, err
	}
	for _, e := range x.entries {
		i, _, err := m.find(y, e.key)
		isSame := i >= 0
		if isSame && err == nil {
			isSame, err = m.equal(e.value, y.entries[i].value, tolerance)
		}
		if !isSame || err != nil {
			return false, err
		}
	}
	return true, nil
}

// sets converts both values with asSet.
func (m *machine) sets(a, b any) (x, y *dict, err error) {
	x, err = m.asSet(a)
	if err == nil {
		y, err = m.asSet(b)
	}
	return x, y, err
}

// firstDifference returns the index at which two lists first differ, or the length of the shorter.
func (m *machine) firstDifference(a, b []any, tolerance float64) (int, error) {
	for i := range min(len(a), len(b)) {
		isSame, err := m.equal(a[i], b[i], tolerance)
		if !isSame || err != nil {
			return i, err
		}
	}
	return min(len(a), len(b)), nil
}

// identical implements `is`. Scalars have no identity here, so two of the same type and value are identical.
func (m *machine) identical(left, right any) (bool, error) {
	switch a, b := data(left), data(right); a.(type) {
	case *list, *dict:
		return !isHandle(b) && className(a) == className(b) && left == right, nil
	default:
		isSame, err := m.equal(left, right, 0)
		return isSame && className(a) == className(b), err
	}
}

func mismatch(operator string, a, b any) error {
	if isHandle(a) || isHandle(b) {
		return fmt.Errorf("`%s` does not work between %s and %s", operator, typeName(a), typeName(b))
	}
	return raisef("TypeError", "`%s` does not work between %s and %s", operator, typeName(a), typeName(b))
}

// ordered implements `<`, `<=`, `>` and `>=`. Numbers that are equal within the tolerance satisfy `<=` and `>=`.
func (m *machine) ordered(operator string, a, b any, tolerance float64) (bool, error) {
	a, b = data(a), data(b)
	holds := func(sign int) bool { return strings.Contains(operator, "<=>"[sign+1:sign+2]) }
	if !holds(0) {
		tolerance = 0
	}
	_, isNumber := value.Float(number(a))
	_, otherIsNumber := value.Float(number(b))
	if isNumber && otherIsNumber {
		return !isNaN(a) && !isNaN(b) && (holds(exact(number(a)).Cmp(exact(number(b)))) || holds(0) && isClose(a, b, tolerance)), nil
	}
	first, isText := textOf(a)
	second, otherIsText := textOf(b)
	if isText && otherIsText && first.isCompatible(second) {
		return holds(strings.Compare(first.content, second.content)), nil
	}
	if items, others, ok := m.pairUp(a, b); ok {
		i, err := m.firstDifference(items, others, tolerance)
		if err != nil || i == min(len(items), len(others)) {
			return holds(cmp.Compare(len(items), len(others))), err
		}
		return m.ordered(operator, items[i], others[i], tolerance)
	}
	x, y, err := m.sets(a, b)
	if x == nil || y == nil {
		return false, cmp.Or(err, mismatch(operator, a, b))
	}
	common, err := m.combine("&", x, y)
	if err != nil {
		return false, err
	}
	return len(common.entries) == min(len(x.entries), len(y.entries)) && holds(cmp.Compare(len(x.entries), len(y.entries))), nil
}

func exact(n any) *big.Float {
	if whole, isInteger := value.BigInt(n); isInteger {
		return new(big.Float).SetInt(whole)
	}
	return big.NewFloat(n.(float64))
}

func (m *machine) contains(whole, part any) (bool, error) {
	if t, isText := textOf(whole); isText {
		other, otherIsText := textOf(data(part))
		n, isInteger := number(data(part)).(int64)
		switch {
		case otherIsText && t.isCompatible(other):
			return strings.Contains(t.content, other.content), nil
		case !t.isBytes || !isInteger:
			return false, mismatch("in", data(part), whole)
		case n < 0 || n > math.MaxUint8:
			return false, raisef("ValueError", "%d is no byte", n)
		}
		return strings.IndexByte(t.content, byte(n)) >= 0, nil
	}
	d, isDict := whole.(*dict)
	if isDict && !isHandle(data(part)) && (m.plan.Tolerance == 0 || !d.isSet) {
		return m.has(d, part)
	}
	n, isInteger := part.(int64)
	if r, isRange := whole.(intRange); isRange && isInteger && m.plan.Tolerance == 0 {
		return r.holds(n), nil
	}
	if _, isIterator := whole.(*iterator); isHandle(whole) && !isIterator {
		return false, mismatch("in", part, whole)
	}
	return m.search(whole, func(item any) (bool, error) { return m.equal(part, item, m.plan.Tolerance) })
}

// sort is stable, and orders the items by their keys.
func (m *machine) sort(items []any, key any, isReversed bool) (err error) {
	pairs := make([]entry, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		pairs[i] = entry{items[i], items[i]}
		if key != nil {
			pairs[i].key, err = m.call(key, items[i:i+1:i+1], nil)
		}
	}
	slices.SortStableFunc(pairs, func(a, b entry) int {
		if isReversed {
			a, b = b, a
		}
		isLess := false
		if err == nil {
			isLess, err = m.ordered("<", a.key, b.key, 0)
		}
		return -btoi(isLess)
	})
	for i := 0; i < len(items) && err == nil; i++ {
		items[i] = pairs[i].value
	}
	return err
}
