package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/project"
)

const (
	// The pause between two scans of the workspace is restFactor times the duration of the last scan, and at least
	// shortestRest.
	shortestRest = 2 * time.Second
	restFactor   = 50
)

// index holds the invariants and diagnostics of the specs that are not open. It keeps none of their text.
type index struct {
	// updating is held while the entries are brought up to date.
	updating sync.Mutex
	entries  atomic.Pointer[map[string]*indexed]
	// wanted wakes the goroutine that updates the entries.
	wanted chan struct{}
}

type indexed struct {
	listing listing
	stamps  project.Stamps
	// unsaved has a hash of each open file that the spec read, by name.
	unsaved map[string]uint64
	// diagnostics is keyed by file name.
	diagnostics map[string][]protocol.Diagnostic
}

func (x *index) all() map[string]*indexed { return *cmp.Or(x.entries.Load(), &map[string]*indexed{}) }

// keepIndexing keeps the diagnostics of the specs that are not open current.
func (s *server) keepIndexing() {
	for rest := shortestRest; ; {
		select {
		case <-s.index.wanted:
		case <-time.After(rest):
		case <-s.ctx.Done():
			return
		}
		now := s.snapshot()
		if now.settings.WorkspaceDiagnostics {
			first, started := s.index.entries.Load() == nil, time.Now()
			s.guard(func() { _, _ = (&request{now, s, s.ctx}).closedSpecs() })
			if !first {
				rest = max(shortestRest, restFactor*time.Since(started))
			}
		}
	}
}

// closedSpecs brings the index up to date with the workspace folders, and returns it.
func (r *request) closedSpecs() (map[string]*indexed, error) {
	x := &r.server.index
	x.updating.Lock()
	defer x.updating.Unlock()
	names, err := project.Find(r.folders, project.SourceExtension)
	if err != nil {
		r.server.logOnce(err.Error())
	}
	before, after := x.all(), map[string]*indexed{}
	for _, name := range names {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		if r.documents[name] != nil {
			continue
		}
		known := before[name]
		if known != nil && maps.Equal(known.unsaved, r.unsavedIn(known.stamps)) && !known.stamps.Outdated() {
			after[name] = known
			continue
		}
		a, err := r.load(name)
		if err != nil {
			r.server.logOnce(err.Error())
			continue
		}
		after[name] = r.indexOf(a)
	}
	x.entries.Store(&after)
	if !maps.Equal(before, after) {
		r.server.publishSoon()
	}
	return after, nil
}

func (s *snapshot) indexOf(a *analysis) *indexed {
	entry := &indexed{listing: s.list(a), stamps: a.stamps, unsaved: s.unsavedIn(a.stamps)}
	places := s.places()
	for _, d := range a.diagnostics() {
		if entry.diagnostics == nil {
			entry.diagnostics = map[string][]protocol.Diagnostic{}
		}
		d.Message = strings.Clone(d.Message)
		entry.diagnostics[d.File.Name] = append(entry.diagnostics[d.File.Name], places.diagnostic(d, fromChecker))
	}
	return entry
}

func (s *snapshot) unsavedIn(files project.Stamps) (sums map[string]uint64) {
	for name := range files {
		if open := s.documents[name]; open != nil {
			if sums == nil {
				sums = map[string]uint64{}
			}
			sums[name] = digest([]byte(open.text))
		}
	}
	return sums
}

// listWorkspace lists every spec that is open or in a workspace folder.
func (r *request) listWorkspace() (listings []listing, err error) {
	closed, err := r.closedSpecs()
	byName := map[string]listing{}
	for name, entry := range closed {
		byName[name] = entry.listing
	}
	for _, open := range r.specs() {
		byName[open.file.Name] = r.list(open.analysis())
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		listings = append(listings, byName[name])
	}
	return listings, err
}

// readersOf returns the open specs that read a file, or else one that is not open.
func (r *request) readersOf(open *document) []*analysis {
	_, readers := r.concerning(open.uri)
	if len(readers) > 0 {
		return readers
	}
	closed := r.server.index.all()
	for _, name := range slices.Sorted(maps.Keys(closed)) {
		if _, reads := closed[name].stamps[open.file.Name]; !reads {
			continue
		}
		if a, err := r.load(name); err == nil {
			return []*analysis{a}
		}
	}
	return nil
}
