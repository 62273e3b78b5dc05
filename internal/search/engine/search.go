package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const (
	batchSize, firstBatchSize = 48, 24
	// largestBatch bounds the text of a batch's scripts, in bytes.
	largestBatch = 1 << 19
	// usualWork is how many lines a call may run before its target gets smaller batches.
	usualWork = 400
	// roundSize is how many batches are made before any is run. It does not depend on the machine, so that a seed gives the same trials.
	roundSize   = 8
	mostCrashes = 6
)

// Search goes on until no name shows anything new, which it reports, or until the deadline.
func (e *Engine) Search(ctx context.Context, deadline time.Time) (isFinished bool, err error) {
	start := time.Now()
	e.deadline = deadline
	if e.Scope != NoNames {
		err = e.sow(ctx, start.Add(deadline.Sub(start)*3/4))
	}
	for err == nil && time.Now().Before(deadline) {
		targets := e.due()
		if len(targets) == 0 {
			return true, nil
		}
		if e.Progress != nil {
			e.Progress(int(time.Since(start).Seconds()), int(math.Ceil(deadline.Sub(start).Seconds())), targets[0].Name.Name)
		}
		err = e.round(ctx, targets)
	}
	return false, err
}

// due returns the targets whose turn it is. Where few are left, they get several batches, so that every core has work.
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
	// Methods wait until their class has made objects of some variety.
	isYoung := map[string]bool{}
	for _, t := range active {
		isYoung[t.Name.Name] = t.IsConstructor() && len(t.params) > 0 && t.batches < 3
	}
	active = slices.DeleteFunc(active, func(t *Target) bool { return t.NeedsObject() && isYoung[t.Class] })
	slices.SortStableFunc(active, func(a, b *Target) int { return cmp.Compare(a.due, b.due) })
	// A setter's batch is slow, so it waits until it is due, even where a round has room for it.
	for len(active) > 1 && active[len(active)-1].IsSetter() {
		active = active[:len(active)-1]
	}
	// A target that is still to be vetted, or that needs new processes, gets one batch at a time.
	seasoned := slices.DeleteFunc(slices.Clone(active), func(t *Target) bool { return t.batches == 0 || t.crashes > 0 || t.IsSetter() })
	for i := 0; len(active) < roundSize && i < 3*len(seasoned); i++ {
		active = append(active, seasoned[i%len(seasoned)])
	}
	return active[:min(len(active), roundSize)]
}

// IsAtRest reports whether a target has shown nothing new for long enough. An object's state may hide more than its code shows.
func (e *Engine) IsAtRest(t *Target) bool {
	if t.function != nil {
		return t.isExhausted
	}
	share := min(max(len(t.met), 25), 100) + min(10*t.frontier, 200)
	if t.NeedsObject() && t.IsCalled() && e.changers[t.Class] != nil {
		share = max(share, 50)
		if !t.HasWorked() {
			share *= 6 // It may only wait for an object in the right state.
		}
	}
	return t.stale >= e.Patience*share/100 && (t.Inputs >= e.LeastInputs || t.isExhausted || t.crashes > 0 || t.IsSetter())
}

// round gives each target a batch, and works out when its next one is due.
func (e *Engine) round(ctx context.Context, targets []*Target) error {
	batches := make([]*batch, len(targets))
	for i, t := range targets {
		batches[i] = &batch{target: t, number: t.batches, isSeen: map[Feature]bool{}, cover: e.coverFor(t), isVetted: t.batches < 2}
		batches[i].areExamples = len(t.unasked) > 0
		batches[i].scripts = e.propose(ctx, t)
		t.batches++
		e.now = t.due
	}
	err := cmp.Or(e.run(ctx, batches), ctx.Err())
	for i := 0; i < len(targets) && err == nil; i++ {
		t, before := targets[i], targets[i].crashes
		t.stale++
		t.isExhausted = len(batches[i].scripts) == 0 || t.function == nil && len(batches[i].scripts) < 4
		// At first it may only lack the objects that other targets are about to make.
		if len(batches[i].scripts) == 0 && (t.batches > 6 || len(t.params) == 0) {
			t.stale += e.Patience / 4
		}
		var discoveries int
		discoveries, err = e.takeIn(ctx, batches[i])
		cost := 8 + 400*(t.crashes-before)
		for _, trial := range batches[i].trials {
			cost += len(trial.Script) + e.work[t.Family]/100
		}
		if batches[i].cover == plan.Report && len(batches[i].trials) > 0 {
			e.work[t.Family] = meanEvents(batches[i].trials)
		}
		if t.IsSetter() {
			cost += 600
		}
		if t.IsConstructor() && t.batches < 3 {
			cost = 0
		}
		// Much code deserves many inputs, and new code more.
		t.frontier = e.frontier(t)
		t.due += float64(cost) * (1 + float64(t.stale)/8) / math.Sqrt(float64(4+len(t.met)+16*t.frontier)) / float64(1+min(discoveries, 4))
		for _, p := range t.params {
			p.decide(e.functionOf)
		}
		e.tryPalette(t)
	}
	return err
}

func meanEvents(trials []*Trial) (events int) {
	for _, t := range trials {
		events += t.events
	}
	return events / len(trials)
}

// coverFor says how a target's next batch is traced. Tracing slows Python several times over, so there it is seldom
// done once nothing new turns up. On Node only reading the counters is slow, so they are read once for the batch.
func (e *Engine) coverFor(t *Target) plan.Cover {
	switch {
	case t.batches == 0, t.function != nil && t.Inputs < 100, e.isNode && e.TracesAll && t.batches%3 == 0:
		return plan.Report
	case e.isNode, t.function != nil:
		return plan.Gather
	case e.TracesAll, t.batches < 3, t.stale < 2, len(t.waiting) > 0, t.batches%4 == 3:
		return plan.Report
	}
	return plan.Pause
}

// takeIn learns from the trials of a batch, and hands them on.
func (e *Engine) takeIn(ctx context.Context, b *batch) (discoveries int, err error) {
	e.confirmWords(ctx, b)
	e.noteGathered(b)
	b.learnSerials()
	for _, t := range b.trials {
		e.Calls, t.isExample = e.Calls+len(t.Script), b.areExamples
		noteSetter(t)
		switch target := t.Target(); {
		case t.Fault != nil && target.function != nil:
			// The caller reports it. A spec's own function is not given up for a few crashes.
		case t.Fault != nil && t.Fault.Cause == plan.Denied:
			err = cmp.Or(err, e.blame(ctx, t))
		case t.Fault != nil && t.Fault.Cause == plan.Crashed:
			e.noteCrash(t)
		case t.Fault != nil && len(t.Answers) == len(t.Script)-1:
			target.Refusal = t.Fault.Message
		default:
			target.slowest = max(target.slowest, t.duration)
			discoveries += e.learn(t)
		}
	}
	e.settleOffers(ctx)
	if e.Visit != nil && err == nil {
		err = e.Visit(b.trials)
	}
	return discoveries, err
}

// noteCrash blames the method that has crashed most often, or else the last step. Nothing tells which it really was.
func (e *Engine) noteCrash(t *Trial) {
	culprit := t.Target()
	for _, step := range t.Script {
		step.Target.largest = safeLargest
		step.Target.suspicion++
		if step.Target.crashes > culprit.crashes && step.Receiver != none {
			culprit = step.Target
		}
	}
	e.hasHung = true
	culprit.crashes++
	switch {
	case culprit.crashes >= mostCrashes && !slices.ContainsFunc(culprit.Pool, (*Trial).Returned):
		culprit.Trouble = "its calls crash or take too long"
	case culprit.crashes >= 3*mostCrashes:
		culprit.Stop() // The answers that it has given still count.
	}
}

// blame runs ever more of a script, to find the call that is denied. That name is not called again.
func (e *Engine) blame(ctx context.Context, denied *Trial) error {
	for count := 1; count < len(denied.Script); count++ {
		trials, err := e.Runners[0].Run(ctx, []Script{denied.Script[:count]}, runtime.LookOptions{Timeout: CallTimeout})
		if err != nil {
			return err
		}
		fault := trials[0].Fault
		if fault != nil && fault.Cause == plan.Denied {
			denied = trials[0]
			break
		}
	}
	denied.Target().Trouble = denied.Fault.Message
	return nil
}
