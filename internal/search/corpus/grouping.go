package corpus

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/search/corpus/inputs"
	"github.com/zsdl-lang/zsdl/runtime"
)

// grouping shrinks the witnesses of a search and sorts them into groups, each of
// which probably has one cause.
type grouping struct {
	*search
	groups []*group
	byLook map[look]*group
	// clashes and shrunk spare the work that many witnesses have in common.
	clashes map[question]outcome.Kind
	shrunk  map[question]inputs.Args
	// candidates counts those that shrinking has considered.
	candidates int
}

// look is what the witnesses of a group share once they are shrunk.
type look struct {
	subject *library
	clash   outcome.Kind
	traits  string
}

func (w witness) look() look { return look{w.subject, w.clash, inputs.Traits(w.args)} }

type question struct {
	subject *library
	key     string
}

func (w witness) question() question { return question{w.subject, inputs.Key(w.args)} }

type group struct {
	// witness is the simplest.
	witness
	count int
	// isKnown says that a case is like it.
	isKnown bool
}

func newGrouping(s *search) *grouping {
	return &grouping{search: s, byLook: map[look]*group{}, clashes: map[question]outcome.Kind{}, shrunk: map[question]inputs.Args{}}
}

func (g *grouping) run(ctx context.Context, end time.Time) error {
	limited, stop := context.WithDeadline(ctx, end)
	defer stop()
	err := g.groupWitnesses(limited)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		g.note("time ran out while shrinking, so some disagreements are larger than they need be; --time allows longer")
		err = nil
	}
	if err == nil && len(g.groups) > 0 {
		err = g.markKnown(ctx)
	}
	if err != nil {
		return err
	}
	return g.confirm(ctx)
}

// groupWitnesses shrinks every witness that holds none of those already shrunk.
// One that does is probably more of the same, but could hide a second cause, so
// those are shrunk too as far as a budget goes.
func (g *grouping) groupWitnesses(ctx context.Context) error {
	const candidatesPerInput = 10
	var held []witness
	var failure error
	for i, w := range bySize(g.witnesses) {
		g.progress(g.name+": shrinking", i, len(g.witnesses))
		if g.heldBy(w) != nil {
			held = append(held, w)
		} else {
			// Once time is up this shrinks nothing, and still loses no witness.
			failure = cmp.Or(failure, g.shrinkAndAdd(ctx, w))
		}
	}
	budget, tried := g.candidates+candidatesPerInput*g.options.Inputs, map[look]bool{}
	for i, w := range held {
		g.progress(g.name+": shrinking further", i, len(held))
		if look := w.look(); failure == nil && g.candidates < budget && !tried[look] && w.clash != outcome.Crashes {
			tried[look], failure = true, g.shrinkAndAdd(ctx, w)
		} else {
			cmp.Or(g.heldBy(w), g.nearest(w)).count++
		}
	}
	return failure
}

func bySize(witnesses []witness) []witness {
	type measured struct {
		witness
		size inputs.Size
	}
	all := make([]measured, len(witnesses))
	for i, w := range witnesses {
		all[i] = measured{w, inputs.SizeOf(w.args)}
	}
	slices.SortStableFunc(all, func(a, b measured) int { return a.size.Compare(b.size) })
	for i := range all {
		witnesses[i] = all[i].witness
	}
	return witnesses
}

func (g *grouping) heldBy(w witness) *group {
	for _, other := range g.groups {
		if other.subject == w.subject && other.clash == w.clash && inputs.Holds(w.args, other.args) {
			return other
		}
	}
	return nil
}

// nearest is for a witness whose group has since got a simpler one.
func (g *grouping) nearest(w witness) *group {
	return g.groups[slices.IndexFunc(g.groups, func(other *group) bool { return other.subject == w.subject && other.clash == w.clash })]
}

func (g *grouping) shrinkAndAdd(ctx context.Context, w witness) error {
	w, err := g.shrink(ctx, w)
	alike := g.byLook[w.look()]
	if alike == nil {
		alike = &group{witness: w}
		g.groups, g.byLook[w.look()] = append(g.groups, alike), alike
	}
	if alike.count++; inputs.SizeOf(w.args).Compare(inputs.SizeOf(alike.args)) < 0 {
		alike.witness = w
	}
	return err
}

var errAlreadyShrunk = errors.New("an earlier witness was shrunk from here")

// shrink keeps the same clash, so that it does not slide to another defect.
func (g *grouping) shrink(ctx context.Context, w witness) (witness, error) {
	var path []question
	var end inputs.Args
	args, err := g.space.Shrink(w.args, func(candidates []inputs.Args) (int, error) {
		g.candidates += len(candidates)
		index, err := g.firstLike(ctx, w, candidates)
		if index >= 0 {
			step := witness{candidates[index], w.subject, w.clash}.question()
			if end = g.shrunk[step]; end != nil {
				return -1, errAlreadyShrunk
			}
			path = append(path, step)
		}
		return index, err
	})
	if errors.Is(err, errAlreadyShrunk) {
		args, err = end, nil
	}
	for _, step := range path {
		g.shrunk[step] = args
	}
	w.args = args
	return w, err
}

// firstLike returns the index of the first candidate with w's clash, or -1.
// Crashes are tried one by one, since each costs a process or a time-out.
func (g *grouping) firstLike(ctx context.Context, w witness, candidates []inputs.Args) (int, error) {
	size := len(candidates)
	if w.clash == outcome.Crashes {
		size = 1
	}
	for start := 0; start < len(candidates); start += size {
		clashes, err := g.clashesOf(ctx, w.subject, candidates[start:start+size])
		if err != nil {
			return -1, err
		}
		if index := slices.Index(clashes, w.clash); index >= 0 {
			return start + index, nil
		}
	}
	return -1, nil
}

func (g *grouping) clashesOf(ctx context.Context, subject *library, batch []inputs.Args) ([]outcome.Kind, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	questions := make([]question, len(batch))
	var unknown []inputs.Args
	for i, args := range batch {
		questions[i] = question{subject, inputs.Key(args)}
		if _, isKnown := g.clashes[questions[i]]; !isKnown {
			unknown = append(unknown, args)
		}
	}
	answers, err := g.askAll(ctx, []*library{g.libraries[0], subject}, unknown)
	if err != nil {
		return nil, err
	}
	for i, args := range unknown {
		g.clashes[question{subject, inputs.Key(args)}] = g.clash(answers[0][i], subject, answers[1][i])
	}
	clashes := make([]outcome.Kind, len(batch))
	for i, q := range questions {
		clashes[i] = g.clashes[q]
	}
	return clashes, nil
}

// markKnown finds the groups that look like a case on which the same
// implementation disagrees, as the case stands or once it is shrunk.
func (g *grouping) markKnown(ctx context.Context) error {
	const shrinkingTime = 10 * time.Second
	limited, stop := context.WithTimeout(ctx, min(shrinkingTime, g.options.Time))
	defer stop()
	for _, subject := range g.libraries[1:] {
		cases, err := g.disagreeingCases(ctx, subject)
		if err != nil {
			return err
		}
		for _, w := range cases {
			shrunk, err := g.shrink(limited, w)
			if err != nil && limited.Err() == nil {
				return err
			}
			for _, alike := range []*group{g.byLook[w.look()], g.byLook[shrunk.look()]} {
				if alike != nil {
					alike.isKnown = true
				}
			}
		}
	}
	return ctx.Err()
}

func (g *grouping) disagreeingCases(ctx context.Context, subject *library) ([]witness, error) {
	if !slices.ContainsFunc(g.groups, func(other *group) bool { return other.subject == subject }) {
		return nil, nil
	}
	var suspects []inputs.Args
	runnable := slices.DeleteFunc(slices.Clone(g.cases), func(inv *spec.Invariant) bool {
		isSkipped := subject.skips(inv) || g.libraries[0].skips(inv)
		if isSkipped {
			g.markSkipped(subject, outcome.Args(inv))
		}
		return isSkipped
	})
	err := g.askCases(ctx, subject, runnable, func(inv *spec.Invariant, answer runtime.Answer) {
		if !outcome.Of(inv).Admits(answer.Outcome(), inv.Number("tolerance")) {
			suspects = append(suspects, outcome.Args(inv))
		}
	})
	if err != nil {
		return nil, err
	}
	clashes, err := g.clashesOf(ctx, subject, suspects)
	var witnesses []witness
	for i, clash := range clashes {
		if clash != "" {
			witnesses = append(witnesses, witness{suspects[i], subject, clash})
		}
	}
	return witnesses, err
}

// markSkipped goes by traits alone, since a skipped case must not be asked.
func (g *grouping) markSkipped(subject *library, args inputs.Args) {
	for _, other := range g.groups {
		other.isKnown = other.isKnown ||
			other.subject == subject && inputs.Traits(other.args) == inputs.Traits(args) && inputs.Holds(other.args, args)
	}
}

// confirm asks everyone about each new group's witness, and reports it. Groups
// of several implementations that share a witness become one disagreement.
func (g *grouping) confirm(ctx context.Context) error {
	isCase := map[string]bool{}
	for _, inv := range g.cases {
		isCase[inputs.Key(outcome.Args(inv))] = true
	}
	slices.SortStableFunc(g.groups, func(a, b *group) int { return inputs.SizeOf(a.args).Compare(inputs.SizeOf(b.args)) })
	reported := map[look]*Disagreement{}
	for _, found := range g.groups {
		if found.isKnown || isCase[inputs.Key(found.args)] {
			g.report.Known++
			continue
		}
		if earlier := reported[found.look()]; earlier != nil {
			earlier.Alike = max(earlier.Alike, found.count)
			continue
		}
		answers, err := g.askAll(ctx, g.libraries, []inputs.Args{found.args})
		if err != nil {
			return err
		}
		oracle := answers[0][0]
		d := &Disagreement{Function: g.name, Args: found.args, Alike: found.count, Oracle: oracle,
			Required: g.compared(oracle), tolerance: g.tolerance}
		for i, l := range g.libraries[1:] {
			reply := Reply{Implementation: l.label, Answer: answers[i+1][0]}
			if clash := g.clash(oracle, l, reply.Answer); clash != "" {
				reply.Other, reported[witness{found.args, l, clash}.look()] = g.compared(reply.Answer), d
			}
			d.Replies = append(d.Replies, reply)
		}
		d.IsUnsteady = reported[found.look()] != d
		g.report.New = append(g.report.New, d)
	}
	return nil
}
