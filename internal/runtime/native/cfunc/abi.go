package cfunc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// purego passes numbers and pointers correctly, but not every struct: it ignores padding, and may split one between
// registers and the stack. So this file turns a call with structs into one with plain words that fill the same
// registers and stack slots. It follows System V for amd64, AAPCS64 and Windows x64.

const (
	slotSize       = 8
	floatRegisters = 8
	// maxInRegisters is the size of the largest struct that travels in integer registers.
	maxInRegisters = 2 * slotSize
	// maxSlots is how many integer registers and stack slots purego can fill.
	maxSlots = 32

	isWindowsX64 = runtime.GOOS == "windows" && runtime.GOARCH == "amd64"
	isSystemV    = runtime.GOOS != "windows" && runtime.GOARCH == "amd64"
	isArm64      = runtime.GOARCH == "arm64"
	isAppleArm64 = runtime.GOOS == "darwin" && isArm64
)

var (
	integerSlot = kinds.LookupCType("c_uint64")
	floatSlot   = kinds.LookupCType("c_double")
)

// floatCounter is the address of the code in floats_amd64.s, or 0 where that is not needed. Nothing says which functions
// are variadic, so every call with a float goes through it.
var floatCounter uintptr

// piece is the part of a struct that travels in one register.
type piece struct {
	offset, size int
	slot         *kinds.CType
}

// scalars lists the fields of t, and of the structs inside it, that hold a number or a pointer.
func (t Type) scalars(offset int) (all []piece) {
	if t.Scalar != nil && t.Scalar.Class == kinds.CFloat {
		return []piece{{offset, t.Scalar.Width() / 8, floatSlot}}
	}
	if t.Scalar != nil {
		return []piece{{offset, t.Scalar.Width() / 8, integerSlot}}
	}
	layout := t.goType()
	for i, part := range t.Parts {
		all = append(all, part.scalars(offset+int(layout.Field(i).Offset))...)
	}
	return all
}

// pieces splits a struct over registers. It returns nil for one that travels in memory.
func (t Type) pieces() (pieces []piece) {
	size, scalars := int(t.goType().Size()), t.scalars(0)
	isMixed := slices.ContainsFunc(scalars, func(p piece) bool { return p.slot != floatSlot || p.size != scalars[0].size })
	switch {
	case isWindowsX64 && slices.Contains([]int{1, 2, 4, 8}, size):
		return []piece{{0, size, integerSlot}}
	case isArm64 && !isMixed && len(scalars) <= 4:
		return scalars // Up to four floats of one type take a register each.
	case isWindowsX64 || size > maxInRegisters:
		return nil
	}
	for offset := 0; offset < size; offset += slotSize {
		hasInteger := slices.ContainsFunc(scalars, func(p piece) bool { return p.offset/slotSize == offset/slotSize && p.slot == integerSlot })
		slot := integerSlot
		if isSystemV && !hasInteger {
			slot = floatSlot
		}
		pieces = append(pieces, piece{offset, min(slotSize, size-offset), slot})
	}
	return pieces
}

func wordFrom(slot *kinds.CType, data []byte) Word {
	var raw [slotSize]byte
	copy(raw[:], data)
	return Word{slot, binary.LittleEndian.Uint64(raw[:])}
}

// frame is what a call puts in registers and on the stack.
type frame struct {
	integers, floats, stack []Word
	memory                  *Memory
}

func integerRegisters() int {
	switch {
	case isWindowsX64:
		return 0 // There an argument's position picks its register, so all can be listed as the stack's.
	case isSystemV:
		return 6
	}
	return 8
}

func (f *frame) addWord(w Word) {
	isFloat := w.Type.Class == kinds.CFloat
	if !isFloat {
		w.bits = uint64(w.Int())
	}
	switch {
	case isFloat && !isWindowsX64 && len(f.floats) < floatRegisters:
		f.floats = append(f.floats, Word{floatSlot, w.bits})
	case !isFloat && len(f.integers) < integerRegisters():
		f.integers = append(f.integers, Word{integerSlot, w.bits})
	default:
		f.stack = append(f.stack, Word{integerSlot, w.bits})
	}
}

func (f *frame) addStruct(s Struct) {
	pieces, floats := s.Type.pieces(), 0
	for _, p := range pieces {
		if p.slot == floatSlot {
			floats++
		}
	}
	fits := len(f.floats)+floats <= floatRegisters && len(f.integers)+len(pieces)-floats <= integerRegisters()
	switch {
	case pieces == nil && !isSystemV:
		f.addWord(f.memory.Copy(s.Bytes()).Address())
		return
	case pieces != nil && fits:
		for _, p := range pieces {
			f.addWord(wordFrom(p.slot, s.Bytes()[p.offset:][:p.size]))
		}
		return
	case isArm64 && floats > 0:
		f.floats = filled(f.floats, floatSlot, floatRegisters) // On arm64 no later argument may use the registers that are left.
	case isArm64:
		f.integers = filled(f.integers, integerSlot, integerRegisters())
	}
	for chunk := range slices.Chunk(s.Bytes(), slotSize) {
		f.stack = append(f.stack, wordFrom(integerSlot, chunk))
	}
}

func filled(registers []Word, slot *kinds.CType, count int) []Word {
	return append(registers, slices.Repeat([]Word{{Type: slot}}, count-len(registers))...)
}

// lower returns an address and plain words that C cannot tell from a call of function with args. result is where a
// returned struct goes, or nil.
func lower(function uintptr, args []Argument, result *Struct, memory *Memory) (uintptr, []Word, error) {
	words := make([]Word, 0, len(args))
	for _, arg := range args {
		if w, isWord := arg.(Word); isWord {
			words = append(words, w)
		}
	}
	hasStructArgument := len(words) < len(args)
	if (hasStructArgument || result != nil) && !isSystemV && !isWindowsX64 && !isArm64 {
		return 0, nil, errors.New("a struct can go by value only on amd64 and arm64")
	}
	isResultFirst := result != nil && result.Type.pieces() == nil && !isArm64
	if !hasStructArgument && !isResultFirst && (floatCounter == 0 || !slices.ContainsFunc(args, Argument.holdsFloat)) {
		return function, words, nil
	}

	f := frame{memory: memory}
	if isResultFirst {
		f.addWord(result.Address())
	}
	for _, arg := range args {
		switch arg := arg.(type) {
		case Word:
			f.addWord(arg)
		case Struct:
			f.addStruct(arg)
		}
	}
	room, countsFloats := maxSlots-integerRegisters(), floatCounter != 0 && len(f.floats) > 0
	if countsFloats {
		room--
	}
	switch {
	case len(f.stack) == 0 && !countsFloats:
		return function, slices.Concat(f.floats, f.integers), nil
	case isAppleArm64:
		// Apple packs the stack by its own rules, which we cannot test against its compiler.
		return 0, nil, errors.New("on Apple silicon, the arguments of a call with a struct must all fit in registers")
	case len(f.stack) > room:
		return 0, nil, fmt.Errorf("its arguments take %d bytes of the stack, and at most %d can be passed", len(f.stack)*slotSize, room*slotSize)
	case countsFloats:
		function, f.stack = floatCounter, append(filled(f.stack, integerSlot, room), Word{integerSlot, uint64(function)})
	}
	return function, slices.Concat(f.floats, filled(f.integers, integerSlot, integerRegisters()), f.stack), nil
}

// resultType returns a Go type that purego reads from the registers in which C returns a t.
func (t Type) resultType() reflect.Type {
	if t.Scalar != nil {
		return goType(t.Scalar)
	}
	var slots []reflect.Type
	for _, p := range t.pieces() {
		slots = append(slots, goType(p.slot))
	}
	switch {
	case slots == nil && isArm64:
		// The address of the result has a register of its own, which only purego can fill.
		count := (int(t.goType().Size()) + slotSize - 1) / slotSize
		return structOf([]reflect.Type{reflect.ArrayOf(count, goType(integerSlot))})
	case slots == nil:
		return goType(Pointer)
	case len(slots) == 1:
		return slots[0]
	}
	return structOf(slots)
}

// receive fills s from a value of its resultType.
func (s Struct) receive(returned reflect.Value) {
	raw, _ := binary.Append(nil, binary.LittleEndian, returned.Interface())
	pieces := s.Type.pieces()
	if pieces == nil && isArm64 {
		copy(s.Bytes(), raw)
	}
	for i, p := range pieces {
		copy(s.Bytes()[p.offset:][:p.size], raw[i*slotSize:])
	}
}
