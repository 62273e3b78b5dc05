package backend

import (
	"path/filepath"
	"slices"
)

// Bases returns the folders against which a relative path in `backend:` is resolved: first the working directory, then
// the spec's folder.
func (t Target) Bases() []string {
	bases := []string{t.Dir}
	if t.Spec.File != nil {
		if dir, err := filepath.Abs(filepath.Dir(t.Spec.File.Name)); err == nil {
			bases = append(bases, dir)
		}
	}
	return slices.Compact(bases)
}
