package parity

import (
	"cmp"
	"context"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

const dependsOnMachine = "an answer that depends on this machine"

// showable returns an example with nothing in it of this machine. build makes it from a witness, and is given the same
// calls as they would go elsewhere too.
func (c *comparison) showable(ctx context.Context, w *witness, build func(*witness) Example) Example {
	example, there := build(w), *w
	script := w.script()
	again := func(library *engine.Elsewhere) *engine.Trial {
		trials, _ := library.Run(ctx, []engine.Script{script}, runtime.LookOptions{Timeout: patientTimeout})
		if trials == nil || len(trials[0].Answers) < len(script) {
			return nil
		}
		return trials[0]
	}
	var repeat Example
	there.original = again(c.engine.Runners[0].Elsewhere)
	if w.port != nil && w.step < len(w.port.Answers) {
		there.port = cmp.Or(again(c.port.Elsewhere), &engine.Trial{Fault: &plan.Fault{}})
	}
	if there.original != nil {
		repeat = build(&there)
	}

	shared := func(here, elsewhere string) string {
		for _, texts := range [][2]string{{here, elsewhere}, {engine.WithoutDetail(here), engine.WithoutDetail(elsewhere)}} {
			if texts[0] == texts[1] && c.engine.Machine.ShownIn(texts[0], script.String()) == "" {
				return texts[0]
			}
		}
		return dependsOnMachine
	}
	example.Original, example.Port = shared(example.Original, repeat.Original), shared(example.Port, repeat.Port)
	if example.Steps != repeat.Steps || c.engine.Machine.ShownIn(example.Steps, script.String()) != "" {
		example.IsLocal, example.Steps = true, c.steps(w.upToStep(), engine.Fact{})
	}
	return example
}
