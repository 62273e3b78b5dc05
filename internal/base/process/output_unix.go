//go:build unix

package process

import (
	"errors"
	"syscall"
)

// pipeCapacity is the most that a pipe can hold.
const pipeCapacity = 1 << 20

func (d *Drain) copyAll() {
	raw, err := d.pipe.SyscallConn()
	for ended := false; err == nil && !ended; {
		err = raw.Read(func(fd uintptr) bool {
			n, err := d.copyOnce(fd)
			ended = n == 0
			return !errors.Is(err, syscall.EAGAIN)
		})
	}
}

func (d *Drain) copyPending() {
	if raw, err := d.pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			for copied, n := 0, 1; n > 0 && copied < pipeCapacity; copied += n {
				n, _ = d.copyOnce(fd)
			}
		})
	}
}

// copyOnce copies what it can without blocking. It reads under the lock, so that Sync sees every byte that has left the
// pipe.
func (d *Drain) copyOnce(fd uintptr) (int, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	n, err := syscall.Read(int(fd), d.buffer)
	if n > 0 {
		_, _ = d.sink.Write(d.buffer[:n])
	}
	return n, err
}
