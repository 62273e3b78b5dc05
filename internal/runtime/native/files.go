package native

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// loadedFiles returns the paths that the worker tried to load, and on Linux every shared library that is now mapped.
func loadedFiles(tried []string) []string {
	files := slices.DeleteFunc(slices.Clone(tried), func(path string) bool { return !filepath.IsAbs(path) })
	self, _ := os.Executable()
	mappings, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(mappings)) {
		details, path, isFile := strings.Cut(strings.TrimSpace(line), " /")
		if isFile && strings.Contains(details, " r-x") && "/"+path != self {
			files = append(files, "/"+path)
		}
	}
	return files
}
