package runtime_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func TestExplorerGivesLinesAndBranchesByFunction(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{
		"m.py": "def f(n):\n    if n > 41:\n        return 'big'\n    return 0\ndef idle():\n    return 1\n",
		"m.cjs": "exports.f = function f(n) {\n  if (n > 41) {\n    return 'big'; }\n  return 0; };\n" +
			"exports.idle = function idle() {\n  return 1; };\n",
	})
	lines := func(functions []reach.Function, name string, least int) (found []int, branches int) {
		for _, f := range functions {
			for _, spot := range f.Spots {
				if f.Name == name && spot.Count >= least && spot.Branch == 0 && spot.Line > f.Line {
					found = append(found, spot.Line)
				} else if f.Name == name && spot.Count >= least && spot.Branch != 0 {
					branches++
				}
			}
		}
		return found, branches
	}
	for _, backend := range []string{"python_module(m)", "node(./m.cjs)"} {
		s := spectest.Load(t, backend, "invariant a: {kind: outcome, function: f, args: [1], expected: 0}\n")
		e, err := runtime.Explore(t.Context(), runtime.Job{Spec: s, Environment: runtime.Environment{Dir: dir}}, runtime.Options{Confine: true})
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		ask := func(n int64) runtime.Question { return runtime.Question{Function: "f", Args: []any{n}} }
		_, _, gatherErr := e.AskTraced(t.Context(), []runtime.Question{ask(1), ask(2)}, plan.Gather)
		together, reportErr := e.Gathered(t.Context())
		_, alone, err := e.AskTraced(t.Context(), []runtime.Question{ask(50)}, plan.Report)
		if err := errors.Join(gatherErr, reportErr, err); err != nil {
			t.Fatal(err)
		}
		var got []string
		var words value.List
		for _, reached := range [][]reach.Function{together, alone[0]} {
			ran, _ := lines(reached, "f", 1)
			got, words = append(got, fmt.Sprint(ran)), append(words, reached[0].Words...)
		}
		if want := []string{"[2 4]", "[2 3]"}; !slices.Equal(got, want) {
			t.Errorf("%s ran %q, want %q", backend, got, want)
		}
		if !slices.Contains(words, "big") || !slices.Contains(words, value.Value(int64(41))) {
			t.Errorf("%s has the words %v", backend, words)
		}
		code, err := e.Listing(t.Context(), plan.List)
		all, branches := lines(code, "f", 0)
		idle, _ := lines(code, "idle", 0)
		if err != nil || fmt.Sprint(all, branches, idle) != "[2 3 4] 2 [6]" {
			t.Errorf("%s has the lines %v with %d branches, and %v (%v)", backend, all, branches, idle, err)
		}
	}
}
