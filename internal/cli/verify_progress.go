package cli

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/report"
	"github.com/zsdl-lang/zsdl/runtime"
)

// runProgress counts results on a progress line.
type runProgress struct {
	*report.Progress
	counts        report.Counts
	total, notRun int
}

func newRunProgress(line *report.Progress, total int) *runProgress {
	p := &runProgress{Progress: line, total: total}
	p.show()
	return p
}

func (p *runProgress) add(result runtime.Result) {
	p.counts.Add(result)
	p.show()
}

func (p *runProgress) endSpec(s *report.Spec, invariants int) {
	if s.Err != nil {
		p.notRun += invariants
		p.show()
	}
}

func (p *runProgress) show() {
	if p.Progress != nil {
		p.Set(fmt.Sprintf("%s  %s", report.Bar(p.counts.Total()+p.notRun, p.total), p.counts))
	}
}
