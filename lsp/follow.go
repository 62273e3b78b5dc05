package lsp

import (
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// following tracks the files that the specs in a client's continuous run depend on.
type following struct {
	mu    sync.Mutex
	specs map[uri.URI]*followedSpec
}

type followedSpec struct {
	library project.Followed
	// reads are the spec's corpora, models and settings.
	reads project.Stamps
	// seen records the state of those files when the spec's last run started. It is nil once the client has been told of a
	// change.
	seen project.Stamps
	// restless counts the consecutive runs during which those files changed.
	restless int
}

type touchedParams struct {
	URIs []uri.URI `json:"uris"`
}

// note records the files that a run of a spec used. job is nil if the spec could not run.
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
	s.restless++
	if len(s.seen.Differences(now)) == 0 || s.restless > project.MaxRestlessRuns {
		s.seen, s.restless = now, 0
	}
}

// look returns the current state of the spec's files. known caches that for files which several specs share.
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
