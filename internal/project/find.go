package project

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/compiler"
)

// The endings of a spec's source and of its compiled form.
const (
	SourceExtension   = ".zsdl"
	CompiledExtension = ".zspec.json"
)

// Find returns the files that paths name, in order and without duplicates. A file is included whatever its name. A
// folder is searched in order of name for files that end in one of extensions, skipping hidden entries and
// node_modules. Symbolic links are followed. If there is an error, the files that were found are still returned.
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
	// resolved caches the real path of each folder.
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
		name := entry.Name()
		if !skips(name) {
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
		mode = info.Mode()
		if !mode.IsDir() {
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
	err = atomicfile.Cause(err)
	if target, linkErr := os.Readlink(path); linkErr == nil {
		err = fmt.Errorf("it links to %s: %w", target, err)
	}
	f.errs = append(f.errs, fmt.Errorf("cannot read %s: %w", path, err))
}

// join is like filepath.Join, but does not clean the path, because that gives the wrong result for ".." after a
// symbolic link.
func join(folder, name string) string {
	if folder == "." {
		return name
	}
	if !os.IsPathSeparator(folder[len(folder)-1]) {
		folder += string(filepath.Separator)
	}
	return folder + name
}

// FindSources is Find for the sources of specs. Finding none is an error.
func FindSources(paths []string) ([]string, error) { return findSome(paths, SourceExtension) }

func findSome(paths []string, extensions ...string) ([]string, error) {
	files, err := Find(paths, extensions...)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("found no *%s files in %s", strings.Join(extensions, " or *"), phrase.List(paths))
	}
	return files, err
}

// FindSpecs is like FindSources, but also finds compiled specs. It leaves out a compiled spec if its source is under
// the same searched folder, as in a project with a `_build`.
func FindSpecs(paths []string) ([]string, error) {
	files, err := findSome(paths, SourceExtension, CompiledExtension)
	named, sources := map[string]bool{}, map[string][]string{}
	for _, path := range paths {
		named[path] = true
	}
	for _, file := range files {
		if !named[file] && !IsCompiled(file) {
			name := compiler.OutputName(file)
			sources[name] = append(sources[name], file)
		}
	}
	if slices.ContainsFunc(files, IsCompiled) {
		for _, rivals := range maps.Clone(sources) {
			for i := 0; len(rivals) > 1 && i < len(rivals); i++ {
				name := OutputBySpecName(rivals[i])
				sources[name] = append(sources[name], rivals[i])
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return !named[file] && slices.ContainsFunc(sources[filepath.Base(file)], func(sourceFile string) bool {
			return slices.ContainsFunc(paths, func(folder string) bool { return isUnder(folder, file) && isUnder(folder, sourceFile) })
		})
	}), err
}

// IsCompiled reports whether a file's name ends in ".json".
func IsCompiled(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

func isUnder(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// Absolute returns an absolute path, or path itself if the working directory is unknown.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
