// Package native runs specs against C libraries. The library is loaded only in a worker, which is a second copy of this
// program, so that a crash, hang or `exit` in C can neither end the run nor look like success.
package native

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/native/soname"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

type driver struct{}

// NewDriver returns the driver for `ctypes`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	dirs := make([]string, len(target.LibDirs))
	for i, dir := range target.LibDirs {
		dirs[i], _ = filepath.Abs(dir) // The worker starts in another folder.
	}
	search := soname.Find(append([]string{target.Library.Name}, target.Library.OtherNames...), dirs, target.Bases())
	paths := search.Guesses
	if search.Path != "" {
		paths = []string{search.Path}
	}
	if len(paths) == 0 {
		return nil, missing(target.Library.Name, search)
	}

	s := &session{Session: worker.Session{Codec: worker.Marshal, Target: target}}
	s.Start = worker.Command(target.Confinement, func() *exec.Cmd { return workerCommand(target, dirs) })
	s.Hello = s.Load(value.MapOf("paths", value.Texts(paths)))
	s.Greeted = func(reply worker.Reply) error { return s.loaded(reply, search) }
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

// workerCommand returns the worker's command. It adds libDirs to the loader's path, for the library's dependencies.
func workerCommand(target backend.Target, libDirs []string) *exec.Cmd {
	cmd := worker.Self(target.Confinement, role)
	cmd.Dir = target.WorkingDir()
	if len(libDirs) > 0 {
		variable := soname.PathVariable()
		path := slices.Concat(libDirs, filepath.SplitList(os.Getenv(variable)))
		cmd.Env = append(cmd.Env, variable+"="+strings.Join(path, string(filepath.ListSeparator)))
	}
	return cmd
}

func (s *session) loaded(reply worker.Reply, search soname.Search) error {
	fields, fault := s.Read(reply)
	name := s.Target.Library.Name
	s.path, s.loadedExports = fields.Text("path"), fields.Map("exports")
	switch {
	case s.path != "":
		return nil
	case fault != nil:
		return worker.LoadError(what(name), "", reply, fault)
	case search.Path == "":
		return missing(name, search)
	}
	return fmt.Errorf("cannot load %s: %s", search.Path, strings.TrimPrefix(fields.Text("reason"), search.Path+": "))
}

func what(name string) string { return fmt.Sprintf("C library %q", name) }

func missing(name string, search soname.Search) error {
	advice := "Install it, or name its folder with --lib-dir."
	if len(search.Guesses) == 0 {
		advice = "Build it, or correct the path."
	}
	return &backend.MissingError{What: what(name), Where: search.Places, Advice: advice, Family: "C library"}
}
