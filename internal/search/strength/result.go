package strength

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/wrong"
)

// Result is the strength of one spec.
type Result struct {
	Spec *spec.Spec
	// Functions come weakest first.
	Functions []*Function
	// Idle are the ids of the invariants that catch nothing, and Failing of those that the real library fails.
	Idle, Failing []string
	// NotRun counts those that are skipped or invalid.
	NotRun int
	// Denied are the invariants and wrong libraries that the score leaves out, since they were stopped.
	Denied []Denial
}

// Denial is a trial that tried what a confined library may not.
type Denial struct {
	// Function is the one that was made wrong, or "" for the real library.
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
	// Calls counts those of the invariants that pass.
	Calls int
	// Ways are those in which it was made wrong, and Survivors those that no invariant caught.
	Ways, Survivors []wrong.Way
	// Parts are those of its answers that no invariant notices.
	Parts []string

	mutants      []*mutant
	neverAnswers bool
}

func (f *Function) note(m *mutant) {
	if !slices.Contains(f.Ways, m.Way) {
		f.Ways = append(f.Ways, m.Way)
	}
	if !m.caught && !slices.Contains(f.Survivors, m.Way) {
		f.Survivors = append(f.Survivors, m.Way)
	}
	if !m.caught && m.Way == wrong.Off && !f.neverAnswers {
		f.Parts = append(f.Parts, m.Part)
	}
}

// Tally counts wrong libraries.
type Tally struct{ Caught, Total int }

// Add returns the sum.
func (t Tally) Add(other Tally) Tally { return Tally{t.Caught + other.Caught, t.Total + other.Total} }

// Score is the percentage caught, rounded down to a tenth. It is 0 where there is nothing to catch.
func (t Tally) Score() float64 {
	return math.Floor(1000*float64(t.Caught)/float64(max(t.Total, 1))) / 10
}

func (t Tally) String() string {
	if t.Total == 0 {
		return "0%: the library has no public function to make wrong"
	}
	return fmt.Sprintf("%d%%: %d of %d wrong libraries caught", int(t.Score()), t.Caught, t.Total)
}

// Tally counts the function's wrong libraries.
func (f *Function) Tally() Tally { return Tally{len(f.Ways) - len(f.Survivors), len(f.Ways)} }

// Tally counts the spec's wrong libraries.
func (r *Result) Tally() (sum Tally) {
	for _, f := range r.Functions {
		sum = sum.Add(f.Tally())
	}
	return sum
}

// Total counts the wrong libraries of many specs.
func Total(results []*Result) (sum Tally) {
	for _, r := range results {
		sum = sum.Add(r.Tally())
	}
	return sum
}

// Uncalled returns the names of the functions that no passing invariant calls.
func (r *Result) Uncalled() (names []string) {
	for _, f := range r.Functions {
		if f.Calls == 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

// Advice says what each survivor could do unnoticed, and which check would catch it.
func (f *Function) Advice() (lines []string) {
	if f.Calls == 0 {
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
			parts := make([]string, len(f.Parts))
			for i, part := range f.Parts {
				parts[i] = wrong.Describe(part)
			}
			lines = append(lines, "it could be wrong in "+Some(parts, 3)+"; compare the whole answer")
		}
	}
	return lines
}

// Notes are about the invariants that add nothing to the score.
func (r *Result) Notes(most int) (lines []string) {
	if len(r.Idle) > 0 {
		lines = append(lines, "catching nothing: "+Some(r.Idle, most))
	}
	if len(r.Failing) > 0 {
		lines = append(lines, "left out, since the real library fails them: "+Some(r.Failing, most))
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

// Some lists the first few names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
