// Package site says what each node of a spec means where it stands: which field
// it gives, what type that has, and which keys may go in it. It reads the kinds
// table and no checked spec, so it works on unfinished text too.
package site

import (
	"iter"
	"math"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// Site is a node in its place.
type Site struct {
	// Node is the value. If it was reached through an alias, Alias is the alias's node.
	Node, Alias *grammar.Node
	// Parent is nil for the top-level mapping.
	Parent *Site
	// Key is the key of a mapping's value, and the node itself for a key.
	Key *grammar.Node
	// Index is the position of an item in its sequence.
	Index int
	Role  Role
	// Field is what a key names, or what a value or a cell gives. It is nil for
	// the items of a list, and where the kinds table has no entry.
	Field *kinds.Field
	// Type is what the value should be; nil for a key, and where it is unknown.
	Type *kinds.Type
	// Records hold the keys that a mapping here may have.
	Records []*kinds.Record
	Scope   *Scope
}

// Root returns the site of a spec's top-level mapping.
func Root(file *grammar.File) *Site {
	mapping := &grammar.Node{Kind: grammar.MappingNode, Style: grammar.BlockStyle, Span: source.Span{End: len(file.Tree.File.Text)}}
	scope := &Scope{Header: mapping, entries: make(map[*grammar.Node]grammar.Entry, len(file.Entries))}
	for i, block := range file.Tree.Blocks {
		mapping.Pairs = append(mapping.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
		scope.entries[block.Key] = file.Entries[i]
		if backend, ok := file.Entries[i].(*grammar.Backend); ok {
			scope.Backend = kinds.LookupBackend(backend.Call.Name)
		}
	}
	return &Site{Node: mapping, Records: []*kinds.Record{&kinds.Header, &kinds.Sections}, Scope: scope}
}

// IsKey reports whether the node is the key of a mapping.
func (s *Site) IsKey() bool { return s.Key == s.Written() }

// Written returns the node as it stands here: the alias, if it is one.
func (s *Site) Written() *grammar.Node {
	if s.Alias != nil {
		return s.Alias
	}
	return s.Node
}

// Under returns the site of the value of one of this mapping's pairs.
func (s *Site) Under(pair grammar.Pair) *Site { return s.value(pair) }

// Accepts returns the site's type, or the option of it, that has one of the forms.
func (s *Site) Accepts(forms ...kinds.Form) *kinds.Type { return optionOf(s.Type, forms...) }

func optionOf(t *kinds.Type, forms ...kinds.Form) *kinds.Type {
	if t == nil || slices.Contains(forms, t.Form) {
		return t
	}
	for _, option := range t.Options {
		if found := optionOf(option, forms...); found != nil {
			return found
		}
	}
	return nil
}

// Lookup returns the value of a key in a mapping, or nil. In an invariant, a
// table or a row it looks wherever the invariant's fields may be given.
func (s *Site) Lookup(name string) *grammar.Node {
	if s.Role == Block || s.Role == Row || s.Role == Overrides {
		return s.Scope.Lookup(name)
	}
	return Lookup(s.Node, name)
}

// Declared returns the field that a key names in a mapping here, or nil.
func (s *Site) Declared(name string) *kinds.Field {
	for _, record := range s.Records {
		if field := record.Field(name); field != nil {
			return field
		}
	}
	return nil
}

// Within iterates over the sites that are written in span, in source order. It
// does not go into what an alias stands for.
func (s *Site) Within(span source.Span) iter.Seq[*Site] {
	touches := func(node *grammar.Node) bool { return node.Extent().Start <= span.End && span.Start <= node.Span.End }
	return func(yield func(*Site) bool) { s.walk(touches, false, yield) }
}

// All iterates over every site that is written under this one.
func (s *Site) All() iter.Seq[*Site] { return s.Within(source.Span{End: math.MaxInt}) }

// Expanded is like All, but also goes into what each alias stands for.
func (s *Site) Expanded() iter.Seq[*Site] {
	return func(yield func(*Site) bool) { s.walk(func(*grammar.Node) bool { return true }, true, yield) }
}

// At returns the innermost site at an offset.
func (s *Site) At(offset int) *Site {
	found := s
	for candidate := range s.Within(source.Span{Start: offset, End: offset}) {
		extent := candidate.Written().Extent()
		if extent.Start < extent.End {
			found = candidate
		}
	}
	return found
}

func (s *Site) walk(wanted func(*grammar.Node) bool, expand bool, yield func(*Site) bool) bool {
	visit := func(child *Site) bool {
		return yield(child) && (child.Alias != nil && !expand || child.walk(wanted, expand, yield))
	}
	for i, item := range s.Node.Items {
		if wanted(item) && !visit(s.Item(i, item)) {
			return false
		}
	}
	for _, pair := range s.Node.Pairs {
		if wanted(pair.Key) && !visit(s.key(pair.Key)) || wanted(pair.Value) && !visit(s.value(pair)) {
			return false
		}
	}
	return true
}

// Lookup returns the value of a key in a mapping, or nil.
func Lookup(mapping *grammar.Node, name string) *grammar.Node {
	if mapping == nil {
		return nil
	}
	for _, pair := range slices.Backward(mapping.Fields()) {
		if pair.Key.Text == name {
			return pair.Value.Resolved()
		}
	}
	return nil
}

// Text returns the text of a scalar, and "" for nil or any other node.
func Text(node *grammar.Node) string {
	if node == nil {
		return ""
	}
	return node.Resolved().Text
}
