package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// search looks for the disagreements of one function.
type search struct {
	Suite
	*function
	options DiffOptions
	report  *Diff
	machine engine.Machine
	// libraries has the oracle first.
	libraries      []*library
	comparesValues bool
	// caseOf finds a case by the generate.Key of its arguments.
	caseOf map[string]*spec.Invariant

	witnesses []witness
	// unasked has, for each library, the inputs that gave nothing to compare, and opaque those whose result is not data.
	unasked map[*library]*gap
	opaque  gap
}

// witness is an input on which one implementation disagrees with the oracle.
type witness struct {
	args    generate.Args
	subject *library
	way     way
	oracle  outcome.Outcome
}

// gap is a number of inputs, with the simplest and what came of it.
type gap struct {
	count  int
	args   generate.Args
	answer runtime.Answer
}

func (g *gap) add(args generate.Args, answer runtime.Answer) {
	g.count++
	if g.count == 1 || generate.SizeOf(args).Compare(generate.SizeOf(g.args)) < 0 {
		g.args, g.answer = args, answer
	}
}

func newSearch(suite Suite, f *function, libraries []*library, options DiffOptions, report *Diff) *search {
	s := &search{Suite: suite, function: f, options: options, report: report, libraries: libraries,
		comparesValues: f.comparesValues() && !options.AcceptsOnly, caseOf: map[string]*spec.Invariant{}, unasked: map[*library]*gap{}}
	for _, inv := range f.cases {
		s.caseOf[generate.Key(callOf(inv).input())] = inv
	}
	for _, l := range libraries {
		s.unasked[l] = &gap{}
	}
	return s
}

func (s *search) note(format string, args ...any) {
	s.report.Notes = append(s.report.Notes, s.name+": "+fmt.Sprintf(format, args...))
}

var (
	errOracleFails = errors.New("broken binding: in the oracle")
	errNoData      = errors.New("nothing was compared, since the oracle refuses no input and no result is data")
	errUnsteady    = errors.New("nothing was compared, since the oracle's own answers change")
)

// run gives generation half the time, so that what it finds can be shrunk.
func (s *search) run(ctx context.Context, e *engine.Engine, allowed time.Duration) error {
	end := time.Now().Add(allowed)
	s.machine = e.Machine
	tried, err := s.generate(ctx, e, end.Add(-allowed/2))
	s.report.Inputs += tried
	switch {
	case errors.Is(err, context.DeadlineExceeded) && tried == 0:
		return fmt.Errorf("time ran out before any input of %s was answered; raise --time, or lower --timeout", s.name)
	case errors.Is(err, context.DeadlineExceeded):
		s.note("time ran out after %d inputs, so another run may find more; --time allows longer", tried)
	case err != nil:
		return err
	case tried == 0:
		return fmt.Errorf("cannot make inputs for %s: none was found that has its types and meets any `requires`", s.name)
	}
	for i, l := range s.libraries {
		switch gap := s.unasked[l]; {
		case gap.count == tried && i == 0:
			return fmt.Errorf("%w, %s %s", errOracleFails, s.show(gap.args), gap.answer)
		case gap.count == tried:
			return fmt.Errorf("broken binding: in %s, %s %s", l, s.show(gap.args), gap.answer)
		case gap.count > 0:
			s.note("%s could not be compared; in %s, %s %s", phrase.Count(gap.count, "input"), l, s.show(gap.args), gap.answer)
		}
	}
	gap := s.opaque
	if gap.count == tried && len(s.witnesses) == 0 && !s.options.AcceptsOnly {
		return fmt.Errorf("%w: %s %s; `zsdl parity` compares objects", errNoData, s.show(gap.args), gap.answer)
	} else if gap.count > 0 && s.comparesValues {
		s.note("%s could not be compared, being no data; %s %s", phrase.Count(gap.count, "result"), s.show(gap.args), gap.answer)
	}
	return newGrouping(s).run(ctx, end, tried)
}

// generate has the engine try the examples and inputs made from them, and returns how many were answered.
func (s *search) generate(ctx context.Context, e *engine.Engine, deadline time.Time) (tried int, err error) {
	f := &engine.Function{Name: s.name, Space: s.space, Inputs: s.options.Inputs, Question: s.question}
	f.Examples, _ = s.examples()
	for _, inv := range s.cases {
		if slices.ContainsFunc(s.libraries, func(l *library) bool { return l.skips(inv) }) {
			f.Excluded = append(f.Excluded, callOf(inv).input())
		}
	}
	e.AddFunction(f)
	e.Visit = func(trials []*engine.Trial) error {
		for _, t := range trials {
			s.compare(t)
		}
		tried += len(trials)
		s.progress(fmt.Sprintf("%s: %d inputs disagree", s.name, len(s.witnesses)), tried, s.options.Inputs)
		return nil
	}
	// The context also ends a batch whose calls hang.
	ctx, stop := context.WithDeadline(ctx, deadline)
	defer stop()
	isFinished, err := e.Search(ctx, deadline)
	if !isFinished && err == nil {
		err = context.DeadlineExceeded
	}
	return tried, err
}

// askAll returns each library's answers. The libraries work at once.
func (s *search) askAll(ctx context.Context, libraries []*library, batch []generate.Args) ([][]runtime.Answer, error) {
	answers, errs := make([][]runtime.Answer, len(libraries)), make([]error, len(libraries))
	var asking sync.WaitGroup
	for i, l := range libraries {
		asking.Go(func() { answers[i], errs[i] = s.ask(ctx, l, batch) })
	}
	asking.Wait()
	return answers, cmp.Or(errs...)
}

// compare notes where the implementations' answers to an input are not the oracle's.
func (s *search) compare(t *engine.Trial) {
	args, oracle, isExcused := t.Input(), *t.Outcome, false
	if oracle.Opaque && oracle.Ending == runtime.Returned {
		s.opaque.add(args, oracle)
	}
	for i, reply := range append([]*engine.Trial{t}, t.Replies...) {
		l, answer := s.libraries[i], *reply.Outcome
		kind := answer.Outcome().Kind
		if kind == "" || kind == outcome.Crashes && i == 0 {
			s.unasked[l].add(args, answer)
		} else if way := s.wayOf(oracle, l, answer); way != agrees {
			s.witnesses = append(s.witnesses, witness{args, l, way, s.compared(oracle)})
		} else {
			isExcused = isExcused || s.differs(oracle, answer)
		}
	}
	if isExcused {
		s.report.Excused++
	}
}
