package judge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// ObserveUnless observes a call. If likely is not nil, the target reports the result only when it differs from likely.
func (c *Check) ObserveUnless(likely value.Value, call plan.Expr) {
	// A target's == cannot tell -0.0 from 0.0, so a zero is always sent back.
	if likely == nil || holdsFloat(likely, func(f float64) bool { return f == 0 }) {
		c.Observe(nil, call)
		return
	}
	c.likely = likely
	c.Compare(nil, call, plan.Const(likely))
}

// Answer interprets the observation of a plan that makes a single call.
func (c *Check) Answer(seen *plan.Observation) backend.Answer {
	if c.likely != nil && c.Err == nil && seen.Fault == nil && len(seen.Sightings)+len(seen.Warnings) == 0 {
		return backend.Answer{Value: c.likely, Duration: seen.Duration}
	}
	answer := backend.Answer{Unspecified: seen.Unspecified, Standard: seen.Standard, Duration: seen.Duration, Evidence: &backend.Evidence{}}
	c.describe(answer.Evidence, seen)
	values := 1
	if c.likely != nil {
		values++ // A Compare step reports the likely value too.
	}
	fault := seen.Fault
	switch {
	case c.Err != nil:
		answer.Ending, answer.Message = backend.Unbound, c.Err.Error()
	case len(seen.Warnings) > 0 && (fault == nil || fault.Cause == plan.Raised):
		answer.Ending, answer.Message = backend.Crashed, strings.Join(seen.Warnings, "; ")
	case fault != nil:
		answer.Ending, answer.Message, answer.Value = c.endingOf(fault), Explain(fault), fault.Status
	case len(seen.Sightings) != 1 || len(seen.Sightings[0].Values) != values:
		answer.Ending, answer.Message = backend.Crashed, backend.Garbled
	default:
		result := seen.Sightings[0].Values[0]
		answer.Value, answer.Opaque = result.Value, result.Opaque
		if result.Truncated {
			answer.Value, answer.Opaque = backend.TooMuch, true
		}
	}
	return answer
}

func (c *Check) endingOf(fault *plan.Fault) backend.Ending {
	switch {
	case fault.Cause == plan.Denied:
		return backend.Denied
	case fault.Cause == plan.Unbound || fault.WrongArity:
		return backend.Unbound
	case fault.Cause == plan.Raised && c.isRejection(fault):
		return backend.Rejected
	}
	return backend.Crashed
}

// Case judges the answer to an `outcome` invariant. If the answer passes although it differs from the recorded one,
// difference says why.
func Case(target backend.Target, inv *spec.Invariant, answer backend.Answer) (_ Verdict, difference string) {
	label := target.Library.Label
	standing := outcome.Judge(target.Spec, inv, label, answer.Outcome())
	verdict := Verdict{Message: answer.String()}
	if standing == outcome.Agrees {
		verdict.Passed = true
		return verdict, ""
	}
	required := outcome.Of(inv)
	reason := excuse(inv, standing)
	if reason != "" {
		verdict.Passed = true
		verdict.Message = fmt.Sprintf("%s: it %s where the oracle %s", reason, answer, required)
		return verdict, string(standing)
	}

	verdict.Evidence = evidenceOf(inv, answer, label == "")
	switch {
	case answer.Ending == backend.Unbound:
		verdict.Message = "the function " + verdict.Message
	case standing == outcome.Gone:
		verdict.Evidence.Mismatch = nil
		verdict.Message = fmt.Sprintf("the known difference is gone: it %s, as the oracle does; `zsdl corpus record --impl %s "+
			"--update` removes it", answer, label)
	case standing == outcome.Changed:
		verdict.Message += fmt.Sprintf(", but the case says that the oracle %s and that %s %s", required, label, outcome.Known(inv, label))
	case required.Kind == outcome.Returns && answer.Outcome().Kind == outcome.Returns:
		got, want := phrase.Contrast(value.Source(answer.Value), value.Source(required.Value), outcome.BriefLength)
		verdict.Message = "returns " + got + ", but the case says that it returns " + want
	default:
		verdict.Message += ", but the case says that it " + required.String()
	}
	return verdict, ""
}

// excuse returns the reason why a different answer passes, or "".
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

func evidenceOf(inv *spec.Invariant, answer backend.Answer, isOracle bool) *backend.Evidence {
	evidence := *cmp.Or(answer.Evidence, &backend.Evidence{})
	evidence.Call = cmp.Or(evidence.Call, outcome.Call(inv.Text("function"), outcome.Args(inv)))
	if outcome.Of(inv).Kind == outcome.Returns && answer.Ending == backend.Returned {
		evidence.Mismatch = &backend.Mismatch{Expected: inv.Plain("expected").JSON,
			Actual: value.Encode(answer.Value).JSON, Opaque: answer.Opaque}
		// Only the oracle's answer may take the place of the recorded one.
		if isOracle && !answer.Opaque {
			evidence.Mismatch.Field = "expected"
		}
	}
	return &evidence
}
