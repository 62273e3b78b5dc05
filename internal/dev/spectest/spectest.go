// Package spectest runs small specs for tests, from their text to their results.
package spectest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Text returns a spec named t: a header for the backend, then body.
func Text(backend, body string) string {
	return "spec: t\nversion: N/A\nbackend: " + backend +
		"\nprovenance:\n  derived_from: [the manual]\n  not_derived_from: [the source]\n" + body
}

// Load checks Text(backend, body), which must have no errors.
func Load(t testing.TB, backend, body string) *spec.Spec {
	t.Helper()
	result := checker.Check(source.New("t.zspec.zsdl", []byte(Text(backend, body))), checker.Options{})
	for _, diagnostic := range result.Diagnostics {
		if diagnostic.Severity == source.Error {
			t.Fatalf("%v\n%s", diagnostic, diagnostic.File.Slice(diagnostic.File.Line(diagnostic.File.LineAt(diagnostic.Span.Start))))
		}
	}
	return result.Spec
}

// Run runs one job.
func Run(t testing.TB, job runtime.Job) runtime.SpecResult {
	t.Helper()
	results, err := runtime.Run(t.Context(), []runtime.Job{job}, runtime.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// Case is one invariant and how it must end.
type Case struct {
	// Fields are the invariant's, as the inside of a flow mapping.
	Fields string
	Status runtime.Status
	// Message is part of the result's.
	Message string
}

// Passes returns a case that must pass.
func Passes(fields string) Case { return Case{fields, runtime.Pass, ""} }

// Fails returns a case that must fail for the reason in message.
func Fails(fields, message string) Case { return Case{fields, runtime.Fail, message} }

// Target is what cases run against.
type Target struct {
	Backend string
	// Header holds further top-level sections.
	Header         string
	Implementation string
	Environment    runtime.Environment
}

// Expect runs the cases as one spec, checks how each ends and returns the results.
func (target Target) Expect(t *testing.T, cases ...Case) []runtime.Result {
	t.Helper()
	body := target.Header + "\n"
	for i, c := range cases {
		body += fmt.Sprintf("invariant case%d: {%s}\n", i, strings.ReplaceAll(c.Fields, "\t", " "))
	}
	ran := Run(t, runtime.Job{Spec: Load(t, target.Backend, body), Implementation: target.Implementation, Environment: target.Environment})
	if ran.Err != nil || len(ran.Results) != len(cases) {
		t.Fatalf("got %d results for %d cases: %v", len(ran.Results), len(cases), ran.Err)
	}
	for i, c := range cases {
		got := ran.Results[i]
		if got.Status != c.Status || !strings.Contains(got.Message, c.Message) {
			t.Errorf("%s\n got: %s: %s\nwant: %s: …%s…", c.Fields, got.Status, got.Message, c.Status, c.Message)
		}
	}
	return ran.Results
}
