package runtime

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// template substitutes a case's arguments into the parts of a binding. It keeps the first error.
type template struct {
	function string
	args     []value.Value
	err      error
}

func (t *template) failf(format string, args ...any) {
	t.err = cmp.Or(t.err, fmt.Errorf("the binding of %s %s", t.function, fmt.Sprintf(format, args...)))
}

func (t *template) argument(index int64) value.Value {
	if index < 0 || index >= int64(len(t.args)) {
		t.failf("takes argument %d, counted from 0, but the case has %d", index, len(t.args))
		return nil
	}
	return t.args[index]
}

// fill replaces each {arg: N}, at any depth.
func (t *template) fill(part value.Value) value.Value {
	reference := spec.AsCaseArgument(part)
	if list, isList := part.(value.List); isList {
		return t.list(list)
	} else if reference == nil {
		return value.MapChildren(part, t.fill)
	}
	arg := t.argument(reference.Int("arg", -1))
	if reference.Len() == 1 {
		return arg
	}
	flags, isList := value.Items(arg)
	if !isList {
		t.failf("takes a list of flags, not %s", outcome.Brief(arg))
	}
	if wanted, ok := reference.Lookup("has"); ok {
		return slices.ContainsFunc(flags, func(flag value.Value) bool { return value.Equal(flag, wanted) })
	}
	return t.translate(flags, reference.Map("flags"))
}

// translate looks each flag up in table and combines the results: integers by bitwise or, mappings by merging, and
// anything else into a list.
func (t *template) translate(flags []value.Value, table *value.Map) value.Value {
	var joined value.Value = value.List{}
	for _, first := range table.All() {
		switch first.(type) {
		case int64:
			joined = int64(0)
		case *value.Map:
			joined = value.NewMap()
		}
		break
	}
	for _, flag := range flags {
		meaning, isKnown := table.Lookup(value.Str(flag))
		bits, isBits := meaning.(int64)
		options, isOptions := meaning.(*value.Map)
		switch all := joined.(type) {
		case int64:
			joined, isKnown = all|bits, isBits
		case *value.Map:
			joined, isKnown = merged(all, options), isOptions
		case value.List:
			if words, areSeveral := meaning.(value.List); areSeveral {
				joined = append(all, words...)
			} else {
				joined = append(all, meaning)
			}
		}
		if !isKnown {
			t.failf("cannot pass the flag %s", outcome.Brief(flag))
		}
	}
	return joined
}

func (t *template) list(parts value.List) value.List {
	filled := make(value.List, 0, len(parts))
	for _, part := range parts {
		v := t.fill(part)
		if words, isList := v.(value.List); isList && spec.AsCaseArgument(part).Has("flags") {
			filled = append(filled, words...)
		} else {
			filled = append(filled, v)
		}
	}
	return filled
}

func (t *template) mapping(parts *value.Map) *value.Map {
	if parts == nil {
		return nil
	}
	return value.MapChildren(parts, t.fill).(*value.Map)
}

// setup fills in a binding's `setup` entries. Content that is not text is written as raw bytes or as JSON, as it would
// be in a command's argument.
func (t *template) setup(entries value.List) value.List {
	if entries == nil {
		return nil
	}
	return value.ListOf(t.list(entries), func(filled value.Value) value.Value {
		entry, _ := filled.(*value.Map)
		switch content := entry.Get("content").(type) {
		case nil, string:
			return entry
		case value.Bytes:
			return merged(entry, value.MapOf("content_b64", base64.StdEncoding.EncodeToString(content)))
		default:
			return merged(entry, value.MapOf("content", value.JSON(content)))
		}
	})
}

func merged(base, over *value.Map) *value.Map {
	both := value.NewMap()
	for _, m := range []*value.Map{base, over} {
		for key, v := range m.All() {
			both.Set(key, v)
		}
	}
	return both
}
