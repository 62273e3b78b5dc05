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

// A wrong sum or comparison is often right for one input, so the code is covered several times, by rows with other answers.
// The last time, each name's rows cover it by themselves.
const passes = 3

var weights = [...]int{engine.Line: 8, engine.Count: 1, engine.Many: 0, engine.Ending: 3, engine.Edge: 2}

// choose returns at most that many rows, and whether more were worth having.
func (d *drafter) choose(rows []*row, most int) (chosen []*row, isCut bool) {
	answered, own := map[string]bool{}, map[*engine.Target]map[engine.Feature]bool{}
	for _, t := range d.engine.Targets {
		own[t] = map[engine.Feature]bool{}
	}
	for pass := range passes {
		covered := map[engine.Feature]bool{}
		coveredFor := func(r *row) map[engine.Feature]bool {
			if pass == passes-1 {
				return own[r.target]
			}
			return covered
		}
		worth := func(r *row) float64 {
			gain, taken := 0, coveredFor(r)
			if pass > 0 && answered[r.answer()] {
				return 0
			}
			for _, f := range r.Features {
				if !taken[f] && (pass == 0 || f.Kind() == engine.Line) && !d.known.covers(r, f) {
					gain += weights[f.Kind()]
				}
			}
			return float64(gain) * r.appeal()
		}
		// A row's worth only falls, so one is worked out again only when it seems to be the best.
		bounds := make([]float64, len(rows))
		for i, r := range rows {
			bounds[i] = worth(r)
		}
		for len(rows) > 0 && slices.Max(bounds) > 0 {
			best := slices.Index(bounds, slices.Max(bounds))
			r := rows[best]
			if now := worth(r); now < bounds[best] {
				bounds[best] = now
				continue
			}
			if len(chosen) >= most {
				return chosen, pass == 0
			}
			for _, f := range r.Features {
				covered[f], own[r.target][f] = true, true
			}
			chosen, answered[r.answer()] = append(chosen, r), true
			rows, bounds = slices.Delete(rows, best, best+1), slices.Delete(bounds, best, best+1)
		}
	}
	// What people tested is worth keeping even where it runs no new code.
	d.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, r := range rows {
		if r.isFromPeople() && len(chosen) < most && !d.known.recorded[r.target.Name.Name] {
			chosen = append(chosen, r)
		}
	}
	return chosen, false
}

func (r *row) isFromPeople() bool { return r.Source != nil && r.Source.Invariant == nil }

// appeal prefers short rows, those that people wrote, those that have an answer, and plain text to what edits have made of it.
func (r *row) appeal() float64 {
	appeal := 1 / float64(400+len(r.text)+20*(strings.Count(r.text, `\x`)+strings.Count(r.text, `\u`)))
	if r.isFromPeople() {
		return 2 * appeal
	}
	if !value.Truthy(r.Result()) {
		return appeal * 0.8
	}
	return appeal
}

// answer is the same for rows of one name that check the same answer.
func (r *row) answer() string {
	if r.Last().Raised != nil {
		return r.target.Name.Name + " raises"
	}
	return r.target.Name.Name + r.text[strings.LastIndex(r.text, " == ")+1:]
}

// polish drops from made-up rows the steps and arguments that they can do without, and then the rows that others hold.
// It leaves the data alone, since a wrong sum or product is often right for 0 and 1.
func (d *drafter) polish(ctx context.Context, rows []*row) ([]*row, error) {
	var trimmed []*row
	for i, r := range rows {
		if r.isFollowed {
			continue
		}
		shorter, err := d.trim(ctx, r)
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
		if !d.known.written[r.text] && !slices.ContainsFunc(kept, isHeld) {
			kept = append(kept, r)
		}
	}
	return kept, err
}

// trim keeps the code that the last step runs, and what it returns.
func (d *drafter) trim(ctx context.Context, r *row) (*engine.Trial, error) {
	best := r.Trial
	if r.Source != nil {
		return best, nil
	}
	needed := slices.DeleteFunc(slices.Clone(r.Features), func(f engine.Feature) bool { return f.Kind() != engine.Line })
	_, err := engine.Trim(r.Script, func(scripts []engine.Script) (int, error) {
		trials, err := d.engine.Runners[0].Run(ctx, scripts, runtime.LookOptions{Timeout: engine.CallTimeout, Cover: plan.Report})
		for i, t := range trials {
			lacks := slices.ContainsFunc(needed, func(f engine.Feature) bool { return !slices.Contains(t.Features, f) })
			if !lacks && t.Script.Changes() == r.Script.Changes() && isSound(t) && t.Returned() == r.Returned() &&
				slices.Equal(results(t), results(r.Trial)) {
				best = t
				return i, nil
			}
		}
		return -1, err
	})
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
