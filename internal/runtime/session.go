package runtime

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
	"github.com/zsdl-lang/zsdl/internal/runtime/node"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

const defaultTimeout = 10 * time.Second

// Session is a loaded library that stays warm between questions. One goroutine
// uses it at a time.
type Session struct {
	target  backend.Target
	library backend.Session
	drivers *drivers
	// isPooled is set if the drivers belong to a Pool, so that Close must leave them open.
	isPooled bool
	planner  planner.Planner
	// repeated counts the failures that repeatFresh has rerun.
	repeated int
	// conditions evaluates `skip_if` for Try. It is kept so that the library's version is read only once.
	conditions *conditions
	// files collects the files that the session's finished processes had loaded.
	files map[string]bool
	// trials tracks the folder in which a confined session runs trials.
	trials trialFolder
}

func newSession(target backend.Target, available *drivers) *Session {
	return &Session{target: target, drivers: available, planner: planner.Planner{Target: target}, files: map[string]bool{}}
}

// Open loads the library of a job, which runs that library's code. The error is
// a *MissingError if it is not installed. The caller must Close the session.
func Open(ctx context.Context, job Job, opts Options) (*Session, error) {
	pool := NewPool()
	s, err := pool.Open(ctx, job, opts)
	if err != nil {
		pool.Close()
		return nil, err
	}
	s.isPooled = false
	return s, nil
}

// Version returns the library's version, or "" if it is unknown.
func (s *Session) Version(ctx context.Context) string { return s.library.Version(ctx) }

// Close ends every process of the session.
func (s *Session) Close() {
	s.unload()
	if !s.isPooled {
		s.drivers.close()
	}
}

// load loads the library in a new process, and ends the previous one.
func (s *Session) load(ctx context.Context) error {
	s.unload()
	library, err := s.open(ctx, s.target)
	if err == nil {
		s.library = library
	}
	s.noteFiles(backend.FilesOf(err))
	return err
}

func (s *Session) unload() {
	if s.library != nil {
		s.noteFiles(s.library.Files())
		s.library.Close()
	}
}

func (s *Session) noteFiles(paths []string) {
	for i := 0; s.target.Follow && i < len(paths); i++ {
		s.files[paths[i]] = true
	}
}

// run checks a batch of valid invariants that all use the same driver.
func (s *Session) run(ctx context.Context, invariants []*spec.Invariant, report func(int, Result)) error {
	library, err := s.libraryFor(ctx, invariants[0])
	if err != nil {
		return err
	}
	if library != s.library {
		defer func() { s.noteFiles(library.Files()) }()
	}
	planOne := func(i int) *judge.Check { return s.planner.Invariant(invariants[i]) }
	// firstFailure is the message of the invariant that is being retried in a new process, or "".
	var firstFailure string
	return carryOut(ctx, library, len(invariants), planOne, func(i int, check *judge.Check, seen *plan.Observation) bool {
		verdict := check.Judge(seen)
		if verdict.Passed && firstFailure != "" {
			check.Doubt("it passes only in a new process, and after the invariants before it: %s; see what they leave behind", firstFailure)
			verdict = check.Judge(seen)
		}
		if check.Confirm && !verdict.Passed && !seen.Fresh && !s.isDebugged() {
			firstFailure = verdict.Message
			return true
		}
		firstFailure = ""
		report(i, s.withOutput(resultOf(verdict, seen.Duration), seen))
		return false
	})
}

// withOutput implements Options.KeepOutput.
func (s *Session) withOutput(result Result, seen *plan.Observation) Result {
	if s.target.KeepOutput && result.Status == Pass && seen.Output != "" {
		result.Evidence = cmp.Or(result.Evidence, &Evidence{})
		result.Evidence.Output = seen.Output
	}
	return result
}

const maxReruns = 8

// repeatFresh reruns a failure in a new process. If it passes there, the message gains a hint that an earlier invariant
// left state behind. Reruns cost time, so only the first few quick failures get one.
func (s *Session) repeatFresh(ctx context.Context, result *Result, seen *plan.Observation, passes func(*Session) bool) {
	if result.Status != Fail || seen.Fresh || s.repeated == maxReruns || seen.Duration > time.Second ||
		s.target.Library.Backend.StartsOnce || s.isDebugged() {
		return
	}
	s.repeated++
	fresh := newSession(s.target, s.drivers)
	defer fresh.unload()
	if fresh.load(ctx) == nil && passes(fresh) {
		result.Message += "; " + leftBehind
		if result.Evidence != nil && result.Evidence.Mismatch != nil {
			result.Evidence.Mismatch.Field = ""
		}
	}
}

// libraryFor returns the library on which to run an invariant. That is the session's own, except that a command kind in
// a Node spec runs the node executable.
func (s *Session) libraryFor(ctx context.Context, inv *spec.Invariant) (backend.Session, error) {
	if s.planner.Driver(inv) == s.target.Library.Backend.Driver {
		return s.library, nil
	}
	executable, err := node.Executable(s.target.Environment)
	if err != nil {
		return nil, err
	}
	target := s.target
	target.Library = spec.Library{Backend: kinds.CLI, Name: executable}
	return s.open(ctx, target)
}

// carryOut runs count checks. Each is planned only when the library asks for it and dropped once it is judged, so that
// a long batch needs little memory.
func carryOut(
	ctx context.Context, library backend.Session, count int, planOne func(int) *judge.Check,
	judgeOne func(int, *judge.Check, *plan.Observation) (again bool),
) error {
	checks := make([]*judge.Check, count)
	return library.Run(ctx, count, func(i int) *plan.Plan {
		if checks[i] == nil {
			checks[i] = planOne(i)
		}
		return &checks[i].Plan
	}, func(i int, seen *plan.Observation) bool {
		check := checks[i]
		checks[i] = nil
		return judgeOne(i, check, seen)
	})
}

func targetOf(job Job, opts Options) (backend.Target, error) {
	target := backend.Target{Spec: job.Spec, Environment: job.Environment, Seed: opts.Seed, Follow: opts.Follow,
		Confine: opts.Confine || opts.Elsewhere, Elsewhere: opts.Elsewhere, KeepOutput: opts.KeepOutput, Debugger: opts.Debugger,
		Timeout: cmp.Or(max(opts.Timeout, 0), defaultTimeout)}
	if len(job.Spec.Problems) > 0 {
		return target, fmt.Errorf("the header has an error: %s", job.Spec.Problems[0].Message)
	}
	library, isKnown := spec.LibraryOf(job.Spec, job.Implementation)
	if !isKnown {
		labels := cmp.Or(strings.Join(spec.Labels(job.Spec), ", "), "none")
		return target, fmt.Errorf("the spec has no implementation %q; it has %s", job.Implementation, labels)
	}
	target.Library = library
	if opts.Debugger != nil && !CanDebug(target.Library) {
		return target, fmt.Errorf("only Python and Node libraries can be debugged, and this is %s", target.Library)
	}
	var err error
	if target.Dir, err = filepath.Abs(target.Dir); err == nil {
		_, err = os.Stat(target.Dir)
	}
	if err != nil {
		return target, fmt.Errorf("cannot use the working directory: %w", err)
	}
	target.Root, err = filepath.Abs(cmp.Or(target.Root, target.Dir))
	return target, err
}
