package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An entry is copied only if it is within these limits, because it is copied again for every trial.
const (
	mostCopiedFiles = 1000
	mostCopiedBytes = 32 << 20
)

// Mirror is a scratch folder that looks like another folder. Each entry is a link to the original, or a copy of it if a
// target has tried to change it.
type Mirror struct {
	// Dir mirrors Original. Neither path contains symbolic links.
	Dir, Original string
	copied        []string
}

// Reset undoes every change made in the mirror.
func (m *Mirror) Reset() error {
	// The code below deletes files, so make sure that Dir has not been replaced with a link to another folder.
	resolved, err := filepath.EvalSymlinks(m.Dir)
	if err != nil || resolved != m.Dir {
		return errors.New("the library has removed or replaced its working folder")
	}
	originals, err := os.ReadDir(m.Original)
	if err != nil {
		return err
	}
	present, err := os.ReadDir(m.Dir)
	if err != nil {
		return err
	}
	linked := map[string]bool{}
	for _, entry := range present {
		name := entry.Name()
		target, _ := os.Readlink(filepath.Join(m.Dir, name))
		linked[name] = target == filepath.Join(m.Original, name) && !slices.Contains(m.copied, name)
		if !linked[name] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(m.Dir, name)))
		}
	}
	for _, entry := range originals {
		from, to := filepath.Join(m.Original, entry.Name()), filepath.Join(m.Dir, entry.Name())
		if slices.Contains(m.copied, entry.Name()) {
			err = errors.Join(err, copyEntry(from, to, entry))
		} else if !linked[entry.Name()] {
			err = errors.Join(err, os.Symlink(from, to))
		}
	}
	return err
}

// Holds reports whether path, which must contain no symbolic links, is inside the original.
func (m *Mirror) Holds(path string) bool { return m.entryOf(path) != "" }

// Copy makes later resets copy the top-level entry that contains path, instead of linking to it. It reports whether
// that changed anything.
func (m *Mirror) Copy(path string) bool {
	name := m.entryOf(path)
	if name == "" || slices.Contains(m.copied, name) || !isSmall(filepath.Join(m.Original, name)) {
		return false
	}
	m.copied = append(m.copied, name)
	return true
}

func (m *Mirror) entryOf(path string) string {
	relative, err := filepath.Rel(m.Original, path)
	if err != nil || !filepath.IsLocal(relative) || relative == "." {
		return ""
	}
	name, _, _ := strings.Cut(relative, string(filepath.Separator))
	return name
}

// isSmall reports whether path is within the limits for copying. It is false if path does not exist, or contains a
// device, a socket or the like.
func isSmall(path string) bool {
	var files, size int64
	return filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		files, size = files+1, size+info.Size()
		if files > mostCopiedFiles || size > mostCopiedBytes || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			return errors.ErrUnsupported
		}
		return nil
	}) == nil
}

func copyEntry(from, to string, entry fs.DirEntry) error {
	if entry.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, info.Mode().Perm())
}
