package runtime

import (
	"cmp"
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// LookOptions say how made-up steps are run.
type LookOptions struct {
	Timeout time.Duration
	// Cover is plan.Report to learn which code each of them reaches, plan.Gather to learn that of all together, or "".
	Cover plan.Cover
	// Vets asks whether they read the clock or a random source.
	Vets bool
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
		if e.watched.canWatch {
			checks[i].Cover = cmp.Or(opts.Cover, plan.Pause)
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

// AskTraced is Ask, and also returns the code that each call reached if cover is plan.Report.
func (e *Explorer) AskTraced(ctx context.Context, questions []Question, cover plan.Cover) ([]Answer, [][]reach.Function, error) {
	e.watched.cover = cover
	defer func() { e.watched.cover = "" }()
	answers, reached := make([]Answer, len(questions)), make([][]reach.Function, len(questions))
	err := e.ask(ctx, len(questions), func(i int) (Question, value.Value) { return questions[i], nil },
		func(i int, answer Answer, seen *plan.Observation) { answers[i], reached[i] = answer, seen.Reached })
	return answers, reached, err
}

// Gathered returns the code that the latest calls with plan.Gather have reached.
func (e *Explorer) Gathered(ctx context.Context) ([]reach.Function, error) {
	if !e.watched.canWatch {
		return nil, nil
	}
	report := &plan.Plan{Cover: plan.Report, Timeout: e.target.LoadTimeout()}
	seen, err := backend.RunOne(ctx, e.watched.Run, report)
	return seen.Reached, err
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

// Handicap says what the library was denied as it loaded, and how to allow that, or is "".
func (e *Explorer) Handicap() string {
	denials := deniedLoading(e.watched.Session)
	if len(denials) == 0 {
		return ""
	}
	return "while loading, the library " + denials[0].String() + "; " + backend.Remedy(denials[0])
}

// Library is the one that is loaded.
func (e *Explorer) Library() spec.Library { return e.target.Library }
