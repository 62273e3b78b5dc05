package atomicfile

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock keeps other writers away from path. It locks a file beside it, because path itself is about to be replaced.
func lock(path string) (unlock func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder, base := filepath.Split(path)
	name := fmt.Sprintf("%s.zsdl-%08x.lock", folder, crc32.ChecksumIEEE([]byte(strings.ToLower(base))))
	for {
		file, err := lockedfile.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		held, _ := file.Stat()
		now, _ := os.Stat(name)
		if os.SameFile(held, now) {
			return func() { release(file) }, nil
		}
		_ = file.Close() // The writer before us has removed it.
	}
}

func release(file *lockedfile.File) {
	err := os.Remove(file.Name())
	_ = file.Close()
	if err != nil {
		_ = os.Remove(file.Name()) // Windows removes a file only while nobody has it open.
	}
}
