package domain

import (
	"math/big"
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Node is the shape of a value, without the integers and texts at its leaves.
type Node struct {
	// Leaf is set for a node that stands for the next item. That item is an
	// index, if there are Choices.
	Leaf    *Param
	Choices []value.Value
	// Collection is List, Tuple or Map for a node with Children; a Map has Keys.
	Collection types.Kind
	Keys       []string
	Children   []*Node
	// Constant is the value of any other node, such as a float.
	Constant value.Value
}

// Build makes the value of a tree's items. leaf makes that of the item at an
// index, and other that of every other node, given those of its children.
func Build[T any](items []Item, leaf func(n *Node, index int) T, other func(n *Node, children []T) T) T {
	next := 0
	var build func(n *Node) T
	build = func(n *Node) T {
		if n.Leaf != nil {
			next++
			return leaf(n, next)
		}
		children := make([]T, len(n.Children))
		for i, child := range n.Children {
			children[i] = build(child)
		}
		return other(n, children)
	}
	return build(items[0].Node)
}

func treeValue(items []Item) value.Value {
	return Build(items, func(n *Node, index int) value.Value {
		if n.Choices != nil {
			choice, _ := items[index].Int.Int64()
			return n.Choices[choice]
		}
		return n.Leaf.value(items[index])
	}, func(n *Node, children []value.Value) value.Value {
		switch n.Collection {
		case types.List:
			return value.List(children)
		case types.Tuple:
			return value.Tuple(children)
		case types.Map:
			m := value.NewMap()
			for i, key := range n.Keys {
				m.Set(key, children[i])
			}
			return m
		}
		return n.Constant
	})
}

// treeOf returns the items of a value.
func treeOf(v value.Value, t *types.Type) []Item {
	items := []Item{{}}
	root := nodeOf(v, t, &items)
	items[0].Node = root
	return items
}

func choiceNode(t *types.Type) *Node {
	return &Node{Leaf: &Param{Kind: Int, Min: big.NewInt(0), Max: big.NewInt(int64(len(t.Values) - 1))}, Choices: t.Values}
}

func nodeOf(v value.Value, declared *types.Type, leaves *[]Item) *Node {
	t := declared.For(v)
	i := slices.IndexFunc(t.Values, func(choice value.Value) bool { return value.Equal(choice, v) })
	if i >= 0 {
		n := choiceNode(t)
		*leaves = append(*leaves, Item{Int: starlark.MakeInt(i), Node: n})
		return n
	}
	open := t.Kind == types.Any || t.Kind == types.JSON
	candidates := []*types.Type{t}
	if open {
		candidates = []*types.Type{types.Of(Int), types.Of(Bool), types.Of(Str)}
	}
	for _, candidate := range candidates {
		leaf := leafOf(candidate)
		if leaf.Kind != Tree && candidate.Contains(v) {
			leaf.MaxLen = min(leaf.MaxLen, largestTree)
			item, _ := leaf.item(v)
			item.Node = &Node{Leaf: leaf}
			*leaves = append(*leaves, item)
			return item.Node
		}
	}
	n := &Node{Constant: v}
	member := func(index int, key string, v value.Value) {
		of := types.Of(types.Any)
		switch {
		case t.Items != nil:
			of = t.Items
		case t.Kind == types.Tuple && index < len(t.Fields):
			of = t.Fields[index].Type
		case t.Kind == types.Record && t.Field(key) != nil:
			of = t.Field(key).Type
		}
		n.Keys, n.Children = append(n.Keys, key), append(n.Children, nodeOf(v, of, leaves))
	}
	if items, ok := value.Items(v); ok {
		n.Collection = types.List
		if _, isTuple := v.(value.Tuple); isTuple && t.Kind == types.Tuple {
			n.Collection = types.Tuple
		}
		for i, item := range items {
			member(i, "", item)
		}
	} else if m, ok := v.(*value.Map); ok {
		n.Collection = types.Map
		for key, item := range m.All() {
			member(0, key, item)
		}
	} else if f, ok := value.Float(v); ok && t.Kind == types.Float {
		n.Constant = f
	}
	return n
}

func (n *Node) size() (size int) {
	for _, child := range n.Children {
		size += child.size()
	}
	if n.Leaf == nil {
		size++
	}
	return size
}
