package eval

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// The evaluator represents scalars, bytes and tuples as package value does, and uses these types for the rest.
type (
	list struct{ items []any }
	// text is a common view of strings and bytes. It is stored as a value only if isMixed is set: such text came from C
	// or a command, and compares equal to both.
	text struct {
		content          string
		isBytes, isMixed bool
	}
	// null is a null pointer, which equals 0 and None.
	null struct{}
	// intRange is what `range` gives.
	intRange struct{ start, step, count int64 }
	// dictView is what `keys`, `values` and `items` give.
	dictView struct {
		of   *dict
		part string
	}
	// bounds are the start, stop and step of a slice.
	sliceBounds []any
)

func textOf(v any) (text, bool) {
	switch v := v.(type) {
	case string:
		return text{content: v}, true
	case value.Bytes:
		return text{content: string(v), isBytes: true}, true
	case text:
		return v, true
	}
	return text{}, false
}

// like returns content as a value of the same type as t.
func (t text) like(content string) any {
	switch {
	case t.isMixed:
		return text{content, t.isBytes, true}
	case t.isBytes:
		return value.Bytes(content)
	}
	return content
}

// isCompatible reports whether Python lets the two be compared or joined.
func (t text) isCompatible(other text) bool {
	return t.isBytes == other.isBytes || t.isMixed || other.isMixed
}

// fromData copies data into the evaluator's types. mixes makes its text equal to both strings and bytes.
func fromData(v any, mixes bool) any {
	each := func(items []any) []any {
		return value.ListOf(items, func(item any) any { return fromData(item, mixes) })
	}
	switch v := v.(type) {
	case string, value.Bytes:
		t, _ := textOf(v)
		t.isMixed = mixes
		if mixes {
			return t
		}
	case value.List:
		return &list{each(v)}
	case value.Tuple:
		return value.Tuple(each(v))
	case *value.Map:
		var entries []entry
		for key, item := range v.All() {
			entries = append(entries, entry{key, fromData(item, mixes)})
		}
		return textKeyed(entries)
	}
	return v
}

// data returns an Object's value as data, if it has one, and any other value unchanged. Variables and lists keep the
// Object itself, so that it can be passed back to its Host.
func data(v any) any {
	object, isObject := v.(Object)
	if !isObject {
		return v
	}
	seen := object.See()
	switch {
	case seen.Opaque:
		return v
	case seen.Value == nil && seen.Type != "void":
		return null{}
	default:
		return fromData(seen.Value, true)
	}
}

// exporter converts the evaluator's types back to data.
type exporter struct {
	// leaf converts any value that is not data.
	leaf         func(v any) (any, error)
	depth, count int
	err          error
}

func (x *exporter) export(v any) any {
	x.count++
	switch {
	case x.depth > maxDepth/4:
		x.err = cmp.Or(x.err, errTooDeep)
	case x.count > 8*maxItems:
		x.err = cmp.Or(x.err, errTooLarge)
	}
	if x.err != nil {
		return nil
	}
	x.depth++
	defer func() { x.depth-- }()
	switch v := v.(type) {
	case nil, bool, int64, *big.Int, float64, string, value.Bytes:
		return v
	case null:
		return nil
	case text:
		v.isMixed = false
		return v.like(v.content)
	case *list:
		return value.ListOf(v.items, x.export)
	case value.List, value.Tuple, *value.Map:
		return value.MapChildren(v, x.export)
	case *dict:
		if !v.isSet {
			return x.mapping(v)
		}
	}
	exported, err := x.leaf(v)
	x.err = cmp.Or(x.err, err)
	return exported
}

// mapping converts a dict. Its keys become strings, since data has no other keys.
func (x *exporter) mapping(d *dict) any {
	m := value.NewMap()
	for _, e := range d.entries {
		m.Set(str(e.key), x.export(e.value))
	}
	if m.Len() < len(d.entries) {
		x.err = cmp.Or(x.err, fmt.Errorf("two keys of %s are the same as text", repr(d)))
	}
	return m
}

// See returns what a value is as data.
func See(v any) plan.Seen {
	switch v := v.(type) {
	case nil, bool, int64, float64, string:
		return plan.Seen{Value: v}
	case Object:
		return v.See()
	}
	x := exporter{leaf: func(v any) (any, error) {
		object, isObject := v.(Object)
		if !isObject || object.See().Opaque {
			return nil, errNotData
		}
		return object.See().Value, nil
	}}
	exported := x.export(v)
	if x.err == nil && !hasOtherKeys(v) {
		return plan.Seen{Value: exported}
	}
	seen := plan.Seen{Value: repr(v), Opaque: true}
	written := syntax.ParseValue(repr(v), 0)
	if _, isOpaque := v.(Opaque); !isOpaque && written != nil && written.IsLiteral() {
		seen.Literal = repr(v)
	}
	return seen
}

var errNotData = fmt.Errorf("it is not data")

// hasOtherKeys reports whether a value contains a dict with a key that is not a string. The value must not be cyclic.
func hasOtherKeys(v any) bool {
	switch v := v.(type) {
	case *list:
		return slices.ContainsFunc(v.items, hasOtherKeys)
	case value.Tuple:
		return slices.ContainsFunc(v, hasOtherKeys)
	case *dict:
		return slices.ContainsFunc(v.entries, func(e entry) bool {
			key, isText := textOf(e.key)
			return !isText || key.isBytes || hasOtherKeys(e.value)
		})
	}
	return false
}

// DataOf returns what each value is as data, or an error for one that is not.
func DataOf(values []any) (value.List, error) {
	all := make(value.List, len(values))
	for i, v := range values {
		seen := See(v)
		if seen.Opaque {
			return nil, fmt.Errorf("%s cannot stand where data is needed", seen.Value)
		}
		all[i] = seen.Value
	}
	return all, nil
}

// truth is Python's bool(v).
func truth(v any) (bool, error) {
	switch v := data(v).(type) {
	case null:
		return false, nil
	case text:
		return v.content != "", nil
	case *list, *dict, dictView, intRange:
		count, err := length(v)
		return count > 0, err
	case Func:
		return false, fmt.Errorf("a name of the library is neither true nor false here; only a function can be reached, by calling it")
	case nil, bool, int64, *big.Int, float64, string, value.Bytes, value.Tuple:
		return value.Truthy(v), nil
	}
	return true, nil
}

// className is what `type` gives.
func className(v any) string {
	switch v := data(v).(type) {
	case nil, null:
		return "NoneType"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string, value.Bytes, text:
		t, _ := textOf(v)
		return map[bool]string{false: "str", true: "bytes"}[t.isBytes]
	case *list:
		return "list"
	case value.Tuple:
		return "tuple"
	case *dict:
		return map[bool]string{false: "dict", true: "set"}[v.isSet]
	case dictView:
		return "dict_" + v.part
	case intRange:
		return "range"
	case sliceBounds:
		return "slice"
	case *iterator:
		return "generator"
	case *exception:
		return v.class
	case Object:
		return cmp.Or(v.See().Type, "object")
	case Opaque:
		return "object"
	}
	return "function"
}

var typeNames = map[string]string{
	"NoneType": "null", "bool": "a boolean", "int": "an integer", "str": "text", "bytes": "bytes", "dict": "a mapping", "object": "an object",
}

// typeName names a type in a message.
func typeName(v any) string {
	if object, isObject := data(v).(Object); isObject {
		return value.Str(object.See().Value)
	}
	return cmp.Or(typeNames[className(v)], "a "+className(v))
}

// str is Python's str, except that bytes from C or a command are shown as text.
func str(v any) string {
	switch v := data(v).(type) {
	case string:
		return v
	case text:
		return value.Str(value.AsText(value.Bytes(v.content)))
	case *exception:
		return v.message
	}
	return repr(v)
}

func repr(v any) string {
	var p printer
	p.write(v)
	return p.String()
}

type printer struct {
	strings.Builder
	// inside lists the collections being written, to detect a cycle.
	inside []any
}

func (p *printer) write(v any) {
	switch v := data(v).(type) {
	case nil, bool, int64, *big.Int, float64, string, value.Bytes:
		p.WriteString(value.Repr(v))
	case null, text:
		p.WriteString(value.Repr(See(v).Value))
	case *list:
		p.items(v, "[", "]", v.items)
	case value.Tuple:
		p.items(new(int), "(", strings.Repeat(",", btoi(len(v) == 1))+")", v)
	case *dict:
		p.dict(v)
	case entry:
		p.write(v.key)
		p.WriteString(": ")
		p.write(v.value)
	case dictView:
		p.items(v, className(v)+"([", "])", v.of.parts(v.part))
	case intRange:
		fmt.Fprintf(p, "range(%d, %d%s)", v.start, v.start+v.count*v.step, strings.Repeat(fmt.Sprint(", ", v.step), btoi(v.step != 1)))
	case *exception:
		p.items(v, v.class+"(", ")", v.args)
	case Opaque:
		p.WriteString(string(v))
	default:
		p.WriteString(typeName(v))
	}
}

func (p *printer) dict(d *dict) {
	switch {
	case !d.isSet:
		p.items(d, "{", "}", value.ListOf(d.entries, func(e entry) entry { return e }))
	case len(d.entries) == 0:
		p.WriteString("set()")
	default:
		p.items(d, "{", "}", d.parts("keys"))
	}
}

func (p *printer) items(whole any, opening, closing string, items []any) {
	p.WriteString(opening)
	if slices.Contains(p.inside, whole) || len(p.inside) > maxDepth || p.Len() > maxBytes {
		items = []any{Opaque("...")}
	}
	p.inside = append(p.inside, whole)
	for i, item := range items {
		if i > 0 {
			p.WriteString(", ")
		}
		p.write(item)
	}
	p.inside = p.inside[:len(p.inside)-1]
	p.WriteString(closing)
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}
