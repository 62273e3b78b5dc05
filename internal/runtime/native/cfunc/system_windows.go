package cfunc

import (
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

func openLibrary(path string) (uintptr, error) {
	var flags uintptr
	if filepath.IsAbs(path) {
		flags = windows.LOAD_WITH_ALTERED_SEARCH_PATH // Find its dependencies beside it.
	}
	handle, err := windows.LoadLibraryEx(path, 0, flags)
	return uintptr(handle), err
}

func lookUpSymbol(handle uintptr, name string) uintptr {
	address, _ := windows.GetProcAddress(windows.Handle(handle), name)
	return address
}

// RestoreSignals keeps a crash from waiting on a dialog.
func RestoreSignals() {
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX)
}

// FlushOutput empties the buffers of the system's two C runtimes. A DLL with a runtime of its own must flush that itself.
func FlushOutput() {
	for _, name := range []string{"ucrtbase.dll", "msvcrt.dll"} {
		var module windows.Handle
		if windows.GetModuleHandleEx(windows.GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, windows.StringToUTF16Ptr(name), &module) == nil {
			fflush := lookUpSymbol(uintptr(module), "fflush")
			if fflush != 0 {
				_, _, _ = syscall.SyscallN(fflush, 0)
			}
		}
	}
}

// fileHolding has nothing to find: GetProcAddress does not search dependencies.
func fileHolding(uintptr) string { return "" }

// fileOf returns the file that the loader opened for a name.
func fileOf(handle uintptr, name string) string {
	path := make([]uint16, windows.MAX_LONG_PATH)
	_, err := windows.GetModuleFileName(windows.Handle(handle), &path[0], uint32(len(path)))
	if err != nil {
		return name
	}
	return windows.UTF16ToString(path)
}
