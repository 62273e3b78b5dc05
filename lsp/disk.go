package lsp

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// pollInterval is how often the few files that open specs read are looked at.
// Clients cannot be relied on to watch: some never do, and none does above the
// workspace folder, where zsdl.toml may be.
const pollInterval = 500 * time.Millisecond

// stamp tells one state of a file from another. It is zero for a missing file.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

// stamps holds the files that something was made from, as they were then.
type stamps map[string]stamp

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

func (s stamp) isFile() bool { return s != stamp{} && s.mode.IsRegular() }

func (s stamps) outdated() bool {
	for path, then := range s {
		if stampOf(path) != then {
			return true
		}
	}
	return false
}

// read loads a file and notes its stamp. It refuses a device or a pipe, which
// could block for ever or be the server's own input.
func (s stamps) read(path string) (*source.File, error) {
	if s[path] = stampOf(path); !s[path].mode.IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	return source.Read(path)
}

func (s *server) didChangeOnDisk(*ignored) error {
	s.noticeDiskChanges()
	return nil
}

// noticeDiskChanges has each spec checked anew if a file that it read has changed.
func (s *server) noticeDiskChanges() {
	outdated := slices.DeleteFunc(s.snapshot().specs(), func(spec *document) bool {
		checked := spec.checked.Load()
		return checked == nil || !checked.stamps.outdated()
	})
	if len(outdated) == 0 {
		return
	}
	s.update(func(next *snapshot) {
		for _, spec := range outdated {
			if next.documents[spec.file.Name] == spec {
				next.recheck(spec)
			}
		}
	})
	s.refreshLenses()
}
