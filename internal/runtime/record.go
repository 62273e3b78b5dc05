package runtime

import (
	"context"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Record has the worker's helper of that name carry out each of a draft's scripts.
// One that crashes or takes too long has no answers. With vets, the answers say whether the clock or chance was asked.
func (e *Explorer) Record(ctx context.Context, scripts []value.List, vets bool, timeout time.Duration) ([]value.List, error) {
	answers := make([]value.List, len(scripts))
	return answers, e.library.Run(ctx, len(scripts), func(i int) *plan.Plan {
		call, view := plan.Helper("record").Call(plan.Library, plan.Const(scripts[i]), plan.Const(vets)), plan.Raw
		if e.target.Library.Backend.Driver == kinds.Node {
			call, view = call.Apply(plan.OpAwait, nil), plan.JSON
		}
		return &plan.Plan{Steps: []plan.Step{{Mode: plan.Observe, Exprs: []plan.Expr{call}}}, View: view, Timeout: timeout}
	}, func(i int, seen *plan.Observation) bool {
		if len(seen.Sightings) == 1 && len(seen.Sightings[0].Values) == 1 {
			answers[i], _ = value.Items(seen.Sightings[0].Values[0].Value)
		}
		return false
	})
}
