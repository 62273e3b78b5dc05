// Package grammar parses ZSDL text into typed nodes, a File, over a Tree of plain
// YAML that keeps every position and comment. It knows syntax only; the checker
// gives the nodes their meaning.
//
// The grammar is the structs of productions.go and values.go.
package grammar

import "github.com/zsdl-lang/zsdl/grammar/source"

// Tree is a parsed file. It is never changed after Parse returns.
type Tree struct {
	File   *source.File
	Blocks []*Block
	// Comments run from "#" to the end of the line, in source order.
	Comments []source.Span
	Errors   []source.Diagnostic
}

// BlockKind is the role of a top-level entry.
type BlockKind uint8

// The roles of a block.
const (
	// SectionBlock is a header field or a doc section, named by its key.
	SectionBlock BlockKind = iota
	// InvariantBlock is `invariant ID:`.
	InvariantBlock
	// TableBlock is `table ID:`.
	TableBlock
)

// Block is one top-level entry: the unit that a syntax error outside a row costs.
type Block struct {
	Kind BlockKind
	Span source.Span
	// Key is an empty scalar if a syntax error left none, and Value is then a
	// BadNode. Neither is nil.
	Key, Value *Node
	// ID is the text after `invariant` or `table`.
	ID     string
	IDSpan source.Span
}

// NodeKind is the shape of a node.
type NodeKind uint8

// The shapes of a node.
const (
	// BadNode stands in for text with a syntax error.
	BadNode NodeKind = iota
	ScalarNode
	SequenceNode
	MappingNode
	AliasNode
)

// Style is how a node was written.
type Style uint8

// The styles of scalars, then those of collections.
const (
	PlainStyle Style = iota
	SingleQuotedStyle
	DoubleQuotedStyle
	LiteralStyle
	FoldedStyle
	// JSONStyle is a number, true, false or null that was read from JSON.
	JSONStyle
	BlockStyle
	// FlowStyle also covers the braceless mapping in `[key: value]`.
	FlowStyle
)

// Node is a value. One that is left out, as in `key:`, is a plain scalar with
// an empty span.
type Node struct {
	Kind  NodeKind
	Style Style
	// Span covers quotes and brackets, but not the tag or anchor.
	Span source.Span
	// Text is a scalar's content with escapes and folding undone, or the name
	// that an alias refers to.
	Text  string
	Items []*Node
	Pairs []Pair
	// Properties is nil for a node with no tag or anchor that is not an alias.
	Properties *Properties
}

// Pair is one entry of a mapping. Neither node is nil.
type Pair struct {
	Key, Value *Node
}

// Span returns where the pair is written.
func (p Pair) Span() source.Span {
	return source.Span{Start: p.Key.Extent().Start, End: p.Value.Span.End}
}

// IsMerge reports whether the pair is a `<<` merge.
func (p Pair) IsMerge() bool {
	return p.Key.Text == "<<" && p.Key.Kind == ScalarNode && p.Key.Style == PlainStyle && (p.Key.Tag() == "" || p.Key.Tag() == "!")
}

// Properties holds what few nodes have, to keep the rest small.
type Properties struct {
	// Tag is in its short spelling, such as "!b64" or "!!str".
	Tag     string
	TagSpan source.Span
	// Anchor is the name after "&"; its span includes the "&".
	Anchor     string
	AnchorSpan source.Span
	// Target is the anchored node that an alias stands for.
	Target *Node
}

// Tag returns the node's tag, or "".
func (n *Node) Tag() string {
	if n.Properties == nil {
		return ""
	}
	return n.Properties.Tag
}

// Extent returns the node's span together with its tag and anchor.
func (n *Node) Extent() source.Span {
	extent := n.Span
	if p := n.Properties; p != nil {
		if p.Tag != "" {
			extent.Start = min(extent.Start, p.TagSpan.Start)
		}
		if p.Anchor != "" {
			extent.Start = min(extent.Start, p.AnchorSpan.Start)
		}
	}
	return extent
}

// Resolved returns the node that an alias stands for, and any other node itself.
func (n *Node) Resolved() *Node {
	if n.Kind == AliasNode && n.Properties != nil && n.Properties.Target != nil {
		return n.Properties.Target
	}
	return n
}

// Walk visits the node and then, if visit returns true, its children in source
// order. It does not follow aliases.
func (n *Node) Walk(visit func(*Node) bool) {
	if !visit(n) {
		return
	}
	for _, item := range n.Items {
		item.Walk(visit)
	}
	for _, pair := range n.Pairs {
		pair.Key.Walk(visit)
		pair.Value.Walk(visit)
	}
}
