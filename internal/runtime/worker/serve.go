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
	// inMain is appended to the role if the program calls Main.
	inMain = " in main"
)

var (
	// roleSuffix is set to inMain by Main. A worker is the same program, so it will call Main too.
	roleSuffix string
	// postponed is the handler that ServeIf left for Main.
	postponed func(request []byte) (reply []byte)
)

// Command returns a Starter that calls command to build each worker's command line.
func Command(within *process.Confinement, command func() *exec.Cmd) Starter {
	return func(_ context.Context, files Files) (*process.Group, error) {
		cmd := command()
		files.Attach(cmd)
		return within.Start(cmd)
	}
}

// Self returns a command that starts a copy of this program as a worker in the given role; see ServeIf.
func Self(within *process.Confinement, role string) *exec.Cmd {
	cmd := process.Self("zsdl-" + role)
	cmd.Env = within.Environ()
	cmd.Env = append(cmd.Environ(), roleVariable+"="+role+roleSuffix)
	return cmd
}

// ServeIf turns this process into a worker if Self started it in that role: it answers requests with handle, and then
// exits. Otherwise it returns at once.
//
// Call it from an init function. That lets any program act as a worker, including a test binary, and keeps handle on
// the main thread. If the program calls Main, ServeIf returns and leaves the serving to Main.
func ServeIf(role string, handle func(request []byte) (reply []byte)) {
	switch os.Getenv(roleVariable) {
	case role:
		serve(handle)
	case role + inMain:
		runtime.LockOSThread() // This keeps main on the main thread.
		postponed = handle
	}
}

// Main lets a worker serve after package initialisation, during which Go blocks every callback from a thread that C
// started. It must be the first thing that the program does, because in a worker it never returns.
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
