// Package sketch reads the shape of a spec that is still being typed. Where the
// grammar gives up on a block, it goes by indentation: a bracket or quote that
// is never closed ends with its entry, and a word with no colon yet is a key.
//
// It serves the editor's hints only. It reports no errors and undoes no escapes.
package sketch

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Cursor is put in the text where the cursor is, so that a scalar stands there
// even when nothing is typed yet.
const Cursor = "\x01"

const (
	maxDepth = 256
	// maxNodes stops aliases from being linked once they add too much.
	maxNodes = 1_000_000
)

// Read returns the top-level mapping of any text.
func Read(text string) *grammar.Node {
	r := &reader{text: text, anchors: map[string]anchored{}}
	return r.mapping(-1)
}

// Mend returns the top-level mapping of a parsed spec, with a sketch in the place
// of each block that a syntax error cost.
func Mend(tree *grammar.Tree) *grammar.Node {
	mapping := &grammar.Node{Kind: grammar.MappingNode, Style: grammar.BlockStyle, Span: source.Span{End: len(tree.File.Text)}}
	for _, block := range tree.Blocks {
		if block.Value.Kind != grammar.BadNode {
			mapping.Pairs = append(mapping.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
			continue
		}
		r := &reader{text: tree.File.Text[:block.Span.End], at: block.Span.Start, anchors: map[string]anchored{}}
		r.lineStart = strings.LastIndexAny(r.text[:r.at], "\r\n") + 1
		mapping.Pairs = append(mapping.Pairs, r.mapping(-1).Pairs...)
	}
	return mapping
}

type reader struct {
	text          string
	at, lineStart int
	depth         int
	// nodes counts those read so far, with aliases expanded.
	nodes   int
	anchors map[string]anchored
}

type anchored struct {
	node  *grammar.Node
	nodes int
}

// mapping reads the entries that are indented further than parent.
func (r *reader) mapping(parent int) *grammar.Node {
	node := r.open(grammar.MappingNode, grammar.BlockStyle)
	for r.nextIsBeyond(parent) {
		if r.atDash() {
			r.skipLine()
			continue
		}
		column := r.column()
		key := r.lineScalar(":")
		value := r.empty()
		if r.skipBlanks(); r.take(':') {
			value = r.value(column, true)
		} else {
			r.skipLine()
		}
		node.Pairs = append(node.Pairs, grammar.Pair{Key: key, Value: value})
		node.Span.End = max(key.Span.End, value.Span.End)
	}
	return node
}

// sequence reads the items that are indented further than parent, and under a
// key also those that line up with it. A line with no dash yet is an item too.
func (r *reader) sequence(parent int, underKey bool) *grammar.Node {
	node := r.open(grammar.SequenceNode, grammar.BlockStyle)
	for r.nextIsBeyond(parent) || underKey && r.column() == parent && r.atDash() {
		var item *grammar.Node
		if column := r.column(); r.atDash() {
			r.at++
			item = r.value(column, false)
		} else {
			item = r.lineScalar("")
			r.skipLine()
		}
		node.Items = append(node.Items, item)
		node.Span.End = item.Span.End
	}
	return node
}

// value reads what follows a key's colon or an item's dash in column parent.
func (r *reader) value(parent int, underKey bool) *grammar.Node {
	return r.withProperties(func() *grammar.Node {
		left, ownLine := r.empty(), r.atLineEnd()
		present := r.nextIsBeyond(parent) || underKey && r.column() == parent && r.atDash()
		switch {
		case !present:
			return left
		case r.atDash() && (ownLine || !underKey):
			return r.sequence(parent, underKey)
		case r.atOneOf("[{"):
			defer r.skipRestOfLine()
			return r.flow(parent)
		case ownLine && !r.atOneOf(`"'`), (ownLine || !underKey) && r.keyAhead():
			return r.mapping(parent)
		}
		return r.blockScalar(parent)
	})
}

// flow reads a collection in brackets.
func (r *reader) flow(parent int) *grammar.Node {
	node, closer := r.open(grammar.SequenceNode, grammar.FlowStyle), byte(']')
	if r.text[r.at] == '{' {
		node.Kind, closer = grammar.MappingNode, '}'
	}
	r.at++
	for node.Span.End = r.at; r.nextIsBeyond(parent) && !r.atOneOf("]}"); {
		if r.take(',') {
			continue
		}
		pair := grammar.Pair{Key: r.flowValue(parent), Value: r.empty()}
		paired := r.nextIsBeyond(parent) && r.take(':')
		if paired {
			pair.Value = r.flowValue(parent)
		}
		node.Span.End = max(pair.Key.Span.End, pair.Value.Span.End)
		switch {
		case node.Kind == grammar.MappingNode:
			node.Pairs = append(node.Pairs, pair)
		case paired:
			span := source.Span{Start: pair.Key.Span.Start, End: node.Span.End}
			node.Items = append(node.Items,
				&grammar.Node{Kind: grammar.MappingNode, Style: grammar.FlowStyle, Span: span, Pairs: []grammar.Pair{pair}})
		default:
			node.Items = append(node.Items, pair.Key)
		}
	}
	if r.take(closer) {
		node.Span.End = r.at
	}
	return node
}

func (r *reader) flowValue(parent int) *grammar.Node {
	return r.withProperties(func() *grammar.Node {
		switch left := r.empty(); {
		case !r.nextIsBeyond(parent):
			return left
		case r.atOneOf("[{"):
			return r.flow(parent)
		case r.atOneOf(`"'`):
			return r.quoted(parent)
		}
		return r.aliasOr(r.plain(":,[]{}"))
	})
}

// withProperties reads a value's tag and anchor, then the value.
func (r *reader) withProperties(read func() *grammar.Node) *grammar.Node {
	if r.depth >= maxDepth {
		r.skipLine()
		return r.empty()
	}
	var properties *grammar.Properties
	for r.skipBlanks(); r.atOneOf("!&"); r.skipBlanks() {
		span := source.Span{Start: r.at, End: r.indexOfAny(" \t\r\n,]}")}
		word := r.text[span.Start:span.End]
		if strings.Contains(word, Cursor) {
			break
		}
		if r.at = span.End; properties == nil {
			properties = &grammar.Properties{}
		}
		if word[0] == '!' {
			properties.Tag, properties.TagSpan = word, span
		} else {
			properties.Anchor, properties.AnchorSpan = word[1:], span
		}
	}

	before := r.nodes
	r.depth++
	node := read()
	r.depth--
	r.nodes++
	if properties != nil && node.Kind != grammar.AliasNode {
		if node.Properties = properties; properties.Anchor != "" {
			r.anchors[properties.Anchor] = anchored{node, r.nodes - before}
		}
	}
	return node
}

func (r *reader) open(kind grammar.NodeKind, style grammar.Style) *grammar.Node {
	return &grammar.Node{Kind: kind, Style: style, Span: source.Span{Start: r.at, End: r.at}}
}

func (r *reader) empty() *grammar.Node { return r.open(grammar.ScalarNode, grammar.PlainStyle) }
