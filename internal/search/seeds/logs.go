package seeds

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/zsdl-lang/zsdl/internal/base/process"
)

// entry is one line of a log. Each process writes NAME.calls, and NAME.env with the variables of its environment.
type entry struct {
	// Step is one statement. It spells the library `lib`, and the objects of earlier steps `_1`, `_2` and so on.
	Step string
	// Imports lists the other modules that the step names.
	Imports []string
	// Name is the function or method, and Shape tells apart the kinds of its calls, by their types and endings.
	Name, Shape, Test string
	// Receiver is the object that was called, or "". Changes says that the call may have changed it.
	Receiver string
	Changes  bool
	// Makes names the result, if later steps may use it. Class is its class, if that is the library's.
	Makes, Class string

	// Calls and Skipped count what happened since the line before.
	Calls   int
	Skipped map[string]int
	// Loaded says that the library is now watched, and Problem why it cannot be.
	Loaded  bool
	Problem string

	// Env holds variables that the process has not reported before.
	Env map[string]string
}

// The reasons that only this side can see. The hooks add their own.
const (
	holdsSecret   = "a value of the command's environment"
	unknownObject = "an object that no recorded call made"
	longHistory   = "an object that takes too many steps to make"
	unreadable    = "something that steps cannot spell"
)

// logs is the sum of what the processes wrote.
type logs struct {
	processes, calls int
	isLoaded         bool
	problem          string
	skipped          map[string]int
	sample           *sample
	secrets          *secrets
}

func readLogs(ctx context.Context, folder string, opts Options) (*logs, error) {
	all := &logs{skipped: map[string]int{}, sample: newSample(), secrets: newSecrets(opts.Command)}
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var callLogs []string
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		switch filepath.Ext(path) {
		case ".calls":
			callLogs = append(callLogs, path)
		case ".env":
			all.processes++
			err := readEntries(ctx, path, func(e *entry) {
				for name, text := range e.Env {
					all.secrets.add(name, text)
				}
			})
			if err != nil {
				return nil, err
			}
		}
	}
	for _, path := range callLogs {
		histories := newHistories(func(steps []*step) { all.sample.add(steps, opts.Backend.Driver) })
		err := readEntries(ctx, path, func(e *entry) { all.add(e, histories) })
		if err != nil {
			return nil, err
		}
		histories.finish()
	}
	return all, nil
}

func (l *logs) add(e *entry, histories *histories) {
	l.calls += e.Calls
	l.isLoaded = l.isLoaded || e.Loaded
	if e.Problem != "" {
		l.problem = e.Problem
	}
	for reason, count := range e.Skipped {
		l.skipped[reason] += count
	}
	if e.Step == "" {
		return
	}
	if l.secrets.foundIn(e.Test) {
		e.Test = ""
	}
	step := parseStep(e)
	switch {
	case step == nil:
		l.skipped[unreadable]++
	case l.secrets.heldBy(step.statement):
		l.skipped[holdsSecret]++
	default:
		reason := histories.add(step)
		if reason != "" {
			l.skipped[reason]++
		}
	}
}

// maxLine is above the size of any environment that a system will pass on.
const maxLine = 64 << 20

func readEntries(ctx context.Context, path string, visit func(*entry)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer process.Close(file)
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		var e entry
		// A process that was killed may have left half a line.
		err := json.Unmarshal(lines.Bytes(), &e)
		if err == nil {
			visit(&e)
		}
	}
	return lines.Err()
}
