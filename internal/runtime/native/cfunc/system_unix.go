//go:build !windows

package cfunc

import (
	"syscall"
	"unsafe"

	"github.com/ebitengine/purego"
)

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func lookUpSymbol(handle uintptr, name string) uintptr {
	address, _ := purego.Dlsym(handle, name)
	return address
}

// RestoreSignals gives signals the effect that they have in a C program. Go's
// handlers would turn a crash into a goroutine dump and exit status 2, and its
// preemption signal would cut a `sleep` short.
func RestoreSignals() {
	const defaultAction = 0
	setAction := lookUpSymbol(purego.RTLD_DEFAULT, "signal")
	for signal := syscall.SIGHUP; signal < 32; signal++ {
		purego.SyscallN(setAction, uintptr(signal), defaultAction)
	}
}

// FlushOutput writes what C's stdio has buffered.
func FlushOutput() {
	purego.SyscallN(lookUpSymbol(purego.RTLD_DEFAULT, "fflush"), 0)
}

func fileHolding(address uintptr) string {
	info := new([4]uintptr) // Dl_info, which starts with the file's name.
	dladdr := lookUpSymbol(purego.RTLD_DEFAULT, "dladdr")
	found, _, _ := purego.SyscallN(dladdr, address, uintptr(unsafe.Pointer(info)))
	if int32(found) == 0 || info[0] == 0 {
		return ""
	}
	return string(readString(uint64(info[0])))
}
