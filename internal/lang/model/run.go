package model

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Program is a model whose top level has run on go.starlark.net. Its globals
// are frozen, so calls are independent and may be concurrent.
type Program struct {
	*Model
	globals starlark.StringDict
	// limits are what each run starts with.
	limits Meter
}

// Outcome is how one call ended: with a Failure, a Rejection, or else a Value.
type Outcome struct {
	// Value is in the rich form. Opaque marks a result that is not data, and
	// Value is then its text.
	Value  value.Value
	Opaque bool
	// Rejection is the name given to `reject`.
	Rejection string
	// Failure is a mistake in the model or, with PassedLimit, a limit that it passed.
	Failure     *source.Diagnostic
	PassedLimit bool
	// Markers are those passed, once each and in order.
	Markers []Marker
	// Printed is the start of what the model gave to `print`.
	Printed   string
	standards []string
}

// Standard returns the range of the standard's versions that have every marker
// that was passed, or "" if none names any.
func (o *Outcome) Standard() string { return strings.Join(o.standards, ",") }

// Passed reports whether the run went through the marker.
func (o *Outcome) Passed(name string) bool {
	return slices.ContainsFunc(o.Markers, func(marker Marker) bool { return marker.Name == name })
}

// Unspecified returns the first `unspecified` marker that was passed, or "".
func (o *Outcome) Unspecified() string {
	for _, marker := range o.Markers {
		if marker.Kind == Unspecified {
			return marker.Name
		}
	}
	return ""
}

// Open checks a model and runs its top level. The error is its first mistake, as
// a source.Diagnostic.
func Open(ctx context.Context, file *source.File) (*Program, error) {
	m, found := Parse(file, nil)
	if m == nil {
		return nil, found[slices.IndexFunc(found, isError)]
	}
	predeclared := guards()
	for name, builtin := range Universe() {
		if !starlark.Universe.Has(name) {
			predeclared[name] = builtin
		}
	}
	for _, kind := range []Kind{Reject, Mark, Unspecified} {
		predeclared[string(kind)] = starlark.NewBuiltin(string(kind), passMarker)
	}
	// Resolving annotates a tree, so the guarded one is parsed afresh.
	tree, err := (&Model{File: file}).link(func(name string) (*source.File, error) {
		return m.parts[slices.IndexFunc(m.parts, func(p part) bool { return filepath.Base(p.Name) == name })].File, nil
	})
	if err != nil {
		return nil, err
	}
	addGuards(tree.Stmts)
	compiled, err := starlark.FileProgram(tree, predeclared.Has)
	if err != nil {
		return nil, m.syntaxMistake(err)
	}
	program := &Program{Model: m, limits: Meter{Steps: MaxSteps, Bytes: MaxBytes}}
	r := &run{meter: program.limits, loading: true}
	err = r.do(ctx, func() (err error) {
		if program.globals, err = compiled.Init(&r.thread, predeclared); err != nil {
			return err
		}
		return r.freeze(program.globals)
	})
	if err != nil {
		return nil, m.explain(err)
	}
	return program, nil
}

// Global returns the value of a global, or nil.
func (p *Program) Global(name string) starlark.Value { return p.globals[name] }

// Call runs a top-level function on rich values. When ctx ends, so does the
// call, with a Failure.
func (p *Program) Call(ctx context.Context, function string, args []value.Value) Outcome {
	r := &run{meter: p.limits}
	err := r.do(ctx, func() error {
		callee := p.globals[function]
		if callee == nil {
			return fmt.Errorf("the model has no function `%s`", function)
		}
		result, err := starlark.Call(&r.thread, callee, ToStarlark(value.Tuple(args)).(starlark.Tuple), nil)
		if err != nil {
			return err
		}
		if err := r.meter.Print(result, 1); err != nil {
			return err
		}
		if data, ok := fromStarlark(result); ok {
			r.outcome.Value = data
		} else {
			r.outcome.Value, r.outcome.Opaque = result.String(), true
		}
		return nil
	})
	if err != nil && !errors.Is(err, errRejected) {
		failure := p.explain(err)
		r.outcome.Failure, r.outcome.PassedLimit = &failure, errors.Is(err, ErrLimit) || r.thread.Steps >= uint64(p.limits.Steps)*starlarkStep
	}
	return r.outcome
}

// run is the state of one call, or of the top level.
type run struct {
	thread  starlark.Thread
	meter   Meter
	loading bool
	outcome Outcome
	passed  map[string]bool
}

const (
	runKey = "run"
	// starlarkStep is what go.starlark.net counts for a call or a turn of a loop.
	starlarkStep    = 10
	maxPrintedBytes = 4096
	// MaxMarkersPassed bounds the distinct markers of one run.
	MaxMarkersPassed = 10_000
)

var errRejected = errors.New("rejected")

func runOf(thread *starlark.Thread) *run { return thread.Local(runKey).(*run) }

func (r *run) do(ctx context.Context, work func() error) (err error) {
	r.thread.SetLocal(runKey, r)
	r.thread.SetMaxExecutionSteps(uint64(r.meter.Steps) * starlarkStep)
	r.thread.OnMaxSteps = func(thread *starlark.Thread) { thread.Cancel(ErrSteps.Error()) }
	r.thread.Print = func(_ *starlark.Thread, text string) {
		if len(r.outcome.Printed) < maxPrintedBytes {
			r.outcome.Printed += text[:min(len(text), maxPrintedBytes)] + "\n"
		}
	}
	defer context.AfterFunc(ctx, func() { r.thread.Cancel("the model was stopped: " + context.Cause(ctx).Error()) })()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Starlark interpreter failed: %v", cause)
		}
	}()
	return work()
}

func passMarker(thread *starlark.Thread, builtin *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	r := runOf(thread)
	name, _ := starlark.AsString(args[0])
	switch {
	case r.loading:
		return nil, fmt.Errorf("`%s` ran while the model was loading; it belongs in a function that a case calls", builtin.Name())
	case name == "":
		return nil, errors.New("a marker's name is a string that is not empty")
	case len(r.passed) == MaxMarkersPassed:
		return nil, fmt.Errorf("%w of %d markers in one run", ErrLimit, MaxMarkersPassed)
	case r.passed == nil:
		r.passed = map[string]bool{}
	}
	kind := Kind(builtin.Name())
	if !r.passed[name] {
		r.passed[name] = true
		r.outcome.Markers = append(r.outcome.Markers, Marker{name, kind, int(thread.CallFrame(1).Pos.Line)})
	}
	for _, pair := range kwargs {
		standard, _ := starlark.AsString(pair[1])
		if !slices.Contains(r.outcome.standards, standard) {
			r.outcome.standards = append(r.outcome.standards, standard)
		}
	}
	if kind == Reject {
		r.outcome.Rejection = name
		return nil, errRejected
	}
	return starlark.None, nil
}

// explain places an error at the innermost line of the model that was running,
// with its nearest callers as notes.
func (m *Model) explain(err error) source.Diagnostic {
	const maxNotes = 8
	message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "Starlark computation cancelled: "), "\n")
	failure := mistake(m.File, source.Span{}, "%s", advised(message[:min(len(message), maxPrintedBytes)]))
	var stopped *starlark.EvalError
	if !errors.As(err, &stopped) {
		return failure
	}
	placed := false
	for _, frame := range slices.Backward(stopped.CallStack) {
		switch {
		case frame.Pos.Line == 0:
		case !placed:
			failure.File, failure.Span, placed = m.fileAt(frame.Pos), m.wordAt(frame.Pos), true
		case len(failure.Notes) < maxNotes:
			failure.Notes = append(failure.Notes,
				source.Note{File: m.fileAt(frame.Pos), Span: m.wordAt(frame.Pos), Message: "called from " + frame.Name})
		}
	}
	return failure
}
