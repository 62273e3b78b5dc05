package synth

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// The last markers of a model tend to be variations on those written beside
// them. So the inputs of those are varied, with fragments that keep an input well-formed.

// fragment is a stretch that an accepted text can do without, and the byte before it.
type fragment struct {
	after byte
	text  string
}

// learnFragments finds those of an accepted input. Common ones are found often, and so are used often.
func (w *worker) learnFragments(in domain.Input) {
	const longest = 8
	limit := w.found.cost() + runsPerExpansion/10
	for _, place := range w.Domain.Places(in) {
		text := in.At(place).Text
		for start := 1; start < len(text) && !w.overBudget(limit); start++ {
			for end := start + 1; end <= min(start+longest, len(text)); end++ {
				if w.count(w.runner.Run(in.WithText(place, text[:start]+text[end:]))).Ending == trace.Accepted {
					w.found.fragments = append(w.found.fragments, fragment{text[start-1], text[start:end]})
					break
				}
			}
		}
	}
}

// withFragment adds a fragment to a text, after such a byte as it stood after.
func (w *worker) withFragment(text string) string {
	const tries = 20
	for range min(tries, len(text), len(w.fragments)) {
		at, p := w.random.IntN(len(text))+1, pick(w, w.fragments)
		before := text[at-1]
		if before == p.after || isAlphanumeric(rune(before)) && isAlphanumeric(rune(p.after)) {
			return text[:at] + p.text + text[at:]
		}
	}
	return text
}

// embellish tries an input with a few fragments added.
func (w *worker) embellish(in domain.Input) {
	places := w.Domain.Places(in)
	for range min(1+w.random.IntN(2), len(places)) {
		place := pick(w, places)
		if w.Domain.At(in, place).IsText() {
			in = in.WithText(place, w.withFragment(in.At(place).Text))
		}
	}
	w.try(in, anywhere)
}

// findNearby gathers the inputs of the markers that stand closest to each open one.
func (s *search) findNearby() {
	const each, guardLines = 24, 3
	passed := slices.DeleteFunc(slices.Clone(s.oracle.Markers), func(m model.Marker) bool { return s.shortest[m.Name] == nil })
	s.nearby, s.guards = nil, map[int32]bool{}
	for _, open := range s.oracle.Markers {
		if !s.isOpen(open.Name) {
			continue
		}
		for above := range guardLines {
			s.guards[int32(open.Line-above)] = true
		}
		apart := func(m model.Marker) int { return max(m.Line-open.Line, open.Line-m.Line) }
		slices.SortStableFunc(passed, func(a, b model.Marker) int { return cmp.Compare(apart(a), apart(b)) })
		for _, near := range passed[:min(len(passed), each)] {
			s.nearby = append(s.nearby, s.shortest[near.Name])
		}
	}
}
