package cli

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel applies work to the items on every CPU and returns the results in
// the items' order. Once ctx ends it starts no more, and returns that error.
func inParallel[T, R any](ctx context.Context, items []T, work func(T) R) ([]R, error) {
	results := make([]R, len(items))
	var taken atomic.Int64
	worker := func() {
		for ctx.Err() == nil {
			i := int(taken.Add(1)) - 1
			if i >= len(items) {
				return
			}
			results[i] = work(items[i])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return results, nil
}
