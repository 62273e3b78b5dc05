package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// notices wraps the system's file notifications. They only speed up polling and cannot replace it, because they miss
// replaced links and folders shared with a container, and may be unavailable.
type notices struct {
	// watcher and both channels are nil if the system refuses a watcher.
	watcher *fsnotify.Watcher
	events  chan fsnotify.Event
	errors  chan error
	// roots are the folders in which the user is likely to work.
	roots []string
	// names maps an absolute path to the paths under which that file is stamped.
	names map[string][]string
}

func newNotices(paths []string) *notices {
	n := &notices{roots: []string{Absolute(".")}}
	for _, path := range paths {
		n.roots = append(n.roots, Absolute(path))
	}
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		n.watcher, n.events, n.errors = watcher, watcher.Events, watcher.Errors
	}
	return n
}

// cover subscribes to the folders of the user's own files. Installed packages are left out, because on macOS every file
// in a watched folder costs a descriptor.
func (n *notices) cover(files Stamps) {
	if n.watcher == nil {
		return
	}
	n.names = map[string][]string{}
	folders := map[string]bool{}
	for path := range files {
		absolute := path
		if !filepath.IsAbs(path) {
			absolute = filepath.Join(n.roots[0], path)
		}
		n.names[absolute] = append(n.names[absolute], path)
		folders[filepath.Dir(absolute)] = true
	}
	for folder := range folders {
		isOwn := slices.ContainsFunc(n.roots, func(root string) bool { return isUnder(root, folder) || filepath.Dir(root) == folder })
		if isOwn && !strings.Contains(folder, "node_modules") && !strings.Contains(folder, "site-packages") {
			_ = n.watcher.Add(folder) // If this fails, polling still covers the folder.
		}
	}
}

func (n *notices) close() {
	if n.watcher != nil {
		_ = n.watcher.Close()
	}
}
