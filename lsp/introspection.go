package lsp

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
)

const (
	// libraryPatience is how long a request waits for a library to load. Loading continues afterwards, so that a later
	// request can use it.
	libraryPatience = 3 * time.Second
	// typingPause is the wait after an edit before a name check loads a new library. Without it, typing `deploy_tools` could
	// import `deploy` on the way.
	typingPause = 800 * time.Millisecond
	// workerLifetime is how long an idle library stays loaded, retryAfter how long a failure to load is remembered, and
	// answerLifetime how long answers are kept.
	workerLifetime = 30 * time.Second
	retryAfter     = time.Minute
	answerLifetime = time.Hour
)

// libraries holds an inspector for each library that has been asked about.
type libraries struct {
	// inspectors is keyed by the library and its environment.
	inspectors sync.Map
	// wanted wakes the goroutine that asks what the name checks need.
	wanted chan struct{}
	// answers counts the answers that the name checks have had to wait for.
	answers atomic.Int64
}

func (s *snapshot) loadsLibraries() bool { return s.settings.Trusted && s.settings.Introspection }

// asker returns a function that answers questions about a spec's libraries. It calls ask for each question that needs a
// library to be loaded.
func (s *server) asker(now *snapshot, a *analysis,
	ask func(*introspect.Inspector, outline.Route) (*outline.Outline, error)) introspect.Ask {
	environment := now.environment(a)
	return func(ref introspect.Ref) (*outline.Outline, error) {
		if found, ok := introspect.Static(ref, a.file, a.reader(project.Stamps{})); ok {
			return found, nil
		}
		if !now.loadsLibraries() || a.configErr != nil {
			return nil, nil
		}
		key := fmt.Sprintf("%s %q %t %#v %q", ref.Backend.Name, ref.Name, ref.ESM, environment, a.dir)
		inspector, known := s.libraries.inspectors.Load(key)
		if !known {
			inspector, _ = s.libraries.inspectors.LoadOrStore(key, introspect.NewInspector(ref.Library, environment, a.dir))
		}
		return ask(inspector.(*introspect.Inspector), ref.Route)
	}
}

// outliner returns a function that waits up to libraryPatience for each outline. It sets *late if an outline does not arrive
// in time.
func (r *request) outliner(a *analysis, late *bool) func(introspect.Ref) *outline.Outline {
	ask := r.server.asker(r.snapshot, a, func(inspector *introspect.Inspector, route outline.Route) (*outline.Outline, error) {
		found, err := inspector.Remembered(route)
		if !errors.Is(err, introspect.ErrPending) {
			return found, err
		}
		answered := make(chan struct{})
		r.server.spawn(func() {
			defer close(answered)
			_, _ = inspector.Outline(r.server.ctx, route)
			r.server.publishSoon()
		})
		select {
		case <-answered:
		case <-time.After(libraryPatience):
		case <-r.ctx.Done():
		}
		return inspector.Remembered(route)
	})
	return func(ref introspect.Ref) *outline.Outline {
		found, err := ask(ref)
		*late = *late || errors.Is(err, introspect.ErrPending)
		return r.withHeader(a, ref, found)
	}
}

// remembered returns a function that uses only cached answers, and never waits. Missing answers are fetched in the
// background, and the diagnostics are then sent again.
func (s *server) remembered(now *snapshot, a *analysis) introspect.Ask {
	return s.asker(now, a, func(inspector *introspect.Inspector, route outline.Route) (*outline.Outline, error) {
		found, err := inspector.Remembered(route)
		if errors.Is(err, introspect.ErrPending) {
			wake(s.libraries.wanted)
		}
		return found, err
	})
}

func (s *server) unknownNames(now *snapshot, a *analysis) []source.Diagnostic {
	if !now.loadsLibraries() && a.Spec.Library.Backend != kinds.StarlarkModel {
		return s.wrongPrototypes(now, a)
	}
	return append(introspect.Check(a.Loaded, s.remembered(now, a), a.names), s.wrongPrototypes(now, a)...)
}

// findings returns the diagnostics that the server adds to the checker's.
func (s *server) findings(now *snapshot, a *analysis) []source.Diagnostic {
	if !now.settings.StepsHints {
		return s.unknownNames(now, a)
	}
	return append(s.unknownNames(now, a), a.stepsHints(s.remembered(now, a))...)
}

// keepInspecting fetches, in the background, the outlines that the name checks of the open specs need.
func (s *server) keepInspecting() {
	for {
		select {
		case <-s.libraries.wanted:
		case <-s.ctx.Done():
			return
		}
		now := s.snapshot()
		for _, spec := range now.specs() {
			s.guard(func() {
				a, answers := spec.analysis(), s.libraries.answers.Load()
				ask := s.asker(now, a, s.inspectFor(spec))
				// The hints are computed even if they are not shown, to fetch the outlines that a rewrite as steps needs.
				introspect.Check(a.Loaded, ask, a.names)
				a.stepsHints(ask)
				if s.libraries.answers.Load() != answers {
					s.publishSoon()
				}
			})
		}
	}
}

// inspectFor returns a function that queries a library, and stops doing so once the document has changed.
func (s *server) inspectFor(spec *document) func(*introspect.Inspector, outline.Route) (*outline.Outline, error) {
	return func(inspector *introspect.Inspector, route outline.Route) (*outline.Outline, error) {
		isCurrent := func() bool { return s.snapshot().documents[spec.file.Name] == spec && s.snapshot().loadsLibraries() }
		idle, _ := inspector.Idle()
		if idle == 0 && isCurrent() {
			s.awaitPause(typingPause)
		}
		found, err := inspector.Remembered(route)
		if !errors.Is(err, introspect.ErrPending) || !isCurrent() {
			return found, err
		}
		defer s.libraries.answers.Add(1)
		return inspector.Outline(s.ctx, route)
	}
}

// tendLibraries forgets the libraries whose files have changed, and unloads the idle ones.
func (s *server) tendLibraries() {
	for key, found := range s.libraries.inspectors.Range {
		inspector := found.(*introspect.Inspector)
		idle, failed := inspector.Idle()
		forgotten := inspector.Outdated() || idle > answerLifetime || failed && idle > retryAfter
		if forgotten && s.libraries.inspectors.CompareAndDelete(key, found) {
			s.publishSoon()
		}
		if forgotten || idle > workerLifetime && inspector.IsLoaded() {
			s.spawn(inspector.Rest)
		}
	}
}

func (l *libraries) close() {
	for _, inspector := range l.inspectors.Range {
		inspector.(*introspect.Inspector).Rest()
	}
}
