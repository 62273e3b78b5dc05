package runtime

import (
	"context"
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

type (
	// Debugger says how a target is debugged.
	Debugger = backend.Debugger
	// Terminal is where the user of a debugger types and reads.
	Terminal = backend.Terminal
	// Endpoint is where a target waits for a debugger.
	Endpoint = backend.Endpoint
)

// CanDebug reports whether a library's backend supports a Debugger.
func CanDebug(library spec.Library) bool {
	return library.Backend != nil && library.Backend.Debugs
}

func (s *Session) isDebugged() bool { return s.target.Debugger != nil }

// postMortem opens pdb on a failure of the invariant that ran last, if the user is at a terminal.
func (s *Session) postMortem(ctx context.Context, result Result) {
	hasPdb := s.isDebugged() && s.target.Debugger.Terminal != nil && s.target.Library.Backend.Driver == kinds.Python
	library, isWorker := s.library.(interface{ PostMortem(context.Context, string) })
	if hasPdb && isWorker && result.Status == Fail {
		library.PostMortem(ctx, fmt.Sprintf("FAIL %s: %s", result.ID, result.Message))
	}
}
