package spec

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Pair maps each invariant to the one with its id in the other spec,
// in both directions. An exact id comes before another form of it.
func Pair(older, newer *Spec) map[*Invariant]*Invariant {
	partners := map[*Invariant]*Invariant{}
	pair := func(from, to *Spec, ids func(*Spec, *Invariant) []string) {
		free := map[string]*Invariant{}
		for _, inv := range slices.Backward(to.Invariants) {
			if partners[inv] == nil {
				free[inv.ID] = inv
			}
		}
		for _, inv := range from.Invariants {
			for _, id := range ids(from, inv) {
				other := free[id]
				if other != nil && partners[inv] == nil && partners[other] == nil {
					partners[inv], partners[other] = other, inv
				}
			}
		}
	}
	pair(newer, older, func(_ *Spec, inv *Invariant) []string { return []string{inv.ID} })
	pair(newer, older, (*Spec).OtherIDs)
	pair(older, newer, (*Spec).OtherIDs)
	return partners
}

// Header holds what in a header bears on a run.
func Header(s *Spec) *value.Map {
	header := s.Document.Map("library").Clone()
	header.Set("version", s.Versions)
	for _, name := range s.ConstantNames() {
		constant, _ := s.Constant(name)
		header.Set("constant "+name, constant)
	}
	return header
}

// Meaning holds an invariant less how it is written: as a row or a block, with
// `call:` or fields, in either spelling.
func Meaning(inv *Invariant) *value.Map {
	meaning := value.NewMap()
	for _, entry := range []struct{ key, text string }{
		{"kind", inv.KindName}, {"description", inv.Description}, {"category", inv.Category}, {"rfc", inv.RFC}, {"skip_if", inv.SkipIf},
	} {
		if entry.text != "" && entry.text != inv.KindName+": "+inv.ID {
			meaning.Set(entry.key, entry.text)
		}
	}
	for _, field := range inv.Fields {
		name := field.Name
		if inv.Kind != nil && inv.Kind.Field(name) != nil {
			name = inv.Kind.Field(name).Name
		}
		if list, ok := field.Plain.JSON.(value.List); !ok || len(list) > 0 || !strings.HasSuffix(name, "args") {
			meaning.Set(name, field.Plain.JSON)
		}
	}
	return meaning
}
