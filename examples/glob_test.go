package examples

import (
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
	"github.com/zsdl-lang/zsdl/runtime"
)

func suiteOf(t *testing.T, path string) corpus.Suite {
	file, err := source.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Suite{Spec: checker.Check(file, checker.Options{}).Spec, Environment: runtime.Environment{Dir: testenv.NodeProject(t)}}
}

func TestCorporaReplayOnEveryImplementation(t *testing.T) {
	for _, path := range []string{"glob/glob.zspec.zsdl", "gitignore/gitignore.zspec.zsdl"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			replay(t, suiteOf(t, path))
		})
	}
}

func replay(t *testing.T, suite corpus.Suite) {
	for _, label := range spec.Labels(suite.Spec) {
		ran := spectest.Run(t, runtime.Job{Spec: suite.Spec, Implementation: label, Environment: suite.Environment})
		known := 0
		for _, result := range ran.Results {
			if result.Status != runtime.Pass && result.SkipReason == "" {
				t.Errorf("%s: %s: %s", label, result.ID, result.Message)
			}
			if result.Difference == runtime.KnownDifference {
				known++
			}
		}
		if known == 0 {
			t.Errorf("%s shows no known difference: %v", label, ran.Err)
		}
	}
	for _, inv := range suite.Spec.Invariants {
		if (inv.Has("differs") || strings.HasPrefix(inv.ID, "found.")) && inv.Text("note") == "" {
			t.Errorf("%s has no note", inv.ID)
		}
	}
}

func TestGlobHasWhatTheSearchFinds(t *testing.T) {
	t.Parallel()
	// picomatch hangs on a whole family of patterns, which no case can record but at the cost of a time-out.
	options := corpus.DiffOptions{Seed: 1, Inputs: 5000, Time: time.Hour, Implementations: []string{"python", "minimatch"}}
	found, err := suiteOf(t, "glob/glob.zspec.zsdl").Diff(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range found.New {
		t.Errorf("no case is like %q", d.Args)
	}
	if len(found.Known) == 0 {
		t.Error("the search found nothing")
	}
}
