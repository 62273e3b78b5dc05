package runtime

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// tracingSlowdown bounds how many times longer Python takes over a call when each line is counted.
const tracingSlowdown = 50

// Trace is like Try, but also reports the code that each trial reaches, if the backend supports coverage.
func (s *Session) Trace(ctx context.Context, trials []Trial) ([]TrialVerdict, error) {
	if !reach.CanFollow(s.target.Library.Backend) {
		return s.Try(ctx, trials, false)
	}
	traced := slices.Clone(trials)
	for i := range traced {
		traced[i].isTraced = true
	}
	mustReload := !s.target.Traced
	s.target.Traced = true
	verdicts, err := s.Try(ctx, traced, mustReload)
	for i := 0; i < len(verdicts) && err == nil; i++ {
		if verdicts[i].timedOut {
			verdicts[i], err = s.traceSlowly(ctx, trials[i])
		}
	}
	return verdicts, err
}

// traceSlowly handles a trial that timed out while traced. If it finishes in time untraced, it is traced again with a
// longer timeout.
func (s *Session) traceSlowly(ctx context.Context, trial Trial) (TrialVerdict, error) {
	verdicts, err := s.Try(ctx, []Trial{trial}, false)
	if err == nil && !verdicts[0].timedOut {
		trial.isTraced, trial.isSlow = true, true
		verdicts, err = s.Try(ctx, []Trial{trial}, true)
	}
	if err != nil {
		return TrialVerdict{}, err
	}
	return verdicts[0], nil
}

// Listing returns the functions of the library, without those of its dependencies. Call it after Trace, with plan.List
// or plan.Graph. It returns none if the backend does not support coverage.
func (s *Session) Listing(ctx context.Context, form plan.Cover) (functions []reach.Function, err error) {
	library := s.target.Library
	if !reach.CanFollow(library.Backend) {
		return nil, nil
	}
	p := &plan.Plan{Cover: form, Timeout: s.target.LoadTimeout()}
	runErr := s.library.Run(ctx, 1, func(int) *plan.Plan { return p }, func(_ int, seen *plan.Observation) bool {
		functions = seen.Reached
		if seen.Fault != nil {
			err = seen.Fault
		}
		return false
	})
	return slices.DeleteFunc(functions, func(f reach.Function) bool { return isDependency(library, f.File) }), errors.Join(runErr, err)
}

// isDependency reports whether a file belongs to an npm package other than the library.
func isDependency(library spec.Library, file string) bool {
	parts := strings.Split(filepath.ToSlash(file), "/node_modules/")
	if library.Backend.Driver != kinds.Node || len(parts) == 1 {
		return false
	}
	steps := strings.Split(parts[len(parts)-1], "/")
	home := strings.Join(steps[:min(len(steps), 1+strings.Count(steps[0], "@"))], "/")
	return !strings.Contains("/"+filepath.ToSlash(library.Name)+"/", "/"+home+"/")
}
