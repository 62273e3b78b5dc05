package grammar

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
)

// What aliases may add to a file, so that a small one cannot expand without bound.
const (
	maxAliasNodes = 1_000_000
	maxAliasBytes = 64 << 20
)

// tagShapes holds every known tag with the shape of node that takes it.
var tagShapes = map[string]NodeKind{
	"!b64": ScalarNode, "!hex": ScalarNode, "!ascii": ScalarNode, "!tuple": SequenceNode,
	"!!str": ScalarNode, "!!int": ScalarNode, "!!float": ScalarNode, "!!bool": ScalarNode, "!!null": ScalarNode,
	"!!seq": SequenceNode, "!!map": MappingNode,
}

var tagNames = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(tagShapes)) })

// foreignTags maps the tags of other YAML dialects to ours.
var foreignTags = map[string]string{"!!binary": "!b64", "!base64": "!b64", "!bytes": "!ascii", "!!python/tuple": "!tuple"}

var shapeNames = map[NodeKind]string{ScalarNode: "text", SequenceNode: "a list", MappingNode: "a mapping"}

// linker finishes a tree: it ties aliases to anchors, and reports the nodes
// that parse but have no value.
type linker struct {
	tree    *Tree
	anchors map[string]*anchored
	added   weight
	// overBudget is set once the alias limit has been reported.
	overBudget bool
	hasAliases bool
}

type anchored struct {
	node *Node
	// weight is zero until the node's end.
	weight weight
}

// weight is the size of a node with its aliases expanded.
type weight struct{ nodes, bytes, depth int }

func (w *weight) add(child weight) {
	w.nodes += child.nodes
	w.bytes += child.bytes
	w.depth = max(w.depth, child.depth+1)
}

func link(tree *Tree) (hasAliases bool) {
	l := linker{tree: tree}
	for _, block := range tree.Blocks {
		l.pair(Pair{block.Key, block.Value}, 1, &weight{})
	}
	return l.hasAliases
}

func (l *linker) node(n *Node, depth int) weight {
	if n.Kind == AliasNode {
		l.hasAliases = true
		return l.alias(n, depth)
	}
	var anchor *anchored
	if n.Properties != nil {
		l.tag(n)
		anchor = l.anchor(n)
	}
	if len(n.Text) > scalar.MaxDigits && n.Style == PlainStyle && n.Tag() == "" && strings.Trim(n.Text, "+-_:0123456789") == "" {
		l.report(n.Span, "limit", fmt.Sprintf("a number has more than %d digits", scalar.MaxDigits))
	}

	total := weight{nodes: 1, bytes: len(n.Text)}
	for _, item := range n.Items {
		total.add(l.node(item, depth+1))
	}
	for _, pair := range n.Pairs {
		l.pair(pair, depth+1, &total)
	}
	if anchor != nil {
		anchor.weight = total
	}
	return total
}

func (l *linker) pair(pair Pair, depth int, total *weight) {
	total.add(l.node(pair.Key, depth))
	total.add(l.node(pair.Value, depth))
	key := pair.Key.Resolved()
	if key.Kind == SequenceNode || key.Kind == MappingNode {
		l.report(pair.Key.Span, "syntax", "a key cannot be "+shapeNames[key.Kind]+"; if this is meant as text, put it in quotes")
	}
	if !pair.IsMerge() {
		return
	}
	merged := []*Node{pair.Value}
	list := pair.Value.Resolved()
	if list.Kind == SequenceNode {
		merged = list.Items
	}
	if slices.ContainsFunc(merged, func(n *Node) bool { return n.Resolved().Kind == ScalarNode || n.Resolved().Kind == SequenceNode }) {
		l.report(pair.Value.Span, "syntax", "`<<` merges a mapping, or a list of mappings")
	}
}

func (l *linker) anchor(n *Node) *anchored {
	if n.Properties.Anchor == "" {
		return nil
	}
	if l.anchors == nil {
		l.anchors = map[string]*anchored{}
	}
	anchor := &anchored{node: n}
	l.anchors[n.Properties.Anchor] = anchor
	return anchor
}

func (l *linker) alias(n *Node, depth int) weight {
	anchor := l.anchors[n.Text]
	switch {
	case anchor == nil:
		l.reportUnknown(n.Span, "undefined-alias", "no anchor `&"+n.Text+"` comes before this alias", "*", n.Text, l.anchorNames())
	case anchor.weight.nodes == 0:
		l.report(n.Span, "undefined-alias", "this alias stands inside its own anchor, and a value cannot hold itself")
	case depth+anchor.weight.depth > scan.MaxDepth:
		l.report(n.Span, "limit", fmt.Sprintf("with this alias, values are nested more than %d deep", scan.MaxDepth))
	case l.added.nodes+anchor.weight.nodes > maxAliasNodes || l.added.bytes+anchor.weight.bytes > maxAliasBytes:
		if !l.overBudget {
			l.report(n.Span, "limit", fmt.Sprintf("aliases add more than the limit of one million nodes or %d MiB to this file", maxAliasBytes>>20))
		}
		l.overBudget = true
	default:
		l.added.add(anchor.weight)
		n.Properties.Target = anchor.node
		return anchor.weight
	}
	return weight{nodes: 1}
}

// anchorNames returns the names to suggest from, unless a flood of mistakes
// would make that search quadratic.
func (l *linker) anchorNames() []string {
	if len(l.tree.Errors)*len(l.anchors) > 100_000 {
		return nil
	}
	return slices.Sorted(maps.Keys(l.anchors))
}

func (l *linker) tag(n *Node) {
	tag, span := n.Properties.Tag, n.Properties.TagSpan
	if tag == "" || tag == "!" {
		return
	}
	shape, known := tagShapes[tag]
	switch {
	case !known:
		l.reportUnknown(span, "bad-tag", "unknown tag `"+tag+"` (put text that starts with `!` in quotes)", "", tag, tagNames())
	case shape != n.Kind:
		l.report(span, "bad-tag", "`"+tag+"` goes before "+shapeNames[shape]+", not "+shapeNames[n.Kind])
	case shape == ScalarNode && strings.HasPrefix(tag, "!!"):
		if _, ok := scalar.ResolveAs(tag, n.Text); !ok {
			l.report(n.Extent(), "bad-tag", "this text cannot be read as `"+tag+"`")
		}
	}
}

func (l *linker) reportUnknown(span source.Span, code, message, sigil, name string, known []string) {
	near, ok := foreignTags[name]
	if !ok {
		near, ok = phrase.Closest(name, known)
	}
	if !ok {
		l.report(span, code, message)
		return
	}
	l.report(span, code, message+"; did you mean `"+sigil+near+"`?")
	isAlias := sigil == "*" // Its own anchor may be what is missing.
	l.tree.Errors[len(l.tree.Errors)-1].Fix = &source.Fix{Title: "Change to `" + sigil + near + "`",
		Edits: []source.Edit{{Span: span, Text: sigil + near}}, Safe: !isAlias && phrase.IsSureTypo(name, near)}
}

func (l *linker) report(span source.Span, code, message string) {
	l.tree.Errors = append(l.tree.Errors,
		source.Diagnostic{File: l.tree.File, Span: span, Severity: source.Error, Code: code, Message: message})
}
