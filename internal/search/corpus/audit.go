package corpus

import (
	"context"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Audit is what asking the oracle again showed.
type Audit struct {
	// Oracle names it with its version.
	Oracle string
	// Confirmed counts the answers that still hold, and Skipped the cases that
	// record a reason not to run.
	Confirmed, Skipped int
	Findings           []Finding
	// Missing are the implementations whose bindings could not be tried.
	Missing []error
}

// Audit asks the oracle every case, and tries each implementation's bindings.
func (s Suite) Audit(ctx context.Context) (*Audit, error) {
	oracle, err := s.open(ctx, "")
	if err != nil {
		return nil, err
	}
	defer oracle.Close()

	a := &Audit{Oracle: s.credit(oracle)}
	other := s.otherVersion(oracle)
	if other != "" {
		a.find(nil, "another oracle version: %s; `zsdl corpus record --update` moves to it", other)
	} else if oracle.version != "" && s.Spec.OracleVersion() == "" {
		a.find(nil, "the oracle's version is not pinned; `zsdl corpus record` pins it")
	}
	broken := brokenBindings{}
	err = s.askCases(ctx, oracle, a.runnable(oracle, Cases(s.Spec)), func(inv *spec.Invariant, answer runtime.Answer) {
		switch observed := answer.Outcome(); {
		case observed.Kind == "":
			a.Findings = broken.report(a.Findings, oracle, inv, answer)
		case outcome.Judge(s.Spec, inv, "", observed) != outcome.Agrees:
			a.find(inv, "changed answer: the case says that it %s, but the oracle %s", outcome.Of(inv), answer)
		default:
			a.Confirmed++
		}
	})
	if a.Confirmed == 0 && len(a.Findings) == 0 {
		a.find(nil, "every case is skipped, so nothing was audited")
	}
	for i := 0; err == nil && i < len(s.Spec.Implementations); i++ {
		err = s.auditBindings(ctx, a, s.Spec.Implementations[i].Label)
	}
	return a, err
}

func (a *Audit) find(inv *spec.Invariant, format string, args ...any) {
	a.Findings = append(a.Findings, Finding{inv, fmt.Sprintf(format, args...)})
}

// runnable accounts for the cases that the oracle is not asked, and returns the rest.
func (a *Audit) runnable(oracle *library, cases []*spec.Invariant) (rest []*spec.Invariant) {
	for _, inv := range cases {
		reason, _ := inv.Get("skip").(string)
		switch isSkipped := oracle.skips(inv); {
		case isSkipped && reason != "":
			a.Skipped++
		case isSkipped:
			a.find(inv, "skipped without a recorded reason, by `%s`; say why with `skip`", inv.SkipIf)
		case outcome.Of(inv).Kind == "":
			a.find(inv, "no answer; `zsdl corpus record` fills it in")
		default:
			rest = append(rest, inv)
		}
	}
	return rest
}

// auditBindings tries a few cases of each function. An adapter that throws at
// everything is as broken as a missing symbol, so they are cases that the
// implementation should accept.
func (s Suite) auditBindings(ctx context.Context, a *Audit, label string) error {
	l, err := s.open(ctx, label)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case isMissing(err):
		a.Missing = append(a.Missing, err)
		return nil
	case err != nil:
		a.find(nil, "broken binding: %v", err)
		return nil
	}
	defer l.Close()

	for _, function := range functionsOf(s.Spec) {
		probes, works := probesFor(l, function.cases), false
		var last runtime.Answer
		err := s.askCases(ctx, l, probes, func(inv *spec.Invariant, answer runtime.Answer) {
			kind := answer.Outcome().Kind
			last, works = answer, works || isAccepted(kind) || kind == outcome.Rejects && outcome.Of(inv).Kind == outcome.Rejects
		})
		if err != nil {
			return err
		}
		if len(probes) > 0 && !works {
			a.find(probes[len(probes)-1], "broken binding: in %s, %s %s", l, function.name, last)
		}
	}
	return nil
}

func isAccepted(kind outcome.Kind) bool { return kind.HasValue() || kind == outcome.Accepts }

func probesFor(l *library, cases []*spec.Invariant) []*spec.Invariant {
	const most = 16
	var accepted, rejected []*spec.Invariant
	for _, inv := range cases {
		switch kind := outcome.Of(inv).Kind; {
		case len(accepted) == most:
			return accepted
		case l.skips(inv) || outcome.Known(inv, l.label).Kind != "":
		case isAccepted(kind):
			accepted = append(accepted, inv)
		case kind == outcome.Rejects && rejected == nil:
			rejected = append(rejected, inv)
		}
	}
	if accepted == nil {
		return rejected
	}
	return accepted
}
