package process

import (
	"maps"

	"golang.org/x/sys/unix"
)

const nativeArchitecture = unix.AUDIT_ARCH_X86_64

// nativeCalls adds the older calls that newer architectures have dropped.
func nativeCalls() map[int32]call {
	calls := commonCalls()
	maps.Copy(calls, map[int32]call{
		unix.SYS_OPEN:      opens(cwd, 0, 1),
		unix.SYS_CREAT:     changesFile(cwd, 0),
		unix.SYS_MKDIR:     creates(cwd, 0),
		unix.SYS_MKNOD:     creates(cwd, 0),
		unix.SYS_SYMLINK:   creates(cwd, 1),
		unix.SYS_UNLINK:    changesEntry(cwd, 0),
		unix.SYS_RMDIR:     changesEntry(cwd, 0),
		unix.SYS_LINK:      both(changesEntry(cwd, 0), creates(cwd, 1)),
		unix.SYS_RENAME:    both(changesEntry(cwd, 0), changesEntry(cwd, 1)),
		unix.SYS_RENAMEAT:  calls[unix.SYS_RENAMEAT2],
		unix.SYS_CHMOD:     changesFile(cwd, 0),
		unix.SYS_CHOWN:     changesFile(cwd, 0),
		unix.SYS_LCHOWN:    changesEntry(cwd, 0),
		unix.SYS_UTIME:     changesFile(cwd, 0),
		unix.SYS_UTIMES:    changesFile(cwd, 0),
		unix.SYS_FUTIMESAT: changesFile(0, 1),
	})
	return calls
}
