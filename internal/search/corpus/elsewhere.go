package corpus

import (
	"context"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/runtime"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

const otherMachine = "another time zone, locale, home and working folder"

// confirmElsewhere asks every library about an input again, as on another machine. If an answer
// changes, it returns the new ones, which hold nothing of this machine, and says why they make no case.
func (s *search) confirmElsewhere(
	ctx context.Context, args generate.Args, answers [][]runtime.Answer,
) (_ [][]runtime.Answer, doubt string) {
	again, err := s.askElsewhere(ctx, args)
	if err != nil {
		return answers, fmt.Sprintf("This input makes no case, since it cannot be confirmed under %s: %v", otherMachine, err)
	}
	for i, l := range s.libraries {
		here, there := s.compared(answers[i][0]), s.compared(again[i][0])
		if here.Kind != there.Kind || here.Kind != "" && !here.Admits(there, s.tolerance) {
			return again, fmt.Sprintf("These are the answers under %s. That of %s is different here, so this input makes no case.", otherMachine, l)
		}
		if answer := &answers[i][0]; answer.Message != again[i][0].Message || s.machine.ShownIn(answer.Message, s.show(args)) != "" {
			answer.Message = engine.WithoutDetail(answer.Message)
		}
	}
	return answers, ""
}

func (s *search) askElsewhere(ctx context.Context, args generate.Args) ([][]runtime.Answer, error) {
	var libraries []*library
	for _, l := range s.libraries {
		if l.elsewhere == nil {
			explorer, err := runtime.Explore(ctx, l.job, runtime.Options{Timeout: s.Timeout, Elsewhere: true})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", l, err)
			}
			l.elsewhere = &library{Session: explorer.Session, label: l.label, version: l.version}
		}
		libraries = append(libraries, l.elsewhere)
	}
	return s.askAll(ctx, libraries, []generate.Args{args})
}

// withholdLocal takes out of a disagreement each answer that shows something of this machine. It then makes no case.
func (s *search) withholdLocal(d *Disagreement) {
	withhold := func(answer *runtime.Answer) {
		if shown := s.machine.ShownIn(answer.Outcome().String(), d.Call); shown != "" {
			*answer = runtime.Answer{Ending: runtime.Returned, Opaque: true, Value: "something that shows " + shown}
			d.NoCase = "An answer depends on this machine, so this input makes no case."
		}
	}
	withhold(&d.Oracle)
	for i := range d.Replies {
		withhold(&d.Replies[i].Answer)
	}
}
