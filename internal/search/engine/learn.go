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
	e.learnOptions(t, discoveries)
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

// functionKey identifies a function among the features.
func functionKey(function reach.Function) Feature {
	return feature(Count, hashOf(function.File)+uint64(function.Line)<<12+15)
}

// noteWords keeps the constants of the code that ran, since a process gives them only once.
func (e *Engine) noteWords(reached []reach.Function) {
	for _, function := range reached {
		key, file := functionKey(function), hashOf(function.File)
		for _, spot := range function.Spots {
			line := lineFeature(file, spot)
			if e.functionOf[line] == 0 {
				e.functionOf[line], e.linesOf[key] = key, append(e.linesOf[key], line)
			}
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
		if target.met[key] {
			continue
		}
		target.met[key], target.functions = true, append(target.functions, key)
		for i, word := range e.words[key] {
			e.learnWord(t, word, i < mostWords && len(target.waiting) < batchSize*4)
		}
	}
}

// learnWord takes in a constant, a pattern or an option. With isUrgent, the trial's call is tried with it at once.
func (e *Engine) learnWord(t *Trial, word value.Value, isUrgent bool) {
	target := t.Target()
	special, _ := word.(*value.Map)
	option := special.Text("option")
	if option != "" && !slices.Contains(target.options, option) {
		target.options = append(target.options, option)
		if e.optionSorts[option] == nil {
			e.optionSorts[option] = []sort{likelyOptionSort(option)}
		}
		for range 5 {
			target.waiting = append(target.waiting, e.withOption(t.Script, option))
		}
	}
	pattern := special.Text("pattern")
	if pattern != "" && target.generator.Words.AddPattern(pattern) && isUrgent {
		for range 6 {
			target.waiting = append(target.waiting, e.withSample(t.Script, true))
		}
	}
	if special != nil {
		return
	}
	target.generator.Words.Add(word)
	e.noteUnedited(word)
	if !target.met[wordFeature(word)] && isUrgent {
		target.waiting = append(target.waiting, e.withWord(t.Script, word)...)
	}
	target.met[wordFeature(word)] = true
}

// frontier counts the lines that no trial has reached, in the functions that a target's trials have entered.
func (e *Engine) frontier(t *Target) (count int) {
	for _, function := range t.functions {
		for _, line := range e.linesOf[function] {
			if !e.Reached(line) {
				count++
			}
		}
	}
	return count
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
	return a.IsAccident() || a.Raised != nil && a.Raised.IsMeant && slices.Contains(a.Raised.Classes, "TypeError") && !slices.Contains(a.Raised.Classes, "Error")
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

func (e *Engine) keepResult(t *Trial) {
	result, target := t.Result(), t.Target()
	if !target.isUnsteady && value.Truthy(result) && t.Script.Last().sort == sortOfData(result) && isSmall(result) {
		target.results = keep(e, target.results, data(result))
	}
}

func isSmall(v value.Value) bool { return generate.SizeOf(generate.Args{v}).Parts < 200 }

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
			if u.rate() < 0.5 {
				e.accepted[given] = keep(e, e.accepted[given], bare(arg))
			}
		}
	}
	class, isObject := step.sort.after(objectOf)
	for _, fact := range t.Last().Facts {
		switch own := sortOfData(fact.Value); {
		case fact.Form == plan.MethodsForm && isObject:
			methods, _ := value.Items(fact.Value)
			e.meet(class, methods)
		case fact.Form == plan.WholeForm && fact.IsResult || fact.IsArgument && !fact.IsIdle:
			if !step.Target.isUnsteady && value.Truthy(fact.Value) && isSmall(fact.Value) {
				e.answers[own] = keep(e, e.answers[own], data(fact.Value))
			}
		}
	}
	e.learnObjects(t)
}

// learnObjects keeps the object that a call has made or changed.
func (e *Engine) learnObjects(t *Trial) {
	if !t.Returned() || len(t.Script) > longestScript/2 && t.Source == nil || t.Script.HasSetter() {
		return
	}
	step := t.Script.Last()
	class, isObject := step.sort.after(objectOf)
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
