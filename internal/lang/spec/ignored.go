package spec

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Ignore records an ignore comment for a code that is reported only after checking, once the library is loaded.
func Ignore(s *Spec, code string, covers source.Span) {
	if s.ignored == nil {
		s.ignored = map[string][]source.Span{}
	}
	s.ignored[code] = append(s.ignored[code], covers)
}

// Ignores reports whether a comment recorded by Ignore covers a diagnostic.
func Ignores(s *Spec, d source.Diagnostic) bool {
	return d.File == s.File && slices.ContainsFunc(s.ignored[d.Code], func(covers source.Span) bool { return covers.Contains(d.Span.Start) })
}
