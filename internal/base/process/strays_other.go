//go:build !linux

package process

// Only Linux lets us find the processes that left their groups.

type epoch struct{}

func now() epoch { return epoch{} }

func (token) brand(int) {}

func (token) killStrays(epoch) {}
