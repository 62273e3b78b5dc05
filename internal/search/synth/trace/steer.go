package trace

import (
	"math"
	"slices"
	"strconv"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// What a run notes only to steer the search. None of it bears on a verdict.

const equals = syntax.EQL

// waive reports whether to take the sides of a checksum's comparison as equal.
func (m *Machine) waive(x, y starlark.Value) bool {
	a, b := shallow(x), shallow(y)
	if a.Type() != b.Type() || starlark.Len(a) != starlark.Len(b) {
		return false
	}
	cond := m.binary(equals, x, y)
	if !cond.Truth() {
		m.run.Waived = true
		if cond, ok := cond.(symbolicBool); ok {
			m.run.Checksums = append(m.run.Checksums, cond.Term)
		}
	}
	return true
}

// coverStored counts each of the model's own words that an assignment stores as
// a branch, since such a word is often the state of a machine.
func (m *Machine) coverStored(at site, v starlark.Value) {
	if word, ok := v.(starlark.String); ok && len(word) > 1 && m.program.words[string(word)] {
		m.coverKey(at, word)
	} else if t, ok := v.(*symbolicText); ok && len(t.s) > 1 && !t.isBytes && m.program.words[t.s] {
		m.coverKey(at, t)
	}
}

// noteMissing is hint for an empty text, which has no place in the input.
func (m *Machine) noteMissing(x, y starlark.Value) {
	if word, ok := y.(starlark.String); ok && m.tracing && x == starlark.String("") && !slices.Contains(m.run.Missing, string(word)) {
		m.run.Missing = append(m.run.Missing, string(word))
	}
}

// noteNumeral notes that a stretch of the input spells a number.
func (m *Machine) noteNumeral(t text, radix int, n *term.Term) {
	first, last, ok := m.stretch(t)
	if ok && int(last-first)+1 == len(t.s) {
		m.run.Numerals = append(m.run.Numerals, Numeral{first, last, radix, n})
	}
}

// hintFloat offers numerals at and around what a float from the input was compared with.
func (m *Machine) hintFloat(x, y starlark.Value) {
	parsed, ok := x.(*opaque)
	f, isNumber := starlark.AsFloat(shallow(y))
	if ok && isNumber && parsed.numeral != nil {
		for _, near := range []float64{f, f * 2, f / 2, -f * 2, f + 1, f - 1} {
			m.hint(parsed.numeral.text, strconv.FormatFloat(near, 'g', -1, 64))
			if math.Abs(near) < 1e15 {
				m.hint(parsed.numeral.text, strconv.FormatFloat(near, 'f', 1, 64))
			}
		}
	}
}

// floatRank numbers the floats in their order, leaving out the last bits.
func floatRank(v starlark.Value) (starlark.Int, bool) {
	const dropped = 40
	f, ok := starlark.AsFloat(v)
	return starlark.MakeInt64(int64(math.Copysign(float64(math.Float64bits(math.Abs(f))>>dropped), f))), ok
}
