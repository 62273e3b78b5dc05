package soname

import (
	"debug/macho"
	"encoding/binary"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func play(t *testing.T, os, arch string) {
	realOS, realArch := hostOS, hostArch
	hostOS, hostArch = os, arch
	t.Cleanup(func() { hostOS, hostArch = realOS, realArch })
}

func dylibFor(cpu macho.Cpu) []byte {
	dylib := smallDylib()
	binary.LittleEndian.PutUint32(dylib[4:], uint32(cpu))
	return dylib
}

func universal(cpus ...macho.Cpu) []byte {
	header, _ := binary.Append(nil, binary.BigEndian, []uint32{macho.MagicFat, uint32(len(cpus))})
	var body []byte
	for _, cpu := range cpus {
		dylib := dylibFor(cpu)
		header, _ = binary.Append(header, binary.BigEndian,
			macho.FatArchHeader{Cpu: cpu, Offset: uint32(8 + 20*len(cpus) + len(body)), Size: uint32(len(dylib))})
		body = append(body, dylib...)
	}
	return append(header, body...)
}

func TestALibraryForAnotherMachineHidesNone(t *testing.T) {
	const elfForAmd64 = "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00\x3e\x00"
	root := testenv.WriteFiles(t, map[string]string{
		"intel/libx.dylib": string(dylibFor(macho.CpuAmd64)), "old/libx.dylib": string(universal(macho.Cpu386, macho.CpuAmd64)),
		"linux/libx.so": elfForAmd64, "both/libx.dylib": string(universal(macho.CpuAmd64, macho.CpuArm64)),
	})
	var dirs []string
	for _, dir := range []string{"intel", "old", "linux", "both"} {
		dirs = append(dirs, filepath.Join(root, dir))
	}
	for _, c := range []struct{ os, arch, want string }{
		{"darwin", "amd64", "intel"}, {"darwin", "arm64", "both"}, {"linux", "amd64", "linux"},
	} {
		play(t, c.os, c.arch)
		got := Find([]string{"x"}, dirs, nil).Path
		if filepath.Base(filepath.Dir(got)) != c.want {
			t.Errorf("%s/%s took %s", c.os, c.arch, got)
		}
	}
}

func TestMacOSAsksTheLoaderOnlyForWhatLoads(t *testing.T) {
	play(t, "darwin", "arm64")
	for _, c := range []struct {
		name, path string
		isGuessed  bool
	}{
		{"zlib", "/usr/lib/libz.dylib", true}, {"libz.1.dylib", "/usr/lib/libz.1.dylib", true},
		{"/usr/lib/libz.dylib", "/usr/lib/libz.dylib", true},
		{"crypto", "/usr/lib/libcrypto.dylib", false}, {"libssl.dylib", "/usr/lib/libssl.dylib", false},
		{"/usr/lib/libssl.dylib", "/usr/lib/libssl.dylib", false},
	} {
		guessed := guesses(stemsOf([]string{c.name}))
		if isPath(c.name) {
			guessed = Find([]string{c.name}, nil, nil).Guesses
		}
		if slices.Contains(guessed, c.path) != c.isGuessed {
			t.Errorf("%s: guessed %v", c.name, guessed)
		}
	}
}

// As in the system's cache, the image is not where it was linked for, and its tables are far from their offsets in the file.
func TestExportsOfALoadedImage(t *testing.T) {
	const loadedAt, linkedFor, tablesAt, tablesInFile = 0x7000, 0x180000000, 0x400, 0x5000000
	name := func(text string) (padded [16]byte) {
		copy(padded[:], text)
		return padded
	}
	commands := pack(
		macho.Segment64{Cmd: macho.LoadCmdSegment64, Len: 72 + 2*80, Name: name("__TEXT"), Addr: linkedFor, Offset: 0x9000, Nsect: 2},
		macho.Section64{Name: name("__text")}, macho.Section64{Name: name("__const")},
		macho.Segment64{Cmd: macho.LoadCmdSegment64, Len: 72, Name: name("__LINKEDIT"), Addr: linkedFor + tablesAt, Offset: tablesInFile},
		macho.DylibCmd{Cmd: 0x8000001f, Len: 40, Name: 24}, name("/libinner.dylib"),
		macho.SymtabCmd{Cmd: macho.LoadCmdSymtab, Len: 24, Symoff: tablesInFile, Nsyms: 4, Stroff: tablesInFile + 64, Strsize: 25})
	image := pack(macho.FileHeader{Magic: macho.Magic64, Ncmd: 4, Cmdsz: uint32(len(commands))}, uint32(0), commands)
	image = slices.Concat(image, make([]byte, tablesAt-len(image)), pack(
		[]macho.Nlist64{{Name: 0, Type: 0x0f, Sect: 1}, {Name: 5, Type: 0x0f, Sect: 2}, {Name: 12, Type: 0x0b}, {Name: 19, Type: 0x01}},
		[]byte("_run\x00_table\x00_alias\x00_puts\x00")))
	exports, reexported := ImageExports(func(address uint64, size int) []byte { return image[address-loadedAt:][:size] }, loadedAt)
	want := []Export{{"run", true}, {"table", false}, {"alias", true}}
	if !slices.Equal(exports, want) || !slices.Equal(reexported, []string{"/libinner.dylib"}) {
		t.Errorf("got %v, %v", exports, reexported)
	}
}
