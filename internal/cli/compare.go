package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
)

type compareCmd struct {
	A string `arg:"" help:"The older spec, compiled or not."`
	B string `arg:"" help:"The newer spec, compiled or not."`
}

func (c *compareCmd) Run(a *app) error {
	older, newer := a.loadWhole(c.A), a.loadWhole(c.B)
	if older == nil || newer == nil {
		return nil
	}
	var out strings.Builder
	show := func(label string, color report.Color, name string, lines []string) {
		fmt.Fprintf(&out, "%s %s\n", a.stdout.style.Paint(color, fmt.Sprintf("%-7s", label)), report.Visible(name))
		for _, line := range lines {
			out.WriteString("        " + a.stdout.style.Patch(line))
		}
		a.raise(exitFinding)
	}
	if lines := report.Differences(headerOf(older.Spec), headerOf(newer.Spec), 0); lines != nil {
		show("changed", report.Yellow, "the header", lines)
	}
	partners := pairInvariants(older.Spec, newer.Spec)
	var added, removed, changed int
	for _, inv := range newer.Spec.Invariants {
		if partners[inv] == nil {
			added++
			show("added", report.Green, inv.ID, nil)
		} else if lines := report.Differences(meaningOf(partners[inv]), meaningOf(inv), 0); lines != nil {
			changed++
			show("changed", report.Yellow, inv.ID, lines)
		}
	}
	for _, inv := range older.Spec.Invariants {
		if partners[inv] == nil {
			removed++
			show("removed", report.Red, inv.ID, nil)
		}
	}
	fmt.Fprint(a.stdout.text, out.String())
	a.printf("%d added, %d removed, %d changed, %d unchanged", added, removed, changed, len(newer.Spec.Invariants)-added-changed)
	return nil
}

// loadWhole returns nil, and says why, for a spec of which a part is unknown.
func (a *app) loadWhole(path string) *loaded {
	l, err := a.loadOne(path)
	if err != nil {
		a.fail(err)
		return nil
	}
	if l.isIncomplete() || len(l.Spec.Problems) > 0 {
		a.printDiagnostics(withSeverity(l.Diagnostics, source.Error))
		a.raise(exitTrouble)
		return nil
	}
	return l
}

// pairInvariants maps each invariant to the one with its id in the other spec,
// in both directions. An exact id comes before another form of it.
func pairInvariants(older, newer *spec.Spec) map[*spec.Invariant]*spec.Invariant {
	partners := map[*spec.Invariant]*spec.Invariant{}
	pair := func(from, to *spec.Spec, ids func(*spec.Spec, *spec.Invariant) []string) {
		free := map[string]*spec.Invariant{}
		for _, inv := range slices.Backward(to.Invariants) {
			if partners[inv] == nil {
				free[inv.ID] = inv
			}
		}
		for _, inv := range from.Invariants {
			for _, id := range ids(from, inv) {
				if other := free[id]; other != nil && partners[inv] == nil && partners[other] == nil {
					partners[inv], partners[other] = other, inv
				}
			}
		}
	}
	pair(newer, older, func(_ *spec.Spec, inv *spec.Invariant) []string { return []string{inv.ID} })
	pair(newer, older, (*spec.Spec).OtherIDs)
	pair(older, newer, (*spec.Spec).OtherIDs)
	return partners
}

// headerOf holds what in a header bears on a run.
func headerOf(s *spec.Spec) *value.Map {
	header := s.Document.Map("library").Clone()
	header.Set("version", s.Versions)
	for _, name := range s.ConstantNames() {
		constant, _ := s.Constant(name)
		header.Set("constant "+name, constant)
	}
	return header
}

// meaningOf holds an invariant less how it is written: as a row or a block, with
// `call:` or fields, in either spelling.
func meaningOf(inv *spec.Invariant) *value.Map {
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
		if list, ok := field.Value.(value.List); !ok || len(list) > 0 || !strings.HasSuffix(name, "args") {
			meaning.Set(name, field.Value)
		}
	}
	return meaning
}
