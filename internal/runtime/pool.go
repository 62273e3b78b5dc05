package runtime

import "context"

// Pool opens sessions that share warm interpreters, as the jobs of one Run do. It is safe for concurrent use.
type Pool struct{ drivers *drivers }

// NewPool starts no process. The caller must Close the pool, after its sessions.
func NewPool() *Pool { return &Pool{newDrivers()} }

// Open is like the function of that name.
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
