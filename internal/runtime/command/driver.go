// Package command runs specs against commands. Each invariant is one run of the
// command, with no shell.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/sandbox"
)

type driver struct{}

// NewDriver returns the driver for `cli`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(_ context.Context, target backend.Target) (backend.Session, error) {
	path, err := target.FindCommand(target.Library.Name)
	if err != nil {
		return nil, err
	}
	return &session{target: target, path: path, isInput: map[string]bool{}}, nil
}

type session struct {
	target backend.Target
	path   string
	// isInput has an entry for each file that the command's arguments have named. It is false if a run changed the
	// file, which makes it an output.
	isInput map[string]bool
}

func (*session) Close() {}

// Outline has nothing to tell of a command.
func (*session) Outline(context.Context, outline.Route) (*outline.Outline, error) { return nil, nil }

var wholeNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d+\b`) })

// Version runs the command with `version_args`. It returns the first dotted number printed, or else the first number.
func (s *session) Version(ctx context.Context) string {
	if len(s.target.Library.VersionArgs) == 0 {
		return ""
	}
	r := s.run(ctx, invocation{args: s.target.Library.VersionArgs, dir: s.target.WorkingDir(), timeout: s.target.Timeout})
	if r.failure != nil || r.exit.Code != 0 {
		return "" // The output is probably a usage message, whose numbers are no version.
	}
	printed := string(r.stdout.Bytes) + "\n" + string(r.stderr.Bytes)
	return cmp.Or(versions.Find(printed), wholeNumber().FindString(printed))
}

func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	return backend.RunEach(ctx, count, plans, report, func(p *plan.Plan) *plan.Observation { return s.carryOut(ctx, p) })
}

// carryOut runs one plan, with the helper `run`. Calling the library itself also runs the command, and returns its
// standard output or raises its exit status.
func (s *session) carryOut(ctx context.Context, p *plan.Plan) *plan.Observation {
	dir := s.target.WorkingDir()
	if p.Setup != nil {
		folder, remove, err := sandbox.New(s.target.Confinement, p.Setup)
		if err != nil {
			return &plan.Observation{Fault: plan.Faultf(plan.Unbound, "%v", err)}
		}
		defer remove()
		dir = folder
	}
	var runs []*result
	deadline := time.Now().Add(p.Timeout)
	run := func(args []any, kwargs *value.Map) (any, error) {
		if p.View == plan.Steps && slices.ContainsFunc(args, isList) {
			return nil, errors.New("`run` takes each argument by itself; write `run(*items)` for a list of them")
		}
		how := invocation{args: value.Strings(value.ListOf(args, func(arg any) string { return word(eval.See(arg).Value) })),
			dir: dir, env: p.Env, timeout: p.Timeout}
		if len(runs) > 0 {
			how.timeout = time.Until(deadline).Round(time.Millisecond)
		}
		if stdin := kwargs.Get("stdin"); stdin != nil {
			how.stdin = []byte(word(stdin))
		}
		last := s.run(ctx, how)
		runs, last.asText = append(runs, last), p.View == plan.Steps
		return last, last.failure
	}
	library := func(args []any, kwargs *value.Map) (any, error) {
		if _, err := run(args, kwargs); err != nil {
			return nil, err
		}
		return runs[len(runs)-1].output()
	}
	host := eval.Host{Function: func(string) (eval.Func, error) { return library, nil }, Helpers: map[string]eval.Func{"run": run}}
	host.MixesText, host.Context = true, ctx
	if p.Setup != nil {
		host.Path = sandbox.Finder(dir)
	}
	seen := host.Run(p)
	for _, r := range runs {
		if r.exit.Denial != nil {
			return &plan.Observation{Fault: backend.DeniedFault(r.exit.Denial), Call: r.commandLine()}
		}
	}
	for _, r := range runs {
		if !r.asText || r.failure != nil || r.exit.Code == 0 {
			continue
		}
		exit := &plan.Fault{Message: fmt.Sprintf("`%s` %s", r.commandLine(), r.exit), Status: int64(r.exit.Code)}
		if !r.statusRead {
			seen.Warnings = append(seen.Warnings, exit.Message+", and no step reads its `status`")
			runs = append(runs, r) // Make this the last run, so that its output is the one shown.
			break
		}
		seen.Exits = append(seen.Exits, exit)
		if !r.stderrRead {
			exit.Stderr = r.stderr.Bytes
		}
	}
	if len(runs) > 0 {
		seen.Call, seen.Output = runs[len(runs)-1].commandLine(), runs[len(runs)-1].printed()
	}
	return seen
}

func isList(arg any) bool {
	_, hasItems := value.Items(arg)
	return hasItems
}

// word converts a value to a command-line argument. Text and bytes pass unchanged, and anything else becomes JSON.
func word(v value.Value) string {
	switch v := v.(type) {
	case string:
		return v
	case value.Bytes:
		return string(v)
	}
	return value.JSON(v)
}
