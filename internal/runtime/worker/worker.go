// Package worker sends batches of requests to a process that may crash, hang or exit at any point, and starts a new
// process when it does.
//
// A worker reads requests from descriptor 3 and writes one reply for each to descriptor 4. Both are frames: a four-byte
// little-endian length, then that many bytes. It first sends an empty frame, to say that it has started.
//
// Its standard input is empty, and its standard output and error are captured. Descriptor 5 leads to the same capture.
// The worker writes outputMark there before each reply, so that output can be matched to requests. On Windows an
// interpreter gets the three pipes as its standard streams, and moves them itself.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// MaxReply is the size of the largest reply. A larger one is treated as a crash.
const MaxReply = 32 << 20

// Worker manages one process at a time, and replaces it when it dies. One goroutine uses it at a time.
type Worker struct {
	Start Starter
	// Program names the executable in error messages.
	Program string
	// Hello is the first request to each process, and loads the library. Greeted receives its reply; if it returns an
	// error, the Worker cannot continue.
	Hello   Request
	Greeted func(Reply) error
	// Lines is for a user's own program. Each message is then a line instead of a frame, and there is no start-up
	// message.
	Lines bool
	// IDOf, if set, lets replies come in any order. It returns the ID of the request that one answers, or 0.
	IDOf func(reply []byte) int64
	// OneAtATime turns pipelining off.
	OneAtATime bool

	current       *conn
	deniedLoading []*process.Denial
	// debugging, unless nil, receives the extra frame that a debugged process sends before it answers Hello. It also
	// turns timeouts off.
	debugging func(Reply) error
	terminal  *backend.Terminal
}

// DeniedLoading returns what the latest process was denied while its library loaded.
func (w *Worker) DeniedLoading() []*process.Denial { return w.deniedLoading }

// Request is one thing for a worker to do.
type Request struct {
	// Payload is copied before the next request is asked for.
	Payload []byte
	// ID is needed only if Worker.IDOf is set.
	ID int64
	// Timeout is measured from the previous reply.
	Timeout time.Duration
	// Release, if set, is called once the request is answered or abandoned.
	Release func()
}

// Reply is what came of a request.
type Reply struct {
	Payload []byte
	// Crash is set in place of Payload if the process died, hung or broke the protocol.
	Crash    *Crash
	Duration time.Duration
	// Fresh is set if this was the process's first request after Hello.
	Fresh bool

	from  *conn
	index int
}

// Crash says why there is no reply.
type Crash struct {
	// Message is a clause such as "timed out after 2s".
	Message string
	Signal  string
	// Denial, unless nil, is the forbidden action for which a confined process was killed.
	Denial *process.Denial
}

// Fault converts the crash into the fault that ends a plan.
func (c *Crash) Fault() *plan.Fault {
	if c.Denial != nil {
		return backend.DeniedFault(c.Denial)
	}
	return &plan.Fault{Cause: plan.Crashed, Step: -1, Message: c.Message, Signal: c.Signal}
}

// Output returns the tail of what the target printed during the request. Call it only inside the callback that received
// the Reply.
func (r Reply) Output() string { return r.from.output(r.index) }

// Next says how a batch goes on after a reply.
type Next uint8

const (
	// Continue goes on to the next request.
	Continue Next = iota
	// RetryFresh sends the same request again, to a new process.
	RetryFresh
	// Resume is like Continue, but first sends the empty frame that a paused worker waits for.
	Resume
	// Restart goes on to the next request in a new process.
	Restart
)

// Ready starts and greets a process, unless one is running.
func (w *Worker) Ready(ctx context.Context) error {
	if w.current != nil && w.current.alive() {
		return nil
	}
	w.Close()
	c, err := dial(ctx, w)
	if err != nil {
		return err
	}
	w.deniedLoading = nil
	err = w.greet(ctx, c)
	w.deniedLoading = append(w.deniedLoading, c.group.Loaded()...)
	if err != nil {
		c.close()
		return backend.ExplainDenials(err, w.deniedLoading)
	}
	w.current = c
	return nil
}

// greet waits for the process to start, and then for the reply to Hello. The two are separate so that a broken
// interpreter is not blamed on the library.
func (w *Worker) greet(ctx context.Context, c *conn) error {
	c.send(w.Hello)
	c.flush()
	if !w.Lines {
		_, crash := c.await(ctx, w.Hello.Timeout)
		if crash != nil && ctx.Err() == nil {
			printed := phrase.Shorten(strings.Join(strings.Fields(c.output(0)), " "), 400)
			return fmt.Errorf("%s did not start: it %s; it printed %q", cmp.Or(w.Program, "the worker"),
				strings.TrimPrefix(crash.Message, itsProcess), printed)
		}
	}
	if w.debugging != nil {
		got, crash := c.await(ctx, 0)
		err := cmp.Or(ctx.Err(), w.debugging(Reply{Payload: got.payload, Crash: crash}))
		if err != nil {
			return err
		}
	}
	reply, err := c.receive(ctx)
	if err != nil {
		return err
	}
	return w.Greeted(reply)
}

// Do sends count requests in order and reports each reply. Requests are pipelined, so after a crash or a retry, request
// is called again for those that were abandoned. An error means that ctx ended or that no process could be started.
func (w *Worker) Do(ctx context.Context, count int, request func(index int) Request, report func(index int, reply Reply) Next) error {
	for next := 0; next < count; {
		if w.current == nil || len(w.current.pending) == 0 {
			if err := w.Ready(ctx); err != nil {
				return err
			}
		}
		c := w.current
		if c.wantsMore() {
			for next+len(c.pending) < count && c.hasRoom(w.OneAtATime) {
				c.send(request(next + len(c.pending)))
			}
		}
		reply, err := c.receive(ctx)
		if err != nil {
			w.Close()
			return err
		}
		then := report(next, reply)
		if then == Resume {
			c.unsent = appendFrame(c.unsent, nil)
		}
		retry := then == RetryFresh
		if retry || then == Restart || reply.Crash != nil {
			w.Close()
		}
		if !retry {
			next++
		}
	}
	return nil
}

// Call sends one request and hands its reply to use.
func (w *Worker) Call(ctx context.Context, request Request, use func(Reply)) error {
	return w.Do(ctx, 1, func(int) Request { return request }, func(_ int, reply Reply) Next {
		use(reply)
		return Continue
	})
}

// Close kills the process and all that it started. The next request starts another.
func (w *Worker) Close() {
	if w.current != nil {
		w.current.close()
		w.current = nil
	}
}
