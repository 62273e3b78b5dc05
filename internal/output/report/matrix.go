package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// mostMatrixCases is how many differing cases are listed without --verbose.
const mostMatrixCases = 30

// The verdicts of a matrix, in the order of its columns.
const (
	agrees       = "agree"
	known        = "known"
	unspecified  = "unspecified"
	otherVersion = "other version"
	disagrees    = "FAILED"
	notAsked     = "skipped"
)

var verdicts = []string{agrees, known, unspecified, otherVersion, disagrees, notAsked}

func verdict(result runtime.Result) string {
	switch {
	case failed(result):
		return disagrees
	case result.Status == runtime.Skip:
		return notAsked
	}
	return cmp.Or(strings.ReplaceAll(result.Difference, "_", " "), agrees)
}

// differences counts the results that pass though they differ, such as "2 known".
func (s *Spec) differences() string {
	counts := map[string]int{}
	for _, result := range s.Results {
		counts[verdict(result)]++
	}
	var parts []string
	for _, name := range []string{known, unspecified, otherVersion} {
		if counts[name] > 0 {
			parts = append(parts, fmt.Sprint(counts[name], " ", name))
		}
	}
	return strings.Join(parts, ", ")
}

// Matrices prints, for each spec, how every implementation did, and then the
// cases on which any of them differs.
func (t *Terminal) Matrices() {
	paths, groups := grouped(t.Run.Specs, func(s *Spec) string { return s.Path })
	for _, path := range paths {
		text := "\n" + t.Style.table(tallyRows(groups[path]), true)
		rows := caseRows(groups[path])
		if len(rows) > 1 {
			shown := len(rows)
			if !t.Verbose {
				shown = min(shown, 1+mostMatrixCases)
			}
			text += "\n" + t.Style.table(rows[:shown], false)
			if shown < len(rows) {
				text += fmt.Sprintf("and %d more, which --verbose lists\n", len(rows)-shown)
			}
		}
		fmt.Fprint(t.Out, text)
	}
	fmt.Fprintln(t.Out)
}

func implementationName(s *Spec) string { return phrase.Visible(cmp.Or(s.Implementation, "(oracle)")) }

func tallyRows(specs []*Spec) [][]string {
	rows := [][]string{append([]string{phrase.Visible(specs[0].Path)}, verdicts...)}
	for _, s := range specs {
		row := []string{implementationName(s)}
		switch {
		case s.Missing() != nil:
			row = append(row, "missing")
		case s.Err != nil:
			row = append(row, "not run")
		default:
			counts := make([]int, len(verdicts))
			for _, result := range s.Results {
				counts[slices.Index(verdicts, verdict(result))]++
			}
			for _, n := range counts {
				row = append(row, strconv.Itoa(n))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// caseRows puts the cases that fail somewhere before those that merely differ.
func caseRows(specs []*Spec) [][]string {
	specs = slices.DeleteFunc(slices.Clone(specs), func(s *Spec) bool { return s.Err != nil })
	if len(specs) == 0 {
		return nil
	}
	rows, differing := [][]string{{"case"}}, [][]string(nil)
	for _, s := range specs {
		rows[0] = append(rows[0], implementationName(s))
	}
	for i, result := range specs[0].Results {
		row := []string{phrase.Visible(phrase.Shorten(result.ID, shortValue))}
		for _, s := range specs {
			row = append(row, verdict(s.Results[i]))
		}
		if slices.Contains(row[1:], disagrees) {
			rows = append(rows, row)
		} else if slices.ContainsFunc(row[1:], func(v string) bool { return v != agrees && v != notAsked }) {
			differing = append(differing, row)
		}
	}
	return append(rows, differing...)
}

// table lines up rows of visible text under the first, which is the heading.
func (s Style) table(rows [][]string, numeric bool) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for number, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			var color Color
			switch {
			case number == 0:
				color = Bold
			case i == 0:
			case cell == agrees, cell == "0":
				color = Dim
			case cell == disagrees, rows[0][i] == disagrees:
				color = Red.bold()
			}
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			cells[i] = s.Paint(color, cell) + padding
			if numeric && i > 0 {
				cells[i] = padding + s.Paint(color, cell)
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return out.String()
}
