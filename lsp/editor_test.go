package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

type object = lspclient.Object

// The protocol's shapes are declared anew, and positions counted anew, so that
// the tests share no mistake with the server.
type (
	point struct {
		Line      int `json:"line"`
		Character int `json:"character"`
	}
	extent struct {
		Start point `json:"start"`
		End   point `json:"end"`
	}
	place struct {
		URI   string
		Range extent
	}
	textEdit struct {
		Range   extent
		NewText string
	}
	workspaceEdit struct{ Changes map[string][]textEdit }
	finding       struct {
		Range                 extent
		Severity              int
		Code, Source, Message string
		RelatedInformation    []struct{ Location place }
	}
	published struct {
		URI         string
		Version     *int
		Diagnostics []finding
	}
	clientCommand struct {
		Title     string   `json:"title"`
		Command   string   `json:"command"`
		Arguments []object `json:"arguments"`
	}
	codeLens struct {
		Range   extent
		Command clientCommand
	}
	codeAction struct {
		Title, Kind string
		Edit        workspaceEdit
		Command     clientCommand
	}
	proposal struct {
		Label, FilterText string
		Documentation     struct{ Value string }
		InsertTextFormat  int
		TextEdit          textEdit
	}
	runSummary struct {
		Passed, Failed, Skipped int
		Message                 string
		Problems                []struct{ URI, Message string }
	}
)

const (
	patience = time.Minute
	// workspace is the workspace folder, whose name must be escaped in a URI.
	workspace = "my spëcs"
)

// editor drives a server over a real connection.
type editor struct {
	*lspclient.Client
	t        testing.TB
	ctx      context.Context
	root     string
	utf8     bool
	buffers  map[string]*buffer
	settings atomic.Value
	// toServer is the connection's raw end; served gets what Serve returns.
	toServer io.WriteCloser
	served   chan error
}

type buffer struct {
	text    string
	version int
}

type setup struct {
	files   map[string]string
	options object
	utf8    bool
	// plain makes a client with no capabilities at all.
	plain bool
	// capabilities replace the client's usual ones.
	capabilities object
	// prepare may change the server before it starts.
	prepare func(*server)
}

// connect starts a server and says nothing to it.
func connect(t testing.TB, with setup) *editor {
	files := map[string]string{workspace + "/.keep": ""}
	for name, text := range with.files {
		files[workspace+"/"+name] = text
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	e := &editor{
		t: t, ctx: ctx, root: filepath.Join(testenv.WriteFiles(t, files), workspace), utf8: with.utf8,
		buffers: map[string]*buffer{}, toServer: toServer, served: make(chan error, 1),
	}
	e.Client = lspclient.New(fromServer, toServer, func(string) any { return e.settings.Load() })
	s := newServer(Options{Version: "test"})
	s.engines.patience = patience
	if with.prepare != nil {
		with.prepare(s)
	}
	go func() {
		e.served <- s.serve(ctx, serverIn, serverOut)
		close(e.served)
		_, _ = serverOut.Close(), serverIn.Close()
	}()
	t.Cleanup(func() {
		_ = toServer.Close()
		<-e.served
		cancel()
		if logged := e.said("window/logMessage"); with.prepare == nil && strings.Contains(logged, "panic:") {
			t.Errorf("the server panicked: %s", logged)
		}
	})
	return e
}

func start(t testing.TB, with setup) *editor {
	e := connect(t, with)
	capabilities := object{
		"window":    object{"workDoneProgress": true},
		"workspace": object{"configuration": true, "codeLens": object{"refreshSupport": true}},
		"textDocument": object{
			"completion":     object{"completionItem": object{"snippetSupport": true, "documentationFormat": []string{"markdown"}}},
			"hover":          object{"contentFormat": []string{"markdown"}},
			"codeAction":     object{"codeActionLiteralSupport": object{}},
			"rename":         object{"prepareSupport": true},
			"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
		},
	}
	if with.plain {
		capabilities = object{}
	}
	if with.capabilities != nil {
		capabilities = with.capabilities
	}
	if with.utf8 {
		capabilities["general"] = object{"positionEncodings": []string{"utf-8", "utf-16"}}
	}
	e.call("initialize", object{"rootUri": e.uri("."), "capabilities": capabilities,
		"initializationOptions": typedOptions(t, with.options)}, nil)
	e.notify("initialized", object{})
	return e
}

func (e *editor) path(name string) string { return filepath.Join(e.root, name) }

// uri takes a file's name in the workspace, or a URI.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return (&url.URL{Scheme: "file", Path: e.path(name)}).String()
}

func (e *editor) nameOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		return strings.TrimPrefix(parsed.Path, e.root+"/")
	}
	return address
}

func (e *editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) try(method string, params, result any) error {
	var raw json.RawMessage
	if _, err := e.Call(e.ctx, method, params, &raw); err != nil || result == nil || raw == nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (e *editor) call(method string, params, result any) {
	e.t.Helper()
	if err := e.try(method, params, result); err != nil {
		e.t.Fatalf("%s: %v", method, err)
	}
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	e.must(e.Notify(e.ctx, method, params))
}

func (e *editor) write(name, text string) { e.must(os.WriteFile(e.path(name), []byte(text), 0o644)) }

// text returns a file as the editor has it.
func (e *editor) text(name string) string {
	if open := e.buffers[name]; open != nil {
		return open.text
	}
	data, err := os.ReadFile(e.path(name))
	e.must(err)
	return strings.TrimPrefix(string(data), "\ufeff")
}

func (e *editor) open(name, text string) {
	e.buffers[name] = &buffer{text: text, version: 1}
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(name), "languageId": "zsdl", "version": 1, "text": text}})
}

func (e *editor) close(name string) {
	delete(e.buffers, name)
	e.notify("textDocument/didClose", e.about(name))
}

// edit replaces the bytes from start to end.
func (e *editor) edit(name string, start, end int, text string) {
	open := e.buffers[name]
	change := object{"range": extent{e.point(open.text, start), e.point(open.text, end)}, "text": text}
	open.text, open.version = open.text[:start]+text+open.text[end:], open.version+1
	e.notify("textDocument/didChange",
		object{"textDocument": object{"uri": e.uri(name), "version": open.version}, "contentChanges": []object{change}})
}

func (e *editor) replace(name, old, text string) {
	e.t.Helper()
	at := e.find(name, old)
	e.edit(name, at, at+len(old), text)
}

// find returns where text first is in a file, or where the "|" in it is.
func (e *editor) find(name, text string) int {
	e.t.Helper()
	at := strings.Index(e.text(name), strings.Replace(text, "|", "", 1))
	if at < 0 {
		e.t.Fatalf("%s has no %q", name, text)
	}
	return at + max(strings.Index(text, "|"), 0)
}

func (e *editor) about(name string) object { return object{"textDocument": object{"uri": e.uri(name)}} }

func (e *editor) at(name string, offset int) object {
	params := e.about(name)
	params["position"] = e.point(e.text(name), offset)
	return params
}

func (e *editor) point(text string, offset int) point {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if e.utf8 {
		return point{strings.Count(before, "\n"), len(line)}
	}
	return point{strings.Count(before, "\n"), len(utf16.Encode([]rune(line)))}
}

// offset fails for a position that is not between two characters of a line.
func (e *editor) offset(text string, at point) int {
	rest, found := text, true
	for range at.Line {
		_, rest, found = strings.Cut(rest, "\n")
	}
	line, _, _ := strings.Cut(rest, "\n")
	column := 0
	for i, r := range strings.TrimRight(line, "\r") + "\n" {
		if found && column == at.Character {
			return len(text) - len(rest) + i
		}
		if e.utf8 {
			column += utf8.RuneLen(r)
		} else {
			column += utf16.RuneLen(r)
		}
	}
	e.t.Fatalf("%+v is no place in %q", at, text)
	return 0
}

func (e *editor) slice(text string, r extent) string {
	e.t.Helper()
	return text[e.offset(text, r.Start):e.offset(text, r.End)]
}

// shown describes a place by its line and its text.
func (e *editor) shown(at place) string {
	name := e.nameOf(at.URI)
	text, _, _ := strings.Cut(strings.ReplaceAll(e.slice(e.text(name), at.Range), "\r", ""), "\n")
	return fmt.Sprintf("%s:%d %s", name, at.Range.Start.Line+1, text)
}

func (e *editor) applied(text string, edits []textEdit) string {
	e.t.Helper()
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b textEdit) int {
		return cmp.Or(a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Character-b.Range.Start.Character)
	})
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		out.WriteString(text[done:e.offset(text, edit.Range.Start)] + edit.NewText)
		done = e.offset(text, edit.Range.End)
	}
	return out.String() + text[done:]
}

// all decodes the parameters of each message of a method.
func all[T any](messages []lspclient.Message, method string) []T {
	var found []T
	for _, message := range messages {
		if params := new(T); message.Method == method && json.Unmarshal(message.Params, params) == nil {
			found = append(found, *params)
		}
	}
	return found
}

// said joins the texts of the messages that were logged or shown.
func (e *editor) said(method string) string {
	var lines []string
	for _, params := range all[struct{ Message string }](e.Received(), method) {
		lines = append(lines, params.Message)
	}
	return strings.Join(lines, "\n")
}

// diagnosticsWhen waits until the latest diagnostics of a file's latest version
// are as wanted.
func (e *editor) diagnosticsWhen(name string, wanted func([]finding) bool) []finding {
	e.t.Helper()
	var latest published
	err := e.Await(e.ctx, func(messages []lspclient.Message) bool {
		for i := len(messages) - 1; i >= 0; i-- {
			if found := all[published](messages[i:i+1], "textDocument/publishDiagnostics"); len(found) == 1 &&
				e.nameOf(found[0].URI) == e.nameOf(name) {
				latest = found[0]
				open := e.buffers[name]
				return (open == nil || latest.Version != nil && *latest.Version == open.version) && wanted(latest.Diagnostics)
			}
		}
		return false
	})
	if err != nil {
		e.t.Fatalf("waiting for the diagnostics of %s: %v; the latest are %+v", name, err, latest)
	}
	return latest.Diagnostics
}

func (e *editor) diagnostics(name string) []finding {
	e.t.Helper()
	return e.diagnosticsWhen(name, func([]finding) bool { return true })
}

func none(found []finding) bool { return len(found) == 0 }

func some(found []finding) bool { return len(found) > 0 }

func (e *editor) complete(name string, offset int) []proposal {
	e.t.Helper()
	for {
		// Only an answer that took long can be incomplete for want of a library.
		asked := time.Now()
		var list struct {
			IsIncomplete bool
			Items        []proposal
		}
		if e.call("textDocument/completion", e.at(name, offset), &list); !list.IsIncomplete || time.Since(asked) < libraryPatience {
			return list.Items
		}
	}
}

func (e *editor) hover(name string, offset int) string {
	e.t.Helper()
	var hover struct {
		Contents struct{ Value string }
		Range    extent
	}
	e.call("textDocument/hover", e.at(name, offset), &hover)
	e.slice(e.text(name), hover.Range)
	return hover.Contents.Value
}

func (e *editor) actions(name string, offset int, only ...string) (actions []codeAction) {
	e.t.Helper()
	params, at := e.about(name), e.point(e.text(name), offset)
	params["range"], params["context"] = extent{at, at}, object{"diagnostics": []object{}, "only": only}
	e.call("textDocument/codeAction", params, &actions)
	return actions
}

func (e *editor) lenses(name string) (lenses []codeLens) {
	e.t.Helper()
	e.call("textDocument/codeLens", e.about(name), &lenses)
	return lenses
}

// lensAt returns the lens on the line of some text.
func (e *editor) lensAt(name, text string) clientCommand {
	e.t.Helper()
	line := e.point(e.text(name), e.find(name, text)).Line
	for _, lens := range e.lenses(name) {
		if lens.Range.Start.Line == line {
			return lens.Command
		}
	}
	e.t.Fatalf("there is no lens at %q", text)
	return clientCommand{}
}

func (e *editor) click(command clientCommand) (ended runSummary) {
	e.t.Helper()
	e.call("workspace/executeCommand", command, &ended)
	return ended
}

func running(chosen object) clientCommand {
	return clientCommand{Command: "zsdl.run", Arguments: []object{chosen}}
}

func labels(proposals []proposal) []string {
	var found []string
	for _, p := range proposals {
		found = append(found, p.Label)
	}
	return found
}

// header starts a valid spec named "a".
func header(backend string) string {
	return "spec: a\nversion: \">=0\"\nbackend: " + backend + "\nprovenance: {derived_from: [the manual], not_derived_from: [the source]}\n"
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); negated && strings.Contains(text, unwanted) {
			t.Errorf("%q is in:\n%s", unwanted, text)
		} else if !negated && !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
