package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
)

// DiagnosticsGitHub writes diagnostics as GitHub Actions annotations.
func DiagnosticsGitHub(w io.Writer, diagnostics []source.Diagnostic) {
	root := findRepository()
	for _, d := range diagnostics {
		level := string(d.Severity)
		if d.Severity == source.Hint {
			level = "notice"
		}
		annotate(w, level, root.annotatedSpan(d.File, d.Span), "zsdl: "+d.Code, phrase.Visible(phrase.Shorten(d.Message, longestMessage)))
	}
}

// GitHub writes an annotation for each failure that the baseline does not
// have, and for each spec that could not run.
func (r *Run) GitHub(w io.Writer) {
	root := findRepository()
	for _, s := range r.Specs {
		switch {
		case s.Skipped:
		case len(s.Problems) > 0:
			DiagnosticsGitHub(w, s.Problems)
		case s.Err != nil:
			annotate(w, "error", root.annotatedFile(s.Path), s.Title()+" could not run", phrase.Visible(s.Err.Error()))
		}
		for _, result := range s.Results {
			if failed(result) && !s.knownToFail(result) {
				annotate(w, "error", root.annotatedSpan(placeOf(result)), s.qualify(result.ID), plainDetails(r.explain(s, result)))
			} else if len(result.Warnings) > 0 {
				annotate(w, "warning", root.annotatedSpan(placeOf(result)), s.qualify(result.ID), warnings(result))
			}
		}
	}
}

// annotate writes one annotation. The message must already be escaped, apart from its line breaks.
func annotate(w io.Writer, level, where, title, message string) {
	fmt.Fprintf(w, "::%s %s,title=%s::%s\n", level, where, annotationProperty(title), annotationData(message))
}

func (r repository) annotatedFile(path string) string {
	return "file=" + annotationProperty(filepath.ToSlash(r.path(path)))
}

func (r repository) annotatedSpan(file *source.File, span source.Span) string {
	start, end := file.Position(span.Start), file.Position(span.End)
	where := fmt.Sprintf("%s,line=%d,endLine=%d", r.annotatedFile(file.Name), start.Line, end.Line)
	// GitHub refuses columns on an annotation of several lines.
	if start.Line == end.Line {
		where += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
	}
	return where
}

func annotationData(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "%", "%25"), "\n", "%0A")
}

func annotationProperty(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(annotationData(phrase.Visible(text)), ":", "%3A"), ",", "%2C")
}
