package lsp

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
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
	URI             uri.URI  `json:"uri"`
	Name            string   `json:"name"`
	Items           []item   `json:"items"`
	Implementations []string `json:"implementations,omitzero"`
}

type item struct {
	Kind        string            `json:"kind"`
	ID          string            `json:"id"`
	Location    protocol.Location `json:"location"`
	Description string            `json:"description,omitzero"`
	Children    []item            `json:"children,omitzero"`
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

// list copies its strings, so that the index does not keep the file's whole text in memory.
func (s *snapshot) list(a *analysis) listing {
	places := s.places()
	listed := listing{URI: s.uriOf(a.file.Name), Name: strings.Clone(cmp.Or(a.Spec.Name, filepath.Base(a.file.Name)))}
	for _, label := range spec.Labels(a.Spec) {
		listed.Implementations = append(listed.Implementations, strings.Clone(label))
	}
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
