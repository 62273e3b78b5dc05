package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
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
	d := &Diff{}
	functions, err := s.chosenFunctions(options, d)
	if err != nil {
		return nil, err
	}
	libraries, err := s.openAll(ctx, options, d)
	defer func() {
		for _, l := range libraries {
			l.Close()
			if l.elsewhere != nil {
				l.elsewhere.Close()
			}
		}
	}()
	if err != nil {
		return nil, err
	}

	if options.Inputs == 0 {
		options.Inputs = s.usualInputs(libraries)
	}
	end, searched := time.Now().Add(options.Time), 0
	for i, f := range functions {
		err := newSearch(s, f, libraries, options, d).run(ctx, time.Until(end)/time.Duration(len(functions)-i))
		_, isDenied := errors.AsType[*reach.DeniedError](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			searched++
		case isDenied || errors.Is(err, errNoData) || errors.Is(err, errOracleFails) && f.cases == nil && f.calls != nil:
			d.Notes = append(d.Notes, fmt.Sprintf("%s was left out: %v", f.name, err))
		default:
			d.Problems = append(d.Problems, err)
		}
	}
	if searched == 0 && d.Problems == nil {
		d.Problems = append(d.Problems, errors.New("nothing was compared: every function was left out"))
	}
	if searched > 0 {
		err = s.beyondCases(ctx, functions, libraries, options, d)
	}
	d.New = dropEchoes(d.New)
	slices.SortStableFunc(d.New, func(a, b *Disagreement) int { return generate.SizeOf(a.Args).Compare(generate.SizeOf(b.Args)) })
	return d, err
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
	// A spec with no case to start from has only its ordinary calls.
	takesCalls := options.Against != "" || len(s.Spec.Implementations) > 0 && !slices.ContainsFunc(all, (*function).hasExamples)
	if takesCalls {
		all = s.withCalls(all, d)
	}
	var chosen []*function
	var names, reasons []string
	var failures []error
	skipped := map[string][]string{}
	for _, f := range all {
		if names = append(names, f.name); len(options.Functions) > 0 && !slices.Contains(options.Functions, f.name) {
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
		if !slices.Contains(names, name) {
			failures = append(failures, fmt.Errorf("cannot make inputs for %s: %w", name, phrase.Unknown("function", name, names)))
		}
	}
	for _, reason := range reasons {
		d.Notes = append(d.Notes, fmt.Sprintf("not searched: %s; %s", phrase.List(skipped[reason]), reason))
	}
	if chosen == nil && failures == nil {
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
	if !reach.CanFollow(oracle) || !reach.CanFollow(other) {
		d.Notes = append(d.Notes, "the spec's ordinary calls were not searched, which only Python and Node allow")
		return slices.DeleteFunc(functions, func(f *function) bool { return f.cases == nil })
	}
	functions, unused := addCalls(s.Spec, functions)
	if oracle.Driver != other.Driver {
		functions = slices.DeleteFunc(functions, func(f *function) bool {
			if f.chain != nil {
				unused += len(f.calls)
			}
			return f.chain != nil
		})
	}
	if unused > 0 {
		d.Notes = append(d.Notes, phrase.Count(unused, "invariant")+" had no call that inputs can be made from")
	}
	return functions
}

// openAll returns the oracle, then the implementations. The caller closes them,
// even after an error.
func (s Suite) openAll(ctx context.Context, options DiffOptions, d *Diff) ([]*library, error) {
	labels := options.Implementations
	if len(labels) == 0 || slices.Contains(labels, "all") {
		labels = spec.Labels(s.Spec)
	}
	var libraries []*library
	for i, label := range append([]string{""}, labels...) {
		if slices.Contains(d.Compared, label) {
			continue
		}
		switch l, err := s.explore(ctx, label, options); {
		case i > 0 && options.SkipMissing && isMissing(err):
			d.Notes = append(d.Notes, "skipped "+err.Error())
		case err != nil:
			return libraries, err
		case i > 0:
			if libraries, d.Compared = append(libraries, l), append(d.Compared, label); options.Against != "" {
				d.Against = s.credit(l)
			}
		default:
			libraries, d.Oracle = append(libraries, l), s.credit(l)
			if other := s.otherVersion(l); other != "" {
				d.Notes = append(d.Notes, other)
			}
		}
	}
	if len(d.Compared) == 0 {
		return libraries, errors.New("nothing to compare with the oracle: the spec has no `implementations` that are installed; " +
			"--against names another library")
	}
	return libraries, nil
}

func (s Suite) explore(ctx context.Context, label string, options DiffOptions) (_ *library, err error) {
	job, l := runtime.Job{Spec: s.Spec, Implementation: label, Environment: s.Environment}, &library{label: label}
	if label != "" && options.AgainstPython != "" {
		job.Environment.Python = options.AgainstPython
	}
	if l.explorer, err = runtime.Explore(ctx, job, runtime.Options{Timeout: s.Timeout, Confine: true}); err != nil {
		return nil, fmt.Errorf("%s: %w", l, err)
	}
	l.job = job
	l.Session, l.version = l.explorer.Session, l.explorer.Version(ctx)
	return l, nil
}
