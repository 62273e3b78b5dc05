package lsp

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/lsp/internal/describe"
)

// The kinds of item.
const (
	invariantItem = "invariant"
	tableItem     = "table"
	rowItem       = "row"
)

// listing is a spec's invariants, as docs/lsp.md gives them to clients.
type listing struct {
	URI   uri.URI `json:"uri"`
	Name  string  `json:"name"`
	Items []item  `json:"items"`
}

type item struct {
	Kind        string            `json:"kind"`
	ID          string            `json:"id"`
	Location    protocol.Location `json:"location"`
	Description string            `json:"description,omitzero"`
	Children    []item            `json:"children,omitzero"`
}

// index remembers the listings of the specs that are not open.
type index struct {
	mu      sync.Mutex
	entries map[string]indexed
}

type indexed struct {
	listing listing
	stamps  project.Stamps
}

func (r *request) invariants(params *uriParams) ([]listing, error) {
	if params.URI == "" {
		return r.listWorkspace()
	}
	a, err := r.load(nameOf(params.URI))
	if err != nil {
		return nil, err
	}
	return []listing{r.list(a)}, nil
}

// listWorkspace lists every spec that is open or in a workspace folder.
func (r *request) listWorkspace() ([]listing, error) {
	names, err := project.Find(r.folders, project.SourceExtension)
	if err != nil {
		r.server.log(protocol.MessageTypeWarning, err.Error())
	}
	for _, open := range r.specs() {
		names = append(names, open.file.Name)
	}
	slices.Sort(names)

	x := &r.server.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.entries == nil {
		x.entries = map[string]indexed{}
	}
	var listings []listing
	for _, name := range slices.Compact(names) {
		if err := r.ctx.Err(); err != nil {
			return nil, err
		}
		if known, ok := x.entries[name]; ok && !r.anyOpen(known.stamps) && !known.stamps.Outdated() {
			listings = append(listings, known.listing)
			continue
		}
		a, err := r.load(name)
		if err != nil {
			r.server.log(protocol.MessageTypeWarning, err.Error())
			continue
		}
		listings = append(listings, r.list(a))
		if r.documents[name] == nil && !r.anyOpen(a.stamps) {
			x.entries[name] = indexed{listings[len(listings)-1], a.stamps}
		}
	}
	return listings, nil
}

func (s *snapshot) anyOpen(files project.Stamps) bool {
	for name := range files {
		if s.documents[name] != nil {
			return true
		}
	}
	return false
}

// list copies the texts that it takes, so that the index keeps no file alive.
func (s *snapshot) list(a *analysis) listing {
	places := s.places()
	listed := listing{URI: s.uriOf(a.file.Name), Name: strings.Clone(cmp.Or(a.Spec.Name, filepath.Base(a.file.Name)))}
	for _, b := range a.blocks() {
		outer := item{Kind: b.itemKind(), ID: strings.Clone(b.ID), Location: places.location(a.file, b.Span)}
		if b.Kind == grammar.InvariantBlock && len(b.invariants) > 0 {
			outer.Description = strings.Clone(describe.OwnDescription(b.invariants[0]))
		}
		for _, row := range b.rows() {
			outer.Children = append(outer.Children, item{
				Kind: rowItem, ID: strings.Clone(row.ID), Location: places.location(row.Origin.File, row.Origin.Span),
				Description: strings.Clone(describe.OwnDescription(row)),
			})
		}
		listed.Items = append(listed.Items, outer)
	}
	return listed
}

func (b block) itemKind() string {
	if b.Kind == grammar.TableBlock {
		return tableItem
	}
	return invariantItem
}
