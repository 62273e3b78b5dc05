package outcome

import (
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// TypeProblems returns the mistakes in the parameters of each function whose
// types count: one with cases or a model, or one that an implementation is
// compared on and that names no type in prose. Other entries are free text.
// dropped names the functions of cases that the spec does not hold.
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
