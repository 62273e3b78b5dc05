package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

type corpusCmd struct {
	Import corpusImportCmd `cmd:"" group:"Commands:" help:"Start a corpus from an upstream test suite."`
	Record corpusRecordCmd `cmd:"" group:"Commands:" help:"Fill in missing answers from the oracle, and pin its version."`
	Diff   corpusDiffCmd   `cmd:"" group:"Commands:" help:"Search for inputs on which an implementation is not like the oracle."`
	Audit  corpusAuditCmd  `cmd:"" group:"Commands:" help:"Check that the oracle still gives the recorded answers."`
}

// suiteOf prepares a spec for a corpus command. If the spec has an error whose code is not tolerated, it prints that
// and returns false.
func (a *app) suiteOf(l *project.Loaded, flags *targetFlags, tolerated ...*codes.Code) (corpus.Suite, bool) {
	errs := l.Errors()
	if slices.ContainsFunc(errs, func(d source.Diagnostic) bool { return d.Code == codes.Limit.Name }) {
		// The diagnostics were capped. Check again without the tolerated codes, so that they neither hide other errors
		// nor hit the cap.
		options := l.Options
		options.Rules = map[string]source.Severity{}
		maps.Copy(options.Rules, l.Options.Rules)
		for _, code := range tolerated {
			options.Rules[code.Name] = "off"
		}
		errs = project.WithSeverity(checker.Check(l.Spec.File, options).Diagnostics, source.Error)
	}
	problems := slices.Concat(errs, l.Spec.Problems)
	for _, inv := range l.Spec.Invariants {
		problems = append(problems, inv.Problems...) // A silenced error is not in Diagnostics, but still counts.
	}
	usable := true
	for _, problem := range problems {
		if !slices.Contains(tolerated, codes.Lookup(problem.Code)) {
			a.fail(problem)
			usable = false
		}
	}
	return corpus.Suite{Spec: l.Spec, Checked: l.Options, Environment: flags.environment(l.Settings), Timeout: flags.timeout()}, usable
}

// eachSuite calls run for each spec that has cases.
func (a *app) eachSuite(specs []*project.Loaded, flags *targetFlags, run func(corpus.Suite) error) {
	found := false
	for _, l := range specs {
		suite, usable := a.suiteOf(l, flags, codes.NoAnswer)
		if !usable || len(corpus.Cases(l.Spec)) == 0 || a.ctx.Err() != nil {
			continue
		}
		found = true
		if err := run(suite); err != nil {
			a.fail(fmt.Errorf("%s: %w", l.Path, err))
		}
	}
	if !found && a.status != exitTrouble {
		a.fail(errors.New("nothing to do: no spec has a case of the `outcome` kind"))
	}
}

// showProgress reports a suite's work on the terminal until stop is called.
func (a *app) showProgress(suite *corpus.Suite) (stop func()) {
	progress := a.progress()
	if progress != nil {
		suite.Progress = func(activity string, done, total int) {
			progress.Set(report.Bar(done, total) + " " + phrase.Visible(activity))
		}
	}
	return progress.Stop
}

// printFindings prints the first findings, each with its position.
func (a *app) printFindings(suite corpus.Suite, findings []corpus.Finding) {
	const most = 100
	for _, finding := range findings[:min(len(findings), most)] {
		if inv := finding.Case; inv != nil {
			a.printf("%s:%d: %s: %s", inv.Origin.File.Name, inv.Origin.File.LineAt(inv.Origin.Span.Start), inv.ID, finding.Message)
		} else {
			a.printf("%s: %s", suite.Spec.File.Name, finding.Message)
		}
	}
	if len(findings) > most {
		a.printf("… and %d more", len(findings)-most)
	}
}
