//go:build unix && !darwin

package python

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// forkTimeout includes the start of the interpreter.
const forkTimeout = 10 * time.Second

// forker talks to worker/zsdl_forker.py. After any failure it declines every request, so workers start the slow way,
// which also gives a better error.
type forker struct {
	mutex   sync.Mutex
	failed  bool
	parent  *process.Group
	control *os.File
	socket  int
	started chan *process.Group
}

// fork returns nil if it cannot fork.
func (f *forker) fork(ctx context.Context, files worker.Files, within *process.Confinement, command func() *exec.Cmd) *process.Group {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.parent == nil && !f.failed {
		f.failed = f.start(within, command()) != nil
	}
	if f.failed {
		return nil
	}
	rights := syscall.UnixRights(int(files.Requests.Fd()), int(files.Replies.Fd()), int(files.Output.Fd()))
	if syscall.Sendmsg(f.socket, []byte{0}, rights, nil, 0) == nil {
		select {
		case child, ok := <-f.started:
			if ok {
				return child
			}
		case <-ctx.Done():
		case <-time.After(forkTimeout):
		}
	}
	f.close()
	return nil
}

func (f *forker) start(within *process.Confinement, cmd *exec.Cmd) error {
	syscall.ForkLock.RLock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(pair[0])
		syscall.CloseOnExec(pair[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return err
	}
	f.socket = pair[0]
	_ = syscall.SetNonblock(f.socket, true) // Go's poller then waits on it without holding a thread.
	ours, theirs := os.NewFile(uintptr(pair[0]), "forker"), os.NewFile(uintptr(pair[1]), "forker")
	cmd.ExtraFiles = []*os.File{theirs}
	// Python sets up its output streams at start-up, so the parent's must be pipes, as a worker's are.
	cmd.Stdout, cmd.Stderr = new(process.Tail), new(process.Tail)
	f.parent, err = within.Start(cmd)
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return err
	}
	f.control, f.started = ours, make(chan *process.Group)
	go f.listen(within)
	return nil
}

func (f *forker) listen(within *process.Confinement) {
	running := map[int]chan process.Exit{}
	for events := bufio.NewReader(f.control); ; {
		var event string
		var pid int
		var status syscall.WaitStatus
		if _, err := fmt.Fscanln(events, &event, &pid, &status); err != nil {
			break
		}
		if event == "started" {
			ended := make(chan process.Exit, 1)
			running[pid] = ended
			f.started <- within.Adopt(pid, func() process.Exit { return <-ended })
		} else if running[pid] != nil {
			running[pid] <- process.ExitOf(status)
			delete(running, pid)
		}
	}
	for _, ended := range running {
		ended <- process.Exit{Code: -1}
	}
	close(f.started)
}

func (f *forker) close() {
	if f.parent == nil || f.failed {
		return
	}
	f.failed = true
	f.parent.Kill()
	for unclaimed := range f.started {
		go unclaimed.Kill() // Kill waits for listen, which may be blocked sending to this loop.
	}
	_ = f.control.Close()
}
