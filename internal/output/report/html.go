package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// mostOpenResults is the largest run in which passing specs start unfolded.
const mostOpenResults = 200

type page struct {
	Counts                 Counts
	Started, Took, Version string
	Verdict, SpecCounts    string
	Specs                  []pageSpec
	Assets
}

type pageSpec struct {
	Name, Path, Library, Status string
	Counts                      Counts
	Open                        bool
	Troubles                    []string
	About                       []detail
	Categories                  []pageCategory
}

type pageCategory struct {
	Name    string
	Results []pageResult
}

type pageResult struct {
	ID, Status, Note, Place, Took string
	Weak                          bool
	Details                       []detail
}

// HTML writes the run as one page that needs no other file.
func (r *Run) HTML(w io.Writer) error {
	layout, err := template.New("page").Funcs(template.FuncMap{"role": role}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Counts: r.Counts(), Version: r.Version, Verdict: "pass",
		Started: r.Started.UTC().Format("2 January 2006, 15:04 UTC"), Took: r.Duration.Round(time.Millisecond).String(),
		Assets: PageAssets(),
	}
	notRun := 0
	for _, s := range r.Specs {
		shown := r.pageSpec(s)
		if shown.Status == "fail" {
			p.Verdict = "fail"
		}
		if s.Err != nil {
			notRun++
		}
		shown.Open = shown.Status == "fail" || p.Counts.Total() <= mostOpenResults
		p.Specs = append(p.Specs, shown)
	}
	p.SpecCounts = phrase.Count(len(r.Specs), "spec")
	if notRun > 0 {
		p.SpecCounts += fmt.Sprintf(" (%d not run)", notRun)
	}
	order := []string{"fail", "pass", "skip"}
	slices.SortStableFunc(p.Specs, func(a, b pageSpec) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })

	return WritePage(w, layout, p)
}

func (r *Run) pageSpec(s *Spec) pageSpec {
	shown := pageSpec{
		Name: phrase.Visible(s.qualify(s.Spec.Name)), Path: phrase.Visible(s.Path), Library: phrase.Visible(s.library()),
		Counts: s.Counts(), Status: "pass", About: about(s),
	}
	switch {
	case s.Skipped:
		shown.Status = "skip"
	case s.Failed():
		shown.Status = "fail"
	}
	for _, d := range s.Problems {
		shown.Troubles = append(shown.Troubles, strings.TrimSpace(Style{}.Diagnostic(d)))
	}
	if s.Err != nil && len(s.Problems) == 0 {
		shown.Troubles = append(shown.Troubles, strings.Join(block(s.Err.Error()), "\n"))
	}
	for _, warning := range s.Warnings {
		shown.Troubles = append(shown.Troubles, phrase.Visible(warning))
	}
	names, categories := grouped(s.Results, func(result runtime.Result) string { return result.Invariant.Category })
	for _, name := range names {
		category := pageCategory{Name: phrase.Visible(name)}
		for _, result := range categories[name] {
			category.Results = append(category.Results, r.pageResult(s, result))
		}
		shown.Categories = append(shown.Categories, category)
	}
	return shown
}

func (r *Run) pageResult(s *Spec, result runtime.Result) pageResult {
	shown := pageResult{ID: phrase.Visible(result.ID), Status: string(result.Status),
		Took: fmt.Sprintf("%.1f ms", milliseconds(result.Duration))}
	switch {
	case failed(result):
		shown.Status, shown.Place, shown.Details = "fail", origin(result), r.explain(s, result)
	case len(result.Warnings) > 0:
		shown.Note, shown.Weak = warnings(result), true
	case result.Status == runtime.Pass && result.Difference == "" && claim(result) != "":
		shown.Note = claim(result)
	default:
		shown.Note = phrase.Visible(phrase.Shorten(result.Message, longestValue))
	}
	return shown
}

// about lists a spec's versions, standards and provenance.
func about(s *Spec) []detail {
	identity := s.Spec.Document.Map("identity")
	var details []detail
	add := func(label string, v value.Value) {
		items, isList := v.(value.List)
		if !isList {
			items = value.List{v}
		}
		var lines []string
		for _, item := range items {
			if m, _ := item.(*value.Map); m.Has("rfc") {
				item = value.Str(m.Get("rfc")) + " " + m.Text("title")
			}
			if item != nil {
				lines = append(lines, visibleLines(value.Str(item))...)
			}
		}
		if lines != nil {
			details = append(details, detail{phrase.Visible(strings.ReplaceAll(label, "_", " ")), lines})
		}
	}
	add("for versions", s.Spec.Versions)
	add("docs", identity.Get("public_docs_url"))
	add("standards", identity.Get("rfc_references"))
	for key, v := range s.Spec.Document.Map("provenance").All() {
		add(key, v)
	}
	return details
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
