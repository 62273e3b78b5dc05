package corpus

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/search/corpus/inputs"
)

// foundBy ends the `source` of a case that Diff wrote.
const foundBy = ", found by zsdl corpus diff"

func isFound(inv *spec.Invariant) bool { return strings.HasSuffix(inv.Text("source"), foundBy) }

// function is one of the spec's functions, with its cases.
type function struct {
	name  string
	cases []*spec.Invariant
	space inputs.Space
	// tolerance is the largest that a case allows.
	tolerance float64
}

// functionsOf returns the functions that have cases, then those whose every
// parameter has a declared type.
func functionsOf(s *spec.Spec) []*function {
	var all []*function
	named := map[string]*function{}
	add := func(name string) *function {
		if named[name] == nil {
			named[name] = &function{name: name, space: inputs.SpaceOf(s.Parameters(name))}
			all = append(all, named[name])
		}
		return named[name]
	}
	for _, inv := range Cases(s) {
		f := add(inv.Text("function"))
		f.cases, f.tolerance = append(f.cases, inv), max(f.tolerance, inv.Number("tolerance"))
	}
	for _, declared := range spec.Functions(s) {
		add(declared.Name)
	}
	return slices.DeleteFunc(all, func(f *function) bool {
		_, isDeclared := f.space.Simplest()
		return len(f.cases) == 0 && !isDeclared
	})
}

// comparesValues is false where the cases say only that inputs are accepted:
// their author does not expect the values to be alike.
func (f *function) comparesValues() bool {
	has := func(kind outcome.Kind) bool {
		return slices.ContainsFunc(f.cases, func(inv *spec.Invariant) bool { return outcome.Of(inv).Kind == kind })
	}
	return !has(outcome.Accepts) || has(outcome.Returns)
}

// examples returns what inputs are made from. It leaves out what earlier
// searches found, so that a seed gives the same inputs after they are written.
func (f *function) examples() []inputs.Args {
	var examples, found []inputs.Args
	for _, inv := range f.cases {
		switch {
		case outcome.SkipReason(inv, "") != "":
		case isFound(inv):
			found = append(found, outcome.Args(inv))
		default:
			examples = append(examples, outcome.Args(inv))
		}
	}
	if simplest, isDeclared := f.space.Simplest(); isDeclared {
		examples = append(examples, simplest)
	}
	if examples == nil {
		return found
	}
	return examples
}
