package judge

import (
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

// Catch expects an exception of a class, whose message holds text, from e or from any step before it.
// quote writes text as the target's language does.
func (c *Check) Catch(e plan.Expr, class, text string, quote func(any) string) {
	c.Add(plan.Step{Mode: plan.Catch, Exprs: []plan.Expr{e}}, func(s plan.Sighting) Verdict {
		return Fail("expected %s, but it returned %s", class, brief(s.Values[0]))
	})
	for i := range c.Steps {
		c.Steps[i].Class, c.Steps[i].Text = class, text
	}
	c.quote = quote
}

func (c *Check) judgeException(step plan.Step, fault *plan.Fault) Verdict {
	switch {
	case !fault.HasClass:
		return Fail("expected %s, but it %s", step.Class, Explain(fault))
	case !fault.HasText:
		return Fail("expected a message that holds %s, but it %s", c.quote(step.Text), Explain(fault))
	}
	return Verdict{Passed: true}
}
