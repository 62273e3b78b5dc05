package strength

import (
	"context"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// A new process for every trial would cost a hundred times as much as the spec's own run, so trials share a process.
// Each trial runs between two controls, which run its invariant on the real library, and counts only if both pass. If
// leftover state may have decided the outcome, the mutant is replayed: the whole spec runs against it in a new process,
// as it would against a wrong port.

// maxRestarts limits how often one wave restarts its process after a trial has corrupted it.
const maxRestarts = 4

type pair struct {
	subject *subject
	mutant  *mutant
}

func (m *measurement) tryAll(ctx context.Context) error {
	if err := m.findState(ctx); err != nil {
		return err
	}
	// Most mutants are caught by the first invariant that meets them, so the waves start small.
	for size := 1; ; size *= 4 {
		pairs := m.nextWave(size)
		if len(pairs) == 0 {
			break
		}
		if err := m.tryWave(ctx, pairs); err != nil {
			return err
		}
	}
	for _, made := range m.mutants {
		if !m.needsReplay(made) {
			continue
		}
		if err := m.replay(ctx, made); err != nil {
			return err
		}
	}
	return nil
}

// controls returns a trial of every subject on the real library.
func (m *measurement) controls() []runtime.Trial {
	trials := make([]runtime.Trial, len(m.subjects))
	for i, s := range m.subjects {
		trials[i] = s.control()
	}
	return trials
}

func (s *subject) control() runtime.Trial {
	return runtime.Trial{Invariant: s.Invariant, Timeout: time.Second + 10*s.survey.Duration}
}

// findState marks the invariants that fail when they are merely repeated, and so would seem to catch everything.
func (m *measurement) findState(ctx context.Context) error {
	repeated, err := m.session.Try(ctx, m.controls(), false)
	m.isStateless = true
	for i, v := range repeated {
		m.subjects[i].leavesState = !v.Passed
		m.isStateless = m.isStateless && v.Passed && v.Fresh
	}
	return err
}

// nextWave picks up to size untried partners for each invariant that has caught nothing, and for each mutant not yet
// caught.
func (m *measurement) nextWave(size int) (pairs []pair) {
	bySubject := map[*subject][]pair{}
	meet := func(s *subject, made *mutant) {
		bySubject[s] = append(bySubject[s], pair{s, made})
		s.untried = slices.DeleteFunc(s.untried, func(other *mutant) bool { return other == made })
		i := slices.Index(made.untried, s)
		if i == 0 {
			made.untried = made.untried[1:]
		} else {
			made.untried = slices.Delete(made.untried, i, i+1)
		}
	}
	for _, s := range m.subjects {
		for n := 0; n < size && !s.catches && len(s.untried) > 0; n++ {
			meet(s, s.untried[0])
		}
	}
	for _, made := range m.mutants {
		for n := 0; n < size && !made.caught && len(made.untried) > 0; n++ {
			meet(made.untried[0], made)
		}
	}
	// Group the trials by invariant, so that neighbours share their controls.
	for _, s := range m.subjects {
		pairs = append(pairs, bySubject[s]...)
	}
	return pairs
}

func (p pair) trial() runtime.Trial {
	library, trial := p.mutant.Library, p.subject.control()
	library.IsFirst, library.Allowed = p.mutant.first == p.subject, p.subject.survey.Digests
	trial.Library = &library
	return trial
}

func (p pair) record(v runtime.TrialVerdict) {
	p.mutant.wasMet = p.mutant.wasMet || v.Met
	if v.Denied != "" {
		p.subject.wasDenied = true
		p.mutant.denial = &Denial{Invariant: p.subject.ID, Function: p.mutant.Function, Reason: v.Denied}
	} else if v.Met && !v.Passed {
		p.subject.catches, p.mutant.caught = true, true
	}
}

func (p pair) doubt() { p.mutant.doubted = append(p.mutant.doubted, p.subject) }

func (m *measurement) tryWave(ctx context.Context, pairs []pair) error {
	var waiting []pair
	for _, p := range pairs {
		if p.subject.leavesState {
			p.doubt()
		} else {
			waiting = append(waiting, p)
		}
	}
	for restarts := 0; len(waiting) > 0 && restarts < maxRestarts; restarts++ {
		spoiled, err := m.tryBetweenControls(ctx, waiting)
		if err != nil || len(spoiled) == 0 {
			return err
		}
		// The first of them may have corrupted the process for the rest. Retry those in a new process, after a survey
		// has rebuilt the same state.
		spoiled[0].doubt()
		waiting = spoiled[1:]
		if _, err := m.session.Try(ctx, surveyTrials(m.invariants()), true); err != nil {
			return err
		}
	}
	for _, p := range waiting {
		p.doubt()
	}
	return nil
}

// tryBetweenControls records each trial whose controls pass, and returns the others.
func (m *measurement) tryBetweenControls(ctx context.Context, pairs []pair) (spoiled []pair, err error) {
	var trials []runtime.Trial
	positions := make([]int, len(pairs))
	for i, p := range pairs {
		if !m.isStateless && (i == 0 || pairs[i-1].subject != p.subject) {
			trials = append(trials, p.subject.control())
		}
		positions[i], trials = len(trials), append(trials, p.trial())
		if !m.isStateless {
			trials = append(trials, p.subject.control())
		}
	}
	verdicts, err := m.session.Try(ctx, trials, false)
	if err != nil {
		return nil, err
	}
	for i, at := range positions {
		if m.isStateless || verdicts[at-1].Passed && verdicts[at+1].Passed {
			pairs[i].record(verdicts[at])
		} else {
			spoiled = append(spoiled, pairs[i])
		}
	}
	return spoiled, nil
}

func (m *measurement) needsReplay(made *mutant) bool {
	if made.caught {
		return slices.ContainsFunc(made.doubted, (*subject).isIdle)
	}
	// A side effect of the real function in an earlier trial may have hidden that the wrong one lacks it.
	return len(made.doubted) > 0 || made.changesEffect && made.wasMet && !m.isStateless
}

// replay runs every subject against one mutant, in order and from a new process.
func (m *measurement) replay(ctx context.Context, made *mutant) error {
	trials := make([]runtime.Trial, len(m.subjects))
	for i, s := range m.subjects {
		trials[i] = pair{s, made}.trial()
	}
	verdicts, err := m.session.Try(ctx, trials, true)
	if err != nil || !slices.ContainsFunc(verdicts, func(v runtime.TrialVerdict) bool { return !v.Passed }) {
		return err
	}
	controls, err := m.session.Try(ctx, m.controls(), true)
	wasMet := false
	for i, control := range controls {
		// An invariant may fail because of what the wrong function did in an earlier one.
		wasMet = wasMet || verdicts[i].Met
		verdicts[i].Met = wasMet
		if control.Passed {
			pair{m.subjects[i], made}.record(verdicts[i])
		}
	}
	return err
}

func (m *measurement) invariants() []*spec.Invariant {
	invariants := make([]*spec.Invariant, len(m.subjects))
	for i, s := range m.subjects {
		invariants[i] = s.Invariant
	}
	return invariants
}
