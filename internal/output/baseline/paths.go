package baseline

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/spec"
)

// Expect registers a spec that the run contains, so that another spec of the same name does not take its results.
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

// pathOf returns the path under which the baseline has a spec. Among specs of that name it picks the one whose path
// ends most like the spec's own, since the two runs may have been in different folders. It returns "" if there is none,
// or if that is ambiguous.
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

// commonEnding scores how much two paths have in common at their ends. A source matches its compiled file, and a path
// that is wholly a suffix of the other scores higher.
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
