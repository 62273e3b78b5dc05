package lsp

import (
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// following has what the specs of a client's continuous runs depend on.
type following struct {
	mu    sync.Mutex
	specs map[uri.URI]*followedSpec
}

type followedSpec struct {
	library project.Followed
	// reads are the spec's corpora, models and settings.
	reads project.Stamps
	// seen has all those files as they were when its last run started. It is nil once the client has been told of a change.
	seen project.Stamps
	// restless counts the runs in a row during which they changed.
	restless int
}

type touchedParams struct {
	URIs []uri.URI `json:"uris"`
}

// note takes in a run of a spec. With no job, the spec could not run.
func (f *following) note(spec uri.URI, a *analysis, job *runtime.Job, ran runtime.SpecResult, started time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.specs == nil {
		f.specs = map[uri.URI]*followedSpec{}
	}
	if f.specs[spec] == nil {
		f.specs[spec] = &followedSpec{}
	}
	s := f.specs[spec]
	if job != nil {
		s.library.Update(*job, ran)
	}
	s.reads, s.seen = a.stamps, project.Stamps{}
	now := s.look(project.Stamps{})
	s.seen.Adopt(now, started)
	if s.restless++; len(s.seen.Differences(now)) == 0 || s.restless > project.MaxRestlessRuns {
		s.seen, s.restless = now, 0
	}
}

// look returns the spec's files as they are now. known saves looking again at those that another spec has too.
func (s *followedSpec) look(known project.Stamps) project.Stamps {
	now := project.Stamps{}
	note := func(path string) {
		known.Note(path)
		now[path] = known[path]
	}
	for path := range s.reads {
		note(path)
	}
	for path := range s.library.Paths() {
		note(path)
	}
	return now
}

// touched returns the specs whose files have changed. Each is returned once, until it has run again.
func (f *following) touched() (specs []uri.URI) {
	f.mu.Lock()
	defer f.mu.Unlock()
	known := project.Stamps{}
	for address, s := range f.specs {
		if s.seen != nil && len(s.seen.Differences(s.look(known))) > 0 {
			specs, s.seen = append(specs, address), nil
		}
	}
	return specs
}

func (s *server) announceTouched() {
	if specs := s.following.touched(); specs != nil {
		s.notify("zsdl/touched", touchedParams{specs})
	}
}
