// Package usage gives package introspect a spec as the editor has it, which may not parse.
package usage

import (
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// Around returns the uses of the invariant, row or header that a site is in.
func Around(s *site.Site, file *source.File) *introspect.Uses {
	written := func(node *grammar.Node) introspect.Written { return introspect.Written{File: file, Node: node} }
	header := written(s.Scope.Header)
	if s.Scope.Block == nil {
		return introspect.HeaderUses(header)
	}
	scope := rowScope(s)
	invariant := introspect.Invariant{
		Header: header, Library: introspect.LibraryOf(header), Kind: scope.Kind,
		Field: func(name string) introspect.Written { return written(scope.Lookup(name)) },
	}
	if columns := site.Lookup(scope.Block, "columns"); columns != nil {
		for _, column := range columns.Items {
			if introspect.IsVariable(site.Text(column)) {
				invariant.Variables = append(invariant.Variables, written(column))
			}
		}
	}
	return invariant.Uses()
}

// rowScope lets a table's first row stand in for all, at a field that they share.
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
