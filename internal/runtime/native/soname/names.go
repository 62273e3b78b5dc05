package soname

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Names returns the short names of the libraries in dirs and where the loader looks.
func Names(dirs []string) (names []string) {
	files := readLoaderCache()
	for _, dir := range slices.Concat(dirs, filepath.SplitList(os.Getenv(PathVariable())), systemFolders(nil)) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			files = append(files, entry.Name())
		}
	}
	for _, file := range files {
		file = filepath.Base(file)
		stem, _, _ := strings.Cut(strings.TrimPrefix(file, "lib"), ".")
		if stem != "" && distance(file, stem) >= 0 {
			names = append(names, stem)
		}
	}
	if hostOS == "darwin" {
		names = append(names, cachedNames...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
