//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

func giveOwner(path string, like fs.FileInfo) error {
	owner := like.Sys().(*syscall.Stat_t)
	return os.Chown(path, int(owner.Uid), int(owner.Gid))
}
