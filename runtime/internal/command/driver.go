// Package command runs specs against commands. Each invariant is one run of the
// command, with no shell.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
)

type driver struct{}

// NewDriver returns the driver for `cli`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(_ context.Context, target backend.Target) (backend.Session, error) {
	name := target.Library.Name
	missing := &backend.MissingError{What: fmt.Sprintf("command %q", name), Where: "PATH", Advice: "Install it, or add its folder to PATH.", Family: "command"}
	candidates := []string{name}
	if filepath.IsAbs(name) {
		missing.Where = filepath.Dir(name)
	} else if filepath.Base(name) != name {
		candidates, missing.Where = nil, strings.Join(target.Bases(), ", ")
		for _, base := range target.Bases() {
			candidates = append(candidates, filepath.Join(base, name))
		}
	}
	if filepath.Base(name) != name {
		missing.Advice = "Build it, make it executable, or correct the path."
	}
	for _, candidate := range candidates {
		// A relative folder on PATH is the user's own choice, as in a shell.
		if path, err := exec.LookPath(candidate); err == nil || errors.Is(err, exec.ErrDot) {
			path, err = filepath.Abs(path)
			return &session{target, path}, err
		}
	}
	return nil, missing
}

type session struct {
	target backend.Target
	path   string
}

func (*session) Close() {}

func (*session) Symbols(context.Context, string) ([]backend.Symbol, error) {
	return nil, errors.New("a command has no list of public names")
}

var versionPatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|dev|post|a|b)\.?\d+\b)?`),
		regexp.MustCompile(`\b\d+\b`),
	}
})

// Version takes the first dotted number that `version_args` makes the command
// print, or failing that the first number.
func (s *session) Version(ctx context.Context) string {
	if len(s.target.Library.VersionArgs) == 0 {
		return ""
	}
	r := s.run(ctx, invocation{args: s.target.Library.VersionArgs, timeout: s.target.Timeout})
	if r.failure != nil || r.exit.Code != 0 {
		return "" // A usage message has numbers too.
	}
	for _, pattern := range versionPatterns() {
		if version := cmp.Or(string(pattern.Find(r.stdout.Bytes)), string(pattern.Find(r.stderr.Bytes))); version != "" {
			return version
		}
	}
	return ""
}

func (s *session) Run(ctx context.Context, invariants []*spec.Invariant, report func(int, backend.Verdict)) error {
	for i, inv := range invariants {
		r := s.run(ctx, invocationOf(inv, s.target.Timeout))
		if err := ctx.Err(); err != nil {
			return err
		}
		report(i, judge(inv, r))
	}
	return nil
}

// Ask answers with standard output as bytes, which the binding then reads, and
// for a rejection with the exit status.
func (s *session) Ask(ctx context.Context, calls []backend.Call, report func(int, backend.Answer)) error {
	for i, call := range calls {
		run := invocation{timeout: cmp.Or(call.Timeout, s.target.Timeout)}
		for _, arg := range call.Args {
			run.args = append(run.args, word(arg))
		}
		if call.Stdin != nil {
			run.stdin = []byte(word(call.Stdin))
		}
		r := s.run(ctx, run)
		if err := ctx.Err(); err != nil {
			return err
		}
		report(i, r.answer())
	}
	return nil
}

func (r *result) answer() backend.Answer {
	answer := backend.Answer{Duration: r.duration, Evidence: r.evidence()}
	switch {
	case r.failure != nil && !r.started:
		answer.Ending, answer.Message = backend.Unbound, r.failure.Error()
	case r.failure != nil:
		answer.Ending, answer.Message = backend.Crashed, r.failure.Error()
	case r.exit.Code != 0:
		answer.Ending, answer.Value, answer.Message = backend.Rejected, int64(r.exit.Code), r.exit.String()
		if line, _, _ := strings.Cut(strings.TrimSpace(string(r.stderr.Bytes)), "\n"); line != "" {
			answer.Message += ": " + backend.Brief(line)
		}
	case r.stdout.Overflowed:
		answer.Value, answer.Opaque = tooMuch, true
	default:
		answer.Value = value.Bytes(r.stdout.Bytes)
	}
	return answer
}

// word gives text and bytes as they are, and any other value as JSON.
func word(v value.Value) string {
	switch v := v.(type) {
	case string:
		return v
	case value.Bytes:
		return string(v)
	}
	return value.JSON(v)
}
