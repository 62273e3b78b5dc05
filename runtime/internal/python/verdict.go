package python

import (
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

// read returns what the worker said, or a message that says why it did not.
func read(reply worker.Reply) *value.Map {
	message := errGarbled.Error()
	if reply.Crash != nil {
		message = reply.Crash.Message
	} else if v, _ := unmarshal(reply.Payload); v != nil {
		if said, ok := v.(*value.Map); ok {
			return said
		}
	}
	return value.NewMap(value.Entry{Key: "message", Value: message})
}

func (s *session) verdict(inv *spec.Invariant, reply worker.Reply) backend.Verdict {
	verdict := backend.Verdict{Passed: true}
	if string(reply.Payload) != "N" { // None: a pass with nothing to remark.
		said, p := read(reply), s.plan(inv)
		verdict = backend.VerdictOf(said, inv, p.field, reply.Explained(p.call(s.target.Library.Name, said.List("uncalled")), said))
	}
	verdict.Duration = reply.Duration
	return verdict
}

func (s *session) answer(call backend.Call, reply worker.Reply) backend.Answer {
	said := read(reply)
	answer := backend.AnswerOf(said)
	answer.Duration = reply.Duration
	answer.Evidence = reply.Explained(s.planCall(call).call(s.target.Library.Name, nil), said)
	return answer
}
