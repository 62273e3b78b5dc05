package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is how much garbage may build up before a collection. Small specs keep almost nothing alive, so with
	// Go's 4 MB the collector would run constantly.
	heapFloor   = 32 << 20
	goHeapFloor = 4 << 20
	// leastHeadroom is the GOGC percentage once a huge spec fills the heap. It is half of Go's default.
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
	// The next collection frees this object, and its cleanup adjusts the setting again.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
