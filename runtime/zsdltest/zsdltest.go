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

	"github.com/zsdl-lang/zsdl/checker"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/config"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/workspace"
	"github.com/zsdl-lang/zsdl/runtime"
)

// Run verifies the specs at the paths, which are files or folders, each under
// its nearest zsdl.toml. An error in a spec, a missing library and finding
// nothing to run all fail the test.
//
// The invariants of a spec share a process and may depend on their order, so
// `go test -run` chooses which specs run, and which invariants are reported.
func Run(t *testing.T, paths ...string) {
	t.Helper()
	files, err := workspace.Find(paths, ".zsdl", ".zspec.json")
	if err != nil {
		t.Fatal(err)
	}
	if len(files) == 0 {
		t.Fatalf("there is no spec in %q", paths)
	}
	for _, path := range files {
		checked, settings, err := check(path)
		if err != nil {
			t.Error(report.Visible(err.Error()))
			continue
		}
		t.Run(checked.Spec.Name, func(t *testing.T) {
			t.Helper()
			runSpec(t, path, checked, settings)
		})
	}
}

func check(path string) (*checker.Result, *config.Config, error) {
	settings, err := config.For(path)
	if err != nil {
		return nil, nil, err
	}
	file, err := source.Read(path)
	if err != nil {
		return nil, nil, err
	}
	return checker.Check(file, settings.CheckerOptions()), settings, nil
}

func runSpec(t *testing.T, path string, checked *checker.Result, settings *config.Config) {
	t.Helper()
	for _, diagnostic := range checked.Diagnostics {
		if diagnostic.Severity == source.Error {
			t.Error(report.Style{}.DiagnosticLine(diagnostic))
		}
	}
	if len(checked.Spec.Invariants) == 0 {
		t.Fatalf("%s has no invariants", path)
	}
	results, err := runtime.Run(t.Context(), []runtime.Job{{Spec: checked.Spec, Environment: settings.Environment()}}, runtime.Options{})
	if err == nil {
		err = results[0].Err
	}
	if err != nil {
		t.Fatal(report.Visible(err.Error()))
	}
	ran := &report.Spec{SpecResult: results[0], Path: path}
	for _, warning := range ran.Warnings {
		t.Log(report.Visible(warning))
	}
	for _, result := range ran.Results {
		t.Run(result.ID, func(t *testing.T) {
			t.Helper()
			switch {
			case result.Status == runtime.Skip:
				t.Skip(report.Visible(result.Message))
			case result.Status != runtime.Pass:
				t.Error("\n" + strings.TrimRight(report.Failure(ran, result), "\n"))
			case result.Evidence != nil && result.Evidence.Warning != "":
				t.Log(report.Visible(result.Evidence.Warning))
			}
		})
	}
}
