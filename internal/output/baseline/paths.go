package baseline

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Expect tells of a spec that the run has, so that no other of that name takes its results.
func (b *Baseline) Expect(s *spec.Spec) {
	if b != nil {
		b.expected[s.Name] = append(b.expected[s.Name], fileOf(s))
	}
}

func fileOf(s *spec.Spec) string {
	if s.File == nil {
		return ""
	}
	absolute, _ := filepath.Abs(s.File.Name)
	return absolute
}

// pathOf returns the path under which the baseline has a spec: of those with its name, the one that ends most
// like its own, since either run may have been in another folder. It is "" if there is none, or no telling.
func (b *Baseline) pathOf(s *spec.Spec) (found string) {
	file, best := fileOf(s), -1
	for _, path := range b.paths[s.Name] {
		likeness := commonEnding(path, file)
		switch {
		case slices.ContainsFunc(b.expected[s.Name], func(other string) bool { return commonEnding(path, other) > likeness }):
		case likeness > best:
			found, best = path, likeness
		case likeness == best:
			found = ""
		}
	}
	return found
}

// commonEnding measures how alike two paths end. A source counts as its compiled file, and
// a path that ends the other wholly wins over a longer one.
func commonEnding(path, file string) (likeness int) {
	a, b := partsOf(path), partsOf(file)
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b, likeness = a[:len(a)-1], b[:len(b)-1], likeness+2
	}
	if len(a) == 0 {
		likeness++
	}
	return likeness
}

func partsOf(path string) []string {
	parts := strings.FieldsFunc(strings.TrimSuffix(path, filepath.Ext(path)), func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(parts, func(part string) bool { return part == "." || part == ".." })
}
