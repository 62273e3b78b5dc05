package generate

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (g *Generator) makeCollection(t *types.Type, around []*types.Type, isPlain bool) (value.Value, bool) {
	length := t.MinLen
	if !isPlain {
		length = g.length(t)
	}
	isMap := t.Kind == types.Map
	items, m, taken, misses := value.List{}, value.NewMap(), types.Set{}, 0
	// spares are the keys or items that are left, once drawing finds no new one.
	var spares []value.Value
	next := func(of *types.Type, around []*types.Type) (v value.Value, ok bool) {
		if len(spares) == 0 {
			return g.make(of, around)
		}
		v, spares = spares[0], spares[1:]
		return v, true
	}
	for len(items) < length && (len(items) < t.MinLen || !g.isLarge() && (g.room > 0 || isLeaf(t.Items))) {
		if misses == attempts && len(items) < t.MinLen {
			spares = g.spares(t)
		}
		if misses >= attempts && len(spares) == 0 {
			break
		}
		if misses > 0 || !isPlain && isLeaf(t.Items) && !g.isLarge() || len(items) > 0 && g.isLarge() && (isMap || t.Unique) {
			g.room = max(g.room, 2) // The simplest value is taken already, or would fill a long list.
		}
		var key, item value.Value
		var ok bool
		if isMap {
			key, _ = next(t.Keys, nil)
			item, ok = g.make(t.Items, around)
		} else {
			item, ok = next(t.Items, around)
		}
		name, isText := key.(string)
		if !ok {
			break
		}
		if isMap && (!isText || m.Has(name)) || t.Unique && !taken.Add(item) {
			misses++
			continue
		}
		if isMap {
			m.Set(name, item)
		}
		items = append(items, item)
		switch {
		case misses >= attempts:
			misses++ // The spares are not listed a second time.
		case len(items) < t.MinLen:
			misses = 0
		}
	}
	if isMap {
		return m, len(items) >= t.MinLen
	}
	return items, len(items) >= t.MinLen
}

// spares lists enough keys of a map, or items of a unique list, to fill it, in a random order.
func (g *Generator) spares(t *types.Type) []value.Value {
	of := t.Items
	if t.Kind == types.Map {
		of = t.Keys
	}
	spares, _ := of.List(2 * t.MinLen)
	g.made += len(spares)
	g.random.Shuffle(len(spares), func(i, j int) { spares[i], spares[j] = spares[j], spares[i] })
	return spares
}

func isLeaf(t *types.Type) bool {
	return slices.Contains([]types.Kind{types.Int, types.Float, types.Bool, types.Enum, types.Str, types.Bytes}, t.Resolved().Kind)
}

func (g *Generator) makeFields(t *types.Type, around []*types.Type, isPlain bool) (value.Value, bool) {
	items, m := value.Tuple{}, value.NewMap()
	for _, field := range t.Fields {
		if field.Optional && (isPlain || g.oneIn(2)) {
			continue
		}
		if !isPlain && isLeaf(field.Type) && !g.isLarge() {
			g.room = max(g.room, 1)
		}
		if v, ok := g.make(field.Type, around); ok {
			items = append(items, v)
			m.Set(field.Name, v)
		} else if !field.Optional {
			return nil, false
		}
	}
	if t.Kind == types.Tuple {
		return items, true
	}
	return m, true
}
