package lsp

import (
	"slices"

	"go.lsp.dev/protocol"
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

func (r *request) references(params *protocol.ReferenceParams) (protocol.DefinitionResult, error) {
	n, a := r.namedAt(params.TextDocumentPositionParams)
	if n == nil {
		return nil, nil
	}
	found := r.locations(n, func(m mention) bool { return params.Context.IncludeDeclaration || !m.defines })
	if n.kind != libraryName {
		return found, nil
	}
	// The other open specs of the project may be about the same library.
	for _, open := range r.specs() {
		other := open.analysis()
		if other == a || r.environment(other).Root != r.environment(a).Root {
			continue
		}
		all := other.mentions()
		i := slices.IndexFunc(all, func(m mention) bool { return m.kind == n.kind && m.name == n.name })
		if i >= 0 {
			found = append(found, r.locations(namedBy(all, all[i]), func(mention) bool { return true })...)
		}
	}
	return found, nil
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
