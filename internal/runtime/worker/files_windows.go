package worker

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// handlesVariable passes the handles of the two pipes to a worker that is a copy of this program.
const handlesVariable = "ZSDL_WORKER_HANDLES"

// Attach gives a worker its files. A copy of this program gets inherited handles, because the C runtime claims the
// standard streams before our code runs. An interpreter gets them as its standard streams.
func (f Files) Attach(cmd *exec.Cmd) {
	if !slices.ContainsFunc(cmd.Env, func(entry string) bool { return strings.HasPrefix(entry, roleVariable+"=") }) {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = f.Requests, f.Replies, f.Output
		if f.terminal != nil { // The worker opens the console itself.
			cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
		}
		return
	}
	handles := []syscall.Handle{syscall.Handle(f.Requests.Fd()), syscall.Handle(f.Replies.Fd())}
	for _, handle := range handles {
		_ = syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
	}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = f.Output, f.Output, &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d %d", handlesVariable, handles[0], handles[1]))
}

func inherited() Files {
	var requests, replies uintptr
	_, _ = fmt.Sscan(os.Getenv(handlesVariable), &requests, &replies)
	_ = os.Unsetenv(handlesVariable)
	open := func(handle uintptr) *os.File {
		syscall.CloseOnExec(syscall.Handle(handle))
		return os.NewFile(handle, "worker")
	}
	return Files{Requests: open(requests), Replies: open(replies), Output: os.Stderr}
}
