package cli

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth"
)

func (c *synthCmd) print(a *app, found *synth.Report, opts synth.Options) {
	for _, mistake := range found.Mistakes {
		d := mistake.Diagnostic
		d.Message += "; it happens on " + outcome.Call(mistake.Witness.Function.Name, mistake.Witness.Args)
		if mistake.Witness.Outcome.PassedLimit {
			d.Severity = source.Warning
		} else {
			a.raise(exitFinding)
		}
		a.printDiagnostics([]source.Diagnostic{d})
	}
	a.printDiagnostics(found.Warnings)
	say := a.printf
	if c.JSONOut == stdoutPath {
		say = a.logf
	}
	printMarkers(say, found)
	printShortfalls(say, found)
	switch {
	case found.SolverError != nil:
		say("Z3 left %d of %d conditions unsolved: %v.", found.Undecided, found.Queries, found.SolverError)
	case opts.Z3 == "" && !c.MutateOnly:
		reason := "is not on PATH"
		if c.NoZ3 {
			reason = "was turned off"
		}
		say("Z3 %s, which left %s unsolved.", reason, phrase.Count(found.Undecided, "condition"))
	}
	say("%s: %d reached, %d unreachable, %d not found, in %s", phrase.Count(len(found.Verdicts), "marker"),
		found.Count(synth.Reached), found.Count(synth.Unreachable), found.Count(synth.NotFound), phrase.Count(found.Runs, "run"))
}

// printMarkers prints the table, with what needs attention last.
func printMarkers(say func(format string, args ...any), found *synth.Report) {
	const widest = 56
	width := 0
	for _, verdict := range found.Verdicts {
		width = max(width, min(utf8.RuneCountInString(phrase.Visible(verdict.Name)), widest))
	}
	order := []synth.Status{synth.Reached, synth.Unreachable, synth.NotFound}
	verdicts := slices.Clone(found.Verdicts)
	slices.SortStableFunc(verdicts, func(a, b synth.Verdict) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	for _, verdict := range verdicts {
		detail := found.Where(verdict.Marker)
		switch verdict.Status {
		case synth.Reached:
			detail = briefArguments(verdict.Witnesses[0])
			if !verdict.Witnesses[0].Isolated {
				detail += "  (not isolated)"
			}
		case synth.Unreachable:
			detail = "for " + verdict.Bound
		}
		say("%-11s  %-*s  %s", strings.ReplaceAll(string(verdict.Status), "_", " "), width, phrase.Visible(verdict.Name), detail)
	}
}

// printShortfalls says why markers were not proved, and how far proofs came.
func printShortfalls(say func(format string, args ...any), found *synth.Report) {
	var lines []string
	for _, verdict := range found.Verdicts {
		if verdict.Status == synth.NotFound && verdict.NoProof != "" {
			lines = append(lines, "No proof that the rest are unreachable: "+verdict.NoProof+".")
		}
		if verdict.Status == synth.NotFound && verdict.Bound != "" {
			lines = append(lines, "The paths were all taken for "+verdict.Bound+".")
		}
	}
	for i, line := range lines {
		if slices.Index(lines, line) == i {
			say("%s", line)
		}
	}
}

func briefArguments(witness synth.Witness) string {
	if witness.Printed != nil {
		witness.Args = []value.Value{witness.Printed}
	}
	parts := make([]string, len(witness.Args))
	for i, arg := range witness.Args {
		parts[i] = outcome.Brief(arg)
		if len(parts) > 1 {
			parts[i] = witness.Function.Domain.Params[i].Name + "=" + parts[i]
		}
	}
	if witness.Proposed {
		parts = append(parts, "from the proposer")
	}
	return strings.Join(parts, ", ")
}
