package runtime

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/corpus/outcome"
	"github.com/zsdl-lang/zsdl/internal/kinds"
	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/node"
)

const defaultTimeout = 10 * time.Second

// Session is a loaded library that stays warm between questions. One goroutine
// uses it at a time.
type Session struct {
	target  backend.Target
	library backend.Session
	drivers *drivers
}

// Symbol is one public name of a library.
type Symbol = backend.Symbol

// Open loads the library of a job, which runs that library's code. The error is
// a *MissingError if it is not installed. The caller must Close the session.
func Open(ctx context.Context, job Job, opts Options) (*Session, error) {
	target, err := targetOf(job, opts)
	if err != nil {
		return nil, err
	}
	s := &Session{target: target, drivers: newDrivers()}
	if err := s.load(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Version returns the library's version, or "" if it is unknown.
func (s *Session) Version(ctx context.Context) string { return s.library.Version(ctx) }

// Symbols lists the public names under a dotted path; "" is the library itself.
func (s *Session) Symbols(ctx context.Context, path string) ([]Symbol, error) {
	return s.library.Symbols(ctx, path)
}

// Close ends every process of the session.
func (s *Session) Close() {
	s.unload()
	s.drivers.close()
}

// load starts from a process that has run nothing.
func (s *Session) load(ctx context.Context) error {
	s.unload()
	library, err := s.drivers.open(ctx, s.target)
	if err == nil {
		s.library = library
	}
	return err
}

func (s *Session) unload() {
	if s.library != nil {
		s.library.Close()
	}
}

// runner says which part of the runtime checks an invariant.
type runner uint8

const (
	byLibrary runner = iota
	byNodeCommand
	byOutcome
)

func (s *Session) runnerFor(inv *spec.Invariant) runner {
	if inv.KindName == outcome.KindName {
		return byOutcome
	}
	if inv.Kind.On == kinds.Command && s.target.Library.Backend != kinds.CLI {
		return byNodeCommand
	}
	return byLibrary
}

// run checks valid invariants that share a runner.
func (s *Session) run(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	switch s.runnerFor(invariants[0]) {
	case byNodeCommand:
		return s.runNodeCommands(ctx, invariants, report)
	case byOutcome:
		return s.runOutcomes(ctx, invariants, report)
	default:
		return s.library.Run(ctx, invariants, report)
	}
}

func (s *Session) runNodeCommands(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	executable, err := node.Executable(s.target.Environment)
	if err != nil {
		return err
	}
	target := s.target
	target.Library = spec.Library{Backend: kinds.CLI, Name: executable}
	command, err := s.drivers.open(ctx, target)
	if err != nil {
		return err
	}
	defer command.Close()
	return command.Run(ctx, invariants, report)
}

func targetOf(job Job, opts Options) (backend.Target, error) {
	target := backend.Target{Spec: job.Spec, Environment: job.Environment, Timeout: cmp.Or(max(opts.Timeout, 0), defaultTimeout)}
	if len(job.Spec.Problems) > 0 {
		return target, fmt.Errorf("the header has an error: %s", job.Spec.Problems[0].Message)
	}
	var err error
	if target.Library, err = libraryOf(job); err != nil {
		return target, err
	}
	if target.Dir, err = filepath.Abs(target.Dir); err == nil {
		_, err = os.Stat(target.Dir)
	}
	if err != nil {
		return target, fmt.Errorf("cannot use the working directory: %w", err)
	}
	target.Root, err = filepath.Abs(cmp.Or(target.Root, target.Dir))
	return target, err
}

func libraryOf(job Job) (spec.Library, error) {
	if job.Implementation == "" {
		return job.Spec.Library, nil
	}
	var labels []string
	for _, library := range job.Spec.Implementations {
		if library.Label == job.Implementation {
			return library, nil
		}
		labels = append(labels, library.Label)
	}
	return spec.Library{}, fmt.Errorf("the spec has no implementation %q; it has %s", job.Implementation, cmp.Or(strings.Join(labels, ", "), "none"))
}
