package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
)

func init() { benchmarks["lsp"] = languageServers }

const (
	longTableRows = 5000
	tableEdits    = 21
)

// languageServers compares `zsdl lsp` with yaml-language-server. Memory is the
// peak resident size at the end of each measurement.
func languageServers(b *bench) error {
	ours := []string{b.binary("zsdl"), "lsp"}
	peer := []string{"node", filepath.Join(b.root, "node_modules/yaml-language-server/bin/yaml-language-server"), "--stdio"}
	for _, job := range []struct {
		label   string
		runs    int
		measure func(command []string, dir string, options object) (sample, error)
	}{
		{"start to first diagnostics, 20 rows", 9, firstDiagnostics},
		{fmt.Sprintf("an edit to its diagnostics, %d rows", longTableRows), 1, editLongTable},
	} {
		var costs []sample
		for _, command := range [][]string{ours, peer} {
			cost, err := median(job.runs, func() (sample, error) { return job.measure(command, b.scratch, nil) })
			if err != nil {
				return fmt.Errorf("%s: %w", filepath.Base(command[1]), err)
			}
			costs = append(costs, cost)
		}
		printRow("zsdl lsp, "+job.label, "%-10s %s", rounded(costs[0].wall), megabytes(costs[0].memory))
		printPeer("yaml-language-server", costs[1].wall, costs[0].wall)
		printRow("its memory", "%-10s zsdl takes %.0f%% of that", megabytes(costs[1].memory),
			100*float64(costs[0].memory)/float64(costs[1].memory))
	}
	return nil
}

func firstDiagnostics(command []string, dir string, options object) (sample, error) {
	start := time.Now()
	s, err := openSpec(command, dir, 20, options)
	wall := time.Since(start)
	if err != nil {
		return sample{}, err
	}
	return sample{wall: wall, memory: s.stop()}, nil
}

// editLongTable returns the median wait for the verdict on an edit.
func editLongTable(command []string, dir string, options object) (sample, error) {
	s, err := openSpec(command, dir, longTableRows, options)
	if err != nil {
		return sample{}, err
	}
	cost, err := median(tableEdits, s.edits())
	cost.memory = s.stop()
	return cost, err
}

// edits makes and mends a mistake that both servers see, in the middle row of a long table.
func (s *editorSession) edits() side {
	const mistake = ", {notes: a, notes: b}"
	line := s.lines - longTableRows/2
	column := len(bytes.Split(tableOfRows(longTableRows), []byte("\n"))[line]) - len("]")
	version := 1
	return func() (sample, error) {
		version++
		text, end := mistake, column
		if version%2 == 1 {
			text, end = "", column+len(mistake)
		}
		span := object{"start": object{"line": line, "character": column}, "end": object{"line": line, "character": end}}
		start := time.Now()
		err := s.diagnose("textDocument/didChange", text != "", object{
			"textDocument": object{"uri": s.uri, "version": version}, "contentChanges": []object{{"range": span, "text": text}},
		})
		return sample{wall: time.Since(start)}, err
	}
}

type object = lspclient.Object

// editorSession is a language server with one spec open.
type editorSession struct {
	*lspclient.Client
	cmd   *exec.Cmd
	uri   uri.URI
	lines int
}

// openSpec starts a server and waits for the diagnostics of a table of rows.
func openSpec(command []string, dir string, rows int, options object) (*editorSession, error) {
	s, err := startServer(command, uri.File(dir), options)
	if err != nil {
		return nil, err
	}
	text := tableOfRows(rows)
	s.uri, s.lines = uri.File(filepath.Join(dir, "rows.zspec.zsdl")), bytes.Count(text, []byte("\n"))
	err = s.diagnose("textDocument/didOpen", false,
		object{"textDocument": object{"uri": s.uri, "languageId": "yaml", "version": 1, "text": string(text)}})
	if err != nil {
		s.stop()
	}
	return s, err
}

func startServer(command []string, root uri.URI, options object) (*editorSession, error) {
	s := &editorSession{cmd: exec.Command(command[0], command[1:]...)}
	in, _ := s.cmd.StdinPipe()
	out, _ := s.cmd.StdoutPipe()
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	s.Client = lspclient.New(out, in, func(section string) any {
		if section == "yaml" {
			return object{"validate": true, "schemaStore": object{"enable": false}}
		}
		return object{}
	})

	ctx := context.Background()
	_, err := s.Call(ctx, "initialize",
		object{"rootUri": root, "initializationOptions": options, "capabilities": object{"workspace": object{"configuration": true}}}, nil)
	if err == nil {
		err = s.Notify(ctx, "initialized", object{})
	}
	if err != nil {
		s.stop()
	}
	return s, err
}

// diagnose sends a notification and waits for diagnostics that have an error, or none.
func (s *editorSession) diagnose(method string, wantError bool, params object) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	before := len(s.Received())
	if err := s.Notify(ctx, method, params); err != nil {
		return err
	}
	type diagnostic struct{ Severity int }
	return s.Await(ctx, func(messages []lspclient.Message) bool {
		return slices.ContainsFunc(messages[before:], func(m lspclient.Message) bool {
			var published struct{ Diagnostics []diagnostic }
			return m.Method == "textDocument/publishDiagnostics" && json.Unmarshal(m.Params, &published) == nil &&
				slices.Contains(published.Diagnostics, diagnostic{Severity: 1}) == wantError
		})
	})
}

// stop ends the server and returns its peak memory. Linux is asked while it
// lives, since the figure for an ended process is at least its parent's size.
func (s *editorSession) stop() int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
	var kibibytes int64
	_, figure, _ := bytes.Cut(status, []byte("VmHWM:"))
	if _, err := fmt.Sscan(string(figure), &kibibytes); err != nil {
		return peakMemory(s.cmd.ProcessState)
	}
	return kibibytes * 1024
}
