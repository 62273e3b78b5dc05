package engine

import (
	"slices"
)

// mostEvents keeps out of the pool the calls that do so much work that they would slow the search and the spec.
const mostEvents = 30_000

// learn takes in a trial that has answers. It returns how many features no target had shown before.
func (e *Engine) learn(t *Trial) (discoveries int) {
	target := t.Target()
	e.describe(t)
	e.learnWords(t, t.reached)
	t.reached = nil
	features := t.Features
	for _, reply := range t.Replies {
		if reply != nil {
			e.learnWords(t, reply.reached)
			features, reply.reached = slices.Concat(features, reply.Features), nil
		}
	}
	if len(t.Answers) < len(t.Script) {
		return 0
	}
	if t.Last().IsAccident() {
		target.Refusal = t.Last().Raised.Message
	}
	e.learnSorts(t)
	if t.events > mostEvents {
		target.largest = min(target.largest, safeLargest)
		t.Features = nil
		return 0
	}
	// What a call with the right types shows is new beside the same from one with the wrong types.
	isNew, standing := t.Source != nil, Feature(0)
	if !t.IsWhole() {
		standing = 1 << 62
	} else if t.Script.Misfits() > 0 {
		standing = 1 << 61
	}
	isPioneer := false
	for _, f := range features {
		if standing != 0 && (target.met[f] || f.Kind() != Line) {
			continue
		}
		if !target.met[f^standing] {
			isNew, isPioneer, target.met[f^standing] = true, isPioneer || isBranch(f) && standing == 0, true
		}
		if f.Kind() == Line {
			e.visits[f]++
		}
		if f.Kind() == Line && e.visits[f] == 1 {
			discoveries++
		}
	}
	if isNew || t.isExample || t.Returned() && len(target.Pool) < 3 {
		target.Pool, target.stale = append(target.Pool, t), 0
		e.learnValues(t)
		e.retryMisfits(t)
	}
	learnStored(t, discoveries)
	e.learnOptions(t)
	e.retryOdd(t, discoveries)
	if standing == 0 && target.function == nil && (isNew || e.oneIn(4)) {
		e.keepResult(t)
	}
	if !isNew && standing == 0 && e.oneIn(6) {
		e.learnObjects(t)
	}
	if t.Source != nil && t.IsWhole() {
		target.examples = append(target.examples, t.Script)
	}
	// The examples of a Function have their turns already.
	if isPioneer && !t.isExample {
		target.pioneers, target.neighbours.waiting = append(target.pioneers, t), append(target.neighbours.waiting, t.Script)
	}
	return discoveries
}
