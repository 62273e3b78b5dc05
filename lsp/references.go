package lsp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
)

// namedAt returns what is named at a position, and its spec; or nil.
func (r *request) namedAt(at protocol.TextDocumentPositionParams) (*named, *analysis) {
	file, specs := r.concerning(at.TextDocument.URI)
	for _, a := range specs {
		if n := namedAt(a.mentions(), file, r.places().in(file).Offset(at.Position)); n != nil {
			return n, a
		}
	}
	return nil, nil
}

func (r *request) locations(n *named, wanted func(mention) bool) protocol.LocationSlice {
	var found protocol.LocationSlice
	places := r.places()
	for _, m := range n.mentions {
		if wanted(m) {
			found = append(found, places.location(m.file, m.span))
		}
	}
	return found
}

func (r *request) definition(params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	if n, _ := r.namedAt(params.TextDocumentPositionParams); n != nil {
		return r.locations(n, func(m mention) bool { return m.defines }), nil
	}
	if v := r.view(params.TextDocument.URI); v != nil {
		for _, link := range v.fileLinks() {
			if link.span.Contains(v.Offset(params.Position)) {
				return protocol.LocationSlice{{URI: r.uriOf(link.path)}}, nil
			}
		}
	}
	return nil, nil
}

func (r *request) references(params *protocol.ReferenceParams) (protocol.DefinitionResult, error) {
	n, _ := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, nil
	}
	return r.locations(n, func(m mention) bool { return params.Context.IncludeDeclaration || !m.defines }), nil
}

func (r *request) highlights(params *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	n, _ := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, nil
	}
	var found []protocol.DocumentHighlight
	mapper := r.places().in(n.file)
	for _, m := range n.mentions {
		kind := protocol.DocumentHighlightKindRead
		if m.defines {
			kind = protocol.DocumentHighlightKindWrite
		}
		if m.file == n.file {
			found = append(found, protocol.DocumentHighlight{Range: mapper.Range(m.span), Kind: kind})
		}
	}
	return found, nil
}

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
		return nil, errors.New("only a capture, a constant or an anchor can be renamed")
	}
	if err := n.checkNewName(params.NewName, a); err != nil {
		return nil, err
	}
	edits := map[*source.File][]source.Edit{}
	for _, m := range n.mentions {
		edits[m.file] = append(edits[m.file], source.Edit{Span: m.span, Text: params.NewName})
	}
	all := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for file, inFile := range edits {
		maps.Copy(all.Changes, r.places().edit(file, inFile...).Changes)
	}
	return all, nil
}

// checkNewName refuses a rename that could change what the spec means.
func (n *named) checkNewName(name string, a *analysis) error {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	taken := func(m mention) bool {
		return m.kind == n.kind && m.name == name && (m.kind == anchorName || n.scopes[m.scope])
	}
	switch {
	case a.HasSyntaxErrors():
		return errors.New("mend the spec's syntax errors first, so that every use can be found")
	case name == "" || name[0] == '-' || strings.Trim(name, letters) != "":
		return fmt.Errorf("%q cannot be a name; use letters, digits, `_` and `-`", name)
	case n.kind != anchorName && !scalar.IsText(name):
		return fmt.Errorf("YAML would not read `%s` as text", name)
	case name != n.name && slices.ContainsFunc(a.mentions(), taken):
		return fmt.Errorf("the %s `%s` is in use already", n.kind, name)
	}
	return nil
}
