package report

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const (
	// Values longer than shortValue get a diff, and are cut at longestValue.
	shortValue   = 60
	longestValue = 200
	// mostBlockLines is how much of a traceback or of output is shown.
	mostBlockLines = 40
	labelWidth     = len("expected  ")
)

// detail is one labelled part of an explanation. Its lines are visible text.
type detail struct {
	Label string
	Lines []string
}

// The labels that a format may treat specially.
const (
	expectedLabel = "expected"
	actualLabel   = "actual"
	diffLabel     = "diff"
	rerunLabel    = "rerun"
)

// role returns the label by which a line is coloured. For a line of a diff, that is the label of its side.
func role(label, line string) string {
	switch {
	case label == diffLabel && line[0] == '-':
		return expectedLabel
	case label == diffLabel && line[0] == '+':
		return actualLabel
	}
	return label
}

// explain returns the details of a failure. Every format that people read uses it.
func (r *Run) explain(s *Spec, result runtime.Result) []detail {
	var details []detail
	add := func(label string, lines ...string) {
		if len(lines) > 0 && (len(lines) > 1 || lines[0] != "") {
			details = append(details, detail{label, lines})
		}
	}
	line := func(text string) string { return phrase.Visible(phrase.Shorten(text, longestMessage)) }
	evidence := result.Evidence
	if evidence == nil {
		evidence = &runtime.Evidence{}
	}
	add("claim", claim(result))
	add("step", line(evidence.Step))
	add("call", line(evidence.Call))
	mismatch := evidence.Mismatch
	if mismatch == nil || !restatesMismatch(result.Message) || strings.HasSuffix(result.Message, " behind") {
		add("problem", line(result.Message))
	}
	if mismatch != nil {
		expected, actual := mismatch.Sides(longestValue)
		add(expectedLabel, phrase.Visible(expected))
		add(actualLabel, phrase.Visible(actual))
		if max(len(expected), len(actual)) > shortValue && !mismatch.Opaque {
			add(diffLabel, Differences(mismatch.Expected, mismatch.Actual, result.Invariant.Number("tolerance"))...)
		}
	}
	add("where", block(evidence.Variables)...)
	add("signal", line(evidence.Signal))
	add("trace", block(evidence.Trace)...)
	add("output", block(evidence.Output)...)
	add("warning", line(evidence.Warning))
	add(rerunLabel, r.rerun(s, result))
	return details
}

// claim returns an invariant's description, or "" if it has only the default one.
func claim(result runtime.Result) string {
	inv := result.Invariant
	if inv.Description == inv.KindName+": "+inv.ID {
		return ""
	}
	return phrase.Visible(phrase.Shorten(strings.Join(strings.Fields(inv.Description), " "), 2*longestValue))
}

// restatesMismatch reports whether a message says no more than the two values do.
func restatesMismatch(message string) bool {
	return strings.HasPrefix(message, "expected ") && strings.Contains(message, ", got ")
}

// block splits a long text into lines and cuts out the middle. Both ends are kept, because Python puts the cause last
// and Node puts it first.
func block(text string) []string {
	lines := visibleLines(text)
	over := len(lines) - mostBlockLines
	if over > 1 {
		const head = mostBlockLines / 4
		lines[head] = fmt.Sprintf("… %d more lines", over)
		lines = append(lines[:head+1], lines[head+over:]...)
	}
	for i, line := range lines {
		lines[i] = phrase.Shorten(line, 2*longestValue)
	}
	return lines
}

// rerun returns the command that runs one invariant as it ran here.
func (r *Run) rerun(s *Spec, result runtime.Result) string {
	path := s.Path
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := append([]string{"zsdl", "verify", path}, Flag("--id", result.ID)...)
	if s.Implementation != "" {
		words = append(words, Flag("--impl", s.Implementation)...)
	}
	return phrase.ShellCommand(append(words, r.RerunFlags...))
}

// Flag returns the words that give a flag a value, even one that looks like a flag.
func Flag(name, text string) []string {
	if strings.HasPrefix(text, "-") {
		return []string{name + "=" + text}
	}
	return []string{name, text}
}

func plainDetails(details []detail) string {
	return strings.TrimSuffix(Style{}.details(details, ""), "\n")
}

func (s Style) details(details []detail, indent string) string {
	var out strings.Builder
	for _, d := range details {
		for i, line := range d.Lines {
			label := ""
			if i == 0 {
				label = d.Label
			}
			switch role(d.Label, line) {
			case expectedLabel:
				line = s.Paint(Green, line)
			case actualLabel:
				line = s.Paint(Red, line)
			case rerunLabel:
				line = s.Paint(Dim, line)
			}
			row := indent + s.Paint(Dim, label) + strings.Repeat(" ", max(labelWidth-len(label), 1)) + line
			out.WriteString(strings.TrimRight(row, " ") + "\n")
		}
	}
	return out.String()
}

// warnings returns one visible line that says why a pass is weak or a skip unsure, or "".
func warnings(result runtime.Result) string {
	if len(result.Warnings) == 0 {
		return ""
	}
	return phrase.Visible(phrase.Shorten("weak "+string(result.Status)+": "+strings.Join(result.Warnings, "; "), longestMessage))
}
