package runtime

import (
	"context"

	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Session is a loaded library that stays warm between questions. One goroutine uses it at a time.
type Session struct{ inner *runtime.Session }

type (
	// Question is a call of one of the spec's functions.
	Question = runtime.Question
	// Answer is the result of a Question.
	Answer = runtime.Answer
	// Ending is how a call ended.
	Ending = runtime.Ending
	// Symbol is one public name of a library.
	Symbol = runtime.Symbol
)

// The values of Answer.Ending.
const (
	Returned = runtime.Returned
	// Rejected is an exception or a non-zero exit status.
	Rejected = runtime.Rejected
	// Crashed means that the process was killed by a signal, timed out or exited.
	Crashed = runtime.Crashed
	// Unbound means that the function does not exist or cannot take the arguments.
	Unbound = runtime.Unbound
	// Denied is a call that Options.Confine stopped.
	Denied = runtime.Denied
)

// Open loads the library of a job, which runs that library's code. The error is
// a *MissingError if it is not installed. The caller must Close the session.
func Open(ctx context.Context, job Job, opts Options) (*Session, error) {
	inner, err := runtime.Open(ctx, job.inner(), opts.inner())
	if err != nil {
		return nil, err
	}
	return &Session{inner}, nil
}

// Ask makes the calls through the library's bindings. A crash is reported as an Answer. An error means that an argument
// is not data, or that the session cannot continue.
func (s *Session) Ask(ctx context.Context, questions []Question) ([]Answer, error) {
	return s.inner.Ask(ctx, questions)
}

// Version returns the library's version, or "" if it is unknown.
func (s *Session) Version(ctx context.Context) string { return s.inner.Version(ctx) }

// Symbols lists the public names under a dotted path; "" is the library itself.
func (s *Session) Symbols(ctx context.Context, path string) ([]Symbol, error) {
	return s.inner.Symbols(ctx, path)
}

// Close ends every process of the session.
func (s *Session) Close() { s.inner.Close() }
