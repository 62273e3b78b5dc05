package parity

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

//go:embed page.html
var pageTemplate string

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(report.InertJSON(w))
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteHTML writes one page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	style, policy := report.PageStyle()
	return report.WritePage(w, layout, map[string]any{"Report": r, "Style": style, "Policy": policy})
}

// Summary counts the names by their status.
func (r *Report) Summary() string {
	return fmt.Sprintf("%s: %d same, %d different, %d missing, %d not compared", phrase.Count(len(r.Names), "name"),
		len(r.With(Same)), len(r.With(Differs)), len(r.With(Missing)), len(r.With(NotCompared)))
}

// Method says how the result was found.
func (r *Report) Method() string {
	text := fmt.Sprintf("%s with seed %d", phrase.Count(r.Calls, "call"), r.Seed)
	if r.Branches != nil {
		text += fmt.Sprintf(", which ran %d%% of the original's lines and branches", *r.Branches)
	}
	return text
}

// WriteText writes each difference, then the other names in brief.
func (r *Report) WriteText(w io.Writer, style report.Style) {
	const longest = 300
	heading := func(color report.Color, status, text string) {
		_, _ = fmt.Fprintf(w, "%s %s\n", style.Paint(color, fmt.Sprintf("%-12s", status)), phrase.Visible(text))
	}
	line := func(label, text string) {
		_, _ = fmt.Fprintf(w, "    %s%s\n", style.Paint(report.Dim, label), phrase.Visible(phrase.Shorten(text, longest)))
	}
	for _, v := range r.With(Differs) {
		own := v.OwnExamples()
		if len(own) == 0 {
			continue
		}
		heading(report.Red, "differs", v.Name)
		for _, example := range own {
			for step := range strings.SplitSeq(example.Steps, "\n") {
				line("", step)
			}
			line("  original  ", example.Original)
			line("  port      ", example.Port)
			_, _ = fmt.Fprintln(w)
		}
		alike := slices.DeleteFunc(r.With(Differs), func(other *Verdict) bool {
			return !slices.ContainsFunc(other.Examples, func(e Example) bool { return e.Like == v.Name })
		})
		if len(alike) > 0 {
			heading(report.Red, "differs", namesOf(alike, len(alike))+": in the same way as "+v.Name)
			_, _ = fmt.Fprintln(w)
		}
	}
	missing := r.With(Missing)
	if len(missing) > 0 {
		heading(report.Red, "missing", namesOf(missing, len(missing)))
	}
	for rest := r.With(NotCompared); len(rest) > 0; {
		reason := rest[0].Reason
		alike := slices.DeleteFunc(slices.Clone(rest), func(v *Verdict) bool { return v.Reason != reason })
		rest = slices.DeleteFunc(rest, func(v *Verdict) bool { return v.Reason == reason })
		heading(report.Yellow, "not compared", namesOf(alike, len(alike))+": "+reason)
	}
	same := r.With(Same)
	if len(same) > 0 {
		heading(report.Green, "same", namesOf(same, 12))
	}
	_, _ = fmt.Fprintf(w, "\n%s against %s\n%s\n%s\n", phrase.Visible(r.Original), phrase.Visible(r.Port), r.Method(),
		style.Paint(report.Bold, r.Summary()))
}

func namesOf(verdicts []*Verdict, most int) string {
	names := make([]string, len(verdicts))
	for i, v := range verdicts {
		names[i] = v.Name
	}
	return phrase.Some(names, most)
}

// Invariants returns the examples that a spec lacks, as blocks to append to it, and how many they are.
func (r *Report) Invariants(s *spec.Spec) (text string, count int) {
	ids, written := spec.IDsOf(s), map[string]bool{}
	for _, inv := range s.Invariants {
		written[strings.TrimSpace(inv.Text("steps"))] = true
	}
	var blocks []string
	for _, v := range r.Names {
		for _, example := range v.Examples {
			if !written[example.Steps] && !example.IsLocal {
				id, _ := ids.Next(spec.IDPrefix("parity", v.Name))
				blocks = append(blocks, "invariant "+id+":\n"+spec.StepsField(example.Steps))
			}
		}
	}
	return strings.Join(blocks, "\n"), len(blocks)
}
