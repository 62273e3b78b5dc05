// Package draft adds to a spec the cases that it lacks, with the answers that the real library gives.
// The engine finds the calls. This package keeps those that a maintainer would, and writes them as rows.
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

	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/rewrite"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// DefaultTime is that of Options.
const DefaultTime = time.Minute

const (
	// By default a spec may have rowsForName rows for each public name, within these bounds.
	leastRows, mostRows, rowsForName = 150, 1500, 12
	patience                         = 20
	// mostSpares is how many trials of each name are kept beside its pool, to check the same code with other inputs.
	mostSpares = 48
)

// Options say what to draft. Only Job is required.
type Options struct {
	Job runtime.Job
	Run runtime.Options
	// Check are the options that the spec was checked with.
	Check checker.Options
	// Functions, Seed, Seeds and Progress are the engine's.
	Functions []string
	Seed      uint64
	Seeds     []engine.Seed
	Progress  func(done, total int, name string)
	// Time bounds the search, and Rows the recorded rows that the spec has afterwards.
	Time time.Duration
	Rows int
}

// Draft is what a spec gains.
type Draft struct {
	// Text holds the blocks for rewrite.Append. It is "" where Rows is 0.
	Text string
	Rows int
	// Calls counts those that were tried.
	Calls int
	// LeftOut are the functions for which nothing could be recorded.
	LeftOut []Omission
	// OutOfTime and OutOfRows say that a budget ended the work.
	OutOfTime, OutOfRows bool
}

// Omission is a function, and why it has no rows.
type Omission struct{ Function, Reason string }

// drafter is one run.
type drafter struct {
	Options
	engine *engine.Engine
	known  *knowledge
	random *rand.Rand
	// spares has a fair sample of each name's trials, and offered counts those that it was drawn from.
	spares  map[*engine.Target][]*engine.Trial
	offered map[*engine.Target]int
	// unfit says why a name's trials made no rows.
	unfit map[*engine.Target]string
	// boilerplate has each name's first answer that was too long to write.
	boilerplate map[*engine.Target]string
}

// Run makes a draft. It changes no file.
func Run(ctx context.Context, opts Options) (*Draft, error) {
	library := opts.Job.Spec.Library
	if !library.Backend.ShowsCode {
		return nil, fmt.Errorf("%s cannot be drafted: only Python and Node can show which code a call reaches", library)
	}
	opts.Run.Confine = true
	d := &drafter{
		Options: opts, random: rand.New(rand.NewPCG(opts.Seed, 1)), spares: map[*engine.Target][]*engine.Trial{},
		offered: map[*engine.Target]int{}, unfit: map[*engine.Target]string{}, boilerplate: map[*engine.Target]string{},
	}
	var err error
	d.known, err = study(ctx, opts)
	if err != nil {
		return nil, err
	}
	d.engine, err = engine.Open(ctx, engine.Options{
		Job: opts.Job, Run: opts.Run, Functions: opts.Functions, Seed: opts.Seed, Seeds: opts.Seeds, Progress: opts.Progress,
		Patience: patience, TracesAll: true, Visit: d.keepSpares,
	})
	if err != nil {
		return nil, err
	}
	defer d.engine.Close()
	isFinished, err := d.engine.Search(ctx, time.Now().Add(cmp.Or(opts.Time, DefaultTime)))
	if err != nil {
		return nil, err
	}
	if opts.Progress != nil {
		opts.Progress(1, 1, "choosing the rows")
	}
	rows, err := d.candidates(ctx)
	if err != nil {
		return nil, err
	}
	made := &Draft{OutOfTime: !isFinished, LeftOut: d.omissions(rows), Calls: d.engine.Calls}
	usual := min(max(rowsForName*len(d.engine.Targets), leastRows)+len(opts.Seeds), mostRows)
	rows, made.OutOfRows = d.choose(ctx, rows, cmp.Or(opts.Rows, usual)-d.known.recordedRows)
	rows, err = d.polish(ctx, rows)
	if err != nil {
		return nil, err
	}
	return made, d.confirm(ctx, made, rows)
}

func (d *drafter) keepSpares(trials []*engine.Trial) error {
	for _, t := range trials {
		target := t.Target()
		if !t.Returned() || !t.IsTraced() || t.Script.Misfits() > 0 {
			continue
		}
		// Most trials have data that edits have garbled, so the plain ones get a better chance.
		if d.random.IntN(60+d.oddness(t.Script)) >= 60 {
			continue
		}
		d.offered[target]++
		if len(d.spares[target]) < mostSpares {
			d.spares[target] = append(d.spares[target], t)
		} else if d.random.IntN(d.offered[target]) < mostSpares {
			d.spares[target][d.random.IntN(mostSpares)] = t
		}
	}
	return nil
}

func (d *drafter) omissions(rows []*row) (all []Omission) {
	used := map[*engine.Target]bool{}
	for _, r := range rows {
		for _, step := range r.Script {
			used[step.Target] = true
		}
	}
	for _, t := range d.engine.Targets {
		isMinor := !t.IsCalled() || t.IsFound || t.Kind == outline.Operator || t.Kind == outline.Exception
		if used[t] || !t.IsWanted || isMinor && t.Trouble == "" {
			continue
		}
		reason := d.engine.Reason(t)
		if t.Trouble == "" && slices.ContainsFunc(t.Pool, (*engine.Trial).Returned) {
			reason = cmp.Or(d.unfit[t], "it gives no answer that a spec can state")
		}
		all = append(all, Omission{t.Name.Name, reason})
	}
	return all
}

// confirm checks and runs the text itself, both alone and after the spec's own invariants, which may leave state behind. It leaves
// out each row that does not pass.
func (d *drafter) confirm(ctx context.Context, made *Draft, rows []*row) error {
	original, job := d.Job.Spec, d.Job
	for len(rows) > 0 {
		text, byID := d.write(rows)
		file, start, err := rewrite.Append(original.File, text)
		if err != nil {
			return err
		}
		job.Spec = checker.Check(file, d.Check).Spec
		var earlier, trials []runtime.Trial
		for _, inv := range job.Spec.Invariants {
			if inv.Origin.File == job.Spec.File && inv.Origin.Span.Start >= start {
				trials = append(trials, runtime.Trial{Invariant: inv})
			} else {
				earlier = append(earlier, runtime.Trial{Invariant: inv})
			}
		}
		if len(trials) != len(rows) {
			return errors.New("rows cannot be added after the end of this spec; see what `zsdl check` says of its last block")
		}
		alone, err := d.tryAfter(ctx, job, nil, trials)
		inTurn := alone
		if err == nil && earlier != nil {
			inTurn, err = d.tryAfter(ctx, job, earlier, trials)
		}
		if err != nil {
			return err
		}
		passed := map[*row]bool{}
		for i, trial := range trials {
			id := trial.Invariant.ID
			passed[cmp.Or(byID[id], byID[strings.TrimPrefix(id, original.Name+".")])] = alone[i].Passed && inTurn[i].Passed
		}
		rows = slices.DeleteFunc(rows, func(r *row) bool { return !passed[r] })
		if len(rows) == len(trials) {
			made.Text, made.Rows = text, len(rows)
			break
		}
	}
	return nil
}

// tryAfter runs some trials in a new process, after others whose verdicts do not matter.
func (d *drafter) tryAfter(ctx context.Context, job runtime.Job, earlier, trials []runtime.Trial) ([]runtime.TrialVerdict, error) {
	explorer, err := runtime.Explore(ctx, job, d.Run)
	if err != nil {
		return nil, err
	}
	defer explorer.Close()
	verdicts, err := explorer.Try(ctx, slices.Concat(earlier, trials), false)
	if err != nil {
		return nil, err
	}
	return verdicts[len(earlier):], nil
}
