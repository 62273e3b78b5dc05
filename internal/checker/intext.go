package checker

import (
	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// inText maps a range of bytes in a scalar's value to its position in the file.
func (e entry) inText(start, end int) place {
	node := e.node.Resolved()
	if node.Kind != grammar.ScalarNode || node.Text != e.text() || node.Text == "" {
		return e.place()
	}
	return place{e.file, spec.InText(e.file, e.node.Resolved(), start, end)}
}
