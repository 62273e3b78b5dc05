package synth

import (
	"cmp"
	"iter"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// completion is the search for an isolated input of one marker.
type completion struct {
	*worker
	marker model.Marker
	share  int
	steps  int
	done   bool
	// pending are inputs that pass the marker and showed something that no earlier one did.
	pending []domain.Input
	shown   map[feature]bool
}

func (w *worker) complete(group []candidate, share int) {
	const mostStarts = 6
	c := completion{worker: w, marker: group[0].passed, share: share, shown: map[feature]bool{}}
	if !passes(w.count(w.runner.Run(group[0].input)), c.marker.Name) {
		// The marker is that of a wrong checksum.
		w.waive(nil)
		defer w.waive(w.checksums)
		for _, e := range w.valid {
			c.offer(e.input, nil, anywhere)
		}
	}
	group = slices.SortedStableFunc(slices.Values(group), func(a, b candidate) int { return cmp.Compare(a.size, b.size) })
	group = group[:min(len(group), mostStarts)]
	for i, start := range group {
		c.unexcuse(start.input, c.marker.Name, func(other domain.Input, run *trace.Run) bool {
			if passes(run, c.marker.Name) {
				group[i].input = other
			}
			return passes(run, c.marker.Name)
		})
		c.offer(group[i].input, nil, anywhere)
	}
	starts := group[:min(len(group), 2)]
	for _, start := range starts {
		c.mend(start.input)
		c.lower(start.input)
	}
	c.goOnWithin(share / 3)
	c.share = share * 2 / 3
	for _, base := range w.bases {
		for _, start := range starts {
			c.graft(start.input, base)
		}
	}
	c.goOnWithin(share)
}

func (c *completion) goOnWithin(share int) {
	for c.share = share; len(c.pending) > 0 && !c.isOver(); {
		// The newest is the furthest on, and the shortest has least to put right.
		next := len(c.pending) - 1
		if c.random.IntN(2) == 0 {
			for i, in := range c.pending {
				if in.Size() <= c.pending[next].Size() {
					next = i
				}
			}
		}
		in := c.pending[next]
		c.pending = slices.Delete(c.pending, next, next+1)
		c.goOn(in)
	}
}

// lower makes byte after byte 0 or 1 while the marker is passed, since a count promises that many more records.
func (c *completion) lower(in domain.Input) {
	for _, place := range c.Domain.Places(in) {
		for at := 0; c.Domain.At(in, place).Kind == domain.Bytes && at < len(in.At(place).Text) && !c.isOver(); at++ {
			text := in.At(place).Text
			// A number that is not 0 may have its 1 in the next byte.
			for _, low := range []string{"\x00", "\x00\x01", "\x01"} {
				lower := in.WithText(place, text[:at]+low+text[min(at+len(low), len(text)):])
				if c.Domain.Check(lower) == nil && passes(c.count(c.runner.Run(lower)), c.marker.Name) {
					in = lower
					c.offer(in, nil, anywhere)
					break
				}
			}
		}
	}
}

// mend looks for the valid input that a rejected one is, without what its last check read or with a filler beside or for that.
func (c *completion) mend(in domain.Input) {
	for place, r := range c.textsRead(in) {
		text := in.At(place).Text
		for _, filler := range []string{"", c.Domain.At(in, place).Filler(), "1"} {
			for _, kept := range []string{"", text[r.start+1 : r.end], text[r.start : r.end-1]} {
				valid := in.WithText(place, text[:r.start]+kept+filler+text[r.end:])
				run := c.count(c.runner.Run(valid))
				if run.Ending == trace.Accepted && !run.Waived && !passesUnspecified(run, "") {
					c.offer(in, valid, replaced)
				}
			}
		}
	}
}

// textsRead yields what the last check read of each parameter that is one text.
func (c *completion) textsRead(in domain.Input) iter.Seq2[domain.Place, reading] {
	read := c.lastRead(in)
	return func(yield func(domain.Place, reading) bool) {
		for _, place := range c.Domain.Places(in) {
			r, wasRead := read[place]
			param := c.Domain.Params[place.Arg]
			if wasRead && !param.IsList && param.IsText() && !yield(place, r) {
				return
			}
		}
	}
}

func (c *completion) isOver() bool { return c.done || c.overBudget(c.share) }

func (c *completion) offer(in, valid domain.Input, from origin) {
	if !c.isOver() {
		c.appraising(func(in domain.Input, run *trace.Run, from origin) { c.weigh(in, run, valid, from) }, func() { c.try(in, from) })
	}
}

func (c *completion) weigh(in domain.Input, run *trace.Run, valid domain.Input, from origin) {
	if !passes(run, c.marker.Name) {
		return
	}
	c.steps = max(c.steps, run.Steps)
	if c.marker.Kind == model.Reject {
		c.appraiseRejection(in, run, valid, from)
		skipping(c.inspector, c.marker.Name, c.steps, func() { run = c.count(c.inspector.Run(in)) })
	}
	c.done = c.done || run.Ending == trace.Accepted && !passesUnspecified(run, c.marker.Name)
	known := len(c.shown)
	for _, f := range appendFeatures(nil, run) {
		c.shown[f] = true
	}
	if len(c.shown) > known && run.Ending != trace.CutOff {
		c.pending = append(c.pending, in)
	}
}

// graft ends an input as a valid one does, and puts what its last check read into the valid one.
func (c *completion) graft(in, valid domain.Input) {
	if c.isOver() {
		return
	}
	for arg, param := range c.Domain.Params {
		for from := range valid[arg] {
			if param.IsList {
				c.offer(in.WithItems(arg, slices.Concat(in[arg], valid[arg][from:])), nil, anywhere)
			}
		}
	}
	for place, r := range c.textsRead(in) {
		text, other := in.At(place).Text, valid.At(place).Text
		for at := len(other); at >= 0; at-- {
			c.offer(in.WithText(place, text[:r.end]+other[at:]), valid, replaced)
			if r.end < len(text) {
				c.offer(in.WithText(place, text+other[at:]), valid, replaced)
			}
			c.offer(valid.WithText(place, other[:at]+text[r.start:r.end]+other[at:]), valid, inserted)
			c.offer(valid.WithText(place, other[:at]+text[r.start:r.end]+other[min(at+r.end-r.start, len(other)):]), valid, replaced)
		}
	}
}

// goOn turns the last branches of a run that goes past the marker, and of the same input made longer.
func (c *completion) goOn(in domain.Input) {
	const lastBranches = 10
	x := expansion{worker: c.worker, tried: map[string]bool{}, share: c.share}
	inputs := []domain.Input{in}
	for _, longer := range c.lengthenings(in) {
		inputs = append(inputs, longer.input)
	}
	c.appraising(func(in domain.Input, run *trace.Run, from origin) { c.weigh(in, run, nil, from) }, func() {
		for _, in := range inputs {
			c.try(in, anywhere)
			skipping(c.tracer, c.marker.Name, c.steps, func() {
				x.flipAll(in, func(b trace.Branch) bool {
					return !c.done && slices.Contains(x.run.Branches[max(len(x.run.Branches)-lastBranches, 0):], b)
				})
			})
		}
	})
}
