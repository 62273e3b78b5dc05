package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is how long a cancelled program may take to tidy up. Files are replaced whole, and the janitor ends the targets,
// so it is safe to end it at any point.
const grace = 3 * time.Second

// Main runs a program as the whole process and returns its exit status. A first
// Ctrl-C or SIGTERM cancels the program, and a second ends it at once.
func Main(program Program) int {
	// The language server is long-lived, so it keeps Go's default and a smaller heap.
	if len(os.Args) < 2 || os.Args[1] != "lsp" {
		tuneCollector()
	}
	// Listen for SIGPIPE, so that a closed pipe becomes an error that we can report. Ignoring the signal would also do
	// that, but targets would inherit the setting.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	arrived, cancelledBy := make(chan os.Signal, 1), make(chan syscall.Signal, 1)
	for _, ending := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) {
			signal.Notify(arrived, ending)
		}
	}
	go func() {
		ending := (<-arrived).(syscall.Signal)
		cancelledBy <- ending
		signal.Stop(arrived)
		cancel()
		// The message has a timer of its own, since writing it may block.
		time.AfterFunc(grace-100*time.Millisecond, func() { fmt.Fprintln(os.Stderr, "interrupted") })
		time.AfterFunc(grace, func() { os.Exit(128 + int(ending)) })
	}()

	status := program(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if ctx.Err() != nil && status != exitOK {
		return 128 + int(<-cancelledBy)
	}
	return status
}
