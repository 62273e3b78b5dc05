package report

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/baseline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Run is one `zsdl verify`: the value from which every report of it is made.
type Run struct {
	Specs    []*Spec
	Started  time.Time
	Duration time.Duration
	// Version is zsdl's version.
	Version string
	// RerunFlags lists the flags needed to rerun an invariant in the same way.
	RerunFlags []string
}

// Spec is the result of one spec on one implementation. If the file could not be read, the embedded Spec has only a
// name.
type Spec struct {
	runtime.SpecResult
	Path string
	// Skipped is set if the library is missing and the run allows that.
	Skipped bool
	// Problems are the errors that belong to no invariant.
	Problems        []source.Diagnostic
	CheckerWarnings []source.Diagnostic
	// Before is nil if the run has no baseline.
	Before *baseline.Match
}

// Title is the spec's path, with the implementation if it is not the header's.
func (s *Spec) Title() string { return s.qualify(s.Path) }

func (s *Spec) qualify(name string) string {
	if s.Implementation == "" {
		return name
	}
	return name + " on " + s.Implementation
}

// library returns what the spec ran against, such as "ctypes(z) 1.3".
func (s *Spec) library() string {
	library, _ := spec.LibraryOf(s.Spec, s.Implementation)
	return strings.TrimSpace(library.String() + " " + s.LibVersion)
}

// Missing returns what was not found, if that is why the spec did not run.
func (s *Spec) Missing() *runtime.MissingError {
	missing, _ := errors.AsType[*runtime.MissingError](s.Err)
	return missing
}

// Stopped reports whether the spec should have run and could not.
func (s *Spec) Stopped() bool { return s.Err != nil && !s.Skipped }

// Failed reports whether anything is wrong with the spec or its results.
func (s *Spec) Failed() bool {
	return !s.Skipped && (s.Err != nil || len(s.Problems) > 0 || s.Counts().Failed > 0)
}

func (s *Spec) knownToFail(result runtime.Result) bool {
	return s.Before.Status(result.Invariant) == runtime.Fail && s.Before.Worsening(result) == ""
}

// Counts tallies results. Errors count as failed.
type Counts struct {
	Passed, Failed, Skipped int
	// Weak counts the passes with warnings, and Unsure the skips that depend on an unknown version.
	Weak, Unsure int
}

// Add counts one result.
func (c *Counts) Add(result runtime.Result) {
	switch result.Status {
	case runtime.Pass:
		c.Passed, c.Weak = c.Passed+1, c.Weak+min(len(result.Warnings), 1)
	case runtime.Skip:
		c.Skipped, c.Unsure = c.Skipped+1, c.Unsure+min(len(result.Warnings), 1)
	default:
		c.Failed++
	}
}

// Total is the number of results.
func (c Counts) Total() int { return c.Passed + c.Failed + c.Skipped }

// String leaves out the counts that are zero.
func (c Counts) String() string {
	text := fmt.Sprintf("%d passed", c.Passed)
	if c.Weak > 0 {
		text += fmt.Sprintf(" (%d weak)", c.Weak)
	}
	if c.Failed > 0 {
		text += fmt.Sprintf(", %d failed", c.Failed)
	}
	if c.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", c.Skipped)
	}
	return text
}

// Counts tallies the spec's results.
func (s *Spec) Counts() Counts { return count(s) }

// Counts tallies the results of all specs.
func (r *Run) Counts() Counts { return count(r.Specs...) }

func count(specs ...*Spec) Counts {
	var counts Counts
	for _, s := range specs {
		counts.Passed += s.Unlisted
		for _, result := range s.Results {
			counts.Add(result)
		}
	}
	return counts
}

func failed(result runtime.Result) bool {
	return result.Status == runtime.Fail || result.Status == runtime.Error
}

// grouped returns the items by key, with the keys in order of first appearance.
func grouped[T any](items []T, key func(T) string) (keys []string, groups map[string][]T) {
	groups = map[string][]T{}
	for _, item := range items {
		k := key(item)
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], item)
	}
	return keys, groups
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
