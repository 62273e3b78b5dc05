package process

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock does not report what it denies, and does not cover modes, owners or times. Older versions also miss
// truncation, sockets and signals. So a seccomp filter suspends each such system call until the supervisor has checked
// it.

// call describes a system call that the supervisor looks at.
type call struct {
	// when, if set, limits the check to calls that meet it, and the kernel lets the others through.
	when *condition
	// check returns what is forbidden about one use, or nil.
	check func(*request) *Denial
	// reads is set for a call that opens a file, and returns its path.
	reads func(*request) string
}

// condition is met if an argument has any of the bits set.
type condition struct{ argument, bits uint32 }

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// cwd stands for the argument that holds a folder's descriptor, in a call that has none.
const cwd = -1

// commonCalls are those that every architecture has.
func commonCalls() map[int32]call {
	return map[int32]call{
		unix.SYS_OPENAT:       opens(0, 1, 2),
		unix.SYS_MKDIRAT:      creates(0, 1),
		unix.SYS_MKNODAT:      creates(0, 1),
		unix.SYS_SYMLINKAT:    creates(1, 2),
		unix.SYS_UNLINKAT:     changesEntry(0, 1),
		unix.SYS_LINKAT:       both(changesEntry(0, 1), creates(2, 3)),
		unix.SYS_RENAMEAT2:    both(changesEntry(0, 1), changesEntry(2, 3)),
		unix.SYS_TRUNCATE:     changesFile(cwd, 0),
		unix.SYS_FCHMODAT:     changesFile(0, 1),
		unix.SYS_FCHMODAT2:    changesFileOrLink(0, 1, 3),
		unix.SYS_FCHOWNAT:     changesFileOrLink(0, 1, 4),
		unix.SYS_UTIMENSAT:    changesFileOrLink(0, 1, 3),
		unix.SYS_SETXATTR:     changesFile(cwd, 0),
		unix.SYS_REMOVEXATTR:  changesFile(cwd, 0),
		unix.SYS_LSETXATTR:    changesEntry(cwd, 0),
		unix.SYS_LREMOVEXATTR: changesEntry(cwd, 0),
		unix.SYS_FCHMOD:       {check: changesOpenFile},
		unix.SYS_FCHOWN:       {check: changesOpenFile},
		unix.SYS_FSETXATTR:    {check: changesOpenFile},
		unix.SYS_FREMOVEXATTR: {check: changesOpenFile},

		unix.SYS_SOCKET:  {check: makesSocket},
		unix.SYS_BIND:    addresses(1, 2),
		unix.SYS_CONNECT: addresses(1, 2),
		unix.SYS_SENDTO:  {when: &condition{5, ^uint32(0)}, check: addresses(4, 5).check},
		unix.SYS_SENDMSG: {check: sendsMessage},

		unix.SYS_KILL:              {check: signals},
		unix.SYS_RT_SIGQUEUEINFO:   {check: signals},
		unix.SYS_PIDFD_SEND_SIGNAL: {check: signalsByDescriptor},
	}
}

// absent lists the calls that would bypass the supervisor. They fail as they would on an older kernel, so programs fall
// back on others.
var absent = []uint32{unix.SYS_OPENAT2, unix.SYS_IO_URING_SETUP, unix.SYS_SETXATTRAT, unix.SYS_REMOVEXATTRAT}

// filterProgram also stops at each opening of a file for reading if seesReads is set.
func filterProgram(calls map[int32]call, seesReads bool) []unix.SockFilter {
	// These are offsets in struct seccomp_data. The low half of an argument comes first.
	const number, architecture, arguments = 0, 4, 16
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipUnless := func(test uint16, operand uint32, count uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: operand, Jf: count}
	}
	answer := func(action uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action}
	}
	allow, notify := answer(unix.SECCOMP_RET_ALLOW), answer(unix.SECCOMP_RET_USER_NOTIF)

	var body []unix.SockFilter
	for n, c := range calls {
		action := []unix.SockFilter{notify}
		if c.when != nil && (c.reads == nil || !seesReads) {
			action = []unix.SockFilter{load(arguments + 8*c.when.argument), skipUnless(unix.BPF_JSET, c.when.bits, 1), notify, allow}
		}
		body = append(append(body, skipUnless(unix.BPF_JEQ, uint32(n), uint8(len(action)))), action...)
	}
	for _, n := range absent {
		body = append(body, skipUnless(unix.BPF_JEQ, n, 1), answer(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS)))
	}
	// A 32-bit program has different call numbers, and is left to Landlock.
	isNative := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: nativeArchitecture, Jt: 1}
	return append(append([]unix.SockFilter{load(architecture), isNative, allow, load(number)}, body...), allow)
}

// installFilter installs the filter on the calling thread, and returns the descriptor on which its notifications
// arrive.
func installFilter(seesReads bool) (listener int, err error) {
	calls := nativeCalls()
	if calls == nil {
		return 0, errors.ErrUnsupported
	}
	program := filterProgram(calls, seesReads)
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	// Without SPEC_ALLOW, kernels before 5.16 slow down every filtered process.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	descriptor, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return 0, errno
	}
	return int(descriptor), nil
}
