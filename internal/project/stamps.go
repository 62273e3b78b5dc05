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

// Stamps maps paths to the state that their files had. The state of an absent file is nil.
type Stamps map[string]os.FileInfo

// Note records a file's current state, unless it is already recorded.
func (s Stamps) Note(path string) (isNew bool) {
	if _, known := s[path]; known {
		return false
	}
	s[path], _ = os.Stat(path)
	return true
}

// NoteSettings records every path at which a zsdl.toml for folder is or could appear.
func (s Stamps) NoteSettings(folder string) {
	for s.Note(filepath.Join(folder, SettingsFile)) {
		folder = filepath.Dir(folder)
	}
}

// Read records a file's state and then reads it.
func (s Stamps) Read(path string) (*source.File, error) {
	s.Note(path)
	return atomicfile.Read(path)
}

// Outdated reports whether any file has changed since it was recorded.
func (s Stamps) Outdated() bool {
	now := Stamps{}
	for path := range s {
		now.Note(path)
	}
	return len(s.Differences(now)) > 0
}

// Differences returns the paths whose state differs between s and now, sorted.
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

// Adopt adds the files that a run turned out to read. A file that was saved during the run is left out, so that it
// counts as changed.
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
