// Package parity says, for each public name of a library, whether a port behaves the same.
// The engine searches the original, and each script that the original takes is then run on the port.
package parity

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// DefaultTime leaves room to start and to report within a minute.
const DefaultTime = 50 * time.Second

// A name gets leastInputs if there is time, and up to patience batches after the last that showed anything new.
const leastInputs, patience = 2000, 64

// Options say what to compare.
type Options struct {
	// Original and Port are jobs of one spec. The second names an implementation.
	Original, Port runtime.Job
	Run            runtime.Options
	// Functions, Seed, Seeds and Progress are the engine's.
	Functions []string
	Seed      uint64
	Seeds     []engine.Seed
	Progress  func(done, total int, name string)
	Time      time.Duration
	// Beside, unless nil, makes this a search that complements that of a corpus.
	Beside *Corpus
}

// Corpus describes a search of a spec's cases. Parity then looks only for the differences that it leaves.
type Corpus struct {
	// Compared are the functions whose results it has compared.
	Compared []string
	// Inputs is how many each name should get.
	Inputs int
}

// comparison is one run.
type comparison struct {
	Options
	engine *engine.Engine
	port   *engine.Runner
	// second is the original in a process of its own, which tells a steady answer from one that changes.
	second *engine.Runner
	judge  judge
	// missing has the names that the port's outline lacks, and foreign says why it cannot be asked of others.
	missing map[*engine.Target]bool
	foreign map[*engine.Target]string
	tallies map[*engine.Target]*tally
}

// tally is what the inputs of one name have come to.
type tally struct {
	// compared counts those on which the two agree or differ, and returned those of them for which the original returned.
	compared, returned, unsteady int
	// skipped counts those that gave nothing to compare, and reason says why for the last.
	skipped int
	reason  string
	// cutShort counts those that differed at an earlier step.
	cutShort int
	// isMissing says that the port turned out to lack the name.
	isMissing bool
	witnesses map[way][]*witness
}

// Run compares the two libraries.
func Run(ctx context.Context, opts Options) (*Report, error) {
	start := time.Now()
	allowed := cmp.Or(opts.Time, DefaultTime)
	opts.Run.Confine = true
	c := &comparison{Options: opts, missing: map[*engine.Target]bool{}, foreign: map[*engine.Target]string{},
		tallies: map[*engine.Target]*tally{}}
	c.judge = newJudge(opts.Original.Spec, opts.Port.Implementation)
	search := engine.Options{
		Job: opts.Original, Run: opts.Run, Functions: opts.Functions, Seed: opts.Seed, Seeds: opts.Seeds, Progress: opts.Progress,
		Patience: patience, LeastInputs: leastInputs, IsPositional: c.judge.isAcross, IsForPorts: c.isWorthAsking,
		Visit: func(trials []*engine.Trial) error { return c.compare(ctx, trials) },
	}
	if opts.Beside != nil {
		search.Scope, search.Patience, search.LeastInputs = engine.NamesInSpec, patience/8, opts.Beside.Inputs
	}
	var err error
	c.engine, err = engine.Open(ctx, search)
	if err != nil {
		return nil, fmt.Errorf("the original: %w", err)
	}
	defer c.engine.Close()
	c.port, err = c.engine.AddPort(ctx, opts.Port)
	if err != nil {
		return nil, fmt.Errorf("the port: %w", err)
	}
	second, err := runtime.Explore(ctx, opts.Original, opts.Run)
	if err != nil {
		return nil, err
	}
	defer second.Close()
	c.second = &engine.Runner{Explorer: second}
	err = c.matchNames(ctx)
	if err != nil {
		return nil, err
	}
	isFinished, err := c.engine.Search(ctx, start.Add(allowed*4/5))
	if err != nil {
		return nil, err
	}
	findings, err := c.explain(ctx, time.Now().Add(max(time.Until(start.Add(allowed)), allowed/5)))
	if err != nil {
		return nil, err
	}
	return c.report(ctx, findings, isFinished), ctx.Err()
}

// matchNames finds what the port calls each name, and which it lacks. A port with no outline shows that only when it is called.
func (c *comparison) matchNames(ctx context.Context) error {
	names, err := c.port.Names(ctx, false)
	fold := func(name string) string { return name }
	if c.judge.isAcross {
		fold = outline.Fold
	}
	has := map[string]outline.Name{}
	for _, n := range names {
		has[fold(n.Name)] = n
	}
	for _, n := range names {
		has[n.Name] = n
	}
	root, _ := c.port.Outline(ctx, nil)
	for _, t := range c.engine.Targets {
		own, isThere := has[t.Name.Name]
		if !isThere {
			own, isThere = has[fold(t.Name.Name)]
		}
		_, isBound := c.port.Library().Bindings[t.Name.Name]
		_, hasClass := has[fold(t.Class)]
		switch {
		case c.port.Library().IsOnlyForCases(t.Name.Name) || c.engine.Runners[0].Library().IsOnlyForCases(t.Name.Name):
			c.foreign[t] = "only cases can call it as it is bound; run `zsdl corpus diff`, or bind it with `via`"
		case isBound:
		case isThere && own.Member != "" && t.Member != "":
			c.port.Spelling[t.Name.Name] = own.Member
		case c.judge.isAcross && (t.Kind == outline.Operator || t.Kind == outline.Exception):
			c.foreign[t] = "the port's language has nothing like it"
		case isThere || len(names) == 0 || t.Member == "":
		// A name that the port only imports, and an attribute that an object is given later, are in no list.
		case t.Class == "" && root != nil && root.Has(t.Member), t.Class != "" && !c.judge.isAcross && (t.Kind == outline.Property || !hasClass):
		case c.judge.isAcross && t.Class != "" && hasClass && c.hasHidden(ctx, has[fold(t.Class)].Name, t.Member):
		default:
			c.missing[t] = true
		}
		if c.missing[t] || c.foreign[t] != "" {
			t.Postpone()
		}
	}
	return err
}

// hasHidden reports whether the objects of one of the port's classes have a member that is not listed, such as another name for a method.
func (c *comparison) hasHidden(ctx context.Context, class, member string) bool {
	object, _ := c.port.Outline(ctx, outline.Route{class, outline.Result})
	return object != nil && object.Has(member)
}

// isWorthAsking reports whether a port must give a trial's answers too.
func (c *comparison) isWorthAsking(t *engine.Trial) bool {
	isWorth := t.IsWhole() && t.Target().IsWanted && (t.Script.Misfits() == 0 || t.Target().IsUndecided())
	for _, step := range t.Script {
		if c.missing[step.Target] || c.foreign[step.Target] != "" {
			isWorth = false
			step.Target.Stop()
		}
	}
	return isWorth
}

func (c *comparison) tally(t *engine.Target) *tally {
	if c.tallies[t] == nil {
		c.tallies[t] = &tally{witnesses: map[way][]*witness{}}
	}
	return c.tallies[t]
}

// compare judges the port's replies to a batch, and keeps the differences that the original repeats.
func (c *comparison) compare(ctx context.Context, trials []*engine.Trial) error {
	var suspects []*witness
	for _, t := range trials {
		if len(t.Replies) == 0 || t.Replies[0] == nil {
			continue
		}
		reply := t.Replies[0]
		found := c.judge.compare(t, reply)
		own := c.tally(t.Script[found.step].Target)
		if found.step < len(t.Script)-1 {
			c.tally(t.Target()).cutShort++
		}
		switch {
		case found.isMissing:
			own.isMissing = true
			t.Script[found.step].Target.Stop()
		case found.obstacle != "":
			own.skipped, own.reason = own.skipped+1, found.obstacle
		case found.differences == nil:
			own.count(t.Answers[found.step])
		}
		for _, d := range found.differences {
			w := &witness{difference: d, original: t, port: reply}
			if own.wants(w) && !c.Beside.hasSeen(w) {
				suspects = append(suspects, w)
			} else if d == found.differences[0] {
				own.count(t.Answers[d.step])
			}
		}
	}
	return c.sift(ctx, suspects)
}

func (t *tally) count(answer engine.Answer) {
	t.compared++
	if answer.Raised == nil {
		t.returned++
	}
}

// sift asks the original again, and keeps the witnesses of which it says the same.
func (c *comparison) sift(ctx context.Context, suspects []*witness) error {
	places := map[*engine.Trial]int{}
	var trials []*engine.Trial
	for _, w := range suspects {
		if _, isListed := places[w.original]; !isListed {
			places[w.original], trials = len(trials), append(trials, w.original)
		}
	}
	repeats, err := c.second.Run(ctx, engine.ScriptsOf(trials), runtime.LookOptions{Timeout: engine.CallTimeout, MostCrashes: 2})
	if err != nil {
		return err
	}
	counted := map[*engine.Trial]bool{}
	for _, w := range suspects {
		own, repeat := c.tally(w.target()), repeats[places[w.original]]
		isSteady := repeat != nil && w.isRepeatedBy(repeat)
		if isSteady {
			own.keep(w)
		}
		if isSteady && w.way == crashes && len(own.witnesses[crashes]) > 1 {
			w.target().Stop() // Each further one would cost a time-out.
		}
		switch {
		case counted[w.original]:
		case isSteady || !w.isOfResult():
			own.count(w.original.Answers[w.step])
		default:
			own.unsteady++
		}
		counted[w.original] = true
	}
	return nil
}

// describe returns a library as the header spells it, with its version.
func describe(ctx context.Context, r *engine.Runner) string {
	library := spec.Library{Backend: r.Library().Backend, Name: r.Library().Name}
	return strings.TrimSpace(library.String() + " " + r.Version(ctx))
}

// isCrash reports whether a trial ended for a signal, a time-out or an exit.
func isCrash(t *engine.Trial) bool { return t.Fault != nil && t.Fault.Cause == plan.Crashed }
