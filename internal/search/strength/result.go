package strength

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Result is the strength of one spec.
type Result struct {
	Spec *spec.Spec
	// Functions is sorted with the weakest first.
	Functions []*Function
	// Idle lists the ids of the invariants that catch nothing, and Failing those that fail on the real library.
	Idle, Failing []string
	// NotRun counts the invariants that are skipped or invalid.
	NotRun int
	// Denied lists the trials that confinement stopped. They are left out of the score.
	Denied []Denial
}

// Denial is a trial that confinement stopped.
type Denial struct {
	// Function is the function that was made wrong, or "" for the real library.
	Invariant, Function, Reason string
}

func (d Denial) String() string {
	if d.Function == "" {
		return fmt.Sprintf("left out %s: %s", d.Invariant, d.Reason)
	}
	return fmt.Sprintf("left out a wrong %s: in %s, %s", d.Function, d.Invariant, d.Reason)
}

// Function is one public function or method.
type Function struct {
	Name string
	// Calls counts its calls from passing invariants.
	Calls int
	// Ways lists the ways in which it was made wrong, and Survivors those that no invariant caught.
	Ways, Survivors []wrong.Way
	// IsCalledInVain is set if it is called only by invariants that are left out of the score.
	IsCalledInVain bool

	// counts tallies the mutants of each way. A way has one for each part of the answer, or for each parameter.
	counts map[wrong.Way]Tally
	// parts describes the parts of its answers that no invariant checks, and ignored the parameters whose effect none
	// checks.
	parts, ignored       []string
	code                 codeShare
	weight               float64
	neverAnswers, isFlag bool
}

func (f *Function) note(m *mutant) {
	f.noteWay(m.Way, m.caught)
	if f.counts == nil {
		f.counts = map[wrong.Way]Tally{}
	}
	count := f.counts[m.Way]
	count.Total++
	switch {
	case m.caught:
		count.Caught++
	case m.Way == wrong.Off:
		f.parts = append(f.parts, wrong.Describe(m.Part))
	case m.Way == wrong.Ignores && strings.Trim(m.Part, "0123456789") == "":
		f.ignored = append(f.ignored, "argument "+m.Part)
	case m.Way == wrong.Ignores:
		f.ignored = append(f.ignored, "`"+m.Part+"`")
	}
	f.counts[m.Way] = count
}

func (f *Function) noteCode(code codeShare) {
	f.code = code
	if f.Calls > 0 && code.size > 0 {
		f.noteWay(wrong.Unreached, code.missed == 0)
	}
}

func (f *Function) noteWay(way wrong.Way, caught bool) {
	if !slices.Contains(f.Ways, way) {
		f.Ways = append(f.Ways, way)
	}
	if !caught && !slices.Contains(f.Survivors, way) {
		f.Survivors = append(f.Survivors, way)
	}
}

// Uncalled returns the functions that no invariant calls, whether it passes or not.
func (r *Result) Uncalled() []*Function {
	return slices.DeleteFunc(slices.Clone(r.Functions), func(f *Function) bool { return f.Calls > 0 || f.IsCalledInVain })
}

// Called returns the functions that Uncalled does not.
func (r *Result) Called() []*Function {
	return slices.DeleteFunc(slices.Clone(r.Functions), func(f *Function) bool { return f.Calls == 0 && !f.IsCalledInVain })
}

// Advice says what each survivor could do unnoticed, and which check would catch it.
func (f *Function) Advice() (lines []string) {
	switch {
	case f.IsCalledInVain:
		return []string{"only invariants that fail, are stopped or are skipped call it; make one pass"}
	case f.Calls == 0:
		return []string{"no invariant calls it; add one that compares its answer"}
	}
	for _, way := range f.Survivors {
		switch {
		case way == wrong.Throws:
			lines = append(lines, "it could always fail; check a call that succeeds")
		case way == wrong.Hollow:
			lines = append(lines, "it could do nothing; check its answer, or in `steps` what it changes")
		case way == wrong.Constant && !f.neverAnswers:
			lines = append(lines, "it could always give its first answer; check a call whose answer is different")
		case way == wrong.Off && f.neverAnswers:
			lines = append(lines, "it could give any answer, since every call is expected to fail; check one that returns")
		case way == wrong.Off:
			lines = append(lines, "it could be wrong in "+phrase.Some(f.parts, 3)+"; compare the whole answer")
		case way == wrong.Ignores && f.isFlag:
			lines = append(lines, "it could be ignored; check a run in which it makes a difference")
		case way == wrong.Ignores:
			lines = append(lines, "it could ignore "+phrase.Some(f.ignored, 4)+"; check a call in which another value makes a difference")
		case way == wrong.Unreached:
			lines = append(lines, "it could do anything "+f.code.describe()+"; check a call that goes there")
		}
	}
	return lines
}

// describe says where the code that never ran is, by file and line.
func (c codeShare) describe() string {
	if len(c.lines) == 0 {
		return "on a branch that is never taken, at " + somePlaces(c.branches)
	}
	return "in " + phrase.Count(len(c.lines), "line") + " that no invariant runs, at " + somePlaces(c.lines)
}

// somePlaces names the first line of each run of consecutive lines.
func somePlaces(places []reach.Place) string {
	var names []string
	for i, place := range places {
		if i == 0 || place.File != places[i-1].File || place.Line > places[i-1].Line+1 {
			names = append(names, fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line))
		}
	}
	return phrase.Some(names, 3)
}

// Notes describes the invariants that add nothing to the score, naming at most most of each sort.
func (r *Result) Notes(most int) (lines []string) {
	if len(r.Idle) > 0 {
		lines = append(lines, "catching nothing: "+phrase.Some(r.Idle, most))
	}
	if len(r.Failing) > 0 {
		lines = append(lines, "left out, since the real library fails them: "+phrase.Some(r.Failing, most))
	}
	for _, denial := range r.Denied[:min(len(r.Denied), most)] {
		lines = append(lines, denial.String())
	}
	if len(r.Denied) > most {
		lines = append(lines, fmt.Sprintf("left out %d more that were stopped", len(r.Denied)-most))
	}
	if r.NotRun > 0 {
		lines = append(lines, "left out as skipped or invalid: "+phrase.Count(r.NotRun, "invariant"))
	}
	return lines
}
