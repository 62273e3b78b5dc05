package model

import (
	"math/big"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// ToStarlark converts a rich value.
func ToStarlark(v value.Value) starlark.Value {
	switch v := v.(type) {
	case bool:
		return starlark.Bool(v)
	case int64:
		return starlark.MakeInt64(v)
	case *big.Int:
		return starlark.MakeBigInt(v)
	case float64:
		return starlark.Float(v)
	case string:
		return starlark.String(v)
	case value.Bytes:
		return starlark.Bytes(v)
	case value.List:
		return starlark.NewList(ToStarlark(value.Tuple(v)).(starlark.Tuple))
	case value.Tuple:
		items := make(starlark.Tuple, len(v))
		for i, item := range v {
			items[i] = ToStarlark(item)
		}
		return items
	case *value.Map:
		dict := starlark.NewDict(v.Len())
		for key, item := range v.All() {
			_ = dict.SetKey(starlark.String(key), ToStarlark(item)) // A new dict takes any string.
		}
		return dict
	}
	return starlark.None
}

// fromStarlark converts to the rich form, and reports whether v is data that a
// spec can state.
func fromStarlark(v starlark.Value) (value.Value, bool) {
	switch v := v.(type) {
	case starlark.NoneType:
		return nil, true
	case starlark.Bool:
		return bool(v), true
	case starlark.Int:
		return value.Integer(v.BigInt()), true
	case starlark.Float:
		return float64(v), true
	case starlark.String:
		return string(v), utf8.ValidString(string(v))
	case starlark.Bytes:
		return value.Bytes(v), true
	case *starlark.List:
		return itemsFromStarlark(v)
	case starlark.Tuple:
		items, ok := itemsFromStarlark(v)
		return value.Tuple(items), ok
	case *starlark.Dict:
		m := value.NewMap()
		for _, pair := range v.Items() {
			key, isText := pair[0].(starlark.String)
			item, ok := fromStarlark(pair[1])
			if !isText || !ok || !utf8.ValidString(string(key)) {
				return nil, false
			}
			m.Set(string(key), item)
		}
		return m, true
	}
	return nil, false
}

func itemsFromStarlark(sequence starlark.Indexable) (value.List, bool) {
	items := make(value.List, sequence.Len())
	for i := range items {
		var ok bool
		if items[i], ok = fromStarlark(sequence.Index(i)); !ok {
			return nil, false
		}
	}
	return items, true
}

// Literal returns the value of a literal.
func Literal(node *syntax.Literal) starlark.Value {
	if node.Token == syntax.BYTES {
		return starlark.Bytes(node.Value.(string))
	}
	return ToStarlark(node.Value)
}
