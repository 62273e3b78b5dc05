package strength

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

//go:embed page.html
var pageTemplate string

// Document returns the results as `--json-out` has them.
func Document(results []*Result) *value.Map {
	functions, idle, specs := value.List{}, value.List{}, value.List{}
	for _, r := range results {
		for _, f := range r.Functions {
			functions = append(functions, value.MapOf("name", f.Name, "spec", r.Spec.Name, "calls", int64(f.Calls), "score", f.Tally().Score(),
				"survivors", value.ListOf(f.Survivors, func(way wrong.Way) string { return string(way) }), "advice", value.Texts(f.Advice())))
		}
		idle = append(idle, value.Texts(r.Idle)...)
		tally := r.Tally()
		specs = append(specs, value.MapOf("name", r.Spec.Name, "path", r.Spec.File.Name, "score", tally.Score(),
			"caught", int64(tally.Caught), "total", int64(tally.Total), "idle", value.Texts(r.Idle), "failing", value.Texts(r.Failing),
			"denied", value.ListOf(r.Denied, Denial.String)))
	}
	return value.MapOf("score", Total(results).Score(), "functions", functions, "idle", idle, "specs", specs)
}

// WriteJSON writes the Document.
func WriteJSON(w io.Writer, results []*Result) error {
	_, err := report.InertJSON(w).Write(append(value.AppendJSON(nil, Document(results), jsonout.Indented), '\n'))
	return err
}

// WriteHTML writes one page that needs no other file.
func WriteHTML(w io.Writer, results []*Result) error {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"grade": func(t Tally) string {
			return map[report.Color]string{report.Red: "fail", report.Yellow: "skip", report.Green: "pass"}[t.color()]
		},
		"all": func() int { return math.MaxInt },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return report.WritePage(w, layout, map[string]any{"Results": results, "Total": Total(results), "Assets": report.PageAssets()})
}

func (t Tally) color() report.Color {
	score := t.Score()
	switch {
	case score < 50:
		return report.Red
	case score < 90:
		return report.Yellow
	}
	return report.Green
}

func (t Tally) percent(style report.Style) string {
	return style.Paint(t.color(), fmt.Sprintf("%3d%%", int(t.Score())))
}

// WriteText lists each spec, and unless brief, what survived in it.
func WriteText(w io.Writer, style report.Style, results []*Result, brief bool) {
	const mostNames = 12
	for _, r := range results {
		tally := r.Tally()
		fmt.Fprintf(w, "%s %s\n", style.Paint(report.Bold, phrase.Visible(r.Spec.File.Name)), style.Paint(tally.color(), tally.String()))
		if brief {
			continue
		}
		uncalled := r.Uncalled()
		if len(uncalled) > 0 {
			names := make([]string, len(uncalled))
			for i, f := range uncalled {
				names[i] = f.Name
			}
			fmt.Fprintf(w, "  %s never called: %s\n", tallyOf(uncalled).percent(style), phrase.Visible(phrase.Some(names, mostNames)))
		}
		for _, f := range r.Called() {
			if len(f.Survivors) > 0 {
				fmt.Fprintf(w, "  %s %s %s\n", f.Tally().percent(style), phrase.Visible(f.Name),
					style.Paint(report.Dim, "("+phrase.Count(f.Calls, "call")+")"))
				for _, line := range f.Advice() {
					fmt.Fprintf(w, "         %s\n", phrase.Visible(line))
				}
			}
		}
		for _, line := range r.Notes(mostNames) {
			fmt.Fprintf(w, "  %s\n", phrase.Visible(line))
		}
	}
	if len(results) > 1 {
		total := Total(results)
		fmt.Fprintf(w, "\n%s %s\n", style.Paint(report.Bold, phrase.Count(len(results), "spec")), style.Paint(total.color(), total.String()))
	}
}
