package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/lsp/internal/rewrite"
)

const (
	fixAllAction protocol.CodeActionKind = "source.fixAll.zsdl"
	runAction    protocol.CodeActionKind = "source.run.zsdl"
)

// actions collects one spec's code actions for a range of lines in one file.
type actions struct {
	places
	spec *analysis
	file *source.File
	span source.Span
}

// codeActions sends plain commands to a client that does not support code action literals.
func (r *request) codeActions(params *protocol.CodeActionParams) (any, error) {
	found := r.actionsFor(params)
	if r.client.TextDocument.CodeAction.CodeActionLiteralSupport != nil {
		return found, nil
	}
	commands := make([]protocol.Command, len(found))
	for i, action := range found {
		commands[i] = action.Command
		if action.Edit != nil {
			commands[i] = command(action.Title, applyCommand, &protocol.ApplyWorkspaceEditParams{Edit: *action.Edit})
		}
	}
	return commands, nil
}

func (r *request) actionsFor(params *protocol.CodeActionParams) []protocol.CodeAction {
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
			found = slices.Concat(found, at.fixes(r.server.unknownNames(r.snapshot, a)), at.acceptances())
		}
		if wants(protocol.CodeActionKindQuickFix) && file == a.file {
			header, _ := r.header(a)
			found = append(found, at.declarations(header)...)
		}
		if wants(protocol.CodeActionKindRefactorRewrite) && file == a.file {
			found = append(found, at.rewrites(r.server.remembered(r.snapshot, a))...)
		}
		if wants(fixAllAction) && file == a.file {
			found = append(found, at.fixAll()...)
		}
		// A client that applies every `source` action on save must not run code.
		if r.settings.Trusted && (len(only) == 0 || slices.Contains(only, runAction)) {
			found = slices.Concat(found, at.runs(), at.drafts())
		}
	}
	return found
}

// touches reports whether a diagnostic is on the lines that were asked about.
func (a actions) touches(file *source.File, span source.Span) bool {
	return file == a.file && overlap(span, wholeLines(a.file, a.span))
}

func (a actions) fixes(unknownNames []source.Diagnostic) []protocol.CodeAction {
	var atCursor, onLine []protocol.CodeAction
	for _, d := range slices.Concat(a.spec.Diagnostics, unknownNames) {
		if !a.touches(d.File, d.Span) {
			continue
		}
		var fixes []source.Fix
		if d.File == a.spec.file {
			fixes = rewrite.Fixes(a.spec.root(), d)
		}
		if d.Fix != nil {
			fixes = append(fixes, *d.Fix)
		}
		for _, fix := range fixes {
			action := protocol.CodeAction{
				Title: fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(fix.Safe || d.Code == codes.UnknownName.Name),
				Diagnostics: []protocol.Diagnostic{a.diagnostic(d, fromChecker)}, Edit: a.edit(d.File, fix.Edits...),
			}
			if overlap(d.Span, a.span) {
				atCursor = append(atCursor, action)
			} else {
				onLine = append(onLine, action)
			}
		}
	}
	return append(atCursor, onLine...)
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

// runs offers the lenses' commands as code actions, for editors that have no lenses.
func (a actions) runs() []protocol.CodeAction {
	var found []protocol.CodeAction
	var narrowest *selection
	var narrowestTitle string
	offer := func(what string, chosen selection) {
		if narrowest == nil {
			narrowest, narrowestTitle = &chosen, what
		}
		title := phrase.Visible("Run " + what)
		chosen.URI = a.uriOf(a.spec.file.Name)
		found = append(found, protocol.CodeAction{Title: title, Kind: new(runAction), Command: command(title, runCommand, chosen)})
	}
	var around *grammar.Block
	row, b := a.spec.rowAt(a.file, a.span.Start), a.spec.blockAt(a.span.Start)
	if row != nil {
		offer(row.ID, selection{IDs: []string{row.ID}})
		around = row.Origin.Block
	} else if b != nil && a.file == a.spec.file && len(b.invariants) > 0 {
		around = b.Block
	}
	switch {
	case around == nil:
	case around.Kind == grammar.TableBlock:
		offer("table "+around.ID, selection{Table: around.ID})
	default:
		offer(around.ID, selection{IDs: []string{around.ID}})
	}
	if narrowest != nil && a.settings.Debugging && runtime.CanDebug(a.spec.Spec.Library) {
		chosen := selection{URI: a.uriOf(a.spec.file.Name), IDs: narrowest.IDs, Table: narrowest.Table}
		debug := command(phrase.Visible("Debug "+narrowestTitle), debugCommand, chosen)
		found = append(found, protocol.CodeAction{Title: debug.Title, Kind: new(runAction), Command: debug})
	}
	if len(a.spec.Spec.Invariants) > 0 {
		offer(strings.TrimSpace("spec "+a.spec.Spec.Name), selection{})
	}
	for _, label := range spec.Labels(a.spec.Spec) {
		if narrowest != nil {
			offer(narrowestTitle+" on "+label, selection{IDs: narrowest.IDs, Table: narrowest.Table, Implementation: label})
		}
	}
	if slices.ContainsFunc(a.snapshot.runs, func(active *run) bool { return active.ids[a.spec.file.Name] != nil }) {
		stop := command("Stop running", cancelCommand, uriParams{a.uriOf(a.spec.file.Name)})
		found = append(found, protocol.CodeAction{Title: stop.Title, Kind: new(runAction), Command: stop})
	}
	return found
}
