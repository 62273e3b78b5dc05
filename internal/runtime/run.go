package runtime

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Run runs the jobs, several at once, and returns a result for each in their
// order. If ctx ends first, it returns the results of the leading jobs that had
// finished, and ctx's error. Either way, no process or sandbox is left.
func Run(ctx context.Context, jobs []Job, opts Options) ([]SpecResult, error) {
	available := newDrivers()
	defer available.close()
	results := &collector{opts: opts, results: make([]SpecResult, len(jobs)), done: make([]bool, len(jobs))}
	var runners errgroup.Group
	runners.SetLimit(opts.jobs())
	for i := 0; i < len(jobs) && ctx.Err() == nil; i++ {
		runners.Go(func() error {
			result := runJob(ctx, available, jobs[i], opts, func(result Result) { results.invariantEnded(i, result) })
			if ctx.Err() == nil {
				results.jobEnded(i, result)
			}
			return nil
		})
	}
	_ = runners.Wait() // No job returns an error.
	if results.reported < len(jobs) {
		return results.results[:results.reported], ctx.Err()
	}
	return results.results, nil
}

// collector puts the results of parallel jobs back in order.
type collector struct {
	opts     Options
	mutex    sync.Mutex
	results  []SpecResult
	done     []bool
	reported int
}

func (c *collector) invariantEnded(job int, result Result) {
	if c.opts.OnResult != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.opts.OnResult(job, result)
	}
}

func (c *collector) jobEnded(job int, result SpecResult) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.results[job], c.done[job] = result, true
	for ; c.reported < len(c.done) && c.done[c.reported]; c.reported++ {
		if c.opts.OnSpec != nil {
			c.opts.OnSpec(c.reported, c.results[c.reported])
		}
	}
}
