package process

import (
	"bytes"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// brand marks a process and its descendants in a way that survives a cleared environment: it stores the token in
// RLIMIT_LOCKS, which Linux inherits and never enforces. Children started before that are found by the token's
// environment variable.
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

// killStrays kills the marked processes. It repeats until it finds none, since one may fork in the meantime.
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

// epoch is a point in time, with the newest process ID at that point. The zero epoch is when the machine started.
type epoch struct {
	time      time.Time
	newestPID int
}

func now() epoch {
	load, _ := os.ReadFile("/proc/loadavg")
	pid, _ := strconv.Atoi(string(bytes.TrimSpace(load[bytes.LastIndexByte(load, ' ')+1:])))
	return epoch{time.Now(), pid}
}

// processes lists at least the processes that started after the epoch. After a short run it can skip most of the
// machine's, because IDs rise until they wrap around, and cannot go all the way round in a second.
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
