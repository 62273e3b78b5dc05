// Package lspclient is the editor's end of a language server's connection, for
// tests and benchmarks.
package lspclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
)

// Object is a JSON object.
type Object = map[string]any

// Message is a request or a notification from the server.
type Message struct {
	Method string
	Params json.RawMessage
}

// Client keeps all that the server sends.
type Client struct {
	jsonrpc2.Conn

	mu       sync.Mutex
	received []Message
	// arrived is closed, and replaced, as each message comes.
	arrived chan struct{}
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

// New connects to a server's output and input. Requests for configuration get
// settings for each item, and any other request gets null.
func New(from io.Reader, to io.WriteCloser, settings func(section string) any) *Client {
	c := &Client{Conn: jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipes{from, to})), arrived: make(chan struct{})}
	c.Go(context.Background(), func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		request = request.Clone()
		c.keep(Message{request.Method(), json.RawMessage(request.Params())})
		if request.IsCall() {
			// Replying must not hold up reading, or both ends could wait to write.
			jsonrpc2.Async(ctx)
		}
		if request.Method() != "workspace/configuration" {
			return nil, nil
		}
		var params struct{ Items []struct{ Section string } }
		err := json.Unmarshal(request.Params(), &params)
		answers := make([]any, len(params.Items))
		for i, item := range params.Items {
			answers[i] = settings(item.Section)
		}
		return answers, err
	})
	return c
}

func (c *Client) keep(message Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.received = append(c.received, message)
	close(c.arrived)
	c.arrived = make(chan struct{})
}

// Received returns the messages so far, in order.
func (c *Client) Received() []Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clip(c.received)
}

// Await waits until the messages so far satisfy done.
func (c *Client) Await(ctx context.Context, done func([]Message) bool) error {
	for {
		c.mu.Lock()
		received, arrived := c.received, c.arrived
		c.mu.Unlock()
		if done(received) {
			return nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return ctx.Err()
		case <-c.Done():
			return errors.New("the server has closed the connection")
		}
	}
}
