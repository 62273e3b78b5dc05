package lsp

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The sources of diagnostics.
const (
	fromChecker = "zsdl"
	fromRun     = "zsdl run"
)

var severities = map[source.Severity]protocol.DiagnosticSeverity{
	source.Error: protocol.DiagnosticSeverityError, source.Warning: protocol.DiagnosticSeverityWarning,
	source.Hint: protocol.DiagnosticSeverityHint,
}

// publisher sends the diagnostics of the latest snapshot. Only one goroutine sends at a time, so older diagnostics never
// follow newer ones. Edits that arrive during a check are checked together afterwards, so no debounce delay is needed.
type publisher struct {
	wanted chan struct{}

	mu        sync.Mutex
	sent      map[string]publication
	announced map[string]announcement
}

// publication is the diagnostics that were last sent for a file.
type publication struct {
	uri  uri.URI
	wire []byte
	// document is nil for a file that was not open.
	document *document
}

func (s *server) publishSoon() { wake(s.publisher.wanted) }

func (s *server) keepPublishing() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-s.publisher.wanted:
			s.guard(s.publish)
		case <-poll.C:
			s.guard(s.noticeDiskChanges)
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *server) publish() {
	p := &s.publisher
	p.mu.Lock()
	defer p.mu.Unlock()
	now := s.snapshot()
	byFile := map[string][]protocol.Diagnostic{}
	for name := range now.documents {
		byFile[name] = []protocol.Diagnostic{}
	}
	for _, spec := range now.specs() {
		s.guard(func() {
			a := spec.analysis()
			now.collectDiagnostics(a, s.withTypeMistakes(now, a, s.findings(now, a)), byFile)
		})
	}
	now.collectClosed(s.index.all(), byFile)

	next := map[string]publication{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		next[name] = s.publishFile(now, name, byFile[name])
	}
	for name, last := range p.sent {
		if _, still := byFile[name]; !still && last.uri != "" {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics,
				&protocol.PublishDiagnosticsParams{URI: last.uri, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	p.sent = next
	if now.settings.Events {
		s.announce(now)
	}
}

// publishFile sends a file's diagnostics, unless the client has them already or
// has changed the file since.
func (s *server) publishFile(now *snapshot, name string, diagnostics []protocol.Diagnostic) publication {
	last, open := s.publisher.sent[name], now.documents[name]
	if s.snapshot().documents[name] != open {
		return last
	}
	params := &protocol.PublishDiagnosticsParams{URI: now.uriOf(name), Diagnostics: diagnostics}
	if open != nil {
		params.Version = protocol.NewOptional(open.version)
	}
	wire := rawJSON(params)
	if last.document != open || !bytes.Equal(last.wire, wire) {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, jsonrpc2.RawMessage(wire))
	}
	return publication{params.URI, wire, open}
}

// collectDiagnostics adds one spec's diagnostics. It skips any that another spec has already reported in a file that both
// read.
func (s *snapshot) collectDiagnostics(a *analysis, findings []source.Diagnostic, byFile map[string][]protocol.Diagnostic) {
	type finding struct {
		name    string
		at      protocol.Range
		message protocol.InlayHintTooltip
	}
	known := map[finding]bool{}
	for name := range a.stamps {
		for _, d := range byFile[name] {
			known[finding{name, d.Range, d.Message}] = true
		}
	}
	places := s.places()
	add := func(d source.Diagnostic, from string) {
		converted := places.diagnostic(d, from)
		if !known[finding{d.File.Name, converted.Range, converted.Message}] {
			byFile[d.File.Name] = append(byFile[d.File.Name], converted)
		}
	}
	for _, d := range slices.Concat(a.diagnostics(), findings) {
		add(d, fromChecker)
	}
	for _, o := range s.standing(a) {
		if d, worthShowing := o.diagnostic(); worthShowing {
			add(d, fromRun)
		}
	}
}

// collectClosed adds the diagnostics of the specs that are not open. If several of them read one file, only the first
// reports on it.
func (s *snapshot) collectClosed(closed map[string]*indexed, byFile map[string][]protocol.Diagnostic) {
	var faulty []string
	for name, entry := range closed {
		if entry.diagnostics != nil && s.settings.WorkspaceDiagnostics && s.documents[name] == nil {
			faulty = append(faulty, name)
		}
	}
	slices.Sort(faulty)
	for _, name := range faulty {
		isCurrent := maps.Equal(closed[name].unsaved, s.unsavedIn(closed[name].stamps))
		for file, diagnostics := range closed[name].diagnostics {
			if len(byFile[file]) == 0 && (isCurrent || s.documents[file] == nil) {
				byFile[file] = diagnostics
			}
		}
	}
}

func (p places) diagnostic(d source.Diagnostic, from string) protocol.Diagnostic {
	converted := protocol.Diagnostic{
		Range:    p.in(d.File).Range(d.Span),
		Severity: severities[d.Severity],
		Source:   protocol.NewOptional(from),
		Message:  protocol.String(d.Message),
	}
	if d.Code != "" {
		converted.Code = protocol.String(d.Code)
	}
	for _, note := range d.Notes {
		related := protocol.DiagnosticRelatedInformation{Location: p.location(cmp.Or(note.File, d.File), note.Span), Message: note.Message}
		converted.RelatedInformation = append(converted.RelatedInformation, related)
	}
	return converted
}
