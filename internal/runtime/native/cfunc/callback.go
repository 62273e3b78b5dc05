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

// maxCallbacks is how many trampolines purego, and Go on Windows, can make. None can be freed.
const maxCallbacks = 2000

// trampoline is an address that C can call.
type trampoline struct {
	address   uintptr
	signature reflect.Type
	// name is that of the type which it was last lent as. target is nil once that loan has ended.
	name   string
	target func([]Word) Word
}

var (
	// idleTrampolines has, for each signature, those that are not lent, the longest idle first.
	idleTrampolines = map[reflect.Type][]*trampoline{}
	madeTrampolines int
	// lateCall says that C has called an idle trampoline. The next call to return fails with it.
	lateCall error
)

// Callback returns a pointer of type t that leads to target until the memory is released.
func (m *Memory) Callback(t Type, target func(args []Word) Word) (Word, error) {
	in := make([]reflect.Type, len(t.Parts)-1)
	for i := range in {
		in[i] = t.Parts[i+1].goType()
	}
	// Windows requires a pointer-sized result, which can carry any integer.
	lent, err := idleTrampoline(reflect.FuncOf(in, []reflect.Type{reflect.TypeFor[uintptr]()}, false))
	if err != nil {
		return Word{}, fmt.Errorf("the callback `%s` cannot be made: %w", t.Name, err)
	}
	lent.name, lent.target = t.Name, func(raw []Word) Word {
		for i := range raw {
			raw[i].Type = t.Parts[i+1].Scalar
		}
		return target(raw)
	}
	m.trampolines = append(m.trampolines, lent)
	return Word{Pointer, uint64(lent.address)}, nil
}

func (t *trampoline) release() {
	t.target, idleTrampolines[t.signature] = nil, append(idleTrampolines[t.signature], t)
}

// idleTrampoline reuses one as late as it can, since the library may have kept its address. Half of all that can be
// made are saved for signatures that have few.
func idleTrampoline(signature reflect.Type) (*trampoline, error) {
	const few = 50
	switch idle := idleTrampolines[signature]; {
	case madeTrampolines < maxCallbacks/2, madeTrampolines < maxCallbacks && len(idle) < few:
		return newTrampoline(signature)
	case len(idle) > 0:
		idleTrampolines[signature] = idle[1:]
		return idle[0], nil
	}
	return nil, fmt.Errorf("a process can have only %d; write one `def` outside the loop, and pass that each time", maxCallbacks)
}

func newTrampoline(signature reflect.Type) (_ *trampoline, err error) {
	defer func() {
		// purego panics to refuse a signature, such as one with a float on Windows.
		if refusal := recover(); refusal != nil {
			err = fmt.Errorf("%v", refusal)
		}
	}()
	made := &trampoline{signature: signature}
	made.address = purego.NewCallback(reflect.MakeFunc(signature, made.call).Interface())
	madeTrampolines++
	return made, nil
}

func (t *trampoline) call(in []reflect.Value) []reflect.Value {
	Turn.Lock()
	defer Turn.Unlock()
	args, result := make([]Word, len(in)), Word{}
	for i, arg := range in {
		// Only a float's width matters here; the target knows the types.
		args[i] = wordOf(&kinds.CType{Bits: arg.Type().Bits()}, arg)
	}
	if t.target != nil {
		result = t.target(args)
	} else {
		lateCall = fmt.Errorf("the library called a callback `%s` whose invariant has ended; unregister it there, or pass a new one here", t.name)
	}
	if result.Type != nil {
		result.bits = uint64(result.Int()) // Apple silicon expects a narrow result to be widened.
	}
	return []reflect.Value{reflect.ValueOf(uintptr(result.bits))}
}
