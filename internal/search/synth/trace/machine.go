// Package trace is an interpreter for models that reports which branches a run
// took and, on request, the condition on the input that decided each.
//
// Its values are go.starlark.net's, and so is every operation on values that do
// not depend on the input. Where it cannot follow an operation it goes on with
// the concrete result, and says so: see Run.Inexact.
package trace

import (
	"cmp"
	"errors"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Ending is how a run ended.
type Ending uint8

// The endings.
const (
	Accepted Ending = iota
	Rejected
	// Failed is a mistake in the model.
	Failed
	// CutOff is a limit of this interpreter's, which are lower than a model's.
	CutOff
)

// Slots is the number of counters that the pairs of edge and context share.
const Slots = 1 << 18

// The limits of one run.
const (
	maxSteps    = 500_000
	maxBytes    = 16 << 20
	maxTerms    = 300_000
	maxBranches = 20_000
)

// Run is the result of one call. It is valid until its Machine runs again.
type Run struct {
	Ending Ending
	// Value is the result of an accepted run.
	Value starlark.Value
	// Line is where a run failed or was cut off.
	Line int
	// Callers stands for the set of calls that were in progress when the run ended.
	Callers uint64
	Markers []Passed
	Hits    []Hit
	Gaps    []Gap
	// Steps measures the work done.
	Steps int
	// Waived marks a run that went on past a wrong checksum, and Skipped one that went on past a `reject`.
	Waived, Skipped bool

	// The rest is filled in by Trace alone.
	Vars       []term.Var
	Branches   []Branch
	Hints      []Hint
	Mismatches []Mismatch
	Numerals   []Numeral
	// Missing are the words that an empty text was compared with, at a branch that has gone only one way.
	Missing []string
	// Sizes are the numbers from the input that were used as an index or a count.
	Sizes []*term.Term
	// Checksums are the conditions that were waived.
	Checksums []*term.Term
	// Guesses are the ways taken at conditions that tracing could not follow.
	// Strayed is the first line at which that way was not the real one, or 0.
	Guesses []domain.Item
	Strayed int
	// Inexact is the first line at which the run relied on a concrete value
	// that the branches do not determine, or 0. Unless there is one, every
	// input of this shape that takes the same branches passes no other markers.
	Inexact int
	// Saw has the other forms of the input for which that promise does not hold.
	Saw domain.Forms
}

// Passed is a marker that a run went through.
type Passed struct {
	model.Marker
	// Context stands for the calls that led there.
	Context uint32
	// Branches counts those that tracing had recorded by then.
	Branches int
}

// Hit counts how often a run took one way of one branch, called from one place.
type Hit struct {
	Edge  int32
	Slot  uint32
	Count uint8
}

// Gap says how near a condition came to going the other way. Edge
// is that of its false way.
type Gap struct {
	Edge, Line int32
	Distance   int
}

// NoEdge is the Other of a decision inside a built-in operation.
const NoEdge = -1

// Branch is a decision that depended on the input. Cond held or not as
// Cond.Holds says.
type Branch struct {
	Cond *term.Term
	Line int32
	// Other is the edge that was not taken, and OtherSlot its slot.
	Other     int32
	OtherSlot uint32
}

// Hint says that the model compared the bytes from variable First to Last with
// a text of another length.
type Hint struct {
	First, Last int32
	Text        string
}

// Numeral says that the bytes from variable First to Last spell a number.
type Numeral struct {
	First, Last int32
	Radix       int
	Number      *term.Term
}

// Mismatch is a comparison of bytes with what they never equal.
type Mismatch struct {
	Line   int
	Advice string
}

// Machine runs one function of a program, on one goroutine.
type Machine struct {
	Terms term.Arena
	// Watched says, for the branch with edges 2i and 2i+1, whether to record its Gaps.
	Watched []bool
	// Waivers say, in the same way, which comparisons are checksums to take as right. They may be nil.
	Waivers []bool
	// Skip names a `reject` to go on past. MaxSteps, if set, is a lower limit than ours.
	Skip     string
	MaxSteps int64
	// Guessing makes a branch of each truth that tracing cannot follow: see guess.
	Guessing bool

	program *Program
	entry   starlark.Value
	domain  *domain.Domain
	thread  starlark.Thread
	meter   model.Meter
	run     Run
	counts  [Slots]uint8
	tracing bool
	guesses []domain.Item
	// symbolicKeys maps a dict or set, which holds concrete keys, to those of
	// its keys that depend on the input.
	symbolicKeys map[starlark.Value]*starlark.Dict
	// records are the input's dicts, and hasTuple says whether it holds a tuple.
	records  map[*starlark.Dict]bool
	hasTuple bool

	frame
	stack  []starlark.Value
	top    int
	depth  int
	line   int32
	result starlark.Value
	// building is the container of the innermost comprehension, and built that of the last to end.
	building, built starlark.Value
}

// frame is the state of one call.
type frame struct {
	locals []starlark.Value
	free   []*cell
	// caller is the site of this call; context mixes it with the one before.
	caller, context uint32
	// callers has a bit for the site of each call in progress.
	callers uint64
}

// NewMachine returns a machine for a top-level function.
func (p *Program) NewMachine(function string, d *domain.Domain) *Machine {
	m := p.newMachine()
	m.entry, m.domain = p.global(function), d
	return m
}

func (p *Program) newMachine() *Machine {
	m := &Machine{program: p, stack: make([]starlark.Value, 1024), symbolicKeys: map[starlark.Value]*starlark.Dict{}}
	m.records = map[*starlark.Dict]bool{}
	m.Watched = make([]bool, p.Edges/2)
	m.thread.Print = func(*starlark.Thread, string) {}
	return m
}

// Run calls the function and records coverage.
func (m *Machine) Run(in domain.Input) *Run { return m.start(in, false) }

// Trace is Run, and also records the conditions.
func (m *Machine) Trace(in domain.Input) *Run { return m.start(in, true) }

func (m *Machine) start(in domain.Input, tracing bool) *Run {
	r := &m.run
	*r = Run{Markers: r.Markers[:0], Hits: r.Hits[:0], Gaps: r.Gaps[:0], Vars: r.Vars[:0], Branches: r.Branches[:0], Hints: r.Hints[:0]}
	steps := cmp.Or(m.MaxSteps, maxSteps)
	m.tracing, m.meter, m.guesses = tracing, model.Meter{Steps: steps, Bytes: maxBytes}, nil
	count := len(m.domain.Params)
	if len(in) > count {
		in, m.guesses = in[:count], in[count]
	}
	m.frame, m.top, m.depth, m.line = frame{}, 0, 0, 0
	m.hasTuple = false
	clear(m.records)
	if tracing {
		m.Terms.Reset()
		clear(m.symbolicKeys)
	}
	m.guarded(func() {
		args := m.reserve(len(in))
		for arg := range in {
			args[arg] = m.argument(in, arg)
		}
		r.Value = m.call(m.entry, args, nil, 0)
	})
	if m.hasTuple && r.Ending == Failed {
		r.Saw |= domain.ListsForTuples // With a list it might have gone on.
	}
	for i, hit := range r.Hits {
		r.Hits[i].Count, m.counts[hit.Slot] = m.counts[hit.Slot], 0
	}
	const bytesPerStep, termsPerStep = 128, 2
	r.Steps = int(steps-max(m.meter.Steps, 0)) + int(maxBytes-max(m.meter.Bytes, 0))/bytesPerStep
	if tracing {
		r.Steps += m.Terms.Count() / termsPerStep
	}
	return r
}

// guarded runs work, which ends early by panicking with an Ending.
func (m *Machine) guarded(work func()) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case Ending:
			m.run.Ending, m.run.Line, m.run.Callers = cause, int(m.line), m.callers
		default:
			// Some built-ins of go.starlark.net panic on extreme arguments.
			m.run.Ending, m.run.Line = CutOff, int(m.line)
		}
	}()
	work()
}

// check ends the run if an operation failed. The message is of no use here:
// go.starlark.net gives its own when it runs the same input.
func (m *Machine) check(err error) {
	if err == nil {
		return
	}
	if errors.Is(err, model.ErrLimit) {
		panic(CutOff)
	}
	panic(Failed)
}

func (m *Machine) checked(v starlark.Value, err error) starlark.Value {
	m.check(err)
	return v
}

func require(holds bool) {
	if !holds {
		panic(Failed)
	}
}

func (m *Machine) step() {
	m.meter.Steps--
	if m.meter.Steps < 0 {
		panic(CutOff)
	}
}
