// Package testenv finds the real tools and packages that tests run against.
// A missing one fails the test: each `make` target installs what its tests need.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Tool returns the path of a program on PATH.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s; run it through `make`, which installs that", name)
	}
	return path
}

// ShareLibraries passes on the folder of C libraries that `make test` names, to a test that starts with an empty environment.
func ShareLibraries(setenv func(name, value string)) {
	for _, name := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		setenv(name, os.Getenv(name))
	}
}

// NodeProject returns a folder from which the tests' npm packages resolve.
func NodeProject(t testing.TB) string {
	t.Helper()
	if _, err := os.Stat(filepath.Join(Root(), "node_modules")); err != nil {
		t.Fatal("this test needs the npm packages of package.json; `make test` installs them")
	}
	return Root()
}

// Engines returns the node_modules that holds pyright and TypeScript.
func Engines(t testing.TB) string {
	t.Helper()
	folder := filepath.Join(Root(), "editors", "engines", "node_modules")
	if _, err := os.Stat(folder); err != nil {
		t.Fatal("this test needs the npm packages of editors/engines; `make test` installs them")
	}
	return folder
}

// WriteFiles puts files, keyed by slash-separated path, in a new temporary
// folder and returns that.
func WriteFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		WriteFile(t, filepath.Join(dir, filepath.FromSlash(name)), text)
	}
	return dir
}

// WriteFile writes a file, making its folder first.
func WriteFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Binaries builds zsdl and zsdlc into a temporary folder and returns that.
func Binaries(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Output(t, Root(), nil, "go", "build", "-o", dir, "./cmd/zsdl", "./cmd/zsdlc")
	return dir
}

// PythonWith returns an interpreter that can import module. Debian's packages
// serve the system's Python, which may not be the first on PATH.
func PythonWith(t testing.TB, module string) string {
	t.Helper()
	for _, python := range []string{"python3", "/usr/bin/python3"} {
		if exec.Command(python, "-c", "import "+module).Run() == nil {
			return python
		}
	}
	t.Fatalf("this test needs Python's %s module; `make test` installs it", module)
	return ""
}

// Output runs a command that must succeed, with further variables, and returns what it printed.
func Output(t testing.TB, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", strings.Join(command, " "), err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}
