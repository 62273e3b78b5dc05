package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/project"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/corpus"
)

type corpusDiffCmd struct {
	Spec          string   `arg:"" help:"The spec."`
	Impl          []string `placeholder:"NAME" sep:"none" help:"Compare only this implementation. Repeatable."`
	Against       string   `placeholder:"BACKEND" help:"Compare with this library, such as another version, starting from the spec's own calls."` //nolint:lll // A tag cannot be split.
	AgainstPython string   `placeholder:"EXE" help:"The Python that has the library of --against."`
	Function      []string `placeholder:"NAME" sep:"none" help:"Search only this function. Repeatable."`
	Seed          uint64   `default:"1" placeholder:"N" help:"The same seed gives the same inputs; 1 by default."`
	Inputs        *int     `placeholder:"N" help:"How many inputs to try for each function; 10000 by default, or 5000 with a command."`
	Time          seconds  `default:"120" placeholder:"S" help:"Seconds for the whole search; 120 by default."`
	Accepts       bool     `help:"Compare only whether inputs are accepted, and not the values."`
	Write         bool     `help:"Append a case for each new disagreement."`
	Out           string   `placeholder:"FILE" help:"The corpus to append to; by default that of the function's last table."`
	Max           int      `default:"20" placeholder:"N" help:"How many disagreements to show and write; 20 by default."`
	AsFailures    bool     `help:"Write the cases without known differences, so that verify fails until they are mended."`
	SkipMissing   bool     `help:"Leave out implementations that are not installed."`
	targetFlags
	confineFlags
}

// Validate is called by kong.
func (c *corpusDiffCmd) Validate() error {
	switch {
	case c.Inputs != nil && *c.Inputs < 1 || c.Max < 1:
		return errors.New("--inputs and --max must be at least 1")
	case c.Against != "" && len(c.Impl) > 0:
		return errors.New("--against takes the place of --impl; give one of them")
	case c.Against == "" && c.AgainstPython != "":
		return errors.New("--against-python needs --against")
	case !c.Write && (c.Out != "" || c.AsFailures):
		return errors.New("--out and --as-failures need --write")
	}
	return nil
}

func (c *corpusDiffCmd) Run(a *app) error {
	l, err := a.loadOne(c.Spec)
	if err != nil {
		return err
	}
	// The first search may be what fills an empty corpus.
	suite, usable := a.suiteOf(l, &c.targetFlags, codes.NoAnswer, codes.BadCorpus, codes.NoInvariants)
	if !usable {
		return nil
	}
	suite.Environment = c.loosen(suite.Environment)
	// Generated inputs are small, and each that hangs costs the whole time-out.
	suite.Timeout = cmp.Or(suite.Timeout, 2*time.Second)
	writing := corpus.AppendOptions{Most: c.Max, AsFailures: c.AsFailures}
	if c.Write {
		if writing.Destinations, err = corpus.Destinations(l.Spec, c.Out); err != nil {
			return err
		}
	}

	stop := a.showProgress(&suite)
	found, err := suite.Diff(a.ctx, corpus.DiffOptions{
		Seed: c.Seed, Inputs: *cmp.Or(c.Inputs, new(0)), Time: time.Duration(c.Time), AcceptsOnly: c.Accepts,
		Implementations: c.Impl, Functions: c.Function, SkipMissing: c.SkipMissing, Against: c.Against,
		AgainstPython: project.Overrides{Python: c.AgainstPython}.Apply(runtime.Environment{}, ".").Python,
	})
	stop()
	if err != nil {
		return err
	}
	c.print(a, found)
	for _, problem := range found.Problems {
		a.fail(problem)
	}
	if len(found.New)+len(found.OfSteps) > 0 {
		a.raise(exitFinding)
	}
	if !c.Write || len(found.New) == 0 {
		return nil
	}
	appended, err := suite.Append(found, writing)
	for _, file := range appended {
		a.printf("wrote %s to %s", phrase.Count(file.Cases, "case"), file.Path)
	}
	return err
}

func (c *corpusDiffCmd) print(a *app, found *corpus.Diff) {
	width := len("oracle")
	for _, label := range found.Compared {
		width = max(width, len(label))
	}
	for _, d := range found.New[:min(len(found.New), c.Max)] {
		a.printf("%s  (%s like it)", d.Call, phrase.Count(d.Alike, "input"))
		a.printf("    %-*s  %s", width, "oracle", d.Oracle)
		for _, reply := range d.Replies {
			mark := " "
			if reply.Other.Kind != "" {
				mark = "≠"
			}
			a.printf("  %s %-*s  %s", mark, width, reply.Implementation, reply.Answer)
		}
		if d.NoCase != "" {
			a.printf("  %s", d.NoCase)
		}
	}
	if len(found.New) > c.Max {
		a.printf("… and %d more; --max shows them", len(found.New)-c.Max)
	}
	for _, d := range found.OfSteps {
		for step := range strings.SplitSeq(d.Steps, "\n") {
			a.printf("%s", step)
		}
		a.printf("    %-*s  %s", width, "oracle", d.Original)
		a.printf("  ≠ %-*s  %s", width, d.Implementation, d.Port)
		a.printf("  no case can state this; `zsdl parity --write` adds it as steps")
	}
	c.printKnown(a, found.Known)
	for _, note := range found.Notes {
		a.logf("note: %s", note)
	}
	a.printf("%s with seed %d, %s against %s", phrase.Count(found.Inputs, "input"), c.Seed, found.Oracle,
		cmp.Or(found.Against, strings.Join(found.Compared, ", ")))
	if found.Excused > 0 {
		a.printf("%s had other answers that the standard allows", phrase.Count(found.Excused, "input"))
	}
	a.printf("%s, %d already in the corpus", phrase.Count(len(found.New)+len(found.OfSteps), "new disagreement"), len(found.Known))
}

// printKnown shows the known differences that absorbed most, since another defect could hide behind them.
func (c *corpusDiffCmd) printKnown(a *app, known []corpus.Absorber) {
	slices.SortStableFunc(known, func(a, b corpus.Absorber) int { return b.Absorbed - a.Absorbed })
	rest := 0
	for i, k := range known {
		if i >= c.Max {
			rest += k.Absorbed
		} else if k.Absorbed > 0 {
			a.printf("%s, a known difference of %s, absorbed %s", k.Call, k.Implementation, phrase.Count(k.Absorbed, "input"))
		}
	}
	if rest > 0 {
		a.printf("… and other known differences absorbed %s", phrase.Count(rest, "input"))
	}
}
