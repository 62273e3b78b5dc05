package native

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/suggest"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/cfunc"
	"github.com/zsdl-lang/zsdl/runtime/internal/native/soname"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

type session struct {
	target backend.Target
	worker worker.Worker
	// path is the file that the worker loaded.
	path string
	// exported is read when a symbol is first missed.
	exported []string
}

func (s *session) Close() { s.worker.Close() }

func (s *session) Version(ctx context.Context) (version string) {
	if function := s.target.Library.VersionFunction; function != "" {
		request := worker.Request{Payload: encode(versionOperation, function), Timeout: s.target.Timeout}
		// A failure leaves the version unknown, and shows again in Run.
		_ = s.worker.Call(ctx, request, func(reply worker.Reply) { version = item[string](decode(reply.Payload), 0) })
	}
	return version
}

func (s *session) Run(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	// Requests are sent ahead, so one that cannot be made goes as a harmless
	// stand-in and is reported in its turn.
	unsent := map[int]error{}
	return s.worker.Do(ctx, len(invariants), func(i int) worker.Request {
		request, err := s.checkRequest(invariants[i])
		if unsent[i] = err; err != nil {
			request.Payload = encode(versionOperation, "")
		}
		return request
	}, func(i int, reply worker.Reply) worker.Next {
		if err := unsent[i]; err != nil {
			report(i, backend.Verdict{Message: err.Error()})
		} else {
			report(i, s.verdict(invariants[i], reply))
		}
		delete(unsent, i)
		return worker.Continue
	})
}

func (s *session) checkRequest(inv *spec.Invariant) (worker.Request, error) {
	request := worker.Request{Timeout: inv.Timeout(s.target.Timeout)}
	if handlers[inv.KindName] == nil {
		return request, errors.New(inv.KindName + " cannot run on a C library")
	}
	var dir string
	if inv.KindName == "ctypes_sandbox_chain_eq" {
		var err error
		if dir, request.Release, err = sandbox.New(inv.List("setup")); err != nil {
			return request, err
		}
	}
	fields := value.NewMap()
	for _, field := range inv.Fields {
		if field.Name != "setup" {
			fields.Set(field.Name, field.Value)
		}
	}
	request.Payload = encode(checkOperation, inv.KindName, fields, dir)
	return request, nil
}

func (s *session) verdict(inv *spec.Invariant, reply worker.Reply) backend.Verdict {
	verdict := decodeVerdict(decode(reply.Payload))
	verdict.Duration = reply.Duration
	found := verdict.Evidence
	if verdict.Passed && found.Warning == "" {
		verdict.Evidence = nil
		return verdict
	}
	verdict.Message = s.explain(verdict.Message, reply)
	verdict.Evidence = reply.Evidence(describe(inv))
	verdict.Evidence.Warning, verdict.Evidence.Mismatch = found.Warning, found.Mismatch
	return verdict
}

// explain puts a crash in the place of a message, and adds the likely name to
// one about a missing symbol.
func (s *session) explain(message string, reply worker.Reply) string {
	if reply.Crash != nil {
		return reply.Crash.Message
	}
	name, ok := strings.CutPrefix(message, cfunc.NoSymbol)
	if !ok {
		return message
	}
	if s.exported == nil {
		exports, _ := soname.Exports(s.path)
		for _, export := range exports {
			s.exported = append(s.exported, export.Name)
		}
	}
	if closest, ok := suggest.Closest(name, s.exported); ok {
		return message + "; did you mean " + closest + "?"
	}
	return message
}

func (s *session) Ask(ctx context.Context, calls []backend.Call, report func(int, backend.Answer)) error {
	return s.worker.Do(ctx, len(calls), func(i int) worker.Request {
		call := calls[i]
		return worker.Request{
			Payload: encode(askOperation, call.Function, value.Encode(value.List(call.Args)), listOf(call.ArgTypes), call.ResultType),
			Timeout: cmp.Or(call.Timeout, s.target.Timeout),
		}
	}, func(i int, reply worker.Reply) worker.Next {
		answer := decodeAnswer(decode(reply.Payload))
		answer.Duration = reply.Duration
		if answer.Ending != backend.Returned {
			answer.Message = s.explain(answer.Message, reply)
			answer.Evidence = reply.Evidence(describeCall(calls[i].Function, calls[i].Args, nil))
		}
		report(i, answer)
		return worker.Continue
	})
}

func (s *session) Symbols(_ context.Context, path string) ([]backend.Symbol, error) {
	if path != "" {
		return nil, nil // C has no namespaces.
	}
	exports, err := soname.Exports(s.path)
	var symbols []backend.Symbol
	for _, export := range exports {
		symbol := backend.Symbol{Name: export.Name, Kind: "value"}
		if export.IsFunction {
			symbol.Kind = "function"
		}
		if !strings.HasPrefix(export.Name, "_") {
			symbols = append(symbols, symbol)
		}
	}
	return symbols, err
}
