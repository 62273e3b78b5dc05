package engine

import (
	"context"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Scope chooses the names of a search.
type Scope int

const (
	// AllNames are the library's public ones. It is an error if there are none, or if one of Options.Functions is not among them.
	AllNames Scope = iota
	// NamesInSpec are those public names that the spec calls or declares.
	NamesInSpec
	// NoNames is for a caller that uses AddFunction.
	NoNames
)

// Options say what to search. Only Job is required.
type Options struct {
	Job runtime.Job
	Run runtime.Options
	// Scope says which of the library's names are searched.
	Scope Scope
	// Functions, unless empty, names the only functions, classes and methods to search.
	Functions []string
	Seed      uint64
	// Seeds are calls that people wrote, besides those of the spec and of the library's documentation.
	Seeds []Seed
	// Patience is how many batches in a row may show nothing new before a name rests. One with little code rests sooner.
	Patience int
	// LeastInputs is how many a name gets before it rests, as long as new ones can be made.
	LeastInputs int
	// TracesAll is for a caller that needs the features of every trial. Otherwise a name that shows nothing new is seldom traced.
	TracesAll bool
	// IsPositional keeps to the calls that every language has: no keywords, and no assignments.
	IsPositional bool
	// IsForPorts, unless nil, says which trials are run on the ports too. Several goroutines call it at once.
	IsForPorts func(*Trial) bool
	// Visit is given each batch of trials, on the goroutine that called Search. It must not change them.
	Visit    func([]*Trial) error
	Progress func(done, total int, name string)
}

// Engine is a search of one library.
type Engine struct {
	Options
	Targets []*Target
	// Calls counts the steps that have run.
	Calls int
	// Runners has one lane for each core in use. They are free once Search has returned.
	Runners []*Runner
	// Machine, with a runner's Elsewhere, tells which answers are particular to this machine.
	Machine Machine

	isPython, isNode bool
	random           *rand.Rand
	byName           map[string]*Target
	classes          map[string]*outline.Name
	// members has the methods of each class. isValue marks the classes whose objects can be hashed, and so do not change.
	members map[string][]*Target
	isValue map[string]bool
	// shared has the parameters of each family.
	shared map[string][]*param
	code
	memory
	manner
	// tried has the hash of each script that has been made.
	tried map[uint64]bool
	// hasHung says that some call has run out of time.
	hasHung bool
	// now is when the latest target to be searched was due, and deadline when the search must end.
	now      float64
	deadline time.Time
}

// manner says how the script at hand is made.
type manner struct {
	// drawsFew keeps it to three values of each sort, so that its calls meet.
	drawsFew bool
	// isWary keeps it to small objects, for a target that has crashed.
	isWary bool
	// guess, unless "", is the sort for every parameter of which nothing is known.
	guess sort
}

// Open loads the library confined, and lists its names. The caller must Close the engine.
func Open(ctx context.Context, opts Options) (*Engine, error) {
	opts.Run.Confine = true
	first, err := runtime.Explore(ctx, opts.Job, opts.Run)
	if err != nil {
		return nil, err
	}
	driver := first.Library().Backend.Driver
	elsewhere := &Elsewhere{Job: opts.Job, Options: opts.Run}
	e := &Engine{
		Options: opts, Runners: []*Runner{{Explorer: first, Elsewhere: elsewhere}}, Machine: MachineOf(opts.Job),
		isPython: driver == kinds.Python, isNode: driver == kinds.Node,
		random: newRandom(opts.Seed), byName: map[string]*Target{}, classes: map[string]*outline.Name{},
		members: map[string][]*Target{}, isValue: map[string]bool{}, shared: map[string][]*param{},
		code: newCode(), memory: newMemory(), tried: map[uint64]bool{},
	}
	for _, values := range palette() {
		e.noteUnedited(Step{Args: values}.leaves()...)
	}
	if opts.Scope != NoNames {
		err = e.list(ctx)
	}
	for err == nil && len(e.Runners) < min(goruntime.GOMAXPROCS(0), roundSize) {
		var another *runtime.Explorer
		another, err = first.Beside(ctx, opts.Job, opts.Run)
		if err == nil {
			e.Runners = append(e.Runners, &Runner{Explorer: another, Elsewhere: elsewhere})
		}
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Close ends the library's processes.
func (e *Engine) Close() { closeAll(e.Runners) }

// closeAll goes backwards, since later runners share the interpreters of the first.
func closeAll(runners []*Runner) {
	for _, r := range slices.Backward(runners) {
		closeAll(r.Ports)
		r.Elsewhere.Close()
		r.Close()
	}
}

func (e *Engine) list(ctx context.Context) error {
	names, err := e.Runners[0].Names(ctx, true)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = declaredNames(e.Job.Spec)
	}
	for i, n := range names {
		e.isValue[n.Class] = e.isValue[n.Class] || n.Member == "__hash__"
		if n.Kind == outline.Class {
			e.classes[n.Name] = &names[i]
		}
	}
	var known []string
	for _, n := range names {
		if isUsable(n, names) {
			known = append(known, e.add(n).Name.Name)
		}
	}
	if e.Scope != AllNames {
		return nil
	}
	for _, wanted := range e.Functions {
		if !slices.Contains(known, wanted) {
			return phrase.Unknown("public function", wanted, known)
		}
	}
	if known == nil {
		return fmt.Errorf("%s has no public names that can be listed; a spec can declare them under `functions`", e.Runners[0].Library())
	}
	return nil
}

// AddPort loads another library beside the original. Trials that Options.IsForPorts allows are run on it too,
// and its code steers the search as the original's does. The result is the port's runner in the first lane.
func (e *Engine) AddPort(ctx context.Context, job runtime.Job) (*Runner, error) {
	spelling := Spelling{}
	elsewhere := &Elsewhere{Job: job, Options: e.Run, Spelling: spelling}
	var opened []*Runner
	for range e.Runners {
		explorer, err := e.Runners[0].Beside(ctx, job, e.Run)
		if err != nil {
			closeAll(opened)
			return nil, err
		}
		opened = append(opened, &Runner{Explorer: explorer, Spelling: spelling, Elsewhere: elsewhere})
	}
	for lane, r := range e.Runners {
		r.Ports = append(r.Ports, opened[lane])
	}
	return opened[0], nil
}

// Reason says why a target has no trial that is whole.
func (e *Engine) Reason(t *Target) string {
	maker := e.byName[t.Class]
	switch {
	case t.Trouble != "":
		return t.Trouble
	case t.NeedsObject() && e.objects[t.Class] == nil && maker != nil && maker.Trouble != "":
		return "no object of its class could be made: " + maker.Trouble
	case t.NeedsObject() && e.objects[t.Class] == nil:
		return "no object of its class could be made"
	case t.batches == 0:
		return "the time ran out before its turn"
	case t.Refusal != "":
		return "no arguments were found that it takes; one call " + phrase.Shorten(t.Refusal, 120)
	}
	return "no arguments were found that it takes"
}
