package runtime

import (
	"cmp"
	"context"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

const leftBehind = "a new process does not repeat this, so an earlier call may have left something behind"

// confirmer implements Options.Confirm for one job.
type confirmer struct {
	target backend.Target
	// left is how many more failures may be tried again.
	left int
	// drivers is separate from the job's drivers, because processes forked from one parent share a hash seed.
	drivers *drivers
}

// confirm reruns a failed invariant alone in a new process. Unless that gives the same actual value, the value is no
// longer offered for writing into the spec.
func (c *confirmer) confirm(ctx context.Context, inv *spec.Invariant, result *Result) {
	offer := writableMismatch(*result)
	if offer == nil {
		return
	}
	if c.left == 0 {
		offer.Field, offer.Unconfirmed = "", "it was not tried again in a new process"
		return
	}
	c.left--
	again := c.runAlone(ctx, inv)
	other := writableMismatch(again)
	switch {
	case again.Status == Pass:
		offer.Field, offer.Unconfirmed = "", leftBehind
		result.Message += "; " + leftBehind
	case other == nil || !isSameActual(offer, other):
		offer.Field, offer.Unconfirmed = "", "alone in a new process it ends otherwise: "+phrase.Shorten(again.Message, 200)
	case c.failsAtOtherUse(ctx, inv, offer):
		offer.Field, offer.Unconfirmed = "", "the steps do not agree on the value of `"+offer.Field+"`"
	}
}

// failsAtOtherUse reports whether steps that read a column more than once would only fail at another use of it.
func (c *confirmer) failsAtOtherUse(ctx context.Context, inv *spec.Invariant, offer *Mismatch) bool {
	if inv.Script == nil || !slices.Contains(inv.Script.Variables, offer.Field) {
		return false
	}
	uses := 0
	syntax.WalkExprs(inv.Script.Body(), func(e *syntax.Expr) {
		if e.IsName(offer.Field) {
			uses++
		}
	})
	if uses < 2 {
		return false
	}
	updated := *inv
	updated.Fields = slices.Clone(inv.Fields)
	updated.Field(offer.Field).Plain = value.PlainOf(offer.Actual)
	other := writableMismatch(c.runAlone(ctx, &updated))
	return other != nil && other.Field == offer.Field
}

func (c *confirmer) runAlone(ctx context.Context, inv *spec.Invariant) Result {
	if c.drivers == nil {
		c.drivers = newDrivers()
	}
	alone := schedule{session: newSession(c.target, c.drivers), onResult: func(Result) {}}
	defer alone.session.unload()
	alone.invariants, alone.results = []*spec.Invariant{inv}, make([]Result, 1)
	alone.broken = alone.session.load(ctx)
	alone.runBatch(ctx, []int{0})
	return alone.results[0]
}

func (c *confirmer) close() {
	if c.drivers != nil {
		c.drivers.close()
	}
}

// writableMismatch returns the mismatch whose actual value could be written into the spec, or nil.
func writableMismatch(result Result) *Mismatch {
	if result.Status != Fail || result.Evidence == nil {
		return nil
	}
	offer := cmp.Or(result.Evidence.Mismatch, result.Evidence.Alternative)
	if offer == nil || offer.Field == "" {
		return nil
	}
	return offer
}

func isSameActual(a, b *Mismatch) bool {
	switch {
	case a.Field != b.Field || a.Literal.Span != b.Literal.Span:
		return false
	case a.Opaque:
		return a.Literal.Actual == b.Literal.Actual
	}
	return value.Within(a.Actual, b.Actual, a.Tolerance)
}
