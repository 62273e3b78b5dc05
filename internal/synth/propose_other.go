//go:build !unix

package synth

import "os/exec"

// endChildrenToo does nothing where there are no process groups.
func endChildrenToo(*exec.Cmd) {}
