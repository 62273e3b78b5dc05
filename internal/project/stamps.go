package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
)

// Stamps holds the state of files by path; nil is that of an absent one.
type Stamps map[string]os.FileInfo

// Note takes in a file's present state, unless it has one.
func (s Stamps) Note(path string) (isNew bool) {
	if _, known := s[path]; known {
		return false
	}
	s[path], _ = os.Stat(path)
	return true
}

// NoteSettings takes in each place where a folder's zsdl.toml is or could appear.
func (s Stamps) NoteSettings(folder string) {
	for s.Note(filepath.Join(folder, SettingsFile)) {
		folder = filepath.Dir(folder)
	}
}

// Read notes a file and reads it.
func (s Stamps) Read(path string) (*source.File, error) {
	s.Note(path)
	return atomicfile.Read(path)
}

// Outdated reports whether a file is no longer as it was noted.
func (s Stamps) Outdated() bool {
	now := Stamps{}
	for path := range s {
		now.Note(path)
	}
	return len(s.Differences(now)) > 0
}

// Differences returns the files that are not alike in both, in order.
func (s Stamps) Differences(now Stamps) []string {
	both := maps.Clone(s)
	maps.Copy(both, now)
	differing := slices.Collect(maps.Keys(both))
	differing = slices.DeleteFunc(differing, func(path string) bool { return isUnchanged(s[path], now[path]) })
	slices.Sort(differing)
	return differing
}

func isUnchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// Adopt takes in the files that a run turned out to read. One that was saved
// since the run started stays out, and so counts as changed.
func (s Stamps) Adopt(now Stamps, started time.Time) {
	ended := time.Now()
	for path, info := range now {
		_, isKnown := s[path]
		wasSaved := info != nil && info.ModTime().After(started) && info.ModTime().Before(ended)
		if !isKnown && !wasSaved {
			s[path] = info
		}
	}
}
