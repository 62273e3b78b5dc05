// Package usage gives package introspect a spec as the editor has it, which may not parse.
package usage

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// Around returns the uses of the invariant, row or header that a site is in.
func Around(s *site.Site, file *source.File) *introspect.Uses {
	if s.Scope.Block == nil {
		return introspect.HeaderUses(introspect.Written{File: file, Node: s.Scope.Header})
	}
	return Invariant(s, file).Uses()
}

// Invariant returns the invariant or row that a site is in, which must not be in the header.
func Invariant(s *site.Site, file *source.File) introspect.Invariant {
	written := func(node *grammar.Node) introspect.Written { return introspect.Written{File: file, Node: node} }
	header, scope := written(s.Scope.Header), rowScope(s)
	invariant := introspect.Invariant{
		Header: header, Library: introspect.LibraryOf(header), Kind: scope.Kind, Variables: map[string]source.Span{},
		Field: func(name string) introspect.Written { return written(scope.Lookup(name)) },
	}
	names := slices.Clone(cmp.Or(site.Lookup(scope.Block, "columns"), &grammar.Node{}).Items)
	for _, pair := range scope.Block.Fields() {
		names = append(names, pair.Key)
	}
	for _, name := range names {
		if introspect.IsVariable(site.Text(name)) {
			invariant.Variables[site.Text(name)] = name.Span
		}
	}
	return invariant
}

// rowScope returns a site's scope. For a field that a table's rows share, it returns the scope of the first row.
func rowScope(s *site.Site) *site.Scope {
	if !s.Scope.IsTable || s.Scope.Row != nil {
		return s.Scope
	}
	block := s
	for block.Parent.Parent != nil {
		block = block.Parent
	}
	for inner := range block.All() {
		if inner.Role == site.Row {
			return inner.Scope
		}
	}
	return s.Scope
}
