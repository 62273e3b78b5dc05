package runtime_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Each target leaves a file for every process that it starts, named by its id.
var unrulyTargets = map[string]string{
	"pids/.keep": "",
	"tmp/.keep":  "",
	"unruly.py": `import os, signal, subprocess, time
def note(pid): open(f"pids/{pid}", "w").close()
def spread(hang):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note(subprocess.Popen(["sleep", "600"]).pid)
    note(subprocess.Popen(["/bin/sleep", "600"], start_new_session=True, env={}).pid)
    if os.fork() == 0:
        os.setsid()
        if daemon := os.fork():
            note(daemon)
            os._exit(0)
        time.sleep(600)
    os.wait()
    note(os.getpid())
    while hang: pass
def flood():
    for _ in range(1024): os.write(1, b"x" * 2**20)
def giant(): return "x" * 2**30
`,
	"unruly.js": `const fs = require("fs");
const note = (pid) => fs.writeFileSync(__dirname + "/pids/" + pid, "");
exports.spread = (hang) => {
  process.on("SIGTERM", () => {});
  note(require("child_process").spawn("sleep", ["600"], { detached: true }).pid);
  note(process.pid);
  while (hang);
};
exports.flood = () => { const line = Buffer.alloc(2 ** 20, "x"); for (let i = 0; i < 1024; i++) process.stdout.write(line); };
exports.giant = () => "x".repeat(2 ** 26);
`,
}

// unrulyProcesses is how many processes unrulyJobs start: both ways to start a
// Python worker are among them.
const unrulyProcesses = 4 + 4 + 2

func unrulyJobs(dir string, hang bool) []runtime.Job {
	args := "args: [" + strconv.FormatBool(hang) + "], expected: null, description: pass, timeout: 600}"
	python := jobOf(dir, "backend: python_module(unruly)\ninvariant a: {kind: python_call_eq, function: spread, "+args)
	node := jobOf(dir, "backend: node(./unruly.js)\n"+
		"invariant a: {kind: node_sandbox_chain_eq, setup: [{path: a/b, dir: true}], entry: named, function: spread, entry_"+args)
	return []runtime.Job{python, python, node}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting until %s", what)
			return
		}
	}
}

func listed(dir, folder string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, folder, "[^.]*"))
	return paths
}

func awaitSpread(t *testing.T, dir string) {
	t.Helper()
	eventually(t, "the targets have started", func() bool { return len(listed(dir, "pids")) == unrulyProcesses })
}

func checkNothingIsLeft(t *testing.T, dir string) {
	t.Helper()
	awaitSpread(t, dir)
	for _, path := range listed(dir, "pids") {
		eventually(t, "process "+filepath.Base(path)+" has ended", func() bool {
			stat, err := os.ReadFile("/proc/" + filepath.Base(path) + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
	}
	eventually(t, "the sandbox is removed", func() bool { return len(listed(dir, "tmp")) == 0 })
}

// The tests that follow are not parallel: strays last until every run in the
// process has ended.

func TestNothingOutlivesARun(t *testing.T) {
	dir := testenv.WriteFiles(t, unrulyTargets)
	t.Setenv("TMPDIR", filepath.Join(dir, "tmp"))
	checkAccounts(t, runAll(t, runtime.Options{}, unrulyJobs(dir, false)...))
	checkNothingIsLeft(t, dir)
}

func TestNothingOutlivesACancelledRun(t *testing.T) {
	dir := testenv.WriteFiles(t, unrulyTargets)
	t.Setenv("TMPDIR", filepath.Join(dir, "tmp"))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		awaitSpread(t, dir)
		cancel()
	}()
	results, err := runtime.Run(ctx, unrulyJobs(dir, true), runtime.Options{Jobs: 3})
	if len(results) > 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d results and the error %v", len(results), err)
	}
	checkNothingIsLeft(t, dir)
}

// again returns a command that runs the current test in a new process, where
// UNRULY names the targets' folder.
func again(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "UNRULY="+dir, "TMPDIR="+filepath.Join(dir, "tmp"))
	return cmd
}

func TestNothingOutlivesAKilledRun(t *testing.T) {
	if dir := os.Getenv("UNRULY"); dir != "" {
		runAll(t, runtime.Options{Jobs: 3}, unrulyJobs(dir, true)...)
		return
	}
	dir := testenv.WriteFiles(t, unrulyTargets)
	run := again(t, dir)
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	awaitSpread(t, dir)
	if len(listed(dir, "tmp")) != 1 {
		t.Errorf("the sandboxes are %q", listed(dir, "tmp"))
	}
	_ = run.Process.Kill()
	_ = run.Wait()
	checkNothingIsLeft(t, dir)
}

func TestGigabytesDoNotReachOurMemory(t *testing.T) {
	dir := os.Getenv("UNRULY")
	if dir == "" {
		t.Parallel()
		if output, err := again(t, testenv.WriteFiles(t, unrulyTargets)).CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	const invariants = `
invariant flood: {kind: KIND, function: flood, expected: 1, description: 'fail | got null | output=…xxx'}
invariant giant: {kind: KIND, function: giant, expected: x, description: 'fail | too large to show | field=;'}`
	checkAccounts(t, runAll(t, runtime.Options{Timeout: 5 * time.Minute},
		jobOf(dir, "backend: python_module(unruly)"+strings.ReplaceAll(invariants, "KIND", "python_call_eq")),
		jobOf(dir, "backend: node(./unruly.js)"+strings.ReplaceAll(invariants, "KIND", "node_module_call_eq"))))
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil || usage.Maxrss > 200<<10 {
		t.Errorf("the run took %d KiB; error %v", usage.Maxrss, err)
	}
}
