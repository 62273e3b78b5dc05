package runtime

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/runtime/internal/judge"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

const (
	defaultCases = 200
	// triesPerCase bounds the inputs that a property may discard.
	triesPerCase = 20
)

// runSteps checks invariants of the `steps` kind that are no properties.
func (s *Session) runSteps(ctx context.Context, invariants []*spec.Invariant, report func(int, Result)) error {
	planOne := func(i int) *judge.Check { return s.planner.Script(invariants[i], nil) }
	return carryOut(ctx, s.library, len(invariants), planOne, func(i int, check *judge.Check, seen *plan.Observation) bool {
		result := resultOf(check.Judge(seen), seen.Duration)
		s.repeatFresh(ctx, &result, seen, func(fresh *Session) bool {
			verdict, _ := fresh.try(ctx, invariants[i], nil)
			return verdict.Passed
		})
		report(i, result)
		return false
	})
}

// try runs steps on one input.
func (s *Session) try(ctx context.Context, inv *spec.Invariant, input generate.Args) (verdict judge.Verdict, err error) {
	planOne := func(int) *judge.Check { return s.planner.Script(inv, input) }
	err = carryOut(ctx, s.library, 1, planOne, func(_ int, check *judge.Check, seen *plan.Observation) bool {
		verdict = check.Judge(seen)
		return false
	})
	return verdict, err
}

// runProperties checks invariants with `for_all`.
func (s *Session) runProperties(ctx context.Context, invariants []*spec.Invariant, report func(int, Result)) error {
	for i, inv := range invariants {
		start := time.Now()
		result, err := s.runProperty(ctx, inv)
		if err != nil {
			return err
		}
		result.Duration = time.Since(start)
		report(i, result)
	}
	return nil
}

func (s *Session) runProperty(ctx context.Context, inv *spec.Invariant) (Result, error) {
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(strings.TrimPrefix(inv.ID, s.target.Spec.Name+".")))
	space, wanted := *inv.Script.ForAll, int(inv.Int("cases", defaultCases))
	generator := generate.Seeded(space, seed.Sum64()^s.target.Seed)
	generator.Words = wordsOf(inv)
	held, tried := 0, 0
	for input, ok := generate.Simplest(space); held < wanted && tried < wanted*triesPerCase; input, ok = generator.Random() {
		if !ok {
			return Result{Status: Error, Message: "no input could be made that has the types of `for_all`; loosen them"}, nil
		}
		tried++
		switch verdict, err := s.try(ctx, inv, input); {
		case err != nil:
			return Result{}, err
		case verdict.Passed:
			held++
		case !verdict.Discarded:
			return s.shrink(ctx, inv, input, verdict)
		}
	}
	if held < (wanted+1)/2 {
		const format = "`assume` discarded %d of %d inputs, so next to nothing was checked; narrow the types of `for_all`"
		return Result{Status: Error, Message: fmt.Sprintf(format, tried-held, tried)}, nil
	}
	return Result{Status: Pass, Message: "it holds for " + phrase.Count(held, "input")}, nil
}

// wordsOf returns the literals of the steps, near which mistakes are likely.
func wordsOf(inv *spec.Invariant) *generate.Words {
	words := new(generate.Words)
	for _, statement := range inv.Script.Main.Statements {
		statement.Value.Find(func(t *expr.Term) bool {
			if t.Kind == expr.Literal {
				words.Add(t.Value)
			}
			return false
		})
	}
	return words
}

// shrink returns the failure of the simplest input that it finds within the invariant's time-out.
func (s *Session) shrink(ctx context.Context, inv *spec.Invariant, input generate.Args, failure judge.Verdict) (Result, error) {
	space, deadline := *inv.Script.ForAll, time.Now().Add(inv.Timeout(s.target.Timeout))
	var err error
	input, _ = generate.Shrinker{Space: space}.Shrink(input, func(simpler []generate.Args) (int, error) {
		if time.Now().After(deadline) {
			return -1, context.DeadlineExceeded
		}
		var verdict judge.Verdict
		verdict, err = s.try(ctx, inv, simpler[0])
		if err != nil || verdict.Passed || verdict.Discarded {
			return -1, err
		}
		failure = verdict
		return 0, nil
	})
	result, inputs := resultOf(failure, 0), judge.Inputs(space.Names(), input)
	result.Evidence = cmp.Or(result.Evidence, &Evidence{})
	for line := range strings.Lines(result.Evidence.Variables) {
		if name, _, _ := strings.Cut(line, " "); !slices.Contains(space.Names(), name) {
			inputs += line
		}
	}
	result.Evidence.Variables = inputs
	result.Message += ", for " + phrase.Brief(strings.ReplaceAll(strings.TrimSpace(judge.Inputs(space.Names(), input)), "\n", ", "))
	return result, err
}
