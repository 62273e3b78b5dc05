package runtime

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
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
)

// Symbol is one public name of a library.
type Symbol struct {
	Name string
	// Kind is "function", "class", "module" or "value".
	Kind      string
	Signature string
	Doc       string
}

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
	route := outline.Route(strings.FieldsFunc(path, func(r rune) bool { return r == '.' }))
	found, err := s.inner.Outline(ctx, route)
	if found != nil && found.Kind == outline.Class {
		found, err = s.inner.Outline(ctx, route.Then(outline.Result))
	}
	if found == nil {
		return nil, cmp.Or(err, fmt.Errorf("the library lists no names under %q", path))
	}
	kinds := map[string]string{outline.Exception: outline.Class, outline.Property: outline.Value}
	symbols := make([]Symbol, len(found.Members))
	for i, member := range found.Members {
		symbols[i] = Symbol{member.Name, cmp.Or(kinds[member.Kind], member.Kind), member.Signature(), member.Doc}
		if symbols[i].Kind == outline.Value {
			symbols[i].Doc = ""
		}
	}
	slices.SortFunc(symbols, func(a, b Symbol) int { return strings.Compare(a.Name, b.Name) })
	return symbols, err
}

// Close ends every process of the session.
func (s *Session) Close() { s.inner.Close() }
