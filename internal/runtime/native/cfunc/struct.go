package cfunc

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Type is the type of an argument, a result or a field. A callback is a pointer with a signature.
type Type struct {
	Name string
	// Scalar is nil for a struct.
	Scalar *kinds.CType
	// Fields are a struct's names, and Parts their types; or Parts has a callback's result and arguments.
	Fields []string
	Parts  []Type
}

// TypeOf reads what spec.CTypeOf resolved.
func TypeOf(resolved value.Value) Type {
	declared, isDeclared := resolved.(*value.Map)
	if !isDeclared {
		return Type{Name: value.Str(resolved), Scalar: kinds.LookupCType(value.Str(resolved))}
	}
	t := Type{Name: declared.Text("name")}
	for _, part := range declared.List("callback") {
		t.Scalar, t.Parts = Pointer, append(t.Parts, TypeOf(part))
	}
	for field, part := range declared.Map("struct").All() {
		t.Fields, t.Parts = append(t.Fields, field), append(t.Parts, TypeOf(part))
	}
	return t
}

// IsCallback reports whether t is a pointer to a function.
func (t Type) IsCallback() bool { return t.Scalar != nil && t.Parts != nil }

// goType lays a struct out as Go does, which is as C does on every platform that we build for.
func (t Type) goType() reflect.Type {
	if t.Scalar != nil {
		return goType(t.Scalar)
	}
	parts := make([]reflect.Type, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = part.goType()
	}
	return structOf(parts)
}

func structOf(types []reflect.Type) reflect.Type {
	fields := make([]reflect.StructField, len(types))
	for i, t := range types {
		fields[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: t}
	}
	return reflect.StructOf(fields)
}

// Struct is memory with a struct's layout.
type Struct struct {
	Block
	Type Type
}

// NewStruct returns a zeroed struct.
func (m *Memory) NewStruct(t Type) Struct { return Struct{m.Allocate(int(t.goType().Size()), nil), t} }

// StructAt returns the struct that C holds at an address.
func StructAt(address Word, t Type) Struct {
	size := int(t.goType().Size())
	return Struct{Block{unsafe.Slice((*byte)(pointerTo(address.bits)), size), size}, t}
}

// Field returns the memory of the i-th field.
func (s Struct) Field(i int) Struct {
	field := s.Type.goType().Field(i)
	return Struct{Block{s.guarded[field.Offset:], int(field.Type.Size())}, s.Type.Parts[i]}
}

// Cell returns a field that is no struct as a cell.
func (s Struct) Cell() Cell { return Cell{s.Block, s.Type.Scalar} }
