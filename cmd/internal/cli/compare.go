package cli

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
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
		fmt.Fprintf(&out, "%s %s\n", a.stdout.style.Paint(color, fmt.Sprintf("%-7s", label)), phrase.Visible(name))
		for _, line := range lines {
			out.WriteString("        " + a.stdout.style.Patch(line))
		}
		a.raise(exitFinding)
	}
	if lines := report.Differences(spec.Header(older.Spec), spec.Header(newer.Spec), 0); lines != nil {
		show("changed", report.Yellow, "the header", lines)
	}
	partners := spec.Pair(older.Spec, newer.Spec)
	var added, removed, changed int
	for _, inv := range newer.Spec.Invariants {
		if partners[inv] == nil {
			added++
			show("added", report.Green, inv.ID, nil)
			continue
		}
		lines := report.Differences(spec.Meaning(partners[inv]), spec.Meaning(inv), 0)
		if lines != nil {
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

// loadWhole loads a spec. If any part of it could not be understood, it prints the errors and returns nil.
func (a *app) loadWhole(path string) *project.Loaded {
	l, err := a.loadOne(path)
	if err != nil {
		a.fail(err)
		return nil
	}
	if l.IsIncomplete() || len(l.Spec.Problems) > 0 {
		a.printDiagnostics(l.Errors())
		a.raise(exitTrouble)
		return nil
	}
	return l
}
