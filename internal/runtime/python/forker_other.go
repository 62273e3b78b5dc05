//go:build !unix || darwin

package python

import (
	"context"
	"os/exec"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// forker declines every request, since Windows cannot fork, and Python's manual calls it unsafe on macOS.
type forker struct{}

func (*forker) fork(context.Context, worker.Files, *process.Confinement, func() *exec.Cmd) *process.Group {
	return nil
}

func (*forker) close() {}
