package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/update"
)

const (
	fixAllAction protocol.CodeActionKind = "source.fixAll.zsdl"
	runAction    protocol.CodeActionKind = "source.run.zsdl"
)

// actions collects those of one spec for some lines of one file.
type actions struct {
	places
	spec *analysis
	file *source.File
	span source.Span
}

func (r *request) codeActions(params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	only := params.Context.Only
	wants := func(kind protocol.CodeActionKind) bool {
		return len(only) == 0 || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
			return asked == kind || strings.HasPrefix(string(kind), string(asked)+".")
		})
	}
	file, specs := r.concerning(params.TextDocument.URI)
	var found []protocol.CodeAction
	for _, a := range specs {
		at := actions{places: r.places(), spec: a, file: file}
		at.span = at.in(file).Span(params.Range)
		if wants(protocol.CodeActionKindQuickFix) {
			found = slices.Concat(found, at.fixes(), at.acceptances())
		}
		if wants(fixAllAction) && file == a.file {
			found = append(found, at.fixAll()...)
		}
		// A client that applies every `source` action on save must not run code.
		if r.settings.Trusted && (len(only) == 0 || slices.Contains(only, runAction)) {
			found = append(found, at.runs()...)
		}
	}
	return found, nil
}

// touches reports whether a diagnostic is on the lines that were asked about.
func (a actions) touches(file *source.File, span source.Span) bool {
	return file == a.file && overlap(span, wholeLines(a.file, a.span))
}

func (a actions) fixes() []protocol.CodeAction {
	var atCursor, onLine []protocol.CodeAction
	for _, d := range a.spec.Diagnostics {
		if d.Fix == nil || !a.touches(d.File, d.Span) {
			continue
		}
		fix := protocol.CodeAction{
			Title: d.Fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(d.Fix.Safe),
			Diagnostics: []protocol.Diagnostic{a.diagnostic(d, fromChecker)}, Edit: a.edit(d.File, d.Fix.Edits...),
		}
		if overlap(d.Span, a.span) {
			atCursor = append(atCursor, fix)
		} else {
			onLine = append(onLine, fix)
		}
	}
	return append(atCursor, onLine...)
}

// acceptances offers to make a failed invariant expect what it got. What another
// implementation gave is never the truth, so that is not offered.
func (a actions) acceptances() []protocol.CodeAction {
	const longestTitle = 40
	var found []protocol.CodeAction
	for _, o := range a.standing(a.spec) {
		mismatch := o.evidence().Mismatch
		failure, shown := o.diagnostic()
		if !shown || !o.failed() || mismatch == nil || mismatch.Field == "" || o.implementation != "" ||
			!a.touches(failure.File, o.Invariant.Origin.Span) {
			continue
		}
		file, edit, err := update.Edit(a.spec.Spec, o.Invariant, mismatch.Field, value.PlainOf(mismatch.Actual))
		if err != nil {
			continue
		}
		found = append(found, protocol.CodeAction{
			Title:       "Accept the actual value, " + phrase.Shorten(value.Source(mismatch.Actual), longestTitle),
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: []protocol.Diagnostic{a.diagnostic(failure, fromRun)}, Edit: a.edit(file, edit),
		})
	}
	return found
}

func (a actions) fixAll() []protocol.CodeAction {
	if !slices.ContainsFunc(a.spec.Diagnostics, func(d source.Diagnostic) bool { return d.Fix != nil && d.Fix.Safe }) {
		return nil
	}
	text, applied := checker.Fix(a.file, a.spec.checkerOptions())
	if applied == 0 {
		return nil
	}
	return []protocol.CodeAction{{Title: "Apply every safe fix", Kind: new(fixAllAction),
		Edit: a.edit(a.file, editsBetween(a.file.Text, text)...)}}
}

// runs offers what the lenses do, for editors that have none.
func (a actions) runs() []protocol.CodeAction {
	var found []protocol.CodeAction
	offer := func(what string, chosen selection) {
		title := phrase.Visible("Run " + what)
		chosen.URI = a.uriOf(a.spec.file.Name)
		found = append(found, protocol.CodeAction{Title: title, Kind: new(runAction), Command: command(title, runCommand, chosen)})
	}
	var around *grammar.Block
	if row := a.spec.rowAt(a.file, a.span.Start); row != nil {
		offer(row.ID, selection{IDs: []string{row.ID}})
		around = row.Origin.Block
	} else if b := a.spec.blockAt(a.span.Start); b != nil && a.file == a.spec.file && len(b.invariants) > 0 {
		around = b.Block
	}
	switch {
	case around == nil:
	case around.Kind == grammar.TableBlock:
		offer("table "+around.ID, selection{Table: around.ID})
	default:
		offer(around.ID, selection{IDs: []string{around.ID}})
	}
	if len(a.spec.Spec.Invariants) > 0 {
		offer(strings.TrimSpace("spec "+a.spec.Spec.Name), selection{})
	}
	if slices.ContainsFunc(a.snapshot.runs, func(active *run) bool { return active.ids[a.spec.file.Name] != nil }) {
		stop := command("Stop running", cancelCommand, uriParams{a.uriOf(a.spec.file.Name)})
		found = append(found, protocol.CodeAction{Title: stop.Title, Kind: new(runAction), Command: stop})
	}
	return found
}
