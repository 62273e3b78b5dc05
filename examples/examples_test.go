// Package examples tests that the example specs work, and are worth copying.
package examples

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

func checkAll(t *testing.T) []*checker.Result {
	paths, err := project.Find([]string{"."}, ".zsdl")
	if err != nil {
		t.Fatal(err)
	}
	var results []*checker.Result
	for _, path := range paths {
		file, err := source.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, checker.Check(file, checker.Options{}))
	}
	return results
}

func TestExamplesAreCleanAndPass(t *testing.T) {
	for _, checked := range checkAll(t) {
		file := checked.Spec.File
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			for _, diagnostic := range checked.Diagnostics {
				t.Error(diagnostic)
			}
			if formatted, err := format.Source(file); err != nil || formatted != file.Text {
				t.Errorf("not formatted: %v", err)
			}
			ran := spectest.Run(t, runtime.Job{Spec: checked.Spec, Environment: runtime.Environment{Root: filepath.Dir(file.Name)}})
			if ran.Err != nil || len(ran.Warnings) > 0 || len(ran.Results) == 0 {
				t.Fatalf("error %v, warnings %q, %d results", ran.Err, ran.Warnings, len(ran.Results))
			}
			for _, result := range ran.Results {
				if result.Status != runtime.Pass && result.Status != runtime.Skip {
					t.Errorf("%s: %s", result.ID, result.Message)
				}
			}
		})
	}
}

func TestExamplesCoverEveryKind(t *testing.T) {
	var used []*kinds.Kind
	for _, checked := range checkAll(t) {
		for _, inv := range checked.Spec.Invariants {
			used = append(used, inv.Kind)
		}
	}
	for _, kind := range kinds.All {
		if !slices.Contains(used, kind) {
			t.Errorf("no example has %s", kind.Name)
		}
	}
}

func TestThePropertyFindsItsPlantedBug(t *testing.T) {
	file, err := source.Read("steps/clock.zspec.zsdl")
	if err != nil {
		t.Fatal(err)
	}
	ran := spectest.Run(t, runtime.Job{Spec: checker.Check(file, checker.Options{}).Spec, Implementation: "planted"})
	if got := ran.Results[0]; got.Status != runtime.Fail || got.Evidence.Variables != "seconds = 86400\n" {
		t.Errorf("%s: %s", got.Status, got.Message)
	}
}
