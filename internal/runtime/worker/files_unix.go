//go:build unix

package worker

import (
	"os"
	"os/exec"
	"syscall"
)

// Attach gives a worker its files as descriptors 3, 4 and 5.
func (f Files) Attach(cmd *exec.Cmd) {
	cmd.Stdout, cmd.Stderr = f.Output, f.Output
	if f.terminal != nil && f.terminal.Input != nil {
		cmd.Stdin = f.terminal.Input
	}
	if f.terminal != nil && f.terminal.Output != nil {
		cmd.Stdout, cmd.Stderr = f.terminal.Output, f.terminal.Output
	}
	cmd.ExtraFiles = []*os.File{f.Requests, f.Replies, f.Output}
}

func inherited() Files {
	open := func(fd int) *os.File {
		syscall.CloseOnExec(fd)
		return os.NewFile(uintptr(fd), "worker")
	}
	return Files{Requests: open(3), Replies: open(4), Output: open(5)}
}
