package cli

import (
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/update"
	"github.com/zsdl-lang/zsdl/runtime"
)

// executeAndUpdate runs the specs, rewrites what failed, and runs the rewritten
// ones again: a value that differs on every run must not end in a green one.
func executeAndUpdate(v *verification, files []string, specs []*chosenSpec, show func(*report.Spec)) ([]*report.Spec, error) {
	quietly := func(*report.Spec) {}
	if _, err := v.execute(specs, quietly); err != nil {
		return nil, err
	}
	var written []string
	updated := 0
	for _, s := range specs {
		changed, count := updateSpec(v.a, s, v.results[s.path][0].Results)
		if err := v.a.ctx.Err(); err != nil {
			return nil, err
		}
		written, updated = append(written, changed...), updated+count
	}
	v.a.logf("%s updated in %s", report.Count(updated, "value"), report.Count(len(written), "file"))

	for _, s := range specs {
		if slices.ContainsFunc(written, func(path string) bool { return path == s.path || slices.Contains(s.Reads, path) }) {
			v.forget(s.path)
		}
	}
	specs, err := v.choose(files)
	if err != nil {
		return nil, err
	}
	results, err := v.execute(specs, quietly)
	for _, s := range results {
		show(s)
	}
	return results, err
}

// updateSpec returns the files that it rewrote, and how many values in them.
func updateSpec(a *app, s *chosenSpec, results []runtime.Result) (written []string, updated int) {
	var changes []*update.Change
	for _, result := range results {
		if result.Status != runtime.Fail {
			continue
		}
		change := &update.Change{Invariant: result.Invariant}
		if evidence := result.Evidence; evidence != nil && evidence.Mismatch != nil {
			change.Field, change.Actual = evidence.Mismatch.Field, evidence.Mismatch.Actual
		}
		changes = append(changes, change)
	}
	rewrites, err := interruptible(a.ctx, func() ([]update.Rewrite, error) { return update.Plan(s.Spec, s.options, changes), nil })
	if err != nil {
		return nil, 0
	}
	for _, rewrite := range rewrites {
		if err := a.save(rewrite.File, rewrite.Text); err != nil {
			a.fail(err)
			continue
		}
		written = append(written, rewrite.File.Name)
		fmt.Fprint(a.stdout.text, a.stdout.style.Patch(report.Patch(report.Visible(rewrite.File.Name), rewrite.File.Text, rewrite.Text)))
	}
	for _, change := range changes {
		switch at := change.Invariant.Origin; {
		case change.Refused != nil:
			a.logf("%s:%d: %s was not updated: %s", at.File.Name, at.File.LineAt(at.Head.Start), change.Invariant.ID, change.Refused)
		case slices.Contains(written, at.File.Name):
			updated++
		}
	}
	return written, updated
}
