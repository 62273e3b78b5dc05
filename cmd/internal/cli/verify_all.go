package cli

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/output/report"
)

type verifyAllCmd struct {
	Paths []string `arg:"" optional:"" name:"spec" help:"Specs, or folders of them; by default the folder that compile writes to."`
	Out   string   `placeholder:"FILE" help:"Write the JSON there, not to standard output."`
	runFlags
	// SkipMissing is always on. The flag is accepted so that the same command line works for verify and verify-all.
	SkipMissing bool `hidden:""`
}

func (c *verifyAllCmd) Run(a *app) error {
	if len(c.Paths) == 0 {
		settings, err := a.loader.SettingsIn(".")
		if err != nil {
			return err
		}
		folder := cmp.Or(settings.OutDir, defaultOutDir)
		if _, err := os.Stat(folder); err != nil {
			return fmt.Errorf("cannot read %s: %w; run `zsdl compile --all` first, or name the specs", folder, atomicfile.Cause(err))
		}
		c.Paths = []string{folder}
	}
	files := a.findSpecs(c.Paths)
	if len(files) == 0 {
		return nil
	}
	v := c.verification(a, true)
	specs, err := v.Choose(a.ctx, files)
	if err != nil {
		return err
	}
	reports, err := prepareReports([]reportFile{{cmp.Or(c.Out, stdoutPath), (*report.Run).SummaryJSON}}, inputsOf(specs, files...))
	if err != nil {
		return err
	}
	run := c.newRun()
	terminal := report.Terminal{Run: run, Out: a.stderr.text, Style: a.stderr.style, Log: a.stderr.text, LogStyle: a.stderr.style}
	if run.Specs, err = v.Execute(a.ctx, specs, terminal.Spec); err != nil {
		return err
	}
	run.Duration = time.Since(run.Started)
	a.fail(writeReports(a, run, reports))
	a.raiseFor(run, c.Strict)
	if run.Counts().Failed > 0 {
		a.raise(exitFinding)
	}
	if onGitHub() {
		run.GitHub(a.stderr)
	}
	terminal.Summary()
	return nil
}
