package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	// mostEvents keeps out of the pool the calls that do so much work that they would slow the search and the spec.
	mostEvents = 30_000
	mostKept   = 64
	mostWords  = 24
)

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
		if f.Kind() == Line && !e.met[f] {
			discoveries, e.met[f] = discoveries+1, true
		}
	}
	if isNew || t.isExample || t.Returned() && len(target.Pool) < 3 {
		target.Pool, target.stale = append(target.Pool, t), 0
		e.learnValues(t)
		e.retryMisfits(t)
	}
	if t.Source != nil && t.IsWhole() {
		target.examples = append(target.examples, t.Script)
	}
	// The examples of a Function have their turns already.
	if isPioneer && !t.isExample {
		target.pioneers, target.neighbours.waiting = append(target.pioneers, t.Script), append(target.neighbours.waiting, t.Script)
	}
	return discoveries
}

// functionKey identifies a function among the features.
func functionKey(function reach.Function) Feature {
	return feature(Count, hashOf(function.File)+uint64(function.Line)<<12+15)
}

// noteWords keeps the constants of the code that ran, since a process gives them only once.
func (e *Engine) noteWords(reached []reach.Function) {
	for _, function := range reached {
		key, file := functionKey(function), hashOf(function.File)
		for _, spot := range function.Spots {
			e.functionOf[lineFeature(file, spot)] = key
		}
		if len(function.Words) > 0 {
			e.words[key] = function.Words
		}
	}
}

// learnWords has a trial's target use the constants of the code that the trial reached.
func (e *Engine) learnWords(t *Trial, reached []reach.Function) {
	target := t.Target()
	e.noteWords(reached)
	for _, function := range reached {
		key := functionKey(function)
		if target.met[key] || e.words[key] == nil {
			continue
		}
		target.met[key] = true
		target.generator.Words.Add(e.words[key]...)
		for i, word := range e.words[key] {
			if !target.met[wordFeature(word)] && i < mostWords && len(target.waiting) < batchSize*4 {
				target.waiting = append(target.waiting, e.withWord(t.Script, word)...)
			}
			target.met[wordFeature(word)] = true
		}
	}
}

func (e *Engine) learnSorts(t *Trial) {
	step := t.Script.Last()
	for i, arg := range step.Args {
		p, given := step.param(i), t.Script.sortOf(bare(arg))
		if p == nil || given == listOf || given == tupleOf || given == "" {
			continue
		}
		u := p.usage(given)
		u.tries++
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

// keep adds an item to a list of bounded length.
func keep[T any](e *Engine, list []T, item T) []T {
	if len(list) < mostKept {
		return append(list, item)
	}
	list[e.random.IntN(len(list))] = item
	return list
}

// learnValues keeps the arguments, the answers and the objects of a call that returned, for other calls to take.
func (e *Engine) learnValues(t *Trial) {
	if !t.Returned() || t.Target().function != nil {
		return
	}
	step := t.Script.Last()
	for i, arg := range step.Args {
		p, given := step.param(i), t.Script.sortOf(bare(arg))
		if p != nil && given != listOf && len(Step{Receiver: none, Args: step.Args[i : i+1]}.uses()) == 0 {
			u := p.usage(given)
			u.values = keep(e, u.values, bare(arg))
			e.byParam[p.Name+string(given)] = keep(e, e.byParam[p.Name+string(given)], bare(arg))
		}
	}
	class, isObject := step.sort.after(objectOf)
	for _, fact := range t.Last().Facts {
		switch own := sortOfData(fact.Value); {
		case fact.Form == plan.MethodsForm && isObject:
			methods, _ := value.Items(fact.Value)
			e.meet(class, methods)
		case fact.Form == plan.WholeForm && fact.IsResult || fact.IsArgument && !fact.IsIdle:
			if !step.Target.isUnsteady && value.Truthy(fact.Value) && generate.SizeOf(generate.Args{fact.Value}).Parts < 200 {
				e.answers[own] = keep(e, e.answers[own], data(fact.Value))
			}
		}
	}
	if len(t.Script) > longestScript/2 && t.Source == nil || t.Script.HasSetter() {
		return
	}
	// A method that gives another object of its class is a poor way to one: each would make the next script longer.
	if isObject && e.members[class] != nil && (class != step.Target.Class || len(t.Script) == 1 || e.oneIn(8)) {
		e.keepObject(class, object{t.Script, len(t.Script) - 1})
	}
	if t.MayChangeObject() {
		e.keepObject(step.Target.Class, object{t.Script, step.Receiver})
		if !slices.Contains(e.changers[step.Target.Class], step.Target) {
			e.changers[step.Target.Class] = append(e.changers[step.Target.Class], step.Target)
		}
	}
}

func (e *Engine) keepObject(class string, made object) {
	if e.objects[class] == nil {
		e.objectClasses = append(e.objectClasses, class)
	}
	const most = 400
	if len(e.objects[class]) < most {
		e.objects[class] = append(e.objects[class], made)
	} else {
		e.objects[class][e.random.IntN(most)] = made
	}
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
	takesObject := slices.ContainsFunc(t.Script.Last().Args, func(arg *syntax.Expr) bool { return bare(arg).Kind == syntax.Name })
	target.hasAnswered = takesObject || slices.ContainsFunc(t.Last().Facts, isTelling)
	target.isSetter.Store(!target.hasAnswered)
}
