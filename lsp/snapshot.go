package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/lsp/internal/position"
)

// snapshot is all that the server knows at one moment. Nothing in it changes:
// an update copies the map or slice that it touches.
//
// Files are known by name: a path, or the URI of a document that has none.
type snapshot struct {
	client            *capabilities
	encoding          position.Encoding
	initial, settings settings
	folders           []string
	documents         map[string]*document
	// outcomes holds the latest results of each spec that has been run.
	outcomes map[string]*outcomes
	runs     []*run
	// closing is set by `shutdown`, after which no run starts.
	closing bool
}

func (s *server) snapshot() *snapshot { return s.current.Load() }

// update makes the next snapshot, and schedules the publishing of its diagnostics.
func (s *server) update(change func(next *snapshot)) {
	s.updating.Lock()
	defer s.updating.Unlock()
	next := *s.snapshot()
	change(&next)
	s.current.Store(&next)
	s.publishSoon()
}

// with returns a copy of a map with key set to value. A nil value removes the key.
func with[V any](m map[string]*V, key string, value *V) map[string]*V {
	next := make(map[string]*V, len(m)+1)
	maps.Copy(next, m)
	next[key] = value
	if value == nil {
		delete(next, key)
	}
	return next
}

// specs returns the open specs, in order of name.
func (s *snapshot) specs() []*document {
	specs := slices.DeleteFunc(slices.Collect(maps.Values(s.documents)), func(d *document) bool { return !d.isSpec() })
	slices.SortFunc(specs, func(a, b *document) int { return strings.Compare(a.file.Name, b.file.Name) })
	return specs
}

// folderOf returns the innermost workspace folder that holds a file. A document
// with no path belongs to the first.
func (s *snapshot) folderOf(name string) (folder string) {
	if !onDisk(name) && len(s.folders) > 0 {
		return s.folders[0]
	}
	for _, candidate := range s.folders {
		below, err := filepath.Rel(candidate, name)
		if err == nil && filepath.IsLocal(below) && len(candidate) > len(folder) {
			folder = candidate
		}
	}
	return folder
}

// parseName returns the name of the file at a URI, however that is encoded.
func parseName(address string) (name string, isPath bool) {
	parsed, err := uri.Parse(address)
	switch {
	case err != nil || address == "":
		return address, false
	case parsed.IsFile():
		return filepath.Clean(parsed.FsPath()), true
	}
	return string(parsed), false
}

func nameOf(address uri.URI) string {
	name, _ := parseName(string(address))
	return name
}

func onDisk(name string) bool { return filepath.IsAbs(name) }

// uriOf returns a file's URI, spelt as the client spelt it if the file is open.
func (s *snapshot) uriOf(name string) uri.URI {
	if open := s.documents[name]; open != nil {
		return open.uri
	}
	if onDisk(name) {
		return uri.File(name)
	}
	return uri.URI(name)
}

// places converts spans for the client, keeping a mapper for each file.
type places struct {
	*snapshot
	mappers map[*source.File]*position.Mapper
}

func (s *snapshot) places() places { return places{s, map[*source.File]*position.Mapper{}} }

func (p places) in(file *source.File) *position.Mapper {
	if p.mappers[file] == nil {
		open := p.documents[file.Name]
		p.mappers[file] = position.NewMapper(file, p.encoding, open != nil && strings.HasPrefix(open.text, position.ByteOrderMark))
	}
	return p.mappers[file]
}

func (p places) location(file *source.File, span source.Span) protocol.Location {
	return protocol.Location{URI: p.uriOf(file.Name), Range: p.in(file).Range(span)}
}

func (p places) edit(file *source.File, edits ...source.Edit) *protocol.WorkspaceEdit {
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{p.uriOf(file.Name): p.in(file).Edits(edits)}}
}
