package worker

import (
	"context"
	"encoding/json"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Outline describes the value at the end of a route. The worker's helper answers with the fields of an Outline, or
// null.
func (s *Session) Outline(ctx context.Context, route outline.Route) (found *outline.Outline, err error) {
	question := plan.Helper("outline").Call(plan.Library, plan.Const(value.Texts(route)), plan.Const(s.Target.Library.Name))
	answer, err := s.Evaluate(ctx, question, plan.JSON)
	if err == nil {
		err = json.Unmarshal([]byte(value.JSON(answer)), &found)
	}
	return found, err
}
