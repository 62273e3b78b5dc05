package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/search/corpus/inputs"
	"github.com/zsdl-lang/zsdl/runtime"
)

// DiffOptions bound a search.
type DiffOptions struct {
	Seed uint64
	// Inputs is how many to generate for each function.
	Inputs int
	// Time bounds the whole search.
	Time time.Duration
	// Implementations and Functions choose some; none means all.
	Implementations, Functions []string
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
	Inputs   int
	// New are the disagreements that are like no case, the simplest first. Known
	// counts the groups that are like one.
	New   []*Disagreement
	Known int
	// Excused counts the inputs with another answer that the standard allows.
	Excused int
	// Notes say what the search could not cover.
	Notes []string
}

// Disagreement is a shrunk input on which some implementation is not like the oracle.
type Disagreement struct {
	Function string
	Args     inputs.Args
	// Alike counts the generated inputs that it stands for.
	Alike  int
	Oracle runtime.Answer
	// Required is the oracle's answer, as far as it is compared.
	Required outcome.Outcome
	Replies  []Reply
	// IsUnsteady says that asking again gave other answers, as from a library
	// with state. Such an input makes no case.
	IsUnsteady bool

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
func (s Suite) Diff(ctx context.Context, options DiffOptions) (*Diff, error) {
	functions, err := s.chosenFunctions(options.Functions)
	if err != nil {
		return nil, err
	}
	d := &Diff{}
	libraries, err := s.openAll(ctx, options, d)
	defer func() {
		for _, l := range libraries {
			l.Close()
		}
	}()
	if err != nil {
		return nil, err
	}

	end := time.Now().Add(options.Time)
	for i, f := range functions {
		search := newSearch(s, f, libraries, options, d)
		if err := search.run(ctx, time.Until(end)/time.Duration(len(functions)-i)); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(d.New, func(a, b *Disagreement) int { return inputs.SizeOf(a.Args).Compare(inputs.SizeOf(b.Args)) })
	return d, nil
}

func (s Suite) chosenFunctions(names []string) ([]*function, error) {
	all := slices.DeleteFunc(functionsOf(s.Spec), func(f *function) bool { return len(f.examples()) == 0 })
	for _, name := range names {
		if !slices.ContainsFunc(all, func(f *function) bool { return f.name == name }) {
			return nil, fmt.Errorf("cannot make inputs for %s: it has neither `outcome` cases nor typed `params` under `functions`", name)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("nothing to make inputs from: the spec has neither `outcome` cases nor typed `params` under `functions`")
	}
	return slices.DeleteFunc(all, func(f *function) bool { return len(names) > 0 && !slices.Contains(names, f.name) }), nil
}

// openAll returns the oracle, then the implementations. The caller closes them,
// even after an error.
func (s Suite) openAll(ctx context.Context, options DiffOptions, d *Diff) ([]*library, error) {
	labels := options.Implementations
	if len(labels) == 0 || slices.Contains(labels, "all") {
		labels = nil
		for _, implementation := range s.Spec.Implementations {
			labels = append(labels, implementation.Label)
		}
	}
	var libraries []*library
	for i, label := range append([]string{""}, labels...) {
		if slices.Contains(d.Compared, label) {
			continue
		}
		switch l, err := s.open(ctx, label); {
		case i > 0 && options.SkipMissing && isMissing(err):
			d.Notes = append(d.Notes, "skipped "+err.Error())
		case err != nil:
			return libraries, err
		case i > 0:
			libraries, d.Compared = append(libraries, l), append(d.Compared, label)
		default:
			libraries, d.Oracle = append(libraries, l), s.credit(l)
			if other := s.otherVersion(l); other != "" {
				d.Notes = append(d.Notes, other)
			}
		}
	}
	if len(d.Compared) == 0 {
		return libraries, errors.New("nothing to compare with the oracle: the spec has no `implementations` that are installed")
	}
	return libraries, nil
}
