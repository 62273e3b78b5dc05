package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/lsp/internal/position"
)

// document is one version of a file that the client has open: a spec, or a file
// that specs read.
type document struct {
	uri     uri.URI
	version int32
	// text is the client's, which may differ from the file's by a byte order mark.
	text string
	file *source.File
	// analysis checks a spec the first time that it is called.
	analysis func() *analysis
	// checked is the result of analysis, and nil until that has been called.
	checked atomic.Pointer[analysis]
	// latest is the checker's result for this version, or until there is one, for the last version that was checked.
	latest atomic.Pointer[checker.Result]
	// names is passed on from each version to the next.
	names *introspect.Memory
}

func (d *document) isSpec() bool { return d.analysis != nil }

func namesSpec(name string) bool {
	return !slices.Contains([]string{".jsonl", ".json", ".star", ".toml"}, filepath.Ext(name))
}

// openParams keeps the URI as it was sent, where the library would re-encode it.
type openParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *openParams) error {
	opened := params.TextDocument
	if opened.URI == "" {
		return invalidParams("the document has no URI")
	}
	s.setText(uri.URI(opened.URI), opened.Version, position.Valid(opened.Text))
	return nil
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	now := s.snapshot()
	open := now.documents[nameOf(params.TextDocument.URI)]
	if open == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	s.setText(open.uri, params.TextDocument.Version, position.Apply(open.text, params.ContentChanges, now.encoding))
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	name := nameOf(params.TextDocument.URI)
	s.update(func(next *snapshot) {
		next.documents, next.outcomes = with(next.documents, name, nil), with(next.outcomes, name, nil)
		next.recheckReadersOf(name)
	})
	s.refreshLensesAcross(name)
	return nil
}

func (s *server) setText(address uri.URI, version int32, text string) {
	name := nameOf(address)
	s.update(func(next *snapshot) {
		next.put(&document{uri: address, version: version, text: text, file: source.New(name, []byte(text))})
		next.recheckReadersOf(name)
	})
	s.refreshLensesAcross(name)
}

// put adds a document, which is checked against the others as they are now.
func (s *snapshot) put(d *document) {
	if namesSpec(d.file.Name) {
		from := s.inputsOf(d.file.Name)
		d.names = &introspect.Memory{}
		if before := s.documents[d.file.Name]; before != nil {
			d.names = before.names
			d.latest.Store(before.latest.Load())
		}
		d.analysis = sync.OnceValue(func() *analysis {
			a := analyze(d.file, from, d.latest.Load())
			a.names = d.names
			d.latest.Store(a.Result)
			d.checked.Store(a)
			return a
		})
	}
	s.documents = with(s.documents, d.file.Name, d)
}

func (s *snapshot) recheck(d *document) {
	s.put(&document{uri: d.uri, version: d.version, text: d.text, file: d.file})
}

// recheckReadersOf schedules a new check of the specs that read a file. A spec that is still unchecked may turn out to read
// it, and so is included.
func (s *snapshot) recheckReadersOf(name string) {
	if namesSpec(name) {
		return
	}
	for _, spec := range s.specs() {
		checked := spec.checked.Load()
		if checked == nil || checked.reads(name) {
			s.recheck(spec)
		}
	}
}
