package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

// rewrites offers other ways to write the invariant at hand.
func (a actions) rewrites(ask introspect.Ask) (found []protocol.CodeAction) {
	offer := func(title string, edits []source.Edit) {
		if edits != nil {
			found = append(found,
				protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindRefactorRewrite), Edit: a.edit(a.file, edits...)})
		}
	}
	if b := a.spec.blockAt(a.span.Start); b != nil {
		offer("Rewrite as steps", a.spec.asSteps(*b, ask))
	}
	for s := range a.spec.root().Within(a.file.Line(a.file.LineAt(a.span.Start))) {
		if s.Parent.Role == site.Block && s.Field != nil && !s.IsKey() && slices.Contains([]string{"eq", "raises"}, s.Field.Name) {
			key, edits := rewrite.Switch(a.file, s, "")
			offer("Switch to `"+key+"`", edits)
		}
	}
	return found
}

// asSteps returns the edits that rewrite a block's dunder calls, such as `__eq__`, as steps. It returns nil if it cannot.
func (a *analysis) asSteps(b block, ask introspect.Ask) []source.Edit {
	library := introspect.LibraryOf(introspect.HeaderOf(a.Loaded))
	if library.Backend == nil || library.Backend.Driver != kinds.Python {
		return nil
	}
	return rewrite.AsSteps(a.file, b.Block, b.invariants, func(route outline.Route) string {
		found, _ := ask(introspect.Ref{Library: library, Route: route})
		if found != nil {
			return found.Kind
		}
		return ""
	})
}

// stepsHints points at the blocks that asSteps can rewrite.
func (a *analysis) stepsHints(ask introspect.Ask) (hints []source.Diagnostic) {
	for _, b := range a.blocks() {
		if a.asSteps(b, ask) != nil {
			hints = append(hints, source.Diagnostic{File: a.file, Span: b.IDSpan, Severity: source.Hint,
				Message: "this goes through a dunder; as `steps` it reads plainly, and a failure shows both sides"})
		}
	}
	return hints
}
