package baseline

import (
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Change is one invariant that differs from the baseline.
type Change struct {
	// Spec is its name, or its path where several have that name.
	Spec, Implementation, ID string
	// How is set where it failed before too.
	How string
}

func (c Change) String() string {
	text := c.ID
	if c.Implementation != "" {
		text += " on " + c.Implementation
	}
	if c.Spec != "" {
		text += "  (" + c.Spec + ")"
	}
	if c.How != "" {
		text += ": " + c.How
	}
	return text
}

// Comparison is how a run differs from a baseline.
type Comparison struct {
	// Regressions fail now and passed or were skipped before, or failed before and now crash or fail at an earlier step.
	Regressions []Change
	// ChangedFailures are the known failures that give something else now.
	ChangedFailures []Change
	Fixes           []Change
	// Skips ran before and are skipped now.
	Skips                       []Change
	Additions, FailingAdditions []Change
	// Removals are gone from their spec, not merely left out of this run.
	Removals      []Change
	KnownFailures int
	// SpecsNotRun counts the baseline's specs that the run has no results for.
	SpecsNotRun int
}

// Worse reports whether something fails that did not before.
func (c Comparison) Worse() bool { return len(c.Regressions)+len(c.FailingAdditions) > 0 }

// Match is a baseline as it applies to one spec on one implementation. A nil
// *Match knows nothing.
type Match struct {
	keys     map[*spec.Invariant]key
	baseline *Baseline
	path     string
}

// Match pairs a spec's invariants with the baseline's results, by any form of
// their ids. An exact id comes first, and no result is used twice.
func (b *Baseline) Match(s *spec.Spec, implementation string) *Match {
	if b == nil {
		return nil
	}
	m := &Match{map[*spec.Invariant]key{}, b, b.pathOf(s)}
	taken := map[key]bool{}
	pair := func(inv *spec.Invariant, id string) bool {
		for _, k := range []key{{s.Name, m.path, implementation, id}, {"", "", implementation, id}} {
			if _, ok := b.results[k]; ok && (id == inv.ID || !taken[k]) {
				m.keys[inv], taken[k] = k, true
				return true
			}
		}
		return false
	}
	var unpaired []*spec.Invariant
	for _, inv := range s.Invariants {
		if !pair(inv, inv.ID) {
			unpaired = append(unpaired, inv)
		}
	}
	for _, inv := range unpaired {
		for _, id := range s.OtherIDs(inv) {
			if pair(inv, id) {
				break
			}
		}
	}
	return m
}

// Status returns how an invariant ended in the baseline, or "" if it is new.
func (m *Match) Status(inv *spec.Invariant) runtime.Status { return m.result(inv).status }

func (m *Match) result(inv *spec.Invariant) result {
	if m != nil {
		if k, ok := m.keys[inv]; ok {
			return m.baseline.results[k]
		}
	}
	return result{}
}

func (b *Baseline) title(name, path string) string {
	if path != "" && max(len(b.paths[name]), len(b.expected[name])) > 1 {
		return path
	}
	return name
}

// Compare says how the results differ from the baseline.
func (b *Baseline) Compare(run []runtime.SpecResult) Comparison {
	var c Comparison
	present, ran := map[key]bool{}, map[key]bool{}
	for _, s := range run {
		m := b.Match(s.Spec, s.Implementation)
		for _, k := range m.keys {
			present[k] = true
		}
		if s.Err == nil {
			ran[key{spec: s.Spec.Name, path: m.path, implementation: s.Implementation}] = true
			ran[key{implementation: s.Implementation}] = true
		}
		for _, result := range s.Results {
			c.add(Change{Spec: b.title(s.Spec.Name, s.Spec.File.Name), Implementation: s.Implementation, ID: result.ID}, m, result)
		}
	}
	notRun := map[key]bool{}
	for _, k := range b.order {
		whole := (key{spec: k.spec, path: k.path, implementation: k.implementation})
		switch {
		case !ran[whole]:
			notRun[whole] = true
		case !present[k]:
			c.Removals = append(c.Removals, Change{Spec: b.title(k.spec, k.path), Implementation: k.implementation, ID: k.id})
		}
	}
	c.SpecsNotRun = len(notRun)
	return c
}

func (c *Comparison) add(change Change, m *Match, result runtime.Result) {
	before, now := m.Status(result.Invariant), result.Status
	fails := now == runtime.Fail || now == runtime.Error
	switch {
	case before == "" && fails:
		c.FailingAdditions = append(c.FailingAdditions, change)
	case before == "":
		c.Additions = append(c.Additions, change)
	case before == runtime.Fail && fails && m.Worsening(result) != "":
		change.How = m.Worsening(result)
		c.Regressions = append(c.Regressions, change)
	case before == runtime.Fail && fails:
		c.KnownFailures++
		change.How = m.result(result.Invariant).otherFailure(result)
		if change.How != "" {
			c.ChangedFailures = append(c.ChangedFailures, change)
		}
	case fails:
		c.Regressions = append(c.Regressions, change)
	case now == runtime.Skip && before != runtime.Skip:
		c.Skips = append(c.Skips, change)
	case before == runtime.Fail:
		c.Fixes = append(c.Fixes, change)
	}
}
