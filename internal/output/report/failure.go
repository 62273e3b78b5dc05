package report

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// Failure explains one failed result as the terminal does, without colour.
func Failure(s *Spec, result runtime.Result) string {
	return (&Terminal{Run: new(Run)}).failure(s, result, map[source.Span]bool{})
}
