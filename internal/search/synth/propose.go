package synth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// Proposer is a program that suggests inputs for the markers that the search
// did not find: a prompt goes to its stdin, and its stdout is the candidate.
type Proposer struct {
	// Command is the user's own, and is run by the system's shell. Nothing from
	// the spec or the model is ever part of it.
	Command string
	Rounds  int
	Timeout time.Duration
}

// refusal is a candidate that did not reach its marker, and why.
type refusal struct {
	candidate, reason string
}

// fillIn asks for each marker that is still not found. An error means that the
// command failed every time.
func (p *Proposer) fillIn(searches []*search, report *Report) error {
	var failure error
	answered := false
	for i := 0; i < len(report.Verdicts); i++ {
		if report.Verdicts[i].Status != NotFound {
			continue
		}
		marker := report.Verdicts[i].Marker
		near := nearestPath(searches, marker)
		near.search.ctx = searches[len(searches)-1].ctx
		var refused []refusal
		for round := 0; round < p.Rounds && report.Verdicts[i].Status == NotFound && near.search.ctx.Err() == nil; round++ {
			near.search.progress("proposing")
			reply, err := p.ask(near.search.ctx, prompt(marker, near, refused))
			if err != nil {
				failure, refused = cmp.Or(failure, err), append(refused, refusal{reply, err.Error()})
				continue
			}
			answered = true
			reason := near.search.judge(marker, reply)
			if reason != "" {
				refused = append(refused, refusal{reply, reason})
			}
		}
	}
	if answered {
		return nil
	}
	return failure
}

func (p *Proposer) ask(ctx context.Context, prompt string) (string, error) {
	const most = 1 << 20
	command := process.Shell(p.Command)
	stdout, stderr := process.Head{Limit: most}, process.Head{Limit: most}
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(prompt), &stdout, &stderr
	switch exit, err := process.Run(ctx, command, p.Timeout); {
	case errors.Is(err, process.ErrTimeout):
		return "", fmt.Errorf("the proposer gave no answer in %v", p.Timeout)
	case err != nil:
		return "", fmt.Errorf("the proposer failed: %w", err)
	case exit.Code != 0:
		complaint, _, _ := strings.Cut(strings.TrimSpace(string(stderr.Bytes)), "\n")
		ending := cmp.Or(exit.Signal, fmt.Sprint("exit status ", exit.Code))
		return string(stdout.Bytes), errors.New(strings.TrimSuffix(fmt.Sprintf("the proposer failed: %s: %s", ending, complaint), ": "))
	}
	return string(stdout.Bytes), nil
}

// judge records a reply that reaches the marker, and otherwise says why not.
func (s *search) judge(marker model.Marker, reply string) (reason string) {
	for _, args := range readings(s.Domain, reply) {
		in, err := s.Domain.FromValues(args)
		if err == nil {
			err = s.Domain.Check(in)
		}
		if err != nil {
			reason = cmp.Or(reason, err.Error())
			continue
		}
		witness := s.witness(in)
		if !witness.Outcome.Passed(marker.Name) {
			reason = cmp.Or(reason, describe(witness.Outcome))
			continue
		}
		simpler := s.witness(s.simplifyProposal(marker, in))
		if simpler.Outcome.Passed(marker.Name) {
			witness = simpler
		}
		witness.Proposed = true
		s.record(marker, witness)
		return ""
	}
	return cmp.Or(reason, "it is not a JSON list of arguments")
}

func (s *search) simplifyProposal(marker model.Marker, in domain.Input) domain.Input {
	s.round([]task{func(w *worker) {
		run := w.runner.Run(in)
		for _, p := range run.Markers {
			if p.Name == marker.Name && run.Ending != trace.CutOff {
				in = w.simplify(candidate{candidateKey: candidateKey{
					marker: p.Name, context: p.Context, ending: run.Ending, from: anywhere, excused: true,
				}, input: in})
				return
			}
		}
	}})
	return in
}

func describe(outcome model.Outcome) string {
	switch {
	case outcome.Failure != nil:
		return "the model failed: " + outcome.Failure.Error()
	case outcome.Rejection != "":
		return fmt.Sprintf("the model rejected it at %q, line %d", outcome.Rejection, outcome.Markers[len(outcome.Markers)-1].Line)
	}
	return "the model accepted it without passing the marker"
}

// readings returns the arguments that a reply may mean. The prompt asks for a
// JSON list; programs also answer inside a code fence, by the parameters'
// names, or with the one argument alone.
func readings(d *domain.Domain, reply string) (all [][]value.Value) {
	if _, rest, fenced := strings.Cut(reply, "```"); fenced {
		_, rest, _ = strings.Cut(rest, "\n")
		reply, _, _ = strings.Cut(rest, "```")
	}
	if plain, err := value.ParseJSON(strings.TrimSpace(reply)); err == nil {
		if v, err := value.PlainOf(plain).Decode(); err == nil {
			all = jsonReadings(d, v)
		}
	}
	if len(d.Params) == 1 && d.Params[0].IsText() && !d.Params[0].IsList {
		all = append(all, []value.Value{strings.TrimSuffix(reply, "\n")}, []value.Value{reply})
	}
	return all
}

func jsonReadings(d *domain.Domain, v value.Value) (all [][]value.Value) {
	if named, ok := v.(*value.Map); ok && named.Has("args") {
		v = named.Get("args")
	} else if ok {
		args := make(value.List, len(d.Params))
		for i, param := range d.Params {
			args[i] = named.Get(param.Name)
		}
		v = args
	}
	if args, ok := v.(value.List); ok {
		all = append(all, args)
	}
	if len(d.Params) == 1 {
		all = append(all, []value.Value{v})
	}
	return all
}
