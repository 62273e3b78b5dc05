package checker

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

const (
	// longFile is the number of lines from which holding every row costs more than checking the spec in two steps.
	longFile    = 10_000
	previewRows = 10
)

func (c *checker) isPreview() bool { return c.options.Preview && c.file.LineCount() >= longFile }

// Stream is Check with DiagnosticsOnly that also hands each invariant to take, in their order, as it is made.
func Stream(file *source.File, options Options, take func(*spec.Invariant)) *Result {
	options.DiagnosticsOnly, options.Preview = true, false
	c := newChecker(file, options)
	c.syntax, c.stream.take = options.Syntax, take
	result := c.run()
	c.stream.catchUp(c.spec)
	result.Diagnostics = capped(result.Diagnostics)
	return result
}

// stream is what becomes of the rows that DiagnosticsOnly leaves out of the spec.
type stream struct {
	// take may be nil. taken counts the spec's own invariants that were already passed to it.
	take           func(*spec.Invariant)
	taken, dropped int
	// functions are those of the dropped cases.
	functions map[string]bool
}

func (s *stream) drop(inv *spec.Invariant, d draft) {
	s.dropped++
	if inv.KindName == outcome.KindName {
		if s.functions == nil {
			s.functions = map[string]bool{}
		}
		s.functions[d.fields.text("function")] = true
	}
}

func (s *stream) catchUp(checked *Spec) {
	for ; s.take != nil && s.taken < len(checked.Invariants); s.taken++ {
		s.take(checked.Invariants[s.taken])
	}
}

// pause is for a block whose invariants do not count.
func (s *stream) pause() (resume func()) {
	take := s.take
	s.take = nil
	return func() { s.take = take }
}
