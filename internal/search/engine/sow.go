package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
)

// sprout is a seed's script as far as it has run.
type sprout struct {
	seed        *Seed
	done, whole Script
	// moved has the index in done of each step of whole that has had its turn, or none if it was left out.
	moved []int
}

// sow runs the seeds one step further at a time, since only a result tells whose method the next step calls.
func (e *Engine) sow(ctx context.Context, deadline time.Time) error {
	seeds := seedsOf(e.Job.Spec)
	root, _ := e.Runners[0].Outline(ctx, nil)
	docs := map[string]bool{}
	if root != nil {
		seeds = append(seeds, examplesIn(root.Doc))
		e.nameAliases(root)
	}
	for _, t := range e.Targets {
		if !docs[t.Doc] {
			docs[t.Doc], seeds = true, append(seeds, examplesIn(t.Doc))
		}
	}
	var sprouts []*sprout
	for _, seed := range append(seeds, e.Seeds...) {
		for _, s := range e.scriptsOf(seed) {
			sprouts = append(sprouts, &sprout{seed: &seed, whole: s})
		}
	}
	outcomes := map[uint64]*Trial{}
	for len(sprouts) > 0 && time.Now().Before(deadline) {
		some := sprouts[:min(len(sprouts), roundSize*batchSize)]
		err := e.grow(ctx, some, outcomes)
		if err != nil {
			return err
		}
		sprouts = slices.Concat(sprouts[len(some):], slices.DeleteFunc(slices.Clone(some), func(s *sprout) bool {
			return len(s.moved) == len(s.whole)
		}))
	}
	for _, t := range e.Targets {
		if e.Scope == NamesInSpec && len(e.Functions) == 0 {
			t.IsWanted = t.isInSpec || t.space.IsDeclared()
		}
		for _, p := range t.params {
			p.decide(e.functionOf)
		}
	}
	return nil
}

// nameAliases lets seeds reach a library that is itself a class by the name under which it also exports itself.
func (e *Engine) nameAliases(root *outline.Outline) {
	self := e.byName[e.Runners[0].Library().Name]
	for _, member := range root.Members {
		if self != nil && member.IsBorrowed && member.Kind == self.Kind {
			e.byName[member.Name] = self
		}
	}
}

// grow gives each sprout its next step. outcomes has the trials of the scripts that have run, since seeds often begin alike.
func (e *Engine) grow(ctx context.Context, sprouts []*sprout, outcomes map[uint64]*Trial) error {
	batches, keys, sources := make([]*batch, roundSize), make([]uint64, len(sprouts)), map[uint64]*Seed{}
	for i := range batches {
		batches[i] = &batch{cover: plan.Report}
	}
	for i, s := range sprouts {
		next := e.advance(s)
		if next == nil {
			continue
		}
		keys[i] = hashOf(next.String())
		if !e.tried[keys[i]] {
			b := batches[i*roundSize/len(sprouts)]
			e.tried[keys[i]], sources[keys[i]], b.scripts = true, s.seed, append(b.scripts, next)
		}
	}
	err := e.run(ctx, batches)
	for _, b := range batches {
		for _, t := range b.trials {
			key := hashOf(t.Script.String())
			t.Source, outcomes[key] = sources[key], t
			t.Target().isInSpec = t.Target().isInSpec || t.Source != nil && t.Source.Invariant != nil
			e.noteUnedited(t.Script.Last().leaves()...)
			t.Target().generator.Words.Add(t.Script.Last().leaves()...)
		}
		if err == nil {
			_, err = e.takeIn(ctx, b)
		}
	}
	for i, s := range sprouts {
		t := outcomes[keys[i]]
		// A step that only gave data is kept if a later one takes that, or if it may have changed an object.
		if t != nil && t.Returned() && (t.Target().IsCalled() || s.whole.IsUsed(len(s.moved)-1)) {
			s.done, s.moved[len(s.moved)-1] = t.Script, len(t.Script)-1
		}
	}
	return err
}

// advance returns the sprout's script with its next step, or nil if that needs no run.
func (e *Engine) advance(s *sprout) Script {
	step := s.whole[len(s.moved)]
	s.moved = append(s.moved, none)
	if slices.ContainsFunc(step.uses(), func(used int) bool { return s.moved[used] == none }) || len(s.done) >= 2*longestScript {
		return nil
	}
	step = step.renumbered(func(used int) int { return s.moved[used] })
	if step.Receiver != none {
		class, _ := s.done[step.Receiver].sort.after(objectOf)
		t := e.byName[strings.TrimSuffix(class+"."+step.Target.Member, ".")]
		if t == nil || t.IsCalled() != step.Target.IsCalled() || t.Class == "" {
			return nil
		}
		step.Target = t
		if t.IsStatic {
			step.Receiver = none
		}
	}
	next := s.done.then(step)
	if step.IsAssignment() {
		s.done = next
		return nil
	}
	if !next.IsCallable() || next.Size() > 8*longestText || !isWritable(step.leaves()) {
		return nil
	}
	return next
}
