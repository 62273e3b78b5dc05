package trace

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// textMethod follows a method of a string or bytes, and returns nil for a call
// that it cannot follow or that is malformed.
func (m *Machine) textMethod(t text, method *starlark.Builtin, args starlark.Tuple) starlark.Value {
	name := method.Name()
	if name == "join" && len(args) == 1 {
		return m.join(t, args[0])
	}
	_, tainted := m.lower(args)
	if !tainted && t.cells == nil {
		return nil
	}
	if len(args) == 0 {
		return m.plainTextMethod(t, method)
	}
	if (name == "startswith" || name == "endswith") && len(args) <= 3 {
		return m.hasAffix(t, name == "endswith", args)
	}
	part, ok := asString(args[0])
	if !ok || part.s == "" {
		return nil
	}
	switch name {
	case "find", "index", "rfind", "rindex", "count":
		return m.locate(t, name, part, args[1:])
	case "split", "rsplit":
		return m.splitMethod(t, name == "rsplit", part, args[1:])
	case "replace":
		return m.replace(t, part, args[1:])
	}
	if len(args) > 1 {
		return nil
	}
	switch name {
	case "partition", "rpartition":
		return m.partition(t, name == "rpartition", part)
	case "strip", "lstrip", "rstrip":
		return m.stripBytes(t, name, part)
	case "removeprefix":
		if m.branch(m.affix(t, false, part)) {
			t = t.from(len(part.s))
		}
	case "removesuffix":
		if m.branch(m.affix(t, true, part)) {
			t = t.slice(0, len(t.s)-len(part.s))
		}
	default:
		return nil
	}
	return t.value()
}

func asString(v starlark.Value) (text, bool) {
	t, ok := asText(v)
	return t, ok && !t.isBytes
}

func listOf(pieces []text) *starlark.List {
	items := make([]starlark.Value, len(pieces))
	for i, piece := range pieces {
		items[i] = piece.value()
	}
	return starlark.NewList(items)
}

func (m *Machine) join(separator text, sequence starlark.Value) starlark.Value {
	var pieces []text
	for _, item := range m.items(sequence) {
		piece, ok := asString(item)
		if !ok {
			return nil
		}
		pieces = append(pieces, piece)
	}
	return m.interleave(pieces, separator)
}

func (m *Machine) interleave(pieces []text, separator text) starlark.Value {
	var parts []text
	for i, piece := range pieces {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, piece)
	}
	return m.concatenate(false, parts...).value()
}

func (m *Machine) affix(t text, atEnd bool, part text) *term.Term {
	if len(t.s) < len(part.s) {
		m.hint(t, part.s)
	}
	if atEnd {
		return m.matchAt(t, len(t.s)-len(part.s), part)
	}
	return m.matchAt(t, 0, part)
}

func (m *Machine) hasAffix(t text, atEnd bool, args starlark.Tuple) starlark.Value {
	choices, ok := args[0].(starlark.Tuple)
	if !ok {
		choices = args[:1]
	}
	t = t.slice(m.bounds(optional(args, 1), optional(args, 2), 1, len(t.s)))
	found := m.Terms.Bool(false)
	for _, choice := range choices {
		part, ok := asString(choice)
		if !ok {
			return nil
		}
		found = m.op(term.Or, found, m.affix(t, atEnd, part))
	}
	return boolOf(found)
}

// search returns the offset of the first or last occurrence of part, or -1.
func (m *Machine) search(t, part text, backward bool) int {
	last := len(t.s) - len(part.s)
	for i := 0; i <= last; i++ {
		at := i
		if backward {
			at = last - i
		}
		if m.branch(m.matchAt(t, at, part)) {
			return at
		}
	}
	m.hint(t, t.s+part.s)
	return -1
}

func (m *Machine) locate(t text, name string, part text, limits starlark.Tuple) starlark.Value {
	if len(limits) > 2 {
		return nil
	}
	start, end := m.bounds(optional(limits, 0), optional(limits, 1), 1, len(t.s))
	t = t.slice(start, end)
	if name == "count" {
		return starlark.MakeInt(len(m.split(t, part, -1)) - 1)
	}
	at := m.search(t, part, name[0] == 'r')
	if at < 0 {
		require(strings.HasSuffix(name, "find"))
		return starlark.MakeInt(-1)
	}
	return starlark.MakeInt(start + at)
}

// split cuts t at the first most separators, or at all if most is negative.
func (m *Machine) split(t, separator text, most int) (pieces []text) {
	for len(pieces) != most {
		at := m.search(t, separator, false)
		if at < 0 {
			break
		}
		pieces, t = append(pieces, t.slice(0, at)), t.from(at+len(separator.s))
	}
	return append(pieces, t)
}

// most reads an optional last argument that limits a count.
func (m *Machine) most(rest starlark.Tuple) (n int, ok bool) {
	if len(rest) != 1 {
		return -1, len(rest) == 0
	}
	n, err := starlark.AsInt32(m.pinned(rest[0]))
	return n, err == nil
}

func (m *Machine) splitMethod(t text, fromRight bool, separator text, rest starlark.Tuple) starlark.Value {
	most, ok := m.most(rest)
	if !ok {
		return nil
	}
	if !fromRight || most < 0 {
		return listOf(m.split(t, separator, most))
	}
	pieces := m.split(t, separator, -1)
	joined := len(pieces) - most
	if joined > 1 {
		head, _ := asText(m.interleave(pieces[:joined], separator))
		pieces = slices.Replace(pieces, 0, joined, head)
	}
	return listOf(pieces)
}

func (m *Machine) replace(t, old text, rest starlark.Tuple) starlark.Value {
	replacement, ok := asString(optional(rest, 0))
	if !ok {
		return nil
	}
	most, ok := m.most(rest[1:])
	if !ok {
		return nil
	}
	return m.interleave(m.split(t, old, most), replacement)
}

func (m *Machine) partition(t text, fromRight bool, separator text) starlark.Value {
	nothing := starlark.String("")
	switch at := m.search(t, separator, fromRight); {
	case at >= 0:
		return starlark.Tuple{t.slice(0, at).value(), separator.value(), t.from(at + len(separator.s)).value()}
	case fromRight:
		return starlark.Tuple{nothing, nothing, t.value()}
	}
	return starlark.Tuple{t.value(), nothing, nothing}
}

// stripBytes strips a constant set of ASCII characters.
func (m *Machine) stripBytes(t text, name string, chars text) starlark.Value {
	if chars.cells != nil || strings.ContainsFunc(chars.s, func(r rune) bool { return r > 0x7f }) {
		return nil
	}
	set := bytesOf(chars.s)
	start, end := stripped(name, len(t.s), func(i int) bool { return m.branch(m.Terms.Unary(term.In, m.byteAt(t, i), set)) })
	return t.slice(start, end).value()
}

// stripped returns which of count items strip, lstrip or rstrip keeps.
func stripped(name string, count int, drops func(i int) bool) (start, end int) {
	for name != "rstrip" && start < count && drops(start) {
		start++
	}
	for end = count; name != "lstrip" && end > start && drops(end-1); {
		end--
	}
	return start, end
}
