//go:build unix

package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Adopt takes charge of a group whose leader was forked by a process that Start
// started. wait blocks until the leader has ended.
func (c *Confinement) Adopt(pid int, wait func() Exit) *Group {
	group := acquire().supervise(pid, func() { killGroup(pid) }, wait)
	if c != nil && !c.rules.Off {
		c.enrol(group, true)
	}
	return group
}

// ExitOf reads a status as wait(2) gives it.
func ExitOf(status syscall.WaitStatus) Exit {
	if !status.Signaled() {
		return Exit{Code: status.ExitStatus()}
	}
	name := unix.SignalName(status.Signal())
	if name == "" {
		name = "signal " + strconv.Itoa(int(status.Signal()))
	}
	return Exit{Code: -1, Signal: name}
}

func exitOf(state *os.ProcessState) Exit {
	if state == nil {
		return Exit{Code: -1}
	}
	return ExitOf(state.Sys().(syscall.WaitStatus))
}

func startGroup(cmd *exec.Cmd, t token, memory uint64, launch func() error) (kill func(), err error) {
	detach(cmd)
	if err := launch(); err != nil {
		return nil, err
	}
	pid := cmd.Process.Pid
	if memory > 0 {
		capMemory(pid, memory)
	}
	t.brand(pid)
	return func() { killGroup(pid) }, nil
}

// killGroup kills a process group. That can fail only if the group is already empty.
func killGroup(pid int) { _ = syscall.Kill(-pid, syscall.SIGKILL) }

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Shell returns a command that has the system's shell run a line.
func Shell(line string) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }
