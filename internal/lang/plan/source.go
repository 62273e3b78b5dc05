package plan

import "github.com/zsdl-lang/zsdl/internal/lang/value"

// Source locates a plan in its spec, so that a debugger can show the spec instead of the generated code.
type Source struct {
	// Path is absolute.
	Path, Text string
	// Head is the line on which the invariant starts, and Lines gives the line of each step by ID. Lines count from 1.
	Head  int
	Lines []int
}

// Wire encodes the Source for a worker as {path, text, head, lines}, where lines maps each line of the generated code
// to a line of the spec, or to 0 if it belongs to no step.
func (s *Source) Wire(p *Program) *value.Map {
	lines := value.ListOf(p.Steps, func(id int) int64 {
		if id < 0 {
			return 0
		}
		return int64(s.Lines[id])
	})
	return value.MapOf("path", s.Path, "text", s.Text, "head", int64(s.Head), "lines", lines)
}

// StepsByLine maps each line of the spec to the ID of its first step, or to -1. It replaces Program.Steps when the
// generated code has been renumbered to match the spec.
func (s *Source) StepsByLine() []int {
	var steps []int
	for id, line := range s.Lines {
		for len(steps) < line {
			steps = append(steps, -1)
		}
		if steps[line-1] < 0 {
			steps[line-1] = id
		}
	}
	return steps
}
