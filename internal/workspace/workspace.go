// Package workspace turns PATH arguments into files.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The endings of a spec's source and of its compiled form.
const (
	SourceExtension   = ".zsdl"
	CompiledExtension = ".zspec.json"
)

// Find returns the files that paths name, in their order and each once. A file
// is taken whatever its name. A folder gives, in order of name, the files below
// it that end in one of extensions, less hidden ones and node_modules. Symbolic
// links are followed. What could be found is returned even with an error.
func Find(paths []string, extensions ...string) ([]string, error) {
	f := &finder{extensions: extensions, seen: map[string]bool{}, resolved: map[string]string{}}
	for _, path := range paths {
		f.argument(path)
	}
	return f.files, errors.Join(f.errs...)
}

// skips reports whether a search passes over the entry of that name:
// node_modules, and hidden folders and files, such as an editor's lock files.
func skips(name string) bool { return name == "node_modules" || strings.HasPrefix(name, ".") }

type finder struct {
	extensions []string
	// seen holds real paths, so that a link neither repeats a file nor loops.
	seen map[string]bool
	// resolved saves following a folder's links again for each file named in it.
	resolved map[string]string
	files    []string
	errs     []error
}

func (f *finder) argument(path string) {
	info, err := os.Stat(path)
	if err != nil {
		// Windows shells leave patterns to the program.
		matches, _ := filepath.Glob(path)
		if len(matches) == 0 || slices.Contains(matches, path) {
			f.fail(path, err)
			return
		}
		for _, match := range matches {
			f.argument(match)
		}
		return
	}
	if info.IsDir() {
		f.folder(path)
		return
	}
	folder, name := filepath.Split(path)
	f.file(path, filepath.Join(f.real(folder), name))
}

func (f *finder) folder(path string) {
	realPath := f.real(path)
	if f.seen[realPath] {
		return
	}
	f.seen[realPath] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		f.fail(path, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); !skips(name) {
			f.entry(join(path, name), filepath.Join(realPath, name), entry.Type())
		}
	}
}

func (f *finder) entry(path, realPath string, mode fs.FileMode) {
	wanted := slices.ContainsFunc(f.extensions, func(ending string) bool { return strings.HasSuffix(path, ending) })
	if mode&fs.ModeSymlink != 0 {
		info, err := os.Stat(path)
		if err != nil {
			if wanted {
				f.fail(path, err)
			}
			return
		}
		if mode = info.Mode(); !mode.IsDir() {
			realPath = f.real(path)
		}
	}
	switch {
	case mode.IsDir():
		f.folder(path)
	case wanted && mode.IsRegular():
		f.file(path, realPath)
	}
}

func (f *finder) file(path, realPath string) {
	if !f.seen[realPath] {
		f.seen[realPath] = true
		f.files = append(f.files, path)
	}
}

func (f *finder) real(path string) string {
	resolved, ok := f.resolved[path]
	if !ok {
		resolved, _ = filepath.Abs(path)
		if target, err := filepath.EvalSymlinks(resolved); err == nil {
			resolved = target
		}
		f.resolved[path] = resolved
	}
	return resolved
}

func (f *finder) fail(path string, err error) {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	if target, linkErr := os.Readlink(path); linkErr == nil {
		err = fmt.Errorf("it links to %s: %w", target, err)
	}
	f.errs = append(f.errs, fmt.Errorf("cannot read %s: %w", path, err))
}

// join does not clean the path: after a symbolic link, ".." cannot be resolved
// by its text.
func join(folder, name string) string {
	if folder == "." {
		return name
	}
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator)
	}
	return folder + name
}
