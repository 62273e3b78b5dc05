package project

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

// maxLocalFiles limits how many entries are visited under one folder.
const maxLocalFiles = 1000

// LocalFiles stamps the files of a library that is inside the project, and the paths at which it could appear. It does
// not load the library, so it assumes that all the source files around a module belong to it.
func LocalFiles(s *spec.Spec, library spec.Library, environment runtime.Environment) Stamps {
	stamps := Stamps{}
	if library.Backend == nil || library.Name == "" {
		return stamps
	}
	if library.Backend == kinds.StarlarkModel {
		stamps.noteModule(model.Path(s.File, library.Name), library.Backend.Extensions)
		return stamps
	}
	bases := []string{Absolute(environment.Dir), filepath.Dir(Absolute(s.File.Name))}
	folder := library.Backend.Cleanroom
	if folder != "" {
		bases = []string{filepath.Join(cmp.Or(environment.Root, bases[0]), folder)}
	}
	names, extensions := strings.Fields(library.Name), library.Backend.Extensions
	switch library.Backend.Driver {
	case kinds.Python:
		top, _, _ := strings.Cut(library.Name, ".")
		names = []string{top}
	case kinds.C:
		for _, dir := range environment.LibDirs {
			built, _ := filepath.Glob(filepath.Join(dir, "*"+filepath.Base(library.Name)+"*"))
			names = append(names, built...)
		}
	}
	for _, base := range slices.Compact(bases) {
		for _, name := range names {
			if !filepath.IsAbs(name) {
				name = filepath.Join(base, name)
			}
			for _, extension := range append([]string{""}, extensions...) {
				stamps.noteModule(name+extension, extensions)
			}
		}
	}
	return stamps
}

// noteModule stamps a file and the source files around it, or the source files in a folder.
func (s Stamps) noteModule(path string, extensions []string) {
	s.Note(path)
	if s[path] == nil {
		return
	}
	folder, seen := filepath.Dir(path), 0
	if s[path].IsDir() {
		// Do not stamp the folder itself, because loading a package writes its cache there.
		folder = path
		delete(s, path)
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil, seen > maxLocalFiles, extensions == nil:
			return fs.SkipAll
		case entry.IsDir() && path != folder && skips(entry.Name()):
			return fs.SkipDir
		case slices.Contains(extensions, filepath.Ext(path)):
			s.Note(path)
		}
		return nil
	})
}
