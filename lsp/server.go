// Package lsp is the language server for ZSDL. docs/lsp.md describes its
// settings, commands and custom requests.
//
// Notifications are handled in the order they arrive, and each makes a new
// immutable snapshot. A request takes the snapshot of its turn and then runs
// beside the others.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/lsp/internal/markdown"
)

// Options describe the server. The zero value is usable.
type Options struct {
	// Version is the build, as the client is told it.
	Version string
}

// Serve speaks the protocol until the client sends `exit`, in ends or ctx does.
// When it returns, every process that it started has ended. An `exit` with no
// `shutdown` before it is an error.
//
// It does not close in, and a read of it may still be waiting when ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options).serve(ctx, in, out)
}

type server struct {
	// strengths has what was last measured of each spec, by its name.
	strengths sync.Map
	options   Options
	routes    map[string]route
	conn      jsonrpc2.Conn

	// ctx lasts as long as the session. end cancels it, and records the reason.
	ctx context.Context
	end context.CancelCauseFunc
	// phase belongs to the goroutine that reads messages.
	phase phase

	current  atomic.Pointer[snapshot]
	updating sync.Mutex
	// edited is when a document last changed.
	edited atomic.Pointer[time.Time]

	requests  requests
	tasks     tasks
	publisher publisher
	index     index
	libraries libraries
	headers   headers
	following following
	engines   engines
	offer     atomic.Pointer[offer]
	// pulling keeps answers to workspace/configuration in order.
	pulling sync.Mutex
	// warned holds the warnings already shown, which are not shown again.
	warned sync.Map
	// runCount numbers the runs.
	runCount atomic.Int64
}

func newServer(options Options) *server {
	s := &server{options: options, routes: routes()}
	s.publisher.wanted, s.index.wanted, s.libraries.wanted = make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)
	s.engines.wanted, s.engines.patience = make(chan struct{}, 1), enginePatience
	s.current.Store(&snapshot{})
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	s.ctx, s.end = context.WithCancelCause(ctx)
	s.conn = jsonrpc2.NewConn(newStream(in, out, s.end), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(s.ctx, s.handle)
	<-s.ctx.Done()
	s.tasks.close()
	s.libraries.close()
	s.engines.close()
	cause := context.Cause(s.ctx)
	if !errors.Is(cause, errFinished) && ctx.Err() == nil {
		return cause
	}
	return nil
}

// spawn runs work in the background. The end of the session waits for it, so work must return once s.ctx is done.
func (s *server) spawn(work func()) {
	if !s.tasks.begin() {
		return
	}
	go func() {
		defer s.tasks.done()
		s.guard(work)
	}()
}

// guard keeps a panic from ending the session, and reports whether work got to
// its end.
func (s *server) guard(work func()) (completed bool) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log(protocol.MessageTypeError, fmt.Sprintf("zsdl has a bug; please report this.\npanic: %v\n%s", cause, debug.Stack()))
		}
	}()
	work()
	return true
}

// notify drops its error: a failed write ends the session by itself.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

func (s *server) log(level protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: level, Message: message})
}

func (s *server) show(level protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: level, Message: markdown.Unlinked(message)})
}

func (s *server) warnOnce(message string) {
	if _, repeated := s.warned.LoadOrStore(message, true); !repeated {
		s.show(protocol.MessageTypeWarning, message)
	}
}

func (s *server) logOnce(message string) {
	if _, repeated := s.warned.LoadOrStore(message, true); !repeated {
		s.log(protocol.MessageTypeWarning, message)
	}
}

// awaitPause waits until no document has changed for the length of the pause. It returns false if the session ends first.
func (s *server) awaitPause(pause time.Duration) bool {
	for edited := s.edited.Load(); edited != nil && time.Since(*edited) < pause; edited = s.edited.Load() {
		select {
		case <-time.After(pause - time.Since(*edited)):
		case <-s.ctx.Done():
			return false
		}
	}
	return true
}

// wake signals the goroutine that waits on a channel. Signals sent while it is busy are merged into one.
func wake(wanted chan<- struct{}) {
	select {
	case wanted <- struct{}{}:
	default:
	}
}

// tasks is a sync.WaitGroup that refuses new tasks once close has been called.
type tasks struct {
	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

func (t *tasks) begin() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closed {
		t.running.Add(1)
	}
	return !t.closed
}

func (t *tasks) done() { t.running.Done() }

func (t *tasks) close() {
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.running.Wait()
}
