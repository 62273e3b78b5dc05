package synth

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// A proof takes every path of the function, for every shape of input: every
// length of each text and list. Markers that none of them passes are unreachable.

// subtree is the paths that start as an input's does.
type subtree struct {
	input domain.Input
	// decided counts the branches that they share, and digest stands for the
	// ways that those go.
	decided int
	digest  uint64
}

// prove returns "" once it has taken every path, and otherwise why it could not.
func (s *search) prove(budget int) (obstacle string) {
	if s.open() == 0 {
		return "every marker was passed"
	} else if s.Domain.Partial() {
		return "a parameter has no `max_len`, or a very large one"
	}
	nextShape, stop := iter.Pull(shapes(s.Domain))
	defer stop()
	var pending []subtree
	for limit := s.spent + budget; s.spent < limit && s.open() > 0 && s.ctx.Err() == nil; s.progress("proving") {
		for len(pending) < tasksPerRound {
			in, ok := nextShape()
			if !ok {
				break
			}
			pending = append(pending, subtree{input: in})
		}
		if len(pending) == 0 {
			return ""
		}
		rest := max(len(pending)-tasksPerRound, 0)
		children, obstacle := s.proveRound(pending[rest:], limit-s.spent)
		if obstacle != "" {
			return obstacle
		}
		pending = append(pending[:rest], children...)
	}
	return "there are more paths than the budget allows"
}

func (s *search) proveRound(batch []subtree, budget int) (children []subtree, obstacle string) {
	found, obstacles := make([][]subtree, len(batch)), make([]string, len(batch))
	tasks := make([]task, len(batch))
	for i, tree := range batch {
		obstacles[i] = "the search was stopped"
		tasks[i] = func(w *worker) { found[i], obstacles[i] = w.split(tree, budget/len(batch)+runsPerExpansion) }
	}
	s.round(tasks)
	if i := slices.IndexFunc(obstacles, func(text string) bool { return text != "" }); i >= 0 {
		return nil, obstacles[i]
	}
	return slices.Concat(found...), ""
}

// split takes one path of a subtree, and returns the subtrees of all its others.
func (w *worker) split(tree subtree, share int) (others []subtree, obstacle string) {
	// Tracing and confirming a path cost as much as several plain runs.
	const runsPerPath = 6
	w.found.runs += runsPerPath
	run := w.trace(tree.input)
	inDomain := w.Domain.Check(tree.input) == nil
	if inDomain {
		w.observe(tree.input, run, anywhere)
	}
	if obstacle := w.vouchFor(tree.input, run); obstacle != "" {
		return nil, obstacle
	}
	w.path.Reset(run.Vars)
	var taken subtree
	for _, b := range run.Branches {
		if b.Cond.Var == term.NoVar {
			continue
		}
		if taken.decided >= tree.decided {
			changes, obstacle := w.decide(b.Line, share, solve.Flipped(b.Cond))
			if obstacle != "" {
				return nil, obstacle
			} else if changes != nil {
				others = append(others, taken.then(solve.Apply(tree.input, changes), b.Line, !b.Cond.Holds()))
			}
		}
		w.path.Assume(solve.Taken(b.Cond))
		if taken = taken.then(nil, b.Line, b.Cond.Holds()); taken.decided == tree.decided && taken.digest != tree.digest {
			break
		}
		if taken.decided == tree.decided {
			tree.decided = 0
		}
	}
	if tree.decided > 0 {
		return nil, "an input did not take the path that was solved for"
	}
	if !inDomain {
		obstacle = w.seekValidText(tree.input, run, share)
	}
	return others, obstacle
}

func (t subtree) then(in domain.Input, line int32, holds bool) subtree {
	step := uint64(line) << 1
	if holds {
		step++
	}
	return subtree{in, t.decided + 1, (t.digest ^ step) * 0x100000001b3}
}

// vouchFor says why a run cannot stand for all the inputs on its path, or "".
func (w *worker) vouchFor(in domain.Input, run *trace.Run) string {
	switch {
	case run.Ending == trace.CutOff:
		return fmt.Sprintf("a run was cut off at line %d", run.Line)
	case run.Inexact > 0:
		return fmt.Sprintf("line %d relies on an operation that tracing cannot follow", run.Inexact)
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
func (w *worker) decide(line int32, share int, goals ...solve.Literal) (changes []solve.Change, obstacle string) {
	if w.overBudget(share) {
		return nil, "there are more paths than the budget allows"
	}
	q := w.path.Pose(goals...)
	effort := fullEffort / 4
	if w.z3.Path == "" {
		effort = 10 * fullEffort
	}
	changes, status := q.Try(effort, nil)
	if status == solve.Unknown {
		changes, status = w.askZ3(q)
	}
	switch {
	case status == solve.Unknown && w.z3.Path == "":
		return nil, fmt.Sprintf("the condition at line %d needs Z3", line)
	case status == solve.Unknown:
		return nil, fmt.Sprintf("Z3 could not decide the condition at line %d", line)
	case status == solve.Sat && changes == nil:
		return nil, "the solver and the tracing interpreter disagree on an input"
	}
	return changes, ""
}

// seekValidText handles a path whose input has a `str` that is not UTF-8. Paths
// range over all bytes, so a marker on one counts only if some text takes it.
func (w *worker) seekValidText(in domain.Input, run *trace.Run, share int) (obstacle string) {
	i := slices.IndexFunc(run.Markers, func(p trace.Passed) bool { return !w.passed[p.Name] })
	if i < 0 {
		return ""
	}
	var goals []solve.Literal
	for _, place := range in.Places() {
		var bytes []*term.Term
		for _, v := range run.Vars {
			if v.Place == place && w.Domain[place.Arg].Kind == domain.Str {
				bytes = append(bytes, v.Term)
			}
		}
		goals = append(goals, solve.ValidUTF8(&w.tracer.Terms, bytes))
	}
	changes, obstacle := w.decide(int32(run.Markers[i].Line), share, goals...)
	if changes != nil {
		w.try(solve.Apply(in, changes), anywhere)
	}
	return obstacle
}

// shapes yields one input of every shape.
func shapes(d domain.Domain) iter.Seq[domain.Input] {
	return func(yield func(domain.Input) bool) {
		var extend func(in domain.Input, items []domain.Item) bool
		extend = func(in domain.Input, items []domain.Item) bool {
			if len(in) == len(d) {
				return yield(in)
			}
			param := d[len(in)]
			if (param.IsList || len(items) == 1) && !extend(append(slices.Clone(in), items), nil) {
				return false
			}
			if param.IsList && len(items) == param.MaxItems || !param.IsList && len(items) == 1 {
				return true
			}
			for length := range param.MaxLen + 1 {
				item := param.Simplest()
				item.Text = strings.Repeat(string(solve.Plainest()[:1]), length)
				if !extend(in, append(slices.Clone(items), item)) {
					return false
				}
			}
			return true
		}
		extend(nil, nil)
	}
}
