package soname

import (
	"bytes"
	"debug/macho"
	"encoding/binary"
	"slices"
	"strings"
)

// Since macOS 11 the system's libraries are not files. They are in a cache that only the loader can open.

// cachedNames are the best-known libraries in that cache, which no folder lists.
var cachedNames = []string{"c", "m", "z", "bz2", "curl", "expat", "iconv", "sqlite3", "xml2"}

// abortsOnLoad lists Apple's stub libraries, which abort any process that loads them.
var abortsOnLoad = []string{"/usr/lib/libcrypto.dylib", "/usr/lib/libssl.dylib"}

// mayBeCached reports whether the loader should be asked for a path although there is no such file.
func mayBeCached(path string) bool {
	isSystems := strings.HasPrefix(path, "/usr/lib/") || strings.HasPrefix(path, "/System/Library/")
	return hostOS == "darwin" && isSystems && !slices.Contains(abortsOnLoad, path)
}

func cachedGuesses(stem string) []string {
	if strings.HasSuffix(stem, ".dylib") {
		return []string{"/usr/lib/" + stem}
	}
	return []string{"/usr/lib/lib" + stem + ".dylib", "/System/Library/Frameworks/" + stem + ".framework/" + stem}
}

func packageFolders(stems []string) []string {
	dirs := []string{"/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"}
	for _, stem := range stems {
		// Homebrew keeps what the system also has out of its own lib.
		formulas := []string{stem, "lib" + stem, stem + "lib"}
		if stem == "crypto" || stem == "ssl" {
			formulas = []string{"openssl", "openssl@3"}
		}
		for _, formula := range formulas {
			dirs = append(dirs, "/opt/homebrew/opt/"+formula+"/lib", "/usr/local/opt/"+formula+"/lib")
		}
	}
	return dirs
}

// Memory returns size bytes of a process's memory.
type Memory func(address uint64, size int) []byte

// ImageExports lists the exports of the Mach-O library that is loaded at an address, and the paths of the libraries
// that it re-exports.
func ImageExports(memory Memory, address uint64) (exports []Export, reexported []string) {
	const (
		headerSize, symbolSize = 32, 16
		loadReexport           = 0x8000001f // LC_REEXPORT_DYLIB
	)
	var text, linkEdit macho.Segment64
	var table macho.SymtabCmd
	var sections []string
	header := decode[macho.FileHeader](memory(address, headerSize))
	commands := memory(address+headerSize, int(header.Cmdsz))
	for range header.Ncmd {
		start := decode[struct {
			Cmd macho.LoadCmd
			Len uint32
		}](commands)
		command := commands[:start.Len]
		commands = commands[start.Len:]
		switch start.Cmd {
		case macho.LoadCmdSymtab:
			table = decode[macho.SymtabCmd](command)
		case loadReexport:
			reexported = append(reexported, untilZero(command[decode[macho.DylibCmd](command).Name:]))
		case macho.LoadCmdSegment64:
			segment := decode[macho.Segment64](command)
			for section := range slices.Chunk(command[binary.Size(segment):], binary.Size(macho.Section64{})) {
				sections = append(sections, untilZero(section[:16]))
			}
			switch untilZero(segment.Name[:]) {
			case "__TEXT":
				text = segment
			case "__LINKEDIT":
				linkEdit = segment
			}
		}
	}
	// The header starts __TEXT. The tables are in __LINKEDIT, and are given by their offsets in the file.
	file := address - text.Addr + linkEdit.Addr - linkEdit.Offset
	for entry := range slices.Chunk(memory(file+uint64(table.Symoff), int(table.Nsyms)*symbolSize), symbolSize) {
		symbol := decode[macho.Nlist64](entry)
		if !isMachoExport(symbol.Type) || symbol.Name >= table.Strsize {
			continue
		}
		name := untilZero(memory(file+uint64(table.Stroff)+uint64(symbol.Name), int(table.Strsize-symbol.Name)))
		exports = append(exports, machoExport(name, symbol.Sect, sections))
	}
	return exports, reexported
}

func decode[T any](data []byte) (decoded T) {
	_, _ = binary.Decode(data, binary.LittleEndian, &decoded) // The loader has checked the sizes.
	return decoded
}

func untilZero(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(text)
}

func isMachoExport(symbolType uint8) bool {
	const inSection, alias = 0x0f, 0x0b // N_SECT and N_INDR, each with N_EXT.
	return symbolType == inSection || symbolType == alias
}

// machoExport describes one symbol. An alias has no section, and is assumed to be a function, as strlen and memcpy are
// in the system's C library.
func machoExport(name string, section uint8, sections []string) Export {
	return Export{strings.TrimPrefix(name, "_"), section == 0 || int(section) <= len(sections) && sections[section-1] == "__text"}
}
