package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// notices are the system's reports of saves. They only make a save known sooner: they miss links that
// are replaced and folders shared with a container, and the system may have none to give.
type notices struct {
	// watcher is nil, and so are its channels here, where the system refuses one.
	watcher *fsnotify.Watcher
	events  chan fsnotify.Event
	errors  chan error
	// roots are the folders in which the user is likely to work.
	roots []string
	// names has the paths by which a file is known, by its absolute one.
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

// cover asks for notices in the folders of the user's own files. On macOS, each file in such a folder costs a descriptor.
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
			_ = n.watcher.Add(folder) // Without notices, the folder's files are still looked at.
		}
	}
}

func (n *notices) close() {
	if n.watcher != nil {
		_ = n.watcher.Close()
	}
}
