package checker

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

const (
	// longFile is the number of lines at which previewing and then streaming a spec becomes cheaper than holding all
	// its rows.
	longFile    = 10_000
	previewRows = 10
)

func (c *checker) isPreview() bool { return c.options.Preview && c.file.LineCount() >= longFile }

// Stream is like Check with DiagnosticsOnly, but also passes each invariant to take, in order, as soon as it is
// checked.
func Stream(file *source.File, options Options, take func(*spec.Invariant)) *Result {
	options.DiagnosticsOnly, options.Preview = true, false
	c := newChecker(file, options)
	c.syntax, c.stream.take = options.Syntax, take
	result := c.run()
	c.stream.catchUp(c.spec)
	result.Diagnostics = capped(result.Diagnostics)
	return result
}

// stream handles the rows that DiagnosticsOnly leaves out of the spec.
type stream struct {
	// take may be nil. taken counts the entries of Spec.Invariants already passed to it, and dropped counts the rows
	// left out.
	take           func(*spec.Invariant)
	taken, dropped int
	// functions holds the functions that the dropped cases call.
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

// pause stops passing invariants to take, for a block that a later one overrides.
func (s *stream) pause() (resume func()) {
	take := s.take
	s.take = nil
	return func() { s.take = take }
}
