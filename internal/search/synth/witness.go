package synth

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// origin says how an input was made. One that is a single edit from an accepted
// input has no second error behind the first, to hide a defect in a parser that
// lets the first pass.
type origin uint8

const (
	// skipped is for one that is accepted once its `reject` is skipped, however it was made.
	skipped origin = iota
	inserted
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
	// excused marks a run that passes another marker's `unspecified`.
	isolated, excused bool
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
		c := (candidate{key, passed, in, size})
		if w.isNews(c) {
			w.submit(c, run.Waived)
		}
	}
	for _, p := range run.Markers {
		key := candidateKey{marker: p.Name, context: p.Context, ending: run.Ending, from: anywhere, excused: passesUnspecified(run, p.Name)}
		if p.Kind == model.Reject {
			key.from = from
		}
		key.isolated = run.Ending == trace.Accepted && (!key.excused || p.Kind == model.Unspecified)
		nominate(key, p.Marker)
	}
	if run.Ending == trace.Failed || run.Ending == trace.CutOff {
		nominate(candidateKey{context: uint32(run.Line), ending: run.Ending, from: anywhere}, model.Marker{})
	}
}

func (w *worker) isNews(c candidate) bool {
	if best, ok := w.candidates[c.candidateKey]; ok && best.size <= c.size {
		return false
	}
	best, ok := w.sizes[c.candidateKey]
	return !ok || c.size < best
}

// submit hands in a candidate, sealed if it may hold a wrong checksum.
func (w *worker) submit(c candidate, mayBeWrong bool) {
	w.sizes[c.candidateKey] = c.size
	if mayBeWrong {
		var ok bool
		if c.input, ok = w.sealAs(c, c.input); !ok {
			return
		}
	}
	w.found.candidates = append(w.found.candidates, c)
}

func (s *search) consider(c candidate) {
	if c.marker != "" && len(s.passed) < maxCandidates {
		s.passed[c.marker] = true
	}
	if known := s.shortest[c.marker]; (known == nil || c.size < known.Size()) && s.isListed(c.marker) {
		s.shortest[c.marker] = c.input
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
	// What was found is kept, even with no time left to shrink it.
	s.roundUntil(context.WithoutCancel(s.ctx), tasks)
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
		if in, ok := s.workers[0].seal(e.input); ok {
			witness := s.witness(in)
			if witness.Outcome.Failure == nil && witness.Outcome.Rejection == "" {
				s.report.Valid = append(s.report.Valid, s.printed(witness))
			}
		}
	}
}

// groupCandidates returns each marker's candidates, best first. Each place
// where the model failed is a group of its own.
func (s *search) groupCandidates() (groups [][]candidate) {
	const maxFailures = 20
	all := slices.SortedFunc(maps.Values(s.candidates), func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.marker, b.marker), a.rank()-b.rank(), a.size-b.size,
			cmp.Compare(a.from, b.from), cmp.Compare(a.context, b.context))
	})
	for i, c := range all {
		if c.marker == "" && i >= maxFailures {
			continue
		}
		last := len(groups) - 1
		if c.marker != "" && last >= 0 && groups[last][0].marker == c.marker {
			groups[last] = append(groups[last], c)
		} else {
			groups = append(groups, []candidate{c})
		}
	}
	return groups
}

// rank is lower for a candidate that is likelier to catch a bug.
func (c candidate) rank() int {
	rank := int(c.ending)<<4 | int(anywhere)
	if c.isolated {
		rank = int(c.from)
	} else if !c.excused {
		rank |= 1 << 2
	}
	if c.excused {
		rank |= 1 << 3
	}
	return rank
}

// witnesses picks a group's best: the first of each origin, and then those from other callers.
func (w *worker) witnesses(group []candidate) (chosen []Witness) {
	var firsts, rest []candidate
	for _, c := range group {
		if c.excused && !group[0].excused || slices.ContainsFunc(firsts, func(first candidate) bool { return first.from == c.from }) {
			rest = append(rest, c)
		} else {
			firsts = append(firsts, c)
		}
	}
	keys := map[string]bool{}
	for _, c := range append(firsts, rest...) {
		if len(chosen) >= max(w.opts.Keep, 1) || len(chosen) > 0 && c.ending != group[0].ending {
			continue
		}
		in := c.input
		if c.from == anywhere || c.from == skipped || !c.isolated && len(chosen) == 0 {
			in = w.simplify(c)
		}
		key := w.Domain.Key(in)
		if !keys[key] {
			keys[key] = true
			witness := w.witness(in)
			if c.marker == "" || witness.Outcome.Passed(c.marker) {
				witness.Isolated = c.isolated
				chosen = append(chosen, witness)
			}
		}
	}
	return chosen
}

// simplify shrinks a candidate while it stays one of its kind.
func (w *worker) simplify(c candidate) domain.Input {
	limit := w.found.cost() + runsPerExpansion
	keeps := func(in domain.Input) bool {
		if w.overBudget(limit) || w.Domain.Check(in) != nil {
			return false
		}
		switch run := w.count(w.runner.Run(in)); {
		case run.Ending != c.ending:
			return false
		case c.marker == "":
			return uint32(run.Line) == c.context
		case !c.excused && passesUnspecified(run, c.marker):
			return false
		case c.from == skipped:
			return passes(run, c.marker) && w.passesWithout(c.marker, in, run.Steps)
		default:
			return slices.ContainsFunc(run.Markers, func(p trace.Passed) bool { return p.Name == c.marker && p.Context == c.context })
		}
	}
	if !keeps(c.input) {
		// It is rejected for a checksum, which a run now waives.
		w.strictly(func() { c.input = w.shrink(c.input, true, keeps) })
	} else if sealed, ok := w.sealAs(c, w.shrink(c.input, true, keeps)); ok {
		return sealed
	}
	return c.input
}

func (s *search) witness(in domain.Input) Witness {
	args := s.Domain.Values(in)
	return Witness{Function: s.Function, Args: args, Outcome: s.oracle.Call(context.WithoutCancel(s.ctx), s.Name, args), input: in}
}

// printed adds what the function's printer makes of a witness. A printer that makes no text is a mistake.
func (s *search) printed(witness Witness) Witness {
	if s.Printer == "" || !model.Takes(s.oracle.Function(s.Printer), len(witness.Args)) {
		return witness
	}
	shown := s.oracle.Call(context.WithoutCancel(s.ctx), s.Printer, witness.Args)
	_, isText := value.Data(shown.Value)
	if isText && !shown.Opaque {
		witness.Printed = shown.Value
		return witness
	}
	if shown.Failure == nil {
		failure := s.oracle.MistakeIn(s.oracle.Function(s.Printer).Name, "a printer returns text or bytes, and rejects nothing")
		shown.Failure = &failure
	}
	s.noteFailure(Witness{Function: &Function{Name: s.Printer}, Args: witness.Args, Outcome: shown})
	return witness
}

func (s *search) noteFailure(witness Witness) {
	failure := witness.Outcome.Failure
	if failure != nil &&
		!slices.ContainsFunc(s.report.Mistakes, func(m Mistake) bool { return m.File == failure.File && m.Span == failure.Span }) {
		s.report.Mistakes = append(s.report.Mistakes, Mistake{*failure, witness})
	}
}

// record adds a confirmed witness to the report. Any other marker that it
// passes is reached too.
func (s *search) record(sought model.Marker, witness Witness) {
	s.noteFailure(witness)
	witness = s.printed(witness)
	for _, marker := range witness.Outcome.Markers {
		verdict := s.report.verdict(marker)
		if marker.Name == sought.Name && len(verdict.Witnesses) < max(s.opts.Keep, 1) || !s.passed[marker.Name] {
			s.passed[marker.Name] = true
			witness := witness
			witness.Isolated = witness.Isolated && marker.Name == sought.Name
			verdict.Status, verdict.Witnesses = Reached, append(verdict.Witnesses, witness)
			if len(verdict.Witnesses) == 1 {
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
	script := pathScript(run, run.Branches)
	if script != "" {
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
	scripts := path.Whole(goals...).Scripts()
	if len(scripts) > 0 {
		return scripts[0]
	}
	return ""
}
