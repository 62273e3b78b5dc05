package grammar

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
)

// ParseFolded is ParseFile in a fraction of the memory, for a caller that needs
// one row at a time. In a long table, a row that holds only scalars and lists of
// them may be folded: it has no cells until File.Unfold reads them again.
func ParseFolded(file *source.File) *File { return (&parser{folds: true}).parse(file) }

// fold replaces rows by nodes that have their text in the place of their cells.
func (p *parser) fold(rows []*Node) {
	folded := make([]Node, len(rows))
	for i, row := range rows {
		if row.Kind == SequenceNode && isFoldable(row) {
			folded[i] = Node{Kind: SequenceNode, Style: FlowStyle, Span: row.Span, Text: p.text[row.Span.Start:row.Span.End]}
			rows[i] = &folded[i]
		}
	}
}

// isFoldable reports whether a node holds nothing that linking looks at.
func isFoldable(node *Node) bool {
	for _, item := range node.Items {
		if !isFoldable(item) {
			return false
		}
	}
	isPlainList := node.Kind == SequenceNode && node.Style == FlowStyle
	return node.Properties == nil && (isPlainList || node.Kind == ScalarNode && len(node.Text) <= scalar.MaxDigits)
}

// Unfold returns a row with its cells, and whether it was folded.
func (f *File) Unfold(row Row) (_ Row, wasFolded bool) {
	if row.Node.Kind != SequenceNode || row.Node.Text == "" {
		return row, false
	}
	borrowed := scannerPool.Get().(*scanners)
	defer scannerPool.Put(borrowed)
	var b builder
	b.start(borrowed.scanner.Bracketed(f.Tree.File.Text, row.Node.Span))
	row.Node, _ = b.flat(0)
	return row, true
}
