package cheader

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Entry returns the function's `arg_types` and `restype`, and adds the structs and callbacks that they name to types.
// It returns nil if a spec cannot call the function.
func (f *Function) Entry(types *value.Map) *value.Map {
	result := tokenOf(f.Result, types)
	var tokens value.List
	for i, parameter := range f.Parameters {
		token := tokenOf(parameter.Type, types)
		if callback := parameter.Callback.entry(); callback != nil {
			token = cmp.Or(parameter.Typedef, f.Name+"_"+cmp.Or(parameter.Name, fmt.Sprint("callback", i+1)))
			token = addType(types, token, value.MapOf("callback", callback))
		}
		tokens = append(tokens, token)
	}
	switch {
	case result == "" || slices.Contains(tokens, "") || len(tokens) > kinds.MaxCArguments:
		return nil
	case f.IsVariadic: // `arg_types` would fix the number of its arguments.
		return value.MapOf("restype", result)
	}
	return value.MapOf("arg_types", append(value.List{}, tokens...), "restype", result)
}

// entry returns a callback's declaration for `types`, or nil if steps cannot pass a function of this type.
func (s *Signature) entry() *value.Map {
	if s == nil || s.IsVariadic || s.Result.Scalar == nil || s.Result.Scalar.Class == kinds.CFloat {
		return nil
	}
	tokens := value.List{}
	for _, parameter := range s.Parameters {
		if parameter.Scalar == nil {
			return nil
		}
		tokens = append(tokens, parameter.Scalar.Name)
	}
	return value.MapOf("arg_types", tokens, "restype", s.Result.Scalar.Name)
}

// AddTo adds the struct to types, after the structs that it holds, and returns its name there.
func (s *Struct) AddTo(types *value.Map) string {
	fields := value.NewMap()
	for _, field := range s.Fields {
		fields.Set(field.Name, tokenOf(field.Type, types))
	}
	return addType(types, s.Name, value.MapOf("struct", fields))
}

func addType(types *value.Map, name string, entry *value.Map) string {
	if kinds.LookupCType(name) != nil {
		name += "_type"
	}
	types.Set(name, entry)
	return name
}

// tokenOf returns "" for a type that a spec cannot write.
func tokenOf(t Type, types *value.Map) string {
	switch {
	case t.Scalar != nil:
		return t.Scalar.Name
	case t.Struct != nil && t.Struct.Name != "":
		return t.Struct.AddTo(types)
	}
	return ""
}

// Structs returns the structs that the function takes or returns, by value or through a pointer.
func (f *Function) Structs() (structs []*Struct) {
	for _, member := range append(slices.Clone(f.Parameters), Member{Type: f.Result}) {
		s := member.Struct
		if s != nil && s.Name != "" && !slices.ContainsFunc(structs, func(other *Struct) bool { return other.Name == s.Name }) {
			structs = append(structs, s)
		}
	}
	return structs
}

// ConstantsOf returns the members of a function's enums, and the constants that its comment names.
func (h *Header) ConstantsOf(f *Function) []*Constant {
	names := strings.FieldsFunc(f.Doc, func(r rune) bool { return r != '_' && !strings.ContainsRune(alphanumerics, r) })
	for _, member := range append(slices.Clone(f.Parameters), Member{Type: f.Result}) {
		names = append(names, member.Constants...)
	}
	return h.constants(func(c *Constant) bool { return slices.Contains(names, c.Name) })
}

const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// OwnConstants returns the public constants of the header's own file.
func (h *Header) OwnConstants() []*Constant {
	return h.constants(func(c *Constant) bool { return c.File == h.Path && !strings.HasPrefix(c.Name, "_") })
}

// constants returns the wanted constants in the order of their declarations.
func (h *Header) constants(wanted func(*Constant) bool) []*Constant {
	found := slices.DeleteFunc(slices.Collect(maps.Values(h.Constants)), func(c *Constant) bool { return !wanted(c) })
	slices.SortFunc(found, func(a, b *Constant) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Name, b.Name))
	})
	return found
}
