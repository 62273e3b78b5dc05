package command

import (
	"os"

	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// Files returns the program, and the files that its arguments named and that it did not change.
func (s *session) Files() []string {
	files := []string{s.path}
	for path, isInput := range s.isInput {
		if isInput {
			files = append(files, path)
		}
	}
	return files
}

// noteInputs updates isInput after a run. before holds the state of the named files before it.
func (s *session) noteInputs(run invocation, before map[string]os.FileInfo) {
	for path, after := range backend.NamedFiles(run.dir, run.args) {
		wasInput, isKnown := s.isInput[path]
		s.isInput[path] = (wasInput || !isKnown) && before[path] != nil && before[path].ModTime().Equal(after.ModTime())
	}
}
