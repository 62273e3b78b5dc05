package node

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

type session struct {
	worker.Session
	missing bool
	version string
}

func newSession(executable string, target backend.Target) *session {
	s := &session{Session: worker.Session{Codec: codec, Lower: lower, Target: target}}
	s.Program = executable
	s.Start = worker.Command(target.Confinement, func() *exec.Cmd { return command(executable, target) })
	s.Hello, s.Greeted = s.openRequest(s.usesModule()), s.greeted
	return s
}

// usesModule is false for a package that its spec runs only as a command, and
// that may have nothing to load.
func (s *session) usesModule() bool {
	invariants := s.Target.Spec.Invariants
	return len(invariants) == 0 ||
		slices.ContainsFunc(invariants, func(inv *spec.Invariant) bool { return inv.Kind == nil || inv.Kind.On != kinds.Command })
}

func (s *session) module() string {
	library := s.Target.Library
	if library.Backend.Cleanroom != "" {
		return filepath.Join(s.Target.Root, library.Backend.Cleanroom, library.Name, "index.js")
	}
	return s.Target.Library.Name
}

func (s *session) openRequest(load bool) worker.Request {
	request := value.MapOf("name", s.module(), "esm", s.Target.Library.ESM, "bases", value.Texts(s.Target.Bases()), "runs", load)
	if s.Target.Traced && load {
		request.Set("traced", true)
	}
	if s.Target.Library.Backend.Cleanroom != "" {
		request.Set("blocks", s.Target.Library.Blocks)
	}
	return s.Load(request)
}

func (s *session) greeted(reply worker.Reply) error {
	fields, fault := s.Read(reply)
	s.missing, s.version = fields.Bool("missing"), fields.Text("version")
	if s.missing || fields.Bool("found") {
		return nil
	}
	name := s.Target.Library.Name
	return worker.LoadError(fmt.Sprintf("Node module %q", name), planner.Loading(name, s.Target.Library.ESM), reply, fault)
}

func (s *session) notInstalled() error {
	name, bases := s.Target.Library.Name, strings.Join(s.Target.Bases(), " and ")
	switch {
	case s.Target.Library.Backend.Cleanroom != "":
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "clean-room module", Where: filepath.Dir(s.module()),
			Advice: "Write it as index.js there, or put a zsdl.toml in the folder that holds cleanroom."}
	case strings.HasPrefix(name, ".") || filepath.IsAbs(name):
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "Node module", Where: bases, Advice: "Correct its path."}
	case strings.HasPrefix(name, "node:"):
		return &backend.MissingError{What: fmt.Sprintf("Node module %q", name), Family: "Node module",
			Where: "Node's built-in modules", Advice: "Choose a later Node with --node."}
	}
	pkg := PackageOf(name)
	return &backend.MissingError{What: fmt.Sprintf("npm package %q", pkg), Family: "npm package", Where: "node_modules at and above " + bases,
		Advice: fmt.Sprintf("Install it with `npm install %s`.", pkg)}
}

func (s *session) Version(context.Context) string { return s.version }

// PackageOf returns the npm package that a path inside node_modules starts with, such as "@scope/name".
func PackageOf(path string) string {
	parts := strings.Split(path, "/")
	return strings.Join(parts[:min(len(parts), 1+strings.Count(parts[0], "@"))], "/")
}
