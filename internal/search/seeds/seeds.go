// Package seeds runs a library's own tests, and turns the calls that they make into scripts of steps.
//
// Hooks inside each Python or Node process write every call that enters the library to a log, as one line of steps.
// When the command has ended, this package reads the logs, drops the calls that hold a value of the environment,
// joins each object's calls into short scripts, and keeps a varied sample of those. No answer is recorded.
package seeds

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// Options says what to run, and which library to watch.
type Options struct {
	// Command is a line for the system's shell. It is not confined.
	Command string
	// Dir is the command's working folder, or "" for ours.
	Dir string
	// Backend and Module name the library, as `backend:` does.
	Backend *kinds.Backend
	Module  string
	// Bases are the folders from which a Node module may be found, in order. The default is Dir.
	Bases []string
	// Stderr gets all that the command prints, on either stream. It may be nil.
	Stderr io.Writer
}

// Script is straight-line steps, with no assertion. Any of its calls may raise.
type Script struct {
	// Test is the name of the test that made the last call, or "".
	Test  string
	Steps []syntax.Stmt
}

// Recording is what one run of a command gave.
type Recording struct {
	Scripts []Script
	// Command is the command with `…` for each value of its environment, and so is fit to be saved.
	Command string
	// Calls counts every call that entered the library, repeats included.
	Calls int
	// Skipped counts the calls that no script can hold, by reason. A reason completes "calls with".
	Skipped map[string]int
	// Status is the command's exit status, or -1 if a signal ended it.
	Status int
}

// Record runs the command and returns its calls, even if it fails. A command that never calls the library is an error.
func Record(ctx context.Context, opts Options) (*Recording, error) {
	language := languageOf(opts.Backend)
	if language == nil {
		return nil, fmt.Errorf("calls can be recorded from Python and Node libraries, but not from %s(%s)", opts.Backend.Name, opts.Module)
	}
	scratch, remove, err := process.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	variables, err := language.install(scratch, opts)
	if err != nil {
		return nil, err
	}

	cmd := process.Shell(opts.Command)
	cmd.Dir, cmd.Env = opts.Dir, append(os.Environ(), variables...)
	if opts.Stderr != nil {
		output := &lockedWriter{to: opts.Stderr}
		cmd.Stdout, cmd.Stderr = output, output
	}
	exit, err := process.Run(ctx, cmd, math.MaxInt64)
	if err != nil {
		return nil, fmt.Errorf("running `%s`: %w", opts.Command, err)
	}

	logs, err := readLogs(ctx, scratch, opts)
	if err != nil {
		return nil, err
	}
	if logs.calls == 0 {
		return nil, neverReached(opts, language, logs, exit)
	}
	return &Recording{
		Scripts: logs.sample.scripts(), Command: logs.secrets.redact(opts.Command), Calls: logs.calls, Skipped: logs.skipped, Status: exit.Code,
	}, nil
}

// neverReached says how far the command got.
func neverReached(opts Options, language *language, logs *logs, exit process.Exit) error {
	cause := "it loaded the library, but called none of its public names"
	switch {
	case logs.problem != "":
		cause = "the library could not be watched: " + logs.problem
	case logs.processes == 0:
		cause = fmt.Sprintf("it started no %s that heeds %s", language.name, language.variable)
	case !logs.isLoaded:
		cause = "it did not load the library"
	}
	if exit.Code != 0 {
		cause += ", and it " + exit.String()
	}
	return fmt.Errorf("`%s` never reached %s: %s", opts.Command, opts.Module, cause)
}
