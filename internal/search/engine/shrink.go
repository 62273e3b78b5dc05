package engine

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Holder returns the index of the first of some scripts that still shows what is wanted, or -1.
type Holder func([]Script) (int, error)

// Trim drops the steps and the optional arguments that a script can do without.
func Trim(s Script, holds Holder) (Script, error) {
	for {
		candidates := s.trimmed()
		if len(candidates) == 0 {
			return s, nil
		}
		i, err := holds(candidates)
		if i < 0 || err != nil {
			return s, err
		}
		s = candidates[i]
	}
}

func (s Script) trimmed() (candidates []Script) {
	for i := len(s) - 2; i >= 0; i-- {
		if shorter := s.without(i); shorter != nil {
			candidates = append(candidates, shorter)
		}
	}
	for i, step := range s {
		// An object that another step's could stand for needs no steps of its own.
		earlier := slices.IndexFunc(s[:i], func(other Step) bool { return other.sort == step.sort })
		if earlier >= 0 && s.IsUsed(i) {
			candidates = append(candidates, s.redirected(i, earlier).without(i))
		}
		for j := range step.Args {
			if narrower, isOptional := step.without(j); isOptional {
				candidates = append(candidates, s.with(i, narrower))
			}
		}
	}
	return candidates
}

// redirected has the uses of one result take another.
func (s Script) redirected(from, to int) (changed Script) {
	for _, step := range s {
		changed = append(changed, step.renumbered(func(used int) int {
			if used == from {
				return to
			}
			return used
		}))
	}
	return changed
}

// Shrink is Trim, and also makes the data simpler. With isQuick it only cuts texts and collections.
func Shrink(s Script, isQuick bool, holds Holder) (Script, error) {
	s, err := Trim(s, holds)
	// Equal values shrink together first, since a key is often of no use unless the calls share it.
	for _, together := range []bool{true, false} {
		if err == nil && (len(s) > 1 || !together) {
			s, err = shrinkData(s, isQuick, together, holds)
		}
	}
	if err != nil {
		return s, err
	}
	return Trim(s, holds)
}

func shrinkData(s Script, isQuick, together bool, holds Holder) (Script, error) {
	var values generate.Args
	var places []int
	for _, step := range s {
		for _, v := range step.leaves() {
			place := slices.IndexFunc(values, func(other value.Value) bool { return together && isSameData(v, other) })
			if place < 0 {
				place, values = len(values), append(values, v)
			}
			places = append(places, place)
		}
	}
	fill := func(values generate.Args) (filled Script) {
		next := 0
		for _, step := range s {
			filled = append(filled, step.withLeaves(func(value.Value) value.Value {
				next++
				return values[places[next-1]]
			}))
		}
		return filled
	}
	keepsSorts := func(others generate.Args) bool {
		return slices.EqualFunc(values, others, func(a, b value.Value) bool { return sortOfData(a).admits(sortOfData(b)) })
	}
	least, err := generate.Shrinker{Batch: 12, Quick: isQuick}.Shrink(values, func(candidates []generate.Args) (int, error) {
		var scripts []Script
		var indexes []int
		for i, candidate := range candidates {
			if keepsSorts(candidate) && fill(candidate).keepsToSpec() {
				scripts, indexes = append(scripts, fill(candidate)), append(indexes, i)
			}
		}
		if scripts == nil {
			return -1, nil
		}
		i, err := holds(scripts)
		if i < 0 {
			return i, err
		}
		return indexes[i], err
	})
	return fill(least), err
}

// keepsToSpec reports whether the arguments have the types that the spec declares, and can be written.
func (s Script) keepsToSpec() bool {
	return !slices.ContainsFunc(s, func(step Step) bool {
		return !isWritable(step.leaves()) || step.Target.space.IsDeclared() && !step.Target.space.Contains(step.leaves())
	})
}
