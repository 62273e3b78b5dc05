package project

import (
	"context"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/parallel"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Update runs the specs, rewrites the expected values that failed, and runs the rewritten specs again. A value is
// written only if a second run, alone in a new process, gives it too. save writes one file.
func (v *Verification) Update(ctx context.Context, files []string, specs []*Chosen,
	save func(update.Rewrite) bool) (_ []*report.Spec, err error) {
	u, quietly := updating{v, save, map[site]bool{}, map[string]bool{}, 0}, func(*report.Spec) {}
	v.Options.Confirm = math.MaxInt
	var stale []string
	for _, s := range specs {
		if slices.ContainsFunc(s.Invariants, func(inv *spec.Invariant) bool { return inv.Unanswered != "" }) {
			s.Invariants, stale = withPlaceholders(s.Invariants), append(stale, s.Path)
		}
	}
	// Steps stop at their first failure, so each round may reveal another.
	for goesOn := true; goesOn; stale = nil {
		if _, err := v.Execute(ctx, specs, quietly); err != nil {
			return nil, err
		}
		stale = append(stale, u.rewriteAll(ctx, specs)...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v.Forget(stale)
		goesOn = len(stale) > 0
		if specs, err = v.Choose(ctx, files); err != nil {
			return nil, err
		}
	}
	v.Logf("%s updated in %s", phrase.Count(u.values, "value"), phrase.Count(len(u.written), "file"))
	return v.Execute(ctx, specs, quietly)
}

type updating struct {
	*Verification
	save    func(update.Rewrite) bool
	tried   map[site]bool
	written map[string]bool
	values  int
}

// site identifies one expected value: by its invariant and, in steps, by its statement and the offset of its literal.
type site struct {
	path, id    string
	step, start int
}

// guess is an arbitrary placeholder that is valid for every type of `expected`.
const guess = int64(113)

// withPlaceholders fills each missing expected value with guess, so that the invariant can run and reveal the actual one.
func withPlaceholders(invariants []*spec.Invariant) []*spec.Invariant {
	invariants = slices.Clone(invariants)
	for i, inv := range invariants {
		if inv.Unanswered != "" {
			asked := *inv
			asked.Problems = nil
			asked.Fields = append([]spec.Field{{Name: "expected", Plain: value.PlainOf(guess)}}, inv.Fields...)
			invariants[i] = &asked
		}
	}
	return invariants
}

// changes returns the change that would make each failure pass. It skips sites that were tried before, so that updating
// always ends.
func (u *updating) changes(s *Chosen) (changes []*update.Change) {
	for _, result := range u.results[s.Path][0].Results {
		inv := result.Invariant
		change, at := update.Accepting(inv, result.Evidence), site{path: s.Path, id: inv.ID}
		evidence := result.Evidence
		switch {
		case result.Status == runtime.Pass && inv.Unanswered != "":
			change = &update.Change{Field: "expected", Actual: value.PlainOf(guess)}
		case result.Status != runtime.Fail:
			continue
		case evidence != nil && evidence.Mismatch != nil:
			at.step, at.start = evidence.StepNumber, evidence.Mismatch.Literal.Span.Start
		}
		if inv.Unanswered != "" {
			isOriginal := func(other *spec.Invariant) bool { return other.Origin == inv.Origin && other.ID == inv.ID }
			change.Invariant = s.Spec.Invariants[slices.IndexFunc(s.Spec.Invariants, isOriginal)]
		}
		if !u.tried[at] {
			u.tried[at], changes = true, append(changes, change)
		}
	}
	return changes
}

// rewriteAll returns the files that it wrote.
func (u *updating) rewriteAll(ctx context.Context, specs []*Chosen) (written []string) {
	changes := map[*spec.Spec][]*update.Change{}
	for _, s := range specs {
		changes[s.Spec] = u.changes(s)
	}
	update.RefuseShared(changes, func() []*spec.Spec { return u.neighbours(specs, changes) })
	for _, s := range specs {
		// Another spec has just changed a corpus of this one, which must run again first.
		if slices.ContainsFunc(s.Inputs(), func(path string) bool { return slices.Contains(written, path) }) {
			maps.DeleteFunc(u.tried, func(at site, _ bool) bool { return at.path == s.Path })
			continue
		}
		written = append(written, u.rewrite(ctx, s, changes[s.Spec])...)
	}
	return written
}

// neighbours returns the specs that are not in the run, but lie beside one whose corpus is to change.
func (u *updating) neighbours(specs []*Chosen, changes map[*spec.Spec][]*update.Change) (others []*spec.Spec) {
	isKnown := map[string]bool{}
	for _, s := range specs {
		isKnown[Absolute(s.Path)] = true
	}
	for _, s := range specs {
		folder := Absolute(filepath.Dir(s.Path))
		isInCorpus := func(c *update.Change) bool { return c.Invariant.Origin.File != s.Spec.File }
		if isKnown[folder] || !slices.ContainsFunc(changes[s.Spec], isInCorpus) {
			continue
		}
		isKnown[folder] = true
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), SourceExtension) || isKnown[filepath.Join(folder, entry.Name())] {
				continue
			}
			if other, err := u.loader.Load(filepath.Join(filepath.Dir(s.Path), entry.Name()), u.Adjust); err == nil {
				others = append(others, other.Spec)
			}
		}
	}
	return others
}

// rewrite applies the changes to a spec, and returns the files that it wrote.
func (u *updating) rewrite(ctx context.Context, s *Chosen, changes []*update.Change) (written []string) {
	rewrites, err := parallel.Interruptible(ctx, func() ([]update.Rewrite, error) { return update.Plan(s.Spec, s.Options, changes), nil })
	if err != nil {
		return nil
	}
	for _, rewrite := range rewrites {
		if u.save(rewrite) {
			written, u.written[rewrite.File.Name] = append(written, rewrite.File.Name), true
		}
	}
	for _, change := range changes {
		at := change.Invariant.Origin
		switch {
		case change.Refused != nil:
			u.Logf("%s:%d: %s was not updated: %s", at.File.Name, at.File.LineAt(at.Head.Start), change.Invariant.ID, change.Refused)
		case slices.Contains(written, at.File.Name):
			u.values++
		}
	}
	return written
}
