// Package domain holds an input in the form that tracing and solving need: as
// the integers and texts in it, each at a place.
package domain

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Kind is the type of a parameter, or of each item of a list.
type Kind = types.Kind

// The kinds.
const (
	Int   = types.Int
	Bool  = types.Bool
	Str   = types.Str
	Bytes = types.Bytes
	// Tree is any other type. Its items are a Node, and then that node's leaves.
	Tree Kind = "tree"
)

// How far the search goes where a spec states no `max_len`.
const (
	defaultMaxLen   = 64
	defaultMaxItems = 8
	longestSearched = 1 << 16
	// largestTree bounds the size of a tree that an edit may make.
	largestTree = 200
)

// Param is one declared parameter, or one leaf of a tree.
type Param struct {
	Name string
	Kind Kind
	// Min and Max bound an integer; either may be nil. A boolean is 0 or 1.
	Min, Max *big.Int
	// MaxLen bounds a text, in bytes. Alphabet has its bytes, or is nil for any.
	MaxLen   int
	Alphabet []byte
	IsList   bool
	MaxItems int
}

// IsText reports whether the items are made of bytes.
func (p *Param) IsText() bool { return p.Kind == Str || p.Kind == Bytes }

// Domain is the inputs of one function.
type Domain struct {
	Params []Param
	// Space is as declared, and Searched has our bounds where that has none.
	Space, Searched types.Space
	// Constrained marks a domain that has more to it than Params can say.
	Constrained bool
	simplest    Input
}

// New returns the domain of a space. It fails if it can make no input.
func New(space types.Space) (*Domain, error) {
	d := &Domain{Space: space, Searched: types.Space{Requires: space.Requires}, Constrained: space.Requires != nil}
	for _, field := range space.Params {
		t := searched(field.Type)
		if t.Kind == types.Any || t.Items != nil && t.Items.Kind == types.Any {
			return nil, fmt.Errorf("parameter `%s` needs a full type, such as `int` or {type: list, items: int, max_len: %d}",
				field.Name, defaultMaxItems)
		}
		item := t
		if t.Kind == types.List {
			item = t.Items
		}
		p := leafOf(item)
		p.Name = field.Name
		if t.Kind == types.List && p.Kind != Tree {
			p.IsList, p.MaxItems = true, t.MaxLen
		}
		d.Params, d.Searched.Params = append(d.Params, *p), append(d.Searched.Params, types.Field{Name: field.Name, Type: t})
		d.Constrained = d.Constrained || p.Kind == Tree || t.Unique || t.MinLen+item.MinLen > 0 || item.Alphabet != nil || item.Pattern != nil
	}
	args, ok := generate.Simplest(d.Searched)
	if !ok && space.Requires == nil {
		return nil, errors.New("no input was found that has the types of `params`")
	} else if !ok {
		return nil, errors.New("no input was found that has the types of `params` and meets `requires`")
	}
	var err error
	d.simplest, err = d.FromValues(args)
	return d, err
}

// searched bounds the length of a text or a list, and of that list's texts.
func searched(declared *types.Type) *types.Type {
	t, fallback := *declared.Resolved(), defaultMaxLen
	switch {
	case t.Kind == types.List && leafOf(t.Items.Resolved()).Kind != Tree:
		t.Items, fallback = searched(t.Items), defaultMaxItems
	case t.Kind != types.Str && t.Kind != types.Bytes:
		return declared
	}
	shortest := t.MinLen
	switch {
	case t.Pattern != nil:
		shortest = t.Least() - 1
	case t.Kind == types.Str && t.Alphabet != nil:
		shortest *= utf8.RuneLen(slices.Min(t.Alphabet))
	}
	if t.MaxLen == types.Unbounded {
		t.MaxLen = shortest + fallback
	}
	t.MaxLen = min(t.MaxLen, shortest+longestSearched)
	return &t
}

// leafOf returns the parameter of an integer, a boolean or a text, and otherwise a Tree.
func leafOf(t *types.Type) *Param {
	p := &Param{Kind: t.Kind}
	switch t.Kind {
	case Bool:
		p.Min, p.Max = big.NewInt(0), big.NewInt(1)
	case Int:
		p.Min, _ = value.BigInt(t.Min)
		p.Max, _ = value.BigInt(t.Max)
	case Str, Bytes:
		p.MaxLen = t.MaxLen
		if t.Kind == Bytes || !slices.ContainsFunc(t.Alphabet, func(r rune) bool { return r > 0x7f }) {
			for _, r := range t.Alphabet {
				p.Alphabet = append(p.Alphabet, byte(r))
			}
		}
	default:
		p.Kind = Tree
	}
	return p
}

// Bound says in words how far the domain goes, such as "text up to 8 bytes",
// with no length or depth above size.
func (d *Domain) Bound(size int) string {
	bounds := make([]string, len(d.Params))
	for i := range bounds {
		bounds[i] = d.BoundOf(i, size)
	}
	if d.Space.Requires != nil {
		bounds = append(bounds, "within `requires`")
	}
	return strings.Join(bounds, "; ")
}

// BoundOf is Bound for one parameter.
func (d *Domain) BoundOf(arg, size int) string {
	return d.Params[arg].Name + " " + boundOf(d.Space.Params[arg].Type, size)
}

func boundOf(declared *types.Type, size int) string {
	t := declared.Resolved()
	length := func(unit string) string {
		if min(t.MaxLen, size) == types.Unbounded {
			return "of any length"
		}
		return fmt.Sprintf("up to %d %s", min(t.MaxLen, size), unit)
	}
	switch p := leafOf(t); {
	case p.IsText():
		return length("bytes")
	case t.Kind == types.List && leafOf(t.Items.Resolved()).Kind != Tree:
		return length("items") + ", each " + boundOf(t.Items, size)
	case p.Kind != Tree:
		return p.numbers()
	case sizeOf(declared, nil) > size:
		return fmt.Sprint("with lengths and depths up to ", size)
	}
	return "of its declared type"
}

func (p *Param) numbers() string {
	switch {
	case p.Kind == Bool:
		return "true or false"
	case p.Min != nil && p.Max != nil:
		return fmt.Sprintf("from %v to %v", p.Min, p.Max)
	case p.Min != nil:
		return fmt.Sprintf("from %v up", p.Min)
	case p.Max != nil:
		return fmt.Sprintf("up to %v", p.Max)
	}
	return "any integer"
}
