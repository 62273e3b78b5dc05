package lsp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

func codeOf(err error) jsonrpc2.Code {
	if wire, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return wire.Code
	}
	return 0
}

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if codeOf(err) != code {
		t.Errorf("got the error %v (%d), want the code %d", err, codeOf(err), code)
	}
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

// readFrame fails on anything but a header and its body.
func readFrame(in *bufio.Reader) (string, error) {
	header, err := in.ReadString('\n')
	if err != nil && header == "" {
		return "", err
	}
	var size int
	if _, err := fmt.Sscanf(header, "Content-Length: %d\r\n", &size); err != nil {
		return "", fmt.Errorf("%q is no header", header)
	}
	body := make([]byte, len("\r\n")+size)
	if _, err := io.ReadFull(in, body); err != nil || !bytes.HasPrefix(body, []byte("\r\n")) || !json.Valid(body) {
		return "", fmt.Errorf("%q is no message", body)
	}
	return string(body[len("\r\n"):]), nil
}

// exchange serves the messages, then `shutdown` and `exit`, and returns all that
// the server wrote.
func exchange(t *testing.T, messages ...string) string {
	var in, out bytes.Buffer
	for _, message := range append(messages, `{"jsonrpc":"2.0","id":"last","method":"shutdown"}`) {
		in.WriteString(frame(message))
	}
	in.WriteString(frame(`{"jsonrpc":"2.0","method":"exit"}`))
	if err := Serve(t.Context(), &in, &out, Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const hello = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"capabilities":{}}}`

func TestLifecycle(t *testing.T) {
	t.Parallel()
	e := connect(t, setup{})
	wantCode(t, e.try("textDocument/hover", object{}, nil), jsonrpc2.ServerNotInitialized)
	wantCode(t, e.try("initialize", object{"initializationOptions": object{"trusted": "no"}}, nil), jsonrpc2.InvalidParams)

	var greeted struct {
		Capabilities struct{ PositionEncoding string }
		ServerInfo   struct{ Name, Version string }
	}
	// Lua cannot tell an empty object from an empty list.
	e.call("initialize", object{"rootUri": nil, "capabilities": object{"workspace": []int{}}, "initializationOptions": []int{}}, &greeted)
	same(t, []string{"utf-16", "zsdl", "test"},
		[]string{greeted.Capabilities.PositionEncoding, greeted.ServerInfo.Name, greeted.ServerInfo.Version})
	wantCode(t, e.try("initialize", object{}, nil), jsonrpc2.InvalidRequest)

	e.call("shutdown", nil, nil)
	wantCode(t, e.try("textDocument/hover", object{}, nil), jsonrpc2.InvalidRequest)
	e.notify("exit", nil)
	e.must(<-e.served)
}

func TestExitWithoutShutdownIsAnError(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.notify("exit", nil)
	contains(t, fmt.Sprint(<-e.served), "no `shutdown`")
}

func TestServeEndsWithItsContext(t *testing.T) {
	t.Parallel()
	silent, _ := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Serve(ctx, silent, io.Discard, Options{}); err != nil {
		t.Error(err)
	}
}

func TestInputThatIsNotTheProtocolIsNamed(t *testing.T) {
	t.Parallel()
	contains(t, fmt.Sprint(Serve(t.Context(), strings.NewReader("hello\r\n\r\n"), io.Discard, Options{})), "cannot read from the client")
}

func TestBadMessagesDoNotEndTheSession(t *testing.T) {
	t.Parallel()
	out := exchange(t, hello,
		`{"jsonrpc":"2.0","id":1,"method":"unheard/of"}`,
		`{"jsonrpc":"2.0","method":"unheard/of","params":[1]}`,
		`{"jsonrpc":"2.0","id":2,"method":"textDocument/hover","params":{"position":"here"}}`,
		`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":7}`,
		`{"jsonrpc":"2.0","method":"textDocument/didChange",`+
			`"params":{"textDocument":{"uri":"file:///closed.zsdl","version":2},"contentChanges":[]}}`,
		`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":99}}`,
		`{"jsonrpc":"2.0","id":3,`,
		`[]`,
	)
	contains(t, out, `"id":1,"error":{"code":-32601`, `"id":2,"error":{"code":-32602`,
		`"id":null,"error":{"code":-32700`, "is not open", `"id":"last","result":null`)
}

func TestAPanicDoesNotEndTheSession(t *testing.T) {
	t.Parallel()
	e := start(t, setup{prepare: func(s *server) {
		s.routes["test/query"] = query(func(*request, *ignored) (any, error) { panic("in a query") })
		s.routes["test/notice"] = notice(func(s *server, _ *ignored) error {
			s.spawn(func() { panic("in the background") })
			s.update(func(*snapshot) { panic("in an update") })
			return nil
		})
	}})
	wantCode(t, e.try("test/query", object{}, nil), jsonrpc2.InternalError)
	e.notify("test/notice", object{})
	e.must(e.Await(e.ctx, func([]lspclient.Message) bool { return strings.Count(e.said("window/logMessage"), "panic: in") == 3 }))

	e.open("a.zspec.zsdl", "spec: [")
	e.diagnosticsWhen("a.zspec.zsdl", some)
}

func TestNothingIsNullAndNotAnEmptyObject(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open("a.zspec.zsdl", header("python_module(math)"))
	blank, closed := e.at("a.zspec.zsdl", len(e.text("a.zspec.zsdl"))), e.about("closed.zsdl")
	for method, params := range map[string]object{
		"textDocument/hover": blank, "textDocument/definition": blank, "textDocument/references": blank, "textDocument/prepareRename": blank,
		"textDocument/completion": closed, "textDocument/semanticTokens/full": closed, "textDocument/documentSymbol": closed,
		"workspace/executeCommand": {"command": "zsdl.cancel"},
	} {
		var raw json.RawMessage
		if _, err := e.Call(e.ctx, method, params, &raw); err != nil || string(raw) != "null" {
			t.Errorf("%s gave %s, %v", method, raw, err)
		}
	}
	contains(t, exchange(t, hello), `{"jsonrpc":"2.0","id":"last","result":null}`)
}

// TestWithTheBinary builds it once for the tests that need it.
func TestWithTheBinary(t *testing.T) {
	t.Parallel()
	zsdl := filepath.Join(testenv.Binaries(t), "zsdl")
	t.Run("only protocol is on stdout", func(t *testing.T) { testOnlyProtocolIsOnStdout(t, zsdl) })
	t.Run("typing ends with the diagnostics of zsdl check", func(t *testing.T) { testTyping(t, zsdl) })
}

func testOnlyProtocolIsOnStdout(t *testing.T, zsdl string) {
	t.Parallel()
	dir := testenv.WriteFiles(t, map[string]string{
		"noisy.py":     "import os\nprint('importing')\ndef f():\n    os.write(1, b'calling\\n')\n    return os.read(0, 1)\n",
		"a.zspec.zsdl": header("python_module(noisy)") + "invariant f: {call: f(), eq: !ascii ''}\n",
		"c.zspec.zsdl": header("ctypes(c)") +
			"invariant puts: {kind: call_ge, function: puts, args: [loud], arg_types: [c_char_p], expected_min: 0}\n",
	})
	cmd := exec.CommandContext(t.Context(), zsdl, "lsp", "--stdio")
	in, _ := cmd.StdinPipe()
	pipe, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(in, frame(hello), frame(fmt.Sprintf(
		`{"jsonrpc":"2.0","id":1,"method":"zsdl/run",`+
			`"params":{"selections":[{"uri":"file://%s/a.zspec.zsdl"},{"uri":"file://%[1]s/c.zspec.zsdl"}]}}`, dir)))
	for out := bufio.NewReader(pipe); ; {
		message, err := readFrame(out)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(message, `"id":1,`) {
			contains(t, message, "2 passed, 0 failed")
			fmt.Fprint(in, frame(`{"jsonrpc":"2.0","id":2,"method":"shutdown"}`), frame(`{"jsonrpc":"2.0","method":"exit"}`))
		}
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
