package site

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// Scope is the header, invariant, table or row that a site is in.
type Scope struct {
	// Header is the spec's top-level mapping.
	Header *grammar.Node
	// Backend and Kind are nil where they are not given, or name none.
	Backend *kinds.Backend
	Kind    *kinds.Kind
	// Block is the value of the invariant or table, and nil in the header.
	Block   *grammar.Node
	IsTable bool
	Columns []string
	// Row is nil outside a table's rows.
	Row *grammar.Node

	// entries holds the typed node of each top-level key.
	entries map[*grammar.Node]grammar.Entry
}

// Backend returns the backend that the value of `backend:` names, or nil.
func Backend(node *grammar.Node) *kinds.Backend {
	if node == nil {
		return nil
	}
	return kinds.LookupBackend(grammar.ParseBackend(node).Name)
}

// isCheck reports whether a key is that of an invariant or a table.
func (s *Scope) isCheck(key *grammar.Node) bool {
	switch s.entries[key].(type) {
	case *grammar.Invariant, *grammar.Table:
		return true
	}
	return false
}

func (s Scope) inBlock(pair grammar.Pair) *Scope {
	table, isTable := s.entries[pair.Key].(*grammar.Table)
	s.Block, s.IsTable = pair.Value.Resolved(), isTable
	if isTable && table.Columns != nil {
		for _, column := range table.Columns.Names {
			s.Columns = append(s.Columns, Text(column))
		}
	}
	s.Kind = s.kind()
	return &s
}

func (s Scope) inRow(row *grammar.Node) *Scope {
	s.Row = row
	s.Kind = s.kind()
	return &s
}

func (s *Scope) kind() *kinds.Kind {
	if !s.Has("kind") && !s.Has("call") && (s.Has("steps") || s.Has("before") || s.Has("for_all")) {
		return kinds.Lookup(kinds.StepsKind)
	}
	return kinds.Lookup(Text(s.Lookup("kind")))
}

// Lookup returns what the invariant gives for a field, or nil. A row's trailing
// mapping ranks above its cells, and those above the table.
func (s *Scope) Lookup(name string) *grammar.Node {
	if s.Row != nil {
		cells := s.Row.Items
		if len(cells) > len(s.Columns) {
			if node := Lookup(cells[len(cells)-1], name); node != nil {
				return node
			}
		}
		i := slices.Index(s.Columns, name)
		if i >= 0 && i < len(s.Row.Items) {
			return s.Row.Items[i].Resolved()
		}
	}
	return Lookup(s.Block, name)
}

// Has reports whether a field is given, if only as a column.
func (s *Scope) Has(name string) bool {
	return slices.Contains(s.Columns, name) || s.Lookup(name) != nil
}

// Runs reports whether the backend belongs to a family. An unknown backend counts as belonging to every family.
func (s *Scope) Runs(family kinds.Family) bool { return s.Backend == nil || s.Backend.Runs&family != 0 }

// Fields returns the records of the keys that an invariant may have here.
func (s *Scope) Fields() []*kinds.Record {
	switch {
	case s.Has("call"):
		return []*kinds.Record{&kinds.Shorthand, s.besideCall(), &kinds.Common}
	case s.Kind != nil:
		return []*kinds.Record{&s.Kind.Record, &kinds.Common}
	case !s.Has("kind"):
		steps := &kinds.Record{Fields: []kinds.Field{*kinds.Lookup(kinds.StepsKind).Field("steps")}}
		return []*kinds.Record{steps, &kinds.Shorthand, &kinds.Common}
	}
	return []*kinds.Record{&kinds.Common}
}

// besideCall returns the fields that may be written next to `call:`. They are the fields of the kind that it stands for,
// except those that it fills in.
func (s *Scope) besideCall() *kinds.Record {
	kind, extra := "python_call_eq", "tolerance"
	if s.Has("raises") {
		kind, extra = "python_call_raises", "expected_message"
	}
	steps := kinds.Lookup(kinds.StepsKind)
	return &kinds.Record{Fields: []kinds.Field{*kinds.Lookup(kind).Field(extra), kinds.Timeout, *steps.Field("before")}}
}

// Section returns the value of a top-level key, or nil.
func (s *Scope) Section(name string) *grammar.Node { return Lookup(s.Header, name) }
