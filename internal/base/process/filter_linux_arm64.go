package process

import "golang.org/x/sys/unix"

const nativeArchitecture = unix.AUDIT_ARCH_AARCH64

func nativeCalls() map[int32]call {
	calls := commonCalls()
	calls[unix.SYS_RENAMEAT] = calls[unix.SYS_RENAMEAT2]
	return calls
}
