package source

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says how much a diagnostic matters.
type Severity string

// The severities, as JSON output and zsdl.toml spell them.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Diagnostic is one finding at one place.
type Diagnostic struct {
	File     *File
	Span     Span
	Severity Severity
	// Code is stable between releases; `zsdl explain` describes each.
	Code string
	// Message is complete by itself, since some formats show nothing else.
	Message string
	Notes   []Note
	Fix     *Fix
}

// Note points at a second place that explains a diagnostic.
type Note struct {
	File    *File
	Span    Span
	Message string
}

// Fix is a change to the diagnostic's file that removes the diagnostic.
type Fix struct {
	Title string
	Edits []Edit
	// Safe fixes need no judgement and are applied by `zsdl check --fix`.
	// Editors offer the others too.
	Safe bool
}

// Edit replaces a span with text.
type Edit struct {
	Span Span
	Text string
}

// Error returns "file:line:column: message".
func (d Diagnostic) Error() string {
	at := d.File.Position(d.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s", d.File.Name, at.Line, at.Column, d.Message)
}

// Apply returns the file's text with the edits made. An edit that overlaps an
// earlier one is left out.
func (f *File) Apply(edits []Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Span.Start >= done {
			out.WriteString(f.Text[done:edit.Span.Start])
			out.WriteString(edit.Text)
			done = edit.Span.End
		}
	}
	out.WriteString(f.Text[done:])
	return out.String()
}
