package adapter

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on a result, which may hold itself or be an endless iterator.
const (
	maxDepth = 200
	maxItems = 1 << 20
)

func typed(kind string, content any) any { return map[string]any{"type": kind, "value": content} }

func isNil(v reflect.Value) bool {
	return (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface || v.Kind() == reflect.Func) && v.IsNil()
}

// handle keeps a value until the next zsdl.release. A pointer always gets the same handle.
func (s *server) handle(v reflect.Value, class string) any {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	// Only a pointer has all the methods of its type.
	if v.Kind() != reflect.Pointer && v.CanAddr() {
		v = v.Addr()
	} else if v.Kind() != reflect.Pointer {
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		v = pointer
	}
	id, isKnown := s.ids[v.Interface()]
	if !isKnown {
		id = len(s.objects)
		s.objects, s.ids[v.Interface()] = append(s.objects, v), id
	}
	return map[string]any{"type": "object", "class": class, "value": id}
}

// objectClass returns the class of a type whose values are sent as handles, or "" for data.
func (c *catalogue) objectClass(t reflect.Type) string {
	k := c.byType[t]
	kind := t.Kind()
	switch {
	case t == bigIntType, isRecord(t) && (k == nil || k.constructor == ""):
		return ""
	case k != nil && (k.constructor != "" || kind == reflect.Struct || kind == reflect.Interface):
		return k.name
	case kind == reflect.Func && isIterator(t):
		return ""
	case kind == reflect.Struct, kind == reflect.Func, kind == reflect.Chan, kind == reflect.UnsafePointer,
		kind == reflect.Complex64, kind == reflect.Complex128:
		name, _, _ := strings.Cut(t.Name(), "[")
		return cmp.Or(name, kind.String())
	}
	return ""
}

// encode returns a value as the protocol spells it.
func (s *server) encode(v reflect.Value, depth int) any {
	if isNil(v) {
		return nil
	}
	t := v.Type()
	class := s.objectClass(pointee(t))
	if class != "" {
		return s.handle(v, class)
	}
	k := s.byType[pointee(t)]
	if k != nil && t.Kind() == reflect.Pointer && hasMethods(k.t) {
		return s.handle(v, k.name)
	}
	kind := t.Kind()
	switch {
	case depth > maxDepth:
		panic(fmt.Sprintf("the result holds itself, or nests more than %d deep", maxDepth))
	case t == errorType:
		return encodeText(v.Interface().(error).Error())
	case t == bigIntType:
		n := v.Interface().(big.Int)
		return json.Number(n.String())
	case kind == reflect.Pointer, kind == reflect.Interface:
		return s.encode(v.Elem(), depth+1)
	case kind == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return encodeFloat(v.Float(), t.Bits())
	case kind == reflect.String:
		return encodeText(v.String())
	case isBytes(t):
		data := make([]byte, v.Len())
		reflect.Copy(reflect.ValueOf(data), v)
		return encodeBytes(string(data))
	case kind == reflect.Func:
		return s.drain(v, depth)
	case kind == reflect.Map, kind == reflect.Struct:
		return s.encodeMapping(v, depth)
	}
	items := make([]any, v.Len())
	for i := range items {
		items[i] = s.encode(v.Index(i), depth+1)
	}
	return items
}

func (s *server) encodeMapping(v reflect.Value, depth int) any {
	m := map[string]any{}
	if v.Kind() == reflect.Map {
		for entries := v.MapRange(); entries.Next(); {
			key := s.encode(entries.Key(), depth+1)
			text, isText := key.(string)
			if !isText {
				text = string(marshal(key))
			}
			m[text] = s.encode(entries.Value(), depth+1)
		}
	}
	for _, field := range fieldsOf(v.Type()) {
		content, err := v.FieldByIndexErr(field.Index)
		if err == nil && field.Tag.Get("json") != "-" {
			m[keyOf(field)] = s.encode(content, depth+1)
		}
	}
	if looksTyped(m) {
		return typed("json", m)
	}
	return m
}

// isIterator reports whether a function has the shape of an iter.Seq or an iter.Seq2.
func isIterator(t reflect.Type) bool {
	if t.NumIn() != 1 || t.NumOut() != 0 || t.In(0).Kind() != reflect.Func {
		return false
	}
	yield := t.In(0)
	return yield.NumIn() > 0 && yield.NumOut() == 1 && yield.Out(0) == reflect.TypeFor[bool]()
}

// drain lists what an iterator yields.
func (s *server) drain(iterator reflect.Value, depth int) any {
	items := []any{}
	iterator.Call([]reflect.Value{reflect.MakeFunc(iterator.Type().In(0), func(yielded []reflect.Value) []reflect.Value {
		if len(items) == maxItems {
			panic(fmt.Sprintf("the iterator yields more than %d items", maxItems))
		}
		parts := make([]any, len(yielded))
		for i, part := range yielded {
			parts[i] = s.encode(part, depth+1)
		}
		if len(parts) == 1 {
			items = append(items, parts[0])
		} else {
			items = append(items, parts)
		}
		return []reflect.Value{reflect.ValueOf(true)}
	})})
	return items
}

func encodeFloat(f float64, bits int) any {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return typed("float", strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+")))
	}
	return json.Number(formatFloat(f, bits))
}

// formatFloat keeps a whole float from being read as an integer.
func formatFloat(f float64, bits int) string {
	text := strconv.FormatFloat(f, 'g', -1, bits)
	if !strings.ContainsAny(text, ".eIN") {
		text += ".0"
	}
	return text
}

// encodeText sends a string that is not UTF-8 as bytes, since JSON would lose them.
func encodeText(text string) any {
	if utf8.ValidString(text) {
		return text
	}
	return encodeBytes(text)
}

func encodeBytes(data string) any {
	var escaped []byte
	for _, b := range []byte(data) {
		if b == '\\' || b >= utf8.RuneSelf {
			escaped = fmt.Appendf(escaped, `\x%02x`, b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return typed("bytes", string(escaped))
}
