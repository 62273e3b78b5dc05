package node

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/value"
)

// tagKey is the one key of an object that stands for a value that JSON lacks.
// It holds a type and a text, as worker/values.js reads and writes them.
const tagKey = "\x00"

// object makes a mapping of alternating keys and values.
func object(pairs ...value.Value) *value.Map {
	entries := make([]value.Entry, len(pairs)/2)
	for i := range entries {
		entries[i] = value.Entry{Key: pairs[2*i].(string), Value: pairs[2*i+1]}
	}
	return value.NewMap(entries...)
}

func texts(items []string) value.List {
	return mapItems(items, func(text string) value.Value { return text })
}

func mapItems[T any](items []T, convert func(T) value.Value) value.List {
	list := make(value.List, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

func mapEntries(m *value.Map, convert func(value.Value) value.Value) *value.Map {
	converted := value.NewMap()
	for key, item := range m.All() {
		converted.Set(key, convert(item))
	}
	return converted
}

// tagger turns the rich form into the worker's JSON.
type tagger struct {
	// exactIntegers sends as a BigInt an integer that JavaScript would round to
	// another, so that the other cannot pass for it.
	exactIntegers bool
	used          bool
}

func (t *tagger) tag(kind, text string) value.Value {
	t.used = true
	return object(tagKey, value.List{kind, text})
}

func (t *tagger) encode(v value.Value) value.Value {
	switch v := v.(type) {
	case value.Bytes:
		return t.tag("bytes", hex.EncodeToString(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return t.tag("float", strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "Inf", "Infinity", 1))
		}
	case int64, *big.Int:
		if t.exactIntegers && !isNumber(v) {
			return t.tag("int", value.Str(v))
		}
	case value.List:
		return mapItems(v, t.encode)
	case value.Tuple:
		return mapItems(v, t.encode)
	case *value.Map:
		return mapEntries(v, t.encode)
	}
	return v
}

// isNumber reports whether a JavaScript number equals the integer, or prints as it.
func isNumber(integer value.Value) bool {
	f, _ := value.Float(integer)
	return value.Equal(integer, f) || strconv.FormatFloat(f, 'f', -1, 64) == value.Str(integer)
}

// untag turns the worker's JSON into the rich form.
func untag(v value.Value) value.Value {
	switch v := v.(type) {
	case value.List:
		return mapItems(v, untag)
	case *value.Map:
		if tagged := v.List(tagKey); len(tagged) == 2 {
			kind := strings.Replace(value.Str(tagged[0]), "bytes", "bytes_hex", 1)
			if rich, err := value.Coerce(kind, tagged[1]); err == nil {
				return rich
			}
		}
		return mapEntries(v, untag)
	}
	return v
}
