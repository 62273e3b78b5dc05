package report

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// RunProgress counts results on a progress line.
type RunProgress struct {
	*Progress
	counts        Counts
	total, notRun int
}

// NewRunProgress returns a counter for total results. line may be nil.
func NewRunProgress(line *Progress, total int) *RunProgress {
	p := &RunProgress{Progress: line, total: total}
	p.show()
	return p
}

// Add counts a result.
func (p *RunProgress) Add(result runtime.Result) {
	p.counts.Add(result)
	p.show()
}

// EndSpec counts the invariants of a spec that could not run.
func (p *RunProgress) EndSpec(s *Spec, invariants int) {
	if s.Err != nil {
		p.notRun += invariants
		p.show()
	}
}

func (p *RunProgress) show() {
	if p.Progress != nil {
		p.Set(fmt.Sprintf("%s  %s", Bar(p.counts.Total()+p.notRun, p.total), p.counts))
	}
}
