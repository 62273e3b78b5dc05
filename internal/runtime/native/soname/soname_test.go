package soname

import (
	"bytes"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestFind(t *testing.T) {
	const script = "/* GNU ld script */\nGROUP ( libm.so.6 )"
	dir := testenv.WriteFiles(t, map[string]string{
		"liba.so": "", "liba.so.1": "", "libb.so.9": "", "libb.so.10": "", "libb2.so.11": "", "libyaml-0.so.2": "", "libpng16.so.16": "",
		"libm.so": script, "libm.so.6": "", "libz.so.1": "", "libd.1.dylib": "", "e.dll": "", "libfoobar.so": "", "libfoo.so.debug": "",
		"libarm.so": "\x7fELF\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00\x28\x00",
	})
	for name, want := range map[string]string{
		"a": "liba.so", "b": "libb.so.10", "yaml": "libyaml-0.so.2", "png": "libpng16.so.16", "libpng": "libpng16.so.16", "m": "libm.so.6",
		"zlib": "libz.so.1", "d": "libd.1.dylib", "e": "e.dll", "libb.so.9": "libb.so.9", "./liba.so.1": "liba.so.1", "foo": "", "arm": "",
	} {
		if want != "" {
			want = filepath.Join(dir, want)
		}
		if got := Find([]string{name}, []string{dir}, []string{dir}).Path; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestExportsOfTheSystemsZlib(t *testing.T) {
	exports, err := Exports(Find([]string{"z"}, nil, nil).Path)
	if err != nil || !slices.Contains(exports, Export{"crc32", true}) || slices.Contains(exports, Export{"memcpy", true}) {
		t.Errorf("got %v, %v", exports, err)
	}
}

func pack(parts ...any) []byte {
	var out bytes.Buffer
	for _, part := range parts {
		if err := binary.Write(&out, binary.LittleEndian, part); err != nil {
			panic(err)
		}
	}
	return out.Bytes()
}

// smallDLL exports the function "run" from its only section.
func smallDLL() []byte {
	const base, start = 0x1000, 0x200
	header := pe.OptionalHeader64{Magic: 0x20b, NumberOfRvaAndSizes: 16}
	header.DataDirectory[0].VirtualAddress = base
	section := pack([24]byte{}, []uint32{1, base + 40, base + 44, base + 48, base, base + 50}, uint16(0), []byte("run\x00"))
	file := pack([]byte("MZ"), [58]byte{}, uint32(64), []byte("PE\x00\x00"),
		pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(header))}, header,
		pe.SectionHeader32{VirtualSize: 64, VirtualAddress: base, SizeOfRawData: uint32(len(section)),
			PointerToRawData: start, Characteristics: pe.IMAGE_SCN_MEM_EXECUTE})
	return slices.Concat(file, make([]byte, start-len(file)), section)
}

// smallDylib exports the function "run" and imports "puts".
func smallDylib() []byte {
	const commands, symbols = 72 + 80 + 24, 32 + 72 + 80 + 24
	return pack(macho.FileHeader{Magic: macho.Magic64, Type: macho.TypeDylib, Ncmd: 2, Cmdsz: commands}, uint32(0),
		macho.Segment64{Cmd: macho.LoadCmdSegment64, Len: 72 + 80, Nsect: 1}, macho.Section64{Name: [16]byte{'_', '_', 't', 'e', 'x', 't'}},
		macho.SymtabCmd{Cmd: macho.LoadCmdSymtab, Len: 24, Symoff: symbols, Nsyms: 2, Stroff: symbols + 32, Strsize: 11},
		macho.Nlist64{Name: 0, Type: 0x0f, Sect: 1}, macho.Nlist64{Name: 5, Type: 0x01}, []byte("_run\x00_puts\x00"))
}

func TestExportsOfOtherFormats(t *testing.T) {
	for name, data := range map[string][]byte{"PE": smallDLL(), "Mach-O": smallDylib()} {
		if got, err := parseExports(data); err != nil || !slices.Equal(got, []Export{{"run", true}}) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func smallCache() []byte {
	return pack([]byte("glibc-ld.so.cache1.1"), uint32(2), [24]byte{},
		[]uint32{0, 0, 96, 0}, uint64(1), []uint32{0, 0, 98, 0}, uint64(0), []byte("/x/libz.so.1\x00"))
}

func TestLoaderCache(t *testing.T) {
	if got := parseLoaderCache(smallCache()); !slices.Equal(got, []string{"/libz.so.1"}) {
		t.Errorf("got %q", got)
	}
	if _, err := os.Stat("/etc/ld.so.cache"); err == nil && best(readLoaderCache(), []string{"c"}) == "" {
		t.Error("the system's cache has no libc")
	}
}

func FuzzLoaderCache(f *testing.F) {
	f.Add(smallCache())
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, path := range parseLoaderCache(data) {
			if !bytes.Contains(data, []byte(path)) {
				t.Errorf("%q is not in the cache", path)
			}
		}
	})
}

func FuzzPEExports(f *testing.F) {
	f.Add(smallDLL())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := pe.NewFile(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, export := range peExports(file) {
			if !bytes.Contains(data, []byte(export.Name)) {
				t.Errorf("%q is not in the file", export.Name)
			}
		}
	})
}
