package cfunc

import (
	"path/filepath"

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

// FlushOutput does nothing, since each DLL may have a C runtime of its own.
func FlushOutput() {}

// fileHolding has nothing to find: GetProcAddress does not search dependencies.
func fileHolding(uintptr) string { return "" }
