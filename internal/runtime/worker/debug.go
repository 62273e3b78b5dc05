package worker

import (
	"context"
	"errors"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/backend"
)

// loopback is the only address on which a target listens for a debugger, since whoever attaches can run code.
const loopback = "127.0.0.1"

// debug adds {debug: {host, terminal, debugpy}} to the request that loads a library. Before its reply
// to that, the worker sends one more frame: {port, url} if it listens, {error} if it cannot, or {} under pdb.
func (s *Session) debug(request *value.Map) {
	debugger := s.Target.Debugger
	request.Set("debug", value.MapOf("host", loopback, "terminal", debugger.Terminal != nil, "debugpy", debugger.DebugpyPath))
	s.terminal = debugger.Terminal
	s.debugging = func(reply Reply) error {
		fields, fault := s.Read(reply)
		switch {
		case fault != nil:
			return errors.New("the debugger did not start: " + fault.Message)
		case fields.Has("error"):
			return errors.New(fields.Text("error"))
		case fields.Has("port"):
			debugger.OnListen(backend.Endpoint{Host: loopback, Port: int(fields.Int("port", 0)), WebSocket: fields.Text("url")})
		}
		return nil
	}
}

// PostMortem prints a heading and opens pdb where the latest plan ended. It returns when the user leaves pdb.
func (s *Session) PostMortem(ctx context.Context, heading string) {
	if s.current == nil {
		return // The process is gone, and its stack with it.
	}
	request := value.MapOf("post_mortem", phrase.Visible(heading))
	// However pdb ends, the invariant has its result already.
	_ = s.Call(ctx, Request{Payload: s.Codec.Append(nil, request)}, func(Reply) {})
}
