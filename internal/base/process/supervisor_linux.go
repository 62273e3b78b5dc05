package process

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notification struct {
		id        uint64
		thread    uint32
		_         uint32
		number    int32
		_         uint32
		_         uint64
		arguments [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
)

// request is a system call that waits for the supervisor.
type request struct {
	notification
	confinement *Confinement
}

// supervise answers the filter's notifications until no process has the filter. Landlock still checks each call that it
// allows, so a process gains nothing by changing a path after the check.
func (c *Confinement) supervise(listener int) {
	defer func() { _ = unix.Close(listener) }()
	var answering sync.WaitGroup
	defer answering.Wait()
	calls := nativeCalls()
	for awaitNotification(listener) {
		r := &request{confinement: c}
		if _, err := ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&r.notification)); err != nil {
			continue // The caller has died, or was interrupted.
		}
		// Answer concurrently, because one answer may wait for a process to start, and that start may need another
		// answer.
		answering.Go(func() {
			reply := r.answer(calls[r.number], listener)
			_, _ = ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply))
		})
	}
}

func (r *request) answer(c call, listener int) response {
	allow := response{id: r.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	refuse := response{id: r.id, errno: -int32(unix.EACCES)}
	// A check waits for every start to end, so one of this program's own confined threads would wait for ever.
	if unix.Tgkill(os.Getpid(), int(r.thread), 0) == nil {
		return allow
	}
	if denial := c.check(r); denial != nil {
		r.confinement.report(int(r.thread), denial)
		return refuse
	}
	content, isDecoy := r.decoy(c)
	if !isDecoy {
		return allow
	}
	descriptor, err := r.giveFile(listener, content)
	if err != nil {
		return refuse
	}
	return response{id: r.id, value: int64(descriptor)}
}

func awaitNotification(listener int) bool {
	for {
		events := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}}
		_, err := unix.Poll(events, -1)
		if !errors.Is(err, unix.EINTR) {
			return err == nil && events[0].Revents&(unix.POLLHUP|unix.POLLNVAL) == 0
		}
	}
}

func ioctl(descriptor int, operation uintptr, argument unsafe.Pointer) (int, error) {
	result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(descriptor), operation, uintptr(argument))
	if errno != 0 {
		return 0, errno
	}
	return int(result), nil
}

// report records a denial. If the group has finished loading, it is killed while the system call is still suspended.
// The first unanswered request is then the one at fault, and the library cannot hide the error.
func (c *Confinement) report(thread int, denial *Denial) {
	group := c.groupOf(thread)
	// Python tries to cache what it imports, and works just as well when it cannot.
	if group == nil || slices.Contains(strings.Split(denial.Path, "/"), "__pycache__") {
		return
	}
	group.mutex.Lock()
	defer group.mutex.Unlock()
	const mostKept = 100
	switch {
	case group.loading && len(group.deniedLoading) < mostKept:
		group.deniedLoading = append(group.deniedLoading, denial)
	case !group.loading && group.denial == nil:
		group.denial = denial
		killGroup(group.pid)
	}
}

// groupOf returns the group that a process or its nearest ancestor is in, or nil.
func (c *Confinement) groupOf(pid int) *Group {
	c.starting.Lock()
	defer c.starting.Unlock()
	for pid > 1 {
		parent, leader := parentAndLeader(pid)
		if group, isKnown := c.groups.Load(leader); isKnown {
			return group.(*Group)
		}
		pid = parent
	}
	return nil
}

// parentAndLeader returns zeros for a process that is gone.
func parentAndLeader(pid int) (parent, leader int) {
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	afterName := status[bytes.LastIndexByte(status, ')')+1:]
	var state string
	_, _ = fmt.Sscan(string(afterName), &state, &parent, &leader)
	return parent, leader
}
