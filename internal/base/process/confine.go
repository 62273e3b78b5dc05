package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// Level says how much of a confinement the system provides.
type Level uint8

// The levels.
const (
	// Unenforced means that the system stops nothing.
	Unenforced Level = iota
	// Enforced means that a forbidden system call fails, but we are not told of it.
	Enforced
	// Supervised means that each forbidden system call is also reported, as a Denial.
	Supervised
)

// The memory limits of one confined process. Loading gets more, because some libraries reserve a buffer for every CPU.
// Memory taken while loading does not count against MaxMemory.
const (
	MaxMemory        = 2 << 30
	maxLoadingMemory = 8 << 30
)

// devices are the files outside its folders that a confined process may write to.
var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}

// Rules say what a Confinement allows.
type Rules struct {
	// AllowWrite lists folders and files that may be changed, besides the scratch folder.
	AllowWrite []string
	// PassEnv names environment variables to pass on, in addition to passedOn. Elsewhere does not change them.
	PassEnv []string
	// Elsewhere gives the processes another time zone, locale and home folder.
	Elsewhere bool
	// Decoys puts a made-up value in each variable that is withheld, which shows the answers that depend on one. Under a
	// supervisor it does the same for the files that usually hold secrets.
	Decoys bool
	// OwnLocales is set if the processes bring their own locales, as Node does, so that the system's need not be
	// installed.
	OwnLocales bool
	// Off forbids nothing, but still sets up the scratch folder and the reduced environment.
	Off bool
}

// Confinement starts processes that may read what the user can and start programs, but may not
// write outside a scratch folder, use the network, or signal a process that they did not start.
// It stops accidents, and is no defence against a program that attacks the kernel.
//
// A nil *Confinement starts ordinary processes. It is safe for concurrent use.
type Confinement struct {
	// Scratch is a folder that the processes share. It holds their TMPDIR.
	Scratch string
	// Writable lists every path that they may change, with links resolved.
	Writable []string
	Level    Level

	rules         Rules
	environment   []string
	removeScratch func()
	system        system

	// starting is held for reading from the start of a process until it is in groups, which has each *Group by its pid.
	starting sync.RWMutex
	groups   sync.Map
}

// Deed is a kind of forbidden action. Its text completes the phrase "tried to".
type Deed string

// The deeds.
const (
	ChangeFile    Deed = "change a file"
	UseNetwork    Deed = "use the network"
	SignalProcess Deed = "signal another process"
)

// Denial is one thing that a confined process was kept from doing.
type Denial struct {
	Deed Deed
	// Path is the file, with links followed, or "".
	Path string
	// Update is set if it tried to open an existing file for both reading and writing. A database that is denied this
	// often continues read-only, and gives different answers.
	Update bool
}

func (d *Denial) String() string {
	if d.Path == "" {
		return "tried to " + string(d.Deed)
	}
	return fmt.Sprintf("tried to %s (%s)", d.Deed, d.Path)
}

// Confine prepares a confinement. The caller must Close it, after killing its processes.
func Confine(rules Rules) (*Confinement, error) {
	c := &Confinement{rules: rules}
	var err error
	c.Scratch, c.removeScratch, err = Scratch()
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder: %w", err)
	}
	if err := c.prepare(); err != nil {
		c.removeScratch()
		return nil, err
	}
	return c, nil
}

func (c *Confinement) prepare() (err error) {
	for _, path := range append([]string{c.Scratch}, c.rules.AllowWrite...) {
		resolved, err := RealPath(path)
		if err != nil {
			return fmt.Errorf("cannot allow writing to %s: %w", path, err)
		}
		c.Writable = append(c.Writable, resolved)
	}
	c.Scratch = c.Writable[0]
	c.environment, err = shortEnvironment(c.Scratch, c.rules)
	if err != nil || c.rules.Off {
		return err
	}
	if err := c.enforce(); err != nil {
		return fmt.Errorf("cannot confine the library's process: %w", err)
	}
	return nil
}

// Close removes the scratch folder.
func (c *Confinement) Close() {
	c.system.close()
	c.removeScratch()
}

// Environ returns the value for a command's Env. It is nil where the command inherits ours.
func (c *Confinement) Environ() []string {
	if c == nil {
		return nil
	}
	return slices.Clone(c.environment)
}

// Folder makes a temporary folder that the processes may write to.
func (c *Confinement) Folder() (dir string, remove func(), err error) {
	if c == nil {
		return Scratch()
	}
	dir, err = os.MkdirTemp(c.Scratch, "zsdl-")
	return dir, func() { removeFolder(dir) }, err
}

// Start is like the package's Start, for a confined process that has a library to load. Until Group.Loaded is called, a
// forbidden system call only fails. After that, it kills the group.
func (c *Confinement) Start(cmd *exec.Cmd) (*Group, error) { return c.start(cmd, true) }

// Run is like the package's Run, but confined. A forbidden system call kills the command, and Exit.Denial describes it.
func (c *Confinement) Run(ctx context.Context, cmd *exec.Cmd, timeout time.Duration) (Exit, error) {
	return run(ctx, cmd, timeout, func() (*Group, error) { return c.start(cmd, false) })
}

func (c *Confinement) start(cmd *exec.Cmd, loading bool) (group *Group, err error) {
	if c == nil || c.rules.Off {
		return Start(cmd)
	}
	memory := uint64(MaxMemory)
	if loading {
		memory = maxLoadingMemory
	}
	c.starting.RLock()
	defer c.starting.RUnlock()
	group, err = start(cmd, memory, func() error { return c.launch(cmd) })
	if err == nil {
		c.enrol(group, loading)
	}
	return group, err
}

// enrol registers a group, so that denials can be attributed to it.
func (c *Confinement) enrol(group *Group, loading bool) {
	group.confined, group.loading = true, loading
	c.groups.Store(group.pid, group)
	go func() {
		<-group.done
		c.groups.CompareAndDelete(group.pid, group)
	}()
}

// Loaded marks the end of a confined group's loading, and returns what it was denied until then.
func (g *Group) Loaded() []*Denial {
	if !g.confined {
		return nil
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.loading {
		g.loading = false
		capGrowth(g.pid, MaxMemory)
	}
	return g.deniedLoading
}

// RealPath returns the absolute path of an existing file, with links followed.
func RealPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
