package project

import (
	"errors"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// MaxRestlessRuns limits the consecutive reruns caused by files that changed during the previous run. Without it, a
// library that rewrites its own files would run for ever.
const MaxRestlessRuns = 3

// Followed is the set of a library's files that can affect a spec's results. The zero value is empty.
type Followed struct {
	files map[string]bool
	// search, unless nil, looks for the files of a library that crashed or did not load. It runs on every poll, because
	// a new file may fix the library.
	search func() Stamps
}

// sourcesBeside maps the extension of a file that a command is given to the extensions of nearby files that it probably
// loads.
var sourcesBeside = map[string][]string{
	".py": {".py"}, ".js": scripts, ".cjs": scripts, ".mjs": scripts, ".ts": scripts, ".rb": {".rb"}, ".sh": {".sh"}, ".toml": {".rs"},
}

var scripts = []string{".js", ".cjs", ".mjs", ".ts"}

// Update records the files of a run, which must have had runtime.Options.Follow set.
func (f *Followed) Update(job runtime.Job, ran runtime.SpecResult) {
	library, _ := spec.LibraryOf(job.Spec, job.Implementation)
	// A failed or partial run may not load every file that matters, so keep the earlier files too.
	failed := slices.ContainsFunc(ran.Results, func(r runtime.Result) bool { return r.Status == runtime.Fail })
	if f.files == nil || !failed && !ran.LoadFailed && len(ran.Results) == len(job.Spec.Invariants) {
		f.files = map[string]bool{}
	}
	for _, path := range ran.Files {
		f.files[path] = true
	}

	f.search = nil
	local := func() Stamps { return LocalFiles(job.Spec, library, job.Environment) }
	_, isMissing := errors.AsType[*runtime.MissingError](ran.Err)
	switch {
	case isMissing:
		f.add(local())
	case ran.LoadFailed || slices.ContainsFunc(ran.Results, hasCrashed):
		f.search = local
	}
	// Only our own workers report what they loaded. For any other program, guess.
	if library.Backend != nil && library.Backend.HidesFiles {
		beside := Stamps{}
		for _, path := range ran.Files {
			if _, isKnown := beside[path]; !isKnown {
				beside.noteModule(path, sourcesBeside[filepath.Ext(path)])
			}
		}
		f.add(beside)
	}
}

// hasCrashed reports whether the target's process ended before it could say what it had loaded.
func hasCrashed(r runtime.Result) bool { return r.Evidence != nil && r.Evidence.Crashed }

func (f *Followed) add(stamps Stamps) {
	for path := range stamps {
		f.files[Absolute(path)] = true
	}
}

// Paths returns the files by absolute path. Some may not exist.
func (f *Followed) Paths() iter.Seq[string] {
	if f.search != nil {
		f.add(f.search())
	}
	return maps.Keys(f.files)
}
