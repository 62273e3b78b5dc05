package rewrite

import (
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// leaf is a node with no children (a scalar, an alias or an empty collection), or a tag or an anchor.
type leaf struct {
	span source.Span
	content
}

// content is what a leaf means, apart from its position in the file.
type content struct {
	kind  grammar.NodeKind
	style grammar.Style
	text  string
	shape
}

// shape records where a leaf is in its tree. Two lists of leaves with the same shapes come from trees with the same
// nesting.
type shape struct {
	isKey bool
	// depth counts the collections that enclose the leaf, and shared counts those that also enclose the previous leaf.
	depth, shared int
}

// walker calls visit on each leaf, in source order. For shape.shared, the previous leaf is the last one for which visit
// returned true.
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

// leavesWithin returns the spans of the leaves that the open spans touch.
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
		isLeftOut := l.span.Start == l.span.End // An empty value has nothing to compare but its shape.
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
