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

// copyPending can only give copyAll a moment: these pipes have no read that
// does not block.
func (d *Drain) copyPending() {
	select {
	case <-d.ended:
	case <-time.After(10 * time.Millisecond):
	}
}
