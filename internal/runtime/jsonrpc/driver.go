// Package jsonrpc runs specs against a program in any language, which is started once
// and answers JSON-RPC 2.0 on its standard input and output, one message a line.
// For `go(PACKAGE)`, that program is the adapter that package gopackage builds.
package jsonrpc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/gopackage"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// buildTimeout is for a command such as `cargo run`, which may have to compile first.
const buildTimeout = 3 * time.Minute

type driver struct{ adapters gopackage.Builder }

// NewDriver returns the driver for `jsonrpc` and `go`.
func NewDriver() backend.Driver { return &driver{} }

func (d *driver) Close() { d.adapters.Close() }

func (d *driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	prepare := prepareCommand
	if target.Library.Backend == kinds.GoPackage {
		prepare = d.preparePackage
	}
	s, err := prepare(ctx, target)
	if err != nil {
		return nil, err
	}
	err = s.Ready(ctx)
	if err == nil && s.isGo {
		err = s.askNames(ctx)
	}
	if err != nil {
		return nil, backend.WithFiles(err, s.files)
	}
	return s, nil
}

func (d *driver) preparePackage(ctx context.Context, target backend.Target) (*session, error) {
	s := newSession(gopackage.What(target), target.LoadTimeout(), target.LoadTimeout())
	program, files, err := d.adapters.Build(ctx, target, buildTimeout)
	if err != nil {
		return nil, backend.WithFiles(err, files)
	}
	s.isGo, s.files = true, files
	s.Start = s.starter(target, command{program: program, dir: target.WorkingDir(), env: target.Confinement.Environ()})
	return s, nil
}

func prepareCommand(ctx context.Context, target backend.Target) (*session, error) {
	words := strings.Fields(target.Library.Name)
	program, err := target.FindCommand(words[0])
	if err != nil {
		return nil, err
	}
	args, startTimeout := words[1:], target.LoadTimeout()
	if len(args) > 0 && args[0] == "run" {
		startTimeout = max(startTimeout, buildTimeout)
	}
	for i, arg := range args {
		args[i] = resolve(target, arg)
	}
	args = inOwnModule(target.Dir, program, args)

	s := newSession(fmt.Sprintf("command %q", target.Library.Name), target.LoadTimeout(), startTimeout)
	run := command{program: program, args: args, dir: target.WorkingDir(), env: target.Confinement.Environ()}
	if target.Confine && !target.Unconfined {
		if err := run.buildFirst(ctx, target); err != nil {
			return nil, fmt.Errorf("%s cannot be built: %w", s.what, err)
		}
	}
	s.Start = s.starter(target, run)
	if target.Follow {
		s.files = programFiles(ctx, target.Dir, program, args)
	}
	return s, nil
}

func (s *session) starter(target backend.Target, run command) worker.Starter {
	return func(_ context.Context, files worker.Files) (*process.Group, error) {
		cmd := exec.Command(run.program, run.args...)
		cmd.Dir, cmd.Env = run.dir, run.env
		if s.isGo {
			files.Attach(cmd) // Keep the protocol off stdout, since the package may print.
		} else {
			cmd.Stdin, cmd.Stdout, cmd.Stderr = files.Requests, files.Replies, files.Output
		}
		group, err := target.Confinement.Start(cmd)
		if err != nil {
			return nil, fmt.Errorf("%s cannot start: %w", s.what, err)
		}
		return group, nil
	}
}

// resolve makes an argument such as ./adapter.py refer to the spec's folder, if the working directory has no such file.
func resolve(target backend.Target, arg string) string {
	if !strings.HasPrefix(arg, "./") && !strings.HasPrefix(arg, "../") {
		return arg
	}
	for i, base := range target.Bases() {
		_, err := os.Stat(filepath.Join(base, arg))
		if err == nil && i == 0 {
			break
		} else if err == nil {
			return filepath.Join(base, arg)
		}
	}
	return arg
}
