package synth

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/solve"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// Nearly every edit breaks a checksum. So once a comparison is seen to be one,
// the search takes it as right, and seals only the inputs that it keeps as witnesses.

// spotChecksum looks at the branch at which a traced run was rejected.
func (x *expansion) spotChecksum(b trace.Branch) {
	if x.run.Ending != trace.Rejected || b.Other == trace.NoEdge || x.checksums[b.Other/2] {
		return
	}
	if goals := x.path.Stored(&x.tracer.Terms, solve.Flipped(b.Cond)); goals != nil {
		_, status := x.path.Pose(goals...).Try(fullEffort, nil)
		if status == solve.Sat {
			x.found.checksums = append(x.found.checksums, int(b.Other/2))
		}
	}
}

// seal puts right the checksums of an input whose run waived some.
func (w *worker) seal(in domain.Input) (domain.Input, bool) {
	// One checksum may cover another, which is then sealed first.
	const deepest = 4
	var path solve.Path
	defer func() { w.path.Work += path.Work }()
	for range deepest {
		run := w.count(w.inspector.Trace(in))
		if !run.Waived || len(run.Checksums) == 0 {
			return in, !run.Waived && w.Domain.Check(in) == nil
		}
		path.Reset(run.Vars)
		for _, b := range run.Branches {
			path.Assume(solve.Taken(b.Cond))
		}
		for _, checksum := range run.Checksums {
			goals := path.Stored(&w.inspector.Terms, solve.Literal{Term: checksum, Want: true})
			changes, status := path.Pose(goals...).Try(fullEffort, nil)
			if goals == nil || status != solve.Sat {
				return nil, false
			}
			in = solve.Apply(in, changes)
		}
	}
	return nil, false
}

// sealAs is seal for an input of a candidate's kind. In an isolated one, the checksums behind its rejection must be right too.
func (w *worker) sealAs(c candidate, in domain.Input) (sealed domain.Input, ok bool) {
	if !c.isolated || c.ending != trace.Rejected || !w.waivesAny() {
		return w.seal(in)
	}
	const steps = 10_000
	skipping(w.inspector, c.marker, steps, func() { sealed, ok = w.seal(in) })
	return sealed, ok
}

func (w *worker) waivesAny() bool { return slices.Contains(w.inspector.Waivers, true) }

// strictly runs work with no checksum waived.
func (w *worker) strictly(work func()) {
	w.waive(nil)
	defer w.waive(w.checksums)
	work()
}

func (w *worker) waive(checksums []bool) {
	w.runner.Waivers, w.tracer.Waivers, w.inspector.Waivers = checksums, checksums, checksums
}
