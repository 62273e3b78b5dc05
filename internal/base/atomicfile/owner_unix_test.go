//go:build unix

package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func TestWriteKeepsTheOwner(t *testing.T) {
	path := filepath.Join(testenv.WriteFiles(t, map[string]string{"spec": "old"}), "spec")
	user, group := os.Getuid(), os.Getgid()
	if groups, _ := os.Getgroups(); user == 0 {
		user, group = 1234, 4321
	} else if len(groups) > 0 {
		group = groups[len(groups)-1]
	}
	if err := errors.Join(os.Chown(path, user, group), atomicfile.Write(path, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	if owner := info.Sys().(*syscall.Stat_t); int(owner.Uid) != user || int(owner.Gid) != group {
		t.Errorf("the owner is %d:%d, want %d:%d", owner.Uid, owner.Gid, user, group)
	}
}
