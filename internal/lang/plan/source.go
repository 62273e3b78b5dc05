package plan

import "github.com/zsdl-lang/zsdl/internal/lang/value"

// Source is where a plan is written, so that a debugger can show the spec in place of the code that was made from it.
type Source struct {
	// Path is absolute.
	Path, Text string
	// Head is the line on which the invariant starts, and Lines has that of each step by its ID. Both count from 1.
	Head  int
	Lines []int
}

// Wire returns the Source as a worker takes it: {path, text, head, lines}. There, lines has the spec's
// line for each line of the code, or 0 for one that belongs to no step.
func (s *Source) Wire(p *Program) *value.Map {
	lines := value.ListOf(p.Steps, func(id int) int64 {
		if id < 0 {
			return 0
		}
		return int64(s.Lines[id])
	})
	return value.MapOf("path", s.Path, "text", s.Text, "head", int64(s.Head), "lines", lines)
}

// StepsByLine returns a Program's Steps for code that has been given the spec's line numbers. A line stands for its first step.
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
