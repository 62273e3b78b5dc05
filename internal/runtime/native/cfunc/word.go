package cfunc

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"unsafe"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Word is one argument or result: a number or an address, as C holds it.
type Word struct {
	Type *kinds.CType
	bits uint64
}

// The types that mean more than their width.
var (
	String  = kinds.LookupCType("c_char_p")
	Pointer = kinds.LookupCType("c_void_p")
	boolean = kinds.LookupCType("c_bool")
)

// Number converts a number to t.
func Number(t *kinds.CType, v value.Value) (Word, error) {
	if t.Class == kinds.CFloat {
		f, err := value.Coerce("float", v) // YAML 1.1 reads 1e9 as text.
		if err != nil {
			return Word{}, fmt.Errorf("%s takes a number, not %s", t.Name, value.TypeName(v))
		}
		w := floatWord(t, f.(float64))
		_, isInteger := value.BigInt(v)
		if math.IsInf(w.Value().(float64), 0) && (isInteger || !math.IsInf(f.(float64), 0)) {
			return Word{}, fmt.Errorf("%s does not fit in %s", phrase.Brief(value.Str(v)), t.Name)
		}
		return w, nil
	}
	if truth, ok := v.(bool); ok {
		v, _ = value.Coerce("int", truth)
	}
	n, ok := value.BigInt(v)
	if !ok {
		return Word{}, fmt.Errorf("%s takes an integer, not %s", t.Name, value.TypeName(v))
	}
	switch {
	case !t.Holds(n):
		return Word{}, fmt.Errorf("%s does not fit in %s", n, t.Name)
	case t == boolean && n.Sign() != 0:
		return Word{t, 1}, nil // Compiled code takes it for granted that a bool is 0 or 1.
	case n.Sign() < 0:
		return Word{t, uint64(n.Int64())}, nil
	}
	return Word{t, n.Uint64()}, nil
}

func floatWord(t *kinds.CType, f float64) Word {
	if t.Width() == 32 {
		return Word{t, uint64(math.Float32bits(float32(f)))}
	}
	return Word{t, math.Float64bits(f)}
}

// As converts w for a parameter of type t, as C would.
func (w Word) As(t *kinds.CType) (Word, error) {
	switch {
	case t.Class == kinds.CNull:
		return Word{Type: t}, nil
	case w.Type.Class == kinds.CVoid:
		return Word{}, fmt.Errorf("a void result cannot be passed as %s", t.Name)
	case w.Type.IsPointer() && (t.Class == kinds.CFloat || t.Width() < w.Type.Width()):
		return Word{}, fmt.Errorf("a pointer does not fit in %s", t.Name)
	case w.Type.IsPointer():
		return Word{t, w.bits}, nil
	}
	return Number(t, w.Value())
}

// IsZero reports whether w is 0 or a null pointer.
func (w Word) IsZero() bool { return w.Int() == 0 }

// Int returns an integer, widened by its sign if it has one.
func (w Word) Int() int64 {
	spare := 64 - w.Type.Width()
	if w.Type.Class == kinds.CSigned {
		return int64(w.bits<<spare) >> spare
	}
	return int64(w.bits << spare >> spare)
}

// Value returns a number, the address in a `void *`, or a copy of the string
// behind a `char *`. A null pointer and a void result are nil.
func (w Word) Value() value.Value {
	class := w.Type.Class
	switch {
	case class == kinds.CVoid, w.Type.IsPointer() && w.IsZero():
		return nil
	case w.Type == boolean:
		return !w.IsZero()
	case class == kinds.CString:
		return readString(w.bits)
	case class == kinds.CFloat && w.Type.Width() == 32:
		return float64(math.Float32frombits(uint32(w.bits)))
	case class == kinds.CFloat:
		return math.Float64frombits(w.bits)
	case class != kinds.CSigned && w.Int() < 0:
		return new(big.Int).SetUint64(w.bits)
	}
	return w.Int()
}

func pointerTo(address uint64) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func readString(address uint64) value.Bytes {
	start := pointerTo(address)
	length := 0
	for length < kinds.MaxBuffer && *(*byte)(unsafe.Add(start, length)) != 0 {
		length++
	}
	return append(value.Bytes{}, unsafe.Slice((*byte)(start), length)...)
}

var (
	signedTypes = [...]reflect.Type{1: reflect.TypeFor[int8](), 2: reflect.TypeFor[int16](),
		4: reflect.TypeFor[int32](), 8: reflect.TypeFor[int64]()}
	unsignedTypes = [...]reflect.Type{1: reflect.TypeFor[uint8](), 2: reflect.TypeFor[uint16](),
		4: reflect.TypeFor[uint32](), 8: reflect.TypeFor[uint64]()}
	floatTypes = [...]reflect.Type{4: reflect.TypeFor[float32](), 8: reflect.TypeFor[float64]()}
)

// goType returns the Go type that travels as t does.
func goType(t *kinds.CType) reflect.Type {
	size := t.Width() / 8
	switch t.Class {
	case kinds.CSigned:
		return signedTypes[size]
	case kinds.CFloat:
		return floatTypes[size]
	default:
		return unsignedTypes[size]
	}
}

func (w Word) reflected() reflect.Value {
	v := reflect.New(goType(w.Type)).Elem()
	switch {
	case v.CanInt():
		v.SetInt(w.Int())
	case v.CanUint():
		v.SetUint(w.bits)
	default:
		v.SetFloat(w.Value().(float64))
	}
	return v
}

func wordOf(t *kinds.CType, v reflect.Value) Word {
	switch {
	case v.CanInt():
		return Word{t, uint64(v.Int())}
	case v.CanUint():
		return Word{t, v.Uint()}
	}
	return floatWord(t, v.Float())
}
