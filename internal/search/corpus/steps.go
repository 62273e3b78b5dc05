package corpus

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/parity"
)

// StepsDisagreement is one that only steps can state. A case holds the result of one call, and no object or changed argument.
type StepsDisagreement struct {
	Implementation string
	parity.Example
}

// sharesLanguage reports whether steps mean the same to a library as to the oracle, objects included.
func (s Suite) sharesLanguage(l spec.Library) bool {
	return l.Backend.ShowsCode && l.Backend.Driver == s.Spec.Library.Backend.Driver
}

// searchesSteps reports whether all that the spec's ordinary invariants use is searched, and not only its functions of data.
func (s Suite) searchesSteps(options DiffOptions) bool {
	return s.takesCalls(options) && !options.AcceptsOnly && slices.ContainsFunc(s.Spec.Implementations, s.sharesLanguage)
}

// compareSteps has parity look for what the search of the cases cannot see, and returns the names that it compared.
func (s Suite) compareSteps(ctx context.Context, compared []string, libraries []*library, options DiffOptions, d *Diff) ([]string, error) {
	const timeForCases = 4 * time.Second
	var names []string
	for _, l := range libraries[1:] {
		own := s.declared(l)
		search := parity.Options{
			Original: libraries[0].job, Port: l.job, Run: runtime.Options{Timeout: s.Timeout}, Seed: options.Seed,
			Functions: options.Functions, Time: options.Time / 4, Beside: &parity.Corpus{Compared: compared},
		}
		if s.searchesSteps(options) {
			// A method's inputs are spread over many objects and sequences, so it gets more than a function does.
			search.Beside.Inputs = min(8*options.Inputs, max(options.Inputs, 10_000))
		} else {
			// Steps would go around a binding.
			search.Functions = slices.DeleteFunc(slices.Clone(compared), func(name string) bool {
				return isBound(own, name) || isBound(s.Spec.Library, name)
			})
			search.Time = min(search.Time, timeForCases)
		}
		if !s.sharesLanguage(own) || options.AcceptsOnly || len(search.Functions) == 0 && !s.searchesSteps(options) {
			continue
		}
		found, err := parity.Run(ctx, search)
		if err != nil {
			return nil, err
		}
		names = append(names, d.addVerdicts(found, l, compared)...)
	}
	return names, nil
}

// addVerdicts returns the names that were compared.
func (d *Diff) addVerdicts(found *parity.Report, l *library, compared []string) (names []string) {
	for _, verdict := range found.Names {
		if verdict.Status != parity.NotCompared {
			names = append(names, verdict.Name)
		} else if !slices.Contains(compared, verdict.Name) {
			d.leaveOut(verdict.Name, verdict.Reason)
		}
		for _, example := range verdict.Examples {
			// Independent libraries each have their own exceptions, so that is no finding.
			if example.IsOfClass {
				d.Notes = append(d.Notes, fmt.Sprintf("%s: where the oracle %s, %s %s", verdict.Name, example.Original, l, example.Port))
			} else if verdict.Status == parity.Differs || !slices.Contains(compared, verdict.Name) {
				d.OfSteps = append(d.OfSteps, StepsDisagreement{l.label, example})
			}
		}
	}
	return names
}

func isBound(l spec.Library, function string) bool {
	_, has := l.Bindings[function]
	return has
}
