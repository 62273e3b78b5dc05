package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

const (
	defaultCases = 200
	// triesPerCase bounds the inputs that a property may discard.
	triesPerCase = 20
	// mostAtOnce bounds the inputs that are sent ahead of their verdicts, and largestAtOnce their generate.Parts.
	mostAtOnce, largestAtOnce = 256, 1 << 18
)

// runProperties checks invariants with `for_all`.
func (s *Session) runProperties(ctx context.Context, invariants []*spec.Invariant, report func(int, Result)) error {
	for i, inv := range invariants {
		start := time.Now()
		p := &property{Session: s, inv: inv, space: *inv.Script.ForAll, check: s.planner.Script(inv)}
		result, err := p.run(ctx)
		if err != nil {
			return err
		}
		result.Duration = time.Since(start)
		report(i, result)
	}
	return nil
}

// property is one run of an invariant with `for_all`.
type property struct {
	*Session
	inv   *spec.Invariant
	space types.Space
	check *judge.Check
	// held and tried count inputs. An input for which no check ran has not held.
	held, tried int
	// making is the time that has gone into making them.
	making time.Duration
	// idle is the verdict of such an input, and failure that of the counterexample.
	idle, failure  judge.Verdict
	counterexample generate.Args
}

func (p *property) given(input generate.Args) *judge.Check {
	return p.planner.Given(p.check, p.space.Names(), input)
}

func (p *property) run(ctx context.Context) (Result, error) {
	wanted := int(p.inv.Int("cases", defaultCases))
	all, isWhole := generate.All(p.space, wanted)
	seed := fnv.New64a()
	_, _ = seed.Write([]byte(strings.TrimPrefix(p.inv.ID, p.target.Spec.Name+".")))
	generator := p.generator(p.inv, seed.Sum64()^p.target.Seed)
	for p.counterexample == nil && p.held < wanted && p.tried < wanted*triesPerCase && (!isWhole || p.tried < len(all)) {
		inputs := all
		if !isWhole {
			var err error
			if inputs, err = p.makeInputs(ctx, generator, min(wanted-p.held, mostAtOnce)); err != nil {
				return Result{Status: Error, Message: err.Error()}, ctx.Err()
			}
		}
		if err := p.tryAll(ctx, inputs); err != nil {
			return Result{}, err
		}
	}
	switch {
	case p.counterexample != nil:
		return p.explain(ctx)
	case p.held == 0 && p.idle.Idle:
		return resultOf(p.idle, 0), nil
	case p.held == 0, !isWhole && !p.idle.Idle && p.held < (wanted+1)/2:
		const format = "`assume` discarded %d of %d inputs, so next to nothing was checked; narrow the types of `for_all`"
		return Result{Status: Error, Message: fmt.Sprintf(format, p.tried-p.held, p.tried)}, nil
	case isWhole && p.held == p.tried && p.held > 1:
		return Result{Status: Pass, Message: "it holds for all " + phrase.Count(p.held, "input")}, nil
	}
	return Result{Status: Pass, Message: "it holds for " + phrase.Count(p.held, "input")}, nil
}

// makeInputs returns up to count inputs. The first of all is the simplest.
func (p *property) makeInputs(ctx context.Context, generator *generate.Generator, count int) (inputs []generate.Args, err error) {
	// Each defaultCases inputs get a time-out of their own, so that a high `cases` is not taken for a slow type.
	timeout, shares := max(p.inv.Timeout(p.target.Timeout), time.Second), time.Duration(1+p.tried/defaultCases)
	for size := 0; len(inputs) < count && size < largestAtOnce && ctx.Err() == nil; {
		if p.making/shares > timeout {
			return nil, fmt.Errorf("time ran out after making %s of `for_all`; make the types smaller, lower `cases` or raise `timeout`",
				phrase.Count(p.tried+len(inputs), "input"))
		}
		next := generator.Random
		if p.tried+len(inputs) == 0 {
			next = func() (generate.Args, bool) { return generate.Simplest(p.space) }
		}
		start := time.Now()
		input, ok := next()
		p.making += time.Since(start)
		if !ok {
			return nil, errors.New("no input could be made that has the types of `for_all`; loosen them")
		}
		inputs, size = append(inputs, input), size+generate.Parts(input)
	}
	return inputs, ctx.Err()
}

// generator works the literals of the steps into its inputs, since mistakes are likely near them.
func (s *Session) generator(inv *spec.Invariant, seed uint64) *generate.Generator {
	generator := generate.Seeded(*inv.Script.ForAll, seed)
	generator.Words, generator.SafeIntegers = new(generate.Words), s.target.Library.Backend.Driver == kinds.Node
	syntax.WalkExprs(inv.Script.Body(), func(e *syntax.Expr) {
		if e.Kind == syntax.Literal {
			generator.Words.Add(e.Value)
		}
	})
	return generator
}

var errFound = errors.New("a counterexample was found")

// tryAll stops at the first input that fails. That ends the process, since those behind it may have begun, and may hang.
func (p *property) tryAll(ctx context.Context, inputs []generate.Args) error {
	// A debugger stays attached only if no input is sent ahead.
	for ; p.isDebugged() && len(inputs) > 1; inputs = inputs[1:] {
		err := p.tryAll(ctx, inputs[:1])
		if err != nil || p.counterexample != nil {
			return err
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	planOne := func(i int) *judge.Check { return p.given(inputs[i]) }
	err := carryOut(ctx, p.library, len(inputs), planOne, func(i int, check *judge.Check, seen *plan.Observation) bool {
		p.tried++
		switch verdict := check.Judge(seen); {
		case verdict.Passed:
			p.held++
		case verdict.Idle:
			p.idle = verdict
		case !verdict.Discarded && p.counterexample == nil:
			p.failure, p.counterexample = verdict, append(generate.Args{}, inputs[i]...)
			stop(errFound)
		}
		return false
	})
	if errors.Is(context.Cause(ctx), errFound) {
		return nil
	}
	return err
}

func isFailure(verdict judge.Verdict) bool {
	return !verdict.Passed && !verdict.Discarded && !verdict.Idle
}

// explain shrinks the counterexample within the invariant's time-out, and confirms it alone in a new process.
func (p *property) explain(ctx context.Context) (Result, error) {
	deadline := time.Now().Add(p.inv.Timeout(p.target.Timeout))
	input, failure := p.counterexample, p.failure
	var err error
	input, _ = generate.Shrinker{Space: p.space}.Shrink(input, func(simpler []generate.Args) (int, error) {
		if time.Now().After(deadline) {
			return -1, context.DeadlineExceeded
		}
		var verdict judge.Verdict
		verdict, err = p.try(ctx, p.given(simpler[0]))
		if err != nil || !isFailure(verdict) {
			return -1, err
		}
		failure = verdict
		return 0, nil
	})
	remark := ""
	if err == nil && !p.failsAlone(ctx, input, failure) {
		input, failure = p.counterexample, p.failure
		if !p.failsAlone(ctx, input, failure) {
			remark = "; alone in a new process that input does not repeat this, so an earlier input may have left something behind"
		}
	}
	result, inputs := resultOf(failure, 0), judge.Inputs(p.space.Names(), input)
	result.Message += ", for " + phrase.Brief(strings.ReplaceAll(strings.TrimSpace(inputs), "\n", ", ")) + remark
	result.Evidence = cmp.Or(result.Evidence, &Evidence{})
	for line := range strings.Lines(result.Evidence.Variables) {
		name, _, _ := strings.Cut(line, " ")
		if !slices.Contains(p.space.Names(), name) {
			inputs += line
		}
	}
	result.Evidence.Variables = inputs
	return result, err
}

// failsAlone takes a crash or a time-out as it is, since the process after one is new anyway, and another costs as much again.
func (p *property) failsAlone(ctx context.Context, input generate.Args, failure judge.Verdict) bool {
	if p.target.Library.Backend.StartsOnce || failure.Evidence != nil && failure.Evidence.Crashed {
		return true
	}
	if p.isDebugged() {
		// The debugger is on this process, and a post-mortem shows the input that ran last.
		_, _ = p.try(ctx, p.given(input))
		return true
	}
	fresh := newSession(p.target, p.drivers)
	defer fresh.unload()
	if fresh.load(ctx) != nil {
		return true
	}
	verdict, err := fresh.try(ctx, p.given(input))
	return err != nil || isFailure(verdict)
}
