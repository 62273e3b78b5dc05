package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// capMemory limits the writable memory of a process and of the children that it starts from now on. A limit that the
// user has set with `ulimit -d` takes precedence.
func capMemory(pid int, bytes uint64) {
	var own unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_DATA, &own)
	if err == nil && own.Cur == unix.RLIM_INFINITY {
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: bytes, Max: own.Max}, nil)
	}
}

// capGrowth limits a process and each of its descendants to that many bytes more than it has now.
func capGrowth(pid int, bytes uint64) {
	folder := "/proc/" + strconv.Itoa(pid)
	sizes, _ := os.ReadFile(folder + "/statm")
	var other, dataPages uint64
	_, _ = fmt.Sscan(string(sizes), &other, &other, &other, &other, &other, &dataPages)
	capMemory(pid, bytes+dataPages*uint64(os.Getpagesize()))
	lists, _ := filepath.Glob(folder + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				capGrowth(pid, bytes)
			}
		}
	}
}
