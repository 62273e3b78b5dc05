package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// errFinished ends a session that went as it should.
var errFinished = errors.New("the session is over")

// stream replies with an error to a message that is not JSON-RPC, and keeps reading; jsonrpc2's own stream would close the
// connection. It also ends the session as soon as the client is gone, so that no run outlives the client.
type stream struct {
	frames
	end context.CancelCauseFunc
}

type frames interface {
	jsonrpc2.Stream
	ReadFrame(context.Context) ([]byte, int64, error)
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

func newStream(in io.Reader, out io.Writer, end context.CancelCauseFunc) jsonrpc2.Stream {
	return &stream{frames: jsonrpc2.NewHeaderStream(pipes{in, out}).(frames), end: end}
}

func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.ReadFrame(ctx)
		if errors.Is(err, io.EOF) {
			s.end(errFinished)
		}
		if err != nil {
			s.end(fmt.Errorf("cannot read from the client: %w", err))
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(frame)
		if err == nil {
			return message, size, nil
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

func (s *stream) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	size, err := s.frames.Write(ctx, message)
	if err != nil && ctx.Err() == nil {
		s.end(fmt.Errorf("cannot write to the client: %w", err))
	}
	return size, err
}

// codec encodes the protocol's union types, and writes a nil pointer as null.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) {
	if raw, ok := v.(jsonrpc2.RawMessage); ok {
		return raw, nil
	}
	pointer := reflect.ValueOf(v)
	if pointer.Kind() == reflect.Pointer && pointer.IsNil() {
		v = nil
	}
	return protocol.Marshal(v)
}

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// rawJSON encodes one of our own values, which cannot fail.
func rawJSON(v any) protocol.LSPAny {
	data, err := protocol.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
