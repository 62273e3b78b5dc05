package engine

import (
	"slices"
)

// learnSorts counts how each argument of the last step has done.
func (e *Engine) learnSorts(t *Trial) {
	step := t.Script.Last()
	for i, arg := range step.Args {
		p, given := step.param(i), t.Script.sortOf(bare(arg))
		if p == nil || given == listOf || given == tupleOf || given == "" {
			continue
		}
		u := p.usage(given)
		u.tries++
		if t.Last().refusesType() && isSuspect(t, i) {
			u.mishaps++
		}
		if !t.Returned() {
			continue
		}
		u.returns++
		if t.Source != nil {
			u.isGiven, u.fits = true, true
		}
		for _, f := range t.Features {
			if f.Kind() == Line {
				u.lines[f]++
			}
		}
		u.traced += min(t.events, 1)
	}
}

// refusesType reports whether the call failed for the type of an argument, whether or not the library chose to.
func (a Answer) refusesType() bool {
	if a.Raised == nil {
		return false
	}
	// JavaScript's TypeError, which is an Error, is its usual refusal of a value too.
	return a.IsAccident() || slices.Contains(a.Raised.Classes, "TypeError") && !slices.Contains(a.Raised.Classes, "Error")
}

// isSuspect reports whether an argument of the last step may be why that failed. One that does not fit is blamed before those that do.
func isSuspect(t *Trial, arg int) bool {
	misfits, p := t.Script.misfits(), t.Script.Last().param(arg)
	return len(misfits) == 0 || slices.ContainsFunc(misfits, func(m misfit) bool { return m.param == p })
}

// learnStored judges an argument that an object only stores, by what becomes of a later call.
func learnStored(t *Trial, discoveries int) {
	misfits := t.Script.misfits()
	if len(misfits) == 1 && misfits[0].param != nil && misfits[0].step < len(t.Script)-1 && discoveries >= 4 && t.Returned() {
		u := misfits[0].param.usage(misfits[0].sort)
		u.isProven = !misfits[0].param.hasDefault && !misfits[0].param.isDeclared && u.returns > 0
	}
	if len(misfits) > 0 || !t.Last().IsAccident() || t.Script.Last().Receiver == none {
		return
	}
	maker := t.Script[t.Script.Last().Receiver]
	for i, arg := range maker.Args {
		p := maker.param(i)
		if p != nil && p.IsOptional {
			u := p.usage(t.Script.sortOf(bare(arg)))
			u.tries, u.mishaps = u.tries+1, u.mishaps+1
		}
	}
}

// retryMisfits tries a new trial's call with arguments of the right types, which may show the same.
func (e *Engine) retryMisfits(t *Trial) {
	step := t.Script.Last()
	for i, arg := range step.Args {
		p := step.param(i)
		if p == nil || !t.Returned() {
			continue
		}
		main := slices.IndexFunc(p.sorts, func(u *usage) bool { return u.fits })
		if main < 0 || p.isDeclared || p.sorts[main].sort.admits(t.Script.sortOf(bare(arg))) {
			continue
		}
		for range 3 {
			step.Target.waiting = append(step.Target.waiting, e.replace(t.Script, i, p.sorts[main].sort))
		}
	}
}

// retryOdd gathers evidence on a sort that does not fit yet, and with which a call has reached new code.
func (e *Engine) retryOdd(t *Trial, discoveries int) {
	step := t.Script.Last()
	for _, m := range t.Script.misfits() {
		for i := range step.Args {
			for try := 0; try < 5 && discoveries > 0 && t.Returned() && m.param != nil && step.param(i) == m.param; try++ {
				step.Target.waiting = append(step.Target.waiting, e.replace(t.Script, i, m.sort))
			}
		}
	}
}
