package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
	"github.com/zsdl-lang/zsdl/lsp/internal/usage"
)

func (r *request) definition(params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	if found := r.definitions(params); found != nil {
		return found, nil
	}
	return nil, nil
}

func (r *request) definitions(params *protocol.DefinitionParams) protocol.LocationSlice {
	var found protocol.LocationSlice
	n, _ := r.namedAt(params.TextDocumentPositionParams)
	if n != nil {
		found = r.locations(n, func(m mention) bool { return m.defines })
	}
	v := r.view(params.TextDocument.URI)
	if v == nil {
		return found
	}
	offset := v.Offset(params.Position)
	for _, link := range v.fileLinks() {
		if link.span.Contains(offset) {
			return protocol.LocationSlice{{URI: r.uriOf(link.path)}}
		}
	}
	at := v.root().At(offset)
	use := usage.Around(at, v.file).At(at.Node, offset)
	switch {
	case use == nil && at.IsKey() && slices.Equal(usage.Path(at), []string{"functions", at.Node.Text}):
		function := introspect.Bound(introspect.Written{Node: at.Scope.Header}, at.Node.Text)
		return append(found, r.inLibrary(v.analysis, &introspect.Use{Value: function})...)
	case isHeaderName(at):
		header, _ := r.header(v.analysis)
		if header != nil {
			return protocol.LocationSlice{{URI: r.uriOf(header.Path)}}
		}
		return nil
	case use == nil:
		return found
	case use.Role == introspect.Variable:
		return protocol.LocationSlice{r.places().location(v.file, use.Binding)}
	}
	declared := describe.Function(at.Scope, use.Name)
	if declared != nil && found == nil && use.Role == introspect.Member {
		found = append(found, r.places().location(v.file, contentOf(declared.Key)))
	}
	// The loaded library is asked first, since it leads to the source, while an engine may lead only to a stub.
	inLibrary := r.inLibrary(v.analysis, use)
	if inLibrary == nil {
		inLibrary = r.typedDefinitions(v.analysis, at, use)
	}
	return append(found, inLibrary...)
}

// inLibrary returns where a library defines a name. The librarySource setting does not hide a model, since the spec's author
// wrote it.
func (r *request) inLibrary(a *analysis, use *introspect.Use) protocol.LocationSlice {
	target := use.Value
	if use.Role == introspect.Keyword {
		target = use.Owner
	}
	if !r.settings.LibrarySource && target.Backend != kinds.StarlarkModel {
		return nil
	}
	found := r.outliner(a, new(false))(target)
	if found == nil || found.File == "" || found.Line < 1 {
		return nil
	}
	start := protocol.Position{Line: uint32(found.Line - 1)}
	return protocol.LocationSlice{{URI: r.uriOf(a.resolve(found.File)), Range: protocol.Range{Start: start, End: start}}}
}
