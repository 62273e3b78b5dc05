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

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
)

type driver struct{}

// NewDriver returns the driver for `cli`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(_ context.Context, target backend.Target) (backend.Session, error) {
	name := target.Library.Name
	missing := &backend.MissingError{What: fmt.Sprintf("command %q", name), Where: "PATH",
		Advice: "Install it, or add its folder to PATH.", Family: "command"}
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
	r := s.run(ctx, invocation{args: s.target.Library.VersionArgs, dir: s.target.Dir, timeout: s.target.Timeout})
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

func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	return backend.RunEach(ctx, count, plans, report, func(p *plan.Plan) *plan.Observation { return s.carryOut(ctx, p) })
}

// carryOut gives a plan the helper `run`. Calling the library itself gives
// standard output, or raises the exit status.
func (s *session) carryOut(ctx context.Context, p *plan.Plan) *plan.Observation {
	dir := s.target.Dir
	if p.Setup != nil {
		folder, remove, err := sandbox.New(p.Setup)
		if err != nil {
			return &plan.Observation{Fault: plan.Faultf(plan.Unbound, "%v", err)}
		}
		defer remove()
		dir = folder
	}
	var last *result
	run := func(args []any, kwargs *value.Map) (any, error) {
		how := invocation{args: value.Strings(value.ListOf(args, word)), dir: dir, env: p.Env, timeout: p.Timeout}
		if stdin := kwargs.Get("stdin"); stdin != nil {
			how.stdin = []byte(word(stdin))
		}
		last = s.run(ctx, how)
		return last, last.failure
	}
	library := func(args []any, kwargs *value.Map) (any, error) {
		if _, err := run(args, kwargs); err != nil {
			return nil, err
		}
		return last.output()
	}
	seen := plan.Host{Function: func(string) (plan.Func, error) { return library, nil }, Helpers: map[string]plan.Func{"run": run}}.Run(p)
	if last != nil {
		seen.Call, seen.Output = last.commandLine(), last.printed()
	}
	return seen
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
