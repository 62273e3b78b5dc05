package introspect

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// LoadError says why a library could not be loaded.
type LoadError struct{ Err error }

func (e *LoadError) Error() string { return e.Err.Error() }

// Inspector answers questions about one library, and remembers its answers. It
// loads the library when it must, which runs the library's code. It is safe for concurrent use.
type Inspector struct {
	job  runtime.Job
	open func(context.Context, runtime.Job, runtime.Options) (*runtime.Session, error)
	// working is held while the session is used.
	working sync.Mutex
	session *runtime.Session
	loaded  atomic.Bool

	mu      sync.Mutex
	answers map[string]*outline.Outline
	failure *LoadError
	stamps  project.Stamps
	asked   time.Time
}

// NewInspector returns an Inspector that loads a library as a spec in dir would. The caller must call Rest when it is done.
func NewInspector(library Library, environment runtime.Environment, dir string) *Inspector {
	header := &spec.Spec{
		File:    source.New(filepath.Join(dir, "spec"), nil),
		Library: spec.Library{Backend: library.Backend, Name: library.Name, ESM: library.ESM},
	}
	return &Inspector{job: runtime.Job{Spec: header, Environment: environment}, open: runtime.Open, answers: map[string]*outline.Outline{}}
}

// Remembered returns an earlier answer, or ErrPending.
func (n *Inspector) Remembered(route outline.Route) (*outline.Outline, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.failure != nil {
		return nil, n.failure
	}
	found, known := n.answers[strings.Join(route, "\x00")]
	if !known {
		return nil, ErrPending
	}
	return found, nil
}

// Outline returns the outline at the end of a route, or nil where that cannot be told.
func (n *Inspector) Outline(ctx context.Context, route outline.Route) (*outline.Outline, error) {
	n.working.Lock()
	defer n.working.Unlock()
	found, err := n.Remembered(route)
	if !errors.Is(err, ErrPending) {
		return found, err
	}
	var stamps project.Stamps
	if n.stamps == nil {
		stamps = project.LocalFiles(n.job.Spec, n.job.Spec.Library, n.job.Environment)
	}
	found, err = n.inspect(ctx, route)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	n.mu.Lock()
	n.asked = time.Now()
	if n.stamps == nil {
		n.stamps = stamps
	}
	if found != nil && found.File != "" {
		n.stamps.Note(found.File)
	}
	n.answers[strings.Join(route, "\x00")] = found
	if err != nil {
		n.failure = &LoadError{err}
	}
	n.mu.Unlock()
	return n.Remembered(route)
}

func (n *Inspector) inspect(ctx context.Context, route outline.Route) (found *outline.Outline, err error) {
	backend := n.job.Spec.Library.Backend
	switch {
	case backend == kinds.CLI && slices.Contains(route, outline.Modules):
		return commands(), nil
	case backend.Driver == kinds.Model, backend.Driver == kinds.JSONRPC && slices.Contains(route, outline.Modules):
		return nil, nil // It has no names to give, so it is not started.
	}
	if n.session == nil {
		if n.session, err = n.open(ctx, n.job, runtime.Options{Confine: true}); err != nil {
			return nil, err
		}
		n.loaded.Store(true)
	}
	// A value that cannot be described gets an open outline, so that no name in it is reported.
	if found, err = n.session.Outline(ctx, route); err != nil {
		found = &outline.Outline{}
	}
	return found, nil
}

// Outdated reports whether the library's files have changed since it was loaded.
func (n *Inspector) Outdated() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.stamps.Outdated()
}

// Idle returns how long ago the library was last asked, and whether it failed to load. It is 0 before that.
func (n *Inspector) Idle() (idle time.Duration, failed bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.asked.IsZero() {
		return 0, false
	}
	return time.Since(n.asked), n.failure != nil
}

// IsLoaded reports whether the library has a process.
func (n *Inspector) IsLoaded() bool { return n.loaded.Load() }

// Rest ends the library's process, and keeps the answers.
func (n *Inspector) Rest() {
	n.working.Lock()
	defer n.working.Unlock()
	if n.session != nil {
		n.session.Close()
		n.session = nil
		n.loaded.Store(false)
	}
}

// commands lists the files on PATH.
func commands() *outline.Outline {
	var names []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() {
				names = append(names, strings.TrimSuffix(entry.Name(), ".exe"))
			}
		}
	}
	slices.Sort(names)
	found := &outline.Outline{}
	for _, name := range slices.Compact(names) {
		found.Members = append(found.Members, outline.Symbol{Name: name, Kind: outline.Module})
	}
	return found
}

// Static returns the outline of a value if that takes no running of code, or nil if the value is unknown. ok is false if the
// value's library must be loaded.
func Static(ref Ref, specFile *source.File, read func(path string) (*source.File, error)) (found *outline.Outline, ok bool) {
	switch {
	case !ref.Known():
		return nil, true
	case ref.Made != nil:
		return &ref.Made.Outline, true
	case ref.Backend == kinds.StarlarkModel:
		return modelOutline(ref, specFile, read), true
	}
	return nil, false
}
