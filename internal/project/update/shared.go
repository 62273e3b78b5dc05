package update

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// line is a line of a corpus, by its absolute path and its offset.
type line struct {
	path   string
	offset int
}

// RefuseShared refuses each change to a line of a corpus that another spec needs as it is. changes has every spec that
// ran, and each of those must want the same change. Of the specs that others returns, only the inputs are known.
func RefuseShared(changes map[*spec.Spec][]*Change, others func() []*spec.Spec) {
	absolute := map[string]string{}
	lineOf := func(inv *spec.Invariant) line {
		name := inv.Origin.File.Name
		if absolute[name] == "" {
			absolute[name], _ = filepath.Abs(name)
		}
		return line{absolute[name], inv.Origin.Span.Start}
	}
	atLine, wanted := map[line][]*Change{}, map[*spec.Invariant]*Change{}
	for s, own := range changes {
		for _, change := range own {
			if inv := change.Invariant; inv.Origin.File != s.File && change.Refused == nil {
				atLine[lineOf(inv)], wanted[inv] = append(atLine[lineOf(inv)], change), change
			}
		}
	}
	if len(atLine) == 0 {
		return
	}
	consult := func(s *spec.Spec, objection func(*spec.Invariant, *Change) string) {
		for _, inv := range s.Invariants {
			if inv.Origin.File == s.File {
				continue
			}
			for _, change := range atLine[lineOf(inv)] {
				isRead := inv.Has(change.Field) && (inv.Script == nil || slices.Contains(inv.Script.Variables, change.Field))
				if !isRead || inv == change.Invariant {
					continue
				}
				if reason := objection(inv, change); reason != "" {
					change.Refused = cmp.Or(change.Refused, fmt.Errorf("%s in %s reads this line too, and %s", inv.ID, s.File.Name, reason))
				}
			}
		}
	}
	asInput := func(inv *spec.Invariant, change *Change) string {
		if inv.Script != nil && isInput(inv.Script, change.Field) {
			return "takes `" + change.Field + "` as an input"
		}
		return ""
	}
	for s := range changes {
		consult(s, func(inv *spec.Invariant, change *Change) string {
			if own := wanted[inv]; own != nil && own.Field == change.Field && value.Equal(own.Actual.JSON, change.Actual.JSON) {
				return ""
			}
			return cmp.Or(asInput(inv, change), "does not give the new value")
		})
	}
	for _, s := range others() {
		consult(s, asInput)
	}
}
