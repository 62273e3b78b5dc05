package trace

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// character is one code point of a string, or one byte that is not UTF-8.
type character struct {
	code       *term.Term
	start, end int
	invalid    bool
}

// utf8Forms gives, for each length from 2, the first bytes that announce it and
// the code points that it may encode.
var utf8Forms = [...]struct {
	lead, lastLead int64
	codes          term.Lookup
}{
	{0xc0, 0xdf, term.Lookup{Members: []term.Range{{Lo: 0x80, Hi: 0x7ff}}}},
	{0xe0, 0xef, term.Lookup{Members: []term.Range{{Lo: 0x800, Hi: 0xd7ff}, {Lo: 0xe000, Hi: 0xffff}}}},
	{0xf0, 0xf7, term.Lookup{Members: []term.Range{{Lo: 0x10000, Hi: unicode.MaxRune}}}},
}

const (
	continuation = 0x80
	payload      = 0x40
)

var ascii = &term.Lookup{Members: []term.Range{{Lo: 0, Hi: unicode.MaxASCII}}}

func (m *Machine) in(t *term.Term, set *term.Lookup) *term.Term {
	return m.Terms.Unary(term.In, t, set)
}

func (m *Machine) decodeRune(t text, at int) character {
	first := m.byteAt(t, at)
	if m.branch(m.in(first, ascii)) {
		return character{code: first, start: at, end: at + 1}
	}
	for i := range utf8Forms {
		form, end := &utf8Forms[i], at+i+2
		if end > len(t.s) || !m.branch(m.Terms.Between(first, form.lead, form.lastLead)) {
			continue
		}
		code, continued := m.op(term.Sub, first, m.Terms.Int(int(form.lead))), m.Terms.Bool(true)
		for next := at + 1; next < end; next++ {
			b := m.byteAt(t, next)
			continued = m.op(term.And, continued, m.Terms.Between(b, continuation, continuation+payload-1))
			code = m.op(term.Add, m.op(term.Mul, code, m.Terms.Int(payload)), m.op(term.Sub, b, m.Terms.Int(continuation)))
		}
		if m.branch(continued) && m.branch(m.in(code, &form.codes)) {
			return character{code: code, start: at, end: end}
		}
		break
	}
	return character{m.Terms.Int(utf8.RuneError), at, at + 1, true}
}

func (m *Machine) characters(t text) (all []character) {
	for at := 0; at < len(t.s); at = all[len(all)-1].end {
		m.step()
		all = append(all, m.decodeRune(t, at))
	}
	return all
}

// textIn returns a character of t, with U+FFFD for an invalid one.
func (c character) textIn(t text) text {
	if c.invalid {
		return text{s: string(utf8.RuneError)}
	}
	return t.slice(c.start, c.end)
}

// encodeRune is chr.
func (m *Machine) encodeRune(code *term.Term) text {
	if m.branch(m.in(code, ascii)) {
		return textOf(false, code)
	}
	for i := range utf8Forms {
		form := &utf8Forms[i]
		if m.branch(m.in(code, &form.codes)) {
			cells := make([]*term.Term, i+2)
			for at := len(cells) - 1; at > 0; at-- {
				cells[at] = m.op(term.Add, m.op(term.Mod, code, m.Terms.Int(payload)), m.Terms.Int(continuation))
				code = m.op(term.Div, code, m.Terms.Int(payload))
			}
			cells[0] = m.op(term.Add, code, m.Terms.Int(int(form.lead)))
			return textOf(false, cells...)
		}
	}
	require(m.branch(m.Terms.Between(code, 0, unicode.MaxRune)))
	return text{s: string(utf8.RuneError)}
}

func (m *Machine) ord(t text) starlark.Value {
	require(t.s != "" && (!t.isBytes || len(t.s) == 1))
	switch {
	case t.isBytes && t.cells == nil:
		return starlark.MakeInt(int(t.s[0]))
	case t.isBytes:
		return intOf(m.byteAt(t, 0))
	case t.cells == nil:
		r, size := utf8.DecodeRuneInString(t.s)
		require(size == len(t.s))
		return starlark.MakeInt(int(r))
	}
	c := m.decodeRune(t, 0)
	require(c.end == len(t.s))
	return intOf(c.code)
}

func runeClass(holds func(rune) bool) func() *term.Lookup {
	return sync.OnceValue(func() *term.Lookup {
		set := new(term.Lookup)
		for r := range rune(unicode.MaxRune + 1) {
			if holds(r) {
				set.Include(int64(r))
			}
		}
		return set
	})
}

var (
	digits         = runeClass(unicode.IsDigit)
	letters        = runeClass(unicode.IsLetter)
	spaces         = runeClass(unicode.IsSpace)
	letterOrDigits = runeClass(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
)

// plainTextMethod follows a method that was given no arguments, or returns nil.
func (m *Machine) plainTextMethod(t text, method *starlark.Builtin) starlark.Value {
	switch name := method.Name(); name {
	case "elems", "elem_ords", "codepoints", "codepoint_ords":
		return m.view(t, method)
	case "isdigit":
		return m.allIn(t, digits())
	case "isalpha":
		return m.allIn(t, letters())
	case "isalnum":
		return m.allIn(t, letterOrDigits())
	case "isspace":
		return m.allIn(t, spaces())
	case "lower", "upper":
		return m.changeCase(t, name == "upper")
	case "islower", "isupper":
		return m.hasCase(t, name == "isupper")
	case "strip", "lstrip", "rstrip":
		return m.stripSpaces(t, name)
	case "split", "rsplit":
		return listOf(m.fields(t))
	case "splitlines":
		lines := m.split(t, text{s: "\n"}, -1)
		last := len(lines) - 1
		if lines[last].s == "" {
			lines = lines[:last]
		}
		return listOf(lines)
	}
	return nil
}

func (m *Machine) view(t text, method *starlark.Builtin) starlark.Value {
	v := &view{concrete: m.checked(method.CallInternal(&m.thread, nil, nil))}
	m.check(m.meter.Allocate(int64(len(t.s)) * itemBytes))
	switch name := method.Name(); name {
	case "codepoints", "codepoint_ords":
		for _, c := range m.characters(t) {
			if name == "codepoints" {
				v.items = append(v.items, c.textIn(t).value())
			} else {
				v.items = append(v.items, intOf(c.code))
			}
		}
	default:
		for i := range len(t.s) {
			if name == "elems" && !t.isBytes {
				v.items = append(v.items, t.slice(i, i+1).value())
			} else {
				v.items = append(v.items, intOf(m.byteAt(t, i)))
			}
		}
	}
	if _, ok := v.concrete.(starlark.Indexable); ok {
		return indexedView{v}
	}
	return v
}

func (m *Machine) allIn(t text, class *term.Lookup) starlark.Value {
	for at := 0; at < len(t.s); {
		c := m.decodeRune(t, at)
		at = c.end
		if at == len(t.s) {
			return boolOf(m.in(c.code, class))
		} else if !m.branch(m.in(c.code, class)) {
			break
		}
	}
	return starlark.False
}

func (m *Machine) isLetter(code *term.Term, upper bool) *term.Term {
	if upper {
		return m.Terms.Between(code, 'A', 'Z')
	}
	return m.Terms.Between(code, 'a', 'z')
}

// caseless returns the characters of a text that has none whose case is beyond ASCII's.
func (m *Machine) caseless(t text) ([]character, bool) {
	all := m.characters(t)
	return all, !slices.ContainsFunc(all, func(c character) bool { return c.end-c.start > 1 })
}

func (m *Machine) changeCase(t text, toUpper bool) starlark.Value {
	all, ok := m.caseless(t)
	if !ok {
		return nil
	}
	shift := 'a' - 'A'
	if toUpper {
		shift = -shift
	}
	parts := make([]text, len(all))
	for i, c := range all {
		parts[i] = c.textIn(t)
		if !c.invalid {
			parts[i] = textOf(false, m.op(term.Add, c.code, m.op(term.Mul, m.isLetter(c.code, !toUpper), m.Terms.Int(int(shift)))))
		}
	}
	return m.concatenate(false, parts...).value()
}

func (m *Machine) hasCase(t text, upper bool) starlark.Value {
	all, ok := m.caseless(t)
	if !ok {
		return nil
	}
	some, other := m.Terms.Bool(false), m.Terms.Bool(false)
	for _, c := range all {
		some = m.op(term.Or, some, m.isLetter(c.code, upper))
		// Changing the case would also replace an invalid byte.
		other = m.op(term.Or, m.op(term.Or, other, m.Terms.Bool(c.invalid)), m.isLetter(c.code, !upper))
	}
	return boolOf(m.op(term.And, some, m.Terms.Not(other)))
}

func (m *Machine) isSpace(c character) bool { return m.branch(m.in(c.code, spaces())) }

func (m *Machine) stripSpaces(t text, name string) starlark.Value {
	all := m.characters(t)
	start, end := stripped(name, len(all), func(i int) bool { return m.isSpace(all[i]) })
	if start == end {
		return starlark.String("")
	}
	return t.slice(all[start].start, all[end-1].end).value()
}

func (m *Machine) fields(t text) (fields []text) {
	start := 0
	for _, c := range append(m.characters(t), character{code: m.Terms.Int(' '), start: len(t.s)}) {
		if m.isSpace(c) {
			if start < c.start {
				fields = append(fields, t.slice(start, c.start))
			}
			start = c.end
		}
	}
	return fields
}
