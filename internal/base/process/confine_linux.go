package process

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// system is a thread that has confined itself, and that starts the processes. Landlock, seccomp and capabilities apply
// to one thread and its children, so the rest of this program is unaffected.
type system struct {
	tasks  chan func()
	shared sharedFiles
}

func (s *system) close() {
	if s.tasks != nil {
		close(s.tasks)
	}
	s.shared.remove()
}

// do runs a task on the confined thread.
func (s *system) do(task func() error) error {
	result := make(chan error)
	s.tasks <- func() { result <- task() }
	return <-result
}

// serve runs tasks on its own thread, and closes ready once it has one. It never unlocks the thread, so that Go ends it
// instead of reusing it.
func (s *system) serve(ready chan struct{}) {
	runtime.LockOSThread()
	if unix.Gettid() == os.Getpid() {
		// The main thread cannot end. Hold it while a new goroutine takes another thread.
		go s.serve(ready)
		<-ready
		runtime.UnlockOSThread()
		return
	}
	close(ready)
	for task := range s.tasks {
		task()
	}
}

func (c *Confinement) launch(cmd *exec.Cmd) error {
	if c.Level == Unenforced {
		return cmd.Start()
	}
	return c.system.do(cmd.Start)
}

func (c *Confinement) enforce() error {
	version, _ := ll.LandlockGetABIVersion()
	if version < 1 {
		return nil
	}
	c.system.tasks = make(chan func())
	go c.system.serve(make(chan struct{}))
	err := c.system.do(func() error { return c.confineThread(version) })
	if err != nil {
		c.system.close()
	}
	return err
}

const (
	fileRights   = ll.AccessFSWriteFile | ll.AccessFSTruncate | ll.AccessFSIoctlDev | ll.AccessFSResolveUnix
	folderRights = fileRights | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSMakeDir | ll.AccessFSMakeReg |
		ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeSym
)

// ruleset builds a Landlock ruleset that restricts every right known to that version, except reading and executing.
func (c *Confinement) ruleset(version int) (int, error) {
	inFolders := landlock.AccessFSSet(folderRights)
	if version >= 2 {
		// If this right were requested on version 1, the library would confine nothing at all.
		inFolders |= ll.AccessFSRefer
	}
	rules := []landlock.Rule{landlock.PathAccess(fileRights, devices...).IgnoreIfMissing()}
	if c.Level == Supervised {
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

func (c *Confinement) confineThread(version int) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("no_new_privs: %w", err)
	}
	if err := dropCapabilities(); err != nil {
		return fmt.Errorf("capabilities: %w", err)
	}
	c.Level = Enforced
	// A thread can have only one seccomp listener, and some containers have already installed one.
	listener, err := installFilter(c.rules.Decoys)
	if err == nil {
		c.Level = Supervised
		go c.supervise(listener)
	}
	ruleset, err := c.ruleset(version)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(ruleset) }()
	if err := ll.LandlockRestrictSelf(ruleset, 0); err != nil {
		return fmt.Errorf("landlock: %w", err)
	}
	return nil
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
