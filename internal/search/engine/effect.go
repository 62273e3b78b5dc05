package engine

import (
	"context"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// MayChangeObject reports whether the last step calls a method for the sake of its object, and not of its result.
func (t *Trial) MayChangeObject() bool { return t.Returned() && t.Script.Last().mayChangeObject() }

func (s Step) mayChangeObject() bool {
	isChained := s.sort == objectOf+sort(s.Target.Class) && s.Target.isChained
	return s.Receiver != none && s.Target.IsCalled() && (s.sort == noneSort && !s.Target.hasAnswered || isChained)
}

// Effect returns the trial followed by one more call, whose answer would be another without the trial's last step.
// It returns nil if it finds no such call that is fit.
func (e *Engine) Effect(ctx context.Context, t *Trial, isFit func(*Trial) bool) (*Trial, error) {
	const tries = 12
	last := len(t.Script) - 1
	class, receiver := t.Target().Class, t.Script.Last().Receiver
	observers := slices.DeleteFunc(slices.Clone(e.members[class]), func(m *Target) bool {
		return m.Trouble != "" || !slices.ContainsFunc(m.Pool, func(other *Trial) bool { return other.Result() != nil })
	})
	var scripts []Script
	for i := 0; i < tries && len(observers) > 0; i++ {
		s := e.withCall(t.Script, choose(e, observers), receiver)
		if s.isFit() && s.Misfits() == 0 && s.without(last) != nil {
			scripts = append(scripts, s, s.without(last))
		}
	}
	trials, err := e.Runners[0].Run(ctx, scripts, runtime.LookOptions{Timeout: CallTimeout, MostCrashes: 1})
	for pair := range slices.Chunk(trials, 2) {
		with, without := pair[0], pair[1]
		if with == nil || without == nil || !with.Returned() || !without.IsWhole() || !isFit(with) {
			continue
		}
		_, isData := with.Last().Find(variable(len(with.Script)-1).Text + " " + plan.WholeForm)
		if isData && !isSameData(with.Result(), without.Result()) {
			return with, nil
		}
	}
	return nil, err
}

// Before returns the script as far as the last step but one that has an answer.
func (s Script) Before() Script {
	s = s[:len(s)-1]
	for len(s) > 0 && s.Last().IsAssignment() {
		s = s[:len(s)-1]
	}
	return s
}

// IsCallable is false if one of the names has been denied, or keeps crashing.
func (s Script) IsCallable() bool {
	return !slices.ContainsFunc(s, func(step Step) bool { return step.Target.Trouble != "" })
}

// Changes counts, up to two, the different calls before the last that may change an object. It takes two to show an order.
func (s Script) Changes() int {
	calls := map[string]bool{}
	for _, step := range s[:len(s)-1] {
		if step.mayChangeObject() {
			calls[Script{step}.String()] = true
		}
	}
	return min(len(calls), 2)
}

// Unchanged returns the script without the calls before the last that may change an object, or nil if the last needs their results.
func (s Script) Unchanged() Script {
	for i := len(s) - 2; i >= 0 && s != nil; i-- {
		if s[i].mayChangeObject() {
			s = s.without(i)
		}
	}
	return s
}

// noteSetter keeps track of whether a function or a method has only ever returned nothing.
func noteSetter(t *Trial) {
	target := t.Target()
	if !t.Returned() || !target.IsCalled() || target.hasAnswered {
		return
	}
	if target.Class != "" {
		target.hasAnswered = t.Script.Last().sort != noneSort
		return
	}
	isTelling := func(f Fact) bool {
		isNothing := f.Form == plan.WholeForm && f.Value == nil && !f.Opaque
		return f.IsResult && !isNothing || f.IsArgument && !f.IsIdle
	}
	target.hasAnswered = t.changesObject || slices.ContainsFunc(t.Last().Facts, isTelling)
	target.isSetter.Store(!target.hasAnswered)
}

// findChanges marks the trials whose function returns nothing, but is seen to change an object that it takes.
// Any other may have given its object to the library, as a setting.
func findChanges(ctx context.Context, r *Runner, trials []*Trial) error {
	silent := slices.DeleteFunc(slices.Clone(trials), func(t *Trial) bool {
		return !t.Returned() || !mayBeSetting(t) || t.Script.Last().uses() == nil || t.Script.FollowsSetter()
	})
	scripts := make([]Script, len(silent))
	for i, t := range silent {
		scripts[i] = t.Script.Before()
	}
	earlier, err := r.Run(ctx, scripts, runtime.LookOptions{Timeout: CallTimeout, MostCrashes: 1})
	for i, before := range earlier {
		silent[i].changesObject = before != nil && before.IsWhole() && slices.ContainsFunc(silent[i].Last().Facts, func(f Fact) bool {
			was, isThere := before.Last().Find(f.Key())
			return isThere && !f.Same(was)
		})
	}
	return err
}

func mayBeSetting(t *Trial) bool {
	target := t.Target()
	return t.Script.Last().sort == noneSort && target.Class == "" && target.IsCalled() && !target.hasAnswered
}
