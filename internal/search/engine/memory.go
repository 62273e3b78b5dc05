package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const mostKept = 64

// memory is what trials have left for later scripts to be made from.
type memory struct {
	// objects has ways to make one of each class, and objectClasses lists those classes in the order of discovery.
	objects       map[string][]object
	objectClasses []string
	// changers has the methods of each class that seem to change an object.
	changers map[string][]*Target
	// byParam has the values that have worked, by the parameter's name and the sort.
	byParam map[string][]*syntax.Expr
	// answers has the values that calls gave. accepted has those that got past a parameter which refuses most, such as well-formed versions.
	answers, accepted map[sort][]*syntax.Expr
	// optionSorts has what each option takes, and furtherIn the batches in which another sort of it reached a certain line.
	optionSorts map[string][]sort
	furtherIn   map[string][]int
	// unedited has the texts for IsUnedited.
	unedited map[string]bool
	// offers are the answers of the batch at hand that wait for settleOffers.
	offers []offer
}

func newMemory() memory {
	return memory{
		objects: map[string][]object{}, changers: map[string][]*Target{}, byParam: map[string][]*syntax.Expr{},
		answers: map[sort][]*syntax.Expr{}, accepted: map[sort][]*syntax.Expr{},
		optionSorts: map[string][]sort{}, furtherIn: map[string][]int{}, unedited: map[string]bool{},
	}
}

func (e *Engine) keepResult(t *Trial) {
	result, target := t.resultFact(), t.Target()
	if t.Script.Last().sort == sortOfData(result.Value) {
		e.offer(t, result, func() { target.results = keep(e, target.results, data(result.Value)) })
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
		if p != nil && given != listOf && step.oddOptions() == nil && len(Step{Receiver: none, Args: step.Args[i : i+1]}.uses()) == 0 {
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
			e.offer(t, fact, func() { e.answers[own] = keep(e, e.answers[own], data(fact.Value)) })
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
	isOwn := e.members[class] != nil || e.classes[class] != nil
	// A method that gives another object of its class is a poor way to one: each would make the next script longer.
	if isObject && isOwn && (class != step.Target.Class || len(t.Script) == 1 || e.oneIn(8)) {
		e.keepObject(class, object{t.Script, len(t.Script) - 1})
	}
	for _, used := range step.uses() {
		if given, _ := t.Script[used].sort.after(objectOf); t.changesObject && e.objects[given] != nil {
			e.keepObject(given, object{t.Script, used})
		}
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
