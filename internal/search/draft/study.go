package draft

import (
	"context"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
	"github.com/zsdl-lang/zsdl/internal/search/strength"
)

// knowledge is what a spec and its library tell before any call is made up.
type knowledge struct {
	// reached is the code whose results the spec checks.
	reached map[engine.Feature]bool
	// strong are the functions with no survivor, and recorded those that have been drafted.
	strong, recorded map[string]bool
	// written has the steps of the recorded rows.
	written      map[string]bool
	recordedRows int
}

// covers reports whether the spec needs no row for a feature.
func (k *knowledge) covers(r *row, f engine.Feature) bool {
	name := r.target.Name.Name
	isRecorded := k.recorded[name] || k.recorded[idPrefix(name)]
	return k.reached[f] || f.Kind() != engine.Line && (isRecorded || k.strong[name] && f.Kind() != engine.Edge && r.Returned())
}

// study runs the spec's own invariants, and measures their strength.
func study(ctx context.Context, opts Options) (*knowledge, error) {
	s := opts.Job.Spec
	session, err := runtime.Open(ctx, opts.Job, opts.Run)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	k := &knowledge{reached: map[engine.Feature]bool{}, strong: map[string]bool{}, recorded: map[string]bool{}, written: map[string]bool{}}
	surveys, err := strength.Survey(ctx, session, s.Invariants)
	if err != nil {
		return nil, err
	}
	measured, err := strength.Measure(ctx, session, s)
	if err != nil {
		return nil, err
	}
	for _, f := range measured.Functions {
		k.strong[f.Name] = len(f.Survivors) == 0
	}

	// Code that only a weak check reaches is as good as unreached.
	var sound []runtime.Trial
	for i, inv := range s.Invariants {
		isRecorded := inv.Category == Category
		if isRecorded {
			k.noteRecorded(inv, surveys[i].Calls)
		}
		if surveys[i].Passed && (isRecorded || !slices.ContainsFunc(surveys[i].Calls, func(c wrong.Call) bool { return !k.strong[c.Function] })) {
			sound = append(sound, runtime.Trial{Invariant: inv})
		}
	}
	return k, k.follow(ctx, session, sound)
}

func (k *knowledge) noteRecorded(inv *spec.Invariant, calls []wrong.Call) {
	k.recordedRows++
	k.written[strings.TrimSpace(inv.Text("steps"))] = true
	for _, call := range calls {
		k.recorded[call.Function] = true
	}
	// An inherited method or an operator has no name of its own among the calls.
	start := strings.Index(inv.ID, Category+".")
	if start >= 0 {
		k.recorded[strings.TrimRight(inv.ID[start:], ".0123456789")] = true
	}
}

// follow notes the code that some invariants reach.
func (k *knowledge) follow(ctx context.Context, session *runtime.Session, trials []runtime.Trial) error {
	if len(trials) == 0 {
		return nil
	}
	verdicts, err := session.Trace(ctx, trials)
	for _, verdict := range verdicts {
		features, _ := engine.CodeFeatures(verdict.Reached)
		for _, f := range features {
			k.reached[f] = true
		}
	}
	return err
}
