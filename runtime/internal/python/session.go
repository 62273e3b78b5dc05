package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

type session struct {
	worker.Worker
	python *interpreter
	target backend.Target
	// loaded is the worker's account of the module and the interpreter.
	loaded *value.Map
	paths  backend.Paths
}

func open(ctx context.Context, python *interpreter, target backend.Target) (backend.Session, error) {
	s := &session{python: python, target: target}
	s.Program, s.Start, s.Greeted = python.executable, python.start, s.greeted
	var bases value.List
	for _, base := range target.Bases() {
		bases = append(bases, base)
	}
	s.Hello = worker.Request{Payload: request("load", target.Library.Name, bases, s.cleanroom(), target.Library.Blocks), Timeout: target.LoadTimeout()}
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *session) cleanroom() string {
	if folder := s.target.Library.Backend.Cleanroom; folder != "" {
		return filepath.Join(s.target.Root, folder)
	}
	return ""
}

func (s *session) greeted(reply worker.Reply) error {
	name := s.target.Library.Name
	what := fmt.Sprintf("Python module %q", name)
	s.loaded = read(reply)
	if s.loaded.Has("python") {
		return nil
	}
	if missing := s.loaded.Text("missing"); missing != "" {
		isTarget := strings.HasPrefix(name+".", missing+".")
		if isTarget || s.cleanroom() == "" && topLevel(missing) != topLevel(name) {
			return s.notInstalled(what, missing, isTarget)
		}
	}
	return &backend.LoadError{What: what, Message: s.loaded.Text("message"), Evidence: reply.Explained("import "+name, s.loaded)}
}

func (s *session) notInstalled(what, missing string, isTarget bool) error {
	executable := cmp.Or(s.loaded.Text("executable"), s.python.executable)
	err := &backend.MissingError{
		What: what, Family: "Python module", Where: "the working directory, the spec's folder and the import path of " + executable,
		Advice: fmt.Sprintf("Install the distribution that provides %s with `%s -m pip install`, or choose another interpreter with --python.", topLevel(missing), executable),
	}
	switch {
	case !isTarget:
		err.What = fmt.Sprintf("Python module %q, which %s imports,", missing, s.target.Library.Name)
	case s.cleanroom() != "":
		err.Family, err.Where = "clean-room module", s.cleanroom()
		err.Advice = fmt.Sprintf("Write it as %s, or put a zsdl.toml in the folder that holds cleanroom.", filepath.Join(s.target.Library.Backend.Cleanroom, topLevel(missing), "__init__.py"))
	case s.target.Library.Backend == kinds.RustModule:
		err.Family = "Rust extension module"
		err.Advice = "Build it for that interpreter, with `maturin develop` for example, or choose another interpreter with --python."
	}
	return err
}

func topLevel(module string) string {
	name, _, _ := strings.Cut(module, ".")
	return name
}

func (s *session) Version(context.Context) string {
	return s.python.distributions.version(s.target.Library.Name, s.loaded)
}

func (s *session) Run(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	return s.Do(ctx, len(invariants), func(i int) worker.Request {
		return worker.Request{Payload: s.plan(invariants[i]).request, Timeout: invariants[i].Timeout(s.target.Timeout)}
	}, func(i int, reply worker.Reply) worker.Next {
		report(i, s.verdict(invariants[i], reply))
		return worker.Continue
	})
}

func (s *session) Ask(ctx context.Context, calls []backend.Call, report func(int, backend.Answer)) error {
	return s.Do(ctx, len(calls), func(i int) worker.Request {
		return worker.Request{Payload: s.planCall(calls[i]).request, Timeout: cmp.Or(calls[i].Timeout, s.target.Timeout)}
	}, func(i int, reply worker.Reply) worker.Next {
		report(i, s.answer(calls[i], reply))
		return worker.Continue
	})
}

func (s *session) Symbols(ctx context.Context, path string) ([]backend.Symbol, error) {
	var steps value.List
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		steps = append(steps, value.Tuple{attributeStep, name})
	}
	var said *value.Map
	err := s.Call(ctx, worker.Request{Payload: request("symbols", steps), Timeout: s.target.LoadTimeout()}, func(reply worker.Reply) { said = read(reply) })
	if err == nil && !said.Has("symbols") {
		err = errors.New(backend.Explain(said))
	}
	return backend.SymbolsOf(said.List("symbols")), err
}
