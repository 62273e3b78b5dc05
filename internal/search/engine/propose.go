package engine

import (
	"context"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// propose returns a batch of scripts that have not been tried.
func (e *Engine) propose(ctx context.Context, t *Target) (scripts []Script) {
	size, tries := batchSize, 2*batchSize
	e.isWary = t.crashes > 0
	switch {
	case t.function != nil:
		// The batches start small, in case the library is slow. The many tries find the last inputs of a small space.
		size, tries = min(4+t.Inputs/8, 4*batchSize, t.function.Inputs-t.Inputs), 1000
	case t.batches == 0:
		size = firstBatchSize
	case t.crashes > 0:
		size /= 2
	}
	work := e.work[t.Family]
	if t.function == nil && work > usualWork {
		size = max(size*usualWork/work, 4)
	}
	// A new process costs as much as a whole batch.
	written, restarts := 0, 0
	if t.batches%4 == 3 {
		restarts = 1
	}
	wants := func(count int) bool {
		// An empty batch would say that a function has no inputs left.
		isFull := written > largestBatch && (scripts != nil || t.function == nil)
		return len(scripts) < count && !isFull && ctx.Err() == nil && time.Now().Before(e.deadline)
	}
	offer := func(s Script) {
		if s == nil || len(s) > 2*longestScript || s.FollowsSetter() && restarts == 0 {
			return
		}
		if len(s) > 1 {
			s = s.pruned()
		}
		text := s.String()
		key := hashOf(text)
		written += len(text)
		if !e.tried[key] && (len(text) <= longestText || t.function != nil) && s.isFit() {
			e.tried[key], scripts = true, append(scripts, s)
			if s.FollowsSetter() {
				restarts--
			}
		}
	}
	for ; len(t.unasked) > 0 && wants(size); t.unasked = t.unasked[1:] {
		offer(t.unasked[0])
	}
	if scripts != nil {
		size = 0
	}
	for ; len(t.waiting) > 0 && wants(size/2); t.waiting = t.waiting[1:] {
		offer(t.waiting[0])
	}
	// The likeliest sorts come first, since chance seldom gets several parameters right at once.
	for i := 0; t.Inputs == 0 && t.function == nil && i < size/2 && wants(size); i++ {
		e.guess = usualSorts[i%6]
		offer(e.start(t))
		e.guess = ""
	}
	for ; tries > 0 && wants(size); tries-- {
		offer(e.next(t))
	}
	for i := 0; t.IsSetter() && i < 4; i++ {
		restarts = 1
		offer(e.afterSetter(t))
	}
	t.Inputs += len(scripts)
	return scripts
}

// afterSetter calls a function that may change the library's state, and then others that may show it.
func (e *Engine) afterSetter(t *Target) Script {
	functions := slices.DeleteFunc(slices.Clone(e.Targets), func(f *Target) bool { return f.Class != "" || !f.IsCalled() || len(f.Pool) == 0 })
	if len(t.Pool) == 0 {
		return nil
	}
	s := choose(e, t.Pool).Script
	// If it has only changed an object, a function that takes the same will show that.
	alike := slices.DeleteFunc(slices.Clone(functions), func(f *Target) bool { return f == t || !takesObjectOf(f, s) })
	if len(alike) > 0 && e.oneIn(2) {
		functions = alike
	}
	for count := e.random.IntN(3); count > 0; count-- {
		s = e.withCall(s, t, none)
	}
	for count := 1 + e.random.IntN(4); count > 0; count-- {
		other := choose(e, functions)
		if e.oneIn(2) {
			s = e.withCall(s, other, none)
		} else {
			s, _ = s.joined(choose(e, other.Pool).Script)
		}
	}
	return s
}

// takesObjectOf reports whether a target has a parameter for an object that a script makes.
func takesObjectOf(t *Target, s Script) bool {
	isMade := func(u *usage) bool {
		return u.fits && u.isObject() && slices.ContainsFunc(s, func(step Step) bool { return step.sort == u.sort })
	}
	return slices.ContainsFunc(t.params, func(p *param) bool { return slices.ContainsFunc(p.sorts, isMade) })
}

// tryPalette has a target that is stuck try every value of the palette, and every class of object, in each place of one call.
func (e *Engine) tryPalette(t *Target) {
	returns := slices.ContainsFunc(t.Pool, (*Trial).Returned)
	if t.isTyped() || t.hasTriedPalette || returns && (t.frontier == 0 || t.batches < 2) {
		return
	}
	t.hasTriedPalette, e.guess = true, textSort
	defer func() { e.guess = "" }()
	base := e.start(t)
	for i := 0; base != nil && i < min(len(base.Last().Args), 3); i++ {
		step := base.Last()
		// A signature that was read from a docstring may have too many parameters.
		if !returns && t.Kind != outline.Operator {
			fewer := step
			fewer.Args = step.Args[:i]
			t.waiting = append(t.waiting, base.with(len(base)-1, fewer))
		}
		for j := 0; !returns && j < min(len(e.objectClasses), 12); j++ {
			t.waiting = append(t.waiting, e.replace(base, i, objectOf+sort(e.objectClasses[j])))
		}
		// Code that is not reached may be for another type.
		for j := 0; returns && step.param(i) != nil && j < len(step.param(i).sorts); j++ {
			if u := step.param(i).sorts[j]; u.traced == 0 && u.mishaps == 0 {
				t.waiting = append(t.waiting, e.replace(base, i, u.sort))
			}
		}
		for _, v := range palette()[base.sortOf(bare(step.Args[i]))] {
			t.waiting = append(t.waiting, base.with(len(base)-1, step.withArg(i, v)))
			// Two arguments may both have to be well formed.
			if i == 0 && !returns && len(step.Args) > 1 && base.sortOf(bare(step.Args[1])) == base.sortOf(v) {
				t.waiting = append(t.waiting, base.with(len(base)-1, step.withArg(0, v).withArg(1, v)))
			}
		}
	}
}
