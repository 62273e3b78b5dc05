package runtime

import (
	"cmp"
	"context"
	"errors"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Explorer is a Session for zsdl's own searches, which make up calls and follow
// them into the library. Its methods take and give types that are not API.
type Explorer struct {
	*Session
	watched *watched
}

// Explore is Open for an Explorer. A denied call ends its batch with a *reach.DeniedError, except in Try.
func Explore(ctx context.Context, job Job, opts Options) (*Explorer, error) {
	return explore(ctx, job, opts, nil)
}

// Beside opens another library, or the same one again, that shares this one's warm interpreters. Two Python
// libraries then hash text alike, so that their sets have one order. It must be closed before this one.
func (e *Explorer) Beside(ctx context.Context, job Job, opts Options) (*Explorer, error) {
	return explore(ctx, job, opts, e.drivers)
}

func explore(ctx context.Context, job Job, opts Options, shared *drivers) (*Explorer, error) {
	target, err := targetOf(job, opts)
	if err != nil {
		return nil, err
	}
	target.Traced = true
	s := newSession(target, shared)
	s.trials.madeUp, s.isPooled = true, shared != nil
	if shared == nil {
		s.drivers = newDrivers()
	}
	if err := s.load(ctx); err != nil {
		s.Close()
		return nil, err
	}
	w := &watched{Session: s.library, trials: &s.trials, canWatch: target.Library.Backend.ShowsCode}
	s.library = w
	return &Explorer{s, w}, nil
}

// watched tells each plan of a session what coverage to count, and ends a batch at a denied call.
type watched struct {
	backend.Session
	trials   *trialFolder
	canWatch bool
	// cover is for the plans that ask for none of their own.
	cover plan.Cover
}

func (w *watched) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := w.Session.Run(ctx, count, func(i int) *plan.Plan {
		p := plans(i)
		if w.canWatch {
			p.Cover = cmp.Or(p.Cover, w.cover, plan.Pause)
		}
		return p
	}, func(i int, seen *plan.Observation) bool {
		if seen.Fault != nil && seen.Fault.Cause == plan.Denied && !w.trials.active {
			stop(&reach.DeniedError{Message: seen.Fault.Message})
		}
		return report(i, seen)
	})
	if denied, ok := errors.AsType[*reach.DeniedError](context.Cause(ctx)); ok {
		return denied
	}
	return err
}
