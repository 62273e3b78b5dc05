package engine

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	longestScript = 12
	longestText   = 1200
	// An integer is often a size, so it stays small; and smaller once a call has hung.
	usualLargest = 100_000
	safeLargest  = 300
)

func choose[T any](e *Engine, items []T) T { return items[e.random.IntN(len(items))] }

func (e *Engine) oneIn(n int) bool { return e.random.IntN(n) == 0 }

// object is a script, one of whose variables holds an object.
type object struct {
	script Script
	index  int
}

// next makes up a script that ends in a use of the target, or returns nil.
func (e *Engine) next(t *Target) Script {
	switch {
	case t.NeedsObject() && t.batches > 0 && e.mayChange(t.Class) && (e.oneIn(4) || e.changers[t.Class] != nil && e.oneIn(4)):
		return e.sequence(t)
	case !t.neighbours.isEmpty() && (t.function != nil && e.oneIn(3) || t.function == nil && e.oneIn(6)):
		return t.neighbours.next(t.generator)
	case t.function != nil && t.space.IsDeclared() && e.oneIn(8), t.function == nil && (len(t.Pool) == 0 || e.oneIn(5)):
		return e.start(t)
	}
	s := e.edit(e.base(t))
	for edits := e.random.IntN(1 + e.random.IntN(5)); edits > 0 && s != nil; edits-- {
		s = e.edit(s)
	}
	return s
}

// base returns a script to edit. It favours what people wrote, what reached new code, and what has worked.
func (e *Engine) base(t *Target) Script {
	choice := e.random.IntN(4)
	if t.function != nil {
		choice = e.random.IntN(3)
	}
	if len(t.examples) > 0 && (choice == 0 || len(t.Pool) == 0) {
		return choose(e, t.examples)
	}
	if len(t.pioneers) > 0 && (choice == 1 || choice == 3) {
		// Code that few trials reach has been tried with few values.
		rivals := []*Trial{choose(e, t.pioneers), choose(e, t.pioneers), choose(e, t.pioneers)}
		return slices.MinFunc(rivals, func(a, b *Trial) int { return e.rarest(a) - e.rarest(b) }).Script
	}
	// A later trial has usually gone deeper.
	base := t.Pool[max(e.random.IntN(len(t.Pool)), e.random.IntN(len(t.Pool)))]
	if t.function != nil {
		// An edit of a large input seldom meets the part that matters.
		return slices.MinFunc([]Script{choose(e, t.Pool).Script, base.Script}, func(a, b Script) int {
			return generate.SizeOf(a.Last().leaves()).Parts - generate.SizeOf(b.Last().leaves()).Parts
		})
	}
	for tries := 0; tries < 2 && (!base.Returned() || base.Script.Misfits() > 0); tries++ {
		base = choose(e, t.Pool)
	}
	return base.Script
}

// rarest counts the trials that have reached the least visited line of a trial.
func (e *Engine) rarest(t *Trial) int {
	least := math.MaxInt32
	for _, f := range t.Features {
		if f.Kind() == Line {
			least = min(least, e.visits[f])
		}
	}
	return least
}

// start returns a new use of the target, on an object that some trial has made.
func (e *Engine) start(t *Target) Script {
	if !t.NeedsObject() {
		return e.withCall(nil, t, none)
	}
	made, exists := e.object(t.Class)
	if !exists {
		return nil
	}
	return e.withCall(made.script, t, made.index)
}

func (e *Engine) object(class string) (object, bool) {
	all := e.objects[class]
	if len(all) == 0 {
		return object{}, false
	}
	// An object made from two or three values tells more than one made from none.
	made, other := choose(e, all), choose(e, all)
	if min(len(other.script.Data()), 3) > min(len(made.script.Data()), 3) {
		made = other
	}
	for tries := 0; e.isWary && tries < 6; tries++ {
		other = choose(e, all)
		if other.script.Size() < made.script.Size() && len(other.script.Data()) > 1 {
			made = other
		}
	}
	for tries := 0; tries < 4 && (made.script.Misfits() > 0 || !made.script.IsCallable()); tries++ {
		made = choose(e, all)
	}
	return made, true
}

// mayChange is seldom true of a class whose objects seem not to change, so that few calls are wasted on sequences.
func (e *Engine) mayChange(class string) bool {
	return !e.isValue[class] || e.changers[class] != nil || e.oneIn(8)
}

// sequence calls several methods of one object, and then the target.
func (e *Engine) sequence(t *Target) Script {
	made, exists := e.object(t.Class)
	if !exists {
		return nil
	}
	e.drawsFew = e.oneIn(2)
	defer func() { e.drawsFew = false }()
	s := made.script
	for count := 2 + e.random.IntN(8); count > 0 && len(s) < longestScript-2; count-- {
		s = e.withMethod(s, t.Class, made.index)
	}
	return e.withCall(s, t, made.index)
}

// withMethod adds a call of some method that has worked before. It prefers those that seem to change the object.
func (e *Engine) withMethod(s Script, class string, receiver int) Script {
	t := choose(e, e.members[class])
	changers := e.changers[class]
	if len(changers) > 0 && e.oneIn(2) {
		t = choose(e, changers)
		// One that has answered since it was listed was only given inputs for which it had nothing.
		for tries := 0; tries < 3 && t.hasAnswered && !t.isChained; tries++ {
			t = choose(e, changers)
		}
	}
	if len(t.Pool) == 0 || t.Trouble != "" || t.isStopped.Load() || !e.oneIn(1+t.suspicion+20*t.crashes) {
		return s
	}
	flag, isFlag := choose(e, t.Pool).Result().(bool)
	if t.Kind == outline.Property && isFlag && t.Doc == "" && !e.IsPositional {
		return s.then(Step{Target: t, Receiver: receiver, Args: []*syntax.Expr{data(!flag)}})
	}
	longer := e.withCall(s, t, receiver)
	if longer == nil || t.Kind == outline.Property || longer.Misfits() > s.Misfits() {
		return s
	}
	return longer
}

// withCall adds a use of the target with the arguments that are required, and now and then another.
func (e *Engine) withCall(s Script, t *Target, receiver int) Script {
	step := Step{Target: t, Receiver: receiver}
	if t.space.IsDeclared() {
		args, _ := t.generator.Random()
		for _, v := range args {
			step.Args = append(step.Args, data(v))
		}
		return s.then(step)
	}
	s = s.then(step)
	for i, p := range t.params {
		isUsual := i == 0 && p.IsRest || e.isNode && p.Default == "" && !p.IsRest
		if !p.IsOptional || isUsual && !e.oneIn(3) {
			s = e.give(s, p)
		}
	}
	// Nothing may say how many arguments a function in C takes.
	for i := 1; len(t.params) > 0 && t.params[0].IsRest && e.guess != "" && i < 3 && !e.oneIn(3); i++ {
		s = e.widen(s)
	}
	for range min(len(t.params), 4) {
		if e.oneIn(4) || t.IsConstructor() && e.oneIn(3) {
			s = e.widen(s)
		}
	}
	return s
}

// give adds an argument to the last step: by position if it is the next and is required, and else by its keyword.
func (e *Engine) give(s Script, p *param) Script {
	step := s.Last()
	hasKeywords := len(step.Args) > 0 && step.Args[len(step.Args)-1].Kind == syntax.Keyword
	isNext := !hasKeywords && slices.Index(step.Target.params, p) == len(step.Args) && !p.IsKeywordOnly
	isPositional := isNext && (!p.IsOptional || p.IsPositionalOnly || len(step.Args) == 0 && step.Target.IsConstructor() && e.oneIn(2))
	for i := range step.Args {
		if step.param(i) == p {
			return s
		}
	}
	if !isPositional && p.IsPositionalOnly && !p.IsKeywordOnly {
		return s
	}
	arg := data(nil)
	if !isPositional {
		arg = node(syntax.Keyword, p.Name, arg)
	}
	step.Args = append(slices.Clip(step.Args), arg)
	return e.replace(s.with(len(s)-1, step), len(step.Args)-1, e.sortFor(p))
}

// widen gives the last step one more of its optional arguments.
func (e *Engine) widen(s Script) Script {
	step := s.Last()
	if len(step.Args) >= len(step.Target.params) {
		return s
	}
	p := choose(e, step.Target.params)
	if p.IsPositionalOnly {
		p = step.Target.params[len(step.Args)]
	}
	return e.give(s, p)
}

// sortFor keeps to the sorts that fit, once some are known to. Until then it tries each, and most often those that have done well.
func (e *Engine) sortFor(p *param) sort {
	fitting := slices.DeleteFunc(slices.Clone(p.sorts), func(u *usage) bool { return !u.fits })
	if e.guess != "" && len(fitting) == 0 {
		return e.guess
	}
	second := p.sorts[min(1, len(p.sorts)-1)]
	if e.guess != "" && second.isLikely && !p.hasDefault && p.sorts[0].returns == 0 && e.oneIn(3) {
		return second.sort
	}
	// Another sort is tried ever more seldom, as the evidence for the fitting ones grows.
	if len(fitting) > 0 && (p.isDeclared || e.guess != "" || !e.oneIn(min(4+fitting[0].returns/40, 16)) || p.hasDefault && !e.oneIn(3)) {
		return fitting[min(e.random.IntN(len(fitting)), e.random.IntN(len(fitting)))].sort
	}
	if len(e.objects) > 0 && e.oneIn(6) {
		return objectOf + sort(choose(e, e.objectClasses))
	}
	likely := choose(e, p.sorts[:min(len(p.sorts), 4)])
	if likely.isLikely && e.oneIn(2) {
		return likely.sort
	}
	best, bestScore := textSort, 0.0
	for i, u := range p.sorts {
		score := e.random.Float64() * (float64(u.returns) + 1 + 3/float64(i+1)) / float64(u.tries+3)
		if score > bestScore {
			best, bestScore = u.sort, score
		}
	}
	return best
}

// replace gives an argument of the last step a value of a sort. An object may need steps of its own before that one.
func (e *Engine) replace(s Script, arg int, wanted sort) Script {
	step, before := s.Last(), s[:len(s)-1]
	class, isObject := wanted.after(objectOf)
	if !isObject {
		return before.then(step.withArg(arg, e.valueOf(wanted, s, step.param(arg))))
	}
	made, exists := e.object(class)
	own := slices.IndexFunc(before, func(other Step) bool { return other.sort == wanted })
	// What seems to be a setter may have changed the hidden state of its object.
	isShared := own >= 0 && (e.oneIn(6) || before.HasSetter() && !e.oneIn(4))
	switch {
	case exists && len(s)+len(made.script) <= longestScript && !isShared:
		joined, offset := before.joined(made.script)
		return joined.then(step.withArg(arg, variable(made.index+offset)))
	case own >= 0:
		return before.then(step.withArg(arg, variable(own)))
	}
	return s
}

// isFit reports whether a script is worth running: safe, one that a file can hold, and with no number that would be taken for a huge size.
func (s Script) isFit() bool {
	target := s.Last().Target
	if target.function != nil {
		return target.space.Contains(s.Last().leaves())
	}
	fit := s.IsCallable()
	for _, step := range s {
		leaves := step.leaves()
		isTyped := step.Target.space.IsDeclared()
		fit = fit && (!isTyped || step.Target.space.Contains(leaves))
		generate.Walk(leaves, func(v value.Value) {
			text, _ := v.(string)
			size, _ := value.Float(v)
			_, isFloat := v.(float64)
			isSafe := isTyped || !(math.Abs(size) > step.Target.largest) || isFloat && step.Target.crashes == 0
			fit = fit && utf8.ValidString(text) && isSafe
		})
	}
	return fit
}
