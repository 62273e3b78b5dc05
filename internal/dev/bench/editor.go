package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
)

func init() { benchmarks["editor"] = libraryInTheEditor }

// libraryInTheEditor measures the server with introspection on, against itself.
func libraryInTheEditor(b *bench) error {
	server, introspecting := []string{b.binary("zsdl"), "lsp"}, object{"introspection": true}
	first := func(options object) side {
		return func() (sample, error) { return firstDiagnostics(server, b.scratch, options) }
	}
	starts, err := inTurns(9, first(introspecting), first(nil))
	if err != nil {
		return err
	}
	printRow("start to first diagnostics, introspecting", "%s", rounded(starts[0].wall))
	printPeer("with no introspection", starts[1].wall, starts[0].wall)

	s, err := openSpec(server, b.scratch, longTableRows, introspecting)
	if err != nil {
		return err
	}
	defer s.stop()
	// A request does not wait long for a library that is still loading.
	for range 10 {
		if _, err := s.completeFunction(); err == nil {
			break
		}
	}
	costs, err := inTurns(tableEdits, s.completeFunction, s.edits())
	if err != nil {
		return err
	}
	printRow(fmt.Sprintf("a warm completion from the library, %d rows", longTableRows), "%s", rounded(costs[0].wall))
	printPeer("an edit to its diagnostics", costs[1].wall, costs[0].wall)
	return wholeWorkspace(b, server)
}

// completeFunction asks for the names that could stand after `function: `.
func (s *editorSession) completeFunction() (sample, error) {
	before, _, _ := bytes.Cut(tableOfRows(1), []byte("function: "))
	at := object{"line": bytes.Count(before, []byte("\n")), "character": len("  function: f")}
	var list struct {
		Items []object `json:"items"`
	}
	start := time.Now()
	_, err := s.Call(context.Background(), "textDocument/completion", object{"textDocument": object{"uri": s.uri}, "position": at}, &list)
	wall := time.Since(start)
	if err == nil && !slices.ContainsFunc(list.Items, func(item object) bool { return item["label"] == "factorial" }) {
		err = errors.New("the library's names were not proposed")
	}
	return sample{wall: wall}, err
}

// wholeWorkspace waits for the diagnostics of the real specs, none of which is open.
func wholeWorkspace(b *bench, server []string) error {
	specs, err := b.corpus("specs")
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	start := time.Now()
	s, err := startServer(server, uri.File(specs), object{"introspection": true})
	if err != nil {
		return err
	}
	err = s.Await(ctx, func(messages []lspclient.Message) bool {
		return slices.ContainsFunc(messages, func(m lspclient.Message) bool { return m.Method == "textDocument/publishDiagnostics" })
	})
	wall := time.Since(start)
	printRow("start to the diagnostics of every real spec", "%-10s %s", rounded(wall), megabytes(s.stop()))
	return err
}
