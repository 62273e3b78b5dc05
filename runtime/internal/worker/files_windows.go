package worker

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

func (f Files) attach(cmd *exec.Cmd) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = f.Requests, f.Replies, f.Output
}

// inherited points the standard streams away from the protocol, for the
// libraries that are loaded afterwards.
func inherited() Files {
	_ = windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.InvalidHandle)
	_ = windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
	return Files{Requests: os.Stdin, Replies: os.Stdout, Output: os.Stderr}
}
