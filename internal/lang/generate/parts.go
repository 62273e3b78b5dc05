package generate

import (
	"slices"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Walk visits the arguments and everything in them, keys included.
func Walk(args Args, visit func(value.Value)) {
	for _, arg := range args {
		walk(arg, visit)
	}
}

func walk(v value.Value, visit func(value.Value)) {
	visit(v)
	items, _ := value.Items(v)
	Walk(items, visit)
	m, _ := v.(*value.Map)
	for key, item := range m.All() {
		visit(key)
		walk(item, visit)
	}
}

// Parts counts the values and the bytes of text in an input, which is what copying or sending it costs.
func Parts(args Args) (count int) {
	Walk(args, func(v value.Value) {
		chars, _ := v.(string)
		data, _ := v.(value.Bytes)
		count += 1 + len(chars) + len(data)
	})
	return count
}

// entriesOf returns the members of a mapping, or those of a list with no keys.
func entriesOf(v value.Value) (entries []value.Entry) {
	items, _ := value.Items(v)
	entries = slices.Grow(entries, len(items))
	for _, item := range items {
		entries = append(entries, value.Entry{Value: item})
	}
	m, _ := v.(*value.Map)
	for key, item := range m.All() {
		entries = append(entries, value.Entry{Key: key, Value: item})
	}
	return entries
}

// holding returns the entries as a list, a tuple or a mapping, whichever model is.
func holding(model value.Value, entries []value.Entry) value.Value {
	if _, isMap := model.(*value.Map); isMap {
		return value.NewMap(entries...)
	}
	items := value.ListOf(entries, func(e value.Entry) value.Value { return e.Value })
	if _, isTuple := model.(value.Tuple); isTuple {
		return value.Tuple(items)
	}
	return items
}

func isCollection(v value.Value) bool {
	_, isList := value.Items(v)
	_, isMap := v.(*value.Map)
	return isList || isMap
}

// memberType returns the type of one member of a value whose own type is t.
func memberType(t *types.Type, index int, key string) *types.Type {
	switch {
	case t.Items != nil:
		return t.Items
	case t.Kind == types.Tuple && index < len(t.Fields):
		return t.Fields[index].Type
	case t.Kind == types.Record && t.Field(key) != nil:
		return t.Field(key).Type
	case t.Kind == types.JSON:
		return t
	}
	return anything
}

func replaced[T any](items []T, index int, item T) []T {
	items = slices.Clone(items)
	items[index] = item
	return items
}

// mapLeaves edits every value that is no collection.
func mapLeaves(args Args, edit func(value.Value) value.Value) Args {
	var each func(v value.Value) value.Value
	each = func(v value.Value) value.Value {
		if isCollection(v) {
			return value.MapChildren(v, each)
		}
		return edit(v)
	}
	return value.ListOf(args, each)
}

// text is a string as its characters, or bytes with each byte as a character,
// so that one set of edits serves both.
type text struct {
	chars   []rune
	isBytes bool
}

func textOf(v value.Value) (text, bool) {
	_, isText := v.(string)
	_, isBytes := v.(value.Bytes)
	return text{types.Characters(v), isBytes}, isText || isBytes
}

// with returns a value of t's type that is made of the parts.
func (t text) with(parts ...[]rune) value.Value {
	chars := slices.Concat(parts...)
	if !t.isBytes {
		return string(chars)
	}
	data := make(value.Bytes, 0, len(chars))
	for _, r := range chars {
		if r <= 0xff {
			data = append(data, byte(r))
		} else {
			data = utf8.AppendRune(data, r)
		}
	}
	return data
}

func mapTexts(args Args, edit func([]rune) []rune) Args {
	return mapLeaves(args, func(v value.Value) value.Value {
		if t, isText := textOf(v); isText {
			return t.with(edit(t.chars))
		}
		return v
	})
}

// substituted puts one character in the place of another, everywhere.
func substituted(args Args, from, to rune) Args {
	return mapTexts(args, func(chars []rune) []rune {
		for i, r := range chars {
			if r == from {
				chars[i] = to
			}
		}
		return chars
	})
}

// part is an argument or something in one.
type part struct {
	v value.Value
	t *types.Type
	// put returns the input with another value there.
	put func(value.Value) Args
}

// partAt follows indexes from the arguments down.
func partAt(space types.Space, args Args, path []int) part {
	p := part{args[path[0]], space.Param(path[0]), func(v value.Value) Args { return replaced(args, path[0], v) }}
	for _, index := range path[1:] {
		p = p.member(index)
	}
	return p
}

func (p part) member(index int) part {
	entries := entriesOf(p.v)
	key := entries[index].Key
	return part{entries[index].Value, memberType(p.t.For(p.v), index, key), func(v value.Value) Args {
		return p.put(holding(p.v, replaced(entries, index, value.Entry{Key: key, Value: v})))
	}}
}
