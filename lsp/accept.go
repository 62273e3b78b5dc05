package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

const (
	longestTitle = 40
	// mostAcceptable bounds the failures of a spec whose values a run confirms, since each costs a process.
	mostAcceptable = 100
)

// acceptance makes a failed invariant expect what happened.
type acceptance struct {
	title string
	file  *source.File
	edits []source.Edit
}

// acceptances offers one for each failure at hand, and one for all the failures of its table.
func (a actions) acceptances() (found []protocol.CodeAction) {
	var table *grammar.Block
	if b := a.spec.blockAt(a.span.Start); b != nil && a.file == a.spec.file {
		table = b.Block
	}
	standing := a.standing(a.spec)
	for _, o := range standing {
		failure, shown := o.diagnostic()
		if !shown || !a.touches(failure.File, o.Invariant.Origin.Span) {
			continue
		}
		if accepted, ok := a.spec.accept(o); ok {
			table = o.Invariant.Origin.Block
			found = append(found, protocol.CodeAction{
				Title: accepted.title, Kind: new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{a.diagnostic(failure, fromRun)}, Edit: a.edit(accepted.file, accepted.edits...),
			})
		}
	}
	edits, count := map[*source.File][]source.Edit{}, 0
	for _, o := range standing {
		if o.Invariant.Origin.Block != table {
			continue
		}
		if accepted, ok := a.spec.accept(o); ok {
			edits[accepted.file], count = append(edits[accepted.file], accepted.edits...), count+1
		}
	}
	if count > 1 {
		title := phrase.Visible(fmt.Sprintf("Accept all %d failures of table %s", count, table.ID))
		found = append(found, protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Edit: a.edits(edits)})
	}
	return found
}

func (p places) edits(byFile map[*source.File][]source.Edit) *protocol.WorkspaceEdit {
	all := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for file, edits := range byFile {
		maps.Copy(all.Changes, p.edit(file, edits...).Changes)
	}
	return all
}

// accept takes only what the judge calls a faithful answer. What another implementation gave is never the truth.
func (a *analysis) accept(o outcome) (acceptance, bool) {
	mismatch := cmp.Or(o.evidence().Mismatch, o.evidence().Alternative)
	if !o.failed() || mismatch == nil || mismatch.Field == "" || o.implementation != "" {
		return acceptance{}, false
	}
	spelt, what := value.Source(mismatch.Actual), "value"
	if mismatch.Field == "expected_exception" {
		spelt, what = site.Spelling(mismatch.Actual), "exception"
	} else if mismatch.Opaque {
		spelt = phrase.Visible(mismatch.ActualAs)
	}
	title := "Accept the actual " + what + ", " + phrase.Shorten(spelt, longestTitle)
	if mismatch != o.evidence().Alternative {
		edits, err := update.Edits(a.Spec, update.Accepting(o.Invariant, o.Evidence))
		return acceptance{title, o.Invariant.Origin.File, edits}, err == nil
	}
	at := a.outcomeSite(o.Invariant)
	switch {
	case at == nil:
		return acceptance{}, false
	case o.Invariant.Has(mismatch.Field):
		return acceptance{title, a.file, []source.Edit{{Span: at.Node.Span, Text: spelt}}}, true
	}
	_, edits := rewrite.Switch(a.file, at, spelt)
	return acceptance{title, a.file, edits}, edits != nil
}

// outcomeSite returns where an invariant of the spec's own file states its value or its exception, if it does so itself.
func (a *analysis) outcomeSite(inv *spec.Invariant) *site.Site {
	field := cmp.Or(inv.Field("expected_exception"), inv.Field("expected"))
	if field == nil || field.Shared || field.Node == nil || inv.Origin.File != a.file || !inv.Origin.Span.Contains(field.Node.Span.Start) {
		return nil
	}
	for s := range a.root().Within(field.Node.Span) {
		if s.Field != nil && !s.IsKey() && s.Alias == nil && s.Node.Span == field.Node.Span && slices.Contains(outcomeFields, s.Field.Name) {
			return s
		}
	}
	return nil
}

var outcomeFields = []string{"eq", "raises", "expected", "expected_exception"}
