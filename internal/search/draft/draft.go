// Package draft adds to a spec the cases that it lacks, with the answers that the real library gives.
package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/reach"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// The defaults of Options.
const (
	DefaultTime = time.Minute
	DefaultRows = 150
)

// Options say what to draft. Only Job is required.
type Options struct {
	Job runtime.Job
	Run runtime.Options
	// Check are the options that the spec was checked with.
	Check checker.Options
	// Functions, unless empty, names the only functions, classes and methods to draft.
	Functions []string
	Seed      uint64
	// Time bounds the search, and Rows the recorded rows that the spec has afterwards.
	Time     time.Duration
	Rows     int
	Progress func(done, total int, name string)
}

// Draft is what a spec gains.
type Draft struct {
	// Text holds the blocks for rewrite.Append. It is "" where Rows is 0.
	Text string
	Rows int
	// Calls counts the scripts that were tried.
	Calls int
	// LeftOut are the functions for which nothing could be recorded.
	LeftOut []Omission
	// OutOfTime and OutOfRows say that a budget ended the work.
	OutOfTime, OutOfRows bool
}

// Omission is a function, and why it has no rows.
type Omission struct{ Function, Reason string }

// Run makes a draft. It changes no file.
func Run(ctx context.Context, opts Options) (*Draft, error) {
	library := opts.Job.Spec.Library
	if !reach.CanFollow(library.Backend) {
		return nil, fmt.Errorf("%s cannot be drafted: only Python and Node can show which code a call reaches", library)
	}
	opts.Run.Confine = true
	deadline := time.Now().Add(cmp.Or(opts.Time, DefaultTime))
	if opts.Progress == nil {
		opts.Progress = func(int, int, string) {}
	}
	known, err := study(ctx, opts)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(opts, known)
	if err != nil {
		return nil, err
	}
	if s.explorer, err = runtime.Explore(ctx, opts.Job, opts.Run); err != nil {
		return nil, err
	}
	defer s.explorer.Close()
	finished, err := s.explore(ctx, deadline, opts.Progress)
	if err != nil {
		return nil, err
	}
	d := &Draft{OutOfTime: !finished}
	opts.Progress(1, 1, "choosing the rows")
	var finds []*find
	for _, t := range s.targets {
		if t.isWanted(opts.Functions) {
			finds = append(finds, t.pool...)
		}
	}
	if finds, err = s.vet(ctx, opts, finds); err != nil {
		return nil, err
	}
	d.LeftOut = omissions(s.targets, finds, opts.Functions)
	room := cmp.Or(opts.Rows, DefaultRows) - known.recordedRows
	if finds, d.OutOfRows, err = s.cover(ctx, finds, known.covers, room); err == nil {
		finds, err = s.vet(ctx, opts, finds)
	}
	if err != nil {
		return nil, err
	}
	d.Calls = s.calls
	return d, d.confirm(ctx, opts, s.targets, slices.DeleteFunc(finds, func(f *find) bool { return known.written[f.text()] }))
}

func (t *target) isWanted(names []string) bool {
	return len(names) == 0 || slices.Contains(names, t.name) || t.class != nil && slices.Contains(names, t.class.name)
}

func newSearch(opts Options, known *knowledge) (*search, error) {
	document := opts.Job.Spec.Document
	s := &search{
		dialect: dialect{opts.Job.Spec.Library.Backend.Driver}, random: rand.New(rand.NewPCG(opts.Seed, 0)),
		tried: map[string]bool{}, byName: map[string]value.List{}, words: map[feature]value.List{}, folders: localFolders(opts.Job),
	}
	var names []string
	for _, t := range known.targets {
		names = append(names, t.name)
		if space, problems := types.OfFunction(document, t.name); len(problems) == 0 && space.IsDeclared() {
			t.space = space
		}
		t.generator, t.met = generate.New(t.space, s.random), map[feature]bool{}
		for _, seed := range t.seeds {
			t.generator.Words.Add(seed.args...)
		}
		// A method needs objects of its class.
		if t.isWanted(opts.Functions) || slices.ContainsFunc(t.members, func(m *target) bool { return m.isWanted(opts.Functions) }) {
			s.targets = append(s.targets, t)
		}
	}
	for _, name := range opts.Functions {
		if !slices.Contains(names, name) {
			return nil, phrase.Unknown("public function", name, names)
		}
	}
	return s, nil
}

// vet is steady, in a new process that seems to be on another machine.
func (s *search) vet(ctx context.Context, opts Options, finds []*find) ([]*find, error) {
	opts.Run.Elsewhere = true
	explorer, err := runtime.Explore(ctx, opts.Job, opts.Run)
	if err != nil {
		return nil, err
	}
	defer explorer.Close()
	return s.steady(ctx, explorer, finds)
}

func omissions(targets []*target, finds []*find, wanted []string) (all []Omission) {
	for _, t := range targets {
		isFound := slices.ContainsFunc(finds, func(f *find) bool { return f.target() == t || f.script[0].target == t })
		if isFound || !t.isWanted(wanted) || !t.isDenied && (t.isProperty || t.class != nil && (t.class.isDenied || operators[t.path[0]] != "")) {
			continue
		}
		reason := "no arguments were found for which it gives an answer that a spec can state"
		if t.crashes >= mostCrashes {
			reason = "its calls crash or take too long"
		}
		all = append(all, Omission{t.name, cmp.Or(t.leftOut, reason)})
	}
	return all
}

// confirm checks and runs the text itself in a new process, and leaves out each row that does not pass.
func (d *Draft) confirm(ctx context.Context, opts Options, targets []*target, finds []*find) error {
	original := opts.Job.Spec
	for len(finds) > 0 {
		text, byID := write(original, targets, finds)
		file, start, err := rewrite.Append(original.File, text)
		if err != nil {
			return err
		}
		opts.Job.Spec = checker.Check(file, opts.Check).Spec
		var trials []runtime.Trial
		for _, inv := range opts.Job.Spec.Invariants {
			if inv.Origin.File == opts.Job.Spec.File && inv.Origin.Span.Start >= start {
				trials = append(trials, runtime.Trial{Invariant: inv})
			}
		}
		if len(trials) != len(finds) {
			return errors.New("rows cannot be added after the end of this spec; see what `zsdl check` says of its last block")
		}
		explorer, err := runtime.Explore(ctx, opts.Job, opts.Run)
		if err != nil {
			return err
		}
		verdicts, err := explorer.Try(ctx, trials, false)
		if explorer.Close(); err != nil {
			return err
		}
		finds = nil
		for i, verdict := range verdicts {
			id := trials[i].Invariant.ID
			if f := cmp.Or(byID[id], byID[strings.TrimPrefix(id, original.Name+".")]); verdict.Passed && f != nil {
				finds = append(finds, f)
			}
		}
		if len(finds) == len(trials) {
			d.Text, d.Rows = text, len(finds)
			break
		}
	}
	return nil
}
