package examples

import (
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
	"github.com/zsdl-lang/zsdl/runtime"
)

func globSuite(t *testing.T) corpus.Suite {
	file, err := source.Read("glob/glob.zspec.zsdl")
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Suite{Spec: checker.Check(file, checker.Options{}).Spec, Environment: runtime.Environment{Dir: testenv.NodeProject(t)}}
}

func TestGlobReplaysOnEveryImplementation(t *testing.T) {
	t.Parallel()
	suite := globSuite(t)
	for _, label := range []string{"python", "picomatch", "minimatch"} {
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

func TestGlobHasWhatTheDefaultSearchFinds(t *testing.T) {
	t.Parallel()
	found, err := globSuite(t).Diff(t.Context(), corpus.DiffOptions{Seed: 1, Inputs: 5000, Time: time.Hour})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range found.New {
		t.Errorf("no case is like %q", d.Args)
	}
	if found.Known == 0 {
		t.Error("the search found nothing")
	}
}
