package process

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// This file was written from the documentation of sandbox-exec, and has never been run.

const sandboxExec = "/usr/bin/sandbox-exec"

// system holds the arguments of sandbox-exec that come before the command.
type system struct{ arguments []string }

func (system) close() {}

// enforce passes paths as parameters, so that none is read as a part of the profile.
func (c *Confinement) enforce() error {
	profile := `(version 1) (allow default) (deny file-write*) (deny network*)
		(deny signal) (allow signal (target same-sandbox)) (allow file-write-data (subpath "/dev/fd"))`
	arguments := []string{sandboxExec}
	for i, path := range slices.Concat(c.Writable, devices) {
		arguments = append(arguments, "-D", fmt.Sprintf("PATH%d=%s", i, path))
		profile += fmt.Sprintf(` (allow file-write* (subpath (param "PATH%d")))`, i)
	}
	arguments = append(arguments, "-p", profile)
	// It fails inside another sandbox, and in a release of macOS that has dropped it.
	probe := exec.Command(sandboxExec, slices.Concat(arguments[1:], []string{"/usr/bin/true"})...)
	if probe.Run() == nil {
		c.Level, c.system.arguments = Enforced, arguments
	}
	return nil
}

func (c *Confinement) launch(cmd *exec.Cmd) error {
	if c.Level == Enforced {
		// macOS strips the loader's variables from a system program, so env sets them again.
		loader := slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "DYLD_") })
		cmd.Args = slices.Concat(c.system.arguments, []string{"/usr/bin/env"}, loader, []string{cmd.Path}, cmd.Args[1:])
		cmd.Path = sandboxExec
	}
	return cmd.Start()
}
