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
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
	"github.com/zsdl-lang/zsdl/lsp/internal/site"
)

const (
	longestTitle = 40
	// mostOffered bounds the failures of a selection that get an action of their own, since each costs a check of the spec.
	mostOffered = 10
	// mostAcceptable bounds the failures of a spec whose values a run confirms, since each costs a process.
	mostAcceptable = 100
)

// acceptances offers to accept the actual value of each selected failure, and of all the failures in its table.
func (a actions) acceptances() (found []protocol.CodeAction) {
	var table *grammar.Block
	b := a.spec.blockAt(a.span.Start)
	if b != nil && a.file == a.spec.file {
		table = b.Block
	}
	standing := a.standing(a.spec)
	for _, o := range standing {
		failure, shown := o.diagnostic()
		if !shown || len(found) == mostOffered || !a.touches(failure.File, o.Invariant.Origin.Span) {
			continue
		}
		edits, count := a.spec.accept([]outcome{o})
		if count > 0 {
			table = o.Invariant.Origin.Block
			title, _ := titleOf(o.offer())
			found = append(found, protocol.CodeAction{
				Title: title, Kind: new(protocol.CodeActionKindQuickFix),
				Diagnostics: []protocol.Diagnostic{a.diagnostic(failure, fromRun)}, Edit: a.edits(edits),
			})
		}
	}
	inTable := slices.DeleteFunc(slices.Clone(standing), func(o outcome) bool { return o.Invariant.Origin.Block != table || o.offer() == nil })
	if len(inTable) < 2 {
		return found
	}
	edits, count := a.spec.accept(inTable)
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

// offer returns the actual answer if the judge says that it is safe to record, and otherwise nil. An answer from another
// implementation is never offered, since the header's library is the reference.
func (o outcome) offer() *runtime.Mismatch {
	mismatch := cmp.Or(o.evidence().Mismatch, o.evidence().Alternative)
	if !o.failed() || mismatch == nil || mismatch.Field == "" || o.implementation != "" {
		return nil
	}
	return mismatch
}

func titleOf(offer *runtime.Mismatch) (title, spelt string) {
	spelt, what := value.Source(offer.Actual), "value"
	if offer.Field == "expected_exception" {
		spelt, what = site.Spelling(offer.Actual), "exception"
	} else if offer.Opaque {
		spelt = phrase.Visible(offer.ActualAs)
	}
	return "Accept the actual " + what + ", " + phrase.Shorten(spelt, longestTitle), spelt
}

// accept returns the edits that make failed invariants expect what happened, and how many they mend.
func (a *analysis) accept(failures []outcome) (edits map[*source.File][]source.Edit, count int) {
	var changes []*update.Change
	for _, o := range failures {
		offer := o.offer()
		switch {
		case offer == nil:
		case offer == o.evidence().Mismatch:
			changes = append(changes, update.Accepting(o.Invariant, o.Evidence))
		default:
			if switched := a.switchOutcome(o.Invariant, offer); switched != nil {
				changes = append(changes, &update.Change{Invariant: o.Invariant, Edits: switched})
			}
		}
	}
	edits = map[*source.File][]source.Edit{}
	for _, planned := range update.Plan(a.Spec, a.checkerOptions(), changes) {
		edits[planned.File] = planned.Edits
	}
	for _, change := range changes {
		if change.Refused == nil {
			count++
		}
	}
	return edits, count
}

// switchOutcome returns the edits that make an invariant expect a different exception, an exception instead of a value, or a
// value instead of an exception.
func (a *analysis) switchOutcome(inv *spec.Invariant, offer *runtime.Mismatch) []source.Edit {
	_, spelt := titleOf(offer)
	at := a.outcomeSite(inv)
	switch {
	case at == nil:
		return nil
	case inv.Has(offer.Field):
		return []source.Edit{{Span: at.Node.Span, Text: spelt}}
	}
	_, edits := rewrite.Switch(a.file, at, spelt)
	return edits
}

// outcomeSite returns where an invariant states its expected value or exception. It finds only one that the invariant states
// itself, in the spec's own file.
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
