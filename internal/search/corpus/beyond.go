package corpus

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/parity"
)

// StepsDisagreement is one that only steps can state: a case holds a result, and not what became of the arguments.
type StepsDisagreement struct {
	Implementation string
	parity.Example
}

// beyondCases has parity compare, between libraries of one language, what an `outcome` leaves out.
func (s Suite) beyondCases(ctx context.Context, functions []*function, libraries []*library, options DiffOptions, d *Diff) error {
	const longest = 4 * time.Second
	oracle := libraries[0]
	for _, l := range libraries[1:] {
		own := s.declared(l)
		var names []string
		for _, f := range functions {
			if !isRearranged(own, f.name) && !isRearranged(s.Spec.Library, f.name) && f.chain == nil {
				names = append(names, f.name)
			}
		}
		if names == nil || options.AcceptsOnly || !reach.CanFollow(own.Backend) || own.Backend.Driver != s.Spec.Library.Backend.Driver {
			continue
		}
		found, err := parity.Run(ctx, parity.Options{
			Original: oracle.job, Port: l.job, Run: runtime.Options{Timeout: s.Timeout}, Functions: names, Seed: options.Seed,
			Time: min(options.Time/4, longest), BeyondCases: true,
		})
		if err != nil {
			return err
		}
		for _, verdict := range found.With(parity.Differs) {
			for _, example := range verdict.Examples {
				// Independent libraries each have their own exceptions, so that is no finding.
				if example.IsOfClass {
					d.Notes = append(d.Notes, fmt.Sprintf("%s: where the oracle %s, %s %s", verdict.Name, example.Original, l, example.Port))
				} else {
					d.OfSteps = append(d.OfSteps, StepsDisagreement{l.label, example})
				}
			}
		}
	}
	return nil
}

// isRearranged reports whether a library takes a function's cases through a binding, which steps would go around.
func isRearranged(l spec.Library, function string) bool {
	_, isBound := l.Bindings[function]
	return isBound
}

// dropEchoes leaves out each disagreement that another shows without some of its keywords.
func dropEchoes(all []*Disagreement) []*Disagreement {
	endsAlike := func(a, b Reply) bool { return a.Other.Kind == b.Other.Kind }
	isEcho := func(d *Disagreement) bool {
		return slices.ContainsFunc(all, func(plain *Disagreement) bool {
			isAlike := plain.Function == d.Function && plain.Kwargs.Len() < d.Kwargs.Len() && traitsOf(plain.Args) == traitsOf(d.Args) &&
				plain.Required.Admits(d.Required, 0) && slices.EqualFunc(plain.Replies, d.Replies, endsAlike)
			for keyword := range plain.Kwargs.All() {
				isAlike = isAlike && d.Kwargs.Has(keyword)
			}
			return isAlike
		})
	}
	return slices.DeleteFunc(slices.Clone(all), isEcho)
}
