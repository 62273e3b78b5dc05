// Package engine is the search behind `parity` and `draft`. It makes up steps that use a library's public names,
// runs them confined, and keeps those that show something new. Its callers differ only in what they do with the trials.
//
// A candidate is a Script, whose arguments are syntax trees. The search gives each name a batch of scripts in turn, and
// more turns to those that still reach new code. Most scripts are edits of one in that name's pool. Others call a few
// methods of an object that an earlier trial made, with few distinct values, so that the calls meet.
//
// A trial joins the pool if it has a Feature that the name has not shown: a line or branch, a count of them, a kind of
// answer, or an argument at an edge. The types of parameters come from the spec, annotations, defaults and the calls that
// people wrote. Where those say nothing, each sort of value is tried, and the one that gets furthest into the code is kept to.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const (
	batchSize = 48
	// roundSize is how many batches are made before any is run. It does not depend on the machine, so that a seed gives the same trials.
	roundSize   = 4
	mostCrashes = 6
)

// Options say what to search. Only Job is required.
type Options struct {
	Job runtime.Job
	Run runtime.Options
	// Functions, unless empty, names the only functions, classes and methods to search.
	Functions []string
	// IsLenient passes over those that the library lacks.
	IsLenient bool
	Seed      uint64
	// Seeds are calls that people wrote, besides those of the spec and of the library's documentation.
	Seeds []Seed
	// Patience is how many batches in a row may show nothing new before a name rests. One with little code rests sooner.
	Patience int
	// TracesAll is for a caller that needs the features of every trial. Otherwise a name that shows nothing new is seldom traced.
	TracesAll bool
	// IsPositional keeps to the calls that every language has: no keywords, and no assignments.
	IsPositional bool
	// Visit is given each batch of trials, on the goroutine that called Search. It must not change them.
	Visit    func([]*Trial) error
	Progress func(done, total int, name string)
}

// Engine is a search of one library.
type Engine struct {
	Options
	Targets []*Target
	// Calls counts the steps that have run.
	Calls int
	// Runners has one for each core in use. They are free once Search has returned.
	Runners []*Runner

	isPython, isNode bool
	random           *rand.Rand
	byName           map[string]*Target
	classes          map[string]*outline.Name
	// members and changers have the methods of each class, and those that seem to change an object.
	members, changers map[string][]*Target
	shared            map[string][]*param
	objects           map[string][]object
	objectClasses     []string
	// byParam has the values that have worked, by the parameter's name and the sort. answers has those that calls gave.
	byParam map[string][]*syntax.Expr
	answers map[sort][]*syntax.Expr
	words   map[Feature]value.List
	met     map[Feature]bool
	// functionOf says which function each Line is in.
	functionOf map[Feature]Feature
	tried      map[uint64]bool
	// drawsFew keeps the script at hand to three values of each sort, so that its calls meet.
	drawsFew bool
	// now is when the latest target to be searched was due.
	now float64
}

// Open loads the library confined, and lists its names. The caller must Close the engine.
func Open(ctx context.Context, opts Options) (*Engine, error) {
	opts.Run.Confine = true
	first, err := runtime.Explore(ctx, opts.Job, opts.Run)
	if err != nil {
		return nil, err
	}
	driver := first.Library().Backend.Driver
	e := &Engine{
		Options: opts, Runners: []*Runner{{Explorer: first}}, isPython: driver == kinds.Python, isNode: driver == kinds.Node,
		random: rand.New(rand.NewPCG(opts.Seed, 0)), byName: map[string]*Target{}, classes: map[string]*outline.Name{},
		members: map[string][]*Target{}, changers: map[string][]*Target{}, shared: map[string][]*param{}, objects: map[string][]object{},
		byParam: map[string][]*syntax.Expr{}, answers: map[sort][]*syntax.Expr{}, words: map[Feature]value.List{},
		met: map[Feature]bool{}, functionOf: map[Feature]Feature{}, tried: map[uint64]bool{},
	}
	err = e.list(ctx)
	for err == nil && len(e.Runners) < min(goruntime.GOMAXPROCS(0), roundSize) {
		var another *runtime.Explorer
		another, err = first.Beside(ctx, opts.Job, opts.Run)
		if err == nil {
			e.Runners = append(e.Runners, &Runner{Explorer: another})
		}
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close ends the library's processes.
func (e *Engine) Close() {
	for _, r := range slices.Backward(e.Runners) {
		r.Close()
	}
}

// Reached reports whether some trial has shown a feature of the kind Line.
func (e *Engine) Reached(f Feature) bool { return e.met[f] }

func (e *Engine) list(ctx context.Context) error {
	names, err := e.Runners[0].Names(ctx)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = declaredNames(e.Job.Spec)
	}
	for i, n := range names {
		if n.Kind == outline.Class {
			e.classes[n.Name] = &names[i]
		}
	}
	var known []string
	for _, n := range names {
		if isUsable(n, names) {
			known = append(known, e.add(n).Name.Name)
		}
	}
	for _, wanted := range e.Functions {
		if !slices.Contains(known, wanted) && !e.IsLenient {
			return phrase.Unknown("public function", wanted, known)
		}
	}
	if known == nil && !e.IsLenient {
		return fmt.Errorf("%s has no public names that can be listed; a spec can declare them under `functions`", e.Runners[0].Library())
	}
	return nil
}

// Search goes on until no name shows anything new, which it reports, or until the deadline.
func (e *Engine) Search(ctx context.Context, deadline time.Time) (isFinished bool, err error) {
	start := time.Now()
	err = e.sow(ctx, start.Add(deadline.Sub(start)/2))
	for err == nil && time.Now().Before(deadline) {
		targets := e.due()
		if len(targets) == 0 {
			return true, nil
		}
		if e.Progress != nil {
			e.Progress(int(time.Since(start).Milliseconds()), int(deadline.Sub(start).Milliseconds()), targets[0].Name.Name)
		}
		err = e.round(ctx, targets)
	}
	return false, err
}

// due returns the targets whose turn it is.
func (e *Engine) due() []*Target {
	helps := map[string]bool{}
	for _, t := range e.Targets {
		helps[t.Class] = helps[t.Class] || t.IsWanted && t.NeedsObject()
	}
	active := slices.DeleteFunc(slices.Clone(e.Targets), func(t *Target) bool {
		// A method needs objects of its class, and those need the other methods.
		isHelpful := (helps[t.Name.Name] || t.Class != "" && helps[t.Class]) && t.batches < 4
		lacksObject := t.NeedsObject() && e.objects[t.Class] == nil
		return !t.IsWanted && !isHelpful || t.Trouble != "" || t.isStopped.Load() || e.IsAtRest(t) || lacksObject
	})
	slices.SortStableFunc(active, func(a, b *Target) int { return cmp.Compare(a.due, b.due) })
	return active[:min(len(active), roundSize)]
}

// IsAtRest reports whether a target has shown nothing new for long enough. An object's state may hide more than its code shows.
func (e *Engine) IsAtRest(t *Target) bool {
	share := min(max(len(t.met), 25), 100)
	if t.NeedsObject() && t.IsCalled() && e.changers[t.Class] != nil {
		share = max(share, 50)
	}
	return t.stale >= e.Patience*share/100
}

// batch is the scripts that go to one runner together.
type batch struct {
	scripts []Script
	// isVetted asks whether the calls use the clock or chance.
	isTraced, isVetted bool
	trials             []*Trial
}

func (e *Engine) round(ctx context.Context, targets []*Target) error {
	batches := make([]*batch, len(targets))
	for i, t := range targets {
		batches[i] = &batch{scripts: e.propose(t), isTraced: e.TracesAll || t.stale < 2 || t.batches%4 == 0, isVetted: t.batches < 2}
		e.now = t.due
	}
	err := e.run(ctx, batches)
	for i := 0; i < len(targets) && err == nil; i++ {
		t, before := targets[i], targets[i].crashes
		t.batches++
		t.stale++
		if len(batches[i].scripts) == 0 {
			t.stale += e.Patience / 4
		}
		var discoveries int
		discoveries, err = e.takeIn(ctx, batches[i])
		cost := 8 + 400*(t.crashes-before)
		for _, trial := range batches[i].trials {
			cost += len(trial.Script) + trial.events/400
		}
		if t.IsSetter() {
			cost += 200
		}
		// Much code deserves many inputs, and new code more.
		t.due += float64(cost) * (1 + float64(t.stale)/8) / math.Sqrt(float64(4+len(t.met))) / float64(1+min(discoveries, 4))
		for _, p := range t.params {
			p.decide(e.functionOf)
		}
	}
	return err
}

// propose returns a batch of scripts that have not been tried.
func (e *Engine) propose(t *Target) (scripts []Script) {
	size := batchSize
	if t.batches == 0 || t.crashes > 0 {
		size /= 2
	}
	offer := func(s Script) {
		if s == nil || len(s) > 2*longestScript {
			return
		}
		if len(s) > 1 {
			s = s.pruned()
		}
		text := s.String()
		if key := hashOf(text); !e.tried[key] && len(text) <= longestText && s.isFit() {
			e.tried[key], scripts = true, append(scripts, s)
		}
	}
	for ; len(t.waiting) > 0 && len(scripts) < size/2; t.waiting = t.waiting[1:] {
		offer(t.waiting[0])
	}
	for tries := 0; tries < 2*size && len(scripts) < size; tries++ {
		offer(e.next(t))
	}
	for i := 0; t.IsSetter() && i < 4; i++ {
		offer(e.afterSetter(t))
	}
	return scripts
}

// afterSetter calls a function that may change the library's state, and then others that may show it.
func (e *Engine) afterSetter(t *Target) Script {
	functions := slices.DeleteFunc(slices.Clone(e.Targets), func(f *Target) bool { return f.Class != "" || !f.IsCalled() || len(f.Pool) == 0 })
	if len(t.Pool) == 0 {
		return nil
	}
	s := choose(e, t.Pool).Script
	for count := e.random.IntN(3); count > 0; count-- {
		s = e.withCall(s, t, none)
	}
	for count := 1 + e.random.IntN(4); count > 0; count-- {
		other := choose(e, functions)
		if e.oneIn(2) {
			s = e.withCall(s, other, none)
		} else {
			s, _ = s.joined(choose(e, other.Pool).Script)
		}
	}
	return s
}

// run spreads the batches over the runners.
func (e *Engine) run(ctx context.Context, batches []*batch) error {
	errs := make([]error, len(e.Runners))
	var running sync.WaitGroup
	for lane, r := range e.Runners {
		running.Go(func() {
			for i := lane; i < len(batches) && errs[lane] == nil; i += len(e.Runners) {
				b := batches[i]
				options := runtime.LookOptions{Timeout: CallTimeout, Traced: b.isTraced, Vets: b.isVetted, MostCrashes: 1}
				b.trials, errs[lane] = r.Run(ctx, b.scripts, options)
				b.trials = slices.DeleteFunc(b.trials, func(t *Trial) bool { return t == nil })
				// A function that turns out to be a setter may have spoilt this process for the next batch.
				if errs[lane] == nil && slices.ContainsFunc(b.trials, mayBeFirstSetting) {
					errs[lane] = r.Restart(ctx)
				}
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func mayBeFirstSetting(t *Trial) bool {
	target := t.Target()
	return t.Script.Last().sort == noneSort && target.Class == "" && target.IsCalled() && !target.hasAnswered && !target.IsSetter()
}

// takeIn learns from the trials of a batch, and hands them on.
func (e *Engine) takeIn(ctx context.Context, b *batch) (discoveries int, err error) {
	for _, t := range b.trials {
		e.Calls += len(t.Script)
		noteSetter(t)
		switch target := t.Target(); {
		case t.Fault != nil && t.Fault.Cause == plan.Denied:
			err = cmp.Or(err, e.blame(ctx, t))
		case t.Fault != nil && t.Fault.Cause == plan.Crashed:
			target.crashes++
			for _, step := range t.Script {
				step.Target.largest = safeLargest
			}
			if target.crashes >= mostCrashes {
				target.Trouble = "its calls crash or take too long"
			}
		case t.Fault != nil && len(t.Answers) == len(t.Script)-1:
			target.Refusal = t.Fault.Message
		default:
			discoveries += e.learn(t)
		}
	}
	if e.Visit != nil && err == nil {
		err = e.Visit(b.trials)
	}
	return discoveries, err
}

// blame runs ever more of a script, to find the call that is denied. That name is not called again.
func (e *Engine) blame(ctx context.Context, denied *Trial) error {
	for count := 1; count < len(denied.Script); count++ {
		trials, err := e.Runners[0].Run(ctx, []Script{denied.Script[:count]}, runtime.LookOptions{Timeout: CallTimeout})
		if err != nil {
			return err
		}
		if fault := trials[0].Fault; fault != nil && fault.Cause == plan.Denied {
			denied = trials[0]
			break
		}
	}
	denied.Target().Trouble = denied.Fault.Message
	return nil
}

// Reason says why a target has no trial that is whole.
func (e *Engine) Reason(t *Target) string {
	maker := e.byName[t.Class]
	switch {
	case t.Trouble != "":
		return t.Trouble
	case t.NeedsObject() && e.objects[t.Class] == nil && maker != nil && maker.Trouble != "":
		return "no object of its class could be made: " + maker.Trouble
	case t.NeedsObject() && e.objects[t.Class] == nil:
		return "no object of its class could be made"
	case t.batches == 0:
		return "the time ran out before its turn"
	case t.Refusal != "":
		return "no arguments were found that it takes; one call " + phrase.Shorten(t.Refusal, 120)
	}
	return "no arguments were found that it takes"
}
