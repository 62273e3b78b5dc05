//go:build linux && !amd64 && !arm64

package process

const nativeArchitecture = 0

// nativeCalls is nil here, which leaves the confinement to Landlock alone.
func nativeCalls() map[int32]call { return nil }
