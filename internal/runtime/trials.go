package runtime

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// inputsPerTrial limits the inputs of a property, because it is run once for every wrong library.
const inputsPerTrial = 25

// Try runs each trial once, without retrying failures. If fresh is set, it starts in a new process.
func (s *Session) Try(ctx context.Context, trials []Trial, fresh bool) ([]TrialVerdict, error) {
	if fresh {
		if err := s.load(ctx); err != nil {
			return nil, err
		}
	}
	s.trials.active = true
	defer func() { s.trials.active = false }()
	if s.conditions == nil {
		s.conditions = &conditions{version: s.Version(ctx)}
	}
	verdicts, settler := make([]TrialVerdict, len(trials)), schedule{session: s, conditions: *s.conditions}
	for start, end := 0, 0; start < len(trials); start = end {
		first := trials[start].Invariant
		end = start + 1
		if settler.settle(first).Status != "" {
			continue
		}
		for ; end < len(trials); end++ {
			next := trials[end].Invariant
			if settler.settle(next).Status != "" || isCase(next) != isCase(first) || s.planner.Driver(next) != s.planner.Driver(first) {
				break
			}
		}
		if err := s.tryBatch(ctx, trials[start:end], verdicts[start:end]); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// IsHarmless reports whether confinement keeps a trial from making any lasting change, whatever arguments it passes.
func (s *Session) IsHarmless() bool {
	return s.target.Confine && !s.target.Unconfined && len(s.target.AllowWrite) == 0
}

// Help returns what a command prints for `--help`, or "" if asking could do harm.
func (s *Session) Help(ctx context.Context) (help string, err error) {
	if !s.IsHarmless() {
		return "", nil
	}
	run := plan.Var("run")
	p := &plan.Plan{Timeout: s.target.Timeout, Steps: []plan.Step{
		{Mode: plan.Do, Name: "run", Exprs: []plan.Expr{plan.Helper("run").Call(plan.Const("--help"))}},
		{Mode: plan.Observe, ID: 1, Exprs: []plan.Expr{run.Get("stdout"), run.Get("stderr")}},
	}}
	seen, err := backend.RunOne(ctx, s.library.Run, p)
	for _, sighting := range seen.Sightings {
		for _, stream := range sighting.Values {
			printed, _ := stream.Value.(value.Bytes)
			help += string(printed) + "\n"
		}
	}
	return help, err
}

// attempt is one plan of a trial. A property has one for each input.
type attempt struct {
	trial   int
	input   generate.Args
	isLater bool
}

func (s *Session) tryBatch(ctx context.Context, trials []Trial, verdicts []TrialVerdict) error {
	library, err := s.libraryFor(ctx, trials[0].Invariant)
	if err != nil {
		return err
	}
	var attempts []attempt
	for i, trial := range trials {
		verdicts[i] = TrialVerdict{Ran: true, Passed: true, Fresh: true}
		for n, input := range s.trialInputs(trial.Invariant) {
			attempts = append(attempts, attempt{i, input, n > 0})
		}
	}
	subject := *s
	subject.library = &amendingSession{library, func(i int, p *plan.Plan) {
		trial := trials[attempts[i].trial]
		p.Confirm = false
		if trial.Timeout > 0 {
			p.Timeout = min(p.Timeout, trial.Timeout)
		}
		if trial.isTraced {
			p.Cover = plan.Whole
		}
		if trial.isSlow {
			p.Timeout *= tracingSlowdown
		}
		if trial.Library != nil && (p.Module == "" || p.Module == s.target.Library.Name) {
			order := *trial.Library
			order.Self, order.IsFirst = s.target.Library.Name, order.IsFirst && !attempts[i].isLater
			order.Withholds = !s.IsHarmless()
			p.Wrong = &order
		}
	}}
	record := func(i int, passed bool, seen *plan.Observation) {
		v := &verdicts[attempts[i].trial]
		v.Calls, v.Digests = append(v.Calls, seen.Wrong.Calls...), append(v.Digests, seen.Wrong.Digests...)
		v.Passed, v.Fresh, v.Duration = v.Passed && passed, v.Fresh && seen.Fresh, v.Duration+seen.Duration
		if seen.Fault != nil && seen.Fault.Cause == plan.Denied {
			v.Passed, v.Denied = false, seen.Fault.Message
		}
		if seen.Wrong.Withheld {
			v.Passed, v.Denied = false, "its answer would go to another call, which is not safe with --allow-write or --unconfined"
		}
		v.Reached = append(v.Reached, seen.Reached...)
		v.timedOut = v.timedOut || seen.Fault != nil && seen.Fault.Cause == plan.Crashed && strings.HasPrefix(seen.Fault.Message, "timed out")
		// A process that died could not say whether it met the wrong function.
		v.Met = v.Met || seen.Wrong.Met || seen.Fault != nil && seen.Fault.Cause == plan.Crashed
	}
	if isCase(trials[0].Invariant) {
		return subject.ask(ctx, len(trials), func(i int) (Question, value.Value) {
			return s.questionOf(trials[i].Invariant)
		}, func(i int, answer Answer, seen *plan.Observation) {
			verdict, _ := judge.Case(s.target, trials[i].Invariant, answer)
			record(i, verdict.Passed, seen)
		})
	}
	return carryOut(ctx, subject.library, len(attempts), func(i int) *judge.Check {
		inv := trials[attempts[i].trial].Invariant
		if inv.Script != nil {
			return s.planner.Given(s.planner.Script(inv), inv.Script.InputNames(), attempts[i].input)
		}
		return s.planner.Invariant(inv)
	}, func(i int, check *judge.Check, seen *plan.Observation) bool {
		verdict := check.Judge(seen)
		record(i, verdict.Passed || verdict.Discarded || verdict.Idle && attempts[i].input != nil, seen)
		return false
	})
}

// trialInputs returns generated inputs for a property, and a single nil input for any other invariant.
func (s *Session) trialInputs(inv *spec.Invariant) (inputs []generate.Args) {
	if inv.Script == nil || inv.Script.ForAll == nil {
		return []generate.Args{nil}
	}
	generator := s.generator(inv, 0)
	for range min(inputsPerTrial, inv.Int("cases", defaultCases)) {
		if input, ok := generator.Random(); ok {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// amendingSession wraps a session, and lets amend change a copy of each plan before it is sent.
type amendingSession struct {
	backend.Session
	amend func(int, *plan.Plan)
}

func (a *amendingSession) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	return a.Session.Run(ctx, count, func(i int) *plan.Plan {
		p := *plans(i)
		a.amend(i, &p)
		return &p
	}, report)
}

// Visit opens a session for each job, several at once, and passes it to visit. The sessions share warm interpreters,
// are ready for Trace, and are closed when visit returns.
func Visit(ctx context.Context, jobs []Job, opts Options, visit func(job int, session *Session, err error)) error {
	available := newDrivers()
	defer available.close()
	var visitors errgroup.Group
	visitors.SetLimit(opts.jobs())
	for i := 0; i < len(jobs) && ctx.Err() == nil; i++ {
		visitors.Go(func() error {
			target, err := targetOf(jobs[i], opts)
			target.Traced = err == nil && target.Library.Backend.ShowsCode
			s := newSession(target, available)
			defer s.unload()
			if err == nil {
				err = s.load(ctx)
			}
			visit(i, s, err)
			return nil
		})
	}
	_ = visitors.Wait() // No visit returns an error.
	return ctx.Err()
}
