package synth

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// join puts an accepted input beside another, which is how conditions on two
// statements at once, such as redefinitions, are reached.
func (w *worker) join() {
	added := w.validEntry()
	base, isValid := w.anyInput(), w.random.IntN(2) == 0
	if isValid {
		base = w.validEntry().input
	} else if len(w.frontier) > 0 && w.random.IntN(2) == 0 {
		base = pick(w, w.frontier).input
	}
	arg := w.random.IntN(len(w.Domain.Params))
	switch param := w.Domain.Params[arg]; {
	case param.IsList:
		w.try(base.WithItems(arg, slices.Concat(base[arg], added.input[arg])), anywhere)
	case param.Kind == domain.Tree:
		w.try(w.mutated(base, added.input), anywhere)
	case !param.IsText():
		w.try(base.WithItems(arg, added.input[arg]), anywhere)
	case isValid && (len(w.joints) == 0 || w.random.IntN(4) == 0):
		w.testJoint(base, added, domain.Place{Arg: arg})
	default:
		joint := w.word()
		if len(w.joints) > 0 && w.random.IntN(4) > 0 {
			joint = pick(w, w.joints)
		}
		parts := w.among(strings.Split(base[arg][0].Text, joint), added.input[arg][0].Text)
		w.try(base.WithText(domain.Place{Arg: arg}, strings.Join(parts, joint)), anywhere)
	}
}

// validEntry picks an accepted entry, most often a short one.
func (w *worker) validEntry() *entry {
	rank := w.random.Float64()
	return w.valid[int(rank*rank*float64(len(w.valid)))]
}

// among puts a text after the parts, between them, or in the place of one.
func (w *worker) among(parts []string, text string) []string {
	switch at := w.random.IntN(len(parts)); w.random.IntN(4) {
	case 0:
		return slices.Insert(parts, at, text)
	case 1:
		if len(parts) > 1 {
			return slices.Replace(parts, at, at+1, text)
		}
	}
	return append(parts, text)
}

// testJoint learns what separates statements: a word after which an accepted
// input still does what it was kept for.
func (w *worker) testJoint(base domain.Input, added *entry, place domain.Place) {
	const substantial = 3
	first, joint, second := base.At(place).Text, w.word(), added.input.At(place).Text
	w.try(base.WithText(place, first+joint+second), anywhere)
	if len(first) < substantial || len(second) < substantial || !w.shows(added.features) {
		return
	}
	// The word must also be needed.
	w.try(base.WithText(place, first+second), anywhere)
	if !w.shows(added.features) {
		w.found.joints = append(w.found.joints, joint)
	}
}
