package outcome

import (
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// TypeProblems returns the mistakes in parameter types, by function. Types in `functions` may be free prose, so they
// are checked only where a search would use them: if the function has cases or a model, or if the spec has
// implementations and none of the function's types is prose. dropped names the functions whose cases were streamed and
// are not in s.
func TypeProblems(s *spec.Spec, dropped map[string]bool) map[string]types.Problems {
	hasCases := map[string]bool{}
	maps.Copy(hasCases, dropped)
	for _, inv := range s.Invariants {
		if inv.KindName == KindName {
			hasCases[inv.Text("function")] = true
		}
	}
	all := map[string]types.Problems{}
	for _, f := range spec.Functions(s) {
		counts := hasCases[f.Name] || s.Library.Backend == kinds.StarlarkModel
		if !counts && len(s.Implementations) == 0 {
			continue
		}
		_, problems := types.OfFunction(s.Document, f.Name)
		if problems != nil && (counts || !slices.ContainsFunc(problems, isProse)) {
			all[f.Name] = problems
		}
	}
	return all
}

func isProse(p types.Problem) bool { return p.Path[len(p.Path)-1] == "type" && p.Meant == "" }
