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
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/node"
)

// tracingSlowdown bounds how many times longer Python takes over a call when each line is counted.
const tracingSlowdown = 50

// Trace is like Try, but also reports the code that each trial reaches, if the backend supports coverage.
func (s *Session) Trace(ctx context.Context, trials []Trial) ([]TrialVerdict, error) {
	if !s.target.Library.Backend.ShowsCode {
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
func (s *Session) Listing(ctx context.Context, form plan.Cover) ([]reach.Function, error) {
	library := s.target.Library
	if !library.Backend.ShowsCode {
		return nil, nil
	}
	seen, err := backend.RunOne(ctx, s.library.Run, &plan.Plan{Cover: form, Timeout: s.target.LoadTimeout()})
	if seen.Fault != nil {
		err = errors.Join(err, seen.Fault)
	}
	return slices.DeleteFunc(seen.Reached, func(f reach.Function) bool { return isDependency(library, f.File) }), err
}

// isDependency reports whether a file belongs to an npm package other than the library.
func isDependency(library spec.Library, file string) bool {
	parts := strings.Split(filepath.ToSlash(file), "/node_modules/")
	if library.Backend.Driver != kinds.Node || len(parts) == 1 {
		return false
	}
	home := node.PackageOf(parts[len(parts)-1])
	return !strings.Contains("/"+filepath.ToSlash(library.Name)+"/", "/"+home+"/")
}
