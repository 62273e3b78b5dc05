package cfunc

import (
	"reflect"

	"github.com/ebitengine/purego"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// trampoline is an address that C can call. A process has few and cannot free them, so each is used again.
type trampoline struct {
	address uintptr
	target  func([]Word) Word
}

var trampolines = map[reflect.Type][]*trampoline{}

// Callback returns a pointer of type t that leads to target until the memory is released.
func (m *Memory) Callback(t Type, target func(args []Word) Word) Word {
	in := make([]reflect.Type, len(t.Parts)-1)
	for i := range in {
		in[i] = t.Parts[i+1].goType()
	}
	// Windows wants a result of a pointer's size, and any integer travels in that.
	signature := reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[uintptr]()}, false)
	lent := idleTrampoline(signature)
	lent.target = func(raw []Word) Word {
		for i := range raw {
			raw[i].Type = t.Parts[i+1].Scalar
		}
		return target(raw)
	}
	m.trampolines = append(m.trampolines, lent)
	return Word{Pointer, uint64(lent.address)}
}

func idleTrampoline(signature reflect.Type) *trampoline {
	for _, old := range trampolines[signature] {
		if old.target == nil {
			return old
		}
	}
	made := &trampoline{}
	made.address = purego.NewCallback(reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		args, result := make([]Word, len(in)), Word{}
		for i, arg := range in {
			// Only a float's width matters here; the target knows the types.
			args[i] = wordOf(&kinds.CType{Bits: arg.Type().Bits()}, arg)
		}
		if made.target != nil {
			result = made.target(args)
		}
		return []reflect.Value{reflect.ValueOf(uintptr(result.bits))}
	}).Interface())
	trampolines[signature] = append(trampolines[signature], made)
	return made
}
