package grammar

import (
	"slices"
	"sort"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/change"
)

// Reparse gives what ParseFile would, but takes over from an earlier version of
// the file each block and row that the change between them left alone. The
// earlier version may be nil, and stays as it is.
func Reparse(earlier *File, file *source.File) *File {
	p := &parser{}
	if earlier != nil && earlier.settled {
		p.earlier, p.change = earlier, change.Between(earlier.Tree.File.Text, file.Text)
		p.builder.ownTexts = true
	}
	return p.parse(file)
}

// A block or a row is taken over if the text is the same from the line break
// before it to the line on which the next starts, since that line is what ends it.

// earlierBlock returns the index of the earlier version's last block that starts at or before an offset, or -1.
func (p *parser) earlierBlock(offset int) int {
	blocks := p.earlier.Tree.Blocks
	return sort.Search(len(blocks), func(i int) bool { return blocks[i].Span.Start > offset }) - 1
}

func (p *parser) reuseBlock(start int) bool {
	if p.earlier == nil {
		return false
	}
	shift, until, kept := p.change.KeptFrom(scan.LineStart(p.text, start))
	tree, i := p.earlier.Tree, p.earlierBlock(start-shift)
	if !kept || i < 0 || tree.Blocks[i].Span.Start != start-shift {
		return false
	}
	block, next := *tree.Blocks[i], len(tree.File.Text)
	if i+1 < len(tree.Blocks) {
		next = tree.Blocks[i+1].Span.Start
	}
	broken := slices.ContainsFunc(tree.Errors, func(d source.Diagnostic) bool { return block.Span.Contains(d.Span.Start) })
	if next+shift >= until || broken || block.Value.Kind == BadNode || p.holdsAlias(block.Key) || p.holdsAlias(block.Value) {
		return false
	}
	p.reuseComments(&p.scanner, block.Span, shift)
	block.Span, block.Key, block.Value = moved(block.Span, shift), movedNode(block.Key, shift), movedNode(block.Value, shift)
	if block.Kind != SectionBlock {
		block.IDSpan = moved(block.IDSpan, shift)
	}
	p.add(p.earlier.Entries[i].at(&block))
	return true
}

// reuseRows takes over as many rows as it can from the one whose dash is at an offset.
func (r *rowReader) reuseRows(at int) bool {
	if r.earlier == nil || !r.isAligned(at) || r.text[at] != '-' {
		return false
	}
	shift, until, kept := r.change.KeptFrom(scan.LineStart(r.text, at))
	if !kept {
		return false
	}
	rows, taken := r.earlierRows(at-shift, r.Column), 0
	for ; taken+1 < len(rows); taken++ {
		row, next := rows[taken], rows[taken+1]
		if row.Kind == BadNode || next.Kind == BadNode || next.Span.Start+shift >= min(until, r.Limit) || r.holdsAlias(row) {
			break
		}
		r.rows = append(r.rows, movedNode(row, shift))
	}
	if taken > 0 {
		r.reuseComments(&r.rowScanner, source.Span{Start: at - shift, End: rows[taken-1].Span.End}, shift)
	}
	return taken > 0
}

// earlierRows returns the earlier version's rows from the one whose dash is at an offset and in a column.
func (p *parser) earlierRows(dash, column int) []*Node {
	i := p.earlierBlock(dash)
	if i < 0 {
		return nil
	}
	table, isTable := p.earlier.Entries[i].(*Table)
	if !isTable || table.Rows == nil || !slices.Contains(table.Value.Pairs, table.Rows.Field) {
		return nil
	}
	list := table.Rows.Value
	if list.Style != BlockStyle || !list.Span.Contains(dash) ||
		list.Span.Start-scan.LineStart(p.earlier.Tree.File.Text, list.Span.Start) != column {
		return nil
	}
	rows := list.Items[sort.Search(len(list.Items), func(i int) bool { return list.Items[i].Span.End > dash }):]
	if len(rows) == 0 || rows[0].Extent().Start <= dash {
		return nil
	}
	return rows
}

// reuseComments takes over the comments in a span of the earlier version, and moves a scanner past it.
func (p *parser) reuseComments(scanner *scan.Scanner, span source.Span, shift int) {
	comments := p.earlier.Tree.Comments
	for _, comment := range comments[sort.Search(len(comments), func(i int) bool { return comments[i].Start >= span.Start }):] {
		if comment.Start >= span.End {
			break
		}
		scanner.Comments = append(scanner.Comments, moved(comment, shift))
	}
	scanner.Seek(span.End + shift)
}

// holdsAlias finds the nodes that cannot be shared, since linking changes them.
func (p *parser) holdsAlias(node *Node) (found bool) {
	if p.earlier.hasAliases {
		node.Walk(func(n *Node) bool {
			found = found || n.Kind == AliasNode
			return !found
		})
	}
	return found
}

func moved(span source.Span, shift int) source.Span {
	return source.Span{Start: span.Start + shift, End: span.End + shift}
}

// movedNode returns a node as it is that much further on in the file.
func movedNode(node *Node, shift int) *Node {
	if shift == 0 {
		return node
	}
	copied := *node
	copied.Span = moved(node.Span, shift)
	if node.Properties != nil {
		properties := *node.Properties
		if properties.Tag != "" {
			properties.TagSpan = moved(properties.TagSpan, shift)
		}
		if properties.Anchor != "" {
			properties.AnchorSpan = moved(properties.AnchorSpan, shift)
		}
		copied.Properties = &properties
	}
	copied.Items, copied.Pairs = slices.Clone(node.Items), slices.Clone(node.Pairs)
	for i, item := range node.Items {
		copied.Items[i] = movedNode(item, shift)
	}
	for i, pair := range node.Pairs {
		copied.Pairs[i] = Pair{movedNode(pair.Key, shift), movedNode(pair.Value, shift)}
	}
	return &copied
}
