// Package python runs specs against Python modules. The program in worker/ carries out the plans.
package python

import (
	"cmp"
	"context"
	"embed"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

//go:embed worker/*.py
var sources embed.FS

type driver struct {
	mutex        sync.Mutex
	interpreters map[interpreterKey]*interpreter
}

// interpreterKey includes the folder, because a version manager's shim and a relative PYTHONPATH depend on it.
type interpreterKey struct {
	executable, dir string
	confinement     *process.Confinement
}

// NewDriver returns the driver of the Python backends.
func NewDriver() backend.Driver { return &driver{interpreters: map[interpreterKey]*interpreter{}} }

func (d *driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	python, err := d.interpreter(target)
	if err != nil {
		return nil, err
	}
	return open(ctx, python, target)
}

func (d *driver) Close() {
	for _, python := range d.interpreters {
		python.forker.close()
	}
}

func (d *driver) interpreter(target backend.Target) (*interpreter, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	key := interpreterKey{target.Python, target.Dir, target.Confinement}
	if d.interpreters[key] == nil {
		executable, err := Executable(target.Environment)
		if err != nil {
			return nil, err
		}
		d.interpreters[key] = &interpreter{executable: executable, dir: target.Dir, confinement: target.Confinement}
	}
	return d.interpreters[key], nil
}

// Executable returns the path of the interpreter that specs run on.
func Executable(env backend.Environment) (string, error) {
	name, inVirtualEnv := "python3", "bin/python"
	if runtime.GOOS == "windows" {
		name, inVirtualEnv = "python", "Scripts/python.exe"
	}
	active := os.Getenv("VIRTUAL_ENV")
	if active != "" {
		name = filepath.Join(active, inVirtualEnv)
	}
	return backend.FindInterpreter("Python", cmp.Or(env.Python, name), "Install Python 3.8 or later, or name an interpreter with --python.")
}

// interpreter starts the workers of one Python.
type interpreter struct {
	executable, dir string
	confinement     *process.Confinement
	first           sync.Once
	forker          forker
	distributions   distributions
}

// start starts a worker by forking a warm parent. The first worker is started directly, because a run that needs only
// one is quicker without the parent.
func (i *interpreter) start(ctx context.Context, files worker.Files) (*process.Group, error) {
	direct := false
	i.first.Do(func() { direct = true })
	if !direct {
		if group := i.forker.fork(ctx, files, i.confinement, func() *exec.Cmd { return i.command("forker") }); group != nil {
			return group, nil
		}
	}
	return i.startAfresh(ctx, files)
}

func (i *interpreter) startAfresh(ctx context.Context, files worker.Files) (*process.Group, error) {
	return worker.Command(i.confinement, func() *exec.Cmd { return i.command("worker") })(ctx, files)
}

func (i *interpreter) command(role string) *exec.Cmd {
	const prefix = "ZSDL_PYTHON_"
	cmd := exec.Command(i.executable, "-c", "exec(__import__('os').environ.pop('"+prefix+"BOOT'), {})")
	cmd.Dir, cmd.Env = i.dir, i.confinement.Environ()
	cmd.Env = slices.Concat(cmd.Environ(), worker.Sources(prefix, sources), []string{prefix + "ROLE=" + role})
	return cmd
}
