package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/zsdl-lang/zsdl/internal/spec"
	"github.com/zsdl-lang/zsdl/internal/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/backend"
	"github.com/zsdl-lang/zsdl/runtime/internal/process"
	"github.com/zsdl-lang/zsdl/runtime/internal/sandbox"
)

// maxOutput is how much of each stream is kept; tooMuch says so.
const (
	maxOutput = 16 << 20
	tooMuch   = "more than 16 MiB of output"
)

// invocation is one run of the command.
type invocation struct {
	args  []string
	stdin []byte
	// env holds nil for a variable to unset.
	env *value.Map
	// setup is nil for a run outside a sandbox.
	setup   value.List
	timeout time.Duration
}

func invocationOf(inv *spec.Invariant, timeout time.Duration) invocation {
	run := invocation{
		stdin:   append([]byte(inv.Text("stdin")), inv.Base64("stdin_b64")...),
		env:     inv.Map("env"),
		setup:   inv.List("setup"),
		timeout: inv.Timeout(timeout),
	}
	for _, arg := range inv.List("args") {
		run.args = append(run.args, word(arg))
	}
	return run
}

// result is what came of an invocation.
type result struct {
	invocation
	name           string
	stdout, stderr process.Head
	exit           process.Exit
	duration       time.Duration
	// failure is set unless the command ran to an exit of its own.
	failure error
	started bool
}

func (s *session) run(ctx context.Context, run invocation) *result {
	r := &result{invocation: run, name: s.target.Library.Name, stdout: process.Head{Limit: maxOutput}, stderr: process.Head{Limit: maxOutput}}
	if slices.ContainsFunc(run.args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		r.failure = errors.New("a command's argument cannot hold a zero byte")
		return r
	}
	cmd := exec.Command(s.path, run.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.target.Dir, &r.stdout, &r.stderr
	if run.setup != nil {
		var remove func()
		if cmd.Dir, remove, r.failure = sandbox.New(run.setup); r.failure != nil {
			return r
		}
		defer remove()
	}
	cmd.Env = withVariables(cmd.Environ(), run.env)
	if len(run.stdin) > 0 {
		cmd.Stdin = bytes.NewReader(run.stdin)
	}

	start := time.Now()
	exit, err := process.Run(ctx, cmd, run.timeout)
	r.duration, r.started = time.Since(start), cmd.Process != nil
	switch {
	case errors.Is(err, process.ErrTimeout):
		r.failure = fmt.Errorf("timed out after %s", run.timeout)
	case err != nil:
		r.failure = fmt.Errorf("cannot run %s: %w", r.name, err)
	case exit.Signal != "":
		r.exit, r.failure = exit, fmt.Errorf("%s %s", r.name, exit)
	default:
		r.exit = exit
	}
	return r
}

func withVariables(environment []string, changes *value.Map) []string {
	for name, v := range changes.All() {
		environment = slices.DeleteFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		if v != nil {
			environment = append(environment, name+"="+word(v))
		}
	}
	return environment
}

func (r *result) evidence() *backend.Evidence {
	var output process.Tail
	_, _ = output.Write(r.stdout.Bytes)
	_, _ = output.Write(r.stderr.Bytes)
	return &backend.Evidence{Call: r.commandLine(), Output: output.String(), Signal: r.exit.Signal}
}
