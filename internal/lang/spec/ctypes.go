package spec

import (
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// CTypeOf resolves the name of a C type. For one of kinds.CTypes the result is the name itself. For one of the spec's
// `types` it is {name, struct: {FIELD: TYPE…}} or {name, callback: [RESTYPE, ARG_TYPE…]}, with the inner types resolved
// too.
func CTypeOf(s *Spec, name string) (value.Value, error) { return resolveCType(s, name, nil) }

func resolveCType(s *Spec, name string, outer []string) (_ value.Value, err error) {
	declared := s.Document.Map("types").Map(name)
	inner := func(token value.Value) (resolved value.Value) {
		if err == nil {
			resolved, err = resolveCType(s, ReadPrototype(value.List{token}, "").ArgTypes[0], append(outer, name))
		}
		return resolved
	}
	switch {
	case kinds.LookupCType(name) != nil:
		return name, nil
	case slices.Contains(outer, name) || len(outer) > 8:
		return nil, fmt.Errorf("`%s` holds itself, or is nested too deeply; write a pointer as `c_void_p`", name)
	case declared.Map("struct").Len() > 0:
		fields := value.MapChildren(declared.Map("struct"), inner)
		for field, t := range fields.(*value.Map).All() {
			if token, _ := t.(string); token != "" && (!kinds.LookupCType(token).Argument || !kinds.LookupCType(token).Result) {
				return nil, fmt.Errorf("the field `%s` of `%s` cannot be a `%s`; write a type that starts with `c_`", field, name, token)
			}
		}
		return value.MapOf("name", name, "struct", fields), err
	case declared.Has("callback"):
		callback := declared.Map("callback")
		result := callback.Text("restype")
		t := kinds.LookupCType(result)
		if result != "" && (t == nil || t.Class == kinds.CFloat) {
			return nil, fmt.Errorf("the callback `%s` can return only an integer, a pointer or `void`", name)
		} else if result == "" {
			result = "c_int"
		}
		signature := append(value.List{result}, value.ListOf(callback.List("arg_types"), inner)...)
		if slices.ContainsFunc(signature, func(t value.Value) bool { _, isToken := t.(string); return !isToken }) && err == nil {
			return nil, fmt.Errorf("the callback `%s` can take only numbers and pointers", name)
		}
		return value.MapOf("name", name, "callback", signature), err
	}
	known := slices.Clone(kinds.ArgumentType.Choices)
	for other := range s.Document.Map("types").All() {
		known = append(known, other)
	}
	return nil, fmt.Errorf("`%s` is no C type, nor a `struct` or `callback` under `types`%s", name, phrase.DidYouMean(name, known, ""))
}

// CSignature resolves a prototype into a list of the result type and then the argument types. An ellipsis stays in its
// place.
func CSignature(s *Spec, p Prototype) (signature value.List, err error) {
	for _, name := range append([]string{p.ResultType}, p.ArgTypes...) {
		if name == kinds.Ellipsis {
			signature = append(signature, name)
			continue
		}
		resolved, err := CTypeOf(s, name)
		if err != nil {
			return nil, err
		}
		signature = append(signature, resolved)
	}
	return signature, nil
}
