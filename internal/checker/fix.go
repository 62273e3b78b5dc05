package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
)

const (
	// maxFixRounds bounds the chain of fixes that each uncover the next.
	maxFixRounds = 64
	// maxFixTrials bounds the checks spent on finding which fixes do harm.
	maxFixTrials = 128
)

// Fix applies the safe fixes in a file until none is left. It returns the new
// text and how many it applied. A fix that would change anything else or bring a new
// diagnostic is left out, except that mending a block's syntax may show what was wrong inside it.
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

// apply tries the fixes together, and then by halves, until some do no harm.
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
		if improves(f.current, result) {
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
		return true
	}
	// Mending one syntax error can uncover the next in the same block.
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
