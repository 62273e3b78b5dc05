package synth

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// A proof by paths takes every path of the function, for every shape of input
// up to a size that grows. Markers that none of them passes are unreachable so far.

// pathProof is how far that came.
type pathProof struct {
	// sizes counts those that are done, from 0. obstacle is "" once all are.
	sizes    int
	obstacle string
	// forms are those that some path could tell apart, and that are therefore listed.
	forms domain.Forms
	// blocked says why each marker that only a doubtful path passes is not proved.
	blocked map[string]string
	// refutations are the queries that ruled a path out, if they are wanted.
	refutations map[string]bool
}

// fork is what taking one path showed.
type fork struct {
	others      []subtree
	saw         domain.Forms
	obstacle    string
	blocked     map[string]string
	refutations []string
}

// subtree is the paths that start as an input's does.
type subtree struct {
	input domain.Input
	// decided counts the branches that they share, and digest stands for the
	// ways that those go.
	decided int
	digest  uint64
}

const outOfBudget = "there are more paths than the budget allows"

func (s *search) prove(budget int) {
	const leastForZ3 = 50_000
	p, limit, z3Limit := &s.paths, s.spent+budget, s.z3Cost+max(budget/4, leastForZ3)
	*p = pathProof{blocked: map[string]string{}, refutations: map[string]bool{}}
	kind := s.Domain.Unlistable()
	if kind != "" {
		p.obstacle = fmt.Sprintf("the paths of a `%s` cannot be listed", kind)
	}
	for p.obstacle == "" && p.sizes <= s.Domain.Size() {
		listed := p.forms
		p.obstacle = s.proveSize(p.sizes, limit, z3Limit)
		if p.obstacle == "" && p.forms == listed {
			p.sizes++
		}
	}
	if p.obstacle == outOfBudget && s.Domain.Size() == types.Unbounded {
		p.obstacle = "a parameter has no `max_len` or `max_depth`"
	}
}

// proveSize returns "" once it has taken every path of the shapes of one size, and otherwise why it could not.
func (s *search) proveSize(size, limit, z3Limit int) (obstacle string) {
	nextShape, stop := iter.Pull2(s.Domain.Shapes(size, s.paths.forms))
	defer stop()
	var pending []subtree
	for ; s.spent < limit && s.z3Cost < z3Limit && s.open() > 0 && s.ctx.Err() == nil; s.progress("proving") {
		for len(pending) < tasksPerRound && s.spent < limit {
			in, isNew, ok := nextShape()
			s.spent++
			if !ok && len(pending) == 0 {
				return ""
			} else if !ok {
				break
			} else if isNew {
				pending = append(pending, subtree{input: append(in, nil)})
			}
		}
		rest := max(len(pending)-tasksPerRound, 0)
		children, obstacle := s.proveRound(pending[rest:], limit-s.spent)
		if obstacle != "" {
			return obstacle
		}
		pending = append(pending[:rest], children...)
	}
	return outOfBudget
}

func (s *search) proveRound(batch []subtree, budget int) (children []subtree, obstacle string) {
	forks, tasks := make([]fork, len(batch)), make([]task, len(batch))
	for i, tree := range batch {
		forks[i].obstacle = "the search was stopped"
		tasks[i] = func(w *worker) {
			w.tracer.Guessing = true
			w.strictly(func() { forks[i].obstacle = w.split(tree, &forks[i], budget/len(batch)+runsPerExpansion) })
			w.tracer.Guessing = false
		}
	}
	s.round(tasks)
	for _, f := range forks {
		children, obstacle = append(children, f.others...), cmp.Or(obstacle, f.obstacle)
		s.paths.forms |= f.saw
		maps.Copy(s.paths.blocked, f.blocked)
		for _, script := range f.refutations {
			s.paths.refutations[script] = true
		}
	}
	return children, obstacle
}

// split takes one path of a subtree, and gives f the subtrees of all its others.
func (w *worker) split(tree subtree, f *fork, share int) (obstacle string) {
	// Tracing and confirming a path cost as much as several plain runs.
	const runsPerPath = 6
	w.found.runs += runsPerPath
	run, in := w.trace(tree.input), tree.input[:len(w.Domain.Params)]
	f.saw = run.Saw
	if obstacle := w.vouchFor(in, run); obstacle != "" {
		return obstacle
	}
	w.path.Reset(run.Vars)
	var taken subtree
	for _, b := range run.Branches {
		if b.Cond.Var == term.NoVar {
			continue
		}
		if taken.decided >= tree.decided {
			changes, obstacle := w.decide(f, b.Line, share, solve.Flipped(b.Cond))
			if obstacle != "" {
				return obstacle
			} else if changes != nil {
				other := solve.Apply(tree.input.WithItems(len(in), run.Guesses), changes)
				f.others = append(f.others, taken.then(other, b.Line, !b.Cond.Holds()))
			}
		}
		w.path.Assume(solve.Taken(b.Cond))
		taken = taken.then(nil, b.Line, b.Cond.Holds())
		if taken.decided == tree.decided && taken.digest != tree.digest {
			break
		}
		if taken.decided == tree.decided {
			tree.decided = 0
		}
	}
	if tree.decided > 0 {
		return "an input did not take the path that was solved for"
	}
	return w.countMarkers(in, run, f, share)
}

func (t subtree) then(in domain.Input, line int32, holds bool) subtree {
	step := uint64(line) << 1
	if holds {
		step++
	}
	return subtree{in, t.decided + 1, (t.digest ^ step) * 0x100000001b3}
}

const unfollowed = " relies on an operation that tracing cannot follow"

// vouchFor says why a run cannot stand for all the inputs on its path, or "".
func (w *worker) vouchFor(in domain.Input, run *trace.Run) string {
	switch {
	case run.Ending == trace.CutOff:
		return "a run was cut off at " + w.oracle.Where(run.Line)
	case run.Inexact > 0:
		return w.oracle.Where(run.Inexact) + unfollowed
	case run.Strayed > 0:
		return ""
	}
	outcome := w.witness(in).Outcome
	agrees := (outcome.Failure != nil) == (run.Ending == trace.Failed) && len(outcome.Markers) == len(run.Markers)
	if !agrees || slices.ContainsFunc(run.Markers, func(p trace.Passed) bool { return !outcome.Passed(p.Name) }) {
		return "the tracing interpreter and go.starlark.net disagree on an input"
	}
	return ""
}

// decide returns changes that meet the path so far and the goals, or nil if
// there are none.
func (w *worker) decide(f *fork, line int32, share int, goals ...solve.Literal) (changes []solve.Change, obstacle string) {
	if w.overBudget(share) {
		return nil, outOfBudget
	}
	const z3Limit = 6_000_000
	q := w.path.Pose(goals...)
	effort := fullEffort / 4
	if w.z3.Path == "" {
		effort = 10 * fullEffort
	}
	changes, status := q.Try(effort, nil)
	if status == solve.Unknown {
		changes, status = w.askZ3(q, z3Limit)
	}
	switch {
	case status == solve.Unknown && w.z3.Path == "":
		return nil, fmt.Sprintf("the condition at %s needs Z3", w.oracle.Where(int(line)))
	case status == solve.Unknown:
		return nil, "Z3 could not decide the condition at " + w.oracle.Where(int(line))
	case status == solve.Sat && changes == nil:
		return nil, "the solver and the tracing interpreter disagree on an input"
	case status == solve.Unsat && w.opts.EmitSMT != nil:
		scripts := w.path.Whole(goals...).Scripts()
		if len(scripts) == 0 {
			scripts = q.Scripts()
		}
		f.refutations = append(f.refutations, scripts[:min(len(scripts), 1)]...)
	}
	return changes, ""
}

// countMarkers deals with the markers on a path. Paths range over all bytes and
// all guesses, so its input may be outside the domain, or take another in truth.
func (w *worker) countMarkers(in domain.Input, run *trace.Run, f *fork, share int) (obstacle string) {
	if run.Strayed == 0 && w.Domain.Check(in) == nil {
		w.observe(in, run, anywhere)
		return ""
	}
	open := slices.DeleteFunc(slices.Clone(run.Markers), func(p trace.Passed) bool { return w.passed[p.Name] })
	if len(open) == 0 {
		return ""
	}
	var goals []solve.Literal
	for _, place := range w.Domain.Places(in) {
		var bytes []*term.Term
		for _, v := range run.Vars {
			if v.Place == place && w.Domain.At(in, place).Kind == domain.Str {
				bytes = append(bytes, v.Term)
			}
		}
		goals = append(goals, solve.ValidUTF8(&w.tracer.Terms, bytes))
	}
	if !w.Domain.IsUTF8(in) {
		changes, obstacle := w.decide(f, int32(open[0].Line), share, goals...)
		if changes == nil {
			return obstacle
		}
		in = solve.Apply(append(slices.Clip(in), run.Guesses), changes)[:len(in)]
	}
	why := "a path to it was taken only by an input that the search leaves out"
	w.try(in, anywhere)
	if len(run.Guesses) > 0 {
		why = w.oracle.Where(cmp.Or(run.Strayed, open[0].Line)) + unfollowed
	}
	f.blocked = map[string]string{}
	for _, marker := range open {
		f.blocked[marker.Name] = why
	}
	return ""
}
