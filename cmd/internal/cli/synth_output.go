package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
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
	say := a.printf
	if c.JSONOut == stdoutPath {
		say = a.logf
	}
	printMarkers(say, found)
	if found.Count(synth.NotFound) > 0 {
		say("No proof that the rest are unreachable: %s.", found.NoProof)
	}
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
		detail := fmt.Sprintf("line %d", verdict.Line)
		switch verdict.Status {
		case synth.Reached:
			detail = briefArguments(verdict.Witnesses[0])
		case synth.Unreachable:
			detail = "for " + found.Bound
		}
		say("%-11s  %-*s  %s", strings.ReplaceAll(string(verdict.Status), "_", " "), width, phrase.Visible(verdict.Name), detail)
	}
}

func briefArguments(witness synth.Witness) string {
	parts := make([]string, len(witness.Args))
	for i, arg := range witness.Args {
		parts[i] = outcome.Brief(arg)
		if len(parts) > 1 {
			parts[i] = witness.Function.Domain[i].Name + "=" + parts[i]
		}
	}
	if witness.Proposed {
		parts = append(parts, "from the proposer")
	}
	return strings.Join(parts, ", ")
}
