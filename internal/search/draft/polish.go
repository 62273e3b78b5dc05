package draft

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// polish drops from made-up rows the steps and arguments that they can do without, and then the rows that others hold.
// It leaves the data alone, since a wrong sum or product is often right for 0 and 1.
func (d *drafter) polish(ctx context.Context, rows []*row) ([]*row, error) {
	var trimmed []*row
	hasOrder := map[string]bool{}
	for i, r := range rows {
		if r.isFollowed {
			continue
		}
		shorter, err := d.trim(ctx, r, !hasOrder[r.target.Family])
		hasOrder[r.target.Family] = hasOrder[r.target.Family] || shorter.Script.Changes() == 2
		if err != nil {
			return nil, err
		}
		if shorter != r.Trial {
			shorter.Features = r.Features
			rows[i], trimmed = nil, append(trimmed, &row{Trial: shorter, target: r.target})
		}
	}
	trimmed, err := d.vet(ctx, trimmed)
	rows = append(slices.DeleteFunc(rows, func(r *row) bool { return r == nil }), trimmed...)
	asserted := map[string]bool{}
	for _, r := range rows {
		d.state(r, asserted)
	}
	var kept []*row
	slices.SortStableFunc(rows, func(a, b *row) int { return len(b.text) - len(a.text) })
	for _, r := range rows {
		isHeld := func(longer *row) bool { return strings.HasPrefix(longer.text+"\n", r.text+"\n") }
		isLocal := d.engine.Machine.ShownIn(r.text, r.Script.String()) != "" // It may now state other facts than when it was vetted.
		if !isLocal && !d.known.written[r.text] && !slices.ContainsFunc(kept, isHeld) {
			kept = append(kept, r)
		}
	}
	return kept, err
}

// trim keeps the code that the last step runs, and what it returns. With keepsOrder it also keeps two calls that change
// the object, if the answer depends on any: after one push, a stack and a queue pop the same.
func (d *drafter) trim(ctx context.Context, r *row, keepsOrder bool) (*engine.Trial, error) {
	best := r.Trial
	if r.Source != nil {
		return best, nil
	}
	needed := slices.DeleteFunc(slices.Clone(r.Features), func(f engine.Feature) bool { return !isLine(f) })
	changes := 0
	holds := func(scripts []engine.Script) (int, error) {
		trials, err := d.engine.Runners[0].Run(ctx, scripts, runtime.LookOptions{Timeout: engine.CallTimeout, Cover: plan.Report})
		for i, t := range trials {
			lacks := slices.ContainsFunc(needed, func(f engine.Feature) bool { return !slices.Contains(t.Features, f) })
			isAlike := !lacks && isSound(t) && t.Returned() == r.Returned() && slices.Equal(results(t), results(r.Trial))
			if isAlike && t.Script.Changes() >= changes {
				best = t
				return i, nil
			}
		}
		return -1, err
	}
	unchanged := r.Script.Unchanged()
	if keepsOrder && r.Script.Changes() == 2 && unchanged != nil {
		_, err := holds([]engine.Script{unchanged})
		if err != nil {
			return best, err
		}
		changes = best.Script.Changes()
	}
	_, err := engine.Trim(best.Script, holds)
	return best, err
}

// results returns the facts of the last step's result and of the arguments that it changed, as text.
func results(t *engine.Trial) (all []string) {
	for _, f := range t.Last().Facts {
		if f.IsResult && f.Form != plan.MethodsForm || f.IsArgument && !f.IsIdle {
			all = append(all, f.Form+f.Literal+value.Repr(f.Value))
		}
	}
	return all
}
