package examples

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

func suiteOf(t *testing.T, path string) corpus.Suite {
	file, err := source.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Suite{Spec: checker.Check(file, checker.Options{}).Spec, Environment: runtime.Environment{Dir: testenv.NodeProject(t)}}
}

func TestCorporaReplayOnEveryImplementation(t *testing.T) {
	for _, path := range []string{"glob/glob.zspec.zsdl", "gitignore/gitignore.zspec.zsdl", "semver/semver.zspec.zsdl"} {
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
