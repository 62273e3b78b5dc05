package project

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/runtime"
)

const (
	// shortestPause is the shortest interval between two polls.
	shortestPause = 100 * time.Millisecond
	// pauseFactor is the ratio of waiting to polling, which keeps a large project to 2% of one CPU.
	pauseFactor = 50
	// settling is how long polled files must stay unchanged before a save counts as finished.
	settling = 40 * time.Millisecond
	// quiet is the same for a save that the system notified us of. It can be shorter, because no write goes unseen.
	quiet = 5 * time.Millisecond
)

// watching is the state of one call of Watch.
type watching struct {
	*Verification
	paths   []string
	notices *notices
	// seen holds the state of the files when the latest run started.
	seen Stamps
	// pause is the interval between two polls.
	pause time.Duration
	// restless counts the runs in a row during which files changed.
	restless int
}

// Watch calls run, and calls it again after each save that affects the specs at paths or their libraries. It returns
// when ctx ends or run returns false. run receives the files that changed, which is nil the first time.
func (v *Verification) Watch(ctx context.Context, paths []string, run func(changed []string) bool) {
	v.followed = map[string]map[string]*Followed{}
	w := &watching{Verification: v, paths: paths, notices: newNotices(paths)}
	defer w.notices.close()
	w.seen = w.poll()
	for changed := []string(nil); ctx.Err() == nil; v.Forget(changed) {
		started := time.Now()
		if !run(shortPaths(changed)) || ctx.Err() != nil {
			return
		}
		w.afterRun(started)
		v.Logf("Watching for changes; Ctrl-C stops.")
		changed = w.wait(ctx)
	}
}

// follow records the files that a job loaded, if watching.
func (v *Verification) follow(path string, job runtime.Job, ran runtime.SpecResult) {
	if v.followed == nil {
		return
	}
	if v.followed[path] == nil {
		v.followed[path] = map[string]*Followed{}
	}
	if v.followed[path][job.Implementation] == nil {
		v.followed[path][job.Implementation] = &Followed{}
	}
	v.followed[path][job.Implementation].Update(job, ran)
}

// afterRun updates seen to the files that the specs now depend on.
func (w *watching) afterRun(started time.Time) {
	now := w.poll()
	w.notices.cover(now)
	w.seen.Adopt(now, started)
	for path := range w.seen {
		// A spec that was deleted during the run stays, so that it counts as changed.
		if _, isNeeded := now[path]; !isNeeded && (w.loaded[path] == nil || w.seen[path] == nil) {
			delete(w.seen, path)
		}
	}
	changed := w.seen.Differences(now)
	w.restless++
	if len(changed) == 0 {
		w.restless = 0
	}
	// A run never writes its own spec or corpus, so only a library's files can be restless.
	changed = slices.DeleteFunc(changed, func(path string) bool { return !w.isFollowed(path) })
	if w.restless > MaxRestlessRuns && len(changed) > 0 {
		w.Logf("warning: %s changed during each of the last runs; waiting for another save", phrase.List(shortPaths(changed)))
		for _, path := range changed {
			w.seen[path] = now[path]
		}
		w.restless = 0
	}
}

func (v *Verification) isFollowed(file string) bool {
	for path := range v.followed {
		if v.loads(path, file) {
			return true
		}
	}
	return false
}

// loads reports whether a file belongs to a library of the spec at path.
func (v *Verification) loads(path, file string) bool {
	for _, library := range v.followed[path] {
		if library.files[file] {
			return true
		}
	}
	return false
}

// poll polls the specs, their settings, the files that they read and their libraries' files.
func (w *watching) poll() Stamps {
	started, now := time.Now(), Stamps{}
	files, _ := Find(w.paths, SourceExtension, CompiledExtension)
	folders := map[string]bool{}
	for _, file := range files {
		now.Note(file)
		folders[filepath.Dir(file)] = true
	}
	for folder := range folders {
		now.NoteSettings(Absolute(folder))
	}
	for _, s := range w.loaded {
		for _, path := range s.Reads {
			now.Note(path)
		}
		for _, library := range w.followed[s.Path] {
			for path := range library.Paths() {
				now.Note(path)
			}
		}
	}
	w.pause = max(shortestPause, pauseFactor*time.Since(started))
	return now
}

// wait blocks until files have changed and settled, and returns them. It returns nil if ctx ends.
func (w *watching) wait(ctx context.Context) (changed []string) {
	var noticed []string
	var isQuiet <-chan time.Time
	var previous Stamps
	nextPoll := time.After(w.pause)
	if w.restless > 0 {
		nextPoll = time.After(0)
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-w.notices.errors: // The next poll finds any change whose notice was lost.
		case event := <-w.notices.events:
			if names := w.notices.names[event.Name]; names != nil {
				noticed, isQuiet = append(noticed, names...), time.After(quiet)
			}
		case <-isQuiet:
			if changed = w.refresh(noticed); changed != nil {
				return changed
			}
			noticed = nil
		case <-nextPoll:
			now := w.poll()
			changed = w.seen.Differences(now)
			switch {
			case len(changed) == 0:
				nextPoll = time.After(w.pause)
			case previous == nil || len(previous.Differences(now)) > 0:
				nextPoll = time.After(settling)
			default:
				w.seen = now
				return changed
			}
			previous = now
		}
	}
}

// refresh polls some files, and returns those that changed. If one is missing or empty, a save may be in progress, so
// it returns none and leaves them for the next notice or poll.
func (w *watching) refresh(paths []string) (changed []string) {
	now := Stamps{}
	for _, path := range paths {
		if now.Note(path) && !isUnchanged(w.seen[path], now[path]) {
			changed = append(changed, path)
		}
	}
	if slices.ContainsFunc(changed, func(path string) bool { return now[path] == nil || now[path].Size() == 0 }) {
		return nil
	}
	for _, path := range changed {
		w.seen[path] = now[path]
	}
	return changed
}

// shortPaths removes duplicates, and makes the paths under the working directory relative.
func shortPaths(paths []string) (short []string) {
	workDir := Absolute(".")
	for _, path := range paths {
		if isUnder(workDir, path) {
			path, _ = filepath.Rel(workDir, path)
		}
		short = append(short, path)
	}
	slices.Sort(short)
	return slices.Compact(short)
}

// Forget drops the cached specs and results that the changed files affect.
func (v *Verification) Forget(changed []string) {
	for path, s := range v.loaded {
		for _, file := range changed {
			isSettings := filepath.Base(file) == SettingsFile && isUnder(filepath.Dir(file), Absolute(path))
			if file == path || isSettings || slices.Contains(s.Reads, file) {
				delete(v.loaded, path)
				delete(v.results, path)
			} else if v.loads(path, file) {
				delete(v.results, path)
			}
		}
	}
	v.loader = Loader{}
}
