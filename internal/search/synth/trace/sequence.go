package trace

import (
	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// iterable returns a value that Starlark can iterate in place of v, which
// differs from it only for a table with symbolic keys.
func (m *Machine) iterable(v starlark.Value) starlark.Value {
	switch v.(type) {
	case *starlark.Dict, *starlark.Set:
		m.seeOrder(v)
		if m.tracing && m.symbolicKeys[v] != nil {
			return m.keys(v)
		}
	}
	return v
}

func (m *Machine) iterate(v starlark.Value) starlark.Iterator {
	items := starlark.Iterate(m.iterable(v))
	require(items != nil)
	return items
}

// items returns all that iterating a value gives. The caller may not change them.
func (m *Machine) items(v starlark.Value) (all starlark.Tuple) {
	if tuple, ok := v.(starlark.Tuple); ok {
		return tuple
	}
	items := m.iterate(v)
	var item starlark.Value
	for items.Next(&item) {
		m.step()
		all = append(all, item)
	}
	items.Done()
	return all
}

func (m *Machine) length(v starlark.Value) starlark.Value {
	if !m.tracing {
		n := starlark.Len(v)
		require(n >= 0)
		return starlark.MakeInt(n)
	}
	n := starlark.Len(shallow(v))
	var last *term.Term
	switch v := v.(type) {
	case *opaque:
		return m.unfollowed(starlark.Tuple{v}, func(v starlark.Tuple) (starlark.Value, error) {
			return starlark.Universe["len"].(*starlark.Builtin).CallInternal(nil, v, nil)
		})
	case *symbolicText:
		last = v.cells[n-1]
	case *starlark.List, starlark.Tuple, indexedView:
		if n > 0 {
			last = singleTerm(v.(starlark.Indexable).Index(n - 1))
		}
	}
	require(n >= 0)
	if last == nil || last.Var < 0 {
		return starlark.MakeInt(n)
	}
	return intOf(m.Terms.Length(n, last.Var))
}

// singleTerm returns the term of a symbolic integer, boolean or byte, or nil.
func singleTerm(v starlark.Value) *term.Term {
	switch v := v.(type) {
	case symbolicInt:
		return v.Term
	case symbolicBool:
		return v.Term
	case *symbolicText:
		if len(v.cells) == 1 {
			return v.cells[0]
		}
	}
	return nil
}

func (m *Machine) index(x, i starlark.Value) starlark.Value {
	if s, ok := x.(starlark.String); ok && !m.tracing {
		return singleBytes()[s[m.offset(i, len(s))]][0]
	}
	if dict, ok := x.(*starlark.Dict); ok {
		item, found, err := dict.Get(m.key(dict, i))
		require(found && err == nil)
		return item
	}
	if _, ok := x.(*opaque); ok {
		x = m.concretised(x)
	}
	if n, ok := i.(symbolicInt); ok && n.Var != term.NoVar && !n.Pinned {
		if item := m.selectFrom(x, n.Term); item != nil {
			return item
		}
	}
	if t, ok := asText(x); ok {
		at := m.offset(i, len(t.s))
		return t.slice(at, at+1).value()
	}
	sequence, ok := x.(starlark.Indexable)
	require(ok)
	return sequence.Index(m.offset(i, sequence.Len()))
}

// offset returns the item that an index names among length items.
func (m *Machine) offset(i starlark.Value, length int) int {
	if m.tracing {
		i = m.position(i, length)
	}
	at, err := starlark.AsInt32(i)
	if at < 0 {
		at += length
	}
	require(err == nil && at >= 0 && at < length)
	return at
}

// selectFrom reads a constant text, or a table of integers or of booleans, at
// a symbolic index without a path for each. It returns nil if x is none of those.
func (m *Machine) selectFrom(x starlark.Value, i *term.Term) starlark.Value {
	const largestTable = 1024
	sequence, ok := x.(starlark.Indexable)
	if !ok || sequence.Len() <= 0 || sequence.Len() > largestTable {
		return nil
	}
	if list, ok := x.(*starlark.List); ok && m.program.tables[list] != nil {
		if !m.branch(m.Terms.Between(i, 0, int64(list.Len()-1))) {
			return nil
		}
		return intOf(m.Terms.Unary(term.Select, i, m.program.tables[list]))
	}
	t, isText := asText(x)
	_, isBools := sequence.Index(0).(starlark.Bool)
	table := make([]starlark.Int, sequence.Len())
	m.check(m.meter.Allocate(itemBytes * int64(len(table))))
	for at := range table {
		if isText {
			table[at] = starlark.MakeInt(int(t.s[at]))
		} else if holds, ok := sequence.Index(at).(starlark.Bool); ok && isBools {
			table[at] = m.Terms.Bool(bool(holds)).Value
		} else if table[at], ok = sequence.Index(at).(starlark.Int); !ok || isBools {
			return nil
		}
	}
	if !m.branch(m.Terms.Between(i, 0, int64(len(table)-1))) {
		return nil
	}
	item := m.Terms.Unary(term.Select, i, &term.Lookup{Table: table})
	switch {
	case isText:
		return textOf(t.isBytes, item).value()
	case isBools:
		return boolOf(m.op(term.Eq, item, m.Terms.Int(1)))
	}
	return intOf(item)
}

// integersOf returns a list as a table, or nil if it holds anything but integers.
func integersOf(list *starlark.List) *term.Lookup {
	lookup := new(term.Lookup)
	for item := range list.Elements() {
		n, ok := item.(starlark.Int)
		if !ok {
			return nil
		}
		lookup.Table = append(lookup.Table, n)
	}
	return lookup
}

func (m *Machine) setIndex(x, i, item starlark.Value) {
	switch x := x.(type) {
	case *starlark.Dict:
		m.check(x.SetKey(m.newKey(x, i), item))
	case *starlark.List:
		m.check(x.SetIndex(m.offset(i, x.Len()), item))
	default:
		panic(Failed)
	}
}

func (m *Machine) slice(x, lo, hi, stride starlark.Value) starlark.Value {
	if _, ok := x.(*opaque); ok {
		x = m.concretised(x)
	}
	sequence, ok := shallow(x).(starlark.Sliceable)
	require(ok)
	step := 1
	if stride != starlark.None {
		var err error
		step, err = starlark.AsInt32(m.pinned(stride))
		require(err == nil && step != 0)
	}
	start, end := m.bounds(lo, hi, step, sequence.Len())
	if t, ok := asText(x); ok && step == 1 {
		return t.slice(start, end).value()
	} else if ok && t.cells != nil {
		var bytes []text
		for at := start; (end-at)*step > 0; at += step {
			bytes = append(bytes, t.slice(at, at+1))
		}
		return m.concatenate(t.isBytes, bytes...).value()
	}
	part := sequence.Slice(start, end, step)
	m.check(m.meter.Made(part))
	return part
}

// bounds clamps the ends of a slice as Starlark does.
func (m *Machine) bounds(lo, hi starlark.Value, step, length int) (start, end int) {
	bound := func(v starlark.Value, fallback, least, most int) int {
		if v == starlark.None {
			return fallback
		}
		at, err := starlark.AsInt32(m.position(v, length))
		m.check(err)
		if at < 0 {
			at += length
		}
		return min(max(at, least), most)
	}
	if step > 0 {
		start, end = bound(lo, 0, 0, length), bound(hi, length, 0, length)
		return start, max(start, end)
	}
	start, end = bound(lo, length-1, -1, length-1), bound(hi, -1, -1, length-1)
	return max(start, end), end
}
