package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
)

type strengthCmd struct {
	Paths       []string `arg:"" optional:"" name:"spec" help:"Specs, or folders of them; by default the working folder."`
	Min         float64  `placeholder:"PERCENT" help:"Exit with status 1 if the score is lower."`
	JSONOut     string   `name:"json-out" placeholder:"FILE" help:"Write the scores as JSON; - is standard output."`
	HTML        string   `placeholder:"FILE" help:"Write a page of scores by spec and function."`
	Verbose     bool     `short:"v" help:"With many specs, show what survived in each."`
	SkipMissing bool     `help:"Leave out the specs whose library is not installed."`
	targetFlags
	confineFlags
}

func (c *strengthCmd) Run(a *app) error {
	if !(0 <= c.Min && c.Min <= 100) {
		return fmt.Errorf("--min takes a percentage from 0 to 100, not %v", c.Min)
	}
	if len(c.Paths) == 0 {
		c.Paths = []string{"."}
	}
	specs := a.loadAll(c.Paths)
	var results []*strength.Result
	var inputs []string
	for _, l := range specs {
		inputs = append(inputs, l.Inputs()...)
	}
	reports, err := prepareReports([]reportFile{
		{c.JSONOut, func(_ *report.Run, w io.Writer) error { return strength.WriteJSON(w, results) }},
		{c.HTML, func(_ *report.Run, w io.Writer) error { return strength.WriteHTML(w, results) }},
	}, inputs)
	if err != nil {
		return err
	}
	if results, err = c.measureAll(a, specs); err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New("no spec could be measured")
	}
	slices.SortStableFunc(results, func(a, b *strength.Result) int { return cmp.Compare(a.Tally().Score(), b.Tally().Score()) })
	out := a.stdout
	if isStdout(c.JSONOut) || isStdout(c.HTML) {
		out = a.stderr
	}
	strength.WriteText(out.text, out.style, results, len(results) > 1 && !c.Verbose)
	score := strength.Total(results).Score()
	if score < c.Min {
		a.logf("%s: the score of %v%% is below --min %v; `zsdl draft` can add the cases that a spec lacks", a.name, score, c.Min)
		a.raise(exitFinding)
	}
	return writeReports(a, nil, reports)
}

// measureAll reports each spec that cannot be measured, and leaves it out.
func (c *strengthCmd) measureAll(a *app, specs []*project.Loaded) ([]*strength.Result, error) {
	jobs, results, errs := make([]runtime.Job, len(specs)), make([]*strength.Result, len(specs)), make([]error, len(specs))
	for i, l := range specs {
		jobs[i] = runtime.Job{Spec: l.Spec, Environment: c.loosen(c.environment(l.Settings))}
	}
	progress := a.progress()
	err := runtime.Visit(a.ctx, jobs, runtime.Options{Timeout: c.timeout(), Confine: true}, func(i int, session *runtime.Session, err error) {
		progress.Set(report.Bar(i, len(specs)) + " " + phrase.Visible(specs[i].Path))
		errs[i] = err
		if err == nil {
			results[i], errs[i] = strength.Measure(a.ctx, session, specs[i].Spec)
		}
	})
	progress.Stop()
	if err != nil {
		return nil, err
	}
	for i, err := range errs {
		_, isMissing := errors.AsType[*runtime.MissingError](err)
		if err != nil && (!isMissing || !c.SkipMissing) {
			a.fail(fmt.Errorf("%s: %w", specs[i].Path, err))
		}
	}
	return slices.DeleteFunc(results, func(r *strength.Result) bool { return r == nil }), nil
}
