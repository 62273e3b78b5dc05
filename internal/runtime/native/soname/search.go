// Package soname finds shared libraries by their short names, and reads what
// they export, without loading them.
package soname

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Search is the result of looking for a library.
type Search struct {
	// Path is the file that was found, or "".
	Path string
	// Guesses are names to hand to the loader when no file was found: it knows
	// places that we do not, such as macOS's shared cache.
	Guesses []string
	// Places describes where the search looked.
	Places string
}

// Find looks for a library that goes by any of names: in dirs, then where the
// loader looks. A name with a slash is a path, relative to the first of bases
// that has it.
func Find(names, dirs, bases []string) Search {
	if isPath(names[0]) {
		return findPath(names[0], bases)
	}
	stems := stemsOf(names)
	dirs = slices.Concat(dirs, filepath.SplitList(os.Getenv(PathVariable())))
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" })
	search := Search{Places: strings.Join(append(slices.Clip(dirs), "the system's library folders"), ", ")}

	search.Path = firstIn(dirs, stems)
	if search.Path == "" {
		search.Path = best(readLoaderCache(), stems)
	}
	if search.Path == "" {
		search.Path = firstIn(systemFolders(stems), stems)
	}
	if search.Path == "" {
		search.Guesses = guesses(stems)
	}
	return search
}

// PathVariable names the environment variable that the loader searches.
func PathVariable() string {
	switch hostOS {
	case "darwin":
		return "DYLD_LIBRARY_PATH"
	case "windows":
		return "PATH"
	}
	return "LD_LIBRARY_PATH"
}

func isPath(name string) bool { return strings.Contains(filepath.ToSlash(name), "/") }

func findPath(name string, bases []string) Search {
	if filepath.IsAbs(name) {
		bases, name = []string{filepath.Dir(name)}, filepath.Base(name)
	}
	search := Search{Places: strings.Join(bases, ", ")}
	for _, base := range bases {
		path := filepath.Join(base, name)
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			search.Path = path
			break
		}
		if mayBeCached(path) {
			search.Guesses = []string{path}
		}
	}
	return search
}

// stemsOf adds the other names that a library's file may have: `zlib` is libz, and `libpng` is not liblibpng.
func stemsOf(names []string) []string {
	stems := slices.Clone(names)
	for _, name := range names {
		short, ok := strings.CutPrefix(name, "lib")
		if ok && short != "" {
			stems = append(stems, short)
		}
		switch {
		case name == "zlib":
			stems = append(stems, "z")
		case hostOS == "windows" && name == "z":
			stems = append(stems, "zlib")
		case hostOS == "windows" && (name == "c" || name == "m"):
			stems = append(stems, "ucrtbase")
		}
	}
	return stems
}

func guesses(stems []string) []string {
	var names []string
	for _, stem := range stems {
		switch hostOS {
		case "darwin":
			names = append(names, slices.DeleteFunc(cachedGuesses(stem), func(path string) bool { return !mayBeCached(path) })...)
		case "windows":
			names = append(names, stem+".dll")
		default:
			names = append(names, "lib"+stem+".so")
		}
	}
	return names
}

func systemFolders(stems []string) []string {
	switch hostOS {
	case "windows":
		return nil // They are on PATH.
	case "darwin":
		return packageFolders(stems)
	}
	triplet := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[hostArch] + "-linux-gnu"
	return []string{"/usr/local/lib", "/usr/local/lib64", "/usr/lib/" + triplet, "/lib64", "/usr/lib64", "/lib", "/usr/lib"}
}

func firstIn(dirs, stems []string) string {
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		paths := make([]string, len(entries))
		for i, entry := range entries {
			paths[i] = filepath.Join(dir, entry.Name())
		}
		path := best(paths, stems)
		if path != "" {
			return path
		}
	}
	return ""
}

// best returns the library among paths whose name fits most closely, and of
// those the newest.
func best(paths, stems []string) string {
	for _, stem := range stems {
		fitting := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return distance(filepath.Base(path), stem) < 0 })
		slices.SortStableFunc(fitting, func(a, b string) int {
			a, b = filepath.Base(a), filepath.Base(b)
			return cmp.Or(distance(a, stem)-distance(b, stem), slices.Compare(numbersIn(b), numbersIn(a)))
		})
		i := slices.IndexFunc(fitting, isCandidate)
		if i >= 0 {
			return fitting[i]
		}
	}
	return ""
}

// distance ranks a file name as a spelling of stem: libNAME.so, libNAME.so.N,
// libNAME-N.so.N, libNAMEN.so.N. It is -1 for any other file.
func distance(file, stem string) int {
	rest, ok := strings.CutPrefix(file, stem)
	if ok && rest == "" && (strings.Contains(stem, ".so") || filepath.Ext(stem) == ".dylib" || filepath.Ext(stem) == ".dll") {
		return 0
	}
	if !ok || !strings.HasSuffix(rest, ".dll") {
		rest, ok = strings.CutPrefix(file, "lib"+stem)
	}
	if !ok {
		return -1
	}
	for _, ending := range []string{".so", ".dylib", ".dll"} {
		before, after, ok := strings.Cut(rest, ending)
		if !ok || strings.Trim(strings.TrimSuffix(before, "-x64")+after, "-.0123456789") != "" {
			continue
		}
		switch {
		case before+after == "":
			return 0
		case before == "" || before[0] == '.':
			return 1
		case before[0] == '-':
			return 2
		}
		return 3
	}
	return -1
}

func numbersIn(name string) []int {
	var numbers []int
	for digits := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits)
		numbers = append(numbers, n)
	}
	return numbers
}
