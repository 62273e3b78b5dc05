package cfunc

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// Turn is held by whichever thread is running the spec's steps, and is released only while a call is inside C. A
// library may call back from several threads at once, and each callback waits for it.
var Turn sync.Mutex

// trampoline is an address that C can call. A process can make only a few and cannot free them, so they are reused.
type trampoline struct {
	address uintptr
	target  func([]Word) Word
}

var trampolines = map[reflect.Type][]*trampoline{}

// Callback returns a pointer of type t that leads to target until the memory is released.
func (m *Memory) Callback(t Type, target func(args []Word) Word) (_ Word, err error) {
	in := make([]reflect.Type, len(t.Parts)-1)
	for i := range in {
		in[i] = t.Parts[i+1].goType()
	}
	// Windows requires a pointer-sized result, which can carry any integer.
	signature := reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[uintptr]()}, false)
	defer func() {
		// purego panics to refuse a signature, such as one with a float on Windows, or one callback too many.
		refusal := recover()
		if refusal != nil {
			err = fmt.Errorf("the callback `%s` cannot be made: %v", t.Name, refusal)
		}
	}()
	lent := idleTrampoline(signature)
	lent.target = func(raw []Word) Word {
		for i := range raw {
			raw[i].Type = t.Parts[i+1].Scalar
		}
		return target(raw)
	}
	m.trampolines = append(m.trampolines, lent)
	return Word{Pointer, uint64(lent.address)}, nil
}

func idleTrampoline(signature reflect.Type) *trampoline {
	for _, old := range trampolines[signature] {
		if old.target == nil {
			return old
		}
	}
	made := &trampoline{}
	made.address = purego.NewCallback(reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		Turn.Lock()
		defer Turn.Unlock()
		args, result := make([]Word, len(in)), Word{}
		for i, arg := range in {
			// Only a float's width matters here; the target knows the types.
			args[i] = wordOf(&kinds.CType{Bits: arg.Type().Bits()}, arg)
		}
		if made.target != nil {
			result = made.target(args)
		}
		if result.Type != nil {
			result.bits = uint64(result.Int()) // Apple silicon expects a narrow result to be widened.
		}
		return []reflect.Value{reflect.ValueOf(uintptr(result.bits))}
	}).Interface())
	trampolines[signature] = append(trampolines[signature], made)
	return made
}
