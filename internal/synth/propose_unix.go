//go:build unix

package synth

import (
	"os/exec"
	"syscall"
)

// endChildrenToo makes a time-out end all that the shell started.
func endChildrenToo(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
