package python

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

type session struct {
	worker.Session
	python *interpreter
	// loaded is the worker's reply to `load`, which describes the module and the interpreter.
	loaded *value.Map
}

func open(ctx context.Context, python *interpreter, target backend.Target) (backend.Session, error) {
	s := &session{Session: worker.Session{Codec: worker.Marshal, Lower: lower, Target: target}, python: python}
	s.Program, s.Start, s.Greeted = python.executable, python.start, s.greeted
	if target.Debugger != nil {
		s.Start = python.startAfresh // A fork would inherit its parent's streams, not the terminal.
	}
	library := target.Library
	s.Hello = s.Load(value.MapOf("name", library.Name, "bases", value.Texts(target.Bases()),
		"cleanroom", s.cleanroom(), "blocks", library.Blocks, "traced", target.Traced))
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *session) cleanroom() string {
	folder := s.Target.Library.Backend.Cleanroom
	if folder != "" {
		return filepath.Join(s.Target.Root, folder)
	}
	return ""
}

func (s *session) greeted(reply worker.Reply) error {
	name := s.Target.Library.Name
	what := fmt.Sprintf("Python module %q", name)
	loaded, fault := s.Read(reply)
	s.loaded = loaded
	if loaded.Has("python") {
		return nil
	}
	missing := s.loaded.Text("missing")
	if missing != "" {
		isTarget := strings.HasPrefix(name+".", missing+".")
		if isTarget || s.cleanroom() == "" && topLevel(missing) != topLevel(name) {
			return s.notInstalled(what, missing, isTarget)
		}
	}
	return worker.LoadError(what, "import "+name, reply, fault)
}

func (s *session) notInstalled(what, missing string, isTarget bool) error {
	executable := cmp.Or(s.loaded.Text("executable"), s.python.executable)
	err := &backend.MissingError{
		What: what, Family: "Python module", Where: "the working directory, the spec's folder and the import path of " + executable,
		Advice: fmt.Sprintf("Install the distribution that provides %s with `%s -m pip install`, or choose another interpreter with --python.",
			topLevel(missing), executable),
	}
	switch {
	case !isTarget && !strings.HasPrefix(missing, "_"): // A private module, such as _tkinter, counts as part of the target.
		return fmt.Errorf("%s cannot start: it imports %q, which was not found. %s", what, missing, err.Advice)
	case !isTarget:
		err.What = fmt.Sprintf("Python module %q, which %s imports,", missing, s.Target.Library.Name)
	case s.cleanroom() != "":
		err.Family, err.Where = "clean-room module", s.cleanroom()
		err.Advice = fmt.Sprintf("Write it as %s, or put a zsdl.toml in the folder that holds cleanroom.",
			filepath.Join(s.Target.Library.Backend.Cleanroom, topLevel(missing), "__init__.py"))
	case s.Target.Library.Backend == kinds.RustModule:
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
	return s.python.distributions.version(s.Target.Library.Name, s.loaded)
}
