package runtime

import (
	"context"
	"fmt"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/command"
	"github.com/zsdl-lang/zsdl/internal/runtime/jsonrpc"
	"github.com/zsdl-lang/zsdl/internal/runtime/model"
	"github.com/zsdl-lang/zsdl/internal/runtime/native"
	"github.com/zsdl-lang/zsdl/internal/runtime/node"
	"github.com/zsdl-lang/zsdl/internal/runtime/python"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// Init lets a C library call back from its own threads, and is needed for nothing else. Call it first in main or
// TestMain. The C worker is a second copy of your program, and in that copy Init never returns.
func Init() { worker.Main() }

// drivers holds one driver for each family, for the length of a run or a Pool. A driver starts no process until it is
// used.
type drivers struct {
	byFamily map[kinds.Family]backend.Driver
	release  func()

	mutex sync.Mutex
	// confinements caches one Confinement for each set of rules, so that sessions with the same rules share warm
	// interpreters.
	confinements map[string]*process.Confinement
}

func newDrivers() *drivers {
	return &drivers{release: process.Hold(), confinements: map[string]*process.Confinement{}, byFamily: map[kinds.Family]backend.Driver{
		kinds.Python:  python.NewDriver(),
		kinds.Node:    node.NewDriver(),
		kinds.C:       native.NewDriver(),
		kinds.Command: command.NewDriver(),
		kinds.JSONRPC: jsonrpc.NewDriver(),
		kinds.Model:   model.NewDriver(),
	}}
}

func (d *drivers) open(ctx context.Context, target backend.Target) (backend.Session, error) {
	return d.byFamily[target.Library.Backend.Driver].Open(ctx, target)
}

func (d *drivers) confinement(rules process.Rules) (*process.Confinement, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	key := fmt.Sprintf("%#v", rules)
	if d.confinements[key] == nil {
		confinement, err := process.Confine(rules)
		if err != nil {
			return nil, err
		}
		d.confinements[key] = confinement
	}
	return d.confinements[key], nil
}

func (d *drivers) close() {
	for _, driver := range d.byFamily {
		driver.Close()
	}
	for _, confinement := range d.confinements {
		confinement.Close()
	}
	d.release()
}
