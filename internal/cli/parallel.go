package cli

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// interruptible returns as soon as ctx ends, and leaves work to end with the
// process. Work that writes files must do so through app.write.
func interruptible[R any](ctx context.Context, work func() (R, error)) (R, error) {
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

// inParallel applies work to the items on every CPU and returns the results in
// the items' order. It is interruptible.
func inParallel[T, R any](ctx context.Context, items []T, work func(T) R) ([]R, error) {
	return interruptible(ctx, func() ([]R, error) {
		results := make([]R, len(items))
		var taken atomic.Int64
		var workers sync.WaitGroup
		for range min(runtime.GOMAXPROCS(0), len(items)) {
			workers.Go(func() {
				for i := taken.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
					results[i] = work(items[i])
				}
			})
		}
		if workers.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return results, nil
	})
}
