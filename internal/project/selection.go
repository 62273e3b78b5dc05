package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Selection chooses invariants. An invariant must match every field that is set.
type Selection struct {
	// Filter is a substring of an id, or if no id contains it, a category.
	Filter       string
	ID, Category []string
}

// matcher reports whether an invariant is chosen.
type matcher func(*spec.Spec, *spec.Invariant) bool

func (s *Selection) selectsAll() bool { return s.Filter == "" && len(s.ID)+len(s.Category) == 0 }

// resolve returns the matcher for the selection. Each flag must match something in specs, so that a misspelt one cannot
// give a passing run.
func (s *Selection) resolve(specs []*spec.Spec) (matcher, error) {
	ids, idErr := matchIDs(specs, s.ID)
	filter, filterErr := matchFilter(specs, s.Filter)
	errs := []error{idErr, filterErr}
	for _, name := range s.Category {
		if !matchesAny(specs, inCategory(name)) {
			errs = append(errs, phrase.Unknown("category", name, Categories(specs)))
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

// matchIDs finds the invariants with the wanted ids. Within a spec, an exact id takes precedence over the forms in
// OtherIDs.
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
			errs = append(errs, fmt.Errorf("no invariant has the id `%s`%s", id, phrase.DidYouMean(id, IDs(specs), "; --list shows the ids")))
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
	return nil, fmt.Errorf("no id contains `%s`, and no category has that name%s", text,
		phrase.DidYouMean(text, Categories(specs), "; --list shows the ids"))
}

func inCategory(name string) matcher {
	return func(_ *spec.Spec, inv *spec.Invariant) bool { return inv.Category == name }
}

func matchesAny(specs []*spec.Spec, matches matcher) bool {
	return slices.ContainsFunc(specs, func(s *spec.Spec) bool {
		return slices.ContainsFunc(s.Invariants, func(inv *spec.Invariant) bool { return matches(s, inv) })
	})
}

// IDs returns the ids of the specs, sorted.
func IDs(specs []*spec.Spec) []string {
	return distinct(specs, func(inv *spec.Invariant) string { return inv.ID })
}

// Categories returns the categories of the specs, sorted.
func Categories(specs []*spec.Spec) []string {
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

// Shard is one share of a run's specs. Its zero value is all of them.
type Shard struct {
	number, count int
}

// UnmarshalText reads "I/N".
func (s *Shard) UnmarshalText(text []byte) error {
	number, count, _ := strings.Cut(string(text), "/")
	s.number, _ = strconv.Atoi(number)
	s.count, _ = strconv.Atoi(count)
	if s.number < 1 || s.number > s.count {
		return fmt.Errorf("expected I/N with I from 1 to N, such as 2/4, and got %q", text)
	}
	return nil
}

// of returns the shard's specs. They are sorted by path first, so that all the machines of a CI matrix agree, whatever
// order their shells gave the arguments.
func (s Shard) of(specs []*Chosen) ([]*Chosen, error) {
	if s.count == 0 || len(specs) == 0 {
		return specs, nil
	}
	sorted := slices.SortedFunc(slices.Values(specs), func(a, b *Chosen) int {
		return strings.Compare(filepath.ToSlash(a.Path), filepath.ToSlash(b.Path))
	})
	var share []*Chosen
	for i := s.number - 1; i < len(sorted); i += min(s.count, len(sorted)) {
		share = append(share, sorted[i])
	}
	if share == nil {
		return nil, fmt.Errorf("shard %d/%d is empty: there are fewer specs (%d) than shards", s.number, s.count, len(specs))
	}
	return share, nil
}
