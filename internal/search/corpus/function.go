package corpus

import (
	"context"
	"errors"
	"fmt"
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
	// calls are the arguments of ordinary invariants. chain is set if those are no plain calls.
	calls []generate.Args
	chain *chain
}

// functionsOf returns the functions that have cases, then the others that the spec declares.
func functionsOf(s *spec.Spec) []*function {
	var all []*function
	byShape, hasCases := map[string]*function{}, map[string]bool{}
	for _, inv := range Cases(s) {
		name, shape := inv.Text("function"), shapeOf(inv)
		f := byShape[shape]
		if f == nil {
			f = newFunction(s, name)
			f.takeKeywords(inv)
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

func (f *function) takeKeywords(inv *spec.Invariant) {
	if f.keywords = keywordsOf(inv); f.keywords != nil {
		f.space = f.space.WithKeywords(len(outcome.Args(inv)), f.keywords)
	}
}

// shapeOf is the same for the calls of one function.
func shapeOf(inv *spec.Invariant) string {
	if keywords := keywordsOf(inv); keywords != nil {
		return fmt.Sprint(inv.Text("function"), len(outcome.Args(inv)), keywords)
	}
	return inv.Text("function")
}

func keywordsOf(inv *spec.Invariant) (keywords []string) {
	for keyword := range inv.Map("kwargs").All() {
		keywords = append(keywords, keyword)
	}
	slices.Sort(keywords)
	return keywords
}

// inputOf returns a case's arguments, and then the values of its keywords.
func inputOf(inv *spec.Invariant) generate.Args {
	args := slices.Clip(outcome.Args(inv))
	for _, keyword := range keywordsOf(inv) {
		args = append(args, inv.Map("kwargs").Get(keyword))
	}
	return args
}

// split undoes inputOf.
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
			found = append(found, inputOf(inv))
		default:
			examples = append(examples, inputOf(inv))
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
	for i, input := range batch {
		args, kwargs := f.split(input)
		if questions[i] = (runtime.Question{Function: f.name, Args: args}); kwargs != nil {
			questions[i].Kwargs = kwargs
		}
	}
	return l.Ask(ctx, questions)
}

// show writes the call that an answer is to.
func (f *function) show(input generate.Args, answer runtime.Answer) string {
	if f.chain != nil && answer.Evidence != nil && answer.Evidence.Call != "" {
		return answer.Evidence.Call
	}
	args, kwargs := f.split(input)
	shown := value.Strings(value.ListOf(args, outcome.Brief))
	for keyword, v := range kwargs.All() {
		shown = append(shown, keyword+"="+outcome.Brief(v))
	}
	return f.name + "(" + strings.Join(shown, ", ") + ")"
}
