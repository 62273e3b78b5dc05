package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/uri"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

func init() { benchmarks["types"] = typesInTheEditor }

const (
	// beforeTypes is the last release whose server asked no engine.
	beforeTypes = "5f44b34"
	// The engines' own compilers take some rounds to settle.
	warmUpRounds, typedRounds = 100, 201
)

// typedCase is one completion, written as steps and in the engine's language. Each text ends at the cursor, and takes a number.
type typedCase struct {
	family                            kinds.Family
	backend, steps, file, code, wants string
}

var typedCases = []typedCase{
	{kinds.Python, "python_module(sqlite3)", "db = connect(\"%d\")\n    db.execute(\"\").",
		"alone.py", "import sqlite3\ndb = sqlite3.connect(\"%d\")\ndb.execute(\"\").", "fetchall"},
	{kinds.Node, "node(crypto)", "h = createHash(\"%d\")\n    h.update(\"\").",
		"alone.ts", "import * as crypto from \"crypto\";\nconst h = crypto.createHash(\"%d\");\nh.update(\"\").", "digest"},
}

// typesInTheEditor compares a completion with the engine's own, and an edit's diagnostics with a release that had no engines.
func typesInTheEditor(b *bench) error {
	bundle := typeengine.Bundle{Folder: filepath.Join(b.root, "editors", "engines", "node_modules")}
	options := object{"introspection": true, "bundledEngines": bundle}
	earlier, err := b.build(beforeTypes)
	if err != nil {
		return err
	}
	for _, c := range typedCases {
		if err := c.measure(b, bundle, options); err != nil {
			return err
		}
	}
	var edits []side
	for _, bin := range []string{b.bin, earlier} {
		server := []string{filepath.Join(bin, "zsdl"), "lsp"}
		table, err := openSpec(server, b.scratch, longTableRows, options)
		if err != nil {
			return err
		}
		defer table.stop()
		steps, err := startServer(server, uri.File(b.scratch), options)
		if err != nil {
			return err
		}
		defer steps.stop()
		edits = append(edits, table.edits(), steps.stepsEdits(b.scratch))
	}
	costs, err := inTurns(101, edits...)
	if err != nil {
		return err
	}
	for i, label := range []string{fmt.Sprintf("an edit to its diagnostics, %d rows", longTableRows), "the same, 50 invariants with steps"} {
		printRatio(label, costs[i].wall, costs[i+2].wall, beforeTypes)
	}
	return nil
}

func printRatio(label string, ours, theirs time.Duration, peer string) {
	printRow(label, "%-10s %.2f times the %s of %s", rounded(ours), ours.Seconds()/theirs.Seconds(), rounded(theirs), peer)
}

func specHeader(backend string) string {
	return "spec: typed\nversion: N/A\nbackend: " + backend + "\nprovenance: {derived_from: [a benchmark]}\n"
}

// measure changes the text before each completion, so that neither side can answer from memory.
func (c typedCase) measure(b *bench, bundle typeengine.Bundle, options object) error {
	program, err := typeengine.Find(typeengine.Search{Family: c.family, Dir: b.scratch, Bundled: bundle})
	if err != nil {
		return err
	}
	engine, err := typeengine.Start(program)
	if err != nil {
		return err
	}
	defer engine.Close()
	s, err := startServer([]string{b.binary("zsdl"), "lsp"}, uri.File(b.scratch), options)
	if err != nil {
		return err
	}
	defer s.stop()
	ctx, spec, code := context.Background(), uri.File(filepath.Join(b.scratch, "typed.zspec.zsdl")), c.code
	if program.NodeTypes != "" {
		code = fmt.Sprintf("/// <reference path=%q />\n", program.NodeTypes) + code
	}
	steps := specHeader(c.backend) + "invariant i:\n  steps: |\n    " + c.steps
	ours := c.completions(spec, steps, func(version int, text string, at, list any) error {
		if err := s.put(spec, version, text); err != nil {
			return err
		}
		_, err := s.Call(ctx, "textDocument/completion", at, list)
		return err
	})
	file := uri.File(filepath.Join(b.scratch, c.file))
	alone := c.completions(file, code, func(_ int, text string, at, list any) error {
		return engine.Ask(ctx, typeengine.Document{URI: file, Text: text}, "textDocument/completion", at, list)
	})
	for range warmUpRounds {
		_, _ = ours() // The first answers come before the engine is ready.
		_, _ = alone()
	}
	costs, err := inTurns(typedRounds, ours, alone)
	if err == nil {
		printRatio("an edit and a warm completion, "+c.backend, costs[0].wall, costs[1].wall, typeengine.Name(c.family)+" alone")
	}
	return err
}

func (c typedCase) completions(address uri.URI, template string, ask func(version int, text string, at, list any) error) side {
	version := 0
	return func() (sample, error) {
		version++
		text := fmt.Sprintf(template, version)
		position := object{"line": strings.Count(text, "\n"), "character": len(text) - strings.LastIndex(text, "\n") - 1}
		var list struct {
			Items []object `json:"items"`
		}
		start := time.Now()
		err := ask(version, text+"\n", object{"textDocument": object{"uri": address}, "position": position}, &list)
		wall := time.Since(start)
		if err == nil && !slices.ContainsFunc(list.Items, func(item object) bool { return item["label"] == c.wants }) {
			err = fmt.Errorf("%s was not proposed in %s", c.wants, address)
		}
		return sample{wall: wall}, err
	}
}

// wholeText returns the notification that gives a document a text. Its first version opens it.
func wholeText(address uri.URI, version int, text string) (method string, params object) {
	if version == 1 {
		return "textDocument/didOpen", object{"textDocument": object{"uri": address, "languageId": "zsdl", "version": version, "text": text}}
	}
	return "textDocument/didChange", object{"textDocument": object{"uri": address, "version": version},
		"contentChanges": []object{{"text": text}}}
}

func (s *editorSession) put(address uri.URI, version int, text string) error {
	method, params := wholeText(address, version, text)
	return s.Notify(context.Background(), method, params)
}

// stepsEdits makes and mends a mistake in a spec that an engine also checks.
func (s *editorSession) stepsEdits(dir string) side {
	var text strings.Builder
	text.WriteString(specHeader("python_module(re)"))
	for i := range 50 {
		fmt.Fprintf(&text, "invariant i%d:\n  steps: |\n    p = compile(\"a{%[1]d}\")\n    assert p.search(\"b\") is None\n", i)
	}
	version := 0
	return func() (sample, error) {
		version++
		mistake := strings.Repeat("  notes: a\n  notes: b\n", version%2)
		method, params := wholeText(uri.File(filepath.Join(dir, "typed.zspec.zsdl")), version, text.String()+mistake)
		start := time.Now()
		err := s.diagnose(method, mistake != "", params)
		return sample{wall: time.Since(start)}, err
	}
}
