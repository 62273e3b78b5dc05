package process

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"
)

// janitor is a second copy of this program that cleans up if we are killed. It reads a list of chores from a pipe, and
// does the unfinished ones if the pipe closes. It runs only while something holds it.
type janitor struct {
	token   token
	since   epoch
	holders int
	chores  *os.File
	started chan *exec.Cmd
}

// token marks every process that is started during one janitor's life, so that those which leave their groups can still
// be found.
type token uint64

func (t token) variable() string { return "ZSDL_RUN_" + strconv.FormatUint(uint64(t), 36) + "=1" }

const (
	janitorVariable = "ZSDL_JANITOR"

	groupChore  = "group"
	folderChore = "folder"
)

var current struct {
	sync.Mutex
	*janitor
}

func init() {
	if t, err := strconv.ParseUint(os.Getenv(janitorVariable), 10, 64); err == nil {
		cleanUpAfter(os.Stdin, token(t))
		os.Exit(0)
	}
}

// Hold keeps one janitor running across many processes. The last release kills any that escaped their group.
func Hold() (release func()) { return sync.OnceFunc(acquire().release) }

// Scratch makes a temporary folder that is removed even if this process is killed.
func Scratch() (dir string, remove func(), err error) {
	j := acquire()
	if dir, err = os.MkdirTemp("", "zsdl-"); err != nil {
		j.release()
		return "", nil, err
	}
	forget := j.note(folderChore, dir)
	return dir, sync.OnceFunc(func() {
		removeFolder(dir)
		forget()
		j.release()
	}), nil
}

// Self returns a command that starts this program again, under the given name
// in process listings.
func Self(name string) *exec.Cmd {
	path := "/proc/self/exe" // This stays valid even if an upgrade replaces the program's file.
	_, err := os.Lstat(path)
	if runtime.GOOS != "linux" || err != nil {
		if path, err = os.Executable(); err != nil {
			return &exec.Cmd{Err: err}
		}
	}
	return &exec.Cmd{Path: path, Args: []string{name}}
}

func acquire() *janitor {
	current.Lock()
	defer current.Unlock()
	if current.janitor == nil {
		current.janitor = &janitor{token: token(1<<40 + rand.Uint64N(1<<60)), since: now(), started: make(chan *exec.Cmd, 1)}
		current.start()
	}
	current.holders++
	return current.janitor
}

// start starts the janitor without waiting for it, since the pipe buffers its chores. If it cannot start, the run
// continues without it.
func (j *janitor) start() {
	inbox, chores, err := os.Pipe()
	if err != nil {
		close(j.started)
		return
	}
	j.chores = chores
	go func() {
		defer close(j.started)
		defer Close(inbox)
		awake := Self("zsdl-janitor")
		awake.Stdin = inbox
		asleep, alarm := sleeper(inbox)
		defer Close(alarm)
		for _, cmd := range []*exec.Cmd{asleep, awake} {
			cmd.Env = append(os.Environ(), janitorVariable+"="+strconv.FormatUint(uint64(j.token), 10))
			detach(cmd)
			if cmd.Start() == nil {
				j.started <- cmd
				return
			}
		}
	}()
}

// sleeper returns a shell that becomes the janitor after a moment, or at once if this process dies. The shortest runs
// thus avoid starting this program twice, which would take much of their time. The caller closes the file.
func sleeper(inbox *os.File) (*exec.Cmd, *os.File) {
	program, err := os.Executable()
	if err != nil {
		return &exec.Cmd{Err: err}, nil
	}
	alarm, snooze, err := os.Pipe()
	if err != nil {
		return &exec.Cmd{Err: err}, nil
	}
	time.AfterFunc(250*time.Millisecond, func() { Close(snooze) })
	cmd := exec.Command("/bin/sh", "-c", `read -r _; exec "$0" janitor <&3`, program)
	cmd.Stdin, cmd.ExtraFiles = alarm, []*os.File{inbox}
	return cmd, alarm
}

func (j *janitor) release() {
	current.Lock()
	j.holders--
	last := j.holders == 0
	if last {
		current.janitor = nil
	}
	current.Unlock()
	if !last {
		return
	}
	j.token.killStrays(j.since)
	if cmd := <-j.started; cmd != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	Close(j.chores)
}

func (j *janitor) note(kind, subject string) (forget func()) {
	fmt.Fprintf(j.chores, "true %s %q\n", kind, subject)
	return func() { fmt.Fprintf(j.chores, "false %s %q\n", kind, subject) }
}

func cleanUpAfter(parent io.Reader, t token) {
	chores := map[string]map[string]bool{groupChore: {}, folderChore: {}}
	for lines := bufio.NewScanner(parent); lines.Scan(); {
		var open bool
		var kind, subject string
		_, err := fmt.Sscanf(lines.Text(), "%t %s %q", &open, &kind, &subject)
		if err == nil && open {
			chores[kind][subject] = true
		} else {
			delete(chores[kind], subject)
		}
	}
	for group := range chores[groupChore] {
		pid, err := strconv.Atoi(group)
		if err == nil && pid > 1 {
			killGroup(pid)
		}
	}
	t.killStrays(epoch{})
	for dir := range chores[folderChore] {
		removeFolder(dir)
	}
}

// removeFolder also copes with folders that a target made read-only, and with
// a dying process that was still writing.
func removeFolder(dir string) {
	for attempt := 0; os.RemoveAll(dir) != nil && attempt < 5; attempt++ {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		time.Sleep(time.Duration(attempt) * 20 * time.Millisecond)
	}
}
