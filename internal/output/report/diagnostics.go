package report

import (
	"io"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// longestMessage bounds a message that quotes a huge value.
const longestMessage = 2000

// Diagnostic returns a diagnostic with its source lines, notes and fix, and a
// blank line after it.
func (s Style) Diagnostic(d source.Diagnostic) string {
	var out strings.Builder
	lines := snippet{&out, s, gutterWidth(d)}
	out.WriteString(s.label(d) + s.Paint(Bold, ": "+phrase.Visible(phrase.Shorten(d.Message, longestMessage))) + "\n")
	lines.mark(d.File, d.Span, "^", severityColor(d.Severity))
	for _, note := range d.Notes {
		out.WriteString(s.Paint(Blue.bold(), "note") + ": " + phrase.Visible(note.Message) + "\n")
		lines.mark(noteFile(d, note), note.Span, "-", Blue.bold())
	}
	if d.Fix != nil {
		label := "help"
		if d.Fix.Safe {
			label = "fix"
		}
		out.WriteString(s.Paint(Cyan.bold(), label) + ": " + phrase.Visible(d.Fix.Title) + "\n")
		lines.change(d.File, d.Fix.Edits)
	}
	return out.String() + "\n"
}

// DiagnosticLine returns a diagnostic as one line.
func (s Style) DiagnosticLine(d source.Diagnostic) string {
	return place(d.File, d.Span) + ": " + s.label(d) + ": " + phrase.Visible(phrase.Shorten(d.Message, longestMessage)) + "\n"
}

func (s Style) label(d source.Diagnostic) string {
	label := string(d.Severity)
	if d.Code != "" {
		label += "[" + d.Code + "]"
	}
	return s.Paint(severityColor(d.Severity), label)
}

func severityColor(severity source.Severity) Color {
	switch severity {
	case source.Error:
		return Red.bold()
	case source.Warning:
		return Yellow.bold()
	}
	return Cyan.bold()
}

func noteFile(d source.Diagnostic, note source.Note) *source.File {
	if note.File == nil {
		return d.File
	}
	return note.File
}

func gutterWidth(d source.Diagnostic) int {
	_, highest := linesOf(d.File, d.Span)
	for _, note := range d.Notes {
		highest = max(highest, noteFile(d, note).LineAt(note.Span.End))
	}
	if d.Fix != nil {
		for _, edit := range d.Fix.Edits {
			highest = max(highest, d.File.LineAt(edit.Span.End)+min(strings.Count(edit.Text, "\n"), mostLines))
		}
	}
	return len(strconv.Itoa(highest))
}

// DiagnosticsJSON writes the list that `zsdl check --format json` promises.
func DiagnosticsJSON(w io.Writer, diagnostics []source.Diagnostic) error {
	return writeJSON(w, listOf(diagnostics, func(d source.Diagnostic) any {
		start, end := d.File.Position(d.Span.Start), d.File.Position(d.Span.End)
		return object{
			{"file", d.File.Name},
			{"line", start.Line}, {"column", start.Column},
			{"end_line", end.Line}, {"end_column", end.Column},
			{"severity", string(d.Severity)}, {"code", d.Code}, {"message", d.Message},
		}
	}))
}
