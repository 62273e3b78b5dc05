// Package sandbox makes the temporary folders that `setup` describes. They keep
// invariants apart, and confine nothing.
package sandbox

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// New makes a folder with the entries of a `setup` field, and returns its path
// with symbolic links resolved. The folder lasts until remove is called or this
// process ends, however it ends.
func New(within *process.Confinement, setup value.List) (dir string, remove func(), err error) {
	dir, remove, err = within.Folder()
	if err != nil {
		return "", nil, fmt.Errorf("cannot make a sandbox: %w", err)
	}
	dir, err = process.RealPath(dir)
	for i := 0; err == nil && i < len(setup); i++ {
		entry, _ := setup[i].(*value.Map)
		err = create(dir, entry)
	}
	if err != nil {
		remove()
		return "", nil, fmt.Errorf("cannot set up the sandbox: %w", err)
	}
	return dir, remove, nil
}

// Path joins a spec's relative path to the sandbox dir, and refuses one that leads outside it.
func Path(dir, relative string) (string, error) {
	local := filepath.FromSlash(relative)
	if !filepath.IsLocal(local) {
		return "", fmt.Errorf("%q is not a path inside the sandbox", relative)
	}
	return filepath.Join(dir, local), nil
}

func create(dir string, entry *value.Map) error {
	path, err := Path(dir, entry.Text("path"))
	if err != nil {
		return err
	}
	if entry.Bool("dir") {
		return os.MkdirAll(path, 0o755)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	content := []byte(entry.Text("content"))
	if entry.Get("content_b64") != nil {
		content = entry.Base64("content_b64")
	}
	return os.WriteFile(path, content, 0o644)
}

// Finder returns Path bound to one folder, or nil if folder is "".
func Finder(folder string) func(name string) (string, error) {
	if folder == "" {
		return nil
	}
	return func(name string) (string, error) { return Path(folder, name) }
}
