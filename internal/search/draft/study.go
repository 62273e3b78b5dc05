package draft

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
)

// knowledge is what a spec and its library tell before any call is made up.
type knowledge struct {
	targets []*target
	// reached is the code whose results the spec checks.
	reached map[feature]bool
	// strong are the functions with no survivor, and recorded those that have been drafted.
	strong, recorded map[string]bool
	// written has the steps of the recorded rows.
	written      map[string]bool
	recordedRows int
}

func (k *knowledge) covers(f feature) bool {
	return k.reached[f] ||
		f.answer != "" && (k.recorded[f.place] || k.strong[f.place] && f.edge == "" && !strings.HasPrefix(f.answer, "raises"))
}

// study runs the spec's own invariants, and measures their strength.
func study(ctx context.Context, opts Options) (*knowledge, error) {
	s := opts.Job.Spec
	session, err := runtime.Open(ctx, opts.Job, opts.Run)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	k := &knowledge{reached: map[feature]bool{}, strong: map[string]bool{}, recorded: map[string]bool{}, written: map[string]bool{}}
	surveys, err := strength.Survey(ctx, session, s.Invariants)
	if err != nil {
		return nil, err
	}
	measured, err := strength.Measure(ctx, session, s)
	if err != nil {
		return nil, err
	}
	l := &lister{ctx: ctx, session: session, driver: s.Library.Backend.Driver, public: map[string]bool{}, self: s.Library.Name}
	for _, f := range measured.Functions {
		l.public[f.Name], k.strong[f.Name] = true, len(f.Survivors) == 0
	}
	if l.list(nil); l.err != nil {
		return nil, l.err
	}
	k.targets = l.targets
	k.seedFrom(l.docs)

	// Code that only a weak check reaches is as good as unreached.
	var sound []runtime.Trial
	for i, inv := range s.Invariants {
		isRecorded := inv.Category == Category
		if isRecorded {
			k.noteRecorded(inv, surveys[i].Calls)
		} else {
			k.seedWith(surveys[i].Calls)
		}
		if surveys[i].Passed && (isRecorded || !slices.ContainsFunc(surveys[i].Calls, func(c wrong.Call) bool { return !k.strong[c.Function] })) {
			sound = append(sound, runtime.Trial{Invariant: inv})
		}
	}
	return k, k.follow(ctx, opts, sound)
}

func (k *knowledge) noteRecorded(inv *spec.Invariant, calls []wrong.Call) {
	k.recordedRows++
	k.written[strings.TrimSpace(inv.Text("steps"))] = true
	for _, call := range calls {
		k.recorded[call.Function] = true
	}
	// An inherited method or an operator has no name of its own among the calls.
	for _, t := range k.targets {
		k.recorded[t.name] = k.recorded[t.name] || strings.Contains(inv.ID, idPrefix(t)+".")
	}
}

func (k *knowledge) follow(ctx context.Context, opts Options, trials []runtime.Trial) error {
	if len(trials) == 0 {
		return nil
	}
	explorer, err := runtime.Explore(ctx, opts.Job, opts.Run)
	if err != nil {
		return err
	}
	defer explorer.Close()
	explorer.Watch(1, func(_ int, reached []reach.Function) {
		features, _ := featuresOf(reached)
		for _, f := range features {
			k.reached[f] = true
		}
	})
	_, err = explorer.Try(ctx, trials, false)
	return err
}

func (k *knowledge) seedFrom(docs []string) {
	for _, doc := range docs {
		for _, e := range examplesIn(doc) {
			for _, t := range k.targets {
				if t.name == e.name || strings.HasSuffix(t.name, "."+e.name) {
					t.seeds = append(t.seeds, action{target: t, args: e.args, keywords: e.keywords})
				}
			}
		}
	}
}

func (k *knowledge) seedWith(calls []wrong.Call) {
	for _, call := range calls {
		i := slices.IndexFunc(k.targets, func(t *target) bool { return t.name == call.Function })
		if i < 0 || call.Args == nil {
			continue
		}
		a := action{target: k.targets[i], args: slices.Clone(call.Args)}
		for keyword, v := range call.Kwargs.All() {
			a.args, a.keywords = append(a.args, v), append(a.keywords, keyword)
		}
		k.targets[i].seeds = append(k.targets[i].seeds, a)
	}
}
