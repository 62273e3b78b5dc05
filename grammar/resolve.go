package grammar

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// What an alias or a merge stands for is known only once the tree is linked, so
// the typed nodes are finished then.

func (b *Block) block() *Block { return b }

func (*HeaderField) resolve()  {}
func (*Section) resolve()      {}
func (*Unknown) resolve()      {}
func (e *Backend) resolve()    { e.Call = ParseBackend(e.Value) }
func (e *Provenance) resolve() { e.Fields = e.Value.Fields() }
func (e *Invariant) resolve()  { e.Fields = e.Value.Fields() }

func (*HeaderField) at(b *Block) Entry { return &HeaderField{b} }
func (*Section) at(b *Block) Entry     { return &Section{b} }
func (*Unknown) at(b *Block) Entry     { return &Unknown{b} }
func (*Backend) at(b *Block) Entry     { return &Backend{Block: b} }
func (*Provenance) at(b *Block) Entry  { return &Provenance{Block: b} }
func (*Invariant) at(b *Block) Entry   { return &Invariant{Block: b} }
func (*Table) at(b *Block) Entry       { return &Table{Block: b} }

// TableOf reads any block as a table.
func TableOf(block *Block) *Table {
	t := &Table{Block: block}
	t.resolve()
	return t
}

func (t *Table) resolve() {
	unread := t.Fields == nil && t.Columns == nil && t.Rows == nil
	if unread || slices.ContainsFunc(t.Fields, Pair.IsMerge) {
		*t = Table{Block: t.Block}
		for _, field := range t.Value.Fields() {
			t.add(field)
		}
	}
	columns := 0
	if t.Columns != nil {
		t.Columns.Names = t.Columns.Value.Resolved().Items
		columns = len(t.Columns.Names)
	}
	if t.Rows == nil {
		return
	}
	written := t.Rows.Value.Resolved().Items
	t.Rows.List = make([]Row, len(written))
	for i, node := range written {
		t.Rows.List[i].Node = node
		cells := node.Resolved().Items
		if len(cells) == columns+1 && cells[columns].Resolved().Kind == MappingNode {
			t.Rows.List[i].Trailing = cells[columns]
		}
	}
}

func (t *Table) add(field Field) {
	switch field.Key.Resolved().Text {
	case "columns":
		t.Columns = &Columns{Field: field}
	case "rows":
		t.Rows = &Rows{Field: field}
	default:
		t.Fields = append(t.Fields, field)
	}
}

// Fields returns a mapping's pairs with each `<<` replaced by the pairs that it
// brings. Where a key repeats, the last pair wins.
func (n *Node) Fields() []Field {
	pairs := n.Resolved().Pairs
	if !slices.ContainsFunc(pairs, Pair.IsMerge) {
		return pairs
	}
	var merged, own []Field
	for _, pair := range pairs {
		from := pair.Value.Resolved()
		switch {
		case !pair.IsMerge():
			own = append(own, pair)
		case from.Kind == SequenceNode:
			for _, item := range slices.Backward(from.Items) {
				merged = append(merged, item.Fields()...)
			}
		default:
			merged = append(merged, from.Fields()...)
		}
	}
	return append(merged, own...)
}

// ParseBackend reads the value of a `backend:`, in the header or in an implementation.
func ParseBackend(node *Node) BackendCall {
	node = node.Resolved()
	call := BackendCall{Span: node.Span, NameSpan: node.Span, ArgumentSpan: node.Span}
	lex, _ := lexer.Upgrade(lexCall(node.Text)) // The lexer cannot fail.
	parsed, err := backendParser().ParseFromLexer(lex)
	if err != nil {
		return call
	}
	quote := 0
	if node.Style == SingleQuotedStyle || node.Style == DoubleQuotedStyle {
		quote = 1
	}
	isVerbatim := node.Span.End-node.Span.Start == len(node.Text)+2*quote && !strings.Contains(node.Text, "\n")
	for _, token := range parsed.Tokens {
		span := node.Span
		start := span.Start + quote + token.Pos.Offset
		if isVerbatim {
			span = source.Span{Start: start, End: start + len(token.Value)}
		}
		switch token.Type {
		case callName:
			call.Name, call.NameSpan = token.Value, span
		case callArgument:
			call.Argument, call.ArgumentSpan = token.Value, span
		}
	}
	call.Closed = parsed.Closed
	return call
}
