package trace

import (
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// text is a string or bytes. Its length is concrete; each byte may be a term.
type text struct {
	s       string
	isBytes bool
	// cells is nil, or has an entry for each byte that is nil for a constant.
	cells []*term.Term
}

func asText(v starlark.Value) (text, bool) {
	switch v := v.(type) {
	case starlark.String:
		return text{s: string(v)}, true
	case starlark.Bytes:
		return text{s: string(v), isBytes: true}, true
	case *symbolicText:
		return v.text, true
	}
	return text{}, false
}

// textOf makes a text of terms that are each from 0 to 255.
func textOf(isBytes bool, cells ...*term.Term) text {
	bytes := make([]byte, len(cells))
	for i, cell := range cells {
		n, _ := cell.Value.Int64()
		bytes[i] = byte(n)
		if cell.Var == term.NoVar {
			cells[i] = nil
		}
	}
	return text{string(bytes), isBytes, cells}
}

// singleBytes spares an allocation each time that a model indexes a text.
var singleBytes = sync.OnceValue(func() *[256][2]starlark.Value {
	var table [256][2]starlark.Value
	for b := range table {
		s := string([]byte{byte(b)})
		table[b] = [2]starlark.Value{starlark.String(s), starlark.Bytes(s)}
	}
	return &table
})

func (t text) concrete() starlark.Value {
	switch {
	case len(t.s) == 1 && t.isBytes:
		return singleBytes()[t.s[0]][1]
	case len(t.s) == 1:
		return singleBytes()[t.s[0]][0]
	case t.isBytes:
		return starlark.Bytes(t.s)
	}
	return starlark.String(t.s)
}

func (t text) isSymbolic() bool {
	return slices.ContainsFunc(t.cells, func(cell *term.Term) bool { return cell != nil })
}

func (t text) value() starlark.Value {
	if t.cells != nil && t.isSymbolic() {
		return &symbolicText{text: t}
	}
	return t.concrete()
}

func (t text) slice(start, end int) text {
	t.s = t.s[start:end]
	if t.cells != nil {
		t.cells = t.cells[start:end]
	}
	return t
}

func (t text) from(start int) text { return t.slice(start, len(t.s)) }

func (m *Machine) byteAt(t text, i int) *term.Term {
	if t.cells != nil && t.cells[i] != nil {
		return t.cells[i]
	}
	return m.Terms.Int(int(t.s[i]))
}

func (m *Machine) concatenate(isBytes bool, parts ...text) text {
	size := 0
	for _, part := range parts {
		size += len(part.s)
	}
	m.check(m.meter.Allocate(int64(size) * itemBytes))
	bytes, cells := make([]byte, 0, size), make([]*term.Term, size)
	for _, part := range parts {
		copy(cells[len(bytes):], part.cells)
		bytes = append(bytes, part.s...)
	}
	return text{string(bytes), isBytes, cells}
}

func (m *Machine) equalTexts(a, b text) *term.Term {
	if len(a.s) != len(b.s) {
		m.hint(a, b.s)
		m.hint(b, a.s)
		return m.Terms.Bool(false)
	}
	return m.matchAt(a, 0, b)
}

// matchAt returns the condition under which part stands in t at an offset.
func (m *Machine) matchAt(t text, at int, part text) *term.Term {
	if at < 0 || at+len(part.s) > len(t.s) {
		return m.Terms.Bool(false)
	}
	if t.cells == nil && part.cells == nil {
		return m.Terms.Bool(strings.HasPrefix(t.s[at:], part.s))
	}
	all := m.Terms.Bool(true)
	for i := range len(part.s) {
		all = m.op(term.And, all, m.op(term.Eq, m.byteAt(t, at+i), m.byteAt(part, i)))
	}
	return all
}

func (m *Machine) lessText(a, b text) *term.Term {
	less := m.Terms.Bool(len(a.s) < len(b.s))
	for i := min(len(a.s), len(b.s)) - 1; i >= 0; i-- {
		x, y := m.byteAt(a, i), m.byteAt(b, i)
		less = m.op(term.Or, m.op(term.Less, x, y), m.op(term.And, m.op(term.Eq, x, y), less))
	}
	return less
}

// textContains returns the condition for `x in haystack`, or nil.
func (m *Machine) textContains(haystack text, x starlark.Value) *term.Term {
	needle, ok := asText(x)
	n := m.intTerm(x)
	if n != nil && haystack.isBytes {
		require(m.branch(m.Terms.Between(n, 0, 255)))
		needle = textOf(true, n)
	} else if !ok || needle.isBytes != haystack.isBytes {
		return nil
	}
	if len(needle.s) == 1 && haystack.cells == nil {
		return m.Terms.Unary(term.In, m.byteAt(needle, 0), bytesOf(haystack.s))
	}
	found := m.Terms.Bool(false)
	for at := 0; at+len(needle.s) <= len(haystack.s); at++ {
		found = m.op(term.Or, found, m.matchAt(haystack, at, needle))
	}
	if !found.Holds() {
		m.hint(haystack, haystack.s+needle.s)
	}
	return found
}

// bytesOf returns the set of the bytes in s.
func bytesOf(s string) *term.Lookup {
	bytes := []byte(s)
	slices.Sort(bytes)
	set := new(term.Lookup)
	for _, b := range bytes {
		set.Include(int64(b))
	}
	return set
}
