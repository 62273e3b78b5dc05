package cfunc

import (
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/zsdl-lang/zsdl/internal/runtime/native/soname"
)

// This file was written from dyld(3) and dlopen(3), and has never been run.

// fileOf keeps the name: what macOS finds by a guess is no file.
func fileOf(_ uintptr, name string) string { return name }

// LoadedExports reads the library's exports from memory. It includes re-exports, which are all that libSystem has.
func (l *Library) LoadedExports() (exports []soname.Export) {
	const noLoad = 0x10 // RTLD_NOLOAD
	handleOf := func(path string) uintptr {
		handle, _ := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL|noLoad)
		return handle
	}
	dyld := func(function string, args ...uintptr) uintptr {
		result, _, _ := purego.SyscallN(lookUpSymbol(purego.RTLD_DEFAULT, function), args...)
		return result
	}
	// A library has several names, such as libz.dylib and libz.1.dylib, but one handle.
	headers := map[uintptr]uintptr{}
	for i := range uintptr(uint32(dyld("_dyld_image_count"))) {
		headers[handleOf(string(readString(uint64(dyld("_dyld_get_image_name", i)))))] = dyld("_dyld_get_image_header", i)
	}
	delete(headers, 0)
	memory := func(address uint64, size int) []byte { return unsafe.Slice((*byte)(pointerTo(address)), size) }
	for pending := []string{l.path}; len(pending) > 0; pending = pending[1:] {
		handle := handleOf(pending[0])
		if headers[handle] == 0 {
			continue
		}
		own, reexported := soname.ImageExports(memory, uint64(headers[handle]))
		exports, pending = append(exports, own...), append(pending, reexported...)
		delete(headers, handle)
	}
	return exports
}
