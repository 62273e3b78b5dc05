// Package value is the data that specs hold and targets return. A Value is one of:
//
//	nil
//	bool
//	int64, or *big.Int beyond that
//	float64, with NaN and the infinities
//	string   UTF-8, and lone surrogates in their three-byte form, as Python and JavaScript allow
//	Bytes
//	List
//	Tuple
//	*Map     text keys, in order
//
// What a spec writes is a Plain, whose Decode gives the Value; Encode goes back.
// From takes in Go's own types.
package value

import (
	"iter"
	"math/big"
)

// Value is one of the types that the package lists. The released API takes it as `any`.
type Value = any

type (
	// List is a sequence.
	List []Value
	// Tuple is a Python tuple.
	Tuple []Value
	// Bytes is a byte string.
	Bytes []byte
)

// Entry is one key of a Map with its value.
type Entry struct {
	Key   string
	Value Value
}

// Map is a mapping that keeps its keys in order. A nil *Map reads as empty.
type Map struct {
	entries []Entry
	index   map[string]int
}

// indexAbove is the size past which a hash lookup beats a scan.
const indexAbove = 16

// NewMap returns a map of the entries.
func NewMap(entries ...Entry) *Map {
	m := &Map{entries: make([]Entry, 0, len(entries))}
	for _, entry := range entries {
		m.Set(entry.Key, entry.Value)
	}
	return m
}

// Len returns the number of keys.
func (m *Map) Len() int {
	if m == nil {
		return 0
	}
	return len(m.entries)
}

// Lookup returns the value of key and whether it is there.
func (m *Map) Lookup(key string) (Value, bool) {
	i := m.find(key)
	if i >= 0 {
		return m.entries[i].Value, true
	}
	return nil, false
}

// Get returns the value of key, or nil.
func (m *Map) Get(key string) Value {
	v, _ := m.Lookup(key)
	return v
}

// Has reports whether key is there, even with a null value.
func (m *Map) Has(key string) bool { return m.find(key) >= 0 }

// Text returns the string at key, or "".
func (m *Map) Text(key string) string {
	text, _ := m.Get(key).(string)
	return text
}

// Bool reports whether key holds true.
func (m *Map) Bool(key string) bool { return m.Get(key) == true }

// Int returns the integer at key, or fallback.
func (m *Map) Int(key string, fallback int64) int64 {
	if n, ok := m.Get(key).(int64); ok {
		return n
	}
	return fallback
}

// List returns the list at key, or nil.
func (m *Map) List(key string) List {
	list, _ := m.Get(key).(List)
	return list
}

// Map returns the mapping at key, or nil.
func (m *Map) Map(key string) *Map {
	inner, _ := m.Get(key).(*Map)
	return inner
}

// Base64 returns the decoded base64 text at key. The checker has refused text
// that does not decode.
func (m *Map) Base64(key string) []byte {
	data, _ := DecodeBase64(m.Text(key))
	return data
}

// Set stores v; a key that is already there keeps its place.
func (m *Map) Set(key string, v Value) {
	i := m.find(key)
	if i >= 0 {
		m.entries[i].Value = v
		return
	}
	m.entries = append(m.entries, Entry{key, v})
	switch {
	case m.index != nil:
		m.index[key] = len(m.entries) - 1
	case len(m.entries) > indexAbove:
		m.index = make(map[string]int, cap(m.entries))
		for i, entry := range m.entries {
			m.index[entry.Key] = i
		}
	}
}

// All iterates over the entries in order.
func (m *Map) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := range m.Len() {
			if !yield(m.entries[i].Key, m.entries[i].Value) {
				return
			}
		}
	}
}

// Clone returns a shallow copy.
func (m *Map) Clone() *Map {
	if m == nil {
		return NewMap()
	}
	return NewMap(m.entries...)
}

func (m *Map) find(key string) int {
	if m == nil {
		return -1
	}
	if m.index != nil {
		if i, ok := m.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range m.entries {
		if m.entries[i].Key == key {
			return i
		}
	}
	return -1
}

// Integer returns n as an int64 where it fits.
func Integer(n *big.Int) Value {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// BigInt returns an integer of either size.
func BigInt(v Value) (*big.Int, bool) {
	switch v := v.(type) {
	case int64:
		return big.NewInt(v), true
	case *big.Int:
		return v, true
	}
	return nil, false
}

// Float returns any number as a float64.
func Float(v Value) (float64, bool) {
	switch v := v.(type) {
	case int64:
		return float64(v), true
	case *big.Int:
		f, _ := v.Float64()
		return f, true
	case float64:
		return v, true
	}
	return 0, false
}

// TypeName names the type of v in a spec author's words, with its article.
func TypeName(v Value) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case int64, *big.Int:
		return "an integer"
	case float64:
		return "a float"
	case string:
		return "text"
	case List:
		return "a list"
	case Tuple:
		return "a tuple"
	case Bytes:
		return "bytes"
	}
	return "a mapping"
}
