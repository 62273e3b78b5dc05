package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// runFlags are the flags that verify and verify-all share.
type runFlags struct {
	Filter   string   `group:"What to run" placeholder:"TEXT" help:"Only ids that contain TEXT; if none does, the category of that name."`
	ID       []string `group:"What to run" placeholder:"ID" sep:"none" help:"Only this invariant. Repeatable."`
	Category []string `group:"What to run" placeholder:"NAME" sep:"none" help:"Only this category. Repeatable."`

	Shard  project.Shard `group:"What to run" placeholder:"I/N" help:"Only the Ith of N shares of the specs, for a CI matrix."`
	Impl   string        `group:"What to run" placeholder:"NAME" help:"Run on one of the spec's implementations; all runs every one and prints a matrix."` //nolint:lll // A tag cannot be split.
	idFlag `group:"What to run"`

	targetFlags `group:"How to run"`
	Jobs        uint   `group:"How to run" short:"j" placeholder:"N" help:"How many specs run at once; by default, the CPUs and one more."`
	Isolate     bool   `group:"How to run" help:"Give each invariant a fresh process."`
	Strict      bool   `group:"How to run" help:"Fail weak passes, skips for an unknown version, and a run in which nothing ran."`
	Seed        uint64 `group:"How to run" placeholder:"N" help:"Give properties other inputs than those that their ids choose."`
}

func (f *runFlags) verification(a *app, skipMissing bool) *project.Verification {
	for _, folder := range f.LibDir {
		if _, err := os.Stat(folder); err != nil {
			a.logf("%s: warning: --lib-dir %s: %s", a.name, folder, atomicfile.Cause(err))
		}
	}
	return &project.Verification{
		Selection: project.Selection{Filter: f.Filter, ID: f.ID, Category: f.Category}, Shard: f.Shard, Implementation: f.Impl,
		Adjust: f.adjust, Overrides: f.overrides(), SkipMissing: skipMissing, Strict: f.Strict, Logf: a.logf, Progress: a.progress,
		Options: runtime.Options{Jobs: int(f.Jobs), Timeout: f.timeout(), Isolate: f.Isolate, Seed: f.Seed},
	}
}

// newRun starts the value from which reports are made.
func (f *runFlags) newRun() *report.Run {
	run := &report.Run{Started: time.Now(), Version: buildVersion(), RerunFlags: f.words()}
	if f.Isolate {
		run.RerunFlags = append(run.RerunFlags, "--isolate")
	}
	if f.Strict {
		run.RerunFlags = append(run.RerunFlags, "--strict")
	}
	if f.Seed != 0 {
		run.RerunFlags = append(run.RerunFlags, "--seed", fmt.Sprint(f.Seed))
	}
	return run
}

// raiseFor sets the exit status for everything except failed invariants, which a baseline may excuse.
func (a *app) raiseFor(run *report.Run, strict bool) {
	counts := run.Counts()
	if strict && counts.Passed+counts.Failed == 0 {
		a.raise(exitFinding)
	}
	for _, s := range run.Specs {
		if s.Stopped() {
			a.raise(exitTrouble)
		} else if len(s.Problems) > 0 && !s.Skipped {
			a.raise(exitFinding)
		}
	}
	if run.Counts().Total() == 0 && !slices.ContainsFunc(run.Specs, func(s *report.Spec) bool { return s.Err != nil }) {
		a.fail(errors.New("there are no invariants to run"))
	}
}
