package adapter

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// callee is a function, a constructor or a bound method.
type callee struct {
	function reflect.Value
	names    []string
	// class is set for a constructor, whose result is an object even where it could be data.
	class string
}

func (s *server) call(name string, params json.RawMessage) (result any, changed map[int]any, failed *failure) {
	args, err := s.parse(params)
	if err != nil {
		return nil, nil, failf(invalidParams, "%s: %v", name, err)
	}
	if owner, member, isMember := strings.Cut(name, "."); isMember {
		return s.callMember(owner, member, args)
	}
	export, k := s.byName[name], s.class(name)
	switch {
	case export.Generic != "":
		return nil, nil, failf(methodNotFound, "%s cannot be called: %s", name, whyGeneric(export))
	case export.Function != nil:
		return s.invoke(name, callee{function: reflect.ValueOf(export.Function), names: export.Params}, args, 0)
	case k == nil:
		return nil, nil, failf(methodNotFound, "the package has no function `%s`", name)
	case k.constructor != "":
		export = s.byName[k.constructor]
		return s.invoke(export.Name, callee{reflect.ValueOf(export.Function), export.Params, k.name}, args, 0)
	case k.t.Kind() == reflect.Interface:
		return nil, nil, failf(methodNotFound, "%s cannot be called: %s", name, noConstructor)
	}
	result, failed = s.construct(k, args)
	return result, nil, failed
}

const noConstructor = "it is an interface with no constructor"

func whyGeneric(e Export) string {
	return "it is a generic " + e.Generic + "; export a wrapper for one type"
}

// construct makes a value of a class that has no constructor.
func (s *server) construct(k *class, args []any) (any, *failure) {
	values, failed := convertAll(k.name, fieldParameters(k.t), args)
	if failed != nil {
		return nil, failed
	}
	made := reflect.New(k.t)
	if k.t.Kind() == reflect.Map {
		made.Elem().Set(reflect.MakeMap(k.t))
	}
	for i, v := range values {
		if err := setField(made.Elem(), fieldsOf(k.t)[i], v); err != nil {
			return nil, failf(invalidParams, "%s: %v", k.name, err)
		}
	}
	return s.handle(made, k.name), nil
}

// callMember calls a method of the first argument, or reads a field.
func (s *server) callMember(owner, member string, args []any) (any, map[int]any, *failure) {
	name := owner + "." + member
	var receiver reflect.Value
	if len(args) > 0 {
		receiver, _ = args[0].(reflect.Value)
	}
	if !receiver.IsValid() {
		_, isDeclared := s.byName[name]
		if isDeclared {
			return nil, nil, failf(invalidParams, "%s is a method, so it needs a %s first", name, owner)
		}
		return nil, nil, failf(methodNotFound, "the package has no function `%s`", name)
	}
	if field, has := fieldCalled(pointee(receiver.Type()), member); has {
		if len(args) > 1 {
			return nil, nil, failf(invalidParams, "%s is a field, so it takes no arguments", name)
		}
		return s.encode(reflect.Indirect(receiver).FieldByIndex(field.Index), 0), nil, nil
	}
	method, has := methodCalled(receiver.Type(), member)
	if !has {
		return nil, nil, failf(methodNotFound, "%s has no method or field `%s`", owner, member)
	}
	name = owner + "." + method.Name
	return s.invoke(name, callee{function: receiver.Method(method.Index), names: s.byName[name].Params}, args[1:], 1)
}

// invoke calls a function. first is the index of args[0] among the request's params.
func (s *server) invoke(name string, c callee, args []any, first int) (result any, changed map[int]any, failed *failure) {
	t := c.function.Type()
	params := parametersOf(t, 0, c.names)
	why := whyUncallable(params)
	if why != "" {
		return nil, nil, failf(methodNotFound, "%s cannot be called: %s", name, why)
	}
	if t.IsVariadic() && len(args) == len(params) {
		args = spread(args, params[len(params)-1].t)
	}
	values, failed := convertAll(name, params, args)
	if failed != nil {
		return nil, nil, failed
	}
	before := map[int]json.RawMessage{}
	for i, arg := range args {
		switch arg.(type) {
		case []any, map[string]any:
			before[i] = marshal(s.encode(values[i], 0))
		}
	}
	var supplied []reflect.Value
	if len(params) < t.NumIn() {
		supplied = append(supplied, reflect.ValueOf(context.Background()))
	}

	result, failed = s.resultOf(c, c.function.Call(append(supplied, values...)))
	if failed != nil {
		return nil, nil, failed
	}
	changed = map[int]any{}
	for i, old := range before {
		now := marshal(s.encode(values[i], 0))
		if !bytes.Equal(old, now) {
			changed[first+i] = now
		}
	}
	return result, changed, nil
}

func (s *server) resultOf(c callee, results []reflect.Value) (any, *failure) {
	last := len(results) - 1
	if last >= 0 && results[last].Type() == errorType {
		if !results[last].IsNil() {
			return nil, failf(rejected, "returned the error %q", results[last].Interface().(error).Error())
		}
		results = results[:last]
	}
	if c.class != "" && len(results) == 1 && !isNil(results[0]) {
		return s.handle(results[0], c.class), nil
	}
	encoded := make([]any, len(results))
	for i, result := range results {
		encoded[i] = s.encode(result, 0)
	}
	switch len(results) {
	case 0:
		return nil, nil
	case 1:
		return encoded[0], nil
	}
	return encoded, nil
}

func convertAll(function string, params []parameter, args []any) ([]reflect.Value, *failure) {
	least, isVariadic := 0, len(params) > 0 && params[len(params)-1].variadic
	for _, p := range params {
		if !p.optional && !p.variadic {
			least++
		}
	}
	if len(args) < least || len(args) > len(params) && !isVariadic {
		return nil, failf(invalidParams, "%s(%s) cannot take %s", function, strings.Join(written(params), ", "), countOf(len(args)))
	}
	values := make([]reflect.Value, len(args))
	for i, arg := range args {
		p := params[min(i, len(params)-1)]
		var err error
		if values[i], err = convert(arg, p.t); err != nil {
			return nil, failf(invalidParams, "the parameter `%s` of %s: %v", p.name, function, err)
		}
	}
	return values, nil
}

// spread takes a last list for the variadic arguments themselves, unless one of those can be a list.
func spread(args []any, each reflect.Type) []any {
	last := len(args) - 1
	items, isList := args[last].([]any)
	_, err := convert(args[last], each)
	if !isList || err == nil {
		return args
	}
	return slices.Concat(args[:last], items)
}

func countOf(arguments int) string {
	if arguments == 1 {
		return "1 argument"
	}
	return strconv.Itoa(arguments) + " arguments"
}

var usualNames = strings.NewReplacer("[]uint8", "[]byte", "interface {}", "any")

func typeName(t reflect.Type) string { return usualNames.Replace(t.String()) }
