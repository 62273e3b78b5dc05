package synth

import (
	"cmp"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// origin says how an input was made. One that is a single edit from an accepted
// input has no second error behind the first, to hide a defect in a parser that
// lets the first pass.
type origin uint8

const (
	inserted origin = iota
	replaced
	anywhere
)

// candidateKey is a kind of witness, of which the search keeps the shortest.
type candidateKey struct {
	// marker is "" for a run that failed or was cut off, and context then its line.
	marker  string
	context uint32
	ending  trace.Ending
	from    origin
}

type candidate struct {
	candidateKey
	passed model.Marker
	input  domain.Input
	size   int
}

// maxCandidates bounds what a model that computes its markers' names can make us keep.
const maxCandidates = 50_000

// nominate notes a run that is the shortest of its kind so far.
func (w *worker) nominate(in domain.Input, run *trace.Run, from origin) {
	size := in.Size()
	nominate := func(key candidateKey, passed model.Marker) {
		if best, ok := w.candidates[key]; ok && best.size <= size {
			return
		}
		if best, ok := w.sizes[key]; !ok || size < best {
			w.sizes[key] = size
			w.found.candidates = append(w.found.candidates, candidate{key, passed, in, size})
		}
	}
	for _, p := range run.Markers {
		if p.Kind == model.Reject {
			nominate(candidateKey{p.Name, p.Context, run.Ending, from}, p.Marker)
		} else {
			nominate(candidateKey{p.Name, p.Context, run.Ending, anywhere}, p.Marker)
		}
	}
	if run.Ending == trace.Failed || run.Ending == trace.CutOff {
		nominate(candidateKey{"", uint32(run.Line), run.Ending, anywhere}, model.Marker{})
	}
}

func (s *search) consider(c candidate) {
	if c.marker != "" && len(s.passed) < maxCandidates {
		s.passed[c.marker] = true
	}
	best, known := s.candidates[c.candidateKey]
	if known && c.size < best.size || !known && (len(s.candidates) < maxCandidates || s.isListed(c.marker)) {
		s.candidates[c.candidateKey] = c
	}
}

func (s *search) isListed(name string) bool {
	return slices.ContainsFunc(s.oracle.Markers, func(m model.Marker) bool { return m.Name == name })
}

// confirm shrinks the best candidates, runs them on go.starlark.net, and
// reports those that do there what they did here.
func (s *search) confirm() {
	s.progress("shrinking")
	groups := s.groupCandidates()
	witnesses := make([][]Witness, len(groups))
	tasks := make([]task, len(groups))
	for i, group := range groups {
		tasks[i] = func(w *worker) { witnesses[i] = w.witnesses(group) }
	}
	s.round(tasks)
	for i, group := range groups {
		for _, witness := range witnesses[i] {
			s.record(group[0].passed, witness)
		}
	}
	for _, verdict := range s.report.Verdicts {
		if s.passed[verdict.Name] && verdict.Status != Reached {
			s.report.NoProof = "go.starlark.net did not confirm the input found for " + verdict.Name
		}
	}
	for _, e := range s.valid {
		if s.ctx.Err() == nil {
			if witness := s.witness(e.input); witness.Outcome.Failure == nil && witness.Outcome.Rejection == "" {
				s.report.Valid = append(s.report.Valid, witness)
			}
		}
	}
}

// groupCandidates returns each marker's candidates, best first. Each place
// where the model failed is a group of its own.
func (s *search) groupCandidates() (groups [][]candidate) {
	const maxFailures = 20
	all := slices.SortedFunc(maps.Values(s.candidates), func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.marker, b.marker), cmp.Compare(a.ending, b.ending), a.size-b.size,
			cmp.Compare(a.from, b.from), cmp.Compare(a.context, b.context))
	})
	for i, c := range all {
		if c.marker == "" && i >= maxFailures {
			continue
		}
		if last := len(groups) - 1; c.marker != "" && last >= 0 && groups[last][0].marker == c.marker {
			groups[last] = append(groups[last], c)
		} else {
			groups = append(groups, []candidate{c})
		}
	}
	return groups
}

// witnesses picks a group's best: the shortest, then those one edit from an
// accepted input, then those from other callers.
func (w *worker) witnesses(group []candidate) (chosen []Witness) {
	slices.SortStableFunc(group[1:], func(a, b candidate) int { return cmp.Compare(a.from/anywhere, b.from/anywhere) })
	keys := map[string]bool{}
	for i, c := range group {
		if len(chosen) >= max(w.opts.Keep, 1) || len(chosen) > 0 && c.ending != group[0].ending {
			break
		}
		in := c.input
		if i == 0 || c.from == anywhere {
			in = w.simplify(c)
		}
		if key := w.Domain.Key(in); !keys[key] {
			keys[key] = true
			if witness := w.witness(in); c.marker == "" || witness.Outcome.Passed(c.marker) {
				chosen = append(chosen, witness)
			}
		}
	}
	return chosen
}

// simplify shrinks a candidate while it stays one of its kind.
func (w *worker) simplify(c candidate) domain.Input {
	limit := w.found.cost() + runsPerExpansion
	return w.shrink(c.input, true, func(in domain.Input) bool {
		if w.overBudget(limit) || w.Domain.Check(in) != nil {
			return false
		}
		run := w.count(w.runner.Run(in))
		if c.marker == "" {
			return run.Ending == c.ending && uint32(run.Line) == c.context
		}
		return run.Ending == c.ending &&
			slices.ContainsFunc(run.Markers, func(p trace.Passed) bool { return p.Name == c.marker && p.Context == c.context })
	})
}

func (s *search) witness(in domain.Input) Witness {
	args := s.Domain.Values(in)
	return Witness{Function: s.Function, Args: args, Outcome: s.oracle.Call(s.ctx, s.Name, args), input: in}
}

// record adds a confirmed witness to the report. Any other marker that it
// passes is reached too.
func (s *search) record(sought model.Marker, witness Witness) {
	if failure := witness.Outcome.Failure; failure != nil {
		if !slices.ContainsFunc(s.report.Mistakes, func(m Mistake) bool { return m.Span == failure.Span }) {
			s.report.Mistakes = append(s.report.Mistakes, Mistake{*failure, witness})
		}
	}
	for _, marker := range witness.Outcome.Markers {
		verdict := s.report.verdict(marker)
		if marker.Name == sought.Name && len(verdict.Witnesses) < max(s.opts.Keep, 1) || !s.passed[marker.Name] {
			s.passed[marker.Name] = true
			if verdict.Status, verdict.Witnesses = Reached, append(verdict.Witnesses, witness); len(verdict.Witnesses) == 1 {
				s.emitPath(marker, witness.input)
			}
		}
	}
}

func (s *search) emitPath(marker model.Marker, in domain.Input) {
	if s.opts.EmitSMT == nil {
		return
	}
	run := s.workers[0].tracer.Trace(in)
	if script := pathScript(run, run.Branches); script != "" {
		s.opts.EmitSMT("marker-"+marker.Name, script)
	}
}

// pathScript returns in SMT-LIB that a run takes some branches, with any further goals.
func pathScript(run *trace.Run, branches []trace.Branch, goals ...solve.Literal) string {
	var path solve.Path
	path.Reset(run.Vars)
	for _, b := range branches {
		path.Assume(solve.Taken(b.Cond))
	}
	if scripts := path.Whole(goals...).Scripts(); len(scripts) > 0 {
		return scripts[0]
	}
	return ""
}
