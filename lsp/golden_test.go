package lsp

import (
	"fmt"
	"strings"
)

// dumps write the answer about a file as lines, for the golden sections of
// TestMarkers.
var dumps = map[string]func(e *editor, name string) []string{
	"diagnostics": dumpDiagnostics,
	"lenses":      dumpLenses,
	"formatted":   dumpFormatted,
	"fixed":       dumpFixed,
	"symbols":     dumpSymbols,
	"folds":       dumpFolds,
	"tokens":      dumpTokens,
	"hints":       dumpHints,
	"links":       dumpLinks,
	"invariants":  dumpInvariants,
}

func dumpDiagnostics(e *editor, name string) (lines []string) {
	for _, d := range e.diagnostics(name) {
		lines = append(lines, fmt.Sprintf("%s | %s", e.shown(place{e.uri(name), d.Range}), strings.TrimSpace(d.Source+" "+d.Code)))
		for _, related := range d.RelatedInformation {
			lines = append(lines, "  see "+e.shown(related.Location))
		}
	}
	return lines
}

func dumpLenses(e *editor, name string) (lines []string) {
	for _, lens := range e.lenses(name) {
		lines = append(lines, e.shown(place{e.uri(name), lens.Range})+" | "+lens.Command.Title)
	}
	return lines
}

func (e *editor) formatted(name string) string {
	var edits []textEdit
	params := e.about(name)
	params["options"] = object{"tabSize": 8, "insertSpaces": false}
	e.call("textDocument/formatting", params, &edits)
	return e.applied(e.text(name), edits)
}

func dumpFormatted(e *editor, name string) []string {
	return []string{strings.TrimRight(e.formatted(name), "\r\n")}
}

func dumpFixed(e *editor, name string) (lines []string) {
	for _, action := range e.actions(name, 0, "source.fixAll") {
		lines = append(lines, strings.TrimRight(e.applied(e.text(name), action.Edit.Changes[e.uri(name)]), "\r\n"))
	}
	return lines
}

func dumpSymbols(e *editor, name string) (lines []string) {
	type symbol struct {
		Name, Detail          string
		Kind                  int
		Range, SelectionRange extent
		Children              []symbol
	}
	var list func(indent string, symbols []symbol)
	list = func(indent string, symbols []symbol) {
		for _, s := range symbols {
			line := fmt.Sprintf("%s%s (%d) lines %d-%d at %q %s", indent, s.Name, s.Kind, s.Range.Start.Line+1,
				s.Range.End.Line+1, e.slice(e.text(name), s.SelectionRange), s.Detail)
			lines = append(lines, strings.TrimRight(line, " "))
			list(indent+"  ", s.Children)
		}
	}
	var symbols []symbol
	e.call("textDocument/documentSymbol", e.about(name), &symbols)
	list("", symbols)
	return lines
}

func dumpFolds(e *editor, name string) (lines []string) {
	var folds []struct {
		StartLine, EndLine int
		Kind               string
	}
	e.call("textDocument/foldingRange", e.about(name), &folds)
	for _, fold := range folds {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d-%d %s", fold.StartLine+1, fold.EndLine+1, fold.Kind)))
	}
	return lines
}

func dumpTokens(e *editor, name string) []string {
	var tokens struct{ Data []int }
	e.call("textDocument/semanticTokens/full", e.about(name), &tokens)
	var edits []textEdit
	var at point
	for data := tokens.Data; len(data) > 0; data = data[5:] {
		if data[0] > 0 {
			at.Character = 0
		}
		at = point{at.Line + data[0], at.Character + data[1]}
		covered := extent{at, point{at.Line, at.Character + data[2]}}
		edits = append(edits, textEdit{covered,
			fmt.Sprintf("‹%s%s %s›", tokenLegend.TokenTypes[data[3]], strings.Repeat("!", data[4]), e.slice(e.text(name), covered))})
	}
	return []string{strings.TrimRight(e.applied(e.text(name), edits), "\r\n")}
}

func dumpHints(e *editor, name string) (lines []string) {
	var hints []struct {
		Position point
		Label    string
	}
	text, params := e.text(name), e.about(name)
	params["range"] = extent{End: e.point(text, len(text))}
	e.call("textDocument/inlayHint", params, &hints)
	var edits []textEdit
	for _, hint := range hints {
		edits = append(edits, textEdit{extent{hint.Position, hint.Position}, "‹" + hint.Label + "›"})
	}
	for line := range strings.Lines(e.applied(text, edits)) {
		if strings.Contains(line, "‹") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

func dumpLinks(e *editor, name string) (lines []string) {
	var links []struct {
		Range  extent
		Target string
	}
	e.call("textDocument/documentLink", e.about(name), &links)
	for _, link := range links {
		lines = append(lines, e.shown(place{e.uri(name), link.Range})+" | "+e.nameOf(link.Target))
	}
	return lines
}

type listedItem struct {
	Kind, ID, Description string
	Location              place
	Children              []listedItem
}

type listedSpec struct {
	URI, Name string
	Items     []listedItem
}

func dumpInvariants(e *editor, name string) (lines []string) {
	var specs []listedSpec
	e.call("zsdl/invariants", object{"uri": e.uri(name)}, &specs)
	for _, outer := range specs[0].Items {
		for _, it := range append([]listedItem{outer}, outer.Children...) {
			lines = append(lines, fmt.Sprintf("%s %s %q at %s", it.Kind, it.ID, it.Description, e.shown(it.Location)))
		}
	}
	return lines
}
