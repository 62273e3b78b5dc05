package project

import (
	"context"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/runtime"
)

// Update runs the specs, rewrites what failed, and runs the rewritten ones again:
// a value that differs on every run must not end in a green one. save writes one file.
func (v *Verification) Update(ctx context.Context, files []string, specs []*Chosen,
	save func(update.Rewrite) bool) ([]*report.Spec, error) {
	quietly := func(*report.Spec) {}
	if _, err := v.Execute(ctx, specs, quietly); err != nil {
		return nil, err
	}
	var written []string
	updated := 0
	for _, s := range specs {
		changed, count := v.updateSpec(ctx, s, save)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		written, updated = append(written, changed...), updated+count
	}
	v.Logf("%s updated in %s", phrase.Count(updated, "value"), phrase.Count(len(written), "file"))
	v.Forget(written)
	specs, err := v.Choose(ctx, files)
	if err != nil {
		return nil, err
	}
	return v.Execute(ctx, specs, quietly)
}

// updateSpec returns the files that it rewrote, and how many values in them.
func (v *Verification) updateSpec(ctx context.Context, s *Chosen, save func(update.Rewrite) bool) (written []string, updated int) {
	var changes []*update.Change
	for _, result := range v.results[s.Path][0].Results {
		if result.Status != runtime.Fail {
			continue
		}
		change := &update.Change{Invariant: result.Invariant}
		if evidence := result.Evidence; evidence != nil && evidence.Mismatch != nil {
			change.Field, change.Actual = evidence.Mismatch.Field, value.PlainOf(evidence.Mismatch.Actual)
		}
		changes = append(changes, change)
	}
	rewrites, err := parallel.Interruptible(ctx, func() ([]update.Rewrite, error) { return update.Plan(s.Spec, s.Options, changes), nil })
	if err != nil {
		return nil, 0
	}
	for _, rewrite := range rewrites {
		if save(rewrite) {
			written = append(written, rewrite.File.Name)
		}
	}
	for _, change := range changes {
		switch at := change.Invariant.Origin; {
		case change.Refused != nil:
			v.Logf("%s:%d: %s was not updated: %s", at.File.Name, at.File.LineAt(at.Head.Start), change.Invariant.ID, change.Refused)
		case slices.Contains(written, at.File.Name):
			updated++
		}
	}
	return written, updated
}
