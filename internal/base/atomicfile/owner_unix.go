//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

func giveOwner(path string, like fs.FileInfo) error {
	owner := like.Sys().(*syscall.Stat_t)
	err := os.Chown(path, int(owner.Uid), int(owner.Gid))
	// If the group has the same permissions as everyone else, losing it changes nothing.
	mode := like.Mode()
	if err != nil && mode>>3&0o7 == mode&0o7 {
		return os.Chown(path, int(owner.Uid), -1)
	}
	return err
}
