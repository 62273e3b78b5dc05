package cli

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project/update"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
	"github.com/zsdl-lang/zsdl/internal/search/seeds"
)

type fromFlags struct {
	From string `placeholder:"COMMAND" help:"Run this command once, such as the library's own tests, and start from the calls that it makes."`
}

// recorded is the result of --from. It is empty without that flag.
type recorded struct {
	seeds []engine.Seed
	// command is the command in a form that is safe to save in a spec.
	command string
}

// record runs the command of --from, and prints a summary of what was recorded.
func (f *fromFlags) record(a *app, job runtime.Job) (recorded, error) {
	if f.From == "" {
		return recorded{}, nil
	}
	library := job.Spec.Library
	recording, err := seeds.Record(a.ctx, seeds.Options{
		Command: f.From, Backend: library.Backend, Module: library.Name,
		Bases: []string{job.Environment.Dir, filepath.Dir(job.Spec.File.Name)}, Stderr: a.stderr.text,
	})
	if err != nil {
		return recorded{}, err
	}
	if recording.Status != 0 {
		a.logf("the command failed; the calls that it made are used all the same")
	}
	a.logf("recorded %s of %s, and kept %s",
		phrase.Count(recording.Calls, "call"), library.Name, phrase.Count(len(recording.Scripts), "script"))
	mostFirst := func(a, b string) int { return cmp.Or(recording.Skipped[b]-recording.Skipped[a], cmp.Compare(a, b)) }
	for _, reason := range slices.SortedFunc(maps.Keys(recording.Skipped), mostFirst) {
		a.logf("left out %s with %s", phrase.Count(recording.Skipped[reason], "call"), reason)
	}
	r := recorded{command: recording.Command}
	for _, script := range recording.Scripts {
		r.seeds = append(r.seeds, engine.Seed{Test: script.Test, Steps: script.Steps})
	}
	return r, nil
}

// credit names the command in the provenance of a spec that has gained rows.
func (r recorded) credit(s *spec.Spec, file *source.File) (*source.File, error) {
	if r.command == "" {
		return file, nil
	}
	return update.CreditCommand(s, file, r.command)
}
