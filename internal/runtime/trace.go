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

// Trace is Try that also reports the code that each trial reaches, where the backend shows it.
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

// traceSlowly gives a trial more time, if it is only the tracing that made it run out.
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

// Listing returns the library's own functions after a Trace, as a plan.List or a plan.Graph.
// It returns none for a library that does not show its code.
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

// isDependency is true of a file in another npm package than the library.
func isDependency(library spec.Library, file string) bool {
	parts := strings.Split(filepath.ToSlash(file), "/node_modules/")
	if library.Backend.Driver != kinds.Node || len(parts) == 1 {
		return false
	}
	steps := strings.Split(parts[len(parts)-1], "/")
	home := strings.Join(steps[:min(len(steps), 1+strings.Count(steps[0], "@"))], "/")
	return !strings.Contains("/"+filepath.ToSlash(library.Name)+"/", "/"+home+"/")
}
