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
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// search looks for the disagreements of one function.
type search struct {
	Suite
	*function
	options DiffOptions
	report  *Diff
	// libraries has the oracle first.
	libraries      []*library
	comparesValues bool
	// caseOf finds a case by the generate.Key of its arguments.
	caseOf map[string]*spec.Invariant
	pool   *pool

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
	if g.count++; g.count == 1 || generate.SizeOf(args).Compare(generate.SizeOf(g.args)) < 0 {
		g.args, g.answer = args, answer
	}
}

func newSearch(suite Suite, f *function, libraries []*library, options DiffOptions, report *Diff) *search {
	s := &search{Suite: suite, function: f, options: options, report: report, libraries: libraries,
		comparesValues: f.comparesValues() && !options.AcceptsOnly, caseOf: map[string]*spec.Invariant{}, unasked: map[*library]*gap{}}
	for _, inv := range f.cases {
		s.caseOf[generate.Key(inputOf(inv))] = inv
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
)

// run gives generation half the time, so that what it finds can be shrunk.
func (s *search) run(ctx context.Context, allowed time.Duration) error {
	end := time.Now().Add(allowed)
	generating, stop := context.WithTimeout(ctx, allowed/2)
	defer stop()
	tried, err := s.generate(generating)
	switch s.report.Inputs += tried; {
	case errors.Is(err, context.DeadlineExceeded) && tried == 0:
		return fmt.Errorf("time ran out before any input of %s was answered; raise --time, or lower --timeout", s.name)
	case errors.Is(err, context.DeadlineExceeded):
		s.note("time ran out after %d inputs, so another run may find more; --time allows longer", tried)
	case err != nil:
		return err
	case tried == 0:
		return fmt.Errorf("cannot make inputs for %s: none was found that has its types and meets `requires`", s.name)
	}
	for i, l := range s.libraries {
		switch gap := s.unasked[l]; {
		case gap.count == tried && i == 0:
			return fmt.Errorf("%w, %s %s", errOracleFails, s.show(gap.args, gap.answer), gap.answer)
		case gap.count == tried:
			return fmt.Errorf("broken binding: in %s, %s %s", l, s.show(gap.args, gap.answer), gap.answer)
		case gap.count > 0:
			s.note("%s could not be compared; in %s, %s %s", phrase.Count(gap.count, "input"), l, s.show(gap.args, gap.answer), gap.answer)
		}
	}
	if gap := s.opaque; gap.count == tried && len(s.witnesses) == 0 && !s.options.AcceptsOnly {
		return fmt.Errorf("%w: %s %s; `zsdl parity` compares objects", errNoData, s.show(gap.args, gap.answer), gap.answer)
	} else if gap.count > 0 && s.comparesValues {
		s.note("%s could not be compared, being no data; %s %s", phrase.Count(gap.count, "result"), s.show(gap.args, gap.answer), gap.answer)
	}
	return newGrouping(s).run(ctx, end)
}

// generate tries the examples, then inputs made from them, and returns how many.
func (s *search) generate(ctx context.Context) (tried int, err error) {
	const smallestBatch, largestBatch = 4, 256
	examples, _ := s.examples()
	s.pool = newPool(s.space, s.options.Seed, examples)
	for _, inv := range s.cases {
		if slices.ContainsFunc(s.libraries, func(l *library) bool { return l.skips(inv) }) {
			s.pool.isNew(inputOf(inv))
		}
	}
	// A large corpus is for `verify` to replay, and gets only a part of the budget.
	var waiting []generate.Args
	for i := 0; i < len(examples); i += 1 + len(examples)/max(s.options.Inputs/2, 1) {
		if s.space.Contains(examples[i]) && s.pool.isNew(examples[i]) {
			waiting = append(waiting, examples[i])
		}
	}
	// Batches start small, for libraries that are slow and to learn early.
	for size := smallestBatch; ; size = min(size+size/2, largestBatch) {
		batch := slices.Clone(waiting[:min(size, len(waiting), s.options.Inputs-tried)])
		waiting = waiting[len(batch):]
		areExamples := len(batch) > 0
		for !areExamples && len(batch) < min(size, s.options.Inputs-tried) {
			args, ok := s.pool.next()
			if !ok {
				break
			}
			batch = append(batch, args)
		}
		if len(batch) == 0 {
			return tried, nil
		}
		s.progress(fmt.Sprintf("%s: %d inputs disagree", s.name, len(s.witnesses)), tried, s.options.Inputs)
		if err := s.try(ctx, batch, tried, areExamples); err != nil {
			return tried, err
		}
		tried += len(batch)
	}
}

// try compares the answers to a batch, and keeps the inputs that did something new.
func (s *search) try(ctx context.Context, batch []generate.Args, tried int, areExamples bool) error {
	const singleUpTo, stretch = 100, 64
	every := stretch
	if tried < singleUpTo {
		every = 1
	}
	found := make([]novelty, len(batch))
	answers, err := s.follow(ctx, s.libraries, batch, every, found)
	if err != nil {
		return err
	}
	for i, args := range batch {
		if s.compare(args, answers, i); !areExamples {
			s.pool.keep(args, found[i], answers[0][i])
		}
	}
	return nil
}

// follow is askAll, and also fills in what new code each input reached.
//
// Reading V8's counters costs as much as twenty calls. So they are read after a
// stretch of inputs, and a stretch that reached new code is asked again in shorter ones.
func (s *search) follow(ctx context.Context, libraries []*library, batch []generate.Args,
	every int, found []novelty) ([][]runtime.Answer, error) {
	reached := make([][][]reach.Function, len(libraries))
	for i, l := range libraries {
		reached[i] = make([][]reach.Function, len(batch))
		l.explorer.Watch(every, func(last int, functions []reach.Function) { reached[i][last] = functions })
		defer l.explorer.Watch(0, nil)
	}
	answers, err := s.askAll(ctx, libraries, batch)
	for start := 0; start < len(batch) && err == nil; start += every {
		end := min(start+every, len(batch))
		var advanced []*library
		for i, l := range libraries {
			if what := s.pool.weigh(l, reached[i][end-1], every == 1); every == 1 {
				found[start] = max(found[start], what)
			} else if what == newCode {
				advanced = append(advanced, l)
			}
		}
		if advanced != nil {
			_, err = s.follow(ctx, advanced, batch[start:end], every/4, found[start:end])
			// What a library does only once, or only by chance, must not stay new.
			for i, l := range libraries {
				s.pool.weigh(l, reached[i][end-1], true)
			}
		}
	}
	return answers, err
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

func (s *search) compare(args generate.Args, answers [][]runtime.Answer, index int) {
	oracle, isExcused := answers[0][index], false
	if oracle.Opaque && oracle.Ending == runtime.Returned {
		s.opaque.add(args, oracle)
	}
	for i, l := range s.libraries {
		answer := answers[i][index]
		if kind := answer.Outcome().Kind; kind == "" || kind == outcome.Crashes && i == 0 {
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
