package project

import (
	"errors"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// LongCorpora are the corpora of a spec that have too many cases to hold in memory.
type LongCorpora struct {
	longSpec
	loaded *Loaded
}

// LoadStart is like Load, but reads only the first lines of each long corpus. Use the LongCorpora to stream all their
// cases.
func (c *Loader) LoadStart(path string) (*Loaded, *LongCorpora, error) {
	long := &LongCorpora{}
	var err error
	long.loaded, err = c.Load(path, func(options *checker.Options) { options.ReadFile = long.readStart })
	return long.loaded, long, err
}

// Has reports whether an invariant comes from one of the long corpora. l may be nil.
func (l *LongCorpora) Has(inv *spec.Invariant) bool {
	return l != nil && inv.Origin.File != nil && l.files[inv.Origin.File.Name] != nil
}

// Size estimates the number of their cases.
func (l *LongCorpora) Size() int {
	if l == nil {
		return 0
	}
	return l.lines
}

// Each passes every valid case to take, in order, whether or not it has an answer. The error lists the first mistakes.
func (l *LongCorpora) Each(take func(*spec.Invariant)) error {
	const mostErrors = 100
	if l.Size() == 0 {
		return nil
	}
	loaded := *l.loaded
	loaded.Options.AllowUnanswered = true
	l.check(&loaded, func(inv *spec.Invariant) {
		if l.Has(inv) && len(inv.Problems) == 0 {
			take(inv)
		}
	})
	problems := slices.DeleteFunc(WithSeverity(l.result.Diagnostics, source.Error), func(d source.Diagnostic) bool {
		return l.files[d.File.Name] == nil || d.Code == codes.Limit.Name
	})
	for _, inv := range l.result.Spec.Invariants {
		if problems == nil && l.Has(inv) {
			problems = inv.Problems // A silenced error is not in Diagnostics, but still counts.
		}
	}
	var errs []error
	for _, problem := range problems[:min(len(problems), mostErrors)] {
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}
