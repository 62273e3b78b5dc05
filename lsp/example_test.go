package lsp_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/lsp"
)

func ExampleServe() {
	const request = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}`
	var replies bytes.Buffer
	// An editor gives os.Stdin and os.Stdout. Serve returns when its input ends.
	_ = lsp.Serve(context.Background(), strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(request), request)),
		&replies, lsp.Options{})
	fmt.Println(strings.Contains(replies.String(), "hoverProvider"))
	// Output: true
}
