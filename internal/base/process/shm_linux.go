package process

import (
	"os"
	"path/filepath"
	"sync"
)

// sharedFolder is where the C library keeps semaphores and shared memory, whatever TMPDIR says. Python's multiprocessing
// needs it even for a lock.
const sharedFolder = "/dev/shm"

// sharedFiles are the files there that confined processes have made. They may change no others.
type sharedFiles struct {
	mutex sync.Mutex
	own   map[string]bool
}

// claim reports whether a path in sharedFolder may be changed, because it is new or has been claimed before.
func (s *sharedFiles) claim(path string) bool {
	if filepath.Dir(path) != sharedFolder {
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if _, err := os.Lstat(path); err == nil {
		return s.own[path]
	}
	if s.own == nil {
		s.own = map[string]bool{}
	}
	s.own[path] = true
	return true
}

func (s *sharedFiles) remove() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for path := range s.own {
		_ = os.Remove(path)
	}
}
