package draft

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const (
	// batch is how many scripts a target gets in one round.
	batch = 50
	// patience is how many rounds in a row may find nothing before a target rests.
	patience    = 6
	mostRounds  = 40
	mostCrashes = 4
	callTimeout = time.Second
	// mostEvents keeps out the calls that do so much work that they would slow the spec.
	mostEvents = 12000
)

// feature is something that a script shows: a line or branch of the library, how often that ran, or a kind of answer.
type feature struct {
	// place is a file, or for an answer the target.
	place        string
	line, branch int
	// times is 0 for reaching the spot at all, and otherwise a class of counts.
	times int
	// answer describes a kind of answer, and edge an argument at the end of its range.
	answer, edge string
}

func (f feature) weight() int {
	switch {
	case f.edge != "" || f.times > 0:
		return 1
	case f.answer != "":
		return 3
	}
	return 8
}

func featuresOf(reached []reach.Function) (features []feature, events int) {
	for _, function := range reached {
		for _, spot := range function.Spots {
			if f := (feature{place: function.File, line: spot.Line, branch: spot.Branch}); spot.Count > 0 {
				features = append(features, f)
				f.times = min(bits.Len(uint(spot.Count)), 3)
				features, events = append(features, f), events+spot.Count
			}
		}
	}
	return features, events
}

// find is a script that has run.
type find struct {
	script   script
	answers  []*value.Map
	features []feature
	// steps are nil if it cannot be written.
	steps []string
	// isSeed marks a call that a person wrote.
	isSeed bool
}

// goesOn reports whether further methods could be called after the script.
func (f *find) goesOn() bool {
	return len(f.answers) >= len(f.script) && !f.answers[len(f.script)-1].Has("raises")
}

func (f *find) target() *target { return f.script.last().target }

func (f *find) text() string { return strings.Join(f.steps, "\n") }

// search makes up calls, and keeps those that show something new.
type search struct {
	dialect  dialect
	explorer *runtime.Explorer
	random   *rand.Rand
	targets  []*target
	tried    map[string]bool
	// byName has the arguments that have worked for each parameter's name, and answers what calls have returned.
	byName  map[string]value.List
	answers value.List
	// words are the constants of each function of the library's, which a process gives only once.
	words map[feature]value.List
	calls int
	// folders would make a row fail on another machine.
	folders []string
}

// explore gives each target a batch in turn, so that what one returns can be tried on the others.
func (s *search) explore(ctx context.Context, deadline time.Time, progress func(done, total int, name string)) (finished bool, err error) {
	for round := range mostRounds {
		for i, t := range s.targets {
			if time.Now().After(deadline) {
				return false, nil
			}
			if t.isDenied || t.crashes >= mostCrashes || t.stale >= patience || t.class != nil && t.class.isDenied {
				continue
			}
			progress(round*len(s.targets)+i, mostRounds*len(s.targets), t.name)
			if err := s.round(ctx, t, round); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

func (s *search) round(ctx context.Context, t *target, number int) error {
	var scripts []script
	offer := func(candidate script) {
		if code := s.dialect.code(candidate); !s.tried[code] && len(code) <= longestCall && s.isFit(candidate) {
			s.tried[code], scripts = true, append(scripts, candidate)
		}
	}
	start := func(actions []action) {
		for _, a := range actions {
			if t.class == nil {
				offer(script{a})
			} else {
				offer(append(slices.Clip(s.object(t.class)), a))
			}
		}
	}
	seeds := 0
	if number == 0 {
		start(t.seeds)
		seeds = len(scripts)
		start(uniform(t))
	} else {
		start(s.withConstants(t))
		for range batch {
			offer(s.next(t))
		}
	}
	t.stale++
	// A few at a time until the target has proved quick, since each call that hangs costs a second.
	for done, size := 0, 0; done < len(scripts) && t.crashes < mostCrashes && !t.isDenied; done += size {
		if size = min(len(scripts)-done, batch); number == 0 || t.crashes > 0 {
			size = min(size, 4)
		}
		finds, err := s.run(ctx, s.explorer, scripts[done:done+size], false)
		if err != nil {
			return err
		}
		for i, f := range finds {
			f.isSeed = done+i < seeds
			s.consider(f)
		}
	}
	return nil
}

// run returns nothing for scripts of which one is denied, and marks the target that is to blame.
func (s *search) run(ctx context.Context, explorer *runtime.Explorer, scripts []script, vets bool) ([]*find, error) {
	finds, wires, reached := make([]*find, len(scripts)), make([]value.List, len(scripts)), make([][]reach.Function, len(scripts))
	for i, candidate := range scripts {
		wires[i] = candidate.wire()
	}
	explorer.Watch(1, func(i int, functions []reach.Function) { reached[i] = functions })
	answers, err := explorer.Record(ctx, wires, vets, callTimeout)
	if _, isDenied := errors.AsType[*reach.DeniedError](err); isDenied {
		return nil, s.blame(ctx, explorer, scripts, err)
	} else if err != nil {
		return nil, err
	}
	s.calls += len(scripts)
	for i, candidate := range scripts {
		f := &find{script: candidate}
		for _, answer := range answers[i] {
			m, _ := answer.(*value.Map)
			f.answers = append(f.answers, m)
		}
		var events int
		if f.features, events = featuresOf(reached[i]); events > mostEvents {
			f.features = nil
		} else if f.steps = s.dialect.steps(candidate, f.answers); f.steps != nil {
			f.features = append(f.features, s.answerFeatures(f)...)
		}
		s.learnWords(f.target(), reached[i])
		finds[i] = f
	}
	return finds, nil
}

// blame runs ever more of each script, to find the call that is denied.
func (s *search) blame(ctx context.Context, explorer *runtime.Explorer, scripts []script, denial error) error {
	explorer.Watch(0, nil)
	culprit := scripts[0].last().target
search:
	for _, candidate := range scripts {
		for n := 1; n <= len(candidate); n++ {
			_, err := explorer.Record(ctx, []value.List{candidate[:n].wire()}, false, callTimeout)
			if _, isDenied := errors.AsType[*reach.DeniedError](err); isDenied {
				culprit, denial = candidate[n-1].target, err
				break search
			} else if err != nil {
				return err
			}
		}
	}
	culprit.isDenied, culprit.leftOut = true, denial.Error()
	return nil
}

func (s *search) learnWords(t *target, reached []reach.Function) {
	for _, function := range reached {
		key := feature{place: function.File, line: function.Line, times: -1}
		if len(function.Words) > 0 {
			s.words[key] = function.Words
		}
		if !t.met[key] {
			t.met[key] = true
			t.generator.Words.Add(s.words[key]...)
			t.untried = append(t.untried, s.words[key]...)
		}
	}
}

// answerFeatures stand for the wrong libraries that coverage cannot see: a constant one, and one that is wrong at an edge.
func (s *search) answerFeatures(f *find) []feature {
	t, a, answer := f.target(), f.script.last(), f.answers[len(f.script)-1]
	if t.isClass {
		answer = f.answers[len(f.answers)-1]
	}
	ending := "raises " + answer.Text("raises")
	if !answer.Has("raises") {
		ending = "returns"
	}
	features := []feature{{place: t.name, answer: ending}}
	if written := s.dialect.literal(answer.Get("value")) + s.dialect.literal(answer.Get("changed")) +
		s.dialect.literal(answer.Get("written")); len(written) <= longestAnswer && ending == "returns" {
		if t.firstAnswer == "" {
			t.firstAnswer = written
		}
		features = append(features, feature{place: t.name, answer: fmt.Sprint("is the first: ", written == t.firstAnswer)},
			feature{place: t.name, answer: fmt.Sprint("is empty: ", !value.Truthy(answer.Get("value")))})
	}
	// JavaScript takes any type anywhere, so there an edge would mostly be nonsense.
	for i, arg := range a.args {
		if edge := edgeOf(arg); edge != "" && len(f.features) > 0 && s.dialect.driver == kinds.Python {
			features = append(features, feature{place: t.name, answer: ending, edge: a.param(i).name + edge})
		}
	}
	return features
}

func edgeOf(arg value.Value) string {
	if n, isNumber := value.Float(arg); isNumber && (n == 0 || n == 1) {
		return fmt.Sprint("=", n)
	}
	if items, isList := value.Items(arg); isList && len(items) <= 2 {
		return fmt.Sprint("#", len(items))
	}
	return ""
}

// consider keeps a find that shows its target something new. One that can be written is new beside one that cannot.
func (s *search) consider(f *find) {
	t, isNew := f.target(), false
	if len(f.answers) == 0 {
		t.crashes++
		return
	}
	for _, shown := range f.features {
		if f.steps == nil {
			shown.answer = "unwritten"
		}
		isNew, t.met[shown] = isNew || !t.met[shown], true
	}
	if !isNew && !f.isSeed && (len(t.pool) > 2 || !f.goesOn()) {
		return
	}
	if t.pool, t.stale = append(t.pool, f), 0; !f.goesOn() {
		return
	}
	a := f.script.last()
	for i, arg := range a.args {
		s.byName[a.param(i).name] = append(s.byName[a.param(i).name], arg)
	}
	answer := f.answers[len(f.script)-1]
	for _, v := range append(value.List{answer.Get("value")}, answer.List("written")...) {
		if value.Truthy(v) && generate.SizeOf(generate.Args{v}).Parts < 120 {
			s.answers = append(s.answers, v)
		}
	}
}
