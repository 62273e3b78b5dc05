package eval

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// iterator returns the next item, or errExhausted. As a value in steps it is an *iterator.
type iterator func() (any, error)

var errExhausted = errors.New("there are no more items")

// characters splits text into characters, and bytes into single bytes.
func (t text) characters() (all []string) {
	for rest := t.content; rest != ""; {
		size := 1
		if !t.isBytes {
			_, size = jsonout.DecodeRune(rest)
		}
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}

func (t text) length() (count int) {
	if t.isBytes {
		return len(t.content)
	}
	for rest := t.content; rest != ""; count++ {
		_, size := jsonout.DecodeRune(rest)
		rest = rest[size:]
	}
	return count
}

// sequence is a value whose items have indexes.
type sequence struct {
	length int
	at     func(i int) any
	// of makes a value of the same type from the items at some indexes.
	of func(indexes intRange) any
}

func sequenceOf(v any) (sequence, bool) {
	switch v := v.(type) {
	case *list:
		return sequence{len(v.items), func(i int) any { return v.items[i] }, func(n intRange) any { return &list{pick(v.items, n)} }}, true
	case value.Tuple:
		return sequence{len(v), func(i int) any { return v[i] }, func(n intRange) any { return value.Tuple(pick(v, n)) }}, true
	case intRange:
		at := func(i int) any { return v.start + int64(i)*v.step }
		return sequence{int(v.count), at, func(n intRange) any { return intRange{v.start + n.start*v.step, n.step * v.step, n.count} }}, true
	}
	t, isText := textOf(v)
	if t.isBytes {
		at := func(i int) any { return int64(t.content[i]) }
		return sequence{len(t.content), at, func(n intRange) any { return t.like(string(pick([]byte(t.content), n))) }}, true
	}
	characters := t.characters()
	return sequence{len(characters), func(i int) any { return t.like(characters[i]) }, func(n intRange) any {
		var joined []byte
		for _, character := range pick(characters, n) {
			joined = append(joined, character...)
		}
		return t.like(string(joined))
	}}, isText
}

func pick[T any](items []T, indexes intRange) []T {
	picked := make([]T, indexes.count)
	for i := range indexes.count {
		picked[i] = items[indexes.start+i*indexes.step]
	}
	return picked
}

func length(v any) (int, error) {
	if t, isText := textOf(v); isText {
		return t.length(), nil
	}
	switch v := v.(type) {
	case *dict:
		return len(v.entries), nil
	case dictView:
		return len(v.of.entries), nil
	}
	s, isSequence := sequenceOf(v)
	if !isSequence {
		return 0, raisef("TypeError", "%s has no length", typeName(v))
	}
	return s.length, nil
}

func (m *machine) iterate(v any) (iterator, error) {
	v = data(v)
	s, isSequence := sequenceOf(v)
	size := func() int { return s.length }
	var watched *dict
	switch v := v.(type) {
	case *iterator:
		return *v, nil
	case *list:
		size = func() int { return len(v.items) } // A loop sees what is added to its list.
	case *dict:
		s, isSequence = sequenceOf(value.Tuple(v.parts("keys")))
		watched = v
	case dictView:
		s, isSequence = sequenceOf(value.Tuple(v.of.parts(v.part)))
		watched = v.of
	}
	if !isSequence {
		return nil, raisef("TypeError", "%s has no items", typeName(v))
	}
	next := 0
	return func() (any, error) {
		switch {
		case watched != nil && len(watched.entries) != s.length:
			return nil, raisef("RuntimeError", "%s changed its size during a loop over it", typeName(watched))
		case next >= size():
			return nil, errExhausted
		}
		next++
		return s.at(next - 1), m.tick()
	}, nil
}

// drain returns a new slice of all the items.
func (m *machine) drain(v any) (items []any, err error) {
	_, err = m.search(v, func(item any) (bool, error) {
		if len(items) == maxItems {
			return false, fmt.Errorf("the iterator has more than %d items", maxItems)
		}
		items = append(items, item)
		return false, nil
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// integer converts an index or a count. A huge one is clamped to a value that is still out of range.
func integer(v any) (int64, error) {
	switch n := number(data(v)).(type) {
	case int64:
		return min(max(n, -1<<61), 1<<61), nil
	case *big.Int:
		return int64(n.Sign()) << 61, nil
	}
	return 0, raisef("TypeError", "an integer is needed here, not %s", typeName(v))
}

// index converts a key to a position, counting a negative one from the end.
func index(owner any, length int, key any) (int, error) {
	i, err := integer(key)
	if err == nil && (i < -int64(length) || i >= int64(length)) {
		err = raisef("IndexError", "there is no item %s in %s of length %d", repr(key), typeName(owner), length)
	}
	if i < 0 {
		i += int64(length)
	}
	return int(i), err
}

// indexes returns the positions that a slice selects from a sequence of that length.
func (b sliceBounds) indexes(length int) (intRange, error) {
	step, size := int64(1), int64(length)
	var err error
	if b[2] != nil {
		step, err = integer(b[2])
	}
	if err == nil && step == 0 {
		err = raisef("ValueError", "a slice cannot have a step of zero")
	}
	ends := [2]int64{0, size}
	if step < 0 {
		ends = [2]int64{size - 1, -1}
	}
	lowest, highest := min(ends[0], ends[1]), max(ends[0], ends[1])
	for i := 0; i < 2 && err == nil; i++ {
		if b[i] == nil {
			continue
		}
		ends[i], err = integer(b[i])
		if ends[i] < 0 {
			ends[i] += size
		}
		ends[i] = min(max(ends[i], lowest), highest)
	}
	if err != nil {
		return intRange{}, err
	}
	return between(ends[0], ends[1], step), nil
}

func between(start, stop, step int64) intRange {
	distance := stop - start
	if step < 0 {
		distance = -distance
	}
	return intRange{start, step, max(0, (distance+max(step, -step)-1)/max(step, -step))}
}

func (m *machine) item(owner, key any) (any, error) {
	owner = data(owner)
	if d, isDict := owner.(*dict); isDict && !d.isSet {
		i, _, err := m.find(d, key)
		if err == nil && i < 0 {
			err = noKey(key)
		}
		if err != nil {
			return nil, err
		}
		return d.entries[i].value, nil
	}
	s, isSequence := sequenceOf(owner)
	if !isSequence {
		return nil, raisef("TypeError", "%s has no items to take by a key", typeName(owner))
	}
	if b, isSlice := key.(sliceBounds); isSlice {
		indexes, err := b.indexes(s.length)
		return s.of(indexes), err
	}
	i, err := index(owner, s.length, key)
	if err != nil {
		return nil, err
	}
	return s.at(i), nil
}

func (m *machine) setItem(owner, key, v any) error {
	switch owner := owner.(type) {
	case Settable:
		x := exporter{leaf: m.forHost}
		v = x.export(v)
		if x.err != nil {
			return x.err
		}
		return owner.Set(See(key).Value, v)
	case *dict:
		if !owner.isSet {
			return m.store(owner, key, v)
		}
	case *list:
		if b, isSlice := key.(sliceBounds); isSlice {
			return m.setSlice(owner, b, v)
		}
		i, err := index(owner, len(owner.items), key)
		if err == nil {
			owner.items[i] = v
		}
		return err
	}
	return raisef("TypeError", "item %s of %s cannot be assigned", repr(key), typeName(owner))
}

func (m *machine) setSlice(l *list, b sliceBounds, v any) error {
	items, err := m.drain(v)
	var indexes intRange
	if err == nil {
		indexes, err = b.indexes(len(l.items))
	}
	switch {
	case err != nil:
		return err
	case len(l.items)+len(items) > 2*maxItems:
		return errTooLarge
	case indexes.step == 1:
		l.items = slices.Concat(l.items[:indexes.start], items, l.items[indexes.start+indexes.count:])
		return nil
	case int64(len(items)) != indexes.count:
		return raisef("ValueError", "%d items cannot be assigned to a slice of %d", len(items), indexes.count)
	}
	for i, item := range items {
		l.items[indexes.start+int64(i)*indexes.step] = item
	}
	return nil
}

func (m *machine) deleteItem(owner, key any) error {
	if d, isDict := owner.(*dict); isDict && !d.isSet {
		_, err := m.take(d, key)
		return err
	}
	l, isList := owner.(*list)
	if !isList {
		return raisef("TypeError", "item %s of %s cannot be deleted", repr(key), typeName(owner))
	}
	b, isSlice := key.(sliceBounds)
	if !isSlice {
		i, err := index(owner, len(l.items), key)
		if err == nil {
			l.items = slices.Delete(l.items, i, i+1)
		}
		return err
	}
	indexes, err := b.indexes(len(l.items))
	var kept []any
	for i, item := range l.items {
		if !indexes.holds(int64(i)) {
			kept = append(kept, item)
		}
	}
	l.items = kept
	return err
}

func (n intRange) holds(x int64) bool {
	return n.count > 0 && (x-n.start)%n.step == 0 && 0 <= (x-n.start)/n.step && (x-n.start)/n.step < n.count
}
