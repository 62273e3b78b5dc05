//go:build !linux

package process

// capMemory does nothing here. On Windows, the job object has the cap.
func capMemory(int, uint64) {}

func capGrowth(int, uint64) {}
