package solve

import (
	"bufio"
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

// Z3 gives up after a fixed amount of work, so that its answers repeat. The
// time-out is for the steps that it does not count.
const (
	z3Work      = 6_000_000
	z3Timeout   = 20 * time.Second
	z3MemoryMiB = 2048
	z3Done      = "done"
)

// Z3 is a solver process, started when it is first needed and again after a
// failure. One goroutine uses it at a time.
type Z3 struct {
	// Path is the program. If it is "", every answer is Unknown.
	Path string
	// Emit, if set, is given each script.
	Emit func(script string)

	process *process.Group
	stdin   io.WriteCloser
	stdout  *bufio.Reader
}

// Solve decides a problem. An error says why Z3 itself failed.
func (z *Z3) Solve(ctx context.Context, q *Problem) ([]Change, Status, error) {
	for _, script := range q.Scripts() {
		if z.Emit != nil {
			z.Emit(script)
		}
		if z.Path == "" {
			break
		}
		if changes, status, err := z.decide(ctx, q, script); status != Unknown || err != nil {
			return changes, status, err
		}
	}
	return nil, Unknown, nil
}

func (z *Z3) decide(ctx context.Context, q *Problem, script string) ([]Change, Status, error) {
	names := make([]string, len(q.vars))
	for i, v := range q.vars {
		names[i] = name(v.Var)
	}
	reply, err := z.ask(ctx, fmt.Sprintf("(reset)\n(set-option :rlimit %d)\n%s(get-value (%s))\n", z3Work, script, strings.Join(names, " ")))
	if err != nil {
		return nil, Unknown, fmt.Errorf("%s failed: %w", z.Path, err)
	}
	// Only the first line counts: Z3 goes on after an error in a script.
	verdict, model, _ := strings.Cut(reply, "\n")
	switch verdict = strings.TrimSpace(verdict); {
	case verdict == "unsat":
		return nil, Unsat, nil
	case verdict == "sat":
		if values, ok := readModel(model, len(q.vars)); ok {
			return q.changes(values), Sat, nil
		}
	case verdict != "unknown" && !strings.Contains(verdict, "resource limit") && !strings.Contains(verdict, "canceled"):
		return nil, Unknown, fmt.Errorf("%s answered %q", z.Path, verdict)
	}
	return nil, Unknown, nil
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
