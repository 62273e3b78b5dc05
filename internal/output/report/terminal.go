package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/baseline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// The limits on what one spec prints without --verbose. The rest is counted or listed briefly.
const (
	mostExplained = 20
	mostWarnings  = 5
)

// Terminal prints a run for a person, a spec at a time. Results go to Out, and
// warnings and the reasons why a spec could not run to Log.
type Terminal struct {
	Run             *Run
	Out, Log        io.Writer
	Style, LogStyle Style
	Verbose         bool
}

// Spec prints a spec's failures, then one line on how it ended.
func (t *Terminal) Spec(s *Spec) {
	if s.Skipped {
		if t.Verbose {
			fmt.Fprintf(t.Out, "%s %s  %s\n", t.status(runtime.Skip), phrase.Visible(s.Title()), phrase.Visible(s.Err.Error()))
		}
		return
	}
	t.Trouble(s)
	var out strings.Builder
	explained, shown := 0, map[source.Span]bool{}
	for _, result := range s.Results {
		switch {
		case !failed(result):
			if t.Verbose {
				out.WriteString(t.brief(s, result))
			}
		case !t.Verbose && s.knownToFail(result):
		case !t.Verbose && explained == mostExplained:
			out.WriteString(t.brief(s, result))
		default:
			explained++
			out.WriteString(t.failure(s, result, shown))
		}
	}
	fmt.Fprint(t.Out, out.String()+t.specLine(s))
}

// Trouble prints a spec's warnings, and why it could not run.
func (t *Terminal) Trouble(s *Spec) {
	var log strings.Builder
	warn := func(where, text string) {
		fmt.Fprintf(&log, "%s: %s: %s\n", where, t.LogStyle.Paint(Yellow.bold(), "warning"), phrase.Visible(text))
	}
	for i, d := range s.CheckerWarnings {
		if i == mostWarnings && !t.Verbose {
			warn(phrase.Visible(s.Path), fmt.Sprintf("and %d more, which `zsdl check` shows", len(s.CheckerWarnings)-i))
			break
		}
		log.WriteString(t.LogStyle.DiagnosticLine(d))
	}
	for _, warning := range s.Warnings {
		warn(phrase.Visible(s.Title()), warning)
	}
	shown := 0
	for _, result := range s.Results {
		for _, warning := range result.Warnings {
			shown++
			if shown <= mostWarnings || t.Verbose {
				warn(origin(result), result.ID+": "+warning)
			}
		}
	}
	if shown > mostWarnings && !t.Verbose {
		warn(phrase.Visible(s.Title()), fmt.Sprintf("and %d more, which --verbose shows", shown-mostWarnings))
	}
	for _, d := range s.Problems {
		log.WriteString(t.LogStyle.Diagnostic(d))
	}
	if s.Stopped() && len(s.Problems) == 0 {
		fmt.Fprintf(&log, "%s: %s: %s\n", phrase.Visible(s.Title()), t.LogStyle.Paint(Red.bold(), "error"),
			strings.Join(block(s.Err.Error()), "\n  "))
	}
	if log.Len() > 0 {
		fmt.Fprint(t.Log, log.String())
	}
}

func (t *Terminal) specLine(s *Spec) string {
	status, outcome := t.Style.Paint(Green, "ok   "), s.Counts().String()
	switch {
	case s.Stopped():
		status, outcome = t.status(runtime.Error), "could not run"
	case s.Failed():
		status = t.status(runtime.Fail)
	}
	differences := s.differences()
	if differences != "" {
		outcome += t.Style.Paint(Yellow, " (differences: "+differences+")")
	}
	library := s.library()
	if library != "" {
		outcome += "  " + t.Style.Paint(Dim, phrase.Visible(library))
	}
	return fmt.Sprintf("%s %s  %s\n", status, phrase.Visible(s.Title()), outcome)
}

func (t *Terminal) brief(s *Spec, result runtime.Result) string {
	line := t.status(result.Status) + " " + phrase.Visible(s.qualify(result.ID))
	if result.Message != "" {
		line += "  " + t.Style.Paint(Dim, phrase.Visible(phrase.Shorten(result.Message, longestValue)))
	}
	return line + "\n"
}

// failure explains a result. shown records the errors already drawn, so that one in a table's shared field is not
// repeated for each row.
func (t *Terminal) failure(s *Spec, result runtime.Result, shown map[source.Span]bool) string {
	text := fmt.Sprintf("%s %s  %s\n", t.status(result.Status), t.Style.Paint(Bold, phrase.Visible(s.qualify(result.ID))), origin(result))
	problems := result.Invariant.Problems
	if len(problems) == 0 {
		return text + t.Style.details(t.Run.explain(s, result), "      ") + "\n"
	}
	for i, d := range problems {
		if i == mostExplained {
			return text + fmt.Sprintf("and %d more, which `zsdl check` shows\n\n", len(problems)-i)
		}
		if !shown[d.Span] {
			text += t.Style.Diagnostic(d)
		}
		shown[d.Span] = true
	}
	return text
}

func (t *Terminal) status(status runtime.Status) string {
	switch status {
	case runtime.Pass:
		return t.Style.Paint(Green, "pass ")
	case runtime.Skip:
		return t.Style.Paint(Yellow, "skip ")
	case runtime.Fail:
		return t.Style.Paint(Red.bold(), "FAIL ")
	}
	return t.Style.Paint(Red.bold(), "ERROR")
}

func origin(result runtime.Result) string {
	file, span := placeOf(result)
	return fmt.Sprintf("%s:%d", phrase.Visible(file.Name), file.LineAt(span.Start))
}

// placeOf returns the statement that failed, or else the invariant's id.
func placeOf(result runtime.Result) (*source.File, source.Span) {
	evidence := result.Evidence
	if evidence != nil && evidence.File != nil {
		return evidence.File, evidence.Span
	}
	return result.Invariant.Origin.File, result.Invariant.Origin.Head
}

// Changes prints how the run differs from its baseline.
func (t *Terminal) Changes(baselineName string, c baseline.Comparison) {
	var out strings.Builder
	var totals []string
	for _, group := range []struct {
		label, noun string
		color       Color
		changes     []baseline.Change
	}{
		{"regression", "regression", Red.bold(), c.Regressions},
		{"new, fails", "failing addition", Red.bold(), c.FailingAdditions},
		{"changed", "changed failure", Yellow, c.ChangedFailures},
		{"fixed", "fix", Green, c.Fixes},
		{"added", "addition", Cyan, c.Additions},
		{"removed", "removal", Yellow, c.Removals},
		{"now skipped", "new skip", Yellow, c.Skips},
	} {
		for _, change := range group.changes {
			fmt.Fprintf(&out, "%s %s\n", t.Style.Paint(group.color, fmt.Sprintf("%-11s", group.label)), phrase.Visible(change.String()))
		}
		if len(group.changes) > 0 {
			totals = append(totals, phrase.Count(len(group.changes), group.noun))
		}
	}
	if totals == nil {
		totals = []string{"no changes"}
	}
	if c.KnownFailures > 0 {
		totals = append(totals, phrase.Count(c.KnownFailures, "known failure"))
	}
	if c.SpecsNotRun > 0 {
		totals = append(totals, phrase.Count(c.SpecsNotRun, "spec")+" in it not run")
	}
	fmt.Fprintf(t.Out, "\n%sAgainst %s: %s\n", out.String(), phrase.Visible(baselineName), strings.Join(totals, ", "))
}

// Summary prints what did not run and why, then the line that ends every run.
func (t *Terminal) Summary() {
	var skipped, stopped []*Spec
	problems := 0
	for _, s := range t.Run.Specs {
		switch {
		case s.Skipped:
			skipped = append(skipped, s)
		case s.Stopped():
			stopped = append(stopped, s)
		default:
			problems += len(s.Problems)
		}
	}
	var out strings.Builder
	if len(skipped) > 0 {
		fmt.Fprintf(&out, "%s: %s\n", t.Style.Paint(Yellow, phrase.Count(len(skipped), "spec")+" skipped"), reasons(skipped))
	}
	if len(stopped) > 0 && len(t.Run.Specs) > 1 {
		fmt.Fprintf(&out, "%s: %s", t.Style.Paint(Red.bold(), phrase.Count(len(stopped), "spec")+" could not run"), reasons(stopped))
		if slices.ContainsFunc(stopped, func(s *Spec) bool { return s.Missing() != nil }) && len(skipped) == 0 {
			out.WriteString("; --skip-missing allows missing libraries")
		}
		out.WriteString("\n")
	}
	if problems > 0 {
		fmt.Fprintln(&out, t.Style.Paint(Red.bold(), phrase.Count(problems, "error")+" outside any invariant"))
	}
	counts, color := t.Run.Counts(), Green.bold()
	if counts.Failed+len(stopped)+problems > 0 {
		color = Red.bold()
	}
	remark := func(text string) { fmt.Fprintln(&out, t.Style.Paint(Yellow, text)) }
	if counts.Unsure > 0 {
		remark(fmt.Sprintf("%d skipped for a version that is unknown", counts.Unsure))
	}
	if counts.Passed+counts.Failed == 0 && len(stopped) == 0 {
		remark("nothing ran")
	}
	if counts.Weak > 0 {
		remark(phrase.Count(counts.Weak, "weak pass") + ", which --strict would fail")
	}
	// Scripts read this line, so it has one form, even for one invariant.
	last := fmt.Sprintf("%d invariants: %d passed, %d failed, %d skipped", counts.Total(), counts.Passed, counts.Failed, counts.Skipped)
	fmt.Fprintln(t.Out, out.String()+t.Style.Paint(color, last))
}

// reasons counts specs that did not run by their cause, commonest first.
func reasons(specs []*Spec) string {
	causes, groups := grouped(specs, func(s *Spec) string {
		missing := s.Missing()
		switch {
		case missing != nil:
			return "with a missing " + cmp.Or(missing.Family, "library")
		case len(s.Problems) > 0:
			return "with an error in the header"
		}
		return "that failed to load"
	})
	slices.SortStableFunc(causes, func(a, b string) int { return len(groups[b]) - len(groups[a]) })
	for i, cause := range causes {
		causes[i] = fmt.Sprint(len(groups[cause]), " ", cause)
	}
	return strings.Join(causes, ", ")
}
