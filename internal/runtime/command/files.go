package command

import (
	"os"

	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Files gives the program, and the files that its arguments named and that it left as they were.
func (s *session) Files() []string {
	files := []string{s.path}
	for path, isInput := range s.isInput {
		if isInput {
			files = append(files, path)
		}
	}
	return files
}

// noteInputs compares the files that a run's arguments name with how they were before it.
func (s *session) noteInputs(run invocation, before map[string]os.FileInfo) {
	for path, after := range backend.NamedFiles(run.dir, run.args) {
		wasInput, isKnown := s.isInput[path]
		s.isInput[path] = (wasInput || !isKnown) && before[path] != nil && before[path].ModTime().Equal(after.ModTime())
	}
}
