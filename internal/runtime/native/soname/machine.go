package soname

import (
	"debug/elf"
	"debug/macho"
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"strings"
)

// hostOS and hostArch are variables so that a test can play another machine.
var hostOS, hostArch = runtime.GOOS, runtime.GOARCH

var (
	elfMachines = map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}
	machoCPUs   = map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}
)

// isCandidate rejects what a loader would skip: linker scripts such as libm.so, and libraries for another system or
// processor. A damaged file is accepted, so that it is reported and no other copy is tested in its place.
func isCandidate(path string) bool {
	const headerSize, machineOffset = 20, 18
	file, err := os.Open(path)
	if err != nil {
		return os.IsPermission(err)
	}
	defer file.Close() //nolint:errcheck // It is only read.
	start, err := io.ReadAll(io.LimitReader(file, 512))
	if err != nil {
		return false
	}
	text := string(start)
	switch {
	case len(start) < headerSize:
	case strings.HasPrefix(text, elf.ELFMAG):
		machine, known := elfMachines[hostArch]
		fits := elf.Class(start[elf.EI_CLASS]) == elf.ELFCLASS64 && elf.Machine(binary.LittleEndian.Uint16(start[machineOffset:])) == machine
		return hostOS != "darwin" && hostOS != "windows" && (fits || !known)
	case binary.LittleEndian.Uint32(start) == macho.Magic64, binary.LittleEndian.Uint32(start) == macho.Magic32:
		return hostOS == "darwin" && macho.Cpu(binary.LittleEndian.Uint32(start[4:])) == machoCPUs[hostArch]
	case binary.BigEndian.Uint32(start) == macho.MagicFat:
		fat, err := macho.NewFatFile(file)
		return hostOS == "darwin" && (err != nil || hostSlice(fat) != nil)
	}
	return !strings.Contains(text, "GNU ld script") && !strings.Contains(text, "GROUP (") && !strings.Contains(text, "INPUT(")
}

// hostSlice returns the part of a universal library that is for this processor, or nil.
func hostSlice(fat *macho.FatFile) *macho.File {
	for _, arch := range fat.Arches {
		if arch.Cpu == machoCPUs[hostArch] {
			return arch.File
		}
	}
	return nil
}
