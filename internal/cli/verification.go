package cli

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/codes"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/runtime"
)

// allImplementations is the value of --impl that asks for a matrix.
const allImplementations = "all"

// runFlags are those that verify and verify-all share.
type runFlags struct {
	selection `group:"What to run"`
	Shard     shard  `group:"What to run" placeholder:"I/N" help:"Only the Ith of N shares of the specs, for a CI matrix."`
	Impl      string `group:"What to run" placeholder:"NAME" help:"Run on one of the spec's implementations; all runs every one and prints a matrix."`
	idFlag    `group:"What to run"`

	targetFlags `group:"How to run"`
	Jobs        uint `group:"How to run" short:"j" placeholder:"N" help:"How many specs run at once; by default, one for each CPU."`
	Isolate     bool `group:"How to run" help:"Give each invariant a fresh process."`
}

// verification is a run of specs. It remembers what it has loaded and run, so
// that --watch and --update repeat only what changed.
type verification struct {
	*runFlags
	a           *app
	skipMissing bool
	loaded      map[string]*chosenSpec
	results     map[string][]*report.Spec
}

func newVerification(a *app, flags *runFlags, skipMissing bool) *verification {
	for _, folder := range flags.LibDir {
		if _, err := os.Stat(folder); err != nil {
			a.logf("%s: warning: --lib-dir %s: %s", a.name, folder, cause(err))
		}
	}
	return &verification{flags, a, skipMissing, map[string]*chosenSpec{}, map[string][]*report.Spec{}}
}

// chosenSpec is a spec and the part of it that is to run.
type chosenSpec struct {
	*loaded
	invariants []*spec.Invariant
	// unreadable says why the file could not be read; Spec then has only a name.
	unreadable error
}

func (v *verification) forget(path string) {
	delete(v.loaded, path)
	delete(v.results, path)
}

// newRun starts the value from which reports are made.
func (v *verification) newRun() *report.Run {
	run := &report.Run{Started: time.Now(), Version: buildVersion(), RerunFlags: v.words()}
	if v.Isolate {
		run.RerunFlags = append(run.RerunFlags, "--isolate")
	}
	return run
}

// execute runs the specs that have no results yet, calls onSpec as each of those
// ends, in order, and returns the results of all.
func (v *verification) execute(specs []*chosenSpec, onSpec func(*report.Spec)) ([]*report.Spec, error) {
	var all, pending []*report.Spec
	var jobs []runtime.Job
	var slots []int
	total := 0
	for _, s := range specs {
		if v.results[s.path] == nil {
			v.results[s.path] = v.blankResults(s)
			for _, result := range v.results[s.path] {
				if result.Err == nil {
					jobs = append(jobs, runtime.Job{Spec: s.Spec, Invariants: s.invariants, Implementation: result.Implementation, Environment: v.environment(s.config)})
					slots, total = append(slots, len(pending)), total+len(s.invariants)
				}
				pending = append(pending, result)
			}
		}
		all = append(all, v.results[s.path]...)
	}

	progress := newRunProgress(v.a.progress(), total)
	defer progress.Stop()
	announced := 0
	announce := func(upTo int) {
		for ; announced < upTo; announced++ {
			progress.Above(func() { onSpec(pending[announced]) })
		}
	}
	_, err := runtime.Run(v.a.ctx, jobs, runtime.Options{
		Jobs: int(v.Jobs), Timeout: v.timeout(), Isolate: v.Isolate,
		OnResult: func(_ int, result runtime.Result) { progress.add(result) },
		OnSpec: func(job int, result runtime.SpecResult) {
			s := pending[slots[job]]
			s.SpecResult = result
			s.Skipped = v.skipMissing && s.Missing() != nil && !lacksNamedInterpreter(jobs[job].Environment)
			progress.endSpec(s, len(jobs[job].Invariants))
			announce(slots[job] + 1)
		},
	})
	if err != nil {
		return nil, err
	}
	announce(len(pending))
	return all, nil
}

// blankResults returns a result for each implementation that a spec is to run
// on, with what is known before it runs.
func (v *verification) blankResults(s *chosenSpec) []*report.Spec {
	first := &report.Spec{Path: s.path, SpecResult: runtime.SpecResult{Spec: s.Spec, Err: s.unreadable}}
	first.Problems, first.Cautions = s.looseErrors(), s.cautions()
	if len(s.Spec.Problems) > 0 {
		first.Err = s.Spec.Problems[0]
	}
	results := []*report.Spec{first}
	switch {
	case v.Impl != allImplementations:
		// Another implementation replays the cases without the model.
		first.Implementation = v.Impl
		first.Problems = slices.DeleteFunc(first.Problems, func(d source.Diagnostic) bool { return v.Impl != "" && d.Code == codes.BadModel.Name })
	case first.Err == nil:
		for _, label := range implementationsOf(s.Spec) {
			results = append(results, &report.Spec{Path: s.path, SpecResult: runtime.SpecResult{Spec: s.Spec, Implementation: label}})
		}
	}
	return results
}

// looseErrors returns the errors that no invariant's result will show.
func (s *chosenSpec) looseErrors() []source.Diagnostic {
	errs := withSeverity(s.Diagnostics, source.Error)
	if len(errs) == 0 || len(s.Spec.Problems) > 0 {
		return errs
	}
	type place struct {
		file *source.File
		span source.Span
	}
	owned := map[place]bool{}
	for _, inv := range s.Spec.Invariants {
		for _, d := range inv.Problems {
			owned[place{d.File, d.Span}] = true
		}
	}
	return slices.DeleteFunc(errs, func(d source.Diagnostic) bool { return owned[place{d.File, d.Span}] })
}

// cautions returns the checker's warnings; under a selection, those inside it.
func (s *chosenSpec) cautions() []source.Diagnostic {
	warnings := withSeverity(s.Diagnostics, source.Warning)
	if len(s.invariants) == len(s.Spec.Invariants) {
		return warnings
	}
	return slices.DeleteFunc(warnings, func(d source.Diagnostic) bool {
		return !slices.ContainsFunc(s.invariants, func(inv *spec.Invariant) bool {
			return inv.Origin.File == d.File && inv.Origin.Span.Contains(d.Span.Start)
		})
	})
}

// judge sets the exit status for all but failed invariants, which a baseline may excuse.
func (v *verification) judge(run *report.Run) {
	for _, s := range run.Specs {
		if s.Stopped() {
			v.a.raise(exitTrouble)
		} else if len(s.Problems) > 0 && !s.Skipped {
			v.a.raise(exitFinding)
		}
	}
	if run.Counts().Total() == 0 && !slices.ContainsFunc(run.Specs, func(s *report.Spec) bool { return s.Err != nil }) {
		v.a.fail(errors.New("there are no invariants to run"))
	}
}
