package rewrite

import (
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// leaf is a part of a tree that has no parts: a scalar, an alias, an empty collection, a tag or an anchor.
type leaf struct {
	span source.Span
	content
}

// content is all that a leaf means, wherever in the file it stands.
type content struct {
	kind  grammar.NodeKind
	style grammar.Style
	text  string
	shape
}

// shape places a leaf in its tree. The shapes of a list of leaves determine which collections hold which.
type shape struct {
	isKey bool
	// depth counts the collections around the leaf, and shared those that are around the leaf before it too.
	depth, shared int
}

// walker calls visit on each leaf, in source order. shared counts from the last leaf for which visit returned true.
type walker struct {
	visit  func(leaf) bool
	shared int
}

func walk(tree *grammar.Tree, visit func(leaf) bool) {
	w := walker{visit: visit}
	for _, block := range tree.Blocks {
		if block.Key != nil {
			w.node(block.Key, 0, true)
		}
		w.node(block.Value, 0, false)
	}
}

func (w *walker) node(node *grammar.Node, depth int, isKey bool) {
	emit := func(span source.Span, style grammar.Style, text string) {
		if w.visit(leaf{span, content{node.Kind, style, text, shape{isKey, depth, w.shared}}}) {
			w.shared = depth
		}
	}
	tag := node.Tag()
	if tag != "" {
		emit(node.Properties.TagSpan, 0, tag)
	}
	p := node.Properties
	if p != nil && p.Anchor != "" {
		emit(p.AnchorSpan, 0, "&"+p.Anchor)
	}
	if len(node.Items)+len(node.Pairs) == 0 {
		emit(node.Span, node.Style, node.Text)
	}
	for _, item := range node.Items {
		w.node(item, depth+1, false)
	}
	for _, pair := range node.Pairs {
		w.node(pair.Key, depth+1, true)
		w.node(pair.Value, depth+1, false)
	}
	w.shared = min(w.shared, depth)
}

// leavesWithin returns where the leaves are that the open spans touch.
func leavesWithin(tree *grammar.Tree, open spans) (touched spans) {
	walk(tree, func(l leaf) bool {
		if open.touches(l.span) {
			touched = append(touched, l.span)
		}
		return false
	})
	return touched
}

// leavesOutside returns the leaves that the open spans do not touch.
func leavesOutside(tree *grammar.Tree, open spans, withShape bool) (leaves []leaf) {
	walk(tree, func(l leaf) bool {
		isLeftOut := l.span.Start == l.span.End // Such a value is all shape.
		if open.touches(l.span) || isLeftOut && !withShape {
			return false
		}
		if !withShape {
			l.shape = shape{}
		}
		leaves = append(leaves, l)
		return true
	})
	return leaves
}
