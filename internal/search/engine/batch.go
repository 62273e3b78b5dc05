package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// batch is the scripts that go to one lane together.
type batch struct {
	// target is nil for the steps of seeds.
	target *Target
	// number counts the target's earlier batches.
	number  int
	scripts []Script
	cover   plan.Cover
	// isVetted asks whether the calls read the clock or a random source.
	isVetted bool
	// areExamples says that the scripts are those of Target.unasked.
	areExamples bool
	trials      []*Trial
	// repeats has a second trial for a few of a vetted batch.
	repeats map[*Trial]*Trial
	// gathered is the code that the trials reached together under plan.Gather, and isSeen has its features.
	gathered []reach.Function
	isSeen   map[Feature]bool
}

// run spreads the batches over the lanes. Those that have not begun by the deadline get no trials.
func (e *Engine) run(ctx context.Context, batches []*batch) error {
	errs := make([]error, len(e.Runners))
	var running sync.WaitGroup
	for lane, r := range e.Runners {
		running.Go(func() {
			for i := lane; i < len(batches) && errs[lane] == nil && time.Now().Before(e.deadline); i += len(e.Runners) {
				errs[lane] = e.runBatch(ctx, r, batches[i])
			}
		})
	}
	running.Wait()
	return cmp.Or(errs...)
}

// runBatch runs a batch on the original, and then on each port.
func (e *Engine) runBatch(ctx context.Context, r *Runner, b *batch) error {
	options := runtime.LookOptions{Timeout: e.timeoutFor(b), Cover: b.cover, Vets: b.isVetted, MostCrashes: 1}
	trials, err := b.runOn(ctx, r, b.scripts, options)
	options.Vets, options.Timeout = false, CallTimeout
	// Tracing is slow, and a port's code is mostly reached by what reaches the original's.
	if b.target != nil && b.target.function == nil && b.number%4 != 3 {
		options.Cover = plan.Pause
	}
	b.trials = slices.DeleteFunc(trials, func(t *Trial) bool { return t == nil })
	if b.isVetted && b.target.function == nil && err == nil {
		err = b.repeatSome(ctx, r)
	}
	if err == nil {
		err = findChanges(ctx, r, b.trials)
	}
	asked := slices.DeleteFunc(slices.Clone(b.trials), func(t *Trial) bool { return e.IsForPorts != nil && !e.IsForPorts(t) })
	for i := 0; i < len(r.Ports) && err == nil; i++ {
		var replies []*Trial
		replies, err = b.runOn(ctx, r.Ports[i], ScriptsOf(asked), options)
		for j, reply := range replies {
			asked[j].Replies = append(asked[j].Replies, reply)
		}
	}
	// A function that turns out to be a setter may have spoilt these processes for the next batch.
	if err == nil && slices.ContainsFunc(b.trials, mayBeFirstSetting) {
		err = r.Restart(ctx)
		for _, port := range r.Ports {
			err = errors.Join(err, port.Restart(ctx))
		}
	}
	return err
}

func (e *Engine) timeoutFor(b *batch) time.Duration {
	if !e.hasHung || b.target == nil || b.target.slowest == 0 {
		return CallTimeout
	}
	return min(max(8*b.target.slowest, leastTimeout), CallTimeout)
}

// runOn runs scripts on one library. If they reach new code together, it runs them again in parts, to learn which of them does.
func (b *batch) runOn(ctx context.Context, r *Runner, scripts []Script, options runtime.LookOptions) ([]*Trial, error) {
	const parts, fewest = 8, 6
	trials, err := r.Run(ctx, scripts, options)
	// Running a batch again would pay for each hang again.
	isCutOff := func(t *Trial) bool { return t == nil || t.Fault != nil && t.Fault.Cause == plan.Crashed }
	if options.Cover != plan.Gather || len(scripts) == 0 || err != nil || slices.ContainsFunc(trials, isCutOff) {
		return trials, err
	}
	reached, err := r.Gathered(ctx)
	features, _ := CodeFeatures(reached)
	isNew := func(f Feature) bool { return isBranch(f) && !b.target.met[f] && !b.target.gathered[f] && !b.isSeen[f] }
	if slices.ContainsFunc(features, isNew) {
		trials = nil
		size := max((len(scripts)+parts-1)/parts, fewest)
		if len(scripts) <= fewest {
			options.Cover, size = plan.Report, len(scripts)
		}
		for part := range slices.Chunk(scripts, size) {
			again, partErr := b.runOn(ctx, r, part, options)
			trials, err = append(trials, again...), errors.Join(err, partErr)
		}
	}
	b.gathered = append(b.gathered, reached...)
	for _, f := range features {
		b.isSeen[f] = true
	}
	return trials, err
}

func (b *batch) repeatSome(ctx context.Context, r *Runner) error {
	const most = 4
	some := slices.DeleteFunc(slices.Clone(b.trials), func(t *Trial) bool { return !mayHaveSerial(t) })
	some, b.repeats = some[:min(len(some), most)], map[*Trial]*Trial{}
	repeats, err := r.Run(ctx, ScriptsOf(some), runtime.LookOptions{Timeout: CallTimeout})
	for i, again := range repeats {
		b.repeats[some[i]] = again
	}
	return err
}

// noteGathered keeps code that no single trial is credited with, such as what a library does only once, from staying new.
func (e *Engine) noteGathered(b *batch) {
	e.noteWords(b.gathered)
	for f := range b.isSeen {
		b.target.gathered[f] = true
	}
}

func mayBeFirstSetting(t *Trial) bool { return mayBeSetting(t) && !t.Target().IsSetter() }

// ScriptsOf returns the script of each trial.
func ScriptsOf(trials []*Trial) []Script {
	scripts := make([]Script, len(trials))
	for i, t := range trials {
		scripts[i] = t.Script
	}
	return scripts
}
