package worker

import (
	"bufio"
	"context"
	"math"
	"os"
	"os/exec"
	"runtime"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

const (
	roleVariable = "ZSDL_WORKER"
	// inMain follows the role if the program calls Main.
	inMain = " in main"
)

var (
	// roleSuffix is inMain once this program has called Main, as it then will when it is started again.
	roleSuffix string
	// postponed is the handler that ServeIf left for Main.
	postponed func(request []byte) (reply []byte)
)

// Command starts each worker from a new command.
func Command(within *process.Confinement, command func() *exec.Cmd) Starter {
	return func(_ context.Context, files Files) (*process.Group, error) {
		cmd := command()
		files.Attach(cmd)
		return within.Start(cmd)
	}
}

// Self returns a command that starts this program again to ServeIf in a role.
func Self(within *process.Confinement, role string) *exec.Cmd {
	cmd := process.Self("zsdl-" + role)
	cmd.Env = within.Environ()
	cmd.Env = append(cmd.Environ(), roleVariable+"="+role+roleSuffix)
	return cmd
}

// ServeIf returns at once unless Self started this process in that role. If it
// did, ServeIf answers requests, Hello first, and exits. Call it from an init
// function: that makes a worker of any program, a test binary included, and
// keeps handle on the main thread. In a program that calls Main, ServeIf returns and Main answers.
func ServeIf(role string, handle func(request []byte) (reply []byte)) {
	switch os.Getenv(roleVariable) {
	case role:
		serve(handle)
	case role + inMain:
		runtime.LockOSThread() // This keeps main on the main thread.
		postponed = handle
	}
}

// Main lets workers serve after package initialisation. Until that ends, Go holds up every call from a thread that C started.
// In a worker Main never returns, so it must be the first thing that the program does.
func Main() {
	if postponed != nil {
		serve(postponed)
	}
	roleSuffix = inMain
}

func serve(handle func(request []byte) (reply []byte)) {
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
