package adapter

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// name is one item of the answer to zsdl.names.
type name struct {
	Name       string   `json:"name"`
	Kind       string   `json:"kind"`
	Params     []string `json:"params"`
	Returns    string   `json:"returns,omitempty"`
	Doc        string   `json:"doc,omitempty"`
	File       string   `json:"file,omitempty"`
	Line       int      `json:"line,omitempty"`
	Aliases    []string `json:"aliases,omitempty"`
	Uncallable string   `json:"uncallable,omitempty"`
}

// names lists the package's names. A constructor is listed as its class.
func (c *catalogue) names() []name {
	names := []name{}
	for _, e := range c.Exports {
		isConstructor := slices.ContainsFunc(c.classes, func(k *class) bool { return k.constructor == e.Name })
		k := c.class(e.Name)
		switch {
		case e.Generic != "":
			generic := c.named(e.Name, map[string]string{"function": "function", "type": "class"}[e.Generic])
			generic.Uncallable = whyGeneric(e)
			names = append(names, generic)
		case k != nil:
			names = append(append(names, c.describeClass(k)), c.members(k)...)
		case e.Function != nil && !isConstructor:
			names = append(names, c.describe(e.Name, reflect.TypeOf(e.Function), 0))
		}
	}
	return names
}

func (c *catalogue) named(called, kind string) name {
	e := c.byName[called]
	return name{Name: called, Kind: kind, Doc: e.Doc, File: e.File, Line: e.Line}
}

// describe leaves out the first `skip` parameters.
func (c *catalogue) describe(called string, t reflect.Type, skip int) name {
	n, params := c.named(called, "function"), parametersOf(t, skip, c.byName[called].Params)
	n.Params, n.Uncallable = written(params), whyUncallable(params)
	var results []string
	for i := range t.NumOut() {
		if i < t.NumOut()-1 || t.Out(i) != errorType {
			results = append(results, c.resultName(t.Out(i)))
		}
	}
	n.Returns = strings.Join(results, ", ")
	if len(results) > 1 {
		n.Returns = "(" + n.Returns + ")"
	}
	return n
}

func (c *catalogue) resultName(t reflect.Type) string {
	class := c.objectClass(pointee(t))
	if class != "" {
		return class
	}
	return typeName(t)
}

func (c *catalogue) describeClass(k *class) name {
	n := c.named(k.name, "class")
	switch {
	case k.constructor != "":
		made := c.describe(k.constructor, reflect.TypeOf(c.byName[k.constructor].Function), 0)
		n.Params, n.Uncallable, n.Aliases = made.Params, made.Uncallable, []string{k.constructor}
	case k.t.Kind() == reflect.Interface:
		n.Uncallable = noConstructor
	default:
		n.Params = written(fieldParameters(k.t))
	}
	return n
}

func (c *catalogue) members(k *class) (members []name) {
	// The type of an interface's method has no receiver.
	owner, skip := reflect.PointerTo(k.t), 1
	if k.t.Kind() == reflect.Interface {
		owner, skip = k.t, 0
	}
	for i := range owner.NumMethod() {
		method := owner.Method(i)
		n := c.describe(k.name+"."+method.Name, method.Type, skip)
		for _, other := range otherNames[method.Name] {
			n.Aliases = append(n.Aliases, k.name+"."+other)
		}
		if method.IsExported() {
			members = append(members, n)
		}
	}
	for _, field := range fieldsOf(k.t) {
		members = append(members, name{Name: k.name + "." + field.Name, Kind: "property", Returns: c.resultName(field.Type)})
	}
	return members
}

// written returns parameters as Go declares them. One that may be left out is followed by its zero value.
func written(params []parameter) []string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = p.name + " " + typeName(p.t)
		if p.variadic {
			texts[i] = p.name + " ..." + typeName(p.t)
		} else if p.optional {
			texts[i] += fmt.Sprintf(" = %#v", reflect.Zero(p.t))
		}
	}
	return texts
}
