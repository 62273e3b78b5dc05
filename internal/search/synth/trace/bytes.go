package trace

import (
	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

var asciiClasses = map[string]*term.Lookup{
	"isdigit": {Members: []term.Range{{Lo: '0', Hi: '9'}}},
	"isalpha": {Members: []term.Range{{Lo: 'A', Hi: 'Z'}, {Lo: 'a', Hi: 'z'}}},
	"isalnum": {Members: []term.Range{{Lo: '0', Hi: '9'}, {Lo: 'A', Hi: 'Z'}, {Lo: 'a', Hi: 'z'}}},
	"isspace": {Members: []term.Range{{Lo: '\t', Hi: '\r'}, {Lo: ' ', Hi: ' '}}},
}

// bytesMethod follows a method of bytes, or a string's encode, or returns nil.
func (m *Machine) bytesMethod(t text, method *starlark.Builtin, args starlark.Tuple) starlark.Value {
	switch name := method.Name(); {
	case len(args) > 0:
	case name == "elems":
		return m.textMethod(t, method, args)
	case name == "encode":
		return retyped(t.value(), true)
	case name == "decode":
		for _, c := range m.characters(t) {
			require(!c.invalid)
		}
		return retyped(t.value(), false)
	case asciiClasses[name] != nil:
		all := m.Terms.Bool(t.s != "")
		for i := range len(t.s) {
			all = m.op(term.And, all, m.in(m.byteAt(t, i), asciiClasses[name]))
		}
		return boolOf(all)
	default:
		return nil
	}
	followed := true
	converted := model.MapTexts(args, func(v starlark.Value) starlark.Value {
		arg, ok := asText(v)
		followed = followed && ok && arg.isBytes
		return retyped(v, false)
	})
	if !followed || !t.isBytes || method.Name() == "elems" {
		return nil
	}
	t.isBytes = false
	result := m.textMethod(t, method, converted.(starlark.Tuple))
	return model.MapTexts(result, func(v starlark.Value) starlark.Value { return retyped(v, true) })
}

// retyped returns the same bytes as bytes, or as a string.
func retyped(v starlark.Value, isBytes bool) starlark.Value {
	t, _ := asText(v)
	t.isBytes = isBytes
	return t.value()
}
