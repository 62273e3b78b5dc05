package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// mutate edits the data in a step's arguments. It seldom lets a value change its sort.
func (e *Engine) mutate(step Step) Step {
	old := step.leaves()
	var other generate.Args
	if len(step.Target.Pool) > 0 {
		other = choose(e, step.Target.Pool).Script.Last().leaves()
	}
	examples := step.Target.examples
	if len(examples) > 0 && (other == nil || e.oneIn(3)) {
		other = choose(e, examples).Last().leaves()
	}
	edited, _ := step.withInput(step.Target.generator.Mutate(old, other))
	return edited
}

// withInput gives a step other data. A value of another sort is not taken, unless the spec says what the target takes.
func (s Step) withInput(input generate.Args) (_ Step, keepsSorts bool) {
	if s.Target.function != nil {
		return s.Target.callWith(input).Last(), true
	}
	if len(input) != len(s.leaves()) {
		return s, false
	}
	keepsSorts = true
	edited := s.withLeaves(func(v value.Value) value.Value {
		changed := input[0]
		input = input[1:]
		before, after := sortOfData(v), sortOfData(changed)
		if before.admits(after) || after.admits(before) || s.Target.isTyped() {
			return changed
		}
		keepsSorts = false
		return v
	})
	return edited, keepsSorts
}

// edit makes one change to a script.
func (e *Engine) edit(s Script) Script {
	last, index := s.Last(), len(s)-1
	if len(s) > 1 && (len(last.Target.params) == 0 || e.oneIn(3)) {
		index = e.random.IntN(len(s) - 1)
	}
	switch {
	case len(last.Target.options) > 0 && e.oneIn(8):
		return e.withOption(s, choose(e, last.Target.options))
	case last.Target.generator.Words.HasPatterns() && e.oneIn(8):
		return e.withSample(s, false)
	case last.Receiver != none && e.oneIn(8) && len(last.uses()) == 1:
		made, exists := e.object(last.Target.Class)
		last.Receiver = made.index
		if exists {
			return made.script.then(last)
		}
	case last.Receiver != none && e.oneIn(8) && len(s) < longestScript && e.mayChange(last.Target.Class):
		return e.withMethod(s[:len(s)-1], last.Target.Class, last.Receiver).then(last)
	case s[index].sort == noneSort && s[index].Receiver == none && index < len(s)-1 && len(s) < longestScript && e.oneIn(3):
		// A function that returns nothing has an effect, which may add up.
		return s[:len(s)-1].then(e.mutate(s[index])).then(last)
	case index < len(s)-1 && e.oneIn(10):
		return s.without(index)
	}
	// The constants that matter to a method often come from an earlier call's arguments.
	words := s[index].Target.generator.Words
	if e.oneIn(2) {
		s[index].Target.generator.Words = last.Target.generator.Words
	}
	head := e.editLast(s[:index+1])
	s[index].Target.generator.Words = words
	added := len(head) - index - 1
	for _, step := range s[index+1:] {
		head = head.then(step.renumbered(func(i int) int {
			if i >= index {
				return i + added
			}
			return i
		}))
	}
	return head
}

func (e *Engine) editLast(s Script) Script {
	step := s.Last()
	if step.Target.isTyped() || step.IsAssignment() {
		return s.with(len(s)-1, e.mutate(step))
	}
	if len(step.Args) == 0 || e.oneIn(6) {
		return e.widen(s)
	}
	arg := e.random.IntN(len(step.Args))
	narrower, isOptional := step.without(arg)
	switch p := step.param(arg); {
	case isOptional && e.oneIn(10):
		return s.with(len(s)-1, narrower)
	case p != nil && (e.oneIn(4) || len(step.leaves()) == 0):
		return e.replace(s, arg, e.sortFor(p))
	}
	return s.with(len(s)-1, e.mutate(step))
}

// without leaves out an argument, if that is optional and no later one depends on its place.
func (s Step) without(index int) (Step, bool) {
	p := s.param(index)
	isNeeded := s.Args[index].Kind != syntax.Keyword && index+1 < len(s.Args) && s.Args[index+1].Kind != syntax.Keyword
	if p == nil || !p.IsOptional || isNeeded {
		return s, false
	}
	s.Args = slices.Delete(slices.Clone(s.Args), index, index+1)
	return s, true
}
