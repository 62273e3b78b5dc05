// Package process runs programs that cannot be trusted to stop, or to stop printing. Each runs in its own process
// group, which is killed as a whole, and a janitor process cleans up if this one is itself killed. A Confinement also
// keeps them from doing harm.
package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strconv"
	"sync"
	"time"
)

// Exit is how a process ended.
type Exit struct {
	// Code is the exit status, or -1 after a signal.
	Code int
	// Signal names the signal that killed it, such as "SIGSEGV".
	Signal string
	// Denial, unless nil, is the forbidden action for which the process was killed.
	Denial *Denial
}

// String describes the exit as a verb phrase whose subject is the process.
func (e Exit) String() string {
	if e.Denial != nil {
		return e.Denial.String()
	}
	if e.Signal != "" {
		return "was killed by " + e.Signal
	}
	return "exited with status " + strconv.Itoa(e.Code)
}

// Group is a process and all that it starts.
type Group struct {
	pid      int
	kill     func()
	done     chan struct{}
	exit     Exit
	confined bool

	// mutex guards what a Confinement's supervisor reads and writes.
	mutex         sync.Mutex
	loading       bool
	deniedLoading []*Denial
	denial        *Denial
}

// Start starts cmd as the leader of a new group, away from the terminal. The
// caller must Kill the group, even if the leader has ended.
func Start(cmd *exec.Cmd) (*Group, error) { return start(cmd, 0, cmd.Start) }

// start calls launch to start cmd, and limits its memory unless memory is 0.
func start(cmd *exec.Cmd, memory uint64, launch func() error) (*Group, error) {
	j := acquire()
	cmd.Env = append(cmd.Environ(), j.token.variable())
	cmd.WaitDelay = lingering
	kill, err := startGroup(cmd, j.token, memory, launch)
	if err != nil {
		j.release()
		return nil, err
	}
	return j.supervise(cmd.Process.Pid, kill, func() Exit {
		_ = cmd.Wait() // ProcessState says all that matters.
		return exitOf(cmd.ProcessState)
	}), nil
}

func (j *janitor) supervise(pid int, kill func(), wait func() Exit) *Group {
	g := &Group{pid: pid, done: make(chan struct{})}
	forget := j.note(groupChore, strconv.Itoa(pid))
	g.kill = sync.OnceFunc(func() {
		kill()
		<-g.done
		forget()
		j.release()
	})
	go func() {
		g.exit = wait()
		close(g.done)
	}()
	return g
}

// Done is closed when the leader has ended.
func (g *Group) Done() <-chan struct{} { return g.done }

// Kill ends every process of the group with a signal that cannot be ignored,
// and returns how the leader ended. It may be called again.
func (g *Group) Kill() Exit {
	g.kill()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	exit := g.exit
	exit.Denial = g.denial
	return exit
}

// lingering is how long the children of a finished command may keep its
// streams open.
const lingering = 250 * time.Millisecond

// ErrTimeout is Run's error for a command that was killed for taking too long.
var ErrTimeout = errors.New("timed out")

// Run runs cmd to its end, and then kills any processes that it left behind. Its Stdout and Stderr should be bounded,
// as Head and Tail are. The error is ErrTimeout, ctx's error, or the reason why cmd could not start. A non-zero exit
// status is not an error.
func Run(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) (Exit, error) {
	return run(ctx, cmd, timeout, func() (*Group, error) { return Start(cmd) })
}

func run(ctx context.Context, cmd *exec.Cmd, timeout time.Duration, start func() (*Group, error)) (Exit, error) {
	var drains []*Drain
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if *stream == nil {
			continue
		}
		drain, err := NewDrain(*stream)
		if err != nil {
			return Exit{}, err
		}
		defer drain.Close()
		drains, *stream = append(drains, drain), drain.Input
	}
	group, err := start()
	if err != nil {
		return Exit{}, err
	}
	for _, drain := range drains {
		_ = drain.Input.Close()
	}
	select {
	case <-group.Done():
		awaitEnds(drains)
	case <-time.After(timeout):
		err = ErrTimeout
	case <-ctx.Done():
		err = ctx.Err()
	}
	return group.Kill(), err
}

func awaitEnds(drains []*Drain) {
	patience := time.After(lingering)
	for _, drain := range drains {
		select {
		case <-drain.ended:
		case <-patience:
			return
		}
	}
}
