package trace

import (
	"math/bits"
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// site numbers a branch of the source. Its edges are site and site+1, for
// false and true.
type site int32

func (s site) edge(taken bool) int32 {
	if taken {
		return int32(s) + 1
	}
	return int32(s)
}

func mix(a, b uint32) uint32 {
	h := (a*0x9e3779b1 ^ b) * 0x85ebca6b
	return h ^ h>>15
}

func (m *Machine) slot(edge int32) uint32 { return mix(uint32(edge), m.context) % Slots }

func (m *Machine) count(edge int32, slot uint32) {
	switch m.counts[slot] {
	case 0:
		m.run.Hits = append(m.run.Hits, Hit{Edge: edge, Slot: slot})
	case 255:
		return
	}
	m.counts[slot]++
}

func (m *Machine) cover(at site, taken bool) bool {
	edge := at.edge(taken)
	m.count(edge, m.slot(edge))
	return taken
}

// coverKey counts each key found in a global table as a branch of its own,
// since a table often stands in for a chain of ifs.
func (m *Machine) coverKey(at site, key starlark.Value) {
	hash := uint32(at)
	if t, ok := asText(key); ok {
		for i := range len(t.s) {
			hash = mix(hash, uint32(t.s[i]))
		}
	} else if n, ok := shallow(key).(starlark.Int); ok {
		small, _ := n.Int64()
		hash = mix(hash, uint32(small))
	}
	m.count(int32(at), mix(hash, 1)%Slots)
}

// measure notes how far apart two values are that a branch compares.
func (m *Machine) measure(at site, x, y starlark.Value) {
	if word, isText := y.(starlark.String); isText {
		// Any text is nearer to a word than nothing is, since the word can be put in its place.
		t, _ := asText(x)
		if len(word) > 1 {
			m.noteGap(at, 2-min(len(t.s), 1))
		}
		return
	}
	a, isInt := shallow(x).(starlark.Int)
	b, bothInts := shallow(y).(starlark.Int)
	if !isInt || !bothInts {
		a, isInt = floatRank(shallow(x))
		b, bothInts = floatRank(shallow(y))
		if !isInt || !bothInts {
			return
		}
	}
	m.noteGap(at, Distance(a, b))
}

// measureAll notes how many items keep `all([… for …])` from being true.
func (m *Machine) measureAll(at site) {
	lacking := 0
	for item := range starlark.Elements(m.built.(starlark.Iterable)) {
		if !item.Truth() {
			lacking++
		}
	}
	m.noteGap(at, lacking)
}

func (m *Machine) noteGap(at site, distance int) {
	gap := Gap{int32(at), m.line, distance}
	last := len(m.run.Gaps) - 1
	if last >= 0 && m.run.Gaps[last].Edge == gap.Edge {
		m.run.Gaps[last].Distance = min(m.run.Gaps[last].Distance, gap.Distance)
	} else if len(m.run.Gaps) < maxBranches {
		m.run.Gaps = append(m.run.Gaps, gap)
	}
}

// Distance grows with the difference of two integers: exactly while that is
// small, then by one for each doubling, and by one for each bit that the
// smaller lacks, so that a number gets nearer to a huge one as it grows.
func Distance(a, b starlark.Int) int {
	const exact = 16
	difference := a.Sub(b)
	small, fits := difference.Int64()
	if fits && -exact <= small && small <= exact {
		return int(max(small, -small))
	}
	lacking := bitLength(a) - bitLength(b)
	return exact + bitLength(difference) + max(lacking, -lacking)
}

func bitLength(n starlark.Int) int {
	if small, fits := n.Int64(); fits {
		return bits.Len64(uint64(max(small, -small)))
	}
	return n.BigInt().BitLen()
}

// decide takes a branch of the source on the truth of a value.
func (m *Machine) decide(at site, v starlark.Value) bool {
	if holds, ok := v.(starlark.Bool); ok {
		return m.cover(at, bool(holds))
	}
	if !m.tracing {
		return m.cover(at, bool(v.Truth()))
	}
	cond := m.truth(v)
	m.record(cond, at.edge(!cond.Holds()))
	return m.cover(at, cond.Holds())
}

// branch takes a decision inside a built-in operation.
func (m *Machine) branch(cond *term.Term) bool {
	m.record(cond, NoEdge)
	return cond.Holds()
}

func (m *Machine) record(cond *term.Term, other int32) {
	if cond.Op == term.Const {
		return
	}
	if len(m.run.Branches) == maxBranches {
		panic(CutOff)
	}
	m.run.Branches = append(m.run.Branches, Branch{cond, m.line, other, m.slot(other)})
}

// truth returns the condition under which a value counts as true.
func (m *Machine) truth(v starlark.Value) *term.Term {
	switch v := v.(type) {
	case symbolicBool:
		return v.Term
	case symbolicInt:
		return m.Terms.Not(m.op(term.Eq, m.intTerm(v), m.Terms.Int(0)))
	case *opaque:
		if m.Guessing {
			return m.guess(bool(v.Truth()))
		}
		m.inexact()
	}
	return m.Terms.Bool(bool(v.Truth()))
}

// holds is the truth of a value inside a built-in operation.
func (m *Machine) holds(v starlark.Value) bool {
	if !m.tracing {
		return bool(v.Truth())
	}
	return m.branch(m.truth(v))
}

// op makes a term, and ends a run that makes too many.
func (m *Machine) op(op term.Op, x, y *term.Term) *term.Term {
	if m.Terms.Count() > maxTerms {
		panic(CutOff)
	}
	return m.Terms.Binary(op, x, y)
}

func (m *Machine) inexact() {
	if m.run.Inexact == 0 {
		m.run.Inexact = max(int(m.line), 1)
	}
}

// hint notes that a stretch of the input would have matched, had it been wanted.
func (m *Machine) hint(t text, wanted string) {
	const maxHints = 1000
	first, last, ok := m.stretch(t)
	if ok && len(m.run.Hints) < maxHints {
		m.run.Hints = append(m.run.Hints, Hint{first, last, wanted})
	}
}

// stretch returns the variables with which a text starts and ends, if they are bytes of one item.
func (m *Machine) stretch(t text) (first, last int32, ok bool) {
	if len(t.cells) == 0 || t.cells[0] == nil || t.cells[len(t.cells)-1] == nil {
		return 0, 0, false
	}
	first, last = t.cells[0].Var, t.cells[len(t.cells)-1].Var
	return first, last, first >= 0 && last >= first && m.run.Vars[first].IsByte() && m.run.Vars[first].Place == m.run.Vars[last].Place
}

// pin returns an integer's value, after branches that leave it no other. They
// ask the same questions whatever the value is, so the paths still form a tree.
// Past ±limit the branches say only that, and exact is false.
func (m *Machine) pin(t *term.Term, limit int) (n int, exact bool) {
	below := func(bound int) bool { return m.branch(m.op(term.Less, t, m.Terms.Int(bound))) }
	lo, hi := 0, 1
	if below(0) {
		for lo, hi = -1, 0; below(lo); lo, hi = 2*lo, lo {
			if lo < -limit {
				return lo, false
			}
		}
	} else {
		for ; !below(hi); lo, hi = hi, 2*hi {
			if hi > limit {
				return hi, false
			}
		}
	}
	for hi-lo > 1 {
		middle := (lo + hi) / 2
		if below(middle) {
			hi = middle
		} else {
			lo = middle
		}
	}
	t.Pinned = true
	if t.Var != term.NoVar {
		m.run.Sizes = append(m.run.Sizes, t)
	}
	return lo, true
}

// pinned returns a concrete value for an integer that is used as a count.
// Other scalars are concretised.
func (m *Machine) pinned(v starlark.Value) starlark.Value {
	const largestPinned = 1 << 20
	switch n := v.(type) {
	case symbolicInt:
		if n.Var != term.NoVar && !n.Pinned {
			if _, exact := m.pin(n.Term, largestPinned); !exact {
				m.inexact()
			}
		}
		return n.Value
	case symbolicBool, *symbolicText, *opaque:
		return m.concretised(v)
	}
	return v
}

// position is pinned for an index into length items, where all that are far
// outside act alike.
func (m *Machine) position(v starlark.Value, length int) starlark.Value {
	if n, ok := v.(symbolicInt); ok && n.Var != term.NoVar && !n.Pinned {
		at, _ := m.pin(n.Term, length+1)
		return starlark.MakeInt(at)
	}
	return m.pinned(v)
}

func (m *Machine) pass(kind model.Kind, name starlark.Value, line int) {
	text, _ := starlark.AsString(m.concretised(name))
	require(text != "")
	if !slices.ContainsFunc(m.run.Markers, func(p Passed) bool { return p.Name == text }) {
		m.check(m.meter.Step(int64(len(m.run.Markers))))
		m.run.Markers = append(m.run.Markers, Passed{model.Marker{Name: text, Kind: kind, Line: line}, m.context, len(m.run.Branches)})
	}
	if kind == model.Reject && text == m.Skip {
		m.run.Skipped = true
	} else if kind == model.Reject {
		panic(Rejected)
	}
}
