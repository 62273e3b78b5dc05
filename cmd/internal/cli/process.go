package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// Main runs a program as the whole process and returns its exit status. A first
// Ctrl-C or SIGTERM cancels the program, and a second ends it at once.
func Main(program Program) int {
	// The language server lives long, and should stay small.
	if len(os.Args) < 2 || os.Args[1] != "lsp" {
		tuneCollector()
	}
	// With a listener, a closed pipe is an error that we can report. Ignoring
	// the signal would do that too, but targets would inherit it.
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
		cancelledBy <- (<-arrived).(syscall.Signal)
		signal.Stop(arrived)
		cancel()
	}()

	status := program(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	if ctx.Err() != nil && status != exitOK {
		return 128 + int(<-cancelledBy)
	}
	return status
}
