package process

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// brand marks a process and its descendants in a way that outlasts a cleared or
// overwritten environment: Linux hands RLIMIT_LOCKS down and enforces it nowhere.
// The token's variable covers what the process starts before it is branded.
func (t token) brand(pid int) {
	_ = unix.Prlimit(pid, unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: uint64(t), Max: unix.RLIM_INFINITY}, nil)
}

func (t token) marks(pid int) bool {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) != nil {
		return false
	}
	if limit.Cur == uint64(t) {
		return true
	}
	environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return bytes.Contains(environment, []byte(t.variable()))
}

// killStrays kills the marked processes. It looks again after each find, since
// a stray may have forked meanwhile.
func (t token) killStrays(since epoch) {
	killed := map[int]bool{}
	for before := -1; len(killed) > before; {
		before = len(killed)
		for _, pid := range since.processes() {
			if !killed[pid] && t.marks(pid) {
				killed[pid] = true
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}

// epoch is a moment in the life of the machine. The zero epoch is its start.
type epoch struct {
	time      time.Time
	newestPID int
}

func now() epoch {
	load, _ := os.ReadFile("/proc/loadavg")
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	return epoch{time.Now(), pid}
}

// processes lists at least those that started after the epoch. That spares a
// short run most of the machine's: ids rise until they wrap around, and do not
// go all the way round in a second.
func (e epoch) processes() []int {
	if time.Since(e.time) > time.Second || now().newestPID <= e.newestPID {
		e.newestPID = 0
	}
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	names, _ := proc.Readdirnames(0)
	_ = proc.Close()
	var pids []int
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err == nil && pid > e.newestPID {
			pids = append(pids, pid)
		}
	}
	return pids
}
