// Package parallel runs work on every CPU, and gives way to Ctrl-C.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Interruptible returns as soon as ctx ends, and leaves work to end with the
// process.
func Interruptible[R any](ctx context.Context, work func() (R, error)) (R, error) {
	var result, nothing R
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}

// Map applies work to the items and returns the results in their order. It is Interruptible.
func Map[T, R any](ctx context.Context, items []T, work func(T) R) ([]R, error) {
	return Interruptible(ctx, func() ([]R, error) {
		results := make([]R, len(items))
		var workers errgroup.Group
		// Goroutines that last keep the stacks that parsing has grown.
		var taken atomic.Int64
		for range min(runtime.GOMAXPROCS(0), len(items)) {
			workers.Go(func() error {
				for i := taken.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
					results[i] = work(items[i])
				}
				return ctx.Err()
			})
		}
		if err := workers.Wait(); err != nil {
			return nil, err
		}
		return results, nil
	})
}
