package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/config"
	"github.com/zsdl-lang/zsdl/internal/workspace"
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

// watch verifies the specs, and after each save those that it touched.
func (c *verifyCmd) watch(v *verification) error {
	a := v.a
	w := &watcher{v: v, paths: c.Paths}
	seen := w.look()
	if len(a.findSpecs(c.Paths)) == 0 {
		return nil
	}
	for a.ctx.Err() == nil && a.stdout.err == nil {
		started := time.Now()
		a.fail(c.verify(v, a.findSpecs(c.Paths)))
		seen.addNew(w.look(), started)
		if a.ctx.Err() == nil {
			a.logf("Watching for changes; Ctrl-C stops.")
		}
		var changed []string
		if seen, changed = w.wait(seen); changed != nil {
			w.forget(changed)
			a.logf("")
			a.logf("%s  changed: %s", time.Now().Format(time.TimeOnly), listed(changed))
		}
	}
	// Ctrl-C is how watching is meant to end.
	a.status = exitOK
	return nil
}

type watcher struct {
	v     *verification
	paths []string
}

// snapshot holds the state of files by path; nil is that of an absent one.
type snapshot map[string]os.FileInfo

// look takes in the specs, the files that they read, and each place where a
// zsdl.toml is or could appear.
func (w *watcher) look() snapshot {
	now := snapshot{}
	add := func(path string) (isNew bool) {
		if _, known := now[path]; known {
			return false
		}
		now[path], _ = os.Stat(path)
		return true
	}
	files, _ := workspace.Find(w.paths, workspace.SourceExtension, workspace.CompiledExtension)
	for _, file := range files {
		add(file)
		folder := filepath.Dir(absolute(file))
		for add(filepath.Join(folder, config.FileName)) {
			folder = filepath.Dir(folder)
		}
	}
	for _, s := range w.v.loaded {
		for _, path := range s.Reads {
			add(path)
		}
	}
	return now
}

// addNew takes in the files that a run turned out to read. One that was saved
// during the run stays out, and so counts as changed.
func (s snapshot) addNew(now snapshot, runStarted time.Time) {
	for path, info := range now {
		if _, known := s[path]; !known && info != nil && info.ModTime().Before(runStarted) {
			s[path] = info
		}
	}
}

func (s snapshot) differences(now snapshot) []string {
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

// wait returns once files have changed and settled, or with none when interrupted.
func (w *watcher) wait(seen snapshot) (now snapshot, changed []string) {
	for pause := shortestPause; ; {
		select {
		case <-w.v.a.ctx.Done():
			return seen, nil
		case <-time.After(pause):
		}
		started, previous := time.Now(), now
		now = w.look()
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

// forget drops what is known of the specs that the changed files bear on.
func (w *watcher) forget(changed []string) {
	for path, s := range w.v.loaded {
		if slices.ContainsFunc(changed, func(file string) bool {
			isSettings := filepath.Base(file) == config.FileName && isUnder(filepath.Dir(file), absolute(path))
			return file == path || isSettings || slices.Contains(s.Reads, file)
		}) {
			w.v.forget(path)
		}
	}
	w.v.a.configs = new(config.Cache)
	clear(w.v.a.said)
}
