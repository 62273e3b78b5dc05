package corpus

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/corpus/inputs"
	"github.com/zsdl-lang/zsdl/runtime"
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

	witnesses []witness
	// behaviours are the kinds of answer that the oracle has given.
	behaviours map[string]bool
	// unasked has, for each library, the inputs that gave nothing to compare.
	unasked map[*library]*gap
}

// witness is an input on which one implementation disagrees with the oracle.
type witness struct {
	args    inputs.Args
	subject *library
	clash   outcome.Kind
}

// gap is a number of inputs, with the simplest and what came of it.
type gap struct {
	count  int
	args   inputs.Args
	answer runtime.Answer
}

func newSearch(s Suite, f *function, libraries []*library, options DiffOptions, report *Diff) *search {
	return &search{
		Suite: s, function: f, options: options, report: report, libraries: libraries,
		comparesValues: f.comparesValues() && !options.AcceptsOnly,
		behaviours:     map[string]bool{}, unasked: map[*library]*gap{},
	}
}

func (s *search) note(format string, args ...any) {
	s.report.Notes = append(s.report.Notes, s.name+": "+fmt.Sprintf(format, args...))
}

// run gives generation half the time, so that what it finds can be shrunk.
func (s *search) run(ctx context.Context, allowed time.Duration) error {
	end := time.Now().Add(allowed)
	generating, stop := context.WithTimeout(ctx, allowed/2)
	defer stop()
	tried, err := s.generate(generating)
	switch s.report.Inputs += tried; {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded) && tried == 0:
		return fmt.Errorf("time ran out before any input of %s was answered; raise --time, or lower --timeout", s.name)
	case errors.Is(err, context.DeadlineExceeded):
		s.note("time ran out after %d inputs, so another run may find more; --time allows longer", tried)
	case err != nil:
		return err
	}
	for _, l := range s.libraries {
		if gap := s.unasked[l]; gap != nil && gap.count == tried {
			return fmt.Errorf("broken binding: in %s, %s %s", l, outcome.Call(s.name, gap.args), gap.answer)
		} else if gap != nil {
			s.note("%d inputs could not be compared; in %s, %s %s", gap.count, l, outcome.Call(s.name, gap.args), gap.answer)
		}
	}
	return newGrouping(s).run(ctx, end)
}

// generate tries the examples, then inputs made from them, and returns how many.
func (s *search) generate(ctx context.Context) (tried int, err error) {
	const smallestBatch, largestBatch = 8, 1024
	generator, examples := inputs.NewGenerator(s.space, s.options.Seed), s.examples()
	for _, example := range examples {
		generator.Example(example)
	}
	// Cases are for `verify` to judge. Only the least declared input is new.
	var batch []inputs.Args
	if simplest, isDeclared := s.space.Simplest(); isDeclared {
		batch = append(batch, simplest)
	} else if len(examples[0]) == 0 {
		batch = examples[:1]
	}
	// Batches start small, for libraries that are slow and to learn early.
	for size := smallestBatch; ; size = min(2*size, largestBatch) {
		for len(batch) < min(size, s.options.Inputs-tried) {
			args, ok := generator.Next()
			if !ok {
				break
			}
			batch = append(batch, args)
		}
		if len(batch) == 0 {
			return tried, nil
		}
		s.progress(fmt.Sprintf("%s: %d inputs disagree", s.name, len(s.witnesses)), tried, s.options.Inputs)
		answers, err := s.askAll(ctx, s.libraries, batch)
		if err != nil {
			return tried, err
		}
		for i, args := range batch {
			s.compare(args, answers, i)
			if s.isNovel(answers[0][i]) {
				generator.Example(args)
			}
		}
		tried, batch = tried+len(batch), nil
	}
}

// askAll returns each library's answers. The libraries work at once.
func (s *search) askAll(ctx context.Context, libraries []*library, batch []inputs.Args) ([][]runtime.Answer, error) {
	questions := make([]runtime.Question, len(batch))
	for i, args := range batch {
		questions[i] = runtime.Question{Function: s.name, Args: args}
	}
	answers, errs := make([][]runtime.Answer, len(libraries)), make([]error, len(libraries))
	var asking sync.WaitGroup
	for i, l := range libraries {
		asking.Go(func() { answers[i], errs[i] = l.Ask(ctx, questions) })
	}
	asking.Wait()
	if i := slices.IndexFunc(errs, func(err error) bool { return err != nil }); i >= 0 {
		return nil, errs[i]
	}
	return answers, nil
}

func (s *search) compare(args inputs.Args, answers [][]runtime.Answer, index int) {
	oracle, isExcused := answers[0][index], false
	for i, l := range s.libraries {
		answer := answers[i][index]
		if kind := answer.Outcome().Kind; kind == "" || kind == outcome.Crashes && i == 0 {
			s.leaveOut(l, args, answer)
		} else if clash := s.clash(oracle, l, answer); clash != "" {
			s.witnesses = append(s.witnesses, witness{args, l, clash})
		} else {
			isExcused = isExcused || s.differs(oracle, answer)
		}
	}
	if isExcused {
		s.report.Excused++
	}
}

func (s *search) leaveOut(l *library, args inputs.Args, answer runtime.Answer) {
	g := s.unasked[l]
	if g == nil {
		g = &gap{}
		s.unasked[l] = g
	}
	if g.count++; g.count == 1 || inputs.SizeOf(args).Compare(inputs.SizeOf(g.args)) < 0 {
		g.args, g.answer = args, answer
	}
}

// compared returns as much of an answer as the search compares.
func (s *search) compared(answer runtime.Answer) outcome.Outcome {
	observed := answer.Outcome()
	if observed.Kind == outcome.Returns && !s.comparesValues {
		return outcome.Outcome{Kind: outcome.Accepts}
	}
	return observed
}

// differs is false unless both gave an answer.
func (s *search) differs(oracle, other runtime.Answer) bool {
	required, observed := s.compared(oracle), other.Outcome()
	return required.Kind != "" && required.Kind != outcome.Crashes && observed.Kind != "" && !required.Admits(observed, s.tolerance)
}

// clash says how an answer disagrees with the oracle's: it crashes, rejects,
// accepts what the oracle rejects, or returns another value. It is "" if the
// answer agrees or the standard allows it.
func (s *search) clash(oracle runtime.Answer, subject *library, answer runtime.Answer) outcome.Kind {
	kind := answer.Outcome().Kind
	isFree := oracle.Unspecified != "" || !outcome.Follows(s.Spec, subject.label, oracle.Standard)
	switch {
	case !s.differs(oracle, answer), isFree && kind != outcome.Crashes:
		return ""
	case isAccepted(kind) && oracle.Outcome().Kind == outcome.Rejects:
		return outcome.Accepts
	case isAccepted(kind):
		return outcome.Returns
	}
	return kind
}

// isNovel reports whether the oracle has done something new: given another
// message, or a result of another type or size. Such an input has reached other
// code, and is worth editing further.
func (s *search) isNovel(answer runtime.Answer) bool {
	const mostBehaviours, mostLetters = 256, 40
	observed := answer.Outcome()
	if observed.Kind == "" || observed.Kind == outcome.Crashes || len(s.behaviours) == mostBehaviours {
		return false
	}
	// Quotes and digits mostly repeat the input.
	message := answer.Message
	if quote := strings.IndexAny(message, "'\"`"); quote >= 0 {
		message = message[:quote]
	}
	letters := slices.DeleteFunc([]rune(message), func(r rune) bool { return !unicode.IsLetter(r) })
	behaviour := fmt.Sprintf("%s %T %s %d", observed.Kind, observed.Value, string(letters[:min(len(letters), mostLetters)]),
		bits.Len(uint(len(value.JSON(observed.Value)))))
	isNovel := !s.behaviours[behaviour]
	s.behaviours[behaviour] = true
	return isNovel
}
