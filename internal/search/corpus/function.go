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
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// foundBy ends the `source` of a case that Diff wrote.
const foundBy = ", found by zsdl corpus diff"

func isFound(inv *spec.Invariant) bool { return strings.HasSuffix(inv.Text("source"), foundBy) }

// function is one of the spec's functions, with its cases.
type function struct {
	name  string
	cases []*spec.Invariant
	space types.Space
	// keywords name the last arguments of each input. Cases with other keywords are another function.
	keywords []string
	// tolerance is the least that any of its cases allows.
	tolerance float64
	// calls are the inputs that ordinary invariants give it.
	calls []generate.Args
}

// functionsOf returns the functions that have cases, then the others that the spec declares.
func functionsOf(s *spec.Spec) []*function {
	var all []*function
	byShape, hasCases := map[string]*function{}, map[string]bool{}
	for _, inv := range Cases(s) {
		name, shape := inv.Text("function"), callOf(inv).shape()
		f := byShape[shape]
		if f == nil {
			f = newFunction(s, name)
			f.takeKeywords(callOf(inv))
			f.tolerance = inv.Number("tolerance")
			all, byShape[shape], hasCases[name] = append(all, f), f, true
		}
		f.cases, f.tolerance = append(f.cases, inv), min(f.tolerance, inv.Number("tolerance"))
	}
	for _, declared := range spec.Functions(s) {
		if !hasCases[declared.Name] {
			all = append(all, newFunction(s, declared.Name))
		}
	}
	return all
}

// newFunction takes parameters that are not all types for prose, which bounds nothing.
func newFunction(s *spec.Spec, name string) *function {
	if space, mistakes := types.OfFunction(s.Document, name); mistakes == nil {
		return &function{name: name, space: space}
	}
	return &function{name: name}
}

func (f *function) takeKeywords(c call) {
	f.keywords = c.keywords()
	if f.keywords != nil {
		f.space = f.space.WithKeywords(len(c.args), f.keywords)
	}
}

// split undoes call.input.
func (f *function) split(input generate.Args) (args generate.Args, kwargs *value.Map) {
	if f.keywords == nil {
		return input, nil
	}
	args, kwargs = input[:len(input)-len(f.keywords)], value.NewMap()
	for i, keyword := range f.keywords {
		kwargs.Set(keyword, input[len(args)+i])
	}
	return args, kwargs
}

// comparesValues is false where the cases say only that inputs are accepted:
// their author does not expect the values to be alike.
func (f *function) comparesValues() bool {
	has := func(kind outcome.Kind) bool {
		return slices.ContainsFunc(f.cases, func(inv *spec.Invariant) bool { return outcome.Of(inv).Kind == kind })
	}
	return !has(outcome.Accepts) || has(outcome.Returns) || has(outcome.AnyOf)
}

func (f *function) hasExamples() bool { return f.cases != nil || f.space.IsDeclared() }

// examples returns what inputs are made from, or says why there is nothing. It
// leaves out what earlier searches found, so that a seed gives the same inputs after they are written.
func (f *function) examples() ([]generate.Args, error) {
	if slices.ContainsFunc(f.cases, func(inv *spec.Invariant) bool { return inv.Has("printed") }) {
		return nil, errors.New("its inputs go through a `printer`, which only `zsdl synth` runs")
	}
	examples, found := slices.Clone(f.calls), []generate.Args(nil)
	for _, inv := range f.cases {
		switch {
		case outcome.SkipReason(inv, "") != "":
		case isFound(inv):
			found = append(found, callOf(inv).input())
		default:
			examples = append(examples, callOf(inv).input())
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
		return nil, errors.New("no input was found that has its types and meets any `requires`; give it a case to start from")
	}
	return nil, errors.New("it has neither `outcome` cases nor typed `params` under `functions`")
}

func (f *function) question(input generate.Args) runtime.Question {
	args, kwargs := f.split(input)
	q := runtime.Question{Function: f.name, Args: args}
	if kwargs != nil {
		q.Kwargs = kwargs
	}
	return q
}

// ask puts inputs to a library.
func (f *function) ask(ctx context.Context, l *library, batch []generate.Args) ([]runtime.Answer, error) {
	questions := make([]runtime.Question, len(batch))
	for i, input := range batch {
		questions[i] = f.question(input)
	}
	return l.Ask(ctx, questions)
}

// show writes the call with an input.
func (f *function) show(input generate.Args) string {
	args, kwargs := f.split(input)
	shown := value.Strings(value.ListOf(args, outcome.Brief))
	for keyword, v := range kwargs.All() {
		shown = append(shown, keyword+"="+outcome.Brief(v))
	}
	return f.name + "(" + strings.Join(shown, ", ") + ")"
}
