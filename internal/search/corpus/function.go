package corpus

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/runtime"
)

// foundBy ends the `source` of a case that Diff wrote.
const foundBy = ", found by zsdl corpus diff"

func isFound(inv *spec.Invariant) bool { return strings.HasSuffix(inv.Text("source"), foundBy) }

// function is one of the spec's functions, with its cases.
type function struct {
	name  string
	cases []*spec.Invariant
	space types.Space
	// mistakes are those in its declared types.
	mistakes types.Problems
	// tolerance is the largest that a case allows.
	tolerance float64
	// calls are the arguments of ordinary invariants. chain is set if those are no plain calls.
	calls []generate.Args
	chain *chain
}

func newFunction(s *spec.Spec, name string) *function {
	f := &function{name: name}
	if f.space, f.mistakes = types.OfFunction(s.Document, name); f.mistakes != nil {
		f.space = types.Space{}
	}
	return f
}

// functionsOf returns the functions that have cases, then the others that the spec declares.
func functionsOf(s *spec.Spec) []*function {
	var all []*function
	named := map[string]*function{}
	add := func(name string) *function {
		if named[name] == nil {
			named[name] = newFunction(s, name)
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
	return all
}

// comparesValues is false where the cases say only that inputs are accepted:
// their author does not expect the values to be alike.
func (f *function) comparesValues() bool {
	has := func(kind outcome.Kind) bool {
		return slices.ContainsFunc(f.cases, func(inv *spec.Invariant) bool { return outcome.Of(inv).Kind == kind })
	}
	return !has(outcome.Accepts) || has(outcome.Returns)
}

// examples returns what inputs are made from, or says why there is nothing. It
// leaves out what earlier searches found, so that a seed gives the same inputs after they are written.
func (f *function) examples() ([]generate.Args, error) {
	examples, found := slices.Clone(f.calls), []generate.Args(nil)
	for _, inv := range f.cases {
		switch {
		case outcome.SkipReason(inv, "") != "":
		case isFound(inv):
			found = append(found, outcome.Args(inv))
		default:
			examples = append(examples, outcome.Args(inv))
		}
	}
	if f.space.IsDeclared() {
		if simplest, ok := generate.Simplest(f.space); ok {
			examples = append(examples, simplest)
		}
	}
	switch {
	case examples != nil:
		return examples, nil
	case found != nil:
		return found, nil
	case f.cases != nil:
		return nil, errors.New("every case of it is skipped")
	case f.space.IsDeclared():
		return nil, errors.New("no input was found that has its types and meets `requires`; give it a case to start from")
	}
	return nil, errors.New("it has neither `outcome` cases nor typed `params` under `functions`")
}

// ask puts inputs to a library.
func (f *function) ask(ctx context.Context, l *library, batch []generate.Args) ([]runtime.Answer, error) {
	if f.chain != nil {
		return l.explorer.Observe(ctx, f.chain.withEach(batch))
	}
	questions := make([]runtime.Question, len(batch))
	for i, args := range batch {
		questions[i] = runtime.Question{Function: f.name, Args: args}
	}
	return l.Ask(ctx, questions)
}

// show writes the call that an answer is to.
func (f *function) show(args generate.Args, answer runtime.Answer) string {
	if f.chain != nil && answer.Evidence != nil && answer.Evidence.Call != "" {
		return answer.Evidence.Call
	}
	return outcome.Call(f.name, args)
}
