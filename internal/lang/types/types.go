// Package types reads the types that a spec declares for parameters, and says
// which values they contain. Package generate makes such values.
package types

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Kind is the form of a type, as specs spell it.
type Kind string

// The kinds.
const (
	// Any contains every value. A search infers its shape from the cases.
	Any    Kind = "any"
	Int    Kind = "int"
	Float  Kind = "float"
	Bool   Kind = "bool"
	JSON   Kind = "json"
	Str    Kind = "str"
	Bytes  Kind = "bytes"
	Enum   Kind = "enum"
	OneOf  Kind = "one_of"
	List   Kind = "list"
	Tuple  Kind = "tuple"
	Record Kind = "record"
	Map    Kind = "map"
	// Named is an entry of `types`, and the only kind through which a type can hold itself.
	Named Kind = "named"
)

// Unbounded is the MaxLen or MaxDepth of a type that declares none.
const Unbounded = math.MaxInt32

// Type is a set of values. It never changes once read, so goroutines may share it.
type Type struct {
	Kind Kind
	// Min and Max bound an Int or a Float. Each is a number or nil.
	Min, Max value.Value
	// MinLen and MaxLen bound text, bytes, a List or a Map. Text has at least
	// MinLen characters and at most MaxLen bytes, so it fits however a library counts.
	MinLen, MaxLen int
	// Alphabet, unless empty, lists the allowed characters of a Str or bytes of a Bytes.
	Alphabet []rune
	Pattern  *Pattern
	// Values lists the members of an Enum.
	Values []value.Value
	// Items is the type of a List's items or of a Map's values.
	Items  *Type
	Keys   *Type
	Unique bool
	// Fields are the members of a Record or a Tuple, or the choices of a OneOf.
	Fields []Field
	// A Named type has a Name that stands for Body, and may nest inside itself MaxDepth deep.
	Name     string
	Body     *Type
	MaxDepth int

	least int
}

// Field is a parameter, or a member of a type.
type Field struct {
	Name     string
	Type     *Type
	Optional bool
}

// Of returns the widest type of a kind that has no members, or a List or a Map of Any.
func Of(kind Kind) *Type {
	t := &Type{Kind: kind, MaxLen: Unbounded, MaxDepth: Unbounded}
	if kind == List || kind == Map {
		t.Items = Of(Any)
	}
	if kind == Map {
		t.Keys = Of(Str)
	}
	return t
}

// Field returns the member of that name, or nil.
func (t *Type) Field(name string) *Field {
	i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
	if i >= 0 {
		return &t.Fields[i]
	}
	return nil
}

// Resolved returns the type that a name stands for.
func (t *Type) Resolved() *Type {
	for t.Kind == Named {
		t = t.Body
	}
	return t
}

// For resolves names and choices down to the first type that contains v, if any does.
func (t *Type) For(v value.Value) *Type {
	t = t.Resolved()
	if t.Kind == OneOf {
		for _, choice := range t.Fields {
			if choice.Type.Contains(v) {
				return choice.Type.For(v)
			}
		}
	}
	return t
}

// Contains reports whether v has the type. A list and a tuple stand for each
// other, and an integer for a float.
func (t *Type) Contains(v value.Value) bool { return t.contains(v, nil) }

// Depth counts how many times a named type occurs among the enclosing types.
func (t *Type) Depth(around []*Type) (depth int) {
	for _, outer := range around {
		if outer == t {
			depth++
		}
	}
	return depth
}

func (t *Type) contains(v value.Value, around []*Type) bool {
	switch t.Kind {
	case Any:
		return true
	case Named:
		return t.Depth(around) < t.MaxDepth && t.Body.contains(v, append(around, t))
	case Int:
		switch v.(type) {
		case int64, *big.Int:
			return t.inRange(v)
		}
		return false
	case Float:
		_, isNumber := value.Float(v)
		return isNumber && t.inRange(v)
	case Bool:
		return v == true || v == false
	case JSON:
		return isJSON(v)
	case Str, Bytes:
		return t.containsText(v)
	case Enum:
		return among(t.Values, v)
	case OneOf:
		return slices.ContainsFunc(t.Fields, func(choice Field) bool { return choice.Type.contains(v, around) })
	case List, Tuple:
		items, isList := value.Items(v)
		return isList && t.containsItems(items, around)
	}
	m, isMap := v.(*value.Map)
	return isMap && t.containsEntries(m, around)
}

func (t *Type) inRange(number value.Value) bool {
	if f, isFloat := number.(float64); isFloat && math.IsNaN(f) || isFloat && math.IsInf(f, 0) {
		return t.Min == nil && t.Max == nil
	}
	return (t.Min == nil || compare(number, t.Min) >= 0) && (t.Max == nil || compare(number, t.Max) <= 0)
}

// compare orders two finite numbers exactly.
func compare(a, b value.Value) int {
	if x, isSmall := a.(int64); isSmall {
		if y, isSmall := b.(int64); isSmall {
			return cmp.Compare(x, y)
		}
	}
	x, _ := value.Float(a)
	y, _ := value.Float(b)
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	exact := func(number value.Value) *big.Float {
		if n, isInteger := value.BigInt(number); isInteger {
			return new(big.Float).SetInt(n)
		}
		return big.NewFloat(number.(float64))
	}
	return exact(a).Cmp(exact(b))
}

// Clamp returns a finite number, or the bound that it lies beyond.
func (t *Type) Clamp(number value.Value) value.Value {
	switch {
	case t.Min != nil && compare(number, t.Min) < 0:
		return t.Min
	case t.Max != nil && compare(number, t.Max) > 0:
		return t.Max
	}
	return number
}

func (t *Type) containsText(v value.Value) bool {
	text, isText := v.(string)
	data, isBytes := v.(value.Bytes)
	if t.Kind == Str && !isText || t.Kind == Bytes && !isBytes || len(text)+len(data) > t.MaxLen {
		return false
	}
	if t.MinLen == 0 && t.Alphabet == nil && t.Pattern == nil {
		return true
	}
	if isBytes {
		text = string(Characters(data))
	}
	return utf8.RuneCountInString(text) >= t.MinLen && !strings.ContainsFunc(text, func(r rune) bool { return !t.Allows(r) }) &&
		(t.Pattern == nil || t.Pattern.whole.MatchString(text))
}

// Allows reports whether a character is in the alphabet.
func (t *Type) Allows(r rune) bool { return t.Alphabet == nil || slices.Contains(t.Alphabet, r) }

// Characters returns the runes of a string, or each byte of some bytes as a rune.
func Characters(v value.Value) (characters []rune) {
	switch v := v.(type) {
	case string:
		return []rune(v)
	case value.Bytes:
		characters = make([]rune, len(v))
		for i, b := range v {
			characters[i] = rune(b)
		}
	}
	return characters
}

func (t *Type) containsItems(items []value.Value, around []*Type) bool {
	if t.Kind == Tuple {
		return slices.EqualFunc(t.Fields, items, func(f Field, item value.Value) bool { return f.Type.contains(item, around) })
	}
	for _, item := range items {
		if !t.Items.contains(item, around) {
			return false
		}
	}
	return t.MinLen <= len(items) && len(items) <= t.MaxLen && (!t.Unique || areUnique(items))
}

func (t *Type) containsEntries(m *value.Map, around []*Type) bool {
	for key, item := range m.All() {
		if t.Kind == Map && (!t.Keys.Contains(key) || !t.Items.contains(item, around)) {
			return false
		}
		field := t.Field(key)
		if t.Kind == Record && (field == nil || !field.Type.contains(item, around)) {
			return false
		}
	}
	return t.MinLen <= m.Len() && m.Len() <= t.MaxLen &&
		!slices.ContainsFunc(t.Fields, func(f Field) bool { return !f.Optional && !m.Has(f.Name) })
}

func isJSON(v value.Value) bool {
	switch v := v.(type) {
	case float64:
		return !math.IsNaN(v) && !math.IsInf(v, 0)
	case value.Bytes, value.Tuple:
		return false
	case value.List:
		return !slices.ContainsFunc(v, func(item value.Value) bool { return !isJSON(item) })
	case *value.Map:
		for _, item := range v.All() {
			if !isJSON(item) {
				return false
			}
		}
	}
	return true
}
