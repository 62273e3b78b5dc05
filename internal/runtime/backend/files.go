package backend

import (
	"errors"
	"os"
	"path/filepath"
)

type errorWithFiles struct {
	error
	files []string
}

func (e errorWithFiles) Unwrap() error { return e.error }

// WithFiles attaches to an error from Open the files that had loaded by then. `--watch` follows them, because editing
// one may fix the error.
func WithFiles(err error, files []string) error {
	if err == nil || len(files) == 0 {
		return err
	}
	return errorWithFiles{err, files}
}

// FilesOf returns the files that WithFiles added.
func FilesOf(err error) []string {
	with, _ := errors.AsType[errorWithFiles](err)
	return with.files
}

// NamedFiles stats the regular files that a command's arguments name. The keys are absolute paths.
func NamedFiles(dir string, args []string) map[string]os.FileInfo {
	files := map[string]os.FileInfo{}
	for _, path := range args {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			files[path] = info
		}
	}
	return files
}
