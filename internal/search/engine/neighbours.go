package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
)

// neighbours hands out the inputs that are one telling edit away from some scripts. It takes from a few scripts in turn.
// Each gives its likeliest neighbours first, and so makes way after a while for one that waits.
type neighbours struct {
	waiting []Script
	current []neighbourhood
	turns   int
}

// neighbourhood is a script, and the inputs for it that are still to be tried.
type neighbourhood struct {
	script Script
	inputs []generate.Args
}

func (n *neighbours) isEmpty() bool { return len(n.waiting)+len(n.current) == 0 }

// next returns nil now and then. There must be some script.
func (n *neighbours) next(generator *generate.Generator) Script {
	const atOnce, turnsToAdd, turnsToStay = 8, 20, 200
	n.turns++
	if len(n.waiting) > 0 && len(n.current) == atOnce && n.turns%turnsToStay == 0 {
		n.current = n.current[1:]
	}
	// Listing a script's neighbours takes as long as many calls.
	if len(n.waiting) > 0 && len(n.current) < atOnce && (len(n.current) == 0 || n.turns%turnsToAdd == 0) {
		n.current = append(n.current, neighbourhood{n.waiting[0], generator.Neighbours(n.waiting[0].input())})
		n.waiting = n.waiting[1:]
	}
	i := n.turns % len(n.current)
	near := &n.current[i]
	for len(near.inputs) > 0 {
		s, keepsSorts := near.script.withInput(near.inputs[0])
		near.inputs = near.inputs[1:]
		if keepsSorts {
			return s
		}
	}
	n.current = slices.Delete(n.current, i, i+1)
	return nil
}

// firstEdited is the first step whose data belongs to a script's input. Types that a spec declares are for the last step alone.
func (s Script) firstEdited() int {
	if s.Last().Target.isTyped() {
		return len(s) - 1
	}
	return 0
}

// input returns the data of the steps, in order.
func (s Script) input() (input generate.Args) {
	for _, step := range s[s.firstEdited():] {
		input = append(input, step.leaves()...)
	}
	return input
}

// withInput undoes input.
func (s Script) withInput(input generate.Args) (_ Script, keepsSorts bool) {
	s, keepsSorts = slices.Clone(s), true
	for i := s.firstEdited(); i < len(s) && keepsSorts; i++ {
		count := min(len(s[i].leaves()), len(input))
		s[i], keepsSorts = s[i].withInput(input[:count])
		input = input[count:]
	}
	return s, keepsSorts
}
