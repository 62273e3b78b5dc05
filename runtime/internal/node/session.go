package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
	"github.com/zsdl-lang/zsdl/runtime/internal/worker"
)

type session struct {
	worker.Worker
	target  backend.Target
	missing bool
	version string
	paths   backend.Paths
}

func newSession(executable string, target backend.Target) *session {
	s := &session{target: target}
	s.Program = executable
	s.Start = worker.Command(func() *exec.Cmd { return command(executable, target.Dir) })
	s.Hello, s.Greeted = s.openRequest(s.usesModule()), s.greeted
	return s
}

// usesModule is false for a package that its spec runs only as a command, and
// that may have nothing to load.
func (s *session) usesModule() bool {
	invariants := s.target.Spec.Invariants
	return len(invariants) == 0 || slices.ContainsFunc(invariants, func(inv *spec.Invariant) bool { return inv.Kind == nil || inv.Kind.On != kinds.Command })
}

func (s *session) module() string {
	if library := s.target.Library; library.Backend.Cleanroom != "" {
		return filepath.Join(s.target.Root, library.Backend.Cleanroom, library.Name, "index.js")
	}
	return s.target.Library.Name
}

func (s *session) openRequest(load bool) worker.Request {
	request := object("op", "open", "name", s.module(), "esm", s.target.Library.ESM, "bases", texts(s.target.Bases()), "load", load)
	if s.target.Library.Backend.Cleanroom != "" {
		request.Set("blocks", s.target.Library.Blocks)
	}
	return worker.Request{Payload: value.AppendJSON(nil, request), Timeout: s.target.LoadTimeout()}
}

func (s *session) greeted(reply worker.Reply) error {
	said := read(reply)
	s.missing, s.version = said.Bool("missing"), said.Text("version")
	if s.missing || said.Bool("found") {
		return nil
	}
	name := s.target.Library.Name
	return &backend.LoadError{What: fmt.Sprintf("Node module %q", name), Message: backend.Explain(said), Evidence: reply.Explained(s.loading(name), said)}
}

func (s *session) notInstalled() error {
	name, bases := s.target.Library.Name, strings.Join(s.target.Bases(), " and ")
	switch {
	case s.target.Library.Backend.Cleanroom != "":
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "clean-room module", Where: filepath.Dir(s.module()),
			Advice: "Write it as index.js there, or put a zsdl.toml in the folder that holds cleanroom."}
	case strings.HasPrefix(name, ".") || filepath.IsAbs(name):
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "Node module", Where: bases, Advice: "Correct its path."}
	case strings.HasPrefix(name, "node:"):
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "Node module", Where: "Node's built-in modules", Advice: "Choose a later Node with --node."}
	}
	parts := strings.Split(name, "/")
	pkg := strings.Join(parts[:min(len(parts), 1+strings.Count(parts[0], "@"))], "/")
	return &backend.MissingError{What: fmt.Sprintf("npm package %q", pkg), Family: "npm package", Where: "node_modules at and above " + bases,
		Advice: fmt.Sprintf("Install it with `npm install %s`.", pkg)}
}

func (s *session) Version(context.Context) string { return s.version }

// Run confirms each failure in a process that has run nothing else, so that
// what an earlier invariant left behind never fails a later one.
func (s *session) Run(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	return s.Do(ctx, len(invariants), func(i int) worker.Request {
		return s.prepare(invariants[i])
	}, func(i int, reply worker.Reply) worker.Next {
		verdict := s.verdict(invariants[i], reply)
		if !verdict.Passed && !reply.Fresh {
			return worker.RetryFresh
		}
		report(i, verdict)
		return worker.Continue
	})
}

func (s *session) prepare(inv *spec.Invariant) worker.Request {
	prepared := worker.Request{Timeout: inv.Timeout(s.target.Timeout)}
	p := s.plan(inv)
	request := p.request(inv)
	if inv.KindName == "node_sandbox_chain_eq" && p.err == nil {
		var dir string
		dir, prepared.Release, p.err = sandbox.New(inv.List("setup"))
		request.Set("sandbox", dir)
	}
	if p.err != nil {
		request = object("op", "refuse", "message", p.err.Error())
	}
	prepared.Payload = value.AppendJSON(nil, request)
	return prepared
}

func (s *session) Ask(ctx context.Context, calls []backend.Call, report func(int, backend.Answer)) error {
	steps := func(call backend.Call) []step {
		return []step{{path: split(call.Function), op: opCall, args: call.Args}}
	}
	return s.Do(ctx, len(calls), func(i int) worker.Request {
		request := object("op", "ask", "steps", encodeSteps(steps(calls[i])), "await", true)
		return worker.Request{Payload: value.AppendJSON(nil, request), Timeout: cmp.Or(calls[i].Timeout, s.target.Timeout)}
	}, func(i int, reply worker.Reply) worker.Next {
		if reply.Crash != nil && !reply.Fresh {
			return worker.RetryFresh
		}
		said := read(reply)
		answer := backend.AnswerOf(said)
		answer.Duration, answer.Evidence = reply.Duration, reply.Explained(showSteps(s.loading(s.target.Library.Name), steps(calls[i]), false), said)
		report(i, answer)
		return worker.Continue
	})
}

func (s *session) Symbols(ctx context.Context, path string) ([]backend.Symbol, error) {
	request := object("op", "symbols", "steps", encodeSteps([]step{{path: split(path), op: opGet}}), "await", false)
	var said *value.Map
	err := s.Call(ctx, worker.Request{Payload: value.AppendJSON(nil, request), Timeout: s.target.LoadTimeout()}, func(reply worker.Reply) { said = read(reply) })
	if err == nil && !said.Has("symbols") {
		err = errors.New(backend.Explain(said))
	}
	return backend.SymbolsOf(said.List("symbols")), err
}
