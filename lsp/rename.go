package lsp

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

func (r *request) prepareRename(params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	n, _ := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, nil
	}
	return new(r.places().in(n.file).Range(n.span)), nil
}

func (r *request) rename(params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	n, a := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, errors.New("only an id, one of the spec's functions, a capture, a constant or an anchor can be renamed")
	}
	if err := n.checkNewName(params.NewName, a); err != nil {
		return nil, err
	}
	edits := map[*source.File][]source.Edit{}
	for _, m := range n.mentions {
		edits[m.file] = append(edits[m.file], source.Edit{Span: m.span, Text: params.NewName})
	}
	if n.kind == functionName && params.NewName != n.name && slices.ContainsFunc(n.mentions, func(m mention) bool { return !m.defines }) {
		bindings, err := a.bindingsFor(n.name, params.NewName)
		if err != nil {
			return nil, err
		}
		edits[a.file] = append(edits[a.file], bindings...)
	}
	return r.places().edits(edits), nil
}

// checkNewName refuses a rename that could change what the spec means.
func (n *named) checkNewName(name string, a *analysis) error {
	allowed, advice := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", "letters, digits, `_` and `-`"
	if n.kind == idName || n.kind == functionName {
		allowed, advice = allowed+".", "letters, digits, `.`, `_` and `-`"
	}
	taken := func(m mention) bool {
		return m.kind == n.kind && m.name == name && (m.kind == anchorName || n.scopes[m.scope])
	}
	switch {
	case a.HasSyntaxErrors():
		return errors.New("mend the spec's syntax errors first, so that every use can be found")
	case name == "" || name[0] == '-' || strings.Trim(name, allowed) != "":
		return fmt.Errorf("%q cannot be a name; use %s", name, advice)
	case n.kind != anchorName && !scalar.IsText(name):
		return fmt.Errorf("YAML would not read `%s` as text", name)
	case name != n.name && (slices.ContainsFunc(a.mentions(), taken) || n.kind == idName && a.hasIDLike(n, name)):
		return fmt.Errorf("the %s `%s` is in use already", n.kind, name)
	}
	return nil
}

// hasIDLike reports whether an invariant has the whole id that one would get from a new name.
func (a *analysis) hasIDLike(n *named, name string) bool {
	whole := name
	if row := a.rowAt(n.file, n.span.Start); row != nil {
		whole = strings.TrimSuffix(row.ID, n.name) + name
	}
	return slices.ContainsFunc(a.Spec.Invariants, func(inv *spec.Invariant) bool { return inv.ID == whole })
}

// bindingsFor keeps each library's symbol as it is when the spec's name for a function changes.
func (a *analysis) bindingsFor(old, name string) (edits []source.Edit, err error) {
	add := func(mapping *grammar.Node, entry string) {
		edit, ok := rewrite.AddEntry(a.file, mapping, entry)
		if edits = append(edits, edit); !ok {
			err = fmt.Errorf("the libraries would keep the name `%s`, and there is no mapping to write `%s` in", old, entry)
		}
	}
	// keep takes the mapping that has the function's binding under a key, or would have.
	keep := func(holder *grammar.Node, key, newKey string) {
		switch binding := site.Lookup(holder, key); {
		case binding == nil:
			add(holder, newKey+": "+site.Spelling(old))
		case binding.Kind == grammar.MappingNode && site.Lookup(binding, "symbol") == nil:
			add(binding, "symbol: "+site.Spelling(old))
		}
	}
	// A command's symbol is a further argument, which it has only where a binding gives one.
	hasSymbols := func(holder *grammar.Node) bool { return site.Backend(site.Lookup(holder, "backend")) != kinds.CLI }
	header := a.root().Node
	if hasSymbols(header) {
		keep(site.Lookup(site.Lookup(header, "functions"), old), "binding", "binding")
	}
	if implementations := site.Lookup(header, "implementations"); implementations != nil {
		for _, pair := range value.Merged(implementations) {
			switch functions := site.Lookup(pair.Value, "functions"); {
			case !hasSymbols(pair.Value):
			case functions == nil:
				add(pair.Value, "functions: {"+name+": "+site.Spelling(old)+"}")
			default:
				keep(functions, old, name)
			}
		}
	}
	return edits, err
}
