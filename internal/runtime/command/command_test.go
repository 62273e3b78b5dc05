package command_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/spectest"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

var (
	passes, fails = spectest.Passes, spectest.Fails
	shell         = spectest.Target{Backend: "cli(sh)"}
)

func script(kind, text string) string { return "kind: " + kind + ", args: [-c, '" + text + "'], " }

func TestKinds(t *testing.T) {
	shell.Expect(t,
		passes(script("cli_exits_with", "exit 3")+"expected_exit: 3"),
		fails(script("cli_exits_with", "exit 3")+"expected_exit_code: 0", "exited with status 3, expected 0"),

		passes(script("cli_stdout_eq", "echo 1.2.3")+`expected: "1.2.3"`),
		passes(script("cli_stdout_eq", "echo 1.2.3")+`expected_output: "1.2.3\n"`),
		passes(script("cli_stdout_eq", "true")+`expected_output: ""`),
		fails(script("cli_stdout_eq", "echo 1.2.3")+`expected_output: "1.2.3"`, `stdout is "1.2.3\n"`),
		fails(script("cli_stdout_eq", "echo a")+`expected: "a\n"`, "less trailing white space"),
		fails(script("cli_stdout_eq", `echo " a"`)+`expected: a`, `stdout is " a"`),
		fails(script("cli_stdout_eq", `printf "\377"`)+`expected: "\ufffd"`, `stdout is "\xff"`),
		passes(script("cli_stdout_eq", "echo pi 3.1416")+`expected: pi 3.14159, tolerance: 1e-4`),
		fails(script("cli_stdout_eq", "echo pi 3.15")+`expected: pi 3.14159, tolerance: 1e-4`, "stdout is"),
		fails(script("cli_stdout_eq", "echo e 3.1416")+`expected: pi 3.14159, tolerance: 1e-4`, "stdout is"),

		passes(script("cli_stdout_contains", "echo one two; exit 1")+"expected_substring: two"),
		fails(script("cli_stdout_contains", "echo two >&2; exit 2")+"expected_substring: two", "it is empty; the command exited with status 2"),
		passes(script("cli_stderr_contains", "echo two >&2")+"expected_substring: two"),
		fails(script("cli_stderr_contains", "echo two")+"expected_substring: two", `stderr does not hold "two"`),

		passes(script("cli_stdout_matches", "echo tool 8.11")+`expected_regex: '(?<=tool )\d+\.(\d)\1'`),
		passes(script("cli_stdout_matches", "echo a; echo b")+`pattern: '^b$', multiline: true`),
		fails(script("cli_stdout_matches", "echo a; echo b")+`pattern: '^b$'`, "stdout does not match ^b$"),
	)
}

func TestInputs(t *testing.T) {
	t.Setenv("INHERITED", "yes")
	shell.Expect(t,
		passes(script("cli_stdout_eq", "cat")+`expected: ""`),
		passes(script("cli_stdout_eq", "cat")+`stdin_b64: YWJj, expected: abc`),
		passes(script("cli_stdout_eq",
			"cat - sub/a; echo $WORD $N $INHERITED")+`stdin: x, env: {WORD: z, N: 1}, setup: [{path: sub/a, content: "y"}], expected: xyz 1 yes`),
		passes(script("cli_stdout_eq", "echo ${INHERITED-unset}")+`env: {INHERITED: null}, expected: unset`),
		passes(script("cli_stdout_eq", "ls")+`setup: [], expected: ""`),
	)
	spectest.Target{Backend: "cli(echo)"}.Expect(t, passes(`kind: cli_stdout_eq, args: ["$HOME; *", 7], expected: "$HOME; * 7"`))
}

func TestFaults(t *testing.T) {
	results := shell.Expect(t,
		fails(script("cli_stdout_contains", "echo done; kill -SEGV $$")+"expected_substring: done, env: {A: b c}", "killed by SIGSEGV"),
		fails(script("cli_exits_with", "sleep 600 & sleep 600")+"expected_exit: 0, timeout: 0.2", "timed out"),
		passes(script("cli_stdout_eq", "sleep 600 & echo a")+"expected: a"),
		fails(script("cli_stdout_matches", "head -c 17000000 /dev/zero; echo a")+`pattern: '\x00$'`, "more than 16 MiB"),
	)
	want := runtime.Evidence{Call: `A='b c' sh -c 'echo done; kill -SEGV $$'`, Output: "done\n", Signal: "SIGSEGV", Crashed: true}
	if got := *results[0].Evidence; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

const oneInvariant = "invariant a: {kind: cli_exits_with, expected_exit: 0}\n"

func TestVersion(t *testing.T) {
	for printed, want := range map[string]string{
		"echo tool2 version 1.20.3 2024": "1.20.3", "echo v3.0.0rc1 >&2": "3.0.0rc1", "echo less 590": "590", "echo usage 1.0; exit 2": "",
	} {
		s := spectest.Load(t, "cli(sh)", "version_args: [-c, '"+printed+"']\n"+oneInvariant)
		if got := spectest.Run(t, runtime.Job{Spec: s}).LibVersion; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q, want %q", printed, got, want)
		}
	}
}

func TestFindingTheCommand(t *testing.T) {
	dir := testenv.WriteFiles(t, map[string]string{"tool": "#!/bin/sh\n"})
	job := runtime.Job{Spec: spectest.Load(t, "cli(./tool)", oneInvariant), Environment: runtime.Environment{Dir: dir}}
	err := spectest.Run(t, job).Err
	if _, isMissing := errors.AsType[*runtime.MissingError](err); isMissing || err == nil || !strings.Contains(err.Error(), "not executable") {
		t.Errorf("got %v", err)
	}
	if err := os.Chmod(filepath.Join(dir, "tool"), 0o755); err != nil {
		t.Fatal(err)
	}
	if ran := spectest.Run(t, job); ran.Err != nil || ran.Results[0].Status != runtime.Pass {
		t.Errorf("got %+v", ran)
	}
}
