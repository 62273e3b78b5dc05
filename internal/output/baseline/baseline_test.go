package baseline_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/output/baseline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// failingRun has the rows `a` and `t.a`, which is also the first one's qualified id.
func failingRun() []runtime.SpecResult {
	s := checker.Check(source.New("t.zspec.zsdl", []byte(`spec: t
version: ">=0"
backend: python_module(m)
provenance: {}
table t: {call: f(), eq: 1, columns: [id], rows: [[a], [t.a]]}
`)), checker.Options{}).Spec
	run := runtime.SpecResult{Spec: s}
	for _, inv := range s.Invariants {
		run.Results = append(run.Results, runtime.Result{ID: inv.ID, Invariant: inv, Status: runtime.Fail})
	}
	return []runtime.SpecResult{run}
}

var comparisons = []struct{ name, baseline, want string }{
	{"an exact id comes first", `[{"id": "t.a", "passed": false}]`, "regressed [], new [a  (t)], known 1"},
	{"another spec's id is no excuse", `[{"id": "a", "passed": false, "spec": "u"}]`, "regressed [], new [a  (t) t.a  (t)], known 0"},
	{"nor another implementation's", `[{"id": "a", "passed": false, "implementation": "x"}]`, "regressed [], new [a  (t) t.a  (t)], known 0"},
	{"a skip that now fails", `[{"id": "a", "passed": true, "skip_reason": "x"}]`, "regressed [a  (t)], new [t.a  (t)], known 0"},
	{"a repeated id", `[{"id": "a", "passed": false}, {"id": "a", "passed": true}]`, "regressed [], new [t.a  (t)], known 1"},
	{"verify-all", `{"specs": [{"canonical_name": "t", "invariants": [{"id": "t.t.a", "passed": true}]}]}`,
		"regressed [t.a  (t)], new [a  (t)], known 0"},
}

func TestCompare(t *testing.T) {
	for _, c := range comparisons {
		b, err := baseline.Parse(source.New("b.json", []byte("\ufeff"+c.baseline+"\r\n")))
		if err != nil {
			t.Fatal(c.name, err)
		}
		changes := b.Compare(failingRun())
		if got := fmt.Sprintf("regressed %v, new %v, known %d", changes.Regressions,
			changes.FailingAdditions, changes.KnownFailures); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestWhatIsNoBaselineIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "b.json:1:1: ",
		`[{"id": "a", "passed": tr`: "a baseline is what",
		`{"invariants": []}`:        "neither a list of results nor",
		`{"specs": [{}]}`:           "1:12: this spec has no list",
		"[\n1]":                     "2:1: this result has no `id`",
	} {
		if _, err := baseline.Parse(source.New("b.json", []byte(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range comparisons {
		f.Add([]byte(c.baseline))
	}
	run := failingRun()
	f.Fuzz(func(t *testing.T, data []byte) {
		file := source.New("b.json", data)
		b, err := baseline.Parse(file)
		if err != nil {
			if d, ok := errors.AsType[source.Diagnostic](err); !ok || d.Span.Start > d.Span.End || d.Span.End > len(file.Text) {
				t.Fatalf("%v has no place in the file", err)
			}
			return
		}
		if c := b.Compare(run); len(c.Regressions)+len(c.FailingAdditions)+c.KnownFailures != len(run[0].Results) {
			t.Errorf("a failure was lost: %+v", c)
		}
	})
}
