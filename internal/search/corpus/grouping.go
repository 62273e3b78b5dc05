package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// grouping shrinks the witnesses of a search, and tells those that end at a
// known difference from those that do not. How inputs look decides only how new
// ones are shown, and never that one is known.
type grouping struct {
	*search
	ends  []*end
	endOf map[question]*end
	// verdicts and shrunk spare the work that many witnesses have in common.
	verdicts map[question]verdict
	shrunk   map[question]generate.Args
	// candidates counts those that shrinking has considered.
	candidates int
}

type question struct {
	subject *library
	key     string
}

func (w witness) question() question { return question{w.subject, generate.Key(w.args)} }

// verdict is what is kept of one implementation's answer to an input.
type verdict struct {
	way way
	// isKnown says that a case has this very input, and allows the answer.
	isKnown bool
}

// end is an input at which shrinking stopped.
type end struct {
	witness
	isKnown bool
	// count is of the witnesses that came to it, and own of those that were it.
	count, own int
}

// look is what the inputs of one defect are likely to share once they are shrunk.
type look struct {
	subject *library
	way     way
	traits  string
}

func (w witness) look() look { return look{w.subject, w.way, traitsOf(w.args)} }

func newGrouping(s *search) *grouping {
	return &grouping{search: s, endOf: map[question]*end{}, verdicts: map[question]verdict{}, shrunk: map[question]generate.Args{}}
}

func (g *grouping) run(ctx context.Context, deadline time.Time, tried int) error {
	if err := g.dropUnsteady(ctx, tried); err != nil {
		return err
	}
	limited, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	err := g.shrinkAll(limited)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		g.note("time ran out while shrinking, so some disagreements are larger than they need be, or are known ones; --time allows longer")
	} else if err != nil {
		return err
	}
	return g.confirm(ctx)
}

// dropUnsteady sets aside the inputs on which the oracle disagrees with itself, as with a clock or chance.
func (g *grouping) dropUnsteady(ctx context.Context, tried int) error {
	const sample = 200
	// A sample clears nearly every function, and spares a slow oracle the rest.
	for _, count := range []int{min(sample, len(g.witnesses)), len(g.witnesses)} {
		batch := make([]generate.Args, count)
		for i := range batch {
			batch[i] = g.witnesses[i].args
		}
		answers, err := g.ask(ctx, g.libraries[0], batch)
		if err != nil {
			return err
		}
		var steady []witness
		var unsteady gap
		for i, answer := range answers {
			w := g.witnesses[i]
			if w.oracle.Admits(answer.Outcome(), g.tolerance) {
				steady = append(steady, w)
			} else {
				unsteady.add(w.args, answer)
			}
		}
		if unsteady.count == 0 {
			break
		}
		if count == len(g.witnesses) {
			if unsteady.count > len(steady) {
				steady = nil // Those were equal by chance.
			}
			if steady == nil && count >= tried {
				return fmt.Errorf("%w, as to %s", errUnsteady, g.show(unsteady.args))
			}
			g.note("%s could not be compared, since the oracle's own answers change, as to %s",
				phrase.Count(count-len(steady), "input"), g.show(unsteady.args))
			g.witnesses = steady
			break
		}
	}
	return nil
}

// shrinkAll shrinks every witness that holds no new end. One that does is probably
// more of the same, but could hide a second cause, so those are shrunk too as far as a budget goes.
func (g *grouping) shrinkAll(ctx context.Context) error {
	const candidatesPerInput = 4
	var held []witness
	var holders []*end
	var failure error
	for i, w := range bySize(g.witnesses) {
		g.progress(g.name+": shrinking", i, len(g.witnesses))
		holder := g.heldBy(w)
		if holder != nil && g.caseOf[generate.Key(w.args)] == nil {
			held, holders = append(held, w), append(holders, holder)
		} else {
			// Once time is up this shrinks nothing, and still loses no witness.
			failure = cmp.Or(failure, g.shrinkAndAdd(ctx, w))
		}
	}
	budget, tried := g.candidates+candidatesPerInput*g.options.Inputs, map[look]bool{}
	for i, w := range held {
		g.progress(g.name+": shrinking further", i, len(held))
		look := w.look()
		if failure == nil && g.candidates < budget && !tried[look] && w.way != crashes {
			tried[look], failure = true, g.shrinkAndAdd(ctx, w)
		} else {
			holders[i].count++
		}
	}
	return failure
}

func bySize(witnesses []witness) []witness {
	type measured struct {
		witness
		size generate.Size
	}
	all := make([]measured, len(witnesses))
	for i, w := range witnesses {
		all[i] = measured{w, generate.SizeOf(w.args)}
	}
	slices.SortStableFunc(all, func(a, b measured) int { return a.size.Compare(b.size) })
	for i := range all {
		witnesses[i] = all[i].witness
	}
	return witnesses
}

func (g *grouping) heldBy(w witness) *end {
	for _, e := range g.ends {
		if !e.isKnown && e.subject == w.subject && e.way == w.way && holds(w.args, e.args) {
			return e
		}
	}
	return nil
}

func (g *grouping) shrinkAndAdd(ctx context.Context, w witness) (err error) {
	start := w.question()
	if g.caseOf[start.key] != nil {
		// Even past the deadline, a known difference must be seen to be one.
		_, err = g.verdictsOf(context.WithoutCancel(ctx), w.subject, []generate.Args{w.args})
	}
	if err == nil && !g.verdicts[start].isKnown {
		w.args, err = g.shrink(ctx, w)
	}
	at := w.question()
	if g.endOf[at] == nil {
		g.endOf[at] = &end{witness: w, isKnown: g.verdicts[at].isKnown}
		g.ends = append(g.ends, g.endOf[at])
	}
	g.endOf[at].count++
	if at == start {
		g.endOf[at].own++
	}
	return err
}

var errAlreadyShrunk = errors.New("an earlier witness was shrunk from here")

func (g *grouping) shrink(ctx context.Context, w witness) (generate.Args, error) {
	shrinker := generate.Shrinker{Space: g.space, Batch: 12}
	if w.way == crashes {
		shrinker.Batch = 1 // Each costs a process or a time-out.
	}
	path := []question{w.question()}
	var earlier generate.Args
	args, err := shrinker.Shrink(w.args, func(candidates []generate.Args) (int, error) {
		g.candidates += len(candidates)
		verdicts, err := g.verdictsOf(ctx, w.subject, candidates)
		index := slices.IndexFunc(verdicts, func(v verdict) bool { return v.way == w.way })
		if index >= 0 {
			step := question{w.subject, generate.Key(candidates[index])}
			if earlier = g.shrunk[step]; earlier != nil {
				return -1, errAlreadyShrunk
			}
			path = append(path, step)
		}
		return index, err
	})
	if errors.Is(err, errAlreadyShrunk) {
		args, err = earlier, nil
	}
	for _, step := range path {
		g.shrunk[step] = args
	}
	return args, err
}

// verdictsOf takes a skipped case for one that agrees, since it must not be asked.
func (g *grouping) verdictsOf(ctx context.Context, subject *library, batch []generate.Args) ([]verdict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	questions := make([]question, len(batch))
	var unknown []generate.Args
	for i, args := range batch {
		questions[i] = question{subject, generate.Key(args)}
		inv := g.caseOf[questions[i].key]
		if _, isAsked := g.verdicts[questions[i]]; !isAsked && (inv == nil || !subject.skips(inv) && !g.libraries[0].skips(inv)) {
			unknown = append(unknown, args)
		}
	}
	answers, err := g.askAll(ctx, []*library{g.libraries[0], subject}, unknown)
	if err != nil {
		return nil, err
	}
	for i, args := range unknown {
		key := generate.Key(args)
		g.verdicts[question{subject, key}] = verdict{g.wayOf(answers[0][i], subject, answers[1][i]), g.allows(key, subject, answers[1][i])}
	}
	verdicts := make([]verdict, len(batch))
	for i, q := range questions {
		verdicts[i] = g.verdicts[q]
	}
	return verdicts, nil
}

// allows reports whether a case excuses another answer. One that simply fails does not.
func (g *grouping) allows(key string, subject *library, answer runtime.Answer) bool {
	inv := g.caseOf[key]
	if inv == nil {
		return false
	}
	standing := outcome.Judge(g.Spec, inv, subject.label, answer.Outcome())
	if standing == outcome.Agrees {
		return outcome.Of(inv).Kind == outcome.AnyOf
	}
	return slices.Contains([]outcome.Standing{outcome.KnownDifference, outcome.Unspecified, outcome.OtherVersion}, standing)
}

// confirm asks everyone about each new end, and reports it. Ends of several
// implementations at one input become one disagreement.
func (g *grouping) confirm(ctx context.Context) error {
	slices.SortStableFunc(g.ends, func(a, b *end) int { return generate.SizeOf(a.args).Compare(generate.SizeOf(b.args)) })
	heads, asked, counted := map[look]*Disagreement{}, map[string]*Disagreement{}, map[*Disagreement]map[*library]int{}
	for _, e := range g.ends {
		if e.isKnown {
			g.report.Known = append(g.report.Known, Absorber{g.show(e.args), e.subject.label, e.count - e.own})
			continue
		}
		key, head := generate.Key(e.args), heads[e.look()]
		if asked[key] == nil {
			d, err := g.disagreement(ctx, e)
			if err != nil {
				return err
			}
			if d == nil {
				continue
			}
			if head == nil {
				g.report.New, head, counted[d] = append(g.report.New, d), d, map[*library]int{}
			} else {
				head.Variants = append(head.Variants, d)
			}
			asked[key] = head
		}
		head = cmp.Or(head, asked[key])
		heads[e.look()] = head
		counted[head][e.subject] += e.count
		head.Alike = max(head.Alike, counted[head][e.subject])
	}
	return nil
}

// disagreement returns nil for one that only this machine shows.
func (g *grouping) disagreement(ctx context.Context, e *end) (*Disagreement, error) {
	answers, err := g.askAll(ctx, g.libraries, []generate.Args{e.args})
	if err != nil {
		return nil, err
	}
	answers, doubt := g.confirmElsewhere(ctx, e.args, answers)
	oracle := answers[0][0]
	if doubt != "" && g.wayOf(oracle, e.subject, answers[slices.Index(g.libraries, e.subject)][0]) == agrees {
		g.note("%s was left out, since the answers agree under %s", g.show(e.args), otherMachine)
		return nil, ctx.Err()
	}
	d := &Disagreement{Function: g.name, Call: g.show(e.args), Oracle: oracle,
		Required: g.compared(oracle), tolerance: g.tolerance}
	d.Args, d.Kwargs = g.split(e.args)
	if inv := g.caseOf[generate.Key(e.args)]; inv != nil {
		d.NoCase = "This is the case " + inv.ID + ", which does not allow the difference."
	}
	for i, l := range g.libraries[1:] {
		reply := Reply{Implementation: l.label, Answer: answers[i+1][0]}
		if g.wayOf(oracle, l, reply.Answer) != agrees {
			reply.Other = g.compared(reply.Answer)
		} else if l == e.subject {
			d.NoCase = "These are not the answers of the first time, so this input makes no case."
		}
		d.Replies = append(d.Replies, reply)
	}
	d.NoCase = cmp.Or(doubt, d.NoCase)
	g.withholdLocal(d)
	return d, ctx.Err()
}
