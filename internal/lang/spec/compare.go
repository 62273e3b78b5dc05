package spec

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Pair matches the invariants of two specs by id, and maps each to its partner in both directions. Exact ids are
// matched before the forms in OtherIDs.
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

// Header returns the parts of the header that affect a run, for comparing two specs.
func Header(s *Spec) *value.Map {
	header := s.Document.Map("library").Clone()
	header.Set("version", s.Versions)
	for _, name := range s.ConstantNames() {
		constant, _ := s.Constant(name)
		header.Set("constant "+name, constant)
	}
	return header
}

// Meaning returns an invariant in a normal form, which is the same whether it is written as a row or a block, with
// `call:` or with fields, and under either name of a field.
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
