package lsp

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// selection names what to run, as docs/lsp.md describes it.
type selection struct {
	URI            uri.URI            `json:"uri"`
	IDs            []string           `json:"ids,omitzero"`
	Table          string             `json:"table,omitzero"`
	Position       *protocol.Position `json:"position,omitzero"`
	Implementation string             `json:"implementation,omitzero"`
}

// target is some invariants of one spec.
type target struct {
	*analysis
	invariants     []*spec.Invariant
	implementation string
	// library is set when a run begins; see outcome.
	library *project.Stamps
}

// targets returns what a selection stands for: part of a spec, or of each open
// spec that reads a file of rows.
func (s *snapshot) targets(chosen selection) ([]target, error) {
	file, specs := s.concerning(chosen.URI)
	if file == nil {
		a, err := s.load(nameOf(chosen.URI))
		if err != nil {
			return nil, err
		}
		file, specs = a.file, []*analysis{a}
	}
	if len(specs) == 0 {
		return nil, fmt.Errorf("no open spec reads %s; open the spec whose `rows_from` names it", file.Name)
	}

	var targets []target
	for _, a := range specs {
		t := target{analysis: a, implementation: chosen.Implementation}
		var err error
		switch {
		case chosen.IDs != nil:
			t.invariants, err = a.withIDs(chosen.IDs)
		case chosen.Table != "":
			t.invariants, err = a.inTable(chosen.Table)
		case chosen.Position != nil:
			t.invariants = a.around(file, s.places().in(file).Offset(*chosen.Position))
		default:
			t.invariants = a.writtenIn(file)
		}
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	return targets, nil
}

// withIDs returns the invariants that have exactly these ids, in the spec's order.
func (a *analysis) withIDs(ids []string) ([]*spec.Invariant, error) {
	found := make(map[string]bool, len(ids))
	for _, id := range ids {
		found[id] = false
	}
	var invariants []*spec.Invariant
	for _, invariant := range a.Spec.Invariants {
		if _, wanted := found[invariant.ID]; wanted {
			invariants, found[invariant.ID] = append(invariants, invariant), true
		}
	}
	i := slices.IndexFunc(ids, func(id string) bool { return !found[id] })
	if i >= 0 {
		return nil, invalidParams("%s has no invariant %q", a.file.Name, ids[i])
	}
	return invariants, nil
}

func (a *analysis) inTable(id string) ([]*spec.Invariant, error) {
	for _, b := range a.blocks() {
		if b.Kind == grammar.TableBlock && b.ID == id {
			return b.invariants, nil
		}
	}
	return nil, invalidParams("%s has no table %q", a.file.Name, id)
}

// around returns the row at an offset, or else the block, or else the file.
func (a *analysis) around(file *source.File, offset int) []*spec.Invariant {
	if row := a.rowAt(file, offset); row != nil {
		return []*spec.Invariant{row}
	}
	b := a.blockAt(offset)
	if b != nil && file == a.file {
		return b.invariants
	}
	return a.writtenIn(file)
}

// writtenIn returns all the invariants of the spec, or those from one file of rows.
func (a *analysis) writtenIn(file *source.File) []*spec.Invariant {
	if file == a.file {
		return a.Spec.Invariants
	}
	return slices.DeleteFunc(slices.Clone(a.Spec.Invariants), func(row *spec.Invariant) bool { return row.Origin.File != file })
}

// chosenLibrary returns the library that a target runs on.
func (t target) chosenLibrary() spec.Library {
	i := slices.Index(spec.Labels(t.Spec), t.implementation)
	if i >= 0 {
		return t.Spec.Implementations[i]
	}
	return t.Spec.Library
}

// models returns the paths of the Starlark files that a spec reads.
func (a *analysis) models() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.stamps)), func(path string) bool { return filepath.Ext(path) != ".star" })
}

// unsavedModel returns the name of a model's file that has unsaved changes, or "". A model always runs from disk.
func (t target) unsavedModel() string {
	for _, path := range t.models() {
		open := t.unsaved[path]
		if open != nil && t.chosenLibrary().Backend == kinds.StarlarkModel {
			saved, err := (project.Stamps{}).Read(path)
			if err != nil || saved.Text != open.Text {
				return filepath.Base(path)
			}
		}
	}
	return ""
}
