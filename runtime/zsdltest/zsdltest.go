// Package zsdltest runs specs under `go test`, with a subtest for each spec and,
// within that, for each invariant:
//
//	func TestSpecs(t *testing.T) {
//		zsdltest.Run(t, "testdata")
//	}
//
// Targets run in other processes, so one that crashes or hangs fails only its
// own subtest. A C library is loaded by the test binary, started again.
package zsdltest

import (
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Run verifies the specs at the paths, which are files or folders, each under
// its nearest zsdl.toml. An error in a spec, a missing library and finding
// nothing to run all fail the test.
//
// The invariants of a spec share a process and may depend on their order, so
// `go test -run` chooses which specs run, and which invariants are reported.
func Run(t *testing.T, paths ...string) {
	t.Helper()
	files, err := project.FindSpecs(paths)
	if err != nil {
		t.Fatal(err)
	}
	var loader project.Loader
	for _, path := range files {
		checked, err := loader.Load(path, nil)
		if err != nil {
			t.Error(phrase.Visible(err.Error()))
			continue
		}
		t.Run(checked.Spec.Name, func(t *testing.T) {
			t.Helper()
			runSpec(t, path, checked)
		})
	}
}

func runSpec(t *testing.T, path string, checked *project.Loaded) {
	t.Helper()
	for _, diagnostic := range checked.Errors() {
		t.Error(report.Style{}.DiagnosticLine(diagnostic))
	}
	if len(checked.Spec.Invariants) == 0 {
		t.Fatalf("%s has no invariants", path)
	}
	results, err := runtime.Run(t.Context(), []runtime.Job{{Spec: checked.Spec, Environment: checked.Settings.Environment()}},
		runtime.Options{})
	if err == nil {
		err = results[0].Err
	}
	if err != nil {
		t.Fatal(phrase.Visible(err.Error()))
	}
	ran := &report.Spec{SpecResult: results[0], Path: path}
	for _, warning := range ran.Warnings {
		t.Log(phrase.Visible(warning))
	}
	for _, result := range ran.Results {
		t.Run(result.ID, func(t *testing.T) {
			t.Helper()
			switch {
			case result.Status == runtime.Skip:
				t.Skip(phrase.Visible(result.Message))
			case result.Status != runtime.Pass:
				t.Error("\n" + strings.TrimRight(report.Failure(ran, result), "\n"))
			case len(result.Warnings) > 0:
				t.Log("weak pass: " + phrase.Visible(strings.Join(result.Warnings, "; ")))
			}
		})
	}
}
