package grammar

import "github.com/zsdl-lang/zsdl/grammar/source"

// File is a spec as typed nodes. They are the same however the YAML is written:
// in block or flow style, with quoted keys, or through aliases and merges.
// Nothing changes a File once it is returned.
type File struct {
	// Tree is the same text as plain YAML, with the comments and the errors.
	Tree *Tree
	// Entries has one entry for each of the tree's blocks.
	Entries []Entry

	// settled is set if no block's reading depends on text far from it, which Reparse needs.
	settled    bool
	hasAliases bool
}

// Entry is a *HeaderField, *Backend, *Provenance, *Section, *Invariant, *Table
// or *Unknown. The value of one that a syntax error cost is a BadNode.
type Entry interface {
	block() *Block
	// resolve fills in what may be written behind aliases and merges.
	resolve()
	// at returns the same kind of entry for another block, not yet resolved.
	at(*Block) Entry
}

// Field is `key: value`. Lists of fields have each `<<` replaced by what it
// brings; where a key repeats, the last counts.
type Field = Pair

// HeaderField is a field of the header such as `spec:` or `version:`.
type HeaderField struct{ *Block }

// Backend is the header's `backend: name(argument)`.
type Backend struct {
	*Block
	Call BackendCall
}

// BackendCall is `name(argument)`. A part that is missing is empty.
type BackendCall struct {
	Name, Argument string
	// A part's span is the whole value's where escapes or line breaks hide its place.
	Span, NameSpan, ArgumentSpan source.Span
	// Closed is set if both parentheses are there.
	Closed bool
}

// Provenance is the header's `provenance:`.
type Provenance struct {
	*Block
	Fields []Field
}

// Section is a doc section such as `functions:`, or the `synthesis:` annotation.
type Section struct{ *Block }

// Invariant is `invariant ID:` with its fields.
type Invariant struct {
	*Block
	Fields []Field
}

// Table is `table ID:`, which has one invariant a row.
type Table struct {
	*Block
	// Fields are all but the columns and the rows.
	Fields []Field
	// Columns and Rows are nil where they are not given.
	Columns *Columns
	Rows    *Rows
}

// Columns is a table's `columns:`.
type Columns struct {
	Field
	Names []*Node
}

// Rows is a table's `rows:`.
type Rows struct {
	Field
	List []Row
}

// Row is one row of a table.
type Row struct {
	// Node is the row as written: a BadNode if a syntax error cost it.
	Node *Node
	// Trailing is the mapping after the last column's cell, or nil.
	Trailing *Node
}

// Span returns where the row is written, without its dash.
func (r Row) Span() source.Span { return r.Node.Extent() }

// Cells returns the row's values, without its trailing mapping.
func (r Row) Cells() []*Node {
	cells := r.Node.Resolved().Items
	if r.Trailing != nil {
		return cells[:len(cells)-1]
	}
	return cells
}

// Unknown is any other top-level entry.
type Unknown struct{ *Block }
