package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

const (
	// maxFixRounds limits the rounds of fixing, in which one fix can reveal the next.
	maxFixRounds = 64
	// maxFixTrials limits the rechecks spent on finding out which fix does harm.
	maxFixTrials = 128
)

// Fix applies a file's safe fixes until none is left. It returns the new text and how many it applied. A fix is skipped
// if it would change anything else or cause a new diagnostic. The exception is a fix for a syntax error, which may
// reveal other mistakes in its block.
func Fix(file *source.File, options Options) (text string, applied int) {
	f := fixer{options: options, current: check(file, options)}
	for range maxFixRounds {
		improved, count := f.apply(safeFixes(f.current))
		if count == 0 {
			break
		}
		f.current, applied = improved, applied+count
	}
	return f.current.Spec.File.Text, applied
}

type fixer struct {
	options Options
	current *Result
	trials  int
}

// apply tries all the fixes together. If that makes the file worse, it bisects them until it finds some that help.
func (f *fixer) apply(fixes []*source.Fix) (*Result, int) {
	if len(fixes) == 0 || f.trials > maxFixTrials {
		return nil, 0
	}
	var edits []source.Edit
	for _, fix := range fixes {
		edits = append(edits, fix.Edits...)
	}
	if file, err := rewrite.Apply(rewrite.Spec, f.current.Spec.File, edits); err == nil {
		result := check(file, f.options)
		if improves(f.current, result) && keepsVariables(f.current.Spec, result.Spec) {
			return result, len(fixes)
		}
	}
	f.trials++
	if len(fixes) == 1 {
		return nil, 0
	}
	result, count := f.apply(fixes[:len(fixes)/2])
	if count > 0 {
		return result, count
	}
	return f.apply(fixes[len(fixes)/2:])
}

// safeFixes returns the safe fixes that do not overlap.
func safeFixes(result *Result) []*source.Fix {
	var all, apart []*source.Fix
	for _, d := range result.Diagnostics {
		if d.File == result.Spec.File && d.Fix != nil && d.Fix.Safe {
			all = append(all, d.Fix)
		}
	}
	slices.SortStableFunc(all, func(a, b *source.Fix) int { return a.Edits[0].Span.Start - b.Edits[0].Span.Start })
	done := 0
	for _, fix := range all {
		if fix.Edits[0].Span.Start >= done {
			apart = append(apart, fix)
			done = fix.Edits[len(fix.Edits)-1].Span.End
		}
	}
	return apart
}

func improves(before, after *Result) bool {
	if after.Spec.File.Text == before.Spec.File.Text {
		return false
	}
	if before.Tree != nil && len(after.Tree.Errors) < len(before.Tree.Errors) {
		// Mending one syntax error can uncover other mistakes in its block.
		return true
	}
	// Otherwise, no code may have more diagnostics than before.
	tally := map[string]int{}
	for _, d := range before.Diagnostics {
		tally[d.Code]++
	}
	for _, d := range after.Diagnostics {
		tally[d.Code]--
		if tally[d.Code] < 0 {
			return false
		}
	}
	return true
}

// keepsVariables reports whether all steps still have the variables that they had. Through an anchor, a field that is
// unknown to one invariant can be a variable of another.
func keepsVariables(before, after *spec.Spec) bool {
	now := map[string]*spec.Invariant{}
	for _, inv := range after.Invariants {
		now[inv.ID] = inv
	}
	return !slices.ContainsFunc(before.Invariants, func(old *spec.Invariant) bool {
		if old.Script == nil || now[old.ID] == nil || len(old.Problems) > 0 {
			return false
		}
		return slices.ContainsFunc(old.Script.Variables, func(name string) bool {
			return !now[old.ID].Has(name) || !value.Equal(old.Plain(name).JSON, now[old.ID].Plain(name).JSON)
		})
	})
}
