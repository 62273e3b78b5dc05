package project

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// AllImplementations is the value of Verification.Implementation that runs every implementation, for a matrix.
const AllImplementations = "all"

// Verification is a run of specs. It remembers what it has loaded and run, so
// that watching and updating repeat only what changed.
type Verification struct {
	Selection
	Shard          Shard
	Implementation string
	// Adjust can override the checker's options, as Overrides does for the runtime's.
	Adjust    func(*checker.Options)
	Overrides Overrides
	Options   runtime.Options
	// SkipMissing counts a spec whose library is missing as skipped.
	SkipMissing bool
	// Strict fails weak passes, and skips that depend on an unknown version.
	Strict bool
	// Brief is set if plain passes are only counted and not listed. A long corpus or table can then be streamed.
	Brief bool
	// Logf takes remarks for the user.
	Logf func(format string, args ...any)
	// Progress starts a progress line, or returns nil.
	Progress func() *report.Progress

	loader  Loader
	loaded  map[string]*Chosen
	results map[string][]*report.Spec
	// followed holds each library's files, by spec and then by implementation. It is nil except while watching.
	followed map[string]map[string]*Followed
}

// Chosen is a spec and the part of it that is to run.
type Chosen struct {
	*Loaded
	Invariants []*spec.Invariant
	// Unreadable says why the file could not be read; Spec then has only a name.
	Unreadable error
	// long is set if Spec holds only the start of its corpora or tables. The rest is checked as it runs.
	long *longSpec
}

// Execute runs the specs that have no results yet, and calls onSpec in order as each ends. It returns the results of
// all the specs.
func (v *Verification) Execute(ctx context.Context, specs []*Chosen, onSpec func(*report.Spec)) ([]*report.Spec, error) {
	var all, pending []*report.Spec
	var jobs []runtime.Job
	var slots []int
	var chosen []*Chosen
	total := 0
	for _, s := range specs {
		if v.results[s.Path] == nil {
			v.results[s.Path] = v.blankResults(s)
			for _, result := range v.results[s.Path] {
				if result.Err == nil {
					env := v.Overrides.Apply(s.Settings.Environment(), ".")
					jobs = append(jobs, runtime.Job{Spec: s.Spec, Invariants: s.Invariants, Implementation: result.Implementation,
						Environment: env, Batches: s.long.batches(ctx, s.Loaded)})
					slots, chosen, total = append(slots, len(pending)), append(chosen, s), total+s.size()
				}
				pending = append(pending, result)
			}
		}
		all = append(all, v.results[s.Path]...)
	}

	progress := report.NewRunProgress(v.Progress(), total)
	defer progress.Stop()
	announced := 0
	announce := func(upTo int) {
		for ; announced < upTo; announced++ {
			progress.Above(func() { onSpec(pending[announced]) })
		}
	}
	_, err := runtime.Run(ctx, jobs, runtime.Options{
		Jobs: v.Options.Jobs, Timeout: v.Options.Timeout, Isolate: v.Options.Isolate, Seed: v.Options.Seed, Confirm: v.Options.Confirm,
		Follow: v.followed != nil, Debugger: v.Options.Debugger,
		OnResult: func(_ int, result runtime.Result) { progress.Add(result) },
		OnSpec: func(job int, result runtime.SpecResult) {
			s := pending[slots[job]]
			v.follow(s.Path, jobs[job], result)
			if whole := chosen[job].long.checked(chosen[job].Loaded); whole != nil {
				*s = *v.blankResults(whole)[0]
			}
			s.SpecResult = result
			if v.Strict {
				failDoubtful(s.Results)
			}
			s.Skipped = v.SkipMissing && s.Missing() != nil && !lacksNamedInterpreter(jobs[job].Environment)
			progress.EndSpec(s, chosen[job].size())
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
func (v *Verification) blankResults(s *Chosen) []*report.Spec {
	first := &report.Spec{Path: s.Path, SpecResult: runtime.SpecResult{Spec: s.Spec, Err: s.Unreadable}}
	first.Problems, first.CheckerWarnings = s.looseErrors(), s.checkerWarnings()
	if len(s.Spec.Problems) > 0 {
		first.Err = s.Spec.Problems[0]
	}
	results := []*report.Spec{first}
	switch {
	case v.Implementation != AllImplementations:
		// Another implementation replays the cases without the model.
		first.Implementation = v.Implementation
		first.Problems = slices.DeleteFunc(first.Problems,
			func(d source.Diagnostic) bool { return v.Implementation != "" && d.Code == codes.BadModel.Name })
	case first.Err == nil:
		for _, label := range spec.Labels(s.Spec) {
			results = append(results, &report.Spec{Path: s.Path, SpecResult: runtime.SpecResult{Spec: s.Spec, Implementation: label}})
		}
	}
	return results
}

// looseErrors returns the errors that belong to no invariant, and so would appear in no result.
func (s *Chosen) looseErrors() []source.Diagnostic {
	errs := s.Errors()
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

// checkerWarnings returns the checker's warnings. If only some invariants are selected, it returns only theirs.
func (s *Chosen) checkerWarnings() []source.Diagnostic {
	warnings := WithSeverity(s.Diagnostics, source.Warning)
	if len(s.Invariants) == len(s.Spec.Invariants) {
		return warnings
	}
	return slices.DeleteFunc(warnings, func(d source.Diagnostic) bool {
		return !slices.ContainsFunc(s.Invariants, func(inv *spec.Invariant) bool {
			return inv.Origin.File == d.File && inv.Origin.Span.Contains(d.Span.Start)
		})
	})
}

// lacksNamedInterpreter reports whether a flag or zsdl.toml names an interpreter that does not exist. That is a
// mistake, which must not be skipped like a missing library.
func lacksNamedInterpreter(env runtime.Environment) bool {
	return slices.ContainsFunc([]string{env.Python, env.Node}, func(program string) bool {
		_, err := exec.LookPath(program)
		return program != "" && err != nil
	})
}

func failDoubtful(results []runtime.Result) {
	for i, result := range results {
		if len(result.Warnings) > 0 {
			results[i].Status, results[i].Message = runtime.Fail, "under --strict: "+strings.Join(result.Warnings, "; ")
			results[i].SkipReason, results[i].Warnings = "", nil
			if result.Evidence != nil {
				result.Evidence.Warning = ""
			}
		}
	}
}
