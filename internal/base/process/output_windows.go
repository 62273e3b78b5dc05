package process

import "time"

func (d *Drain) copyAll() {
	for {
		n, err := d.pipe.Read(d.buffer)
		d.mutex.Lock()
		_, _ = d.sink.Write(d.buffer[:n])
		d.mutex.Unlock()
		if err != nil {
			return
		}
	}
}

// copyPending can only wait briefly for copyAll, because these pipes have no non-blocking read.
func (d *Drain) copyPending() {
	select {
	case <-d.ended:
	case <-time.After(10 * time.Millisecond):
	}
}
