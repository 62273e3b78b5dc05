package project

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
)

// Watching looks at files by name, since the system's notices miss saves that
// rename, links that are replaced, and folders shared with a container.
const (
	shortestPause = 100 * time.Millisecond
	// pauseFactor keeps the looking at a large project to 2% of one CPU.
	pauseFactor = 50
	// settling is how long files must stay as they are for a save to count as over.
	settling = 40 * time.Millisecond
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
	return len(s.differences(now)) > 0
}

func (s Stamps) differences(now Stamps) []string {
	both := maps.Clone(s)
	maps.Copy(both, now)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(both)), func(path string) bool {
		a, b := s[path], now[path]
		if a == nil || b == nil {
			return a == b
		}
		return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
	})
}

// Watch calls run, and again after each save that bears on the specs at paths, until ctx ends or
// run returns false. run is given the files that changed, and nil at first.
func (v *Verification) Watch(ctx context.Context, paths []string, run func(changed []string) bool) {
	seen := v.look(paths)
	for changed := []string(nil); ctx.Err() == nil; v.Forget(changed) {
		started := time.Now()
		if !run(changed) {
			return
		}
		// A file that the run turned out to read, and that was saved during it, stays out and so counts as changed.
		for path, info := range v.look(paths) {
			if _, known := seen[path]; !known && info != nil && info.ModTime().Before(started) {
				seen[path] = info
			}
		}
		if ctx.Err() == nil {
			v.Logf("Watching for changes; Ctrl-C stops.")
		}
		seen, changed = v.wait(ctx, paths, seen)
	}
}

// look takes in the specs, their settings and the files that they read.
func (v *Verification) look(paths []string) Stamps {
	now := Stamps{}
	files, _ := Find(paths, SourceExtension, CompiledExtension)
	for _, file := range files {
		now.Note(file)
		now.NoteSettings(filepath.Dir(Absolute(file)))
	}
	for _, s := range v.loaded {
		for _, path := range s.Reads {
			now.Note(path)
		}
	}
	return now
}

// wait returns once files have changed and settled, or with none when interrupted.
func (v *Verification) wait(ctx context.Context, paths []string, seen Stamps) (now Stamps, changed []string) {
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return seen, nil
		case <-time.After(pause):
		}
		started, previous := time.Now(), now
		now = v.look(paths)
		switch changed = seen.differences(now); {
		case len(changed) == 0:
			pause = max(shortestPause, pauseFactor*time.Since(started))
		case previous == nil || len(previous.differences(now)) > 0:
			pause = settling
		default:
			return now, changed
		}
	}
}

// Forget drops what is known of the specs that the changed files bear on.
func (v *Verification) Forget(changed []string) {
	for path, s := range v.loaded {
		if slices.ContainsFunc(changed, func(file string) bool {
			isSettings := filepath.Base(file) == SettingsFile && isUnder(filepath.Dir(file), Absolute(path))
			return file == path || isSettings || slices.Contains(s.Reads, file)
		}) {
			delete(v.loaded, path)
			delete(v.results, path)
		}
	}
	v.loader = Loader{}
}
