package value

import (
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"unicode/utf8"
)

// MapChildren returns a collection with convert applied to each item, or any other value as it is.
func MapChildren(v Value, convert func(Value) Value) Value {
	switch v := v.(type) {
	case List:
		return ListOf(v, convert)
	case Tuple:
		return Tuple(ListOf(v, convert))
	case *Map:
		out := v.Clone()
		for i, entry := range out.entries {
			out.entries[i].Value = convert(entry.Value)
		}
		return out
	}
	return v
}

// ListOf converts each item.
func ListOf[S ~[]T, T, V any](items S, convert func(T) V) List {
	list := make(List, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// Texts returns a list of the texts.
func Texts(texts []string) List { return ListOf(texts, func(text string) string { return text }) }

// Strings returns each item as Str prints it.
func Strings(items List) (texts []string) {
	for _, item := range items {
		texts = append(texts, Str(item))
	}
	return texts
}

// MapOf makes a mapping of alternating keys and values.
func MapOf(pairs ...Value) *Map {
	m := &Map{entries: make([]Entry, 0, len(pairs)/2)}
	for pair := range slices.Chunk(pairs, 2) {
		m.Set(pair[0].(string), pair[1])
	}
	return m
}

// Data returns the bytes of text or bytes.
func Data(v Value) ([]byte, bool) {
	switch v := v.(type) {
	case string:
		return []byte(v), true
	case Bytes:
		return v, true
	}
	return nil, false
}

// From converts Go's numbers, strings, slices, arrays and maps with text keys. A map's keys are sorted.
func From(x any) (_ Value, err error) {
	child := func(x any) (v Value) {
		if err == nil {
			v, err = From(x)
		}
		return v
	}
	switch x := x.(type) {
	case nil, bool, int64, float64, string, Bytes:
		return x, nil
	case *big.Int:
		return Integer(x), nil
	case List, Tuple, *Map:
		converted := MapChildren(x, child)
		return converted, err
	}
	r := reflect.ValueOf(x)
	switch {
	case r.CanInt():
		return r.Int(), nil
	case r.CanUint():
		return Integer(new(big.Int).SetUint64(r.Uint())), nil
	case r.CanFloat():
		return r.Float(), nil
	case r.Kind() == reflect.String:
		return r.String(), nil
	case r.Kind() == reflect.Slice && r.Type().Elem().Kind() == reflect.Uint8:
		return Bytes(r.Bytes()), nil
	case r.Kind() == reflect.Slice || r.Kind() == reflect.Array:
		list := make(List, r.Len())
		for i := range list {
			list[i] = child(r.Index(i).Interface())
		}
		return list, err
	case r.Kind() == reflect.Map && r.Type().Key().Kind() == reflect.String:
		items, m := map[string]any{}, NewMap()
		for key, item := range r.Seq2() {
			items[key.String()] = item.Interface()
		}
		for _, key := range slices.Sorted(maps.Keys(items)) {
			m.Set(key, child(items[key]))
		}
		return m, err
	}
	return nil, fmt.Errorf("a value of type %T is not data", x)
}

// AsText turns bytes into text where they are UTF-8, and leaves any other value as it is.
func AsText(v Value) Value {
	if data, ok := v.(Bytes); ok && utf8.Valid(data) {
		return string(data)
	}
	return v
}
