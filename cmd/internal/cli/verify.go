package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/baseline"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

type verifyCmd struct {
	Paths []string `arg:"" name:"path" help:"Specs, compiled or not, or folders of them."`
	runFlags
	List        bool `group:"What to run" xor:"mode" help:"Print the ids, and run nothing."`
	SkipMissing bool `group:"How to run" help:"Skip and count a spec whose library is missing."`
	Watch       bool `group:"How to run" xor:"mode" help:"Run again what changed, on each save."`
	Update      bool `group:"How to run" xor:"mode" help:"Rewrite the expected values of failing invariants from the actual ones."`
	Debug       bool `group:"How to run" xor:"mode" help:"Open pdb at a breakpoint() or a failure, or wait for Node's inspector. Nothing times out."` //nolint:lll // A tag cannot be split.

	Verbose  bool   `group:"Reports" short:"v" help:"Print every result."`
	Baseline string `group:"Reports" placeholder:"FILE" help:"Compare with earlier JSON results, and fail only on what got worse."`
	JSONOut  string `group:"Reports" name:"json-out" placeholder:"FILE" help:"Write the results as JSON."`
	JUnit    string `group:"Reports" name:"junit" placeholder:"FILE" help:"Write the results as JUnit XML."`
	HTML     string `group:"Reports" name:"html" placeholder:"FILE" help:"Write the results as one HTML page."`
	Format   string `group:"Reports" enum:"auto,text,github" default:"auto" placeholder:"FORMAT" help:"github adds annotations to the text; it is the default in GitHub Actions."` //nolint:lll // A tag cannot be split.
}

// Validate is called by kong.
func (c *verifyCmd) Validate() error {
	if c.Update && c.Impl != "" {
		return errors.New("--update takes its values from the spec's own backend, so it cannot be given with --impl")
	}
	return nil
}

func (c *verifyCmd) Run(a *app) error {
	a.useFormat(c.Format)
	v := c.verification(a, c.SkipMissing)
	v.Brief = !c.List && !c.Watch && !c.Update && !c.Verbose && c.Baseline+c.JSONOut+c.JUnit+c.HTML == ""
	if c.Debug {
		restore := c.debug(a, v)
		defer restore()
	}
	if c.Watch {
		c.watch(a, v)
		return nil
	}
	return c.verify(a, v, a.findSpecs(c.Paths))
}

func (c *verifyCmd) verify(a *app, v *project.Verification, files []string) error {
	if len(files) == 0 {
		return nil
	}
	specs, err := v.Choose(a.ctx, files)
	if err != nil {
		return err
	}
	if c.List {
		listIDs(a, specs)
		return nil
	}
	before, err := readBaseline(c.Baseline)
	if err != nil {
		return err
	}
	reports := []reportFile{{c.JSONOut, (*report.Run).JSON}, {c.JUnit, (*report.Run).JUnit}, {c.HTML, (*report.Run).HTML}}
	if reports, err = prepareReports(reports, append(inputsOf(specs, files...), c.Baseline)); err != nil {
		return err
	}

	for _, s := range specs {
		before.Expect(s.Spec)
	}
	run := c.newRun()
	terminal := c.terminal(a, run)
	show := func(s *report.Spec) {
		s.Before = before.Match(s.Spec, s.Implementation)
		terminal.Spec(s)
	}
	if c.Update {
		run.Specs, err = v.Update(a.ctx, files, specs, a.saveAndShow)
		for _, s := range run.Specs {
			show(s)
		}
	} else {
		run.Specs, err = v.Execute(a.ctx, specs, show)
	}
	if err != nil {
		return err
	}
	run.Duration = time.Since(run.Started)
	a.fail(writeReports(a, run, reports))
	a.raiseFor(run, c.Strict)
	c.conclude(a, terminal, before)
	return nil
}

func (c *verifyCmd) watch(a *app, v *project.Verification) {
	if len(a.findSpecs(c.Paths)) == 0 {
		return
	}
	v.Watch(a.ctx, c.Paths, func(changed []string) bool {
		if changed != nil {
			clear(a.said)
			a.logf("")
			a.logf("%s  changed: %s", time.Now().Format(time.TimeOnly), phrase.List(changed))
		}
		a.fail(c.verify(a, v, a.findSpecs(c.Paths)))
		return a.stdout.err == nil
	})
	a.status = exitOK // Ctrl-C is how watching is meant to end.
}

func (a *app) saveAndShow(rewrite update.Rewrite) bool {
	err := a.save(rewrite.File, rewrite.Text)
	a.fail(err)
	if err == nil {
		fmt.Fprint(a.stdout.text, a.stdout.style.Patch(report.Patch(phrase.Visible(rewrite.File.Name), rewrite.File.Text, rewrite.Text)))
	}
	return err == nil
}

// textStream returns the stream for text that people read. It is standard error if a report goes to standard output.
func (c *verifyCmd) textStream(a *app) *stream {
	if slices.ContainsFunc([]string{c.JSONOut, c.JUnit, c.HTML}, isStdout) {
		return a.stderr
	}
	return a.stdout
}

func (c *verifyCmd) terminal(a *app, run *report.Run) *report.Terminal {
	out := c.textStream(a)
	return &report.Terminal{Run: run, Out: out.text, Style: out.style, Log: a.stderr.text, LogStyle: a.stderr.style, Verbose: c.Verbose}
}

// conclude prints the summary of the whole run, and sets the exit status if its failures count.
func (c *verifyCmd) conclude(a *app, terminal *report.Terminal, before *baseline.Baseline) {
	run := terminal.Run
	if c.Format == "github" || c.Format == "auto" && onGitHub() {
		run.GitHub(c.textStream(a))
	}
	if c.Impl == project.AllImplementations {
		terminal.Matrices()
	}
	worse := run.Counts().Failed > 0
	if before != nil {
		results := make([]runtime.SpecResult, len(run.Specs))
		for i, s := range run.Specs {
			results[i] = s.SpecResult
		}
		comparison := before.Compare(results)
		terminal.Changes(c.Baseline, comparison)
		worse = comparison.Worse()
	}
	if worse {
		a.raise(exitFinding)
	}
	terminal.Summary()
}

func readBaseline(path string) (*baseline.Baseline, error) {
	if path == "" {
		return nil, nil
	}
	file, err := project.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w; --json-out writes a first baseline", err)
	}
	if err != nil {
		return nil, err
	}
	return baseline.Parse(file)
}

func listIDs(a *app, specs []*project.Chosen) {
	for _, s := range specs {
		a.fail(s.Unreadable)
		for _, d := range s.Spec.Problems {
			a.fail(d)
		}
		var ids strings.Builder
		for _, inv := range s.Invariants {
			if inv.Placeholder {
				a.printDiagnostics(inv.Problems)
				a.raise(exitFinding)
			} else {
				ids.WriteString(phrase.Visible(inv.ID) + "\n")
			}
		}
		fmt.Fprint(a.stdout.text, ids.String())
	}
}
