package synth

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// The search favours short and plain inputs, whose answers are often all 0 or empty. A port could take every branch
// rightly and still compute nothing. So some accepted inputs are edited at random, and kept if their answers are new.

const (
	mostVaried   = 8
	mostWalks    = 4 * mostVaried
	editsPerWalk = 200
	runsPerWalk  = 5 * editsPerWalk
)

// vary adds accepted inputs whose answers no other case has.
func (s *search) vary() {
	var starts []domain.Input
	answers := map[string]bool{}
	known := slices.Clone(s.report.Valid)
	for _, verdict := range s.report.Verdicts {
		known = append(known, verdict.Witnesses...)
	}
	for _, witness := range known {
		if witness.Function == s.Function && witness.hasAnswer() {
			starts, answers[witness.answer()] = append(starts, witness.input), true
		}
	}
	if len(starts) == 0 {
		return
	}
	// Longer inputs leave more to compute.
	slices.SortStableFunc(starts, func(a, b domain.Input) int { return b.Size() - a.Size() })
	ends, tasks := make([]domain.Input, mostWalks), make([]task, mostWalks)
	for i := range tasks {
		tasks[i] = func(w *worker) { ends[i] = w.wander(starts[i%len(starts)]) }
	}
	s.round(tasks)
	added := 0
	for _, end := range ends {
		if end == nil || added == mostVaried {
			continue
		}
		witness := s.witness(end)
		if witness.hasAnswer() && !answers[witness.answer()] {
			answers[witness.answer()] = true
			s.report.Varied = append(s.report.Varied, s.printed(witness))
			added++
		}
	}
}

// hasAnswer reports whether the input is accepted, with a value that every port must give.
func (w Witness) hasAnswer() bool {
	return w.Outcome.Failure == nil && w.Outcome.Rejection == "" && w.Outcome.Unspecified() == "" &&
		w.Outcome.Value != nil && !w.Outcome.Opaque
}

func (w Witness) answer() string { return generate.Key(generate.Args{w.Outcome.Value}) }

// wander edits an accepted input again and again, and keeps each edit that leaves it accepted and about as long.
func (w *worker) wander(in domain.Input) domain.Input {
	const slack = 8
	shortest, longest := in.Size(), in.Size()+slack
	for i := 0; i < editsPerWalk && !w.overBudget(runsPerWalk); i++ {
		edited, err := w.Domain.FromValues(w.generator.Mutate(w.Domain.Values(in), nil))
		if err != nil || edited.Size() < shortest || edited.Size() > longest || w.Domain.Check(edited) != nil {
			continue
		}
		run := w.count(w.runner.Run(edited))
		if run.Ending == trace.Accepted && !passesUnspecified(run, "") {
			in = edited
		}
	}
	sealed, ok := w.seal(in)
	if !ok {
		return nil
	}
	return sealed
}
