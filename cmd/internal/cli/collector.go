package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is the garbage that may pile up before a collection. Many small
	// specs keep almost nothing alive, and Go's 4 MB would collect all the time.
	heapFloor   = 32 << 20
	goHeapFloor = 4 << 20
	// leastHeadroom, in percent, applies once a huge spec fills the heap. It is half of Go's.
	leastHeadroom = 50
)

// tuneCollector trades a little memory for speed while the heap is small.
// GOGC overrides it.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(0)
	}
}

func setHeadroom(live uint64) {
	debug.SetGCPercent(max(int(100*heapFloor/max(live, goHeapFloor)), leastHeadroom))
	// The next collection frees this marker, and so brings us back here.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
