package soname

import (
	"encoding/binary"
	"os"
	"strings"
)

func readLoaderCache() []string {
	if hostOS != "linux" {
		return nil
	}
	data, _ := os.ReadFile("/etc/ld.so.cache")
	return parseLoaderCache(data)
}

// parseLoaderCache returns the paths in glibc's ld.so.cache. Older releases put
// a table of another format first, which is passed over.
func parseLoaderCache(data []byte) []string {
	const (
		magic                 = "glibc-ld.so.cache1.1"
		headerSize, entrySize = 48, 24
		pathField, hwcapField = 8, 16
	)
	text := string(data)
	start := strings.Index(text, magic)
	if start < 0 || len(data)-start < headerSize {
		return nil
	}
	data, text = data[start:], text[start:]
	count := min(int(binary.NativeEndian.Uint32(data[len(magic):])), (len(data)-headerSize)/entrySize)
	paths := make([]string, 0, count)
	for i := range count {
		entry := data[headerSize+i*entrySize:]
		offset := int(binary.NativeEndian.Uint32(entry[pathField:]))
		// An entry that needs hardware capabilities may not run on this processor.
		if offset < len(text) && binary.NativeEndian.Uint64(entry[hwcapField:]) == 0 {
			path, _, _ := strings.Cut(text[offset:], "\x00")
			paths = append(paths, path)
		}
	}
	return paths
}
