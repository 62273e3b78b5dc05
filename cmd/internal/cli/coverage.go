package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/coverage"
)

type coverageCmd struct {
	Spec  string `arg:"" help:"The spec, compiled or not."`
	Lines bool   `help:"Also count the library's lines and branches, by function. Python and Node only."`
	Lcov  string `placeholder:"FILE" help:"Write those counts as an LCOV tracefile."`
	targetFlags
}

func (c *coverageCmd) Run(a *app) error {
	l := a.loadWhole(c.Spec)
	if l == nil {
		return nil
	}
	library := l.Spec.Library
	if library.Backend == kinds.CLI {
		return fmt.Errorf("%s is a command, which has no names to list", library)
	}
	var functions []reach.Function
	reports, err := prepareReports([]reportFile{
		{c.Lcov, func(_ *report.Run, w io.Writer) error { return coverage.WriteLCOV(w, functions) }},
	}, l.Inputs())
	if err != nil {
		return err
	}
	job, opts := runtime.Job{Spec: l.Spec, Environment: c.environment(l.Settings)}, runtime.Options{Timeout: c.timeout()}
	out := a.printf
	if isStdout(c.Lcov) {
		out = a.logf
	}
	if err := showNames(a, out, job, opts); err != nil {
		return err
	}
	if !c.Lines && c.Lcov == "" {
		return nil
	}
	if functions, err = coverage.Lines(a.ctx, job, opts); err != nil {
		return err
	}
	if c.Lines {
		showLines(out, functions)
	}
	lines, branches := coverage.CountOf(functions...)
	out("%d of %s (%d%%) and %d of %d branches ran", lines.Ran, phrase.Count(lines.Total, "line"), 100*lines.Ran/max(lines.Total, 1),
		branches.Ran, branches.Total)
	return writeReports(a, nil, reports)
}

func showNames(a *app, out func(string, ...any), job runtime.Job, opts runtime.Options) error {
	session, err := runtime.Open(a.ctx, job, opts)
	if err != nil {
		return err
	}
	defer session.Close()
	names, err := coverage.Names(a.ctx, session, job.Spec)
	if err != nil {
		return fmt.Errorf("cannot list the names of %s: %w", job.Spec.Library, err)
	}
	covered := 0
	for _, name := range names {
		if name.IsCovered {
			covered++
		} else {
			out("%-8s  %s%s", name.Kind, name.Name, name.Signature)
		}
	}
	summary := fmt.Sprintf("%d of %s of %s covered", covered, phrase.Count(len(names), "public name"), job.Spec.Library)
	if len(names) > 0 {
		summary += fmt.Sprintf(" (%d%%)", 100*covered/len(names))
	}
	out("%s", summary)
	return nil
}

// showLines lists the functions in which some line or branch did not run.
func showLines(out func(string, ...any), functions []reach.Function) {
	file := ""
	for _, f := range functions {
		lines, branches := coverage.CountOf(f)
		if lines.Ran == lines.Total && branches.Ran == branches.Total {
			continue
		}
		if f.File != file {
			file = f.File
			out("")
			out("  lines  branches  %s", file)
		}
		missed := coverage.Missed(f)
		if missed != "" {
			missed = ", not run: " + missed
		}
		out("%7s  %8s  %s%s", lines, branches, cmp.Or(f.Name, "(anonymous)"), missed)
	}
}
