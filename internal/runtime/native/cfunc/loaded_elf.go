//go:build !darwin && !windows

package cfunc

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// fileOf returns the file that the loader opened for a name.
func fileOf(handle uintptr, name string) string {
	const askForLinkMap = 2 // RTLD_DI_LINKMAP
	linkMap := new(uint64)
	failed, _, _ := purego.SyscallN(lookUpSymbol(purego.RTLD_DEFAULT, "dlinfo"), handle, askForLinkMap, uintptr(unsafe.Pointer(linkMap)))
	if int32(failed) != 0 {
		return name
	}
	// A link_map starts with the library's address and its file's name.
	return string(readString((*[2]uint64)(pointerTo(*linkMap))[1]))
}
