package soname

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Export is one public symbol.
type Export struct {
	Name       string
	IsFunction bool
}

// Exports lists the symbols that an ELF, Mach-O or PE library defines, by name.
func Exports(path string) ([]Export, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	exports, err := parseExports(data)
	if err != nil {
		return nil, fmt.Errorf("cannot read the symbols of %s: %w", path, err)
	}
	return Sorted(exports), nil
}

// Sorted puts exports in the order of their names, each name once.
func Sorted(exports []Export) []Export {
	slices.SortFunc(exports, func(a, b Export) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(exports, func(a, b Export) bool { return a.Name == b.Name })
}

func parseExports(data []byte) ([]Export, error) {
	reader := bytes.NewReader(data)
	if file, err := elf.NewFile(reader); err == nil {
		return elfExports(file)
	}
	if file, err := macho.NewFile(reader); err == nil {
		return machoExports(file), nil
	}
	if fat, err := macho.NewFatFile(reader); err == nil {
		return machoExports(hostSlice(fat)), nil
	}
	if file, err := pe.NewFile(reader); err == nil {
		return peExports(file), nil
	}
	return nil, errors.New("it is no ELF, Mach-O or PE file")
}

func elfExports(file *elf.File) ([]Export, error) {
	symbols, err := file.DynamicSymbols()
	var exports []Export
	for _, symbol := range symbols {
		// Absolute symbols are the names of symbol versions.
		defined := symbol.Section != elf.SHN_UNDEF && symbol.Section != elf.SHN_ABS
		kind := elf.ST_TYPE(symbol.Info)
		if defined && kind != elf.STT_NOTYPE && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			exports = append(exports, Export{symbol.Name, kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC})
		}
	}
	return exports, err
}

func machoExports(file *macho.File) (exports []Export) {
	if file == nil || file.Symtab == nil {
		return nil
	}
	var sections []string
	for _, section := range file.Sections {
		sections = append(sections, section.Name)
	}
	for _, symbol := range file.Symtab.Syms {
		if isMachoExport(symbol.Type) {
			exports = append(exports, machoExport(symbol.Name, symbol.Sect, sections))
		}
	}
	return exports
}

// peExports reads the export directory, which debug/pe does not.
func peExports(file *pe.File) []Export {
	header, ok := file.OptionalHeader.(*pe.OptionalHeader64)
	if !ok {
		return nil
	}
	image := peImage{file: file, contents: map[*pe.Section][]byte{}}
	var directory struct {
		_                          [24]byte
		Count                      uint32
		Addresses, Names, Ordinals uint32
	}
	if !image.read(header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress, &directory) {
		return nil
	}
	var exports []Export
	for i := range min(directory.Count, 1<<16) {
		var nameAt, address uint32
		var ordinal uint16
		if !image.read(directory.Names+4*i, &nameAt) || !image.read(directory.Ordinals+2*i, &ordinal) ||
			!image.read(directory.Addresses+4*uint32(ordinal), &address) {
			break
		}
		name, _, _ := bytes.Cut(image.from(nameAt), []byte{0})
		section := image.sectionAt(address)
		exports = append(exports, Export{string(name), section != nil && section.Characteristics&pe.IMAGE_SCN_MEM_EXECUTE != 0})
	}
	return exports
}

// peImage reads a PE file by the addresses that it has once loaded.
type peImage struct {
	file     *pe.File
	contents map[*pe.Section][]byte
}

func (p peImage) sectionAt(address uint32) *pe.Section {
	for _, section := range p.file.Sections {
		if address >= section.VirtualAddress && address-section.VirtualAddress < section.VirtualSize {
			return section
		}
	}
	return nil
}

func (p peImage) from(address uint32) []byte {
	section := p.sectionAt(address)
	if section == nil {
		return nil
	}
	data, ok := p.contents[section]
	if !ok {
		data, _ = section.Data()
		p.contents[section] = data
	}
	return data[min(int(address-section.VirtualAddress), len(data)):]
}

func (p peImage) read(address uint32, into any) bool {
	_, err := binary.Decode(p.from(address), binary.LittleEndian, into)
	return err == nil
}
