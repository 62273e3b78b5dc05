package runtime_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// inspect is a user of `node inspect`. A dialogue has pairs: a text to wait for, and the line to type then.
func inspect(ctx context.Context, at runtime.Endpoint, dialogue ...string) error {
	cmd := exec.CommandContext(ctx, "node", "inspect", fmt.Sprintf("%s:%d", at.Host, at.Port))
	keys, _ := cmd.StdinPipe()
	screen, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	lines, shown := bufio.NewScanner(screen), ""
	for len(dialogue) > 0 && lines.Scan() {
		shown += lines.Text() + "\n"
		if strings.Contains(lines.Text(), dialogue[0]) {
			_, _ = io.WriteString(keys, dialogue[1]+"\n")
			dialogue = dialogue[2:]
		}
	}
	_ = cmd.Wait()
	if len(dialogue) > 0 {
		return fmt.Errorf("%q was never shown in:\n%s", dialogue[0], shown)
	}
	return nil
}

func TestNodeWaitsForAnInspector(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"m.js": "exports.twice = (n) => {\n  debugger;\n  return 2 * n;\n};\n"})
	job := jobOf(dir,
		"backend: node(./m.js)\ninvariant a:\n  timeout: 0.001\n  steps: |\n    if twice(21) == 42:\n      assert twice.length == 2\n")
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ended := make(chan error, 1)
	debugger := &runtime.Debugger{Terminal: new(runtime.Terminal), OnListen: func(at runtime.Endpoint) {
		go func() {
			ended <- inspect(ctx, at, "break in <steps>", "cont", "m.js:2", "exec n + 1000", "1021", ".exit")
		}()
	}}
	ran, err := runtime.Run(ctx, []runtime.Job{job}, runtime.Options{Debugger: debugger})
	if err != nil || ran[0].Err != nil {
		t.Fatal(err, ran)
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
	if result := ran[0].Results[0]; result.Message != "expected 2, got 1" || result.Evidence.Step != "assert twice.length == 2" {
		t.Errorf("got %q at %q", result.Message, result.Evidence.Step)
	}
}

// Debugged code has other lines than the usual code, and faults are told apart by their lines.
func TestDebuggingChangesNoVerdict(t *testing.T) {
	t.Parallel()
	var jobs []runtime.Job
	for _, job := range append(unpack(t, "testdata/steps.txtar"), unpack(t, "testdata/python_kinds.txtar")...) {
		job.Invariants = slices.DeleteFunc(slices.Clone(job.Spec.Invariants), func(inv *spec.Invariant) bool {
			return strings.Contains(inv.Description, "timed out")
		})
		if runtime.CanDebug(job.Spec.Library) {
			jobs = append(jobs, job)
		}
	}
	// With no input, pdb leaves at once. So does this user of Node's inspector, at its first pause.
	debugger := &runtime.Debugger{Terminal: new(runtime.Terminal), OnListen: func(at runtime.Endpoint) {
		go func() { _ = inspect(t.Context(), at, "break in", ".exit") }()
	}}
	checkAccounts(t, runAll(t, runtime.Options{Debugger: debugger}, jobs...))
}
