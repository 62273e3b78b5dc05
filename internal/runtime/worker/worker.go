// Package worker sends batches of requests to a process that may crash, hang or
// leave at any of them, and starts another when it does.
//
// A worker reads requests from descriptor 3 and writes one reply for each to
// descriptor 4. Both are frames: a length in four little-endian bytes, then that
// many bytes. It first sends an empty frame, to say that it has started. Its
// standard input is empty, and its standard output and error are captured.
// Descriptor 5 leads to the same capture, and the worker writes outputMark there
// before each reply, so that its output can be told apart by request.
// On Windows an interpreter gets them as its three standard streams, and moves them.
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

// MaxReply bounds a reply. A worker that sends more has crashed.
const MaxReply = 32 << 20

// Worker is a succession of processes. One goroutine uses it at a time.
type Worker struct {
	Start Starter
	// Program names what Start starts, for when that fails.
	Program string
	// Hello is the first request to each process; it loads the library. If
	// Greeted returns an error for the reply, the Worker cannot go on.
	Hello   Request
	Greeted func(Reply) error
	// Lines is for a program that is not ours: each message is a line, and none says that it has started.
	Lines bool
	// IDOf, if set, lets replies come in any order. It returns the ID of the request that one answers, or 0.
	IDOf func(reply []byte) int64
	// OneAtATime sends no request ahead.
	OneAtATime bool

	current       *conn
	deniedLoading []*process.Denial
	// debugging, unless nil, takes the frame that a debugged process sends before it answers Hello. No request then times out.
	debugging func(Reply) error
	terminal  *backend.Terminal
}

// DeniedLoading returns what the latest process was denied while its library loaded.
func (w *Worker) DeniedLoading() []*process.Denial { return w.deniedLoading }

// Request is one thing for a worker to do.
type Request struct {
	// Payload is copied before the next request is asked for.
	Payload []byte
	// ID is for a Worker that has IDOf.
	ID int64
	// Timeout counts from the reply before this one.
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
	// Fresh says that the process had served only Hello before.
	Fresh bool

	from  *conn
	index int
}

// Crash says why there is no reply.
type Crash struct {
	// Message is a clause such as "timed out after 2s".
	Message string
	Signal  string
	// Denial, unless nil, is what a confined process was killed for.
	Denial *process.Denial
}

// Fault returns the crash as the end of a plan.
func (c *Crash) Fault() *plan.Fault {
	if c.Denial != nil {
		return backend.DeniedFault(c.Denial)
	}
	return &plan.Fault{Cause: plan.Crashed, Step: -1, Message: c.Message, Signal: c.Signal}
}

// Output returns the end of what the target printed during the request. It is
// valid only in the function that is given the Reply.
func (r Reply) Output() string { return r.from.output(r.index) }

// Next says how a batch goes on after a reply.
type Next uint8

const (
	// Continue goes on to the next request.
	Continue Next = iota
	// RetryFresh sends the same request again, to a new process.
	RetryFresh
	// Resume is Continue for a worker that waits for an empty frame before it goes on.
	Resume
	// Restart is Continue in a new process.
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

// greet tells an interpreter that does not work from a library that does not load.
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

// Do sends count requests in order and reports each reply. It sends ahead, so
// after a crash or a retry it asks again for the requests that were abandoned.
// An error means that ctx ended or that no process could be made Ready.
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
