package static

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// input returns any value of a type, for each place in depth lists around it.
func (p *pass) input(t *types.Type, depth int) func(place []*formula) val {
	const deepest = 4
	switch t = t.Resolved(); {
	case depth > deepest || p.spoiled[t]:
	case t.Kind == types.Int:
		n := p.bounded(t.Min, t.Max, depth)
		return func(place []*formula) val { return number{n(place)} }
	case t.Kind == types.Bool:
		holds := p.function(boolSort, depth)
		return func(place []*formula) val { return truth{p.apply(holds, boolSort, place...)} }
	case t.Kind == types.Enum && !slices.ContainsFunc(t.Values, isContainer):
		which := p.bounded(int64(0), int64(len(t.Values)-1), depth)
		var choices []val
		for _, v := range t.Values {
			choices = append(choices, p.from(model.ToStarlark(v)))
		}
		return func(place []*formula) val { return p.listOf(tupleKind, nil, choices).(*sequence).at(which(place)) }
	case t.Kind == types.Str || t.Kind == types.Bytes || t.Kind == types.List:
		return p.inputSequence(t, depth)
	case t.Kind == types.Tuple || t.Kind == types.Record && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return f.Optional }):
		return p.inputFields(t, depth)
	}
	return func([]*formula) val { return p.unknown() }
}

func isContainer(v value.Value) bool {
	_, isList := value.Items(v)
	_, isMap := v.(*value.Map)
	return isList || isMap
}

func (p *pass) inputSequence(t *types.Type, depth int) func(place []*formula) val {
	var most value.Value
	if t.MaxLen != types.Unbounded {
		most = int64(t.MaxLen)
	}
	kind, site, items := map[types.Kind]string{types.Str: stringKind, types.Bytes: bytesKind}[t.Kind], any(nil), t.Items
	if kind == "" {
		kind, site = listKind, t
	} else {
		items = &types.Type{Kind: types.Int, Min: int64(0), Max: int64(255)}
	}
	length, item := p.bounded(int64(t.MinLen), most, depth), p.input(items, depth+1)
	return func(place []*formula) val {
		return newSequence(kind, length(place), site, func(i *formula) val { return item(append(slices.Clone(place), i)) })
	}
}

func (p *pass) inputFields(t *types.Type, depth int) func(place []*formula) val {
	var fields []func([]*formula) val
	var keys []val
	for _, field := range t.Fields {
		fields, keys = append(fields, p.input(field.Type, depth)), append(keys, p.from(starlark.String(field.Name)))
	}
	var isList *formula
	if t.Kind == types.Tuple {
		isList = p.function(boolSort, depth) // A case from JSON has a list in its place.
	}
	return func(place []*formula) val {
		var items []val
		for _, field := range fields {
			items = append(items, field(place))
		}
		if t.Kind == types.Tuple {
			return p.merge(p.apply(isList, boolSort, place...), p.listOf(listKind, t, items), p.listOf(tupleKind, nil, items))
		}
		return &table{keys, items, t}
	}
}

// bounded returns an integer for each place. Either bound may be nil.
func (p *pass) bounded(lo, hi value.Value, depth int) func(place []*formula) *formula {
	function := p.function(intSort, depth)
	return func(place []*formula) *formula {
		n := p.apply(function, intSort, place...)
		if len(n.facts) > 0 {
			return n
		}
		least, ok := value.BigInt(lo)
		if ok && least.BitLen() <= widestConstant {
			n.given(p.atMost(p.big(least), n))
		}
		if most, ok := value.BigInt(hi); ok && most.BitLen() <= widestConstant {
			n.given(p.atMost(n, p.big(most)))
		}
		return n
	}
}

// holdsFloat reports whether a value of one of the types may have a float in it.
func holdsFloat(met map[*types.Type]bool, all ...*types.Type) bool {
	return slices.ContainsFunc(all, func(t *types.Type) bool {
		if t == nil || met[t] {
			return false
		}
		met[t] = true
		isFlat := slices.Contains([]types.Kind{types.Int, types.Bool, types.Str, types.Bytes, types.Enum}, t.Kind)
		return !isFlat && t.Items == nil && t.Body == nil && len(t.Fields) == 0 || holdsFloat(met, t.Items, t.Keys, t.Body) ||
			slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holdsFloat(met, f.Type) }) ||
			slices.ContainsFunc(t.Values, func(v value.Value) bool { _, isFloat := v.(float64); return isFloat || isContainer(v) })
	})
}
