package runtime

import (
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// LookOptions say how made-up steps are run.
type LookOptions struct {
	Timeout time.Duration
	// Traced asks which code they reach, and Vets whether they ask the clock or chance.
	Traced, Vets bool
	// MostCrashes, unless 0, ends the batch after that many scripts have crashed, hung or been denied. The rest are not observed.
	MostCrashes int
}

// Look runs made-up steps, and returns what was seen of each script.
func (e *Explorer) Look(ctx context.Context, scripts [][]planner.Question, opts LookOptions) ([]*plan.Observation, error) {
	observations, checks := make([]*plan.Observation, len(scripts)), make([]*judge.Check, len(scripts))
	crashes := 0
	isOver := func() bool { return opts.MostCrashes > 0 && crashes >= opts.MostCrashes }
	return observations, e.watched.Session.Run(ctx, len(scripts), func(i int) *plan.Plan {
		if isOver() {
			return &plan.Plan{Timeout: e.target.LoadTimeout()}
		}
		checks[i] = e.planner.Look(scripts[i], opts.Timeout)
		checks[i].Vets = opts.Vets
		if e.watched.canWatch && opts.Traced {
			checks[i].Cover = plan.Report
		} else if e.watched.canWatch {
			checks[i].Cover = plan.Pause
		}
		return &checks[i].Plan
	}, func(i int, seen *plan.Observation) bool {
		if isOver() {
			return false
		}
		if checks[i].Err != nil {
			seen.Fault = plan.Faultf(plan.Unbound, "%v", checks[i].Err)
		}
		if seen.Fault != nil && (seen.Fault.Cause == plan.Crashed || seen.Fault.Cause == plan.Denied) {
			crashes++
		}
		observations[i] = seen
		return false
	})
}

// Restart goes on in a process that has run nothing.
func (e *Explorer) Restart(ctx context.Context) error {
	e.watched.Close()
	library, err := e.open(ctx, e.target)
	if err == nil {
		e.watched.Session = library
	}
	return err
}

// Library is the one that is loaded.
func (e *Explorer) Library() spec.Library { return e.target.Library }
