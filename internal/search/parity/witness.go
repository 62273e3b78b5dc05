package parity

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

const (
	// mostWitnesses are kept of each way in which a name differs, and mostShrunk of them are shrunk.
	mostWitnesses, mostShrunk = 12, 3
	mostExamples              = 3
	// A time-out counts only if it happens again with this much time.
	patientTimeout = 4 * engine.CallTimeout
)

// witness is a difference with the two trials that show it.
type witness struct {
	difference
	original, port *engine.Trial
	// lines are those of the original that its last step runs, once it is confirmed.
	lines []engine.Feature
}

func (w *witness) target() *engine.Target { return w.original.Script[w.step].Target }

// script returns the steps up to the one that differs.
func (w *witness) script() engine.Script { return w.original.Script[:w.step+1] }

// upToStep returns a copy of the original's trial that ends at the step that differs.
func (w *witness) upToStep() *engine.Trial {
	t := *w.original
	t.Script, t.Answers = w.script(), slices.Clone(t.Answers[:w.step+1])
	return &t
}

func (w *witness) isOfResult() bool { return w.key == "" || w.way == plan.WholeForm }

// hasSeen reports whether the search of the corpus finds such differences itself.
func (c *Corpus) hasSeen(w *witness) bool {
	isBeyondCases := w.way == otherCall || w.way == otherClass || strings.HasPrefix(string(w.way), "argument ")
	return c != nil && slices.Contains(c.Compared, w.target().Name.Name) && !isBeyondCases
}

// isRepeatedBy reports whether another trial of the original says what this one did.
func (w *witness) isRepeatedBy(repeat *engine.Trial) bool {
	if len(repeat.Answers) <= w.step {
		return false
	}
	first, again := w.original.Answers[w.step], repeat.Answers[w.step]
	if first.Raised != nil || again.Raised != nil {
		return first.Raised != nil && again.Raised != nil && slices.Equal(first.Raised.Classes, again.Raised.Classes)
	}
	fact, isOfFact := first.Find(w.key)
	other, isThere := again.Find(w.key)
	return !isOfFact || isThere && fact.Same(other)
}

func bySize(a, b *witness) int {
	return cmp.Or(len(a.script())-len(b.script()), a.script().Size()-b.script().Size())
}

// wants reports whether a witness would be kept.
func (t *tally) wants(w *witness) bool {
	kept := t.witnesses[w.way]
	return len(kept) < mostWitnesses || bySize(w, kept[len(kept)-1]) < 0
}

func (t *tally) keep(w *witness) {
	kept := t.witnesses[w.way]
	at, _ := slices.BinarySearchFunc(kept, w, bySize)
	kept = slices.Insert(kept, at, w)
	t.witnesses[w.way] = kept[:min(len(kept), mostWitnesses)]
}

// explain shrinks the witnesses until the deadline, and returns one that is confirmed for each cause.
func (c *comparison) explain(ctx context.Context, deadline time.Time) ([]*witness, error) {
	var groups [][]*witness
	for _, t := range c.engine.Targets {
		own := c.tally(t).witnesses
		for _, w := range slices.Sorted(maps.Keys(own)) {
			groups = append(groups, slices.DeleteFunc(slices.Clone(own[w]), func(w *witness) bool { return w.script().Misfits() > 0 }))
		}
	}
	groups = slices.DeleteFunc(groups, func(group []*witness) bool { return len(group) == 0 })
	slices.SortStableFunc(groups, func(a, b []*witness) int { return bySize(a[0], b[0]) })
	accepted, err := c.accepted(ctx)
	var findings []*witness
	for i := 0; i < len(groups) && err == nil; i++ {
		if c.Progress != nil {
			c.Progress(i, len(groups), "shrinking "+groups[i][0].target().Name.Name)
		}
		findings, err = c.explainGroup(ctx, groups[i], findings, accepted, deadline)
	}
	slices.SortStableFunc(findings, bySize)
	var causes []*witness
	for _, w := range findings {
		if !isExplained(w, causes) {
			causes = append(causes, w)
		}
	}
	return causes, err
}

// explainGroup adds to the findings what the witnesses of one name and one way come to.
func (c *comparison) explainGroup(
	ctx context.Context, group, findings []*witness, accepted map[string]bool, deadline time.Time,
) ([]*witness, error) {
	tries := 0
	for _, w := range group {
		if isExplained(w, findings) || accepted[w.script().String()] {
			continue
		}
		tries++
		if tries > mostShrunk && len(accepted) == 0 || tries > 1 && w.way == crashes {
			break
		}
		shrunk, err := c.shrink(ctx, w, deadline)
		if err != nil {
			return nil, err
		}
		if isExplained(shrunk, findings) || accepted[shrunk.script().String()] {
			continue
		}
		confirmed, err := c.confirm(ctx, shrunk)
		if confirmed == nil && err == nil && shrunk != w {
			confirmed, err = c.confirm(ctx, w)
		}
		if err != nil {
			return nil, err
		}
		if confirmed != nil {
			findings = append(findings, confirmed)
		} else if w.way != crashes {
			c.tally(w.target()).unsteady++
		}
	}
	return findings, nil
}

// accepted returns the differences that the spec has accepted, each as it is written and as it shrinks.
func (c *comparison) accepted(ctx context.Context) (map[string]bool, error) {
	all := map[string]bool{}
	isAccepted := func(t *engine.Trial) bool {
		source := t.Source
		if source == nil || source.Invariant == nil {
			return false
		}
		return source.Invariant.Map("differs").Has(c.Port.Implementation) || source.Invariant.Map("skip").Has(c.Port.Implementation)
	}
	for _, target := range c.engine.Targets {
		for _, t := range slices.DeleteFunc(slices.Clone(target.Pool), func(t *engine.Trial) bool { return !isAccepted(t) }) {
			all[t.Script.String()] = true
			_, w, err := c.firstThatDiffers(ctx, []engine.Script{t.Script}, "", engine.CallTimeout)
			if w != nil {
				w, err = c.shrink(ctx, w, time.Now().Add(patientTimeout))
			}
			if err != nil {
				return nil, err
			}
			if w != nil {
				all[w.script().String()] = true
			}
		}
	}
	return all, nil
}

// firstThatDiffers returns the first script that differs at its last step, in one way or for "" in any.
func (c *comparison) firstThatDiffers(
	ctx context.Context, scripts []engine.Script, wanted way, timeout time.Duration,
) (int, *witness, error) {
	options := runtime.LookOptions{Timeout: timeout, MostCrashes: 1}
	trials, err := c.engine.Runners[0].Run(ctx, scripts, options)
	if err != nil {
		return -1, nil, err
	}
	whole := slices.DeleteFunc(slices.Clone(trials), func(t *engine.Trial) bool { return t == nil || !t.IsWhole() })
	replies, err := c.port.Run(ctx, engine.ScriptsOf(whole), options)
	for i, reply := range replies {
		if reply == nil {
			continue
		}
		for _, d := range c.judge.compare(whole[i], reply).differences {
			if d.step == len(reply.Script)-1 && (d.way == wanted || wanted == "") {
				return slices.Index(trials, whole[i]), &witness{difference: d, original: whole[i], port: reply}, nil
			}
		}
	}
	return -1, nil, err
}

var errLate = errors.New("the time ran out")

// shrink returns the smallest witness that it has found by the deadline.
func (c *comparison) shrink(ctx context.Context, w *witness, deadline time.Time) (*witness, error) {
	const leastRounds = 16
	rounds := 0
	holds := func(wanted way) engine.Holder {
		return func(scripts []engine.Script) (int, error) {
			// The first few rounds drop whole steps, without which an example is hard to read.
			rounds++
			if time.Now().After(deadline) && (rounds > leastRounds || w.way == crashes) {
				return -1, errLate
			}
			i, smaller, err := c.firstThatDiffers(ctx, scripts, wanted, engine.CallTimeout)
			w = cmp.Or(smaller, w)
			return i, err
		}
	}
	// An object may have differed before the step at which that was seen.
	var prefixes []engine.Script
	for count := 1; count <= w.step; count++ {
		if !w.script()[count-1].IsAssignment() {
			prefixes = append(prefixes, w.script()[:count])
		}
	}
	_, err := holds(w.way)(prefixes)
	form, isOfObject := strings.CutPrefix(string(w.way), "object ")
	if isOfObject && err == nil {
		_, err = holds(way(form))(prefixes)
	}
	if err == nil {
		_, err = engine.Shrink(w.script(), w.way == crashes, holds(w.way))
	}
	if errors.Is(err, errLate) {
		err = nil
	}
	return w, err
}

// confirm returns the witness as new processes show it, or nil unless they show it every time.
func (c *comparison) confirm(ctx context.Context, w *witness) (*witness, error) {
	err := errors.Join(c.engine.Runners[0].Restart(ctx), c.port.Restart(ctx))
	if err != nil {
		return nil, err
	}
	scripts := []engine.Script{w.script()}
	_, fresh, err := c.firstThatDiffers(ctx, scripts, w.way, patientTimeout)
	if fresh == nil {
		return nil, err
	}
	count := 8
	if w.script().HasSetter() {
		count = 2
	}
	options := runtime.LookOptions{Timeout: patientTimeout, Vets: true, Cover: plan.Report}
	repeats, err := c.second.Run(ctx, slices.Repeat(scripts, count), options)
	if err == nil {
		fresh.lines = slices.DeleteFunc(repeats[0].Features, func(f engine.Feature) bool { return f.Kind() != engine.Line })
	}
	if err == nil && slices.ContainsFunc(repeats[0].Answers, func(a engine.Answer) bool { return a.Unsteady }) {
		// It asks the clock or chance, so a few answers may well be alike by luck.
		repeats, err = c.second.Run(ctx, slices.Repeat(scripts, 16*count), runtime.LookOptions{Timeout: patientTimeout})
	}
	if err != nil || slices.ContainsFunc(repeats, func(repeat *engine.Trial) bool { return !fresh.isRepeatedBy(repeat) }) {
		return nil, err
	}
	return fresh, nil
}
