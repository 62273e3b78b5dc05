package jsonrpc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
	"github.com/zsdl-lang/zsdl/internal/runtime/golist"
)

// command is how the program is started.
type command struct {
	program, dir string
	args, env    []string
}

// recorder is a script that a build tool is told to run its output with. It does not run the program, but records how
// it would have been run. It also copies the program, because Go may delete it.
const recorder = `cp "$1" "$0.program" && printf '%s\0' "$(pwd -P)" "$LD_LIBRARY_PATH" "$@" >"$0.command"`

// buildFirst replaces `go run` and `cargo run` with the program that they build. The build is the author's own command,
// so it runs unconfined, with the network and its caches. Only the program is then confined.
func (c *command) buildFirst(ctx context.Context, target backend.Target) error {
	tool := filepath.Base(c.program)
	if tool != "go" && tool != "cargo" || !onlyBuildsAndRuns(c.args) {
		return nil
	}
	folder, _, err := target.Confinement.Folder()
	if err != nil {
		return err
	}
	script := filepath.Join(folder, "recorder")
	if err := os.WriteFile(script, []byte(recorder), 0o600); err != nil {
		return err
	}
	var printed process.Tail
	build := exec.Command(c.program, withRunner(tool, c.args, script)...)
	build.Dir, build.Stderr = target.Dir, &printed
	exit, err := process.Run(ctx, build, buildTimeout)
	if err != nil {
		return err
	}
	noted, _ := os.ReadFile(script + ".command")
	words := strings.Split(strings.TrimSuffix(string(noted), "\x00"), "\x00")
	if exit.Code != 0 || len(words) < 3 {
		return fmt.Errorf("%s %s; it printed %q", tool, exit, strings.TrimSpace(printed.String()))
	}
	dir, libraries := words[0], words[1]
	c.program, c.args = words[2], words[3:]
	if !filepath.IsAbs(c.program) {
		c.program = filepath.Join(dir, c.program)
	}
	if _, err := os.Stat(c.program); err != nil {
		c.program = script + ".program"
	}
	if libraries != "" {
		c.env = append(c.env, "LD_LIBRARY_PATH="+libraries)
	}
	// `go run -C` runs the program in another folder.
	usual, _ := process.RealPath(target.Dir)
	if dir != usual {
		c.dir = dir
	}
	return nil
}

// onlyBuildsAndRuns reports whether `run` is the subcommand, and starts the program itself. Anything else, such as
// `cargo xtask run` or `go run -exec PROGRAM`, would run more than a build, and so stays confined.
func onlyBuildsAndRuns(args []string) bool {
	at := slices.Index(args, "run")
	isOption := func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+") }
	namesRunner := func(arg string) bool {
		return isOption(arg) && strings.HasPrefix(strings.TrimLeft(arg, "-")+"=", "exec=")
	}
	return at >= 0 && !slices.ContainsFunc(args, namesRunner) &&
		!slices.ContainsFunc(args[min(golist.AfterChdir(args), at):at], func(arg string) bool { return !isOption(arg) })
}

func withRunner(tool string, args []string, script string) []string {
	at := slices.Index(args, "run") + 1
	if tool == "cargo" {
		return slices.Insert(slices.Clone(args), at, "--config", fmt.Sprintf(`target.'cfg(all())'.runner=["/bin/sh", %q]`, script))
	}
	at += golist.AfterChdir(args[at:])
	return slices.Insert(slices.Clone(args), at, "-exec", `/bin/sh "`+script+`"`)
}

// inOwnModule adds -C to `go run` if the code to run is in a different module from dir. The go command would otherwise
// resolve the code's imports in the wrong module.
func inOwnModule(dir, program string, args []string) []string {
	if !isGoCommand(program) || len(args) < 2 || args[0] != "run" || strings.HasPrefix(args[1], "-C") {
		return args
	}
	built := buildArguments(args[1:])
	code := built[len(built)-1]
	if !filepath.IsAbs(code) {
		return args
	}
	module := moduleOf(code)
	if module == "" || module == moduleOf(dir) {
		return args
	}
	return slices.Insert(args, 1, "-C", module)
}

// moduleOf returns the nearest folder at or above a path that has a go.mod, or "".
func moduleOf(path string) string {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(filepath.Join(path, "go.mod")); err == nil {
			return path
		}
	}
	return ""
}

func isGoCommand(program string) bool {
	return strings.TrimSuffix(filepath.Base(program), ".exe") == "go"
}
