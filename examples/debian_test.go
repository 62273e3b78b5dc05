//go:build debian

package examples

import (
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

func TestTheRustCrateReplaysOnDebian(t *testing.T) { replay(t, suiteOf(t, "glob/flags.zspec.zsdl")) }

// The search asks the C library that the cases were recorded from.
func TestGlobHasWhatTheSearchFindsOnDebian(t *testing.T) {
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
