package runtime

import "context"

// Pool opens sessions that share warm interpreters, as the jobs of one Run do. It is safe for concurrent use.
type Pool struct{ drivers *drivers }

// NewPool returns an empty pool. The caller must Close it after closing its sessions.
func NewPool() *Pool { return &Pool{newDrivers()} }

// Open is like the package's Open, but uses the pool's interpreters.
func (p *Pool) Open(ctx context.Context, job Job, opts Options) (*Session, error) {
	target, err := targetOf(job, opts)
	if err != nil {
		return nil, err
	}
	s := newSession(target, p.drivers)
	s.isPooled = true
	if err := s.load(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the warm interpreters.
func (p *Pool) Close() { p.drivers.close() }
