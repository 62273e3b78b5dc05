package runtime

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/zsdl-lang/zsdl/internal/corpus/outcome"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

// The values of Result.Difference: why a case passes although the
// implementation does not give the oracle's answer.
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
	// Args are in the rich form.
	Args []value.Value
	// Timeout is the session's if zero.
	Timeout time.Duration
}

// Answer is what a Question gave.
type Answer = backend.Answer

// Ask puts the questions to the library through its bindings. The error means
// that the session cannot go on; a crash is an Answer.
func (s *Session) Ask(ctx context.Context, questions []Question) ([]Answer, error) {
	answers := make([]Answer, len(questions))
	if err := s.ask(ctx, questions, func(index int, answer Answer) { answers[index] = answer }); err != nil {
		return nil, err
	}
	return answers, nil
}

// ask reports the answers in order.
func (s *Session) ask(ctx context.Context, questions []Question, report func(index int, answer Answer)) error {
	for start := 0; start < len(questions); {
		var calls []backend.Call
		var unbound error
		for _, question := range questions[start:] {
			var call backend.Call
			if call, unbound = bindingOf(s.target, question.Function).call(question.Args); unbound != nil {
				break
			}
			call.Timeout = question.Timeout
			calls = append(calls, call)
		}
		err := s.library.Ask(ctx, calls, func(index int, answer Answer) {
			report(start+index, bindingOf(s.target, questions[start+index].Function).read(answer))
		})
		if err != nil {
			return err
		}
		if start += len(calls); unbound != nil {
			report(start, Answer{Ending: backend.Unbound, Message: unbound.Error()})
			start++
		}
	}
	return nil
}

// runOutcomes checks invariants of the `outcome` kind.
func (s *Session) runOutcomes(ctx context.Context, invariants []*spec.Invariant, report func(index int, verdict backend.Verdict)) error {
	const batchSize = 4096 // Bounds the decoded arguments that are held at once.
	for start := 0; start < len(invariants); {
		var questions []Question
		var skip string
		for _, inv := range invariants[start:min(start+batchSize, len(invariants))] {
			if skip = outcome.SkipReason(inv, s.target.Library.Label); skip != "" {
				break
			}
			questions = append(questions, Question{inv.Text("function"), outcome.Args(inv), inv.Timeout(0)})
		}
		err := s.ask(ctx, questions, func(index int, answer Answer) { report(start+index, s.judge(invariants[start+index], answer)) })
		if err != nil {
			return err
		}
		if start += len(questions); skip != "" {
			report(start, backend.Verdict{SkipReason: skip, Message: "skipped: " + skip})
			start++
		}
	}
	return nil
}

func (s *Session) judge(inv *spec.Invariant, answer Answer) backend.Verdict {
	label := s.target.Library.Label
	standing := outcome.Judge(s.target.Spec, inv, label, answer.Outcome())
	verdict := backend.Verdict{Message: answer.String(), Duration: answer.Duration}
	if standing == outcome.Agrees {
		verdict.Passed = true
		return verdict
	}
	required := outcome.Of(inv)
	if reason := excuse(inv, standing); reason != "" {
		verdict.Passed, verdict.Difference = true, string(standing)
		verdict.Message = fmt.Sprintf("%s: it %s where the oracle %s", reason, answer, required)
		return verdict
	}

	verdict.Evidence = evidenceOf(inv, answer, label == "")
	switch {
	case answer.Ending == backend.Unbound:
		verdict.Message = "the function " + verdict.Message
	case standing == outcome.Gone:
		verdict.Evidence.Mismatch = nil
		verdict.Message = fmt.Sprintf("the known difference is gone: it %s, as the oracle does; `zsdl corpus record --impl %s --update` removes it", answer, label)
	case standing == outcome.Changed:
		verdict.Message += fmt.Sprintf(", but the case says that the oracle %s and that %s %s", required, label, outcome.Known(inv, label))
	default:
		verdict.Message += ", but the case says that it " + required.String()
	}
	return verdict
}

// excuse says why another answer passes, or is "".
func excuse(inv *spec.Invariant, standing outcome.Standing) string {
	switch standing {
	case outcome.KnownDifference:
		return "known difference"
	case outcome.Unspecified:
		return "unspecified (" + inv.Text("unspecified") + ")"
	case outcome.OtherVersion:
		return "only for version " + inv.Text("standard") + " of the standard"
	}
	return ""
}

func evidenceOf(inv *spec.Invariant, answer Answer, isOracle bool) *Evidence {
	evidence := *cmp.Or(answer.Evidence, &Evidence{})
	evidence.Call = cmp.Or(evidence.Call, outcome.Call(inv.Text("function"), outcome.Args(inv)))
	if outcome.Of(inv).Kind == outcome.Returns && answer.Ending == backend.Returned {
		evidence.Mismatch = &Mismatch{Expected: inv.Get("expected"), Actual: value.Encode(answer.Value)}
		// Only the oracle's answer may take the place of the recorded one.
		if isOracle && !answer.Opaque {
			evidence.Mismatch.Field = "expected"
		}
	}
	return &evidence
}
