package runtime

import (
	"context"
	"errors"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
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
	w := &watched{Session: s.library, trials: &s.trials, canWatch: reach.CanFollow(target.Library.Backend)}
	s.library = w
	return &Explorer{s, w}, nil
}

// Watch has later batches tell see what code they reach: after each stretch of
// every calls, with the index of its last. With every 0 it stops.
func (e *Explorer) Watch(every int, see func(last int, reached []reach.Function)) {
	e.watched.every, e.watched.see = every, see
}

// Code lists the functions of the library, with their lines and branches at a
// count of 0. Node tells a branch apart only once a watched call has.
func (e *Explorer) Code(ctx context.Context) (functions []reach.Function, err error) {
	if !e.watched.canWatch {
		return nil, errors.New("only Python and Node can show their code")
	}
	p := &plan.Plan{Cover: plan.List, Timeout: e.target.LoadTimeout()}
	runErr := e.watched.Session.Run(ctx, 1, func(int) *plan.Plan { return p }, func(_ int, seen *plan.Observation) bool {
		if functions = seen.Reached; seen.Fault != nil {
			err = seen.Fault
		}
		return false
	})
	return functions, errors.Join(runErr, err)
}

// Observe answers the call that each invariant makes, whatever it expects. They
// must be of the kinds that make one call or one chain of calls.
func (e *Explorer) Observe(ctx context.Context, invariants []*spec.Invariant) ([]Answer, error) {
	answers := make([]Answer, len(invariants))
	return answers, carryOut(ctx, e.library, len(invariants), func(i int) *judge.Check {
		check := e.planner.Invariant(invariants[i])
		if last := len(check.Steps) - 1; last >= 0 {
			check.Steps = append(slices.Clip(check.Steps[:last]), plan.Step{Mode: plan.Observe, Exprs: check.Steps[last].Exprs[:1]})
		}
		check.View, check.Confirm = plan.Data, false
		return check
	}, func(i int, check *judge.Check, seen *plan.Observation) bool {
		answers[i] = check.Answer(seen)
		return false
	})
}

// watched adds coverage to each plan of a session.
type watched struct {
	backend.Session
	trials   *trialFolder
	canWatch bool
	every    int
	see      func(int, []reach.Function)
}

// Outline passes the question on, since an embedded interface would hide the library's own method.
func (w *watched) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	return (&Session{library: w.Session}).Outline(ctx, route)
}

func (w *watched) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := w.Session.Run(ctx, count, func(i int) *plan.Plan {
		p := plans(i)
		switch {
		case !w.canWatch:
		case w.every == 0:
			p.Cover = plan.Pause
		case (i+1)%w.every == 0 || i+1 == count:
			p.Cover = plan.Report
		default:
			p.Cover = plan.Gather
		}
		return p
	}, func(i int, seen *plan.Observation) bool {
		if seen.Fault != nil && seen.Fault.Cause == plan.Denied && !w.trials.active {
			stop(&reach.DeniedError{Message: seen.Fault.Message})
		}
		if len(seen.Reached) > 0 {
			w.see(i, seen.Reached)
		}
		return report(i, seen)
	})
	if denied, ok := errors.AsType[*reach.DeniedError](context.Cause(ctx)); ok {
		return denied
	}
	return err
}
