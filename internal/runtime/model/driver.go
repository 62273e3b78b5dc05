// Package model runs specs against executable models. A model runs in this
// process: it can reach nothing outside itself, and its limits bound its cost.
package model

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

type driver struct{}

// NewDriver returns the driver for `model`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	path := model.Path(target.Spec.File, target.Library.Name)
	file, err := atomicfile.Read(path)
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
	return &session{target.Spec.Document.Map("functions"), program, path}, nil
}

type session struct {
	// declared is the spec's `functions`.
	declared *value.Map
	program  *model.Program
	path     string
}

func (*session) Close() {}

func (s *session) Files() []string {
	path, _ := filepath.Abs(s.path)
	return []string{path}
}

func (*session) Version(context.Context) string { return "" }

// Outline leaves out the model's helpers, if the spec says which its functions are.
func (s *session) Outline(_ context.Context, route outline.Route) (*outline.Outline, error) {
	found := s.program.Outline(route)
	if found != nil && s.declared.Len() > 0 {
		found.Members = slices.DeleteFunc(found.Members, func(member outline.Symbol) bool { return !s.declared.Has(member.Name) })
	}
	return found, nil
}

func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	return backend.RunEach(ctx, count, plans, report, func(p *plan.Plan) *plan.Observation {
		ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("timed out after %v", p.Timeout))
		defer cancel()
		var last plan.Observation
		seen := eval.Host{Context: ctx, Function: func(name string) (eval.Func, error) { return s.function(ctx, name, &last) }}.Run(p)
		seen.Output, seen.Unspecified, seen.Standard = last.Output, last.Unspecified, last.Standard
		return seen
	})
}

// function returns a function of the model. Calling it records what it printed, and the markers that it met, in seen.
func (s *session) function(ctx context.Context, name string, seen *plan.Observation) (eval.Func, error) {
	def := s.program.Function(name)
	if def == nil {
		return nil, fmt.Errorf("the model has no function `%s`%s", name, phrase.DidYouMean(name, s.program.FunctionNames(), ""))
	}
	return func(given []any, kwargs *value.Map) (any, error) {
		args, err := eval.DataOf(given)
		if err != nil {
			return nil, err
		}
		if kwargs.Len() > 0 {
			args = append(args, kwargs)
		}
		if !model.Takes(def, len(args)) {
			return nil, fmt.Errorf("%s%s cannot take %d argument(s)", name, s.program.Signature(def), len(args))
		}
		outcome := s.program.Call(ctx, name, args)
		seen.Output, seen.Unspecified, seen.Standard = seen.Output+outcome.Printed, outcome.Unspecified(), outcome.Standard()
		switch {
		case outcome.Failure != nil:
			// A bug in the model must never be taken for a rejection.
			fault := plan.Faultf(plan.Crashed, "%v", outcome.Failure)
			for _, note := range outcome.Failure.Notes {
				fault.Trace += source.Diagnostic{File: note.File, Span: note.Span, Message: note.Message}.Error() + "\n"
			}
			return nil, fault
		case outcome.Rejection != "":
			return nil, plan.Faultf(plan.Raised, "%s", outcome.Rejection)
		case outcome.Opaque:
			return eval.Opaque(value.Str(outcome.Value)), nil
		}
		return outcome.Value, nil
	}, nil
}
