package checker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// off is the severity that drops a diagnostic.
const off source.Severity = "off"

const (
	// maxDiagnostics bounds what one file reports at each severity.
	maxDiagnostics = 1000
	// maxCompared ends the search for spelling suggestions in a file with a flood of mistakes.
	maxCompared = 500_000
)

// finding identifies a diagnostic, so that a mistake that many rows share is
// reported once.
type finding struct {
	place
	code, message string
}

func diagnostic(code *codes.Code, at place, format string, args ...any) source.Diagnostic {
	return source.Diagnostic{File: at.file, Span: at.span, Severity: code.Severity, Code: code.Name, Message: fmt.Sprintf(format, args...)}
}

func (c *checker) reportf(code *codes.Code, at place, format string, args ...any) {
	c.report(diagnostic(code, at, format, args...))
}

// report records a diagnostic, applying the user's rules and ignore comments. A silenced error still keeps its
// invariant from running, unless its code is marked Tolerable.
func (c *checker) report(d source.Diagnostic) {
	c.events++
	if c.followsFromSyntaxError(d) {
		return
	}
	shown := d
	if severity, ok := c.options.Rules[d.Code]; ok {
		shown.Severity = severity
	}
	if c.ignored(d) {
		shown.Severity = off
	}
	if d.Severity == source.Error && (shown.Severity == source.Error || !codes.Lookup(d.Code).Tolerable) {
		c.problems = append(c.problems, d)
	}

	key := finding{place{d.File, d.Span}, d.Code, d.Message}
	if shown.Severity == off || c.reported[key] {
		return
	}
	if c.reported == nil {
		c.reported = map[finding]bool{}
	}
	c.reported[key] = true
	c.diagnostics = append(c.diagnostics, shown)
}

// reportUnreadable records text that could not be read, which no rule silences.
func (c *checker) reportUnreadable(d source.Diagnostic) {
	c.events++
	c.unreadable = true
	c.diagnostics = append(c.diagnostics, d)
	c.problems = append(c.problems, d)
}

// withoutRedundant drops warnings that only repeat an error at the same place.
func withoutRedundant(all []source.Diagnostic) []source.Diagnostic {
	hasError := map[place]bool{}
	for _, d := range all {
		if d.Severity == source.Error && !mayBeRedundant(d) {
			hasError[place{d.File, d.Span}] = true
		}
	}
	return slices.DeleteFunc(all, func(d source.Diagnostic) bool { return mayBeRedundant(d) && hasError[place{d.File, d.Span}] })
}

func mayBeRedundant(d source.Diagnostic) bool {
	return d.Code == codes.UnknownField.Name || d.Code == codes.SmartQuotes.Name
}

// capped keeps the first diagnostics of each severity, so that a flood of
// warnings hides no error, and ends with a count of the rest.
func capped(all []source.Diagnostic) []source.Diagnostic {
	if len(all) <= maxDiagnostics {
		return all
	}
	var kept []source.Diagnostic
	seen, last := map[source.Severity]int{}, all[len(all)-1]
	for _, d := range all {
		seen[d.Severity]++
		if seen[d.Severity] <= maxDiagnostics {
			kept = append(kept, d)
		}
	}
	for _, severity := range []source.Severity{source.Error, source.Warning, source.Hint} {
		if seen[severity] > maxDiagnostics {
			d := diagnostic(codes.Limit, place{last.File, last.Span}, "only the first %d %ss are shown, of %d",
				maxDiagnostics, severity, seen[severity])
			d.Severity = severity
			kept = append(kept, d)
		}
	}
	return kept
}

func (c *checker) takeProblems() []source.Diagnostic {
	problems := c.problems
	c.problems = nil
	if len(problems) == 0 {
		return nil
	}
	return slices.Clip(problems)
}

// followsFromSyntaxError reports whether d is a type error caused by a bad tag or alias, which is reported already.
func (c *checker) followsFromSyntaxError(d source.Diagnostic) bool {
	return c.tree != nil && d.File == c.file && d.Code == codes.WrongType.Name && len(within(c.tree.Errors, d.Span)) > 0
}

// within returns those of the sorted diagnostics that start in span.
func within(sorted []source.Diagnostic, span source.Span) []source.Diagnostic {
	search := func(d source.Diagnostic, offset int) int { return d.Span.Start - offset }
	from, _ := slices.BinarySearchFunc(sorted, span.Start, search)
	to, _ := slices.BinarySearchFunc(sorted, span.End+1, search)
	return sorted[from:to:to]
}

// closest is phrase.Closest, but gives up once the file has used up maxCompared.
func (c *checker) closest(name string, candidates []string) (string, bool) {
	c.events++
	c.compared += len(candidates)
	if c.compared > maxCompared {
		return "", false
	}
	return phrase.Closest(name, candidates)
}

// reportUnknown reports a name that is not among the candidates. It suggests the closest one, or else appends advice.
func (c *checker) reportUnknown(d source.Diagnostic, name string, candidates []string, advice string) {
	c.report(c.withNearest(d, name, candidates, advice))
}

// reportUndeclared is like reportUnknown, for a name that the author must declare. Its fix is never safe, because the
// mistake may be in the declaration.
func (c *checker) reportUndeclared(d source.Diagnostic, name string, candidates []string, advice string) {
	d = c.withNearest(d, name, candidates, advice)
	if d.Fix != nil {
		d.Fix.Safe = false
	}
	c.report(d)
}

func (c *checker) withNearest(d source.Diagnostic, name string, candidates []string, advice string) source.Diagnostic {
	near, ok := c.closest(name, candidates)
	switch {
	case ok:
		d = withSuggestion(d, name, near)
	case advice != "":
		d.Message += "; " + advice
	}
	isAsLikely := func(other string) bool { return other != near && phrase.IsSureTypo(name, other) }
	if ok && d.Fix != nil && slices.ContainsFunc(candidates, isAsLikely) {
		d.Fix.Safe = false
	}
	return d
}

func withSuggestion(d source.Diagnostic, written, meant string) source.Diagnostic {
	d.Message += "; did you mean `" + meant + "`?"
	d.Fix = renameFix(place{d.File, d.Span}, written, meant)
	return d
}

// renameFix changes a name where it is written in at, if it is there verbatim.
func renameFix(at place, written, meant string) *source.Fix {
	offset := strings.Index(at.file.Slice(at.span), written)
	if offset < 0 || strings.HasPrefix(at.file.Slice(at.span), "*") {
		return nil
	}
	span := source.Span{Start: at.span.Start + offset, End: at.span.Start + offset + len(written)}
	return replaceFix("Change to `"+meant+"`", span, meant, phrase.IsSureTypo(written, meant))
}

func replaceFix(title string, span source.Span, text string, safe bool) *source.Fix {
	return &source.Fix{Title: title, Edits: []source.Edit{{Span: span, Text: text}}, Safe: safe}
}

func quoteFix(e entry, safe bool) *source.Fix {
	return replaceFix("Put it in quotes", e.node.Resolved().Span, value.Source(e.written()), safe && !isAnchored(e.node))
}

// isAnchored reports whether a change to a value may reach other places, through aliases.
func isAnchored(node *grammar.Node) bool {
	properties := node.Resolved().Properties
	return properties != nil && properties.Anchor != ""
}

// listing returns "`a`, `b` or `c`".
func listing(names []string, conjunction string) string {
	last := len(names) - 1
	if last < 1 {
		return "`" + strings.Join(names, "") + "`"
	}
	return "`" + strings.Join(names[:last], "`, `") + "` " + conjunction + " `" + names[last] + "`"
}
