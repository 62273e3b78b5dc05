package report

import (
	"io"
	"path/filepath"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/baseline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// JSON writes the list of results that `--json-out` promises.
func (r *Run) JSON(w io.Writer) error { return writeJSON(w, resultsJSON(r.Specs...)) }

// SummaryJSON writes the document that `zsdl verify-all` promises.
func (r *Run) SummaryJSON(w io.Writer) error {
	var ok, broken, skipped int
	for _, s := range r.Specs {
		switch {
		case s.Skipped:
			skipped++
		case s.Failed():
			broken++
		default:
			ok++
		}
	}
	counts := r.Counts()
	return writeJSON(w, object{
		{"generated_at", r.Started.UTC().Format(time.RFC3339)},
		{"summary", append(object{
			{"total_specs", len(r.Specs)}, {"specs_ok", ok}, {"specs_failed", broken}, {"specs_skipped", skipped},
		}, countsJSON("total_invariants", counts)...)},
		{"specs", listOf(r.Specs, specJSON)},
	})
}

func specJSON(s *Spec) any {
	var problem any
	switch {
	case s.Missing() != nil:
		problem = "LibraryNotFoundError: " + s.Err.Error()
	case s.Err != nil:
		problem = "SpecError: " + s.Err.Error()
	case len(s.Problems) > 0:
		problem = "SpecError: " + s.Problems[0].Error()
	}
	return object{
		{"spec", s.Path}, {"canonical_name", s.Spec.Name}, {"lib_version", nullIfEmpty(s.LibVersion)}, {"error", problem},
		{"invariants", resultsJSON(s)}, {"summary", countsJSON("total", s.Counts())},
	}
}

func countsJSON(total string, c Counts) object {
	return object{{total, c.Total()}, {"passed", c.Passed}, {"failed", c.Failed}, {"skipped", c.Skipped}}
}

func resultsJSON(specs ...*Spec) list {
	return func(yield func(any) bool) {
		for _, s := range specs {
			for _, result := range s.Results {
				if !yield(resultJSON(s, result)) {
					return
				}
			}
		}
	}
}

func resultJSON(s *Spec, result runtime.Result) object {
	entry := object{
		{"id", result.ID}, {"passed", !failed(result)}, {"message", result.Message}, {"skip_reason", nullIfEmpty(result.SkipReason)},
		{"status", string(result.Status)}, {"spec", s.Spec.Name}, {"duration_ms", milliseconds(result.Duration)},
	}
	entry = append(entry, member{"path", filepath.ToSlash(s.Path)})
	if result.Evidence != nil && result.Evidence.Crashed && failed(result) {
		entry = append(entry, member{"crashed", true})
	}
	evidence := result.Evidence
	if evidence != nil && evidence.StepNumber > 0 && failed(result) {
		entry = append(entry, member{"step", nullIfEmpty(evidence.Step)}, member{"step_number", evidence.StepNumber})
	}
	if digest := baseline.Digest(result); digest != "" {
		entry = append(entry, member{"checks_held", evidence.Held}, member{"digest", digest})
	}
	if s.Implementation != "" {
		entry = append(entry, member{"implementation", s.Implementation})
	}
	if len(result.Warnings) > 0 {
		entry = append(entry, member{"warnings", value.Texts(result.Warnings)})
	}
	if result.Difference != "" {
		entry = append(entry, member{"difference", result.Difference})
	}
	if result.Evidence != nil && result.Evidence.Mismatch != nil && failed(result) {
		mismatch := result.Evidence.Mismatch
		entry = append(entry, member{"expected", mismatch.Expected}, member{"actual", mismatch.Actual})
	}
	return entry
}
