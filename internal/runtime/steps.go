package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// runSteps checks invariants of the `steps` kind that are no properties.
func (s *Session) runSteps(ctx context.Context, invariants []*spec.Invariant, report func(int, Result)) error {
	planOne := func(i int) *judge.Check { return s.planner.Script(invariants[i]) }
	return carryOut(ctx, s.library, len(invariants), planOne, func(i int, check *judge.Check, seen *plan.Observation) bool {
		result := resultOf(check.Judge(seen), seen.Duration)
		s.repeatFresh(ctx, &result, seen, func(fresh *Session) bool {
			verdict, _ := fresh.try(ctx, check)
			return verdict.Passed
		})
		report(i, s.withOutput(result, seen))
		return false
	})
}

// try runs one check.
func (s *Session) try(ctx context.Context, check *judge.Check) (verdict judge.Verdict, err error) {
	err = carryOut(ctx, s.library, 1, func(int) *judge.Check { return check }, func(_ int, _ *judge.Check, seen *plan.Observation) bool {
		verdict = check.Judge(seen)
		return false
	})
	return verdict, err
}

// isOwnField reports whether a name is a field of some steps, and not one of their variables.
func isOwnField(inv *spec.Invariant, name string) bool {
	return inv.Script != nil && !slices.Contains(inv.Script.Variables, name)
}

// withKnownDifference turns the result round for steps whose `differs` names the implementation.
func withKnownDifference(result Result, inv *spec.Invariant, label string) Result {
	reason := inv.Map("differs").Text(label)
	switch {
	case reason == "" || !isOwnField(inv, "differs"):
	case result.Status == Fail:
		return Result{Status: Pass, Difference: KnownDifference, Message: "differs, as is known: " + reason, Duration: result.Duration}
	case result.Status == Pass:
		result.Status, result.Message = Fail, fmt.Sprintf("the steps now pass on %s; remove it from `differs`", label)
	}
	return result
}
