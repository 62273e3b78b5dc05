package typeengine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/base/process"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
)

// hangLimit is how long an engine may take over one answer before it is ended.
const hangLimit = time.Minute

// ErrStopped is the error of an engine that has crashed, hung or been closed.
var ErrStopped = errors.New("the type engine has stopped")

type object = map[string]any

// Engine is a running Program. It is safe for concurrent use.
type Engine struct {
	Program
	conn    jsonrpc2.Conn
	group   *process.Group
	pipes   pipes
	closing sync.Once
	// ready is closed once the handshake is over, and refusal then says whether it failed.
	ready   chan struct{}
	refusal error

	mu      sync.Mutex
	buffers map[uri.URI]*buffer
}

// buffer is the engine's copy of a document.
type buffer struct {
	// turn is held from sending a text until the answer about it has come.
	turn    chan struct{}
	text    string
	version int
}

// Document is a text that the engine takes to lie at a path. Nothing is written there.
type Document struct {
	URI  uri.URI
	Text string
}

type pipes struct {
	io.ReadCloser
	in io.WriteCloser
}

func (p pipes) Write(data []byte) (int, error) { return p.in.Write(data) }

func (p pipes) Close() error { return errors.Join(p.in.Close(), p.ReadCloser.Close()) }

// Start starts the program, and does not wait for it. The caller must Close the engine.
func Start(program Program) (*Engine, error) {
	cmd := program.command()
	stdin, toEngine, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromEngine, stdout, err := os.Pipe()
	if err != nil {
		process.Close(stdin, toEngine)
		return nil, err
	}
	cmd.Stdin, cmd.Stdout = stdin, stdout
	group, err := process.Start(cmd)
	process.Close(stdin, stdout)
	if err != nil {
		process.Close(toEngine, fromEngine)
		return nil, fmt.Errorf("cannot start %s: %w", program.Path, err)
	}
	e := &Engine{Program: program, group: group, pipes: pipes{fromEngine, toEngine},
		ready: make(chan struct{}), buffers: map[uri.URI]*buffer{}}
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(e.pipes))
	e.conn.Go(context.Background(), e.handle)
	go func() {
		defer close(e.ready)
		e.refusal = e.initialize()
	}()
	return e, nil
}

func (p Program) command() *exec.Cmd {
	words := []string{p.Path, "--stdio"}
	if p.Family == kinds.Node {
		words = []string{p.Path, "--lsp", "--stdio"}
	}
	if p.Node != "" {
		words = slices.Insert(words, 0, p.Node)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = p.dir
	cmd.Env = append(os.Environ(), "PATH="+p.searchPath, "ELECTRON_RUN_AS_NODE=1")
	return cmd
}

// initialize names no workspace, so that the engine reads only what a document imports.
func (e *Engine) initialize() error {
	// TypeScript separates a signature from its documentation only in Markdown. Pyright leaves a docstring unchanged only in
	// plain text.
	formats := []protocol.MarkupKind{protocol.MarkupKindPlainText}
	hoverFormats := formats
	if e.Family == kinds.Node {
		hoverFormats = []protocol.MarkupKind{protocol.MarkupKindMarkdown}
	}
	params := object{"processId": os.Getpid(), "rootUri": nil, "locale": "en", "capabilities": object{
		"workspace": object{"configuration": true},
		"textDocument": object{
			"diagnostic":    object{"dynamicRegistration": true},
			"hover":         object{"contentFormat": hoverFormats},
			"completion":    object{"completionItem": object{"documentationFormat": formats}},
			"signatureHelp": object{"signatureInformation": object{"documentationFormat": formats, "activeParameterSupport": true}},
		},
	}}
	err := e.call(protocol.MethodInitialize, params, nil)
	if err != nil {
		e.Close()
		return fmt.Errorf("%w: %s did not answer as a language server", ErrStopped, e.Path)
	}
	return e.conn.Notify(context.Background(), protocol.MethodInitialized, object{})
}

// handle answers the engine's requests for settings. Every other request gets null.
func (e *Engine) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	request = request.Clone()
	if request.IsCall() {
		jsonrpc2.Async(ctx) // If replying held up reading, both ends could wait to write.
	}
	if request.Method() != protocol.MethodWorkspaceConfiguration {
		return nil, nil
	}
	var params struct{ Items []struct{ Section string } }
	err := json.Unmarshal(request.Params(), &params)
	sections := make([]any, len(params.Items))
	for i, item := range params.Items {
		sections[i] = e.settings(item.Section)
	}
	return sections, err
}

func (p Program) settings(section string) object {
	analysis := object{"autoImportCompletions": false, "extraPaths": []string{p.Root}}
	switch section {
	case "python":
		return object{"pythonPath": p.Python, "analysis": analysis}
	case "python.analysis":
		return analysis
	case "js/ts", "typescript", "javascript":
		// Type acquisition would download packages.
		return object{"disableAutomaticTypeAcquisition": true, "tsserver": object{"automaticTypeAcquisition": object{"enabled": false}},
			"suggest": object{"autoImports": false}}
	}
	return object{}
}

// Ready waits for the handshake, and returns why it failed.
func (e *Engine) Ready(ctx context.Context) error {
	select {
	case <-e.ready:
		return e.refusal
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Ask sends a document, if it has changed, and then a request about it. The answer is decoded into result, whose fields need
// JSON tags. If ctx ends first, the engine still works out the answer, which makes the next one quicker.
func (e *Engine) Ask(ctx context.Context, document Document, method string, params, result any) error {
	if err := e.Ready(ctx); err != nil {
		return err
	}
	b := e.bufferOf(document.URI)
	select {
	case b.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	var answer jsonrpc2.RawMessage
	answered := make(chan error, 1)
	go func() {
		defer func() { <-b.turn }()
		answered <- errors.Join(e.send(b, document), e.call(method, params, &answer))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-answered:
		if err != nil || len(answer) == 0 {
			return err
		}
		return protocol.Unmarshal(answer, result)
	}
}

func (e *Engine) bufferOf(address uri.URI) *buffer {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.buffers[address] == nil {
		e.buffers[address] = &buffer{turn: make(chan struct{}, 1)}
	}
	return e.buffers[address]
}

func (e *Engine) send(b *buffer, document Document) error {
	if b.text == document.Text {
		return nil
	}
	defer time.AfterFunc(hangLimit, e.Close).Stop()
	b.text = document.Text
	b.version++
	if b.version > 1 {
		return e.conn.Notify(context.Background(), protocol.MethodTextDocumentDidChange,
			object{"textDocument": object{"uri": document.URI, "version": b.version}, "contentChanges": []object{{"text": b.text}}})
	}
	language := "typescript"
	if strings.HasSuffix(string(document.URI), ".py") {
		language = "python"
	}
	return e.conn.Notify(context.Background(), protocol.MethodTextDocumentDidOpen,
		object{"textDocument": object{"uri": document.URI, "languageId": language, "version": b.version, "text": b.text}})
}

func (e *Engine) call(method string, params, result any) error {
	defer time.AfterFunc(hangLimit, e.Close).Stop()
	_, err := e.conn.Call(context.Background(), method, params, result)
	return err
}

// HasStopped reports whether the engine will answer no more.
func (e *Engine) HasStopped() bool {
	select {
	case <-e.conn.Done():
		return true
	case <-e.group.Done():
		return true
	default:
		return false
	}
}

// Close ends the engine, and all that it has started. It has nothing to save.
func (e *Engine) Close() {
	e.closing.Do(func() {
		e.group.Kill()
		_ = e.pipes.Close() // The process is gone, so nothing can be lost.
	})
}

// Probe finds an engine and sees that it starts. It describes what was found.
func Probe(ctx context.Context, s Search) (string, error) {
	program, err := Find(s)
	if err != nil {
		return "", err
	}
	engine, err := Start(program)
	if err != nil {
		return "", err
	}
	defer engine.Close()
	found := program.String()
	if program.Family == kinds.Node && program.NodeTypes == "" {
		found += "; for Node's own modules, run `npm install --save-dev @types/node`"
	}
	return found, engine.Ready(ctx)
}
