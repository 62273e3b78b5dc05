// Package jsonrpc runs specs against a program in any language, which is started once
// and answers JSON-RPC 2.0 on its standard input and output, one message a line.
package jsonrpc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/worker"
)

// buildTimeout is for a command such as `cargo run`, which may have to compile first.
const buildTimeout = 3 * time.Minute

type driver struct{}

// NewDriver returns the driver for `jsonrpc`.
func NewDriver() backend.Driver { return driver{} }

func (driver) Close() {}

func (driver) Open(ctx context.Context, target backend.Target) (backend.Session, error) {
	words := strings.Fields(target.Library.Name)
	program, err := target.FindCommand(words[0])
	if err != nil {
		return nil, err
	}
	args, patience := words[1:], target.LoadTimeout()
	if len(args) > 0 && args[0] == "run" {
		patience = max(patience, buildTimeout)
	}
	for i, arg := range args {
		args[i] = resolve(target, arg)
	}

	s := &session{what: fmt.Sprintf("command %q", target.Library.Name)}
	run := command{program: program, args: args, dir: target.WorkingDir(), env: target.Confinement.Environ()}
	if target.Confine && !target.Unconfined {
		if err := run.buildFirst(ctx, target); err != nil {
			return nil, fmt.Errorf("%s cannot be built: %w", s.what, err)
		}
	}
	s.Lines, s.Greeted = true, s.greeted
	s.Hello = s.request(call{method: "zsdl.version"}, patience)
	s.Start = func(_ context.Context, files worker.Files) (*process.Group, error) {
		cmd := exec.Command(run.program, run.args...)
		cmd.Dir, cmd.Env = run.dir, run.env
		cmd.Stdin, cmd.Stdout, cmd.Stderr = files.Requests, files.Replies, files.Output
		group, err := target.Confinement.Start(cmd)
		if err != nil {
			return nil, fmt.Errorf("%s cannot start: %w", s.what, err)
		}
		return group, nil
	}
	if target.Follow {
		s.files = programFiles(ctx, target.Dir, program, args)
	}
	if err := s.Ready(ctx); err != nil {
		return nil, backend.WithFiles(err, s.files)
	}
	return s, nil
}

// resolve finds an argument such as ./adapter.py beside the spec, if the working directory lacks it.
func resolve(target backend.Target, arg string) string {
	if !strings.HasPrefix(arg, "./") && !strings.HasPrefix(arg, "../") {
		return arg
	}
	for i, base := range target.Bases() {
		if _, err := os.Stat(filepath.Join(base, arg)); err == nil && i == 0 {
			break
		} else if err == nil {
			return filepath.Join(base, arg)
		}
	}
	return arg
}

type session struct {
	worker.Worker
	what, version string
	lastID        int64
	files         []string
}

// greeted takes any error for a version that is unknown.
func (s *session) greeted(reply worker.Reply) error {
	said, fault := read(reply, helloID)
	if fault != nil {
		return worker.LoadError(s.what, "zsdl.version()", reply, fault)
	}
	s.version = said.Text("result")
	return nil
}

func (s *session) Version(context.Context) string { return s.version }

func (s *session) Files() []string { return s.files }

func (*session) Symbols(context.Context, string) ([]backend.Symbol, error) {
	return nil, errors.New("a JSON-RPC program has no list of public names")
}

// Run sends plans ahead while each is a single call.
func (s *session) Run(ctx context.Context, count int, plans backend.Plans, report backend.Report) error {
	const batch = 2048
	for next := 0; next < count; {
		var calls []call
		for next+len(calls) < count && len(calls) < batch {
			c, isSingle := singleCall(plans(next + len(calls)))
			if !isSingle {
				break
			}
			calls = append(calls, c)
		}
		if calls == nil {
			seen, err := s.converse(ctx, plans(next))
			if err != nil {
				return err
			}
			if report(next, seen) {
				s.Close()
			} else {
				next++
			}
			continue
		}
		if err := s.sendAhead(ctx, next, calls, plans, report); err != nil {
			return err
		}
		next += len(calls)
	}
	return nil
}

func (s *session) sendAhead(ctx context.Context, first int, calls []call, plans backend.Plans, report backend.Report) error {
	ids := make([]int64, len(calls))
	return s.Do(ctx, len(calls), func(i int) worker.Request {
		request := s.request(calls[i], plans(first+i).Timeout)
		ids[i] = s.lastID
		return request
	}, func(i int, reply worker.Reply) worker.Next {
		result, fault := resultOf(reply, ids[i])
		seen := host(func(call) (any, *plan.Fault) { return result, fault }).Run(plans(first + i))
		seen.Duration, seen.Fresh = reply.Duration, reply.Fresh
		then := after(reply, fault, seen)
		if report(first+i, seen) {
			return worker.RetryFresh
		}
		return then
	})
}

// converse carries out a plan whose calls may depend on each other.
func (s *session) converse(ctx context.Context, p *plan.Plan) (_ *plan.Observation, err error) {
	start, isFirst := time.Now(), true
	noted := plan.Observation{Fresh: true}
	seen := host(func(c call) (result any, fault *plan.Fault) {
		left := p.Timeout - noted.Duration.Truncate(time.Millisecond)
		err = s.Do(ctx, 1, func(int) worker.Request { return s.request(c, left) }, func(_ int, reply worker.Reply) worker.Next {
			noted.Duration += reply.Duration
			noted.Fresh, isFirst = noted.Fresh && (reply.Fresh || !isFirst), false
			result, fault = resultOf(reply, s.lastID)
			return after(reply, fault, &noted)
		})
		if err != nil {
			return nil, plan.Faultf(plan.Crashed, "%v", err)
		}
		return result, fault
	}).Run(p)
	seen.Duration, seen.Fresh, seen.Output = time.Since(start), noted.Fresh, noted.Output
	return seen, err
}

// after trusts no process that has crashed. Standard error is shown only then, since it cannot be told apart by call.
func after(reply worker.Reply, fault *plan.Fault, seen *plan.Observation) worker.Next {
	if fault == nil || fault.Cause != plan.Crashed && fault.Cause != plan.Denied {
		return worker.Continue
	}
	seen.Output = reply.Output()
	return worker.Restart
}
