// Package model runs specs against executable models. A model runs in this
// process: it can reach nothing outside itself, and its limits bound its cost.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/model"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/suggest"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

type driver struct{}

// NewDriver returns the driver for `model`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	path := model.Path(target.Spec.File, target.Library.Name)
	file, err := source.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &backend.MissingError{
			What: fmt.Sprintf("model %q", target.Library.Name), Where: filepath.Dir(path), Family: "model",
			Advice: "It belongs beside the spec; `--impl` replays the cases without it.",
		}
	} else if err != nil {
		return nil, err
	}
	program, err := model.Open(ctx, file)
	if err != nil {
		return nil, err
	}
	return &session{program, target.Timeout}, nil
}

type session struct {
	program *model.Program
	timeout time.Duration
}

func (*session) Close() {}

func (*session) Version(context.Context) string { return "" }

func (*session) Run(_ context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	for i, inv := range invariants {
		report(i, backend.Verdict{Message: fmt.Sprintf("a model cannot run the kind %s", inv.KindName)})
	}
	return nil
}

func (s *session) Symbols(_ context.Context, path string) (symbols []backend.Symbol, err error) {
	for _, def := range s.program.Functions {
		if path == "" && !strings.HasPrefix(def.Name.Name, "_") {
			symbols = append(symbols, backend.Symbol{Name: def.Name.Name, Kind: "function", Signature: s.program.Signature(def)})
		}
	}
	return symbols, nil
}

func (s *session) Ask(ctx context.Context, calls []backend.Call, report func(int, backend.Answer)) error {
	for i, call := range calls {
		start := time.Now()
		answer := s.answer(ctx, call)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		answer.Duration = time.Since(start)
		report(i, answer)
	}
	return nil
}

func (s *session) answer(ctx context.Context, call backend.Call) backend.Answer {
	if reason := s.unbound(call); reason != "" {
		return backend.Answer{Ending: backend.Unbound, Message: reason}
	}
	timeout := cmp.Or(call.Timeout, s.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %v", timeout))
	defer cancel()
	outcome := s.program.Call(ctx, call.Function, call.Args)
	answer := backend.Answer{
		Value: outcome.Value, Opaque: outcome.Opaque, Unspecified: outcome.Unspecified(), Standard: outcome.Standard(),
		Evidence: &backend.Evidence{Output: outcome.Printed},
	}
	switch {
	case outcome.Failure != nil:
		// A mistake in the oracle must never pass for a rejection.
		answer.Ending, answer.Message = backend.Crashed, outcome.Failure.Error()
		for _, note := range outcome.Failure.Notes {
			answer.Evidence.Trace += source.Diagnostic{File: note.File, Span: note.Span, Message: note.Message}.Error() + "\n"
		}
	case outcome.Rejection != "":
		answer.Ending, answer.Message = backend.Rejected, outcome.Rejection
	}
	return answer
}

func (s *session) unbound(call backend.Call) string {
	def := s.program.Function(call.Function)
	if def == nil {
		reason := fmt.Sprintf("the model has no function `%s`", call.Function)
		if near, ok := suggest.Closest(call.Function, s.program.FunctionNames()); ok {
			reason += "; did you mean `" + near + "`?"
		}
		return reason
	}
	if !model.Takes(def, len(call.Args)) {
		return fmt.Sprintf("%s%s cannot take %d argument(s)", call.Function, s.program.Signature(def), len(call.Args))
	}
	return ""
}
