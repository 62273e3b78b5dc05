package trace

import (
	"sync"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// toText follows str(x) and bytes(x), or returns nil.
func (m *Machine) toText(x starlark.Value, isBytes bool) starlark.Value {
	if t, ok := asText(x); ok {
		if t.isBytes == isBytes {
			return x
		}
		var parts []text
		for _, c := range m.characters(t) {
			parts = append(parts, c.textIn(t))
		}
		return m.concatenate(isBytes, parts...).value()
	}
	if !isBytes {
		return nil
	}
	var cells []*term.Term
	for _, item := range m.items(x) {
		n := m.intTerm(item)
		if n == nil {
			return nil
		}
		require(m.branch(m.Terms.Between(n, 0, 255)))
		cells = append(cells, n)
	}
	return textOf(true, cells...).value()
}

// toInt follows int(x) and int(x, base), or returns nil.
func (m *Machine) toInt(args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	var x, base starlark.Value
	if starlark.UnpackArgs("int", args, kwargs, "x", &x, "base?", &base) != nil {
		return nil
	}
	switch x := x.(type) {
	case symbolicInt, symbolicBool:
		if base == nil {
			return intOf(singleTerm(x))
		}
	case *symbolicText:
		radix := 10
		if base != nil {
			radix, _ = starlark.AsInt32(m.pinned(base))
		}
		if !x.isBytes && radix >= 2 && radix <= len(digitNames) {
			return m.parseInt(x.text, radix)
		}
	}
	return nil
}

const digitNames = "0123456789abcdefghijklmnopqrstuvwxyz"

// digitValues gives each byte's value as a digit, and a value past all for the rest.
var digitValues = sync.OnceValue(func() *term.Lookup {
	table := make([]starlark.Int, 256)
	for b := range table {
		table[b] = starlark.MakeInt(len(digitNames))
	}
	for n, b := range []byte(digitNames) {
		table[b] = starlark.MakeInt(n)
		if b >= 'a' {
			table[b-'a'+'A'] = table[b]
		}
	}
	return &term.Lookup{Table: table}
})

func (m *Machine) parseInt(t text, radix int) starlark.Value {
	negative := m.branch(m.matchAt(t, 0, text{s: "-"}))
	if negative || m.branch(m.matchAt(t, 0, text{s: "+"})) {
		t = t.from(1)
	}
	prefix := map[int]string{2: "bB", 8: "oO", 16: "xX"}[radix]
	if prefix != "" && len(t.s) > 2 && m.branch(m.op(term.And, m.matchAt(t, 0, text{s: "0"}), m.in(m.byteAt(t, 1), bytesOf(prefix)))) {
		t = t.from(2)
	}
	require(t.s != "")
	total := m.Terms.Int(0)
	for i := range len(t.s) {
		digit := m.op(term.Sub, m.byteAt(t, i), m.Terms.Int('0'))
		if radix > 10 {
			digit = m.Terms.Unary(term.Select, m.byteAt(t, i), digitValues())
		}
		require(m.branch(m.Terms.Between(digit, 0, int64(radix-1))))
		total = m.op(term.Add, m.op(term.Mul, total, m.Terms.Int(radix)), digit)
	}
	m.noteNumeral(t, radix, total)
	if negative {
		total = m.op(term.Sub, m.Terms.Int(0), total)
	}
	return intOf(total)
}
