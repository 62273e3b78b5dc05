// Package node runs specs against npm packages and Node's built-in modules,
// through the program in worker/.
package node

import (
	"cmp"
	"context"
	"embed"
	"os/exec"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

//go:embed worker/*.js
var sources embed.FS

type driver struct {
	mutex sync.Mutex
	// probes holds one idle process for each Node, left over from a session whose module was missing. When one package
	// is missing, many usually are, and asking a probe is far cheaper than starting Node for each.
	probes map[probeKey]*worker.Worker
}

// probeKey includes the confinement, so that a probe never answers for a session with different rules.
type probeKey struct {
	executable  string
	confinement *process.Confinement
}

// NewDriver returns the driver of the Node backends.
func NewDriver() backend.Driver { return &driver{probes: map[probeKey]*worker.Worker{}} }

// Executable returns the path of the Node that specs run on.
func Executable(env backend.Environment) (string, error) {
	return backend.FindInterpreter("Node", cmp.Or(env.Node, "node"), "Install Node.js 20 or later, or name an executable with --node.")
}

func (d *driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	executable, err := Executable(target.Environment)
	if err != nil {
		return nil, err
	}
	s, key := newSession(executable, target), probeKey{executable, target.Confinement}
	if target.Debugger == nil && d.knowsMissing(ctx, key, s) {
		return nil, s.notInstalled()
	}
	if err := s.Ready(ctx); err != nil {
		return nil, err
	}
	if s.missing {
		d.keepAsProbe(key, &s.Worker)
		return nil, s.notInstalled()
	}
	return s, nil
}

func (d *driver) knowsMissing(ctx context.Context, key probeKey, s *session) (missing bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if probe := d.probes[key]; probe != nil {
		// If the probe fails, the session finds out for itself.
		_ = probe.Call(ctx, s.openRequest(false), func(reply worker.Reply) {
			fields, _ := s.Read(reply)
			missing = fields.Bool("missing")
		})
	}
	return missing
}

func (d *driver) keepAsProbe(key probeKey, w *worker.Worker) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.probes[key] != nil {
		w.Close()
		return
	}
	d.probes[key] = w
}

func (d *driver) Close() {
	for _, probe := range d.probes {
		probe.Close()
	}
}

// command starts Node with -e, which gives the target the process.argv that existing specs rely on.
func command(executable string, target backend.Target) *exec.Cmd {
	const prefix = "ZSDL_NODE_"
	args := []string{"-e", "eval(process.env." + prefix + "BOOT)"}
	if target.Library.Backend.Cleanroom != "" {
		args = append(args, "--expose-internals") // See worker/cleanroom.js.
	}
	cmd := exec.Command(executable, args...)
	cmd.Dir, cmd.Env = target.Dir, target.Confinement.Environ()
	cmd.Env = append(cmd.Environ(), worker.Sources(prefix, sources)...)
	return cmd
}
