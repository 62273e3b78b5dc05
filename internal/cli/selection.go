package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/suggest"
)

// selection is the flags that choose invariants. An invariant must satisfy each
// kind of flag that is given.
type selection struct {
	Filter   string   `placeholder:"TEXT" help:"Only ids that contain TEXT; if none does, the category of that name."`
	ID       []string `placeholder:"ID" sep:"none" help:"Only this invariant. Repeatable."`
	Category []string `placeholder:"NAME" sep:"none" help:"Only this category. Repeatable."`
}

// matcher reports whether an invariant is chosen.
type matcher func(*spec.Spec, *spec.Invariant) bool

func (s *selection) selectsAll() bool { return s.Filter == "" && len(s.ID)+len(s.Category) == 0 }

// resolve reads the flags against all the specs of a run. Each must match
// something, so that a misspelt one cannot end in a green run.
func (s *selection) resolve(specs []*spec.Spec) (matcher, error) {
	ids, idErr := matchIDs(specs, s.ID)
	filter, filterErr := matchFilter(specs, s.Filter)
	errs := []error{idErr, filterErr}
	for _, name := range s.Category {
		if !matchesAny(specs, inCategory(name)) {
			errs = append(errs, unknownName("category", name, categoriesOf(specs)))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	chosen := func(sp *spec.Spec, inv *spec.Invariant) bool {
		return (len(s.ID) == 0 || ids[inv]) && (len(s.Category) == 0 || slices.Contains(s.Category, inv.Category)) && filter(sp, inv)
	}
	if !matchesAny(specs, chosen) {
		return nil, errors.New("no invariant matches all of --filter, --id and --category as given")
	}
	return chosen, nil
}

// matchIDs takes an id in any of its forms; within a spec, an exact one wins.
func matchIDs(specs []*spec.Spec, wanted []string) (map[*spec.Invariant]bool, error) {
	chosen := map[*spec.Invariant]bool{}
	var errs []error
	for _, id := range wanted {
		found := false
		for _, s := range specs {
			exact := slices.ContainsFunc(s.Invariants, func(inv *spec.Invariant) bool { return inv.ID == id })
			for _, inv := range s.Invariants {
				if inv.ID == id || !exact && slices.Contains(s.OtherIDs(inv), id) {
					chosen[inv], found = true, true
				}
			}
		}
		if !found {
			errs = append(errs, fmt.Errorf("no invariant has the id `%s`%s", id, didYouMean(id, idsOf(specs), "; --list shows the ids")))
		}
	}
	return chosen, errors.Join(errs...)
}

func matchFilter(specs []*spec.Spec, text string) (matcher, error) {
	contains := func(id string) bool { return strings.Contains(id, text) }
	for _, reading := range []matcher{
		func(_ *spec.Spec, inv *spec.Invariant) bool { return contains(inv.ID) },
		inCategory(text),
		func(s *spec.Spec, inv *spec.Invariant) bool { return slices.ContainsFunc(s.OtherIDs(inv), contains) },
	} {
		if text == "" || matchesAny(specs, reading) {
			return reading, nil
		}
	}
	return nil, fmt.Errorf("no id contains `%s`, and no category has that name%s", text, didYouMean(text, categoriesOf(specs), "; --list shows the ids"))
}

func inCategory(name string) matcher {
	return func(_ *spec.Spec, inv *spec.Invariant) bool { return inv.Category == name }
}

func matchesAny(specs []*spec.Spec, matches matcher) bool {
	return slices.ContainsFunc(specs, func(s *spec.Spec) bool {
		return slices.ContainsFunc(s.Invariants, func(inv *spec.Invariant) bool { return matches(s, inv) })
	})
}

func idsOf(specs []*spec.Spec) []string {
	return distinct(specs, func(inv *spec.Invariant) string { return inv.ID })
}

func categoriesOf(specs []*spec.Spec) []string {
	return distinct(specs, func(inv *spec.Invariant) string { return inv.Category })
}

func distinct(specs []*spec.Spec, name func(*spec.Invariant) string) []string {
	var names []string
	for _, s := range specs {
		for _, inv := range s.Invariants {
			names = append(names, name(inv))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func unknownName(what, name string, known []string) error {
	otherwise := ""
	if len(known) > 0 {
		otherwise = "; choose from " + listed(known)
	}
	return fmt.Errorf("there is no %s `%s`%s", what, name, didYouMean(name, known, otherwise))
}

func didYouMean(name string, known []string, otherwise string) string {
	if meant, ok := suggest.Closest(name, known); ok {
		return "; did you mean `" + meant + "`?"
	}
	return otherwise
}

// shard is one share of a run's specs. Its zero value is all of them.
type shard struct {
	number, count int
}

// UnmarshalText reads "I/N".
func (s *shard) UnmarshalText(text []byte) error {
	number, count, _ := strings.Cut(string(text), "/")
	s.number, _ = strconv.Atoi(number)
	s.count, _ = strconv.Atoi(count)
	if s.number < 1 || s.number > s.count {
		return fmt.Errorf("expected I/N with I from 1 to N, such as 2/4, and got %q", text)
	}
	return nil
}

// of deals the specs out in order of path, so that every machine of a CI matrix
// agrees on the shares, however its shell ordered the arguments.
func (s shard) of(specs []*chosenSpec) ([]*chosenSpec, error) {
	if s.count == 0 || len(specs) == 0 {
		return specs, nil
	}
	sorted := slices.SortedFunc(slices.Values(specs), func(a, b *chosenSpec) int {
		return strings.Compare(filepath.ToSlash(a.path), filepath.ToSlash(b.path))
	})
	var share []*chosenSpec
	for i := s.number - 1; i < len(sorted); i += min(s.count, len(sorted)) {
		share = append(share, sorted[i])
	}
	if share == nil {
		return nil, fmt.Errorf("shard %d/%d is empty: there are fewer specs (%d) than shards", s.number, s.count, len(specs))
	}
	return share, nil
}
