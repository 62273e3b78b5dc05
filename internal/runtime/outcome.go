package runtime

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// The values of Result.Difference. Each is a reason for a case to pass although the answer differs from the oracle's.
const (
	// KnownDifference is an answer that the case records under `differs`.
	KnownDifference = string(outcome.KnownDifference)
	// Unspecified is a case whose outcome the standard leaves open.
	Unspecified = string(outcome.Unspecified)
	// OtherVersion is a case about a version of the standard that the
	// implementation does not follow.
	OtherVersion = string(outcome.OtherVersion)
)

// Question is a call of one of the spec's functions.
type Question struct {
	Function string
	// Args are nil, booleans, numbers, strings, []byte, and slices and maps of those.
	Args []value.Value
	// Timeout is the session's if zero.
	Timeout time.Duration
	// Kwargs, unless nil, is a map of keyword arguments.
	Kwargs value.Value
}

// Answer is the result of a Question.
type Answer = backend.Answer

// Ending is how a call ended.
type Ending = backend.Ending

// The values of Answer.Ending.
const (
	Returned = backend.Returned
	// Rejected is an exception or a non-zero exit status.
	Rejected = backend.Rejected
	// Crashed means that the process was killed by a signal, timed out or exited.
	Crashed = backend.Crashed
	// Unbound means that the function does not exist or cannot take the arguments.
	Unbound = backend.Unbound
	// Denied means that a confined call tried something forbidden, so it has no answer. Message says what it tried.
	Denied = backend.Denied
)

// Ask makes the calls through the library's bindings. A crash is reported as an Answer. An error means that an argument
// is not data, or that the session cannot continue.
func (s *Session) Ask(ctx context.Context, questions []Question) ([]Answer, error) {
	questions = slices.Clone(questions)
	for i, question := range questions {
		args, err := value.From(value.List(question.Args))
		if err != nil {
			return nil, fmt.Errorf("the arguments of %s: %w", question.Function, err)
		}
		questions[i].Args = args.(value.List)
		if questions[i].Kwargs, err = value.From(question.Kwargs); err != nil {
			return nil, fmt.Errorf("the keyword arguments of %s: %w", question.Function, err)
		}
	}
	answers := make([]Answer, len(questions))
	if err := s.ask(ctx, len(questions), func(i int) (Question, value.Value) { return questions[i], nil },
		func(i int, a Answer, _ *plan.Observation) { answers[i] = a }); err != nil {
		return nil, err
	}
	return answers, nil
}

// ask makes count calls and reports each answer. question may also return the likely answer, which the target then need
// not send back.
func (s *Session) ask(
	ctx context.Context, count int, question func(int) (_ Question, likely value.Value), report func(int, Answer, *plan.Observation),
) error {
	bindings := make([]binding, count)
	return carryOut(ctx, s.library, count, func(i int) *judge.Check {
		q, likely := question(i)
		bindings[i] = bindingOf(s.target, q.Function)
		call, err := bindings[i].call(q.Args, q.Kwargs)
		call.Timeout, call.Likely = q.Timeout, likely
		if err != nil {
			return &judge.Check{Plan: plan.Plan{Timeout: s.target.Timeout}, Err: err}
		}
		return s.planner.Call(call)
	}, func(i int, check *judge.Check, seen *plan.Observation) bool {
		report(i, bindings[i].read(check.Answer(seen), seen.Fault), seen)
		return false
	})
}

func (s *Session) questionOf(c *spec.Invariant) (_ Question, likely value.Value) {
	return Question{c.Text("function"), outcome.ArgsFor(s.target.Library, c), c.Timeout(0), c.Get("kwargs")}, c.Get("expected")
}

// runCases checks invariants of the `outcome` kind.
func (s *Session) runCases(ctx context.Context, cases []*spec.Invariant, report func(int, Result)) error {
	return s.ask(ctx, len(cases), func(i int) (Question, value.Value) {
		return s.questionOf(cases[i])
	}, func(i int, answer Answer, seen *plan.Observation) {
		verdict, difference := judge.Case(s.target, cases[i], answer)
		result := resultOf(verdict, answer.Duration)
		result.Difference = difference
		s.repeatFresh(ctx, &result, seen, func(fresh *Session) (passed bool) {
			_ = fresh.runCases(ctx, cases[i:i+1], func(_ int, again Result) { passed = again.Status == Pass })
			return passed
		})
		report(i, s.withOutput(result, seen))
	})
}
