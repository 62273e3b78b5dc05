package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/output/report"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// app is what one command works with. Results go to stdout, and all else to stderr.
type app struct {
	ctx            context.Context
	name           string
	stdin          io.Reader
	stdout, stderr *stream
	loader         *project.Loader
	status         int
	// writing is read-locked during each write of a file, so that exiting can wait for all of them.
	writing sync.RWMutex
	// said holds the errors already printed, since many specs may share one.
	said map[string]bool
}

func newApp(ctx context.Context, name string, stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		ctx: ctx, name: name, stdin: stdin, stdout: newStream(stdout), stderr: newStream(stderr),
		loader: new(project.Loader), said: map[string]bool{},
	}
}

// raise sets the exit status, unless it is already higher.
func (a *app) raise(status int) { a.status = max(a.status, status) }

// fail reports an error that kept part of the job from being done, and raises the exit status. It ignores nil.
func (a *app) fail(err error) {
	if err == nil {
		return
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			a.fail(part)
		}
		return
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	a.raise(exitTrouble)
	if a.said[err.Error()] {
		return
	}
	a.said[err.Error()] = true
	if d, ok := errors.AsType[source.Diagnostic](err); ok {
		a.printDiagnostics([]source.Diagnostic{d})
	} else {
		a.logf("%s: %s", a.name, err)
	}
}

// printDiagnostics shows diagnostics that are not the command's result.
func (a *app) printDiagnostics(diagnostics []source.Diagnostic) {
	for _, d := range diagnostics {
		fmt.Fprint(a.stderr.text, a.stderr.style.Diagnostic(d))
	}
}

// printf writes one line of results, and logf one line of anything else.
func (a *app) printf(format string, args ...any) { a.stdout.line(fmt.Sprintf(format, args...)) }
func (a *app) logf(format string, args ...any)   { a.stderr.line(fmt.Sprintf(format, args...)) }

// progress starts a progress line, which shows on a terminal only.
func (a *app) progress() *report.Progress {
	if a.stderr.columns == 0 {
		return nil
	}
	return report.NewProgress(a.stderr, a.stderr.columns)
}
