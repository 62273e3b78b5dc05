//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// process is a zsdl that a test started.
type process struct {
	*exec.Cmd
	t   *testing.T
	mu  sync.Mutex
	out bytes.Buffer
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

// command prepares a program to run in dir, with both its streams in output.
func command(t *testing.T, dir string, words ...string) *process {
	p := &process{Cmd: exec.CommandContext(t.Context(), words[0], words[1:]...), t: t}
	p.Dir, p.Stdout, p.Stderr = dir, p, p
	p.Env = append(os.Environ(), "PYTHONPATH="+dir, "PYTHONDONTWRITEBYTECODE=1", "GITHUB_ACTIONS=", "NO_COLOR=", "TERM=xterm")
	return p
}

func (p *process) start() *process {
	p.t.Helper()
	check(p.t, p.Start())
	return p
}

func (p *process) wantExit(status int, texts ...string) {
	p.t.Helper()
	if _ = p.Wait(); p.ProcessState.ExitCode() != status {
		p.t.Errorf("%v, want status %d\n%s", p.ProcessState, status, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			p.t.Errorf("no %q in:\n%q", text, p.output())
		}
	}
}

func (p *process) await(what string, happened func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s:\n%s", what, p.output())
		}
	}
}

// manyRows is a spec, untidy and with one wrong value, whose reports take a while to write.
func manyRows(rows int) string {
	var text strings.Builder
	text.WriteString(header("t", "python_module(math)") +
		"table t:\n  kind: python_call_eq\n  function:   floor\n  columns: [id, args, expected]\n  rows:\n")
	for i := range rows {
		fmt.Fprintf(&text, "    - [r%d, [%d], %d]\n", i, i, max(i, 1))
	}
	return text.String()
}

func TestASignalEndsTheRunAndKeepsTheOldReport(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGKILL: -1} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := testenv.WriteFiles(t, map[string]string{
				"t.zspec.zsdl": header("t", "python_module(slow)") + "invariant a: {call: hang(), eq: 1, timeout: 600}\n",
				"slow.py":      "import os, time\ndef hang():\n    with open('pid', 'w') as f: f.write(str(os.getpid()))\n    time.sleep(600)\n",
				"out.json":     "old",
			})
			p := command(t, dir, "zsdl", "verify", "t.zspec.zsdl", "--json-out", "out.json").start()
			p.await("the target to start", func() bool { return content(dir, "pid") != "" })
			check(t, p.Process.Signal(signal))
			p.wantExit(status)
			if got := content(dir, "out.json"); got != "old" {
				t.Errorf("the report became %q", got)
			}
			pid, _ := strconv.Atoi(content(dir, "pid"))
			p.await("the worker to end", func() bool {
				return syscall.Kill(pid, 0) != nil || strings.Contains(content("/proc", fmt.Sprint(pid, "/stat")), ") Z ")
			})
		})
	}
}

func TestKillingZsdlWhileItWritesLeavesNoHalfFile(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"t.zspec.zsdl": manyRows(5000), "out/r.json": "[]"})
	p := command(t, dir, "zsdl", "verify", "t.zspec.zsdl", "--json-out", "out/r.json").start()
	p.await("the report to be begun", func() bool {
		entries, _ := os.ReadDir(filepath.Join(dir, "out"))
		return len(entries) > 1 || content(dir, "out/r.json") != "[]"
	})
	check(t, p.Process.Kill())
	_ = p.Wait()
	var results []any
	if err := json.Unmarshal([]byte(content(dir, "out/r.json")), &results); err != nil || len(results)%5000 != 0 {
		t.Errorf("the report has %d results: %v", len(results), err)
	}
}

// A limit on file size fails a write half-way, as a full disk does.
func TestAFailedWriteLosesNothing(t *testing.T) {
	for _, c := range []struct{ line, file string }{
		{"fmt t.zspec.zsdl", "t.zspec.zsdl"},
		{"check --fix t.zspec.zsdl", "t.zspec.zsdl"},
		{"verify --update t.zspec.zsdl", "t.zspec.zsdl"},
		{"compile --out-dir . t.zspec.zsdl", "t.zspec.json"},
		{"verify t.zspec.zsdl --json-out old", "old"},
		{"verify t.zspec.zsdl --junit old", "old"},
		{"verify t.zspec.zsdl --html old", "old"},
		{"verify-all t.zspec.zsdl --out old", "old"},
	} {
		t.Run(c.line, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{"t.zspec.zsdl": manyRows(4000) + "  tolerancee: 0\n", "t.zspec.json": "old", "old": "old"}
			dir := testenv.WriteFiles(t, files)
			command(t, dir, "sh", "-c", "ulimit -f 128; exec zsdl "+c.line).start().wantExit(exitTrouble, "cannot write "+c.file+": file too large")
			if entries, _ := os.ReadDir(dir); len(entries) != len(files) || content(dir, c.file) != files[c.file] {
				t.Errorf("the folder changed: %v", entries)
			}
		})
	}
}

func TestAClosedPipeCostsNoReport(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"t.zspec.zsdl": manyRows(2)})
	reader, writer, err := os.Pipe()
	check(t, err)
	check(t, reader.Close())
	p := command(t, dir, "zsdl", "verify", "t.zspec.zsdl", "--json-out", "out.json")
	p.Stdout = writer
	p.start().wantExit(exitTrouble, "cannot write to standard output: broken pipe")
	if !json.Valid([]byte(content(dir, "out.json"))) {
		t.Error("the report was not written")
	}
}

func TestInterruptingAFilterThatWaitsForInput(t *testing.T) {
	t.Parallel()
	p := command(t, t.TempDir(), "zsdl", "fmt", "-")
	stdin, err := p.StdinPipe()
	check(t, err)
	p.start()
	// More than a pipe holds, so that zsdl is reading when this returns.
	_, err = stdin.Write(make([]byte, 1<<20))
	check(t, err)
	check(t, p.Process.Signal(os.Interrupt))
	p.wantExit(130, "interrupted")
}

// Reading a named pipe stands for any long job that never looks at its context.
func TestASignalDoesNotWaitForTheJob(t *testing.T) {
	for _, name := range []string{"check", "fmt", "compile", "verify", "coverage"} {
		dir := t.TempDir()
		check(t, syscall.Mkfifo(filepath.Join(dir, "t.zsdl"), 0o600))
		p := command(t, dir, "zsdl", name, "t.zsdl").start()
		writer, err := os.OpenFile(filepath.Join(dir, "t.zsdl"), os.O_WRONLY, 0)
		check(t, err)
		check(t, p.Process.Signal(syscall.SIGTERM))
		p.wantExit(143, "interrupted")
		check(t, writer.Close())
	}
}

// A full pipe stands for any loop that never looks at its context.
func TestASignalEndsACommandThatIsStuck(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{"m.star": "def f():\n    return 'a' * 1000000\n"})
	p := command(t, dir, "zsdl", "model", "m.star", "f")
	p.Stdout = nil
	stdout, err := p.StdoutPipe()
	check(t, err)
	p.start()
	_, err = stdout.Read(make([]byte, 1))
	check(t, err)
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.wantExit(143, "interrupted")
}

// onTerminal runs a program on a pseudo-terminal, and types keys each time that
// it shows the prompt "READY".
func onTerminal(t *testing.T, dir string, keys []string, words ...string) *process {
	script, err := filepath.Abs("testdata/on_terminal.py")
	check(t, err)
	typed, err := json.Marshal(keys)
	check(t, err)
	return command(t, dir, append([]string{testenv.Tool(t, "python3"), script, string(typed)}, words...)...)
}

func TestColourAndProgressAreForTerminalsOnly(t *testing.T) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"t.zspec.zsdl": header("t", "python_module(time)") + "invariant a: {call: sleep(1), eq: 1}\n",
	})
	const red, progress = "\x1b[1;31mFAIL", "] 0/1"
	coloured := onTerminal(t, dir, nil, "zsdl", "verify", ".").start()
	plain := onTerminal(t, dir, nil, "env", "NO_COLOR=1", "zsdl", "verify", ".").start()
	piped := command(t, dir, "zsdl", "verify", ".").start()
	coloured.wantExit(exitFinding, "\r\x1b[K"+red, progress)
	plain.wantExit(exitFinding, "\r\x1b[KFAIL", progress)
	if piped.wantExit(exitFinding); strings.ContainsAny(piped.output(), "\x1b\r") {
		t.Errorf("escapes in a pipe: %q", piped.output())
	}
	onTerminal(t, dir, nil, "zsdl", "explain", "roundtrip").start().wantExit(exitOK, "\x1b[1mroundtrip", "    \x1b[36mspec: example")
}

func TestCompletionInRealShells(t *testing.T) {
	completions := map[string]string{
		"zsdl verify-a":                         "verify-all",
		"zsdl verify --skip-m":                  "verify|--skip-missing",
		"zsdl check --format=sar":               "check|--format=sarif",
		"zsdl explain duplicate-k":              "explain|duplicate-key",
		"zsdl check spe":                        "check|specs/",
		"zsdl run specs --category roun":        "run|specs|--category|rounding",
		"zsdl verify specs/t.zspec.zsdl --id o": "verify|specs/t.zspec.zsdl|--id|odd:$(touch ran) id",
	}
	for shell, start := range map[string][]string{
		"bash": {`PS1=READY; eval "$(zsdl completion bash)"`, "--norc", "--noprofile"},
		"zsh":  {`PS1=READY; bindkey -e; autoload -U compinit; compinit -u -D; eval "$(zsdl completion zsh)"`, "-f"},
		"fish": {`function fish_prompt; echo READY; end; zsdl completion fish | source`, "--no-config"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			dir := testenv.WriteFiles(t, map[string]string{
				"specs/t.zspec.zsdl": header("t", "python_module(math)") +
					`"invariant odd:$(touch ran) id": {category: rounding, call: floor(1.5), eq: 1}`,
			})
			// Each line is completed, and then becomes the arguments of a printf.
			keys := []string{start[0] + "\n"}
			for typed := range completions {
				keys = append(keys, typed+"\t\x01printf '%s|' >>completed \x05; echo >>completed\n")
			}
			p := onTerminal(t, dir, append(keys, "exit\n"), append([]string{testenv.Tool(t, shell)}, start[1:]...)...)
			p.Env = append(p.Env, "HOME="+dir, "XDG_CONFIG_HOME="+dir, "XDG_DATA_HOME="+dir)
			p.start().wantExit(exitOK)
			got := strings.ReplaceAll(content(dir, "completed"), "/|", "|")
			for typed, want := range completions {
				if !strings.Contains(got, "zsdl|"+strings.TrimSuffix(want, "/")+"|\n") {
					t.Errorf("%s did not become %s:\n%s", typed, want, got)
				}
			}
			if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
				t.Error("an id was run as a command")
			}
		})
	}
}
