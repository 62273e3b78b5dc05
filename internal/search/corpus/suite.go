// Package corpus keeps a spec's `outcome` cases true to its oracle, the header's
// library: it records answers, audits them, and searches for inputs on which
// other implementations answer otherwise.
package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Suite is a spec, with no errors but unanswered cases, and what it runs against.
type Suite struct {
	Spec *spec.Spec
	// Checked are the options that the spec was checked with.
	Checked     checker.Options
	Environment runtime.Environment
	// Timeout applies to cases with none of their own.
	Timeout time.Duration
	// Progress, if set, is told what is going on.
	Progress func(activity string, done, total int)
}

// Finding is something that a person must look at.
type Finding struct {
	// Case is nil for a finding about the whole spec.
	Case    *spec.Invariant
	Message string
}

// Cases returns the spec's invariants of the `outcome` kind.
func Cases(s *spec.Spec) []*spec.Invariant {
	var cases []*spec.Invariant
	for _, inv := range s.Invariants {
		if inv.KindName == outcome.KindName {
			cases = append(cases, inv)
		}
	}
	return cases
}

func (s Suite) progress(activity string, done, total int) {
	if s.Progress != nil {
		s.Progress(activity, done, total)
	}
}

// library is the oracle or an implementation, loaded.
type library struct {
	*runtime.Session
	// job is set in a search.
	job runtime.Job
	// elsewhere confirms the answers of a search. It is opened when one needs that.
	elsewhere *library
	// label is "" for the oracle.
	label, version string
}

func (s Suite) open(ctx context.Context, label string) (*library, error) {
	session, err := runtime.Open(ctx, runtime.Job{Spec: s.Spec, Implementation: label, Environment: s.Environment},
		runtime.Options{Timeout: s.Timeout})
	l := &library{Session: session, label: label}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l, err)
	}
	l.version = session.Version(ctx)
	return l, nil
}

func (l *library) String() string {
	if l.label == "" {
		return "the oracle"
	}
	return l.label
}

func isMissing(err error) bool {
	_, missing := errors.AsType[*runtime.MissingError](err)
	return missing
}

// skips reports whether a case says that the library is not to run it.
func (l *library) skips(inv *spec.Invariant) bool {
	if outcome.SkipReason(inv, l.label) != "" {
		return true
	}
	if inv.SkipIf == "" {
		return false
	}
	condition, problem := expr.ParseSkipIf(inv.SkipIf)
	if problem != nil {
		return false
	}
	skip, _, _ := condition.Eval(expr.Platform(), l.version)
	return skip
}

// askCases puts cases to a library, and hands each answer to use.
func (s Suite) askCases(ctx context.Context, l *library, cases []*spec.Invariant, use func(*spec.Invariant, runtime.Answer)) error {
	const batchSize = 512
	for start := 0; start < len(cases); start += batchSize {
		s.progress("asking "+l.String(), start, len(cases))
		batch := cases[start:min(start+batchSize, len(cases))]
		questions := make([]runtime.Question, len(batch))
		for i, inv := range batch {
			args := outcome.ArgsFor(s.Spec.Library, inv)
			if l.label != "" {
				args = outcome.ArgsFor(spec.Library{}, inv)
			}
			questions[i] = runtime.Question{Function: inv.Text("function"), Args: args,
				Kwargs: inv.Get("kwargs"), Timeout: inv.Timeout(0)}
		}
		answers, err := l.Ask(ctx, questions)
		if err != nil {
			return err
		}
		for i, answer := range answers {
			use(batch[i], answer)
		}
	}
	return nil
}

// credit is the `source` of an answer that a library gave.
func (s Suite) credit(l *library) string {
	return strings.TrimSpace(s.declared(l).String() + " " + l.version)
}

// declared returns what the spec says of a library.
func (s Suite) declared(l *library) spec.Library {
	i := slices.Index(spec.Labels(s.Spec), l.label)
	if i >= 0 {
		return s.Spec.Implementations[i]
	}
	return s.Spec.Library
}

// otherVersion describes an oracle that is not the pinned one, or is "".
func (s Suite) otherVersion(oracle *library) string {
	pinned := s.Spec.OracleVersion()
	switch {
	case pinned == "" || pinned == oracle.version:
		return ""
	case oracle.version == "":
		return fmt.Sprintf("the answers are those of %s %s, but its version here is unknown", s.Spec.Library, pinned)
	}
	return fmt.Sprintf("the answers are those of %s %s, but this is version %s", s.Spec.Library, pinned, oracle.version)
}

// brokenBindings reports a function that cannot be called once, not once a case.
type brokenBindings map[string]bool

func (b brokenBindings) report(findings []Finding, l *library, inv *spec.Invariant, answer runtime.Answer) []Finding {
	message := fmt.Sprintf("broken binding: in %s, %s %s", l, inv.Text("function"), answer)
	if b[message] {
		return findings
	}
	b[message] = true
	return append(findings, Finding{inv, message})
}
