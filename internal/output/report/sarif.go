package report

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

// DiagnosticsSARIF writes a SARIF 2.1.0 log. version is that of zsdl.
func DiagnosticsSARIF(w io.Writer, diagnostics []source.Diagnostic, version string) error {
	return writeJSON(w, object{
		{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
		{"version", "2.1.0"},
		{"runs", listWith(object{
			{"tool", object{{"driver", object{{"name", "zsdl"}, {"version", version}, {"rules", listOf(codes.All, sarifRule)}}}}},
			{"columnKind", "unicodeCodePoints"},
			{"results", listOf(diagnostics, findRepository().sarifResult)},
		})},
	})
}

func sarifRule(code *codes.Code) any {
	return object{
		{"id", code.Name},
		{"shortDescription", sarifMessage(code.Summary)},
		{"fullDescription", sarifMessage(code.Doc)},
		{"help", sarifMessage(code.Doc)},
		{"defaultConfiguration", object{{"level", sarifLevel(code.Severity)}}},
	}
}

func (r repository) sarifResult(d source.Diagnostic) any {
	result := object{{"ruleId", d.Code}}
	index := slices.Index(codes.All, codes.Lookup(d.Code))
	if index >= 0 {
		result = append(result, member{"ruleIndex", index})
	}
	result = append(result,
		member{"level", sarifLevel(d.Severity)},
		member{"message", sarifMessage(d.Message)},
		member{"locations", listWith(r.sarifLocation(d.File, d.Span))})
	if len(d.Notes) > 0 {
		related := make([]any, len(d.Notes))
		for i, note := range d.Notes {
			related[i] = append(r.sarifLocation(noteFile(d, note), note.Span), member{"id", i}, member{"message", sarifMessage(note.Message)})
		}
		result = append(result, member{"relatedLocations", listWith(related...)})
	}
	if d.Fix != nil && len(d.Fix.Edits) > 0 {
		result = append(result, member{"fixes", listWith(r.sarifFix(d.File, d.Fix))})
	}
	return result
}

func (r repository) sarifFix(file *source.File, fix *source.Fix) object {
	replacements := listOf(fix.Edits, func(edit source.Edit) any {
		return object{{"deletedRegion", sarifRegion(file, edit.Span)}, {"insertedContent", object{{"text", edit.Text}}}}
	})
	return object{
		{"description", sarifMessage(fix.Title)},
		{"artifactChanges", listWith(object{{"artifactLocation", r.sarifArtifact(file)}, {"replacements", replacements}})},
	}
}

func (r repository) sarifLocation(file *source.File, span source.Span) object {
	return object{{"physicalLocation", object{{"artifactLocation", r.sarifArtifact(file)}, {"region", sarifRegion(file, span)}}}}
}

func (r repository) sarifArtifact(file *source.File) object {
	path := r.path(file.Name)
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return object{{"uri", uri.String()}}
}

func sarifRegion(file *source.File, span source.Span) object {
	start, end := file.Position(span.Start), file.Position(span.End)
	return object{{"startLine", start.Line}, {"startColumn", start.Column}, {"endLine", end.Line}, {"endColumn", end.Column}}
}

// sarifMessage escapes what SARIF would read as a placeholder or a link.
func sarifMessage(text string) object {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{{"text", text}}
}

func sarifLevel(severity source.Severity) string {
	if severity == source.Hint {
		return "note"
	}
	return string(severity)
}
