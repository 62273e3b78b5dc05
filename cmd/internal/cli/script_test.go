package cli

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"zsdl":  func() { os.Exit(Main(Zsdl)) },
		"zsdlc": func() { os.Exit(Main(Zsdlc)) },
	})
}

// header starts a spec of that name.
func header(name, backend string) string {
	return "spec: " + name + "\nversion: \">=0\"\nbackend: " + backend + "\nprovenance: {derived_from: [a test]}\n"
}

// TestScripts runs testdata/script. UPDATE=1 rewrites the expected output.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			testenv.ShareLibraries(env.Setenv)
			return nil
		},
		UpdateScripts: os.Getenv("UPDATE") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "steady": steady},
	})
}

// exits STATUS COMMAND… is exec with an exact status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

var unsteady = regexp.MustCompile(`("duration_ms": |"generated_at": "|time="|timestamp="|"lib_version": "|_module\(\w+\) ` +
	`|_cleanroom\(\w+\) |node\(\w+\) )\d[\w.:+-]*`)

// steady FILE prints a file, or the last stdout, with times and versions as N.
func steady(ts *testscript.TestScript, _ bool, args []string) {
	text := unsteady.ReplaceAllString(ts.ReadFile(args[0]), "${1}N")
	_, err := ts.Stdout().Write([]byte(text))
	ts.Check(err)
}

func TestCorpusScripts(t *testing.T) {
	// A version manager's shim is slow, and needs the home folder that a script lacks.
	python, err := exec.Command(testenv.Tool(t, "python3"), "-c", "import os, sys; print(os.path.dirname(sys.executable), end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	goCache, err := exec.Command(testenv.Tool(t, "go"), "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/corpus",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", string(python)+string(os.PathListSeparator)+env.Getenv("PATH"))
			testenv.ShareLibraries(env.Setenv)
			env.Setenv("PYTHONDONTWRITEBYTECODE", "1")
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}
