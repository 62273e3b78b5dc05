package judge

import (
	"path/filepath"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Locate sets the plan's Source. For a kind other than `steps`, every step is placed on the line of the `function`
// field.
func (c *Check) Locate(inv *spec.Invariant) {
	file := inv.Origin.File
	head := file.Position(inv.Origin.Head.Start).Line
	call := head
	function := inv.Field("function")
	if function != nil && !function.Shared && function.Node != nil && inv.Origin.Span.Contains(function.Node.Span.Start) {
		call = file.Position(function.Node.Span.Start).Line
	}
	// A row from a `rows_from` file runs the steps of its table, so show the spec and not that file.
	if first := c.statementOf(0); first != nil {
		in, span := spec.Locate(first.Spec, inv, first.Field, first.Span)
		if in != file {
			file, head = in, max(1, in.Position(span.Start).Line-1)
			call = head
		}
	}
	path, _ := filepath.Abs(file.Name)
	c.Source = &plan.Source{Path: path, Text: file.Text, Head: head, Lines: make([]int, len(c.planned))}
	for id := range c.planned {
		name, line := c.lineOf(id)
		if name != file.Name {
			line = call
		}
		c.Source.Lines[id] = line
	}
}
