package draft

import (
	"context"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// row is a trial that could be written. Its answers have only the facts that are steady.
type row struct {
	*engine.Trial
	// target is the name that it is about. With isFollowed, one more call shows the effect of that one.
	target     *engine.Target
	isFollowed bool
	// before is what its objects were like before the last step.
	before engine.Answer
	steps  []syntax.Stmt
	text   string
	// appeal is how well it reads.
	appeal float64
}

// isSound reports whether a trial is one that a port should have to honour.
func isSound(t *engine.Trial) bool {
	isUnmeant := func(a engine.Answer) bool { return a.Raised != nil && !a.Raised.IsMeant }
	if !t.IsWhole() || slices.ContainsFunc(t.Answers, isUnmeant) {
		return false
	}
	refusesType := t.Last().Raised != nil && slices.Contains(t.Last().Raised.Classes, "TypeError")
	return t.Script.Misfits() == 0 || t.Script.Misfits() == 1 && refusesType
}

// candidates returns every row that could be chosen.
func (d *drafter) candidates(ctx context.Context) ([]*row, error) {
	var rows []*row
	handicap := d.engine.Runners[0].Handicap()
	for _, target := range d.engine.Targets {
		trials := slices.Concat(target.Pool, slices.DeleteFunc(d.spares[target], func(t *engine.Trial) bool {
			return slices.Contains(target.Pool, t)
		}))
		for _, t := range trials {
			// An attribute that is merely stored shows in the rows of the calls that set it.
			isStored := target.Kind == outline.Property && !slices.ContainsFunc(t.Features, func(f engine.Feature) bool {
				return f.Kind() == engine.Line
			})
			if !target.IsWanted || !isSound(t) || isStored && target.Doc == "" {
				continue
			}
			if t.Script.FollowsSetter() || t.Script.HasSetter() && t.Returned() {
				d.unfit[target] = "it returns nothing, and may change the library for the rows after it"
				continue
			}
			if handicap != "" && len(t.Script) == 1 && len(t.Script[0].Args) == 0 {
				d.unfit[target] = "it takes no input, so it may only show that " + handicap
				continue
			}
			rows = append(rows, &row{Trial: t, target: target})
		}
	}
	followed, err := d.withEffects(ctx, rows)
	if err != nil {
		return nil, err
	}
	return d.vet(ctx, append(rows, followed...))
}

// withEffects returns, for calls that change an object, the same followed by a call whose answer depends on that change.
func (d *drafter) withEffects(ctx context.Context, rows []*row) (followed []*row, err error) {
	const most = 500
	changes := slices.DeleteFunc(slices.Clone(rows), func(r *row) bool {
		return !r.MayChangeObject() || !slices.Contains(r.target.Pool, r.Trial)
	})
	for i := 0; i < len(changes); i += 1 + len(changes)/most {
		r := changes[i]
		shown, err := d.trim(ctx, r, false)
		if err == nil {
			shown, err = d.engine.Effect(ctx, shown, isSound)
		}
		if err != nil {
			return nil, err
		}
		if shown != nil {
			shown.Features, shown.Source = r.Features, r.Source
			followed = append(followed, &row{Trial: shown, target: r.target, isFollowed: true})
		}
	}
	return followed, nil
}

// vet returns the rows whose answers another process repeats, in the opposite order, as if on another machine.
func (d *drafter) vet(ctx context.Context, rows []*row) (kept []*row, err error) {
	elsewhere := d.engine.Runners[0].Elsewhere
	elsewhere.Close()
	var scripts []engine.Script
	for _, r := range slices.Backward(rows) {
		scripts = append(scripts, r.Script, r.Script.Before())
	}
	trials, err := elsewhere.Run(ctx, scripts, runtime.LookOptions{Timeout: 2 * engine.CallTimeout, Vets: true})
	if err != nil {
		return nil, err
	}
	// Later calls may only add to what one has left running, so the others must be tried without it.
	if culprit, reason := firstHarmful(trials); culprit != nil {
		d.unfit[culprit] = reason
		return d.vet(ctx, slices.DeleteFunc(rows, func(r *row) bool {
			return slices.ContainsFunc(r.Script, func(step engine.Step) bool { return step.Target == culprit })
		}))
	}
	slices.Reverse(trials)
	for i, r := range rows {
		before, repeat := trials[2*i], trials[2*i+1]
		if slices.ContainsFunc(repeat.Answers, func(a engine.Answer) bool { return a.Unsteady }) {
			d.unfit[r.target] = "its answers may change, since it reads the clock, a random source, a folder or a fact of this machine"
			continue
		}
		steady := &row{Trial: d.steady(r, repeat), target: r.target, isFollowed: r.isFollowed}
		if len(before.Answers) > 0 {
			steady.before = before.Last()
		}
		if steady.Trial == nil {
			d.unfit[r.target] = "its answers change from run to run, or from machine to machine"
			continue
		}
		d.state(steady, nil)
		if shown := d.engine.Machine.ShownIn(steady.text, r.Script.String()); shown != "" {
			d.unfit[r.target] = "its answers show " + shown
		} else if steady.steps != nil && steady.Script.IsCallable() {
			kept = append(kept, steady)
		}
	}
	return kept, nil
}

// firstHarmful returns the first name whose calls could do harm under `verify`, although the search saw none.
func firstHarmful(trials []*engine.Trial) (_ *engine.Target, reason string) {
	for _, t := range trials {
		if t.Fault != nil && t.Fault.Cause == plan.Denied {
			return t.Target(), "with other values of your environment variables, " + t.Fault.Message
		}
		if step := slices.IndexFunc(t.Answers, func(a engine.Answer) bool { return a.Pending }); step >= 0 {
			return t.Script[step].Target, "it leaves a process, a thread or a timer running, which could do harm later"
		}
	}
	return nil, ""
}

// steady returns a row's trial with only the facts that another repeats, or nil if a result is not among them.
func (d *drafter) steady(r *row, repeat *engine.Trial) *engine.Trial {
	if len(repeat.Answers) != len(r.Answers) {
		return nil
	}
	t := *r.Trial
	t.Answers = slices.Clone(t.Answers)
	for i, answer := range r.Answers {
		again := repeat.Answers[i]
		if (answer.Raised == nil) != (again.Raised == nil) {
			return nil
		}
		t.Answers[i].Facts = nil
		for _, fact := range answer.Facts {
			other, isThere := again.Find(fact.Key())
			text, _ := fact.Value.(string)
			switch {
			case fact.Form != plan.WholeForm && d.engine.Machine.ShownIn(fact.Literal+value.Repr(fact.Value), r.Script.String()) != "":
			case isThere && fact.Same(other) && len(text) > longestAnswer && fact.Literal == "":
				t.Answers[i].Facts = append(t.Answers[i].Facts, d.excerpts(r.target, fact)...)
			case isThere && fact.Same(other):
				t.Answers[i].Facts = append(t.Answers[i].Facts, fact)
			case fact.IsResult && fact.Form == plan.WholeForm:
				return nil
			}
		}
	}
	return &t
}
