package engine

import (
	"context"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Elsewhere is a library as it would be on another machine. It is loaded when it is first needed.
type Elsewhere struct {
	Job      runtime.Job
	Options  runtime.Options
	Spelling Spelling

	runner *Runner
	err    error
}

// Run is like Runner.Run.
func (w *Elsewhere) Run(ctx context.Context, scripts []Script, opts runtime.LookOptions) ([]*Trial, error) {
	if w.runner == nil && w.err == nil {
		w.Options.Elsewhere = true
		var explorer *runtime.Explorer
		if explorer, w.err = runtime.Explore(ctx, w.Job, w.Options); w.err == nil {
			w.runner = &Runner{Explorer: explorer, Spelling: w.Spelling}
		}
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.runner.Run(ctx, scripts, opts)
}

// Close ends its processes. It can be used again, and then starts new ones.
func (w *Elsewhere) Close() {
	if w.runner != nil {
		w.runner.Close()
	}
	w.runner, w.err = nil, nil
}

// offer is an answer that other calls could take as an argument.
type offer struct {
	trial *Trial
	fact  Fact
	// keep makes it available to them.
	keep func()
}

// offer keeps an answer at once, unless it has a text that might be a secret. As an argument, that would pass every later check.
func (e *Engine) offer(t *Trial, fact Fact, keep func()) {
	switch {
	case t.Target().isUnsteady || !value.Truthy(fact.Value) || generate.SizeOf(generate.Args{fact.Value}).Parts >= 200:
	case hasLongText(fact.Value):
		e.offers = append(e.offers, offer{t, fact, keep})
	default:
		keep()
	}
}

func hasLongText(v value.Value) (found bool) {
	switch v := v.(type) {
	case string:
		return len(v) >= shortestSecret
	case value.Bytes:
		return len(v) >= shortestSecret
	case *value.Map:
		for key, item := range v.All() {
			found = found || hasLongText(key) || hasLongText(item)
		}
		return found
	}
	items, _ := value.Items(v)
	return slices.ContainsFunc(items, hasLongText)
}

// settleOffers keeps those of a batch's first offers that another machine would give too.
func (e *Engine) settleOffers(ctx context.Context) {
	const most = 8
	offers := e.offers[:min(len(e.offers), most)]
	e.offers = nil
	scripts := make([]Script, len(offers))
	for i, o := range offers {
		scripts[i] = o.trial.Script
	}
	if len(scripts) == 0 {
		return
	}
	// If the library does not load there, the search does without these answers.
	repeats, _ := e.Runners[0].Elsewhere.Run(ctx, scripts, runtime.LookOptions{Timeout: CallTimeout, MostCrashes: 1})
	for i, repeat := range repeats {
		if repeat == nil || !repeat.Returned() {
			continue
		}
		o := offers[i]
		again, _ := repeat.Last().Find(o.fact.Key())
		if isSameData(o.fact.Value, again.Value) && e.Machine.ShownIn(value.Repr(o.fact.Value), o.trial.Script.String()) == "" {
			o.keep()
		}
	}
}

// confirmWords finds out which of a batch's loaded words some library also has on another machine.
func (e *Engine) confirmWords(ctx context.Context, b *batch) {
	anyInDoubt := func(reached []reach.Function) bool {
		return slices.ContainsFunc(reached, func(f reach.Function) bool { return slices.ContainsFunc(f.Words, e.mayBeSecret) })
	}
	bringsDoubt := func(t *Trial) bool { return t != nil && anyInDoubt(t.reached) }
	for _, r := range slices.Concat(e.Runners[:1], e.Runners[0].Ports) {
		var scripts []Script
		isAnyOfThem := anyInDoubt(b.gathered)
		for _, t := range b.trials {
			if isAnyOfThem || bringsDoubt(t) || slices.ContainsFunc(t.Replies, bringsDoubt) {
				scripts = append(scripts, t.Script)
			}
		}
		if scripts == nil {
			return
		}
		repeats, _ := r.Elsewhere.Run(ctx, scripts, runtime.LookOptions{Timeout: CallTimeout, Cover: plan.Report, MostCrashes: 1})
		for _, repeat := range slices.DeleteFunc(repeats, func(t *Trial) bool { return t == nil }) {
			for _, f := range repeat.reached {
				for _, word := range f.Words {
					e.isEverywhere[value.Repr(word)] = true
				}
			}
		}
	}
}

func (e *Engine) mayBeSecret(word value.Value) bool {
	special, _ := word.(*value.Map)
	return hasLongText(special.Get("loaded")) && !e.isEverywhere[value.Repr(word)]
}

// admitted returns the words that calls may take, with the loaded ones made plain.
func (e *Engine) admitted(words value.List) (kept value.List) {
	for _, word := range words {
		special, _ := word.(*value.Map)
		switch loaded := special.Get("loaded"); {
		case loaded == nil:
			kept = append(kept, word)
		case !e.mayBeSecret(word) && e.Machine.ShownIn(value.Repr(loaded), "") == "":
			kept = append(kept, loaded)
		}
	}
	return kept
}
