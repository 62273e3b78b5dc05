//go:build !linux && !darwin

package process

import "os/exec"

// system is empty here, where the system offers no confinement that an ordinary user can set up.
type system struct{}

func (system) close() {}

func (*Confinement) enforce() error { return nil }

func (*Confinement) launch(cmd *exec.Cmd) error { return cmd.Start() }
