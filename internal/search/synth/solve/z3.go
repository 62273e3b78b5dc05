package solve

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

// Z3 gives up after a set amount of work by its own count, so that its answers
// repeat under any load. A solver that is silent for z3Timeout has failed.
const (
	z3Timeout   = 5 * time.Minute
	z3MemoryMiB = 2048
	z3Done      = "done"
	// workPerByte is what reading a script costs, which Z3 does not count.
	workPerByte = 4
)

// Z3 is a solver process, started when it is first needed and again after a
// failure. One goroutine uses it at a time.
type Z3 struct {
	// Path is the program. If it is "", every answer is Unknown.
	Path string
	// Emit, if set, is given each script.
	Emit func(script string)
	// Work adds up what the queries have cost, in the units of their limits.
	Work int

	process *process.Group
	stdin   io.WriteCloser
	stdout  *bufio.Reader
}

// Solve decides a problem. An error says why Z3 itself failed.
func (z *Z3) Solve(ctx context.Context, q *Problem, limit int) ([]Change, Status, error) {
	for _, script := range q.Scripts() {
		if z.Emit != nil {
			z.Emit(script)
		}
		if z.Path == "" {
			break
		}
		changes, status, err := z.decide(ctx, q, script, limit)
		if status != Unknown || err != nil {
			return changes, status, err
		}
	}
	return nil, Unknown, nil
}

func (z *Z3) decide(ctx context.Context, q *Problem, script string, limit int) ([]Change, Status, error) {
	names := make([]string, len(q.vars))
	for i, v := range q.vars {
		names[i] = name(v.Var)
	}
	model, status, err := z.Check(ctx, script, names, limit)
	if status != Sat {
		return nil, status, err
	}
	if values, ok := readModel(model, len(q.vars)); ok {
		return q.changes(values), Sat, nil
	}
	return nil, Unknown, nil
}

// Check runs a script within a limit of work. If it is satisfiable, model gives the names their values.
func (z *Z3) Check(ctx context.Context, script string, names []string, limit int) (model string, status Status, err error) {
	if len(script)*workPerByte > limit {
		return "", Unknown, nil
	}
	const count = "(get-info :rlimit)\n"
	reply, err := z.ask(ctx, fmt.Sprintf("(reset)\n(set-option :rlimit %d)\n%s%s%[2]s(get-value (%[4]s))\n",
		limit, count, script, cmp.Or(strings.Join(names, " "), "true")))
	if ctx.Err() != nil {
		return "", Unknown, nil
	} else if err != nil {
		return "", Unknown, fmt.Errorf("%s failed: %w", z.Path, err)
	}
	// Only the line after the first count is the verdict: Z3 goes on after an error in a script.
	lines := append(strings.SplitN(reply, "\n", 4), "", "", "")
	if !strings.HasPrefix(lines[0], "(:rlimit") {
		return "", Unknown, fmt.Errorf("%s answered %q", z.Path, strings.TrimSpace(lines[0]))
	}
	var before, after int
	_, _ = fmt.Sscanf(lines[0]+lines[2], "(:rlimit %d)(:rlimit %d)", &before, &after)
	z.Work += len(script) * workPerByte
	switch verdict := strings.TrimSpace(lines[1]); {
	case verdict == "unsat" || verdict == "sat":
		z.Work += min(max(after-before, 0), limit)
		return lines[3], map[string]Status{"sat": Sat, "unsat": Unsat}[verdict], nil
	case verdict != "unknown" && !strings.Contains(verdict, "resource limit") && !strings.Contains(verdict, "canceled"):
		return "", Unknown, fmt.Errorf("%s answered %q", z.Path, verdict)
	}
	z.Work += limit
	return "", Unknown, nil
}

func (z *Z3) start() (err error) {
	command := exec.Command(z.Path, "-in", fmt.Sprintf("-memory:%d", z3MemoryMiB))
	if z.stdin, err = command.StdinPipe(); err != nil {
		return err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	z.stdout = bufio.NewReader(stdout)
	z.process, err = process.Start(command)
	return err
}

func (z *Z3) ask(ctx context.Context, commands string) (string, error) {
	if z.process == nil {
		if err := z.start(); err != nil {
			return "", err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, z3Timeout, fmt.Errorf("no answer in %v", z3Timeout))
	defer cancel()
	var exchange sync.WaitGroup
	var reply string
	var err error
	answered := make(chan struct{})
	stdin, stdout := z.stdin, z.stdout
	// A failed write shows as a missing reply.
	exchange.Go(func() { _, _ = fmt.Fprintf(stdin, "%s(echo %q)\n", commands, z3Done) })
	exchange.Go(func() { reply, err = readReply(stdout); close(answered) })
	defer exchange.Wait()
	select {
	case <-ctx.Done():
		z.Close()
		return "", context.Cause(ctx)
	case <-answered:
	}
	if err != nil {
		z.Close()
	}
	return reply, err
}

func readReply(stdout *bufio.Reader) (string, error) {
	var reply strings.Builder
	for {
		line, err := stdout.ReadString('\n')
		if err != nil {
			return "", errors.New("it ended without an answer")
		}
		if strings.Trim(line, "\"\r\n") == z3Done {
			return reply.String(), nil
		}
		reply.WriteString(line)
	}
}

var (
	modelEntry = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\(arg[0-9_]+\s+(\(-\s+|#x|#b)?([0-9a-f]+)\)`)
	})
	radixes = map[string]int{"#x": 16, "#b": 2}
)

// readModel reads the values of get-value, which are in the order asked for.
func readModel(model string, count int) (values []starlark.Int, ok bool) {
	for _, match := range modelEntry().FindAllStringSubmatch(model, -1) {
		prefix, digits := match[1], match[2]
		radix, isBits := radixes[prefix]
		if !isBits {
			radix = 10
		}
		n, ok := new(big.Int).SetString(digits, radix)
		if !ok {
			return nil, false
		}
		width := len(digits) * (big.NewInt(int64(radix)).BitLen() - 1)
		if isBits && n.BitLen() == width {
			n.Sub(n, powerOfTwo(width))
		} else if !isBits && prefix != "" {
			n.Neg(n)
		}
		values = append(values, starlark.MakeBigInt(n))
	}
	return values, len(values) == count
}

// Close ends the process, if one is running.
func (z *Z3) Close() {
	if z.process != nil {
		// It holds nothing worth saving, and may be deep in a query.
		z.process.Kill()
		z.process = nil
	}
}
