package cheader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// converter turns the parser's types into this package's. It caches the structs converted so far, keyed by their first
// field.
type converter map[*cc.Field]*Struct

func (c converter) signature(function *cc.FunctionType) *Signature {
	s := &Signature{Result: c.typeOf(function.Result(), ""), IsVariadic: function.IsVariadic() || len(function.Parameters()) == 0}
	for _, parameter := range function.Parameters() {
		if parameter.Type().Kind() != cc.Void {
			s.Parameters = append(s.Parameters, Member{parameter.Name(), c.typeOf(parameter.Type().Decay(), parameter.Name())})
		}
	}
	return s
}

func (c converter) typeOf(t cc.Type, name string) Type {
	converted := Type{Written: written(t, name), Scalar: scalarOf(t), Struct: c.structOf(t), Typedef: typedefOf(t)}
	switch t := t.(type) {
	case *cc.EnumType:
		for _, member := range t.Enumerators() {
			converted.Constants = append(converted.Constants, member.Token.SrcStr())
		}
	case *cc.PointerType:
		converted.Struct = c.structOf(t.Elem())
		if function, isFunction := t.Elem().(*cc.FunctionType); isFunction {
			converted.Callback, converted.Typedef = c.signature(function), cmp.Or(converted.Typedef, typedefOf(function))
		}
	}
	return converted
}

// structOf returns nil unless a type is a struct that a spec can lay out.
func (c converter) structOf(t cc.Type) *Struct {
	declared, isStruct := t.(*cc.StructType)
	if !isStruct || declared.IsIncomplete() || declared.NumFields() == 0 {
		return nil
	}
	fields, isPlain := c.fieldsOf(declared)
	if !isPlain {
		return nil
	}
	tag := declared.Tag()
	return &Struct{cmp.Or(typedefOf(t), tag.SrcStr()), fields}
}

func (c converter) fieldsOf(declared *cc.StructType) (fields []Member, isPlain bool) {
	first := declared.FieldByIndex(0)
	if known, isKnown := c[first]; isKnown {
		return known.Fields, known.Fields != nil
	}
	c[first] = &Struct{}
	var end, widest int64
	for i := range declared.NumFields() {
		field := declared.FieldByIndex(i)
		// A pointer is not followed, since it may lead back here.
		t := Type{Written: written(field.Type(), field.Name()), Scalar: scalarOf(field.Type()), Struct: c.structOf(field.Type())}
		align := field.Type().Size()
		if t.Struct != nil {
			align = int64(field.Type().Align())
		}
		isNamed := field.Name() != "" && (t.Scalar != nil || t.Struct != nil && t.Struct.Name != "")
		if !isNamed || field.IsBitfield() || field.Offset() != roundUp(end, align) {
			return nil, false
		}
		fields, end, widest = append(fields, Member{field.Name(), t}), field.Offset()+field.Type().Size(), max(widest, align)
	}
	if declared.Size() != roundUp(end, widest) || int64(declared.Align()) != widest {
		return nil, false
	}
	c[first].Fields = fields
	return fields, true
}

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

func typedefOf(t cc.Type) string {
	if t.Typedef() == nil {
		return ""
	}
	return t.Typedef().Name()
}

var scalarNames = map[cc.Kind]string{
	cc.Void: "void", cc.Bool: "c_bool", cc.Int: "c_int", cc.UInt: "c_uint", cc.Long: "c_long", cc.ULong: "c_ulong",
	cc.Float: "c_float", cc.Double: "c_double", cc.Float32: "c_float", cc.Float64: "c_double", cc.Ptr: "c_void_p",
}

func scalarOf(t cc.Type) *kinds.CType {
	// Names such as size_t and int64_t mean the same on every platform, and `long` does not.
	portable := cmp.Or(kinds.LookupCType("c_"+typedefOf(t)), kinds.LookupCType("c_"+strings.TrimSuffix(typedefOf(t), "_t")))
	pointer, isPointer := t.(*cc.PointerType)
	switch {
	case t.VectorSize() > 0:
		return nil
	case isPointer && pointer.Elem().Kind() == cc.Char:
		return kinds.LookupCType("c_char_p")
	case t.Kind() == cc.Enum && t.Size() == 4:
		return kinds.LookupCType("c_int")
	case strings.HasSuffix(typedefOf(t), "_t") && cc.IsIntegerType(t) && portable != nil && int64(portable.Width()) == 8*t.Size():
		return portable
	case scalarNames[t.Kind()] != "" || !cc.IsIntegerType(t):
		return kinds.LookupCType(scalarNames[t.Kind()])
	case cc.IsSignedInteger(t):
		return kinds.LookupCType(fmt.Sprint("c_int", 8*t.Size()))
	}
	return kinds.LookupCType(fmt.Sprint("c_uint", 8*t.Size()))
}

// written spells a declaration as C does, from the name outwards. The parser does not keep the `const` of `*const`.
func written(t cc.Type, inner string) string {
	name := typedefOf(t)
	if name == "" {
		switch t := t.(type) {
		case *cc.PointerType:
			if t.Undecay().Kind() == cc.Array && typedefOf(t.Undecay()) != "" {
				return written(t.Undecay(), inner)
			}
			if isSuffixed(t.Elem()) {
				return written(t.Elem(), "(*"+inner+")")
			}
			return written(t.Elem(), "*"+inner)
		case *cc.ArrayType:
			return written(t.Elem(), inner+"[]")
		case *cc.FunctionType:
			return written(t.Result(), inner+"("+strings.Join(parametersOf(t), ", ")+")")
		}
		name = baseName(t)
	}
	isConstTypedef := t.Typedef() != nil && t.Typedef().IsConst()
	if t.Attributes().IsConst() && !isConstTypedef {
		name = "const " + name
	}
	return strings.TrimSpace(name + " " + inner)
}

func isSuffixed(t cc.Type) bool {
	return t.Typedef() == nil && slices.Contains([]cc.Kind{cc.Array, cc.Function}, t.Kind())
}

func parametersOf(function *cc.FunctionType) (texts []string) {
	for _, parameter := range function.Parameters() {
		texts = append(texts, written(parameter.Type(), parameter.Name()))
	}
	if function.IsVariadic() {
		texts = append(texts, kinds.Ellipsis)
	}
	return texts
}

func baseName(t cc.Type) string {
	tagged, isTagged := t.(interface{ Tag() cc.Token })
	if !isTagged {
		return t.Kind().String()
	}
	tag := tagged.Tag()
	return strings.TrimSpace(t.Kind().String() + " " + tag.SrcStr())
}
