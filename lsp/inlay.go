package lsp

import (
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// inlayHints puts its column's name before each cell of a row.
func (r *request) inlayHints(params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	var hints []protocol.InlayHint
	span := v.Span(params.Range)
	for s := range v.root().Within(span) {
		start := s.Written().Extent().Start
		if s.Parent.Role == site.Row && s.Key == nil && s.Index < len(s.Scope.Columns) && span.Contains(start) {
			label := protocol.String(phrase.Visible(s.Scope.Columns[s.Index]) + ":")
			hints = append(hints,
				protocol.InlayHint{Position: v.Position(start), Label: label, Kind: protocol.InlayHintKindParameter, PaddingRight: new(true)})
		}
	}
	return hints, nil
}
