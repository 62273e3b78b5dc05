package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/grammar/format"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/project"
)

// fragments are what edits insert: the characters that YAML and positions trip over.
var fragments = []string{
	"", "", " ", "\n", "\r\n", "\n  ", "\t", ":", ": ", "- ", ",", "[", "]", "{", "}", `"`, "'",
	"#", "|", `\`, "&a ", "*a", "<<: ", "!b64 ", "? ", "---\n",
	"😀", "é", "\u2028", "\ufeff", "\x01", "(", ".", "no", "kind: ", "rows:", "columns: [id]", "capture: x", "invariant x:\n", "table y:\n",
}

// specsFrom returns the specs of some marker tests.
func specsFrom(t testing.TB, names ...string) (specs []string) {
	for _, name := range names {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		specs = append(specs, extractMarkers(t, name, string(archive.Files[0].Data), new([]marker)))
	}
	return specs
}

// boundary moves an offset back to where a cursor can be.
func boundary(text string, at int) int {
	at = min(at, len(text))
	for at > 0 && at < len(text) && (!utf8.RuneStart(text[at]) || text[at-1:at+1] == "\r\n") {
		at--
	}
	return at
}

// probe asks what an editor asks as the cursor moves, and checks that the
// answers name real places.
func (e *editor) probe(at int) {
	if proposals := e.complete(specA, at); len(proposals) > 0 {
		if r := proposals[0].TextEdit.Range; e.offset(e.text(specA), r.Start) > at ||
			e.offset(e.text(specA), r.End) < at || r.Start.Line != r.End.Line {
			e.t.Fatalf("%q replaces %v, away from offset %d of %q", proposals[0].Label, r, at, e.text(specA))
		}
	}
	e.hover(specA, at)
}

// survey asks everything else.
func (e *editor) survey(at int) {
	for _, dump := range dumps {
		dump(e, specA)
	}
	e.actions(specA, at)
	params := e.at(specA, at)
	for _, method := range []string{"definition", "references", "documentHighlight"} {
		e.call("textDocument/"+method, params, nil)
	}
	params["newName"] = "other"
	for _, method := range []string{"prepareRename", "rename"} {
		err := e.try("textDocument/"+method, params, nil)
		refusal, isAnswer := errors.AsType[*jsonrpc2.Error](err)
		if err != nil && (!isAnswer || refusal.Code != jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed)) {
			e.t.Errorf("%s: %v", method, err)
		}
	}
	file := source.New(specA, []byte(e.text(specA)))
	if want, err := format.Source(file); err == nil && e.formatted(specA) != string(file.Encode(want)) {
		e.t.Errorf("the edits that format %q give %q, not %q", e.text(specA), e.formatted(specA), want)
	}
}

// placed describes the server's diagnostics as `zsdl check` counts: from 1, in
// characters, and with no byte order mark.
func (e *editor) placed() (lines []string) {
	text := e.text(specA)
	file := source.New(specA, []byte(text))
	for _, d := range e.diagnostics(specA) {
		mark := len(text) - len(file.Text)
		start, end := file.Position(e.offset(text, d.Range.Start)-mark), file.Position(e.offset(text, d.Range.End)-mark)
		lines = append(lines, fmt.Sprint(start, end, []string{1: "error", 2: "warning", 4: "hint"}[d.Severity], d.Code, d.Message))
	}
	return lines
}

// testTyping types specs in key by key, then makes random edits.
func testTyping(t *testing.T, zsdl string) {
	t.Parallel()
	for seed, text := range specsFrom(t, "structure", "running", "hover", "diagnostics") {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			e := start(t, setup{utf8: seed%2 == 1})
			e.open(specA, "")
			for at, key := range text {
				if e.edit(specA, at, at, string(key)); random.IntN(4) == 0 {
					e.probe(len(e.text(specA)))
				}
			}
			for round := range 120 {
				text := e.text(specA)
				start := boundary(text, random.IntN(len(text)+1))
				e.edit(specA, start, boundary(text, start+random.IntN(3)*random.IntN(4)), fragments[random.IntN(len(fragments))])
				if e.probe(boundary(e.text(specA), start+1)); round%30 == 29 || round < 3 {
					e.survey(start)
					same(t, checked(e, zsdl), e.placed())
				}
			}
		})
	}
}

// checked saves the spec and returns what `zsdl check` says of it.
func checked(e *editor, zsdl string) (lines []string) {
	e.write(specA, e.text(specA))
	out, _ := exec.Command(zsdl, "check", "--format", "json", e.path(specA)).Output()
	var found []struct {
		Line, Column            int
		EndLine                 int `json:"end_line"`
		EndColumn               int `json:"end_column"`
		Severity, Code, Message string
	}
	e.must(json.Unmarshal(out, &found))
	for _, d := range found {
		lines = append(lines, fmt.Sprint(source.Position{Line: d.Line, Column: d.Column},
			source.Position{Line: d.EndLine, Column: d.EndColumn}, d.Severity, d.Code, d.Message))
	}
	return lines
}

// FuzzEdits makes edits through the connection, four bytes of script each, and
// asks for every feature. The server must end up with the editor's text.
func FuzzEdits(f *testing.F) {
	// A block at a time keeps the inputs small, and so the fuzzer fast.
	for i, block := range strings.Split(strings.Join(specsFrom(f, "structure", "references", "completion_tables", "hover"), "\n"), "\n\n") {
		f.Add(block+"\n", []byte{0, byte(40 * i), 2, byte(7 * i), 1, 9, 0, 26}, i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, script []byte, utf8Positions bool) {
		// The editor here ends lines at "\n" alone, and a spec could name any file.
		if !utf8.ValidString(text) || strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") ||
			strings.ContainsAny(text, "/\x00") || len(text) > 4000 {
			t.Skip()
		}
		e := start(t, setup{utf8: utf8Positions})
		e.open(specA, text)
		at := 0
		for step := range slices.Chunk(script[:min(len(script), 32)/4*4], 4) {
			text := e.text(specA)
			at = boundary(text, (int(step[0])<<8|int(step[1]))%(len(text)+1))
			e.edit(specA, at, boundary(text, at+int(step[2]%16)), fragments[int(step[3])%len(fragments)])
			e.probe(at)
		}
		e.survey(at)

		var want []string
		file := source.New(e.path(specA), []byte(e.text(specA)))
		for _, d := range checker.Check(file, checker.Options{ReadFile: project.Stamps{}.Read}).Diagnostics {
			want = append(want, fmt.Sprint(file.Position(d.Span.Start), file.Position(d.Span.End), string(d.Severity), d.Code, d.Message))
		}
		same(t, want, e.placed())
	})
}
