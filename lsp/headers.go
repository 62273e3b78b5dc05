package lsp

import (
	"fmt"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/project/cheader"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
)

// headers holds a *headerReading for each C header that has been asked about.
type headers struct{ sync.Map }

// headerReading is a header as it was read once. Its other fields are set when done is closed.
type headerReading struct {
	done   chan struct{}
	header *cheader.Header
	err    error
	stamps project.Stamps
	ended  time.Time
}

func (h *headerReading) isDone() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

// readHeader starts to read a spec's `api_header`, unless that has been done. It returns nil if there is none to read.
func (s *server) readHeader(now *snapshot, a *analysis) *headerReading {
	query, ok := cheader.QueryOf(a.Spec, a.dir, now.environment(a).LibDirs)
	if !ok || !now.settings.Trusted {
		return nil
	}
	stored, isKnown := s.headers.LoadOrStore(fmt.Sprintf("%q", query), &headerReading{done: make(chan struct{}), stamps: project.Stamps{}})
	reading := stored.(*headerReading)
	if !isKnown {
		s.spawn(func() {
			defer s.publishSoon()
			defer close(reading.done)
			reading.header, reading.err = cheader.Read(query, reading.stamps)
			reading.ended = time.Now()
		})
	}
	return reading
}

// wrongPrototypes checks a spec against its C header, and never waits. If the header is still being read, the diagnostics
// are sent again afterwards.
func (s *server) wrongPrototypes(now *snapshot, a *analysis) []source.Diagnostic {
	reading := s.readHeader(now, a)
	switch {
	case reading == nil || !reading.isDone():
		return nil
	case reading.err != nil:
		return cheader.Unread(a.Loaded, reading.err)
	}
	return reading.header.Check(a.Loaded)
}

// header waits up to libraryPatience for a spec's C header. Both results are nil if the spec has none, or if it is not read
// in time.
func (r *request) header(a *analysis) (*cheader.Header, error) {
	reading := r.server.readHeader(r.snapshot, a)
	if reading == nil {
		return nil, nil
	}
	select {
	case <-reading.done:
		return reading.header, reading.err
	case <-time.After(libraryPatience):
	case <-r.ctx.Done():
	}
	return nil, nil
}

// withHeader adds what the spec's header says to the outline of a name of its library.
func (r *request) withHeader(a *analysis, ref introspect.Ref, found *outline.Outline) *outline.Outline {
	if ref.Backend != a.Spec.Library.Backend || ref.Name != a.Spec.Library.Name || ref.Made != nil {
		return found
	}
	header, _ := r.header(a)
	if header == nil {
		return found
	}
	return header.Describe(ref.Route, found)
}

// headerStatus says which file `api_header` stands for, or why it is not read.
func (r *request) headerStatus(a *analysis) string {
	header, err := r.header(a)
	switch {
	case err != nil:
		return markdown.Quote("This header is not read: " + err.Error() + ".")
	case header != nil:
		return "Read from " + markdown.Code(header.Path) + "."
	}
	return ""
}

// tendHeaders forgets the headers that were read long ago, or whose files have changed.
func (s *server) tendHeaders() {
	for key, stored := range s.headers.Range {
		reading := stored.(*headerReading)
		if !reading.isDone() {
			continue
		}
		age := time.Since(reading.ended)
		if age > answerLifetime || reading.err != nil && age > retryAfter || reading.stamps.Outdated() {
			s.headers.Delete(key)
			s.publishSoon()
		}
	}
}
