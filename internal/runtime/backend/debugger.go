package backend

import "os"

// Debugger says how a Python or Node target is debugged. Nothing times out under one.
type Debugger struct {
	// Terminal, unless nil, is connected to the target's standard streams. Python then runs under pdb, and Node pauses
	// before each invariant. If it is nil, the target waits for an editor to attach.
	Terminal *Terminal
	// DebugpyPath is a folder that contains debugpy. It is used if the interpreter has no debugpy installed.
	DebugpyPath string
	// OnListen is called when a process waits for a debugger to attach, before it loads the library.
	OnListen func(Endpoint)
}

// Terminal is where the user of a debugger types and reads. Either file may be nil.
type Terminal struct{ Input, Output *os.File }

// Endpoint is the loopback address at which a target waits for a debugger.
type Endpoint struct {
	Host string
	Port int
	// WebSocket is the address of Node's inspector. It is "" for debugpy, which speaks the Debug Adapter Protocol.
	WebSocket string
}
