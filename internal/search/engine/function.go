package engine

import (
	"context"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Function is one of a spec's own functions. It takes data, and each library is asked it through its binding, as for a case.
type Function struct {
	Name  string
	Space types.Space
	// Examples are the inputs from which others are made, and Excluded those that must not be asked.
	Examples, Excluded []generate.Args
	// Inputs is how many to try.
	Inputs   int
	Question func(generate.Args) runtime.Question
}

// AddFunction makes a function the target of the next Search, in the place of any earlier one.
func (e *Engine) AddFunction(f *Function) {
	e.random = newRandom(e.Seed)
	t := newTarget(outline.Name{Symbol: outline.Symbol{Name: f.Name, Kind: outline.Function}, Member: f.Name})
	t.function, t.space, t.IsWanted, t.hasAnswered = f, f.Space, true, true
	t.generator = generate.New(f.Space, e.random)
	e.Targets, e.tried = []*Target{t}, map[uint64]bool{}
	for _, args := range f.Excluded {
		e.tried[hashOf(t.callWith(args).String())] = true
	}
	for i, args := range f.Examples {
		t.generator.Words.Add(args...)
		t.examples = append(t.examples, t.callWith(args))
		// A large corpus is for `verify` to replay, and gets only half of the inputs.
		if i%(1+len(f.Examples)/max(f.Inputs/2, 1)) == 0 {
			t.unasked = append(t.unasked, t.examples[i])
		}
	}
	for _, i := range e.random.Perm(len(t.examples)) {
		t.neighbours.waiting = append(t.neighbours.waiting, t.examples[i])
	}
}

func (t *Target) callWith(args generate.Args) Script {
	step := Step{Target: t, Receiver: none}
	for _, v := range args {
		step.Args = append(step.Args, data(v))
	}
	return Script{step}
}

// Input returns the arguments of a trial of a Function.
func (t *Trial) Input() generate.Args { return append(generate.Args{}, t.Script.Last().leaves()...) }

// ask is look for the scripts of a Function.
func (r *Runner) ask(ctx context.Context, scripts []Script, cover plan.Cover) ([]*Trial, error) {
	trials, questions := make([]*Trial, len(scripts)), make([]runtime.Question, len(scripts))
	for i, s := range scripts {
		trials[i] = &Trial{Script: s}
		questions[i] = s.Last().Target.function.Question(trials[i].Input())
	}
	answers, reached, err := r.AskTraced(ctx, questions, cover)
	if err != nil {
		return nil, err
	}
	for i, t := range trials {
		t.Outcome, t.reached = &answers[i], reached[i]
		t.Features, t.events = CodeFeatures(t.reached)
		switch answers[i].Ending {
		case runtime.Returned:
			result := plan.Seen{Form: plan.WholeForm, Value: answers[i].Value, Opaque: answers[i].Opaque}
			t.Answers = []Answer{{Facts: []Fact{{Seen: result, Subject: variable(0).Text, IsResult: true}}}}
		case runtime.Rejected:
			t.Answers = []Answer{{Raised: &plan.Fault{Message: answers[i].Message}}}
		case runtime.Crashed:
			t.Fault = &plan.Fault{Cause: plan.Crashed, Message: answers[i].Message}
		default:
			t.Fault = &plan.Fault{Cause: plan.Unbound, Message: answers[i].Message}
		}
	}
	return trials, nil
}
