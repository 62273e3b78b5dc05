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

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// maxOutput is how much of each stream is kept. backend.TooMuch quotes this figure.
const maxOutput = 16 << 20

// invocation is one run of the command.
type invocation struct {
	args  []string
	stdin []byte
	// env holds the variables to set. A nil value unsets one.
	env     *value.Map
	dir     string
	timeout time.Duration
}

// result is the outcome of an invocation.
type result struct {
	invocation
	name           string
	stdout, stderr process.Head
	exit           process.Exit
	// failure is set if the command did not start, or did not exit by itself.
	failure error
	// asText makes output that is valid UTF-8 read as a string. statusRead and stderrRead record what the steps looked
	// at.
	asText, statusRead, stderrRead bool
}

func (s *session) run(ctx context.Context, run invocation) *result {
	r := &result{invocation: run, name: s.target.Library.Name, stdout: process.Head{Limit: maxOutput}, stderr: process.Head{Limit: maxOutput}}
	if slices.ContainsFunc(run.args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		r.failure = errors.New("a command's argument cannot hold a zero byte")
		return r
	}
	if s.target.Follow {
		defer s.noteInputs(run, backend.NamedFiles(run.dir, run.args))
	}
	cmd := exec.Command(s.path, run.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = run.dir, &r.stdout, &r.stderr
	cmd.Env = s.target.Confinement.Environ()
	cmd.Env = withVariables(cmd.Environ(), run.env)
	if len(run.stdin) > 0 {
		cmd.Stdin = bytes.NewReader(run.stdin)
	}

	exit, err := s.target.Confinement.Run(ctx, cmd, run.timeout)
	switch {
	case exit.Denial != nil:
		r.exit, r.failure = exit, backend.DeniedFault(exit.Denial)
	case errors.Is(err, process.ErrTimeout):
		r.failure = plan.Faultf(plan.Crashed, "timed out after %s", run.timeout)
	case err != nil:
		r.failure = fmt.Errorf("cannot run %s: %w", r.name, err)
	case exit.Signal != "":
		r.exit, r.failure = exit, &plan.Fault{Cause: plan.Crashed, Message: r.name + " " + exit.String(), Signal: exit.Signal}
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

// stream is what a command wrote to one of its outputs.
type stream process.Head

func (s stream) See() plan.Seen {
	return plan.Seen{Value: value.Bytes(s.Bytes), Truncated: s.Overflowed}
}

func (stream) Get(name string) (any, error) {
	return nil, fmt.Errorf("output has no attribute `%s`", name)
}

func (r *result) See() plan.Seen {
	return plan.Seen{Value: "a run that " + r.exit.String(), Opaque: true}
}

func (r *result) Get(name string) (any, error) {
	switch name {
	case "status":
		r.statusRead = true
		return int64(r.exit.Code), nil
	case "stdout":
		return r.stream(r.stdout)
	case "stderr":
		r.stderrRead = true
		return r.stream(r.stderr)
	}
	return nil, phrase.Unknown("attribute of a run", name, []string{"status", "stdout", "stderr"})
}

func (r *result) stream(head process.Head) (any, error) {
	switch {
	case !r.asText:
		return stream(head), nil
	case head.Overflowed:
		return nil, errors.New("the command wrote " + backend.TooMuch)
	}
	return value.AsText(value.Bytes(head.Bytes)), nil
}

// output returns standard output, or a fault for a status other than 0.
func (r *result) output() (any, error) {
	if r.exit.Code == 0 {
		return r.stream(r.stdout)
	}
	r.statusRead = true
	fault := &plan.Fault{Cause: plan.Raised, Message: r.exit.String(), Status: int64(r.exit.Code), Stderr: r.stderr.Bytes}
	line, _, _ := strings.Cut(strings.TrimSpace(string(r.stderr.Bytes)), "\n")
	if line != "" {
		fault.Message += ": " + phrase.Brief(line)
	}
	return nil, fault
}

func (r *result) printed() string {
	var output process.Tail
	_, _ = output.Write(r.stdout.Bytes)
	_, _ = output.Write(r.stderr.Bytes)
	return output.String()
}
