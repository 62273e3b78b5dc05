package lsp

import (
	"slices"
	"time"

	"github.com/zsdl-lang/zsdl/internal/project"
)

// pollInterval is how often the server checks the files that open specs read. It cannot rely on the client's file watcher:
// some clients have none, and none watches above the workspace folder, where zsdl.toml may be.
const pollInterval = 500 * time.Millisecond

func (s *server) didChangeOnDisk(*ignored) error {
	s.noticeDiskChanges()
	wake(s.index.wanted)
	return nil
}

// noticeDiskChanges schedules a new check of each spec that reads a file which has changed.
func (s *server) noticeDiskChanges() {
	s.tendEngines()
	s.tendLibraries()
	s.tendHeaders()
	s.dropOutdatedOutcomes()
	s.announceTouched()
	outdated := slices.DeleteFunc(s.snapshot().specs(), func(spec *document) bool {
		checked := spec.checked.Load()
		return checked == nil || !checked.stamps.Outdated()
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

// dropOutdatedOutcomes drops the results of the local libraries and models that have changed since they ran.
func (s *server) dropOutdatedOutcomes() {
	outdated := map[*project.Stamps]bool{}
	for _, known := range s.snapshot().outcomes {
		for _, library := range known.libraries {
			if library.Outdated() {
				outdated[library] = true
			}
		}
	}
	if len(outdated) == 0 {
		return
	}
	s.update(func(next *snapshot) {
		for name := range next.outcomes {
			next.forget(name, func(o outcome) bool { return outdated[o.library] })
		}
	})
	s.refreshLenses()
}
