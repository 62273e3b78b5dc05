package process

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Each function below that returns a call takes the positions of that system call's arguments.

func opens(folder, name, flags int) call {
	reads := func(r *request) string { return r.path(folder, name) }
	return call{when: &condition{uint32(flags), writeFlags}, reads: reads, check: func(r *request) *Denial {
		if r.arguments[flags]&writeFlags == 0 {
			return nil
		}
		path := r.path(folder, name)
		// These paths name a different file in each process, so leave them to Landlock.
		for _, prefix := range []string{"/dev/std", "/dev/fd/", "/proc/self/", "/proc/thread-self/"} {
			if strings.HasPrefix(path, prefix) {
				return nil
			}
		}
		path = followLinks(path)
		if slices.Contains(devices, path) {
			return nil
		}
		denial := r.change(path)
		if denial != nil && r.arguments[flags]&(unix.O_RDWR|unix.O_TRUNC|unix.O_EXCL) == unix.O_RDWR {
			info, err := os.Stat(path)
			denial.Update = err == nil && info.Mode().IsRegular()
		}
		return denial
	}}
}

// creates checks a call that creates a name. If the name exists the call is allowed to fail with EEXIST, which is how
// programs make sure that a folder is there.
func creates(folder, name int) call {
	return call{check: func(r *request) *Denial {
		path := entryOf(r.path(folder, name))
		if _, err := os.Lstat(path); err == nil {
			return nil
		}
		return r.change(path)
	}}
}

// changesEntry checks a call that acts on a symbolic link itself, and changesFile one that follows it.
func changesEntry(folder, name int) call {
	return call{check: func(r *request) *Denial { return r.change(entryOf(r.path(folder, name))) }}
}

func changesFile(folder, name int) call {
	return call{check: func(r *request) *Denial { return r.change(followLinks(r.path(folder, name))) }}
}

func changesFileOrLink(folder, name, flags int) call {
	return call{check: func(r *request) *Denial {
		switch {
		case r.arguments[name] == 0 || r.arguments[flags]&unix.AT_EMPTY_PATH != 0 && r.text(name) == "":
			return changesOpenFile(r)
		case r.arguments[flags]&unix.AT_SYMLINK_NOFOLLOW != 0:
			return changesEntry(folder, name).check(r)
		}
		return changesFile(folder, name).check(r)
	}}
}

func changesOpenFile(r *request) *Denial { return r.change(r.fileOf(0)) }

func both(first, second call) call {
	return call{check: func(r *request) *Denial {
		if denial := first.check(r); denial != nil {
			return denial
		}
		return second.check(r)
	}}
}

// makesSocket allows Unix sockets, and netlink, through which the C library lists the network interfaces.
func makesSocket(r *request) *Denial {
	family := int32(r.arguments[0])
	if family == unix.AF_UNIX || family == unix.AF_NETLINK {
		return nil
	}
	return &Denial{Deed: UseNetwork}
}

// addresses checks a call that takes a socket address. It allows Unix sockets in a writable folder.
func addresses(pointer, size int) call {
	return call{check: func(r *request) *Denial { return r.address(r.arguments[pointer], r.arguments[size]) }}
}

// sendsMessage checks the address that a struct msghdr starts with.
func sendsMessage(r *request) *Denial {
	header := r.memory(r.arguments[1], 12)
	if len(header) < 12 {
		return nil
	}
	return r.address(binary.NativeEndian.Uint64(header), uint64(binary.NativeEndian.Uint32(header[8:])))
}

func (r *request) address(pointer, size uint64) *Denial {
	address := r.memory(pointer, int(min(size, unix.SizeofSockaddrUnix)))
	if len(address) < 3 || binary.NativeEndian.Uint16(address) != unix.AF_UNIX {
		return nil
	}
	name, _, _ := bytes.Cut(address[2:], []byte{0})
	if len(name) == 0 {
		return &Denial{Deed: UseNetwork} // The socket is an abstract one.
	}
	path := followLinks(r.absolute(cwd, string(name)))
	// The C library asks these services about users. If Landlock refuses, it falls back on /etc/passwd.
	isLookup := strings.Contains(path, "/run/nscd/") || strings.HasPrefix(path, "/run/systemd/userdb/")
	if isLookup || r.change(path) == nil {
		return nil
	}
	return &Denial{Deed: UseNetwork, Path: path}
}

func signals(r *request) *Denial { return r.signal(int(int32(r.arguments[0]))) }

func signalsByDescriptor(r *request) *Denial {
	info, _ := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", r.thread, int32(r.arguments[0])))
	_, rest, _ := strings.Cut(string(info), "\nPid:")
	var target int
	_, _ = fmt.Sscan(rest, &target)
	return r.signal(max(target, 0)) // It is -1 once the process has ended.
}

// signal also denies signal 0, which only asks whether a process exists, since Landlock would make that answer wrong.
func (r *request) signal(target int) *Denial {
	if target == 0 || errors.Is(unix.Kill(target, 0), unix.ESRCH) {
		return nil
	}
	own := r.confinement.groupOf(int(r.thread))
	if own != nil && own == r.confinement.groupOf(max(target, -target)) {
		return nil
	}
	return &Denial{Deed: SignalProcess}
}

// change checks a write to a path whose links are resolved. Anything that is not a path, such as a pipe's name, is left
// to the kernel.
func (r *request) change(path string) *Denial {
	isWritable := slices.ContainsFunc(r.confinement.Writable, func(allowed string) bool {
		return path == allowed || strings.HasPrefix(path, strings.TrimSuffix(allowed, "/")+"/")
	})
	if isWritable || !filepath.IsAbs(path) || strings.HasPrefix(path, "/memfd:") || r.confinement.system.shared.claim(path) {
		return nil
	}
	return &Denial{Deed: ChangeFile, Path: path}
}

// memory returns as much as can be read of what a pointer leads to.
func (r *request) memory(pointer uint64, size int) []byte {
	if size == 0 {
		return nil
	}
	data := make([]byte, size)
	local := unix.Iovec{Base: &data[0]}
	local.SetLen(size)
	remote := unix.RemoteIovec{Base: uintptr(pointer), Len: size}
	count, _ := unix.ProcessVMReadv(int(r.thread), []unix.Iovec{local}, []unix.RemoteIovec{remote}, 0)
	return data[:max(count, 0)]
}

func (r *request) text(argument int) string {
	text, _, _ := bytes.Cut(r.memory(r.arguments[argument], unix.PathMax), []byte{0})
	return string(text)
}

// path returns the absolute path that two arguments name, or "" if they name none.
func (r *request) path(folder, name int) string { return r.absolute(folder, r.text(name)) }

// absolute resolves name against the folder in an argument. It does not clean the path, because ".." after a link leads
// to the parent of the link's target.
func (r *request) absolute(folder int, name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	base := r.fileOf(folder)
	if base == "" {
		return ""
	}
	return base + "/" + name
}

// fileOf returns the path of the descriptor in an argument.
func (r *request) fileOf(argument int) string {
	link := "cwd"
	if argument != cwd && int32(r.arguments[argument]) != unix.AT_FDCWD {
		link = "fd/" + strconv.Itoa(int(int32(r.arguments[argument])))
	}
	path, _ := os.Readlink("/proc/" + strconv.Itoa(int(r.thread)) + "/" + link)
	return path
}

// followLinks resolves the symbolic links in a path, as far as the path exists.
func followLinks(path string) string {
	const mostLinks = 40
	for range mostLinks {
		path = entryOf(path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + "/" + target
		}
		path = target
	}
	return path
}

// entryOf follows the links in all but the last part of a path.
func entryOf(path string) string {
	folder, name := filepath.Split(strings.TrimRight(path, "/"))
	if folder == "" {
		return path
	}
	resolved, err := filepath.EvalSymlinks(folder)
	if err != nil {
		resolved = entryOf(folder)
	}
	return filepath.Join(resolved, name)
}
