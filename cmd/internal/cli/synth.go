package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/search/synth"
)

type synthCmd struct {
	Spec string `arg:"" name:"SPEC" help:"A spec whose backend is a model."`

	JSONOut string `name:"json-out" placeholder:"FILE" help:"Write each marker's status and witness as JSON."`
	Out     string `placeholder:"FILE" help:"Add the cases to this corpus; by default the rows_from of the function's table."`
	DryRun  bool   `help:"Write no cases."`
	Keep    int    `default:"3" placeholder:"N" help:"The most cases to write for one marker; 3 by default."`
	Accepts bool   `help:"Record only that an input is accepted, and not the value returned."`

	Runs   int      `placeholder:"N" help:"The budget, in runs of the model; 2,000,000 by default."`
	Time   seconds  `placeholder:"S" help:"Stop after this many seconds, and keep what was found."`
	Seed   uint64   `placeholder:"N" help:"Seeds the search's choices: the same seed gives the same result."`
	Sample []string `placeholder:"FILE" sep:"none" help:"Also start from this file, as the function's one text argument. Repeatable."`
	Fresh  bool     `help:"Do not start from the spec's own cases."`
	Jobs   int      `placeholder:"N" help:"How many cores to use; all by default. It does not change the result."`

	Z3         string `name:"z3" placeholder:"EXE" help:"The solver; by default the z3 on PATH."`
	NoZ3       bool   `name:"no-z3" help:"Search without Z3."`
	EmitSMT    string `name:"emit-smt" placeholder:"DIR" help:"Write each proof and query, and the path to each reached marker, as SMT-LIB files."` //nolint:lll // A tag cannot be split.
	MutateOnly bool   `help:"Search by mutation alone, as a fuzzer does, for comparison."`

	Proposer        string  `placeholder:"CMD" help:"Ask this shell command for inputs that reach the markers not found."`
	ProposerRounds  int     `default:"3" placeholder:"N" help:"How often to ask for one marker; 3 by default."`
	ProposerTimeout seconds `default:"120" placeholder:"S" help:"Seconds for one answer; 120 by default."`
}

func (c *synthCmd) Run(a *app) error {
	opts, err := c.options()
	if err != nil {
		return err
	}
	l, err := a.loadOne(c.Spec)
	if err != nil {
		return err
	}
	if _, err := prepareReports([]reportFile{{path: c.JSONOut}}, slices.Concat(l.Inputs(), c.Sample, []string{c.Out})); err != nil {
		return err
	}
	subject, err := synth.Prepare(a.ctx, l, synth.Sources{Fresh: c.Fresh, Samples: c.Sample, Out: c.Out, DryRun: c.DryRun, Accepts: c.Accepts})
	if err != nil {
		return err
	}
	a.printDiagnostics(slices.DeleteFunc(project.WithSeverity(l.Diagnostics, source.Warning),
		func(d source.Diagnostic) bool { return d.Code != codes.ComputedMarker.Name }))
	for _, remark := range subject.Remarks {
		a.logf("%s", remark)
	}
	opts.Unsearched = subject.Unsearched
	var emitted func() error
	if opts.EmitSMT, emitted, err = synth.SMTWriter(c.EmitSMT); err != nil {
		return err
	}

	progress := a.progress()
	opts.Progress = func(p synth.Progress) {
		progress.Set(fmt.Sprintf("%s %s: %d of %d markers", report.Bar(min(p.Runs, opts.Runs), opts.Runs), p.Stage, p.Reached, p.Markers))
	}
	found, err := synth.Run(a.ctx, subject.Oracle, subject.Functions, opts)
	progress.Stop()
	if found == nil {
		return err
	}
	// Save what the search found even after Ctrl-C, or after an error from the proposer or a file.
	unwritten := subject.WriteCases(context.WithoutCancel(a.ctx), found, a.logf)
	err = errors.Join(err, emitted(), unwritten, c.writeJSON(a, found))
	c.print(a, found, opts)
	return err
}

func (c *synthCmd) options() (opts synth.Options, err error) {
	if c.Runs < 0 || c.Jobs < 0 || c.Keep < 1 || c.ProposerRounds < 1 {
		return opts, errors.New("--runs, --jobs, --keep and --proposer-rounds take a number from 1")
	}
	opts = synth.Options{Runs: c.Runs, Time: time.Duration(c.Time), Seed: c.Seed, Jobs: c.Jobs, Keep: c.Keep, MutateOnly: c.MutateOnly}
	if opts.Runs == 0 {
		opts.Runs = synth.DefaultRuns
	}
	if c.Proposer != "" {
		opts.Proposer = &synth.Proposer{Command: c.Proposer, Rounds: c.ProposerRounds, Timeout: time.Duration(c.ProposerTimeout)}
	}
	switch {
	case c.NoZ3:
	case c.Z3 != "":
		if opts.Z3, err = exec.LookPath(c.Z3); err != nil {
			return opts, fmt.Errorf("--z3: %w", err)
		}
	default:
		if path, err := exec.LookPath("z3"); err == nil {
			opts.Z3 = path
		}
	}
	return opts, nil
}

func (c *synthCmd) writeJSON(a *app, found *synth.Report) error {
	switch c.JSONOut {
	case "":
		return nil
	case stdoutPath:
		_, err := report.InertJSON(a.stdout).Write(found.JSON())
		return err
	}
	if err := atomicfile.Write(c.JSONOut, found.JSON()); err != nil {
		return fmt.Errorf("cannot write %s: %w", c.JSONOut, atomicfile.Cause(err))
	}
	return nil
}
