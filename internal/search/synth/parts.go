package synth

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// takeApart breaks an accepted input that was the first to show many features into
// small ones that each show a few. Without it, a sample document would claim
// every construct at once, and leave no short statement to join or to vary.
func (w *worker) takeApart(whole domain.Input, features []feature) {
	const share, smallest = 30_000, 12
	if whole.Size() < smallest {
		return
	}
	accepted := func(in domain.Input) bool {
		run := w.count(w.runner.Run(in))
		w.observe(in, run, anywhere)
		return run.Ending == trace.Accepted
	}
	isShown := func(f feature) bool { return slices.Contains(w.features, f) }
	for left := slices.Clone(features); len(left) > 0 && len(features) > 1 && !w.overBudget(share); {
		wanted := left[0]
		part := w.shrink(whole, true, func(in domain.Input) bool {
			return !w.overBudget(share) && w.Domain.Check(in) == nil && accepted(in) && isShown(wanted)
		})
		left = left[1:]
		if part.Size() > whole.Size()*2/3 || !accepted(part) {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(left), func(f feature) bool { return !isShown(f) })
		left = slices.DeleteFunc(left, isShown)
		w.found.parts = append(w.found.parts, &entry{input: part, features: append(shown, wanted), tier: newBranch, ending: trace.Accepted})
	}
}
