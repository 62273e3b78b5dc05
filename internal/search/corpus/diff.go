package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// DiffOptions bound a search.
type DiffOptions struct {
	Seed uint64
	// Inputs is how many to try for each function; 0 chooses by the backends.
	Inputs int
	// Time bounds the whole search.
	Time time.Duration
	// Implementations and Functions choose some; none means all.
	Implementations, Functions []string
	// Against is a backend to compare with, in the place of the implementations.
	// The spec's ordinary calls are then searched too.
	Against string
	// AgainstPython is its interpreter, if that is not the oracle's.
	AgainstPython string
	// AcceptsOnly compares whether inputs are accepted, and not the values.
	AcceptsOnly bool
	// SkipMissing goes on without the implementations that are not installed.
	SkipMissing bool
}

// Diff is what a search found.
type Diff struct {
	// Oracle names it with its version.
	Oracle string
	// Compared are the implementations that were asked.
	Compared []string
	// Against names the library of DiffOptions.Against with its version.
	Against string
	Inputs  int
	// New are the disagreements that no known difference covers, the simplest first.
	New []*Disagreement
	// OfSteps are those that no case can state.
	OfSteps []StepsDisagreement
	// Known are the known differences that inputs came to.
	Known []Absorber
	// Excused counts the inputs with another answer that the standard allows.
	Excused int
	// Notes say what the search could not cover, and Problems which functions it failed on.
	Notes    []string
	Problems []error

	// leftOut says why a function could not be compared.
	leftOut map[string]string
}

// leaveOut keeps the first reason that it is given.
func (d *Diff) leaveOut(function, reason string) {
	d.leftOut[function] = cmp.Or(d.leftOut[function], reason)
}

// Absorber is a case that records a difference.
type Absorber struct {
	Call, Implementation string
	// Absorbed counts the other inputs that shrank to it.
	Absorbed int
}

// Disagreement is a shrunk input on which some implementation is not like the oracle.
type Disagreement struct {
	Function string
	Args     generate.Args
	Kwargs   *value.Map
	// Call shows them.
	Call string
	// Alike counts the inputs that it stands for.
	Alike  int
	Oracle runtime.Answer
	// Required is the oracle's answer, as far as it is compared.
	Required outcome.Outcome
	Replies  []Reply
	// NoCase says why it makes no case, or is "".
	NoCase string
	// Variants look like it, but do not shrink to it.
	Variants []*Disagreement

	tolerance float64
}

// Reply is what one implementation says to a Disagreement's input.
type Reply struct {
	Implementation string
	Answer         runtime.Answer
	// Other is the answer as a case would record it, if it disagrees.
	Other outcome.Outcome
}

// Diff generates inputs, and compares each implementation's answers with the oracle's.
func (s Suite) Diff(ctx context.Context, options DiffOptions) (_ *Diff, err error) {
	if options.Against != "" {
		s.Spec, err = spec.Against(s.Spec, options.Against, "other")
		if err != nil {
			return nil, fmt.Errorf("--against: %w", err)
		}
	}
	d := &Diff{leftOut: map[string]string{}}
	functions, err := s.chosenFunctions(options, d)
	if err != nil {
		return nil, err
	}
	oracle, run := runtime.Job{Spec: s.Spec, Environment: s.Environment}, runtime.Options{Timeout: s.Timeout}
	e, err := engine.Open(ctx, engine.Options{Job: oracle, Run: run, Scope: engine.NoNames, Seed: options.Seed})
	if err != nil {
		return nil, fmt.Errorf("the oracle: %w", err)
	}
	defer e.Close()
	libraries, err := s.addImplementations(ctx, e, options, d)
	if err != nil {
		return nil, err
	}
	defer func() {
		for _, l := range libraries {
			if l.elsewhere != nil {
				l.elsewhere.Close()
			}
		}
	}()

	if options.Inputs == 0 {
		options.Inputs = s.usualInputs(libraries)
	}
	end := time.Now().Add(options.Time)
	var compared []string
	for i, f := range functions {
		err := newSearch(s, f, libraries, options, d).run(ctx, e, time.Until(end)/time.Duration(len(functions)-i))
		_, isDenied := errors.AsType[*reach.DeniedError](err)
		isOnlyCalled := f.cases == nil && f.calls != nil
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			compared = append(compared, f.name)
		case isDenied, errors.Is(err, errNoData), errors.Is(err, errUnsteady), errors.Is(err, errOracleFails) && isOnlyCalled:
			d.leaveOut(f.name, err.Error())
		default:
			d.Problems = append(d.Problems, err)
		}
	}
	ofSteps, err := s.compareSteps(ctx, compared, libraries, options, d)
	for _, name := range slices.Sorted(maps.Keys(d.leftOut)) {
		if !slices.Contains(ofSteps, name) {
			d.Notes = append(d.Notes, fmt.Sprintf("%s was left out: %s", name, d.leftOut[name]))
		}
	}
	for _, name := range options.Functions {
		isOfName := func(other string) bool { return other == name || strings.HasPrefix(other, name+".") }
		isKnown := slices.ContainsFunc(functions, func(f *function) bool { return f.name == name })
		if !isKnown && !slices.ContainsFunc(ofSteps, isOfName) && d.leftOut[name] == "" {
			d.Problems = append(d.Problems, fmt.Errorf("cannot make inputs for %s: the library has no such public name", name))
		}
	}
	if len(compared)+len(ofSteps) == 0 && d.Problems == nil {
		d.Problems = append(d.Problems, errors.New("nothing was compared: every function was left out"))
	}
	d.New = dropEchoes(d.New)
	slices.SortStableFunc(d.New, func(a, b *Disagreement) int { return generate.SizeOf(a.Args).Compare(generate.SizeOf(b.Args)) })
	return d, err
}

// takesCalls reports whether the spec's ordinary calls are searched too. A spec with no case to start from has only those.
func (s Suite) takesCalls(options DiffOptions) bool {
	return options.Against != "" || len(s.Spec.Implementations) > 0 && !slices.ContainsFunc(functionsOf(s.Spec), (*function).hasExamples)
}

// usualInputs is fewer for a command, which takes a process for each.
func (s Suite) usualInputs(libraries []*library) int {
	if slices.ContainsFunc(libraries, func(l *library) bool { return s.declared(l).Backend == kinds.CLI }) {
		return 5000
	}
	return 10_000
}

// chosenFunctions returns those that can be searched, and notes why the others cannot.
func (s Suite) chosenFunctions(options DiffOptions, d *Diff) ([]*function, error) {
	all, mistakes := functionsOf(s.Spec), outcome.TypeProblems(s.Spec, nil)
	takesCalls := s.takesCalls(options)
	if takesCalls {
		all = s.withCalls(all, d)
	}
	var chosen []*function
	var names, reasons []string
	var failures []error
	skipped := map[string][]string{}
	for _, f := range all {
		names = append(names, f.name)
		if len(options.Functions) > 0 && !slices.Contains(options.Functions, f.name) {
			continue
		}
		switch _, err := f.examples(); {
		case mistakes[f.name] != nil && (!takesCalls || f.cases != nil):
			failures = append(failures, fmt.Errorf("cannot make inputs for %s: %w", f.name, mistakes[f.name].Err()))
		case err == nil:
			chosen = append(chosen, f)
		case len(options.Functions) > 0:
			failures = append(failures, fmt.Errorf("cannot make inputs for %s: %w", f.name, err))
		case skipped[err.Error()] == nil:
			reasons = append(reasons, err.Error())
			fallthrough
		default:
			skipped[err.Error()] = append(skipped[err.Error()], f.name)
		}
	}
	for _, name := range options.Functions {
		// The search of steps knows more names.
		if !slices.Contains(names, name) && !s.searchesSteps(options) {
			failures = append(failures, fmt.Errorf("cannot make inputs for %s: %w", name, phrase.Unknown("function", name, names)))
		}
	}
	for _, reason := range reasons {
		d.Notes = append(d.Notes, fmt.Sprintf("not searched: %s; %s", phrase.List(skipped[reason]), reason))
	}
	if chosen == nil && failures == nil && !s.searchesSteps(options) {
		failures = []error{errors.New("nothing to make inputs from: the spec has neither `outcome` cases nor typed `params` under `functions`")}
		for _, note := range d.Notes {
			failures = append(failures, errors.New(note))
		}
	}
	return chosen, errors.Join(failures...)
}

// withCalls adds the ordinary calls, where both libraries are in Python or Node.
func (s Suite) withCalls(functions []*function, d *Diff) []*function {
	oracle, other := s.Spec.Library.Backend, s.Spec.Implementations[0].Backend
	if !oracle.ShowsCode || !other.ShowsCode {
		d.Notes = append(d.Notes, "the spec's ordinary calls were not searched, which only Python and Node allow")
		return slices.DeleteFunc(functions, func(f *function) bool { return f.cases == nil })
	}
	functions, unused := addCalls(s.Spec, functions)
	if unused > 0 {
		d.Notes = append(d.Notes, phrase.Count(unused, "invariant")+" had no call that inputs can be made from")
	}
	return functions
}

// addImplementations loads them beside the oracle, and returns the oracle and then those.
func (s Suite) addImplementations(ctx context.Context, e *engine.Engine, options DiffOptions, d *Diff) ([]*library, error) {
	oracle := &library{Session: e.Runners[0].Session, job: e.Job, version: e.Runners[0].Version(ctx)}
	libraries := []*library{oracle}
	d.Oracle = s.credit(oracle)
	other := s.otherVersion(oracle)
	if other != "" {
		d.Notes = append(d.Notes, other)
	}
	labels := options.Implementations
	if len(labels) == 0 || slices.Contains(labels, "all") {
		labels = spec.Labels(s.Spec)
	}
	for _, label := range labels {
		if slices.Contains(d.Compared, label) {
			continue
		}
		l := &library{label: label, job: e.Job}
		l.job.Implementation, l.job.Environment.Python = label, cmp.Or(options.AgainstPython, s.Environment.Python)
		runner, err := e.AddPort(ctx, l.job)
		if options.SkipMissing && isMissing(err) {
			d.Notes = append(d.Notes, fmt.Sprintf("skipped %s: %v", l, err))
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l, err)
		}
		l.Session, l.version = runner.Session, runner.Version(ctx)
		libraries, d.Compared = append(libraries, l), append(d.Compared, label)
		if options.Against != "" {
			d.Against = s.credit(l)
		}
	}
	if len(d.Compared) == 0 {
		return nil, errors.New("nothing to compare with the oracle: the spec has no `implementations` that are installed; " +
			"--against names another library")
	}
	return libraries, nil
}
