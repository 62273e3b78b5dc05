package adapter

import (
	"context"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

var (
	errorType   = reflect.TypeFor[error]()
	contextType = reflect.TypeFor[context.Context]()
)

// class is a type of the package whose values can be objects.
type class struct {
	name string
	t    reflect.Type
	// constructor names the function that makes one, or is "".
	constructor string
}

// catalogue is a Library sorted into functions and classes.
type catalogue struct {
	Library
	byName  map[string]Export
	classes []*class
	byType  map[reflect.Type]*class
}

func newCatalogue(library Library) *catalogue {
	c := &catalogue{Library: library, byName: map[string]Export{}, byType: map[reflect.Type]*class{}}
	for _, e := range library.Exports {
		c.byName[e.Name] = e
	}
	for _, e := range library.Exports {
		made := madeBy(e.Function)
		if e.Pointer != nil {
			c.addClass(e.Name, reflect.TypeOf(e.Pointer).Elem())
		} else if made != nil && made.Kind() == reflect.Interface && made.PkgPath() == c.Path && token.IsExported(made.Name()) {
			c.addClass(made.Name(), made)
		}
	}
	return c
}

func (c *catalogue) addClass(name string, t reflect.Type) {
	if c.byType[t] != nil || t.Name() == "" || t.PkgPath() == "" {
		return
	}
	k := &class{name: name, t: t, constructor: c.constructorOf(name, t)}
	isCollection := (t.Kind() == reflect.Slice || t.Kind() == reflect.Map) && hasMethods(t)
	if k.constructor != "" || isCollection || t.Kind() == reflect.Struct || t.Kind() == reflect.Interface {
		c.classes, c.byType[t] = append(c.classes, k), k
	}
}

// constructorOf finds NewT, or New, or else the only other New… that returns a T.
func (c *catalogue) constructorOf(name string, t reflect.Type) string {
	var found []string
	for _, e := range c.Exports {
		if strings.HasPrefix(e.Name, "New") && madeBy(e.Function) == t {
			found = append(found, e.Name)
		}
	}
	switch {
	case c.byName["New"+name].Function != nil:
		return "New" + name
	case slices.Contains(found, "New"):
		return "New"
	case len(found) == 1:
		return found[0]
	}
	return ""
}

func (c *catalogue) class(name string) *class {
	for _, k := range c.classes {
		if k.name == name {
			return k
		}
	}
	return nil
}

// madeBy returns the type of a function's first result, or of what that points to. It is nil if there is none.
func madeBy(function any) reflect.Type {
	t := reflect.TypeOf(function)
	if t == nil || t.NumOut() == 0 {
		return nil
	}
	return pointee(t.Out(0))
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func hasMethods(t reflect.Type) bool { return reflect.PointerTo(t).NumMethod() > 0 }

// isRecord reports whether a type is a struct that is nothing but data.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !hasMethods(t) && isOpen(t)
}

// isOpen reports whether all of a struct's fields are exported.
func isOpen(t reflect.Type) bool {
	return !slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() && !f.Anonymous })
}

// fieldsOf returns a struct's exported fields, with those of the structs that it embeds.
func fieldsOf(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return !f.IsExported() || f.Anonymous && pointee(f.Type).Kind() == reflect.Struct
	})
}

// keyOf returns a field's name in a mapping, which is that of its json tag if it has one.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if key == "" || key == "-" {
		return field.Name
	}
	return key
}

func fieldCalled(t reflect.Type, name string) (reflect.StructField, bool) {
	for _, field := range fieldsOf(t) {
		if sameName(field.Name, name) || sameName(keyOf(field), name) {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// otherNames has what other languages call the methods that Go names by convention.
var otherNames = map[string][]string{"String": {"str", "toString"}, "Len": {"length", "size"}}

func methodCalled(t reflect.Type, name string) (reflect.Method, bool) {
	if method, has := t.MethodByName(name); has {
		return method, true
	}
	for i := range t.NumMethod() {
		if sameName(t.Method(i).Name, name) {
			return t.Method(i), true
		}
	}
	for own, others := range otherNames {
		if slices.ContainsFunc(others, func(other string) bool { return sameName(other, name) }) {
			return t.MethodByName(own)
		}
	}
	return reflect.Method{}, false
}

// parameter is one that a caller gives.
type parameter struct {
	name               string
	t                  reflect.Type
	optional, variadic bool
}

// parametersOf leaves out the first `skip` of a function's parameters, and a context, which the adapter supplies.
func parametersOf(function reflect.Type, skip int, names []string) []parameter {
	params := []parameter{}
	for i := skip; i < function.NumIn(); i++ {
		p := parameter{name: "arg" + strconv.Itoa(i-skip+1), t: function.In(i)}
		if i-skip < len(names) && names[i-skip] != "_" {
			p.name = names[i-skip]
		}
		if function.IsVariadic() && i == function.NumIn()-1 {
			p.t, p.variadic = p.t.Elem(), true
		}
		if i > skip || p.t != contextType {
			params = append(params, p)
		}
	}
	return params
}

// fieldParameters returns the parameters of a class with no constructor: its fields, if they are all exported.
func fieldParameters(t reflect.Type) []parameter {
	params := []parameter{}
	if t.Kind() == reflect.Struct && isOpen(t) {
		for _, field := range fieldsOf(t) {
			params = append(params, parameter{name: field.Name, t: field.Type, optional: true})
		}
	}
	return params
}

// whyUncallable names the first parameter for which no argument can be sent, or is "".
func whyUncallable(params []parameter) string {
	for _, p := range params {
		isUnsendable := slices.Contains([]reflect.Kind{
			reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128}, p.t.Kind())
		// A function of a named type can be the result of another call.
		isResult := p.t.Kind() == reflect.Func && p.t.Name() != ""
		if isUnsendable && !isResult && !p.optional && !p.variadic {
			return "its parameter `" + p.name + "` is a " + p.t.String() + ", which cannot be sent"
		}
	}
	return ""
}
