package format

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
)

// maxVisualIndent is the last column at which the items of a flow collection
// line up under the first. Past it they are indented by one step.
const maxVisualIndent = 60

// layout walks a tree and tells the printer where each token goes.
type layout struct {
	printer
	file *grammar.File
	// tables holds the `rows` of each table.
	tables map[*grammar.Node]bool
	// block is the innermost block collection.
	block level
	table
}

func layOut(file *grammar.File) string {
	tree := file.Tree
	text := tree.File.Text
	l := &layout{printer: printer{text: text, out: make([]byte, 0, len(text)+1)}, file: file, tables: map[*grammar.Node]bool{}}
	root := &grammar.Node{Kind: grammar.MappingNode}
	for _, block := range tree.Blocks {
		root.Pairs = append(root.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
	}
	for _, entry := range file.Entries {
		if table, isTable := entry.(*grammar.Table); isTable && table.Rows != nil && table.Span.Contains(table.Rows.Span().Start) {
			l.tables[table.Rows.Value] = true
		}
	}
	l.markers(root)
	if l.nextIs("{") {
		l.flowCollection(root, place{spaced: true})
	} else if len(root.Pairs) > 0 {
		if l.column > 0 && !l.nextStartsLine() { // The first key stands after `---`.
			l.newline()
		}
		l.blockCollection(root, 0)
	}
	l.markers(&grammar.Node{})
	l.finish()

	newline := tree.File.Newline()
	if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		newline = "\r"
	}
	return strings.ReplaceAll(l.aligned(), "\n", newline)
}

// markers copies the `%YAML`, `---` and `...` that stand before the root's first key.
func (l *layout) markers(root *grammar.Node) {
	for len(root.Pairs) == 0 || l.next() < root.Pairs[0].Key.Extent().Start {
		switch {
		case l.nextIs("---") || l.nextIs("..."):
			l.token(len("---"), place{})
		case l.nextIs("%"):
			line, _, _ := cutLine(l.text[l.next():])
			directive, _, _ := strings.Cut(line, "#")
			l.token(max(len(strings.TrimRight(directive, blanks)), len("%YAML ")), place{})
		default:
			return
		}
	}
}

func isEmpty(n *grammar.Node) bool { return n.Span.Start == n.Span.End }

func (l *layout) node(n *grammar.Node, where place) {
	if p := n.Properties; p != nil {
		for range 2 { // A tag and an anchor come in either order.
			at := l.next()
			if p.Tag != "" && at == p.TagSpan.Start {
				l.token(p.TagSpan.End-at, where)
			} else if p.Anchor != "" && at == p.AnchorSpan.Start {
				l.token(p.AnchorSpan.End-at, where)
			} else {
				break
			}
			where.spaced = true
		}
	}
	switch {
	case isBarePair(n):
		l.pair(n.Pairs[0], where)
	case isEmpty(n):
	case n.Style == grammar.BlockStyle:
		l.blockCollection(n, where.indent)
	case n.Style == grammar.FlowStyle:
		l.flowCollection(n, where)
	case n.Style == grammar.LiteralStyle || n.Style == grammar.FoldedStyle:
		l.blockScalar(n, where)
	default:
		l.scalar(n, where)
	}
}

func (l *layout) blockCollection(n *grammar.Node, indent int) {
	outer := l.block
	l.block = level{was: l.sourceColumn(l.next()), is: indent}
	for _, pair := range n.Pairs {
		l.pair(pair, place{indent, true})
	}
	for _, item := range n.Items {
		l.token(len("-"), place{indent, true})
		l.margin = indent + step
		l.entry(n, item, place{indent + step, true})
	}
	l.endEntries(n)
	l.closed, l.block = append(l.closed, l.block), outer
}

func (l *layout) pair(pair grammar.Pair, where place) {
	inner, keyPlace := place{where.indent + step, true}, where
	if l.next() < pair.Key.Extent().Start {
		l.token(len("?"), where)
		keyPlace = inner
	}
	l.node(pair.Key, keyPlace)
	if lastOf(pair) == pair.Value {
		// A colon would run into a tag, and in YAML 1.2 into an alias.
		l.token(len(":"), place{where.indent, isEmpty(pair.Key) || pair.Key.Kind == grammar.AliasNode})
		l.node(pair.Value, inner)
	}
}

func (l *layout) flowCollection(n *grammar.Node, where place) {
	l.token(len("["), where)
	// Where the author broke the line after the bracket, the items are indented
	// from the start of its line. Otherwise they line up under the first.
	margin, inner := l.margin, place{indent: l.column}
	if l.nextStartsLine() || l.column > maxVisualIndent {
		inner.indent = margin + step
	}
	endMember := func(last *grammar.Node) {
		if l.nextIs(",") {
			l.token(len(","), place{inner.indent, needsSpaceAfter(last)})
			inner.spaced = true
		} else if needsSpaceAfter(last) && !l.nextStartsLine() {
			l.write(" ")
		}
	}
	for _, item := range n.Items {
		l.entry(n, item, inner)
		endMember(item)
	}
	for _, pair := range n.Pairs {
		l.pair(pair, inner)
		endMember(lastOf(pair))
	}
	l.endEntries(n)
	l.gap(place{indent: margin}, inner.indent)
	l.token(len("]"), place{})
}

// lastOf returns the pair's value, or its key if no colon follows that.
func lastOf(pair grammar.Pair) *grammar.Node {
	if pair.Value.Span.End > pair.Key.Span.End {
		return pair.Value
	}
	return pair.Key
}

// needsSpaceAfter reports whether n ends in a tag or a colon with no value,
// which would run into a comma or a bracket.
func needsSpaceAfter(n *grammar.Node) bool {
	if isBarePair(n) {
		n = lastOf(n.Pairs[0])
	}
	return isEmpty(n)
}

// isBarePair reports whether n is the mapping in `[key: value]`.
func isBarePair(n *grammar.Node) bool {
	return n.Style == grammar.FlowStyle && len(n.Pairs) == 1 && n.Span.Start == n.Pairs[0].Key.Extent().Start
}
