package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// system is the threads that have confined themselves, and that start the processes. Landlock, seccomp and capabilities apply
// to one thread and its children, so the rest of this program is unaffected.
type system struct {
	tasks chan func()
	// spare counts the threads that may still be added.
	spare  atomic.Int32
	shared sharedFiles
}

func (s *system) close() {
	if s.tasks != nil {
		close(s.tasks)
	}
	s.shared.remove()
}

func (c *Confinement) launch(cmd *exec.Cmd) error {
	if c.Level == Unenforced {
		return cmd.Start()
	}
	result := make(chan error, 1)
	task := func() { result <- cmd.Start() }
	select {
	case c.system.tasks <- task:
	default:
		// A thread is held until its process has started, so one alone would keep the other cores waiting.
		if c.system.spare.Add(-1) >= 0 {
			go c.serve(func(level Level, err error) bool { return level == Supervised && err == nil })
		}
		c.system.tasks <- task
	}
	return <-result
}

func (c *Confinement) enforce() error {
	if version, _ := ll.LandlockGetABIVersion(); version < 1 {
		return nil
	}
	c.system.tasks = make(chan func())
	result := make(chan error)
	go c.serve(func(level Level, err error) bool {
		c.Level = level
		result <- err
		return err == nil
	})
	err := <-result
	// Landlock keeps one thread's processes from signalling another's. Only the supervisor forbids that anyway.
	if c.Level == Supervised {
		c.system.spare.Store(int32(runtime.GOMAXPROCS(0) - 1))
	}
	return err
}

// serve confines a thread of its own, and runs tasks there if isFit accepts the outcome. It never unlocks the thread, so that Go
// ends it instead of reusing it.
func (c *Confinement) serve(isFit func(Level, error) bool) {
	runtime.LockOSThread()
	if unix.Gettid() == os.Getpid() {
		// The main thread cannot end. Hold it while a new goroutine takes another thread.
		defer runtime.UnlockOSThread()
		moved := make(chan struct{})
		go c.serve(func(level Level, err error) bool {
			close(moved)
			return isFit(level, err)
		})
		<-moved
		return
	}
	if isFit(c.confineThread()) {
		for task := range c.system.tasks {
			task()
		}
	}
}

const (
	fileRights   = ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSIoctlDev | ll.AccessFSResolveUnix
	folderRights = fileRights | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSMakeDir | ll.AccessFSMakeReg |
		ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeSym
)

// ruleset builds a Landlock ruleset that restricts every right that the kernel knows, except reading and executing.
func (c *Confinement) ruleset(level Level) (int, error) {
	inFolders := landlock.AccessFSSet(folderRights)
	if version, _ := ll.LandlockGetABIVersion(); version >= 2 {
		// If this right were requested on version 1, the library would confine nothing at all.
		inFolders |= ll.AccessFSRefer
	}
	rules := []landlock.Rule{landlock.PathAccess(fileRights, devices...).IgnoreIfMissing()}
	if level == Supervised {
		// Only the supervisor can tell the files that the processes made from those of other programs.
		const rights = ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSMakeReg | ll.AccessFSRemoveFile
		rules = append(rules, landlock.PathAccess(rights, sharedFolder).IgnoreIfMissing())
	}
	for _, path := range c.Writable {
		rights := inFolders
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			rights = fileRights
		}
		rules = append(rules, landlock.PathAccess(rights, path))
	}
	config := landlock.V10
	config.HandledAccessFS = inFolders | ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	ruleset, _, err := config.BestEffort().NewRulesetFD(rules...)
	return ruleset, err
}

func (c *Confinement) confineThread() (Level, error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return Unenforced, fmt.Errorf("no_new_privs: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return Unenforced, fmt.Errorf("capabilities: %w", err)
	}
	level := Enforced
	// A thread can have only one seccomp listener, and some containers have already installed one.
	listener, err := installFilter(c.rules.Decoys)
	if err == nil {
		level = Supervised
		go c.supervise(listener)
	}
	ruleset, err := c.ruleset(level)
	if err != nil {
		return Unenforced, err
	}
	defer func() { _ = unix.Close(ruleset) }()
	if err := ll.LandlockRestrictSelf(ruleset, 0); err != nil {
		return Unenforced, fmt.Errorf("landlock: %w", err)
	}
	return level, nil
}

// dropCapabilities drops root's capabilities, such as setting the clock or the host name, except those for accessing
// files.
func dropCapabilities() error {
	const kept = 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH | 1<<unix.CAP_FOWNER | 1<<unix.CAP_CHOWN
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets = [2]unix.CapUserData{{Effective: sets[0].Effective & kept, Permitted: sets[0].Permitted & kept}}
	return unix.Capset(&header, &sets[0])
}
