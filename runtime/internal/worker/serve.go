package worker

import (
	"bufio"
	"context"
	"math"
	"os"
	"os/exec"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

const roleVariable = "ZSDL_WORKER"

// Command starts each worker from a new command.
func Command(command func() *exec.Cmd) Starter {
	return func(_ context.Context, files Files) (*process.Group, error) {
		cmd := command()
		files.attach(cmd)
		return process.Start(cmd)
	}
}

// Self returns a command that starts this program again to ServeIf in a role.
func Self(role string) *exec.Cmd {
	cmd := process.Self("zsdl-" + role)
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// ServeIf returns at once unless Self started this process in that role. If it
// did, ServeIf answers requests, Hello first, and exits. Call it from an init
// function: that makes a worker of any program, a test binary included, and
// keeps handle on the main thread.
func ServeIf(role string, handle func(request []byte) (reply []byte)) {
	if os.Getenv(roleVariable) != role {
		return
	}
	_ = os.Unsetenv(roleVariable)
	files, pid := inherited(), os.Getpid()
	requests := bufio.NewReader(files.Requests)
	_, _ = files.Replies.Write(appendFrame(nil, nil))
	for {
		request, err := readFrame(requests, math.MaxUint32)
		if err != nil {
			os.Exit(0)
		}
		reply := handle(request)
		if os.Getpid() != pid {
			os.Exit(0) // The target forked, and only the parent may reply.
		}
		_, _ = files.Output.WriteString(outputMark)
		if _, err := files.Replies.Write(appendFrame(nil, reply)); err != nil {
			os.Exit(1)
		}
	}
}
