package native

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/soname"
)

// Outline lists the library's own exports. For a single name it asks the loader instead, which also finds the exports
// of the library's dependencies.
func (s *session) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	found := &outline.Outline{Symbol: outline.Symbol{Name: s.Target.Library.Name, Kind: outline.Module}}
	switch {
	case slices.Equal(route, outline.Route{outline.Modules}):
		for _, name := range soname.Names(s.Target.LibDirs) {
			found.Members = append(found.Members, outline.Symbol{Name: name, Kind: outline.Module})
		}
		return found, nil
	case len(route) == 0:
		exports, err := s.exports()
		for _, export := range exports {
			symbol := outline.Symbol{Name: export.Name, Kind: outline.Value}
			if export.IsFunction {
				symbol.Kind = outline.Function
			}
			if !strings.HasPrefix(export.Name, "_") {
				found.Members = append(found.Members, symbol)
			}
		}
		found.Certainty = outline.Closed
		return found, err
	case len(route) == 1:
		name, err := s.Evaluate(ctx, plan.Helper("exported").Call(plan.Const(route[0])), plan.Data)
		if name == nil {
			return nil, err
		}
		return &outline.Outline{Symbol: outline.Symbol{Name: route[0], Kind: outline.Function}}, nil
	}
	return nil, nil
}
