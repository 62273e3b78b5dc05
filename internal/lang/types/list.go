package types

import (
	"math"
	"math/big"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// List returns up to limit distinct values of the type, and whether the type has no others. Its work is bounded, so for
// a complex type it may stop short of limit.
func (t *Type) List(limit int) (values []value.Value, isWhole bool) {
	// One more than the limit shows whether there are more.
	l := &lister{limit: limit + 1, work: 1<<18 + 8*limit*min(t.Least(), LargestValue/(limit+1)+1)}
	values = l.list(t, nil)
	return values[:min(len(values), limit)], !l.isCut && len(values) <= limit
}

type lister struct {
	limit, work int
	// isCut is set once anything has been left out for a reason other than the limit.
	isCut bool
}

// spend uses up that much of the budget, and reports whether there was enough.
func (l *lister) spend(work int) bool {
	l.work -= work
	l.isCut = l.isCut || l.work < 0
	return l.work >= 0
}

// deepestListed bounds a recursive type that declares no `max_depth`.
const deepestListed = 6

func (l *lister) list(t *Type, around []*Type) (values []value.Value) {
	if !l.spend(1 + len(around)) {
		return nil
	}
	add := func(v value.Value) (wantsMore bool) {
		values = append(values, v)
		return len(values) < l.limit
	}
	switch t.Kind {
	case Named:
		depth := t.Depth(around)
		if depth >= deepestListed && t.MaxDepth == Unbounded {
			l.isCut = true
		} else if depth < t.MaxDepth {
			return l.list(t.Body, append(around, t))
		}
	case Bool:
		return []value.Value{false, true}
	case Enum:
		seen := map[string]bool{}
		return slices.DeleteFunc(slices.Clone(t.Values), func(v value.Value) bool { return !isNew(seen, v) })
	case OneOf:
		seen := map[string]bool{}
		for _, choice := range t.Fields {
			for _, v := range l.list(choice.Type, around) {
				if isNew(seen, v) && !add(v) {
					return values
				}
			}
		}
	case Str, Bytes:
		l.texts(t, add)
	case List:
		l.lists(t, around, add)
	case Map:
		l.maps(t, around, add)
	case Tuple, Record:
		l.members(t, around, add)
	default:
		l.numbers(t, add) // Any and JSON have every integer, which is enough to reach any limit.
	}
	return values
}

func isNew(seen map[string]bool, v value.Value) bool {
	key := value.JSON(value.Encode(v).JSON)
	was := seen[key]
	seen[key] = true
	return !was
}

// numbers lists numbers upwards from the one nearest 0, and then downwards.
func (l *lister) numbers(t *Type, add func(value.Value) bool) {
	first := t.Clamp(int64(0))
	if t.Kind == Float {
		first = t.Clamp(0.0)
	}
	next := func(v value.Value, direction int) value.Value {
		n, isInteger := value.BigInt(v)
		if isInteger {
			return value.Integer(new(big.Int).Add(n, big.NewInt(int64(direction))))
		}
		return math.Nextafter(v.(float64), math.Inf(direction))
	}
	for _, walk := range []struct {
		from      value.Value
		direction int
	}{{first, 1}, {next(first, -1), -1}} {
		for v := walk.from; t.inRange(v); v = next(v, walk.direction) {
			if !l.spend(1) || !add(v) {
				return
			}
		}
	}
}

// texts lists texts in order of length.
func (l *lister) texts(t *Type, add func(value.Value) bool) {
	s := newSpeller(t)
	if s == nil || !l.spend(len(s.cost)/8) {
		l.isCut = true
		return
	}
	seen := Set{}
	var extend func(p prefix, size int) (goOn bool)
	extend = func(p prefix, size int) bool {
		if len(p.data) == size && s.rest(p.characters, p.state) == 0 {
			text := s.text(p)
			return l.spend(size) && (!t.Contains(text) || !seen.Add(text) || add(text))
		}
		for r, state := range s.longer(p, size) {
			if !l.spend(1) || !extend(s.with(p, r, state), size) {
				return false
			}
		}
		return true
	}
	longest := t.MaxLen
	if t.Pattern != nil && t.Pattern.isFinite() {
		longest = min(longest, 4*len(s.steps))
	}
	for size := s.rest(0, s.start().state); size <= min(longest, noMatch-1); size++ {
		if !l.spend(1) || !extend(s.start(), size) {
			return
		}
	}
}

// product calls each with every way to take one value from each column, until it returns false.
// With isUnique no value is taken twice.
func (l *lister) product(columns [][]value.Value, isUnique bool, each func([]value.Value) bool) bool {
	if slices.ContainsFunc(columns, func(column []value.Value) bool { return len(column) == 0 }) {
		return true
	}
	row := make([]value.Value, len(columns))
	var fill func(i int) bool
	fill = func(i int) bool {
		if i == len(row) {
			return l.spend(len(row)) && each(slices.Clone(row))
		}
		for _, v := range columns[i] {
			if isUnique && !l.spend(1+i/8) {
				return false
			}
			if isUnique && repeats(row[:i], v) {
				continue
			}
			row[i] = v
			if !fill(i + 1) {
				return false
			}
		}
		return true
	}
	return fill(0)
}

// atLeast lists the values for a collection whose count items must all differ, which may take more than the limit.
func (l *lister) atLeast(count int, t *Type, around []*Type) []value.Value {
	limit := l.limit
	l.limit += count
	values := l.list(t, around)
	l.isCut = l.isCut || len(values) >= l.limit
	l.limit = limit
	return values
}

func (l *lister) lists(t *Type, around []*Type, add func(value.Value) bool) {
	var items []value.Value
	longest := t.MaxLen
	switch {
	case longest == 0:
	case t.Unique:
		items = l.atLeast(t.MinLen, t.Items, around)
		longest = min(longest, len(items))
	default:
		items = l.list(t.Items, around)
	}
	if len(items) == 0 {
		longest = 0
	}
	for length := t.MinLen; length <= longest; length++ {
		columns := slices.Repeat([][]value.Value{items}, length)
		if !l.product(columns, t.Unique, func(row []value.Value) bool { return add(value.List(row)) }) {
			return
		}
	}
}

// maps lists each mapping in one order of its keys.
func (l *lister) maps(t *Type, around []*Type, add func(value.Value) bool) {
	var keys, items []value.Value
	if t.MaxLen > 0 {
		keys, items = l.atLeast(t.MinLen, t.Keys, nil), l.list(t.Items, around)
	}
	var choose func(chosen, rest []value.Value, length int) bool
	choose = func(chosen, rest []value.Value, length int) bool {
		if len(chosen) == length {
			return l.product(slices.Repeat([][]value.Value{items}, length), false, func(row []value.Value) bool {
				m := value.NewMap()
				for i, key := range chosen {
					m.Set(key.(string), row[i])
				}
				return add(m)
			})
		}
		for i := 0; len(chosen)+len(rest)-i >= length; i++ {
			if !l.spend(1) || !choose(append(chosen, rest[i]), rest[i+1:], length) {
				return false
			}
		}
		return true
	}
	for length := t.MinLen; length <= min(t.MaxLen, len(keys)); length++ {
		if !choose(nil, keys, length) {
			return
		}
	}
}

// absent stands for an optional field that is left out.
type absent struct{}

func (l *lister) members(t *Type, around []*Type, add func(value.Value) bool) {
	columns := make([][]value.Value, len(t.Fields))
	for i, field := range t.Fields {
		if field.Optional {
			columns[i] = []value.Value{absent{}}
		}
		columns[i] = append(columns[i], l.list(field.Type, around)...)
	}
	l.product(columns, false, func(row []value.Value) bool {
		if t.Kind == Tuple {
			return add(value.Tuple(row))
		}
		m := value.NewMap()
		for i, v := range row {
			_, isAbsent := v.(absent)
			if !isAbsent {
				m.Set(t.Fields[i].Name, v)
			}
		}
		return add(m)
	})
}
