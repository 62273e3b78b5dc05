package runtime_test

import (
	"fmt"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// The test of the interpreters runs this on each Python, since each has its own bytecode and scopes.
func TestTraceMissesOnlyWhatDidNotRun(t *testing.T) {
	const module = `import contextlib
class Box:
    size: int = 1
def _down(n: int) -> int:
    return _down(n + 1)
def f(n: int) -> int:
    try:
        _down(0)
    except RecursionError:
        n += 1
    with contextlib.nullcontext():
        assert n
    for i in [k for k in range(2)]:
        n += i
    if n > 99:
        return 0
    return n
`
	dir := testenv.WriteFiles(t, map[string]string{"m.py": module})
	s := spectest.Load(t, "python_module(m)", "invariant a: {call: f(1), eq: 3}\n")
	session, err := runtime.Open(t.Context(), runtime.Job{Spec: s, Environment: runtime.Environment{Dir: dir}}, runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	verdicts, err := session.Trace(t.Context(), []runtime.Trial{{Invariant: s.Invariants[0]}})
	if err != nil || !verdicts[0].Passed {
		t.Fatal(verdicts, err)
	}
	counts := reach.Counts{}
	counts.Add(verdicts[0].Reached)
	code, err := session.Listing(t.Context(), plan.Graph)
	var missed []reach.Spot
	for _, f := range code {
		for _, spot := range f.Spots {
			if counts[f.Place(spot)] == 0 {
				missed = append(missed, spot)
			}
		}
	}
	if got, want := fmt.Sprint(missed), "[{15 16 0} {16 0 0}]"; err != nil || got != want {
		t.Errorf("missed %s, want %s (%v)", got, want, err)
	}
}
