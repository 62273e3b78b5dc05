package domain

import (
	"iter"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// A shape is all of an input but the values at its leaves. Its size is its
// greatest length or depth.

// Size returns that of the largest shape, which may be types.Unbounded.
func (d *Domain) Size() (size int) {
	for _, param := range d.Space.Params {
		size = max(size, sizeOf(param.Type, nil))
	}
	return size
}

func sizeOf(t *types.Type, around []*types.Type) (size int) {
	switch t.Kind {
	case types.Named:
		if t.Depth(around) > 0 {
			return t.MaxDepth
		}
		return sizeOf(t.Body, append(around, t))
	case types.Str, types.Bytes:
		return t.MaxLen
	case types.List:
		return max(t.MaxLen, sizeOf(t.Items, around))
	}
	for _, field := range t.Fields {
		size = max(size, sizeOf(field.Type, around))
	}
	return size
}

// Unlistable returns a kind in the domain whose shapes cannot be listed, or "".
func (d *Domain) Unlistable() types.Kind {
	pending, seen := slices.Clone(d.Space.Params), map[*types.Type]bool{nil: true}
	for i := 0; i < len(pending); i++ {
		t := pending[i].Type
		if seen[t] {
			continue
		}
		seen[t] = true
		if slices.Contains([]types.Kind{types.Any, types.JSON, types.Float, types.Map}, t.Kind) {
			return t.Kind
		}
		pending = append(append(pending, t.Fields...), types.Field{Type: t.Items}, types.Field{Type: t.Body})
	}
	return ""
}

// partial is the start of a shape: the nodes so far, their leaves, and their size.
type partial struct {
	nodes  []*Node
	leaves []Item
	size   int
}

func (p partial) with(n *Node, leaves ...Item) partial {
	return partial{append(slices.Clip(p.nodes), n), append(slices.Clip(p.leaves), leaves...), p.size}
}

// Forms are the ways in which a case may write the same value differently. Few models can tell, and there are very many.
type Forms uint8

// The forms.
const (
	// ListsForTuples is how a tuple comes from JSON.
	ListsForTuples Forms = 1 << iota
	// AnyOrder is for the fields of a record.
	AnyOrder
)

// Shapes yields one input of every shape up to a size, and whether it has that very size.
func (d *Domain) Shapes(size int, forms Forms) iter.Seq2[Input, bool] {
	return func(yield func(Input, bool) bool) {
		l := &lister{most: size, forms: forms}
		var extend func(in Input, reached int) bool
		extend = func(in Input, reached int) bool {
			if len(in) == len(d.Params) {
				l.listed++
				return yield(in, reached == size)
			}
			return l.each(d.Space.Params[len(in)].Type, nil, partial{size: reached}, func(p partial) bool {
				items := p.leaves
				if d.Params[len(in)].Kind == Tree {
					items = slices.Concat([]Item{{Node: p.nodes[0]}}, items)
				}
				return extend(append(slices.Clip(in), items), p.size)
			})
		}
		extend(nil, 0)
	}
}

// lister lists the shapes up to a size.
type lister struct {
	most, listed int
	forms        Forms
}

// each calls then with p and one more node, for every shape of a type, until that returns false.
func (l *lister) each(t *types.Type, around []*types.Type, p partial, then func(partial) bool) bool {
	switch t.Kind {
	case types.Named:
		// The outermost use of a name is there at every size.
		depth := t.Depth(around) + 1
		if depth > 1 {
			p.size = max(p.size, depth)
		}
		return depth > min(t.MaxDepth, max(l.most, 1)) || l.each(t.Body, append(slices.Clip(around), t), p, then)
	case types.OneOf:
		return !slices.ContainsFunc(t.Fields, func(choice types.Field) bool { return !l.each(choice.Type, around, p, then) })
	case types.Enum:
		n := choiceNode(t)
		return then(p.with(n, Item{Int: starlark.MakeInt(0), Node: n}))
	case types.Tuple:
		return l.collection(types.Tuple, t.Fields, around, p, then) &&
			(l.forms&ListsForTuples == 0 || l.collection(types.List, t.Fields, around, p, then))
	case types.Record:
		return l.eachOrder(nil, t.Fields, func(fields []types.Field) bool { return l.collection(types.Map, fields, around, p, then) })
	}
	n := &Node{Leaf: leafOf(t)}
	if t.Kind == Int || t.Kind == Bool {
		return then(p.with(n, Item{Int: n.Leaf.Simplest().Int, Node: n}))
	}
	for length := t.MinLen; length <= min(t.MaxLen, l.most); length++ {
		sized := partial{p.nodes, p.leaves, max(p.size, length)}
		if t.Kind == types.List && !l.collection(types.List, slices.Repeat([]types.Field{{Type: t.Items}}, length), around, sized, then) ||
			t.Kind != types.List && !then(sized.with(n, Item{Text: strings.Repeat(n.Leaf.Filler(), length), Node: n})) {
			return false
		}
	}
	return true
}

// eachOrder calls then with the fields that are placed, followed by the rest in every order that is wanted.
func (l *lister) eachOrder(placed, rest []types.Field, then func([]types.Field) bool) bool {
	if len(rest) < 2 || l.forms&AnyOrder == 0 {
		return then(slices.Concat(placed, rest))
	}
	// If one order leads to no shape, none does.
	for i, before := 0, l.listed; i < len(rest) && (i == 0 || l.listed > before); i++ {
		if !l.eachOrder(append(slices.Clip(placed), rest[i]), slices.Concat(rest[:i], rest[i+1:]), then) {
			return false
		}
	}
	return true
}

func (l *lister) collection(kind types.Kind, fields []types.Field, around []*types.Type, outer partial, then func(partial) bool) bool {
	var members func(fields []types.Field, keys []string, p partial) bool
	members = func(fields []types.Field, keys []string, p partial) bool {
		if len(fields) == 0 {
			return then(partial{outer.nodes, p.leaves, p.size}.with(&Node{Collection: kind, Keys: keys, Children: p.nodes}))
		}
		return (!fields[0].Optional || kind != types.Map || members(fields[1:], keys, p)) &&
			l.each(fields[0].Type, around, p, func(p partial) bool { return members(fields[1:], append(slices.Clip(keys), fields[0].Name), p) })
	}
	return members(fields, nil, partial{nil, outer.leaves, outer.size})
}
