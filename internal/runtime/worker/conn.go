package worker

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Requests are pipelined until either of these limits is reached.
const (
	window      = 256
	windowBytes = 4 << 20
)

// exitGrace is how long to wait for a worker to exit after it closes its reply pipe, or to close that pipe after it
// exits.
const exitGrace = time.Second

const itsProcess = "the target's process "

// Files are a worker's ends of its pipes: descriptors 3, 4 and 5.
type Files struct {
	Requests, Replies, Output *os.File
	// terminal, unless nil, is connected to the worker's standard streams.
	terminal *backend.Terminal
}

// Starter starts a worker process with the given files. The caller closes them.
type Starter func(ctx context.Context, files Files) (*process.Group, error)

// conn is the connection to one worker process.
type conn struct {
	group    *process.Group
	drain    *process.Drain
	printed  transcript
	requests *os.File
	replies  *os.File
	outbox   chan []byte
	inbox    chan arrival
	closed   chan struct{}
	timer    *time.Timer
	lines    bool
	idOf     func([]byte) int64
	// isDebugged turns timeouts off.
	isDebugged bool

	pending      []Request
	pendingBytes int
	unsent       []byte
	// early holds the replies that arrived out of order, by request ID.
	early map[int64]arrival
	// answered counts the replies received, including the one to Hello.
	answered int
	// since is when the worker could start on the first pending request.
	since time.Time
}

type arrival struct {
	payload []byte
	at      time.Time
	err     error
	id      int64
}

func dial(ctx context.Context, w *Worker) (*conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &conn{outbox: make(chan []byte, window), inbox: make(chan arrival, 4), closed: make(chan struct{}), timer: time.NewTimer(0)}
	c.lines, c.idOf, c.early = w.Lines, w.IDOf, map[int64]arrival{}
	c.isDebugged = w.debugging != nil
	theirs := Files{terminal: w.terminal}
	var err error
	if c.drain, err = process.NewDrain(&c.printed); err != nil {
		return nil, err
	}
	theirs.Output = c.drain.Input
	if theirs.Requests, c.requests, err = os.Pipe(); err == nil {
		c.replies, theirs.Replies, err = os.Pipe()
	}
	if err == nil {
		c.group, err = w.Start(ctx, theirs)
	}
	process.Close(theirs.Requests, theirs.Replies, theirs.Output)
	if err != nil {
		c.close()
		return nil, err
	}
	go c.writeRequests()
	go c.readReplies()
	return c, nil
}

func (c *conn) writeRequests() {
	for frames := range c.outbox {
		_, _ = c.requests.Write(frames) // If the worker has stopped reading, the missing reply will show it.
	}
}

func (c *conn) readReplies() {
	reader := bufio.NewReader(c.replies)
	read := func() ([]byte, error) { return readFrame(reader, MaxReply) }
	if c.lines {
		read = func() ([]byte, error) { return readLine(reader, MaxReply) }
	}
	for {
		payload, err := read()
		got := arrival{payload: payload, at: time.Now(), err: err}
		if c.idOf != nil {
			got.id = c.idOf(payload)
		}
		select {
		case c.inbox <- got:
		case <-c.closed:
			return
		}
		if err != nil {
			return
		}
	}
}

// alive reports whether an idle worker is still running and has sent nothing unexpected.
func (c *conn) alive() bool {
	select {
	case <-c.group.Done():
		return false
	default:
		return len(c.inbox) == 0
	}
}

// wantsMore reports whether the pipeline is half empty. Waiting until then lets one write carry many requests.
func (c *conn) wantsMore() bool { return len(c.pending) <= window/2 }

// hasRoom reports whether another request may be sent. The first one after Hello is sent alone, so that it is judged
// before anything else has run in the process.
func (c *conn) hasRoom(oneAtATime bool) bool {
	return len(c.pending) == 0 || !oneAtATime && c.answered > 1 && len(c.pending) < window && c.pendingBytes < windowBytes
}

func (c *conn) send(request Request) {
	if len(c.pending) == 0 {
		c.since = time.Now()
	}
	c.pending = append(c.pending, request)
	c.pendingBytes += len(request.Payload)
	if c.lines {
		c.unsent = append(append(c.unsent, request.Payload...), '\n')
	} else {
		c.unsent = appendFrame(c.unsent, request.Payload)
	}
}

func (c *conn) flush() {
	if len(c.unsent) > 0 {
		c.outbox <- bytes.Clone(c.unsent)
		c.unsent = c.unsent[:0]
	}
}

// receive waits for the reply to the first pending request.
func (c *conn) receive(ctx context.Context) (Reply, error) {
	c.flush()
	request := c.pending[0]
	got, crash := c.awaitReplyTo(ctx, request)
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	if crash != nil {
		c.group.Kill()
		got = arrival{at: time.Now()}
	}
	reply := Reply{Payload: got.payload, Crash: crash, Duration: max(0, got.at.Sub(c.since)),
		Fresh: c.answered == 1, from: c, index: c.answered}
	c.pending, c.pendingBytes = c.pending[1:], c.pendingBytes-len(request.Payload)
	c.answered++
	if got.at.After(c.since) {
		c.since = got.at
	}
	request.release()
	return reply, nil
}

// awaitReplyTo waits for the reply to request. Replies to later requests are saved, and any other message is taken as
// the reply.
func (c *conn) awaitReplyTo(ctx context.Context, request Request) (arrival, *Crash) {
	if got, hasCome := c.early[request.ID]; hasCome {
		delete(c.early, request.ID)
		return got, nil
	}
	for {
		got, crash := c.await(ctx, request.Timeout)
		_, isRepeated := c.early[got.id]
		answers := func(r Request) bool { return r.ID == got.id }
		if crash != nil || got.id == request.ID || isRepeated || !slices.ContainsFunc(c.pending, answers) {
			return got, crash
		}
		c.early[got.id] = got
	}
}

func (c *conn) await(ctx context.Context, timeout time.Duration) (arrival, *Crash) {
	if len(c.inbox) > 0 {
		got := <-c.inbox
		return got, c.explain(got.err)
	}
	c.timer.Reset(timeout)
	if c.isDebugged {
		c.timer.Stop()
	}
	for ended := c.group.Done(); ; {
		select {
		case got := <-c.inbox:
			return got, c.explain(got.err)
		case <-ended:
			// Replies may still be unread, so wait a little. Kill its children, which could keep the pipe open.
			c.group.Kill()
			c.timer.Reset(exitGrace)
			ended = nil
		case <-c.timer.C:
			if len(c.inbox) > 0 {
				c.timer.Reset(exitGrace)
			} else if ended == nil {
				return arrival{}, c.death()
			} else {
				return arrival{}, &Crash{Message: fmt.Sprintf("timed out after %s", timeout)}
			}
		case <-ctx.Done():
			return arrival{}, nil
		}
	}
}

func (c *conn) explain(readError error) *Crash {
	if readError == nil {
		return nil
	}
	if errors.Is(readError, errTooLarge) {
		return &Crash{Message: fmt.Sprintf("%ssent a reply of more than %d MiB", itsProcess, MaxReply>>20)}
	}
	select {
	case <-c.group.Done():
		return c.death()
	case <-time.After(exitGrace):
		return &Crash{Message: itsProcess + "closed the descriptor that it replies on"}
	}
}

func (c *conn) death() *Crash {
	exit := c.group.Kill()
	return &Crash{Message: itsProcess + exit.String(), Signal: exit.Signal, Denial: exit.Denial}
}

func (c *conn) output(index int) (text string) {
	c.drain.Sync(func() { text = c.printed.during(index) })
	return text
}

func (c *conn) close() {
	if c.group != nil {
		c.group.Kill()
	}
	close(c.closed)
	close(c.outbox)
	process.Close(c.requests, c.replies)
	c.drain.Close()
	for _, request := range c.pending {
		request.release()
	}
}

func (r Request) release() {
	if r.Release != nil {
		r.Release()
	}
}
