package lsp

import (
	"os"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// fileLink is a place where a spec names a file that exists.
type fileLink struct {
	span source.Span
	path string
}

func (r *request) documentLinks(params *protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return nil, nil
	}
	var links []protocol.DocumentLink
	for _, link := range v.fileLinks() {
		links = append(links, protocol.DocumentLink{Range: v.Range(link.span), Target: new(r.uriOf(link.path))})
	}
	return links, nil
}

// fileLinks returns the links in `rows_from` and `model(…)`.
func (a *analysis) fileLinks() []fileLink {
	var links []fileLink
	for s := range a.root().All() {
		name := s.Node.Text
		if s.Role == site.BackendName && site.Backend(s.Node) == kinds.StarlarkModel {
			_, name, _ = strings.Cut(strings.TrimSuffix(name, ")"), "(")
		} else if s.Role != site.RowsFile {
			continue
		}
		path := a.resolve(strings.TrimSpace(name))
		if a.unsaved[path] != nil || isFile(path) {
			links = append(links, fileLink{contentOf(s.Written()), path})
		}
	}
	return links
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
