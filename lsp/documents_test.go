package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	specA   = "a.zspec.zsdl"
	passing = "invariant floor:\n  call: floor(1.5)\n  eq: 1\n"
)

var mathHeader = header("python_module(math)")

func TestPositionsAfterEmoji(t *testing.T) {
	t.Parallel()
	for utf8, column := range map[bool]int{false: 40, true: 45} {
		e := start(t, setup{utf8: utf8})
		e.open(specA, mathHeader+"invariant i: {description: 😀é😀, kind: wrong}\n")
		if got, want := e.diagnostics(specA)[0].Range, (extent{point{4, column}, point{4, column + 5}}); got != want {
			t.Errorf("with UTF-8 %t: got %v, want %v", utf8, got, want)
		}
		e.replace(specA, "kind: wrong", "call: floor(1), eq: 1")
		e.diagnosticsWhen(specA, none)
	}
}

func TestAByteOrderMarkShiftsOnlyItsOwnLine(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, "\ufeff"+strings.Replace(mathHeader, "spec: a", "spec:  b", 1)+passing)
	if got := e.diagnostics(specA); len(got) != 1 || got[0].Range != (extent{point{0, 8}, point{0, 9}}) {
		t.Errorf("got %+v", got)
	}
	e.replace(specA, "b", "a")
	e.diagnosticsWhen(specA, none)
	contains(t, e.formatted(specA), "\ufeffspec: a\n")
}

func TestCRLFSurvivesEveryEdit(t *testing.T) {
	t.Parallel()
	e := start(t, setup{plain: true})
	e.open(specA, strings.ReplaceAll(mathHeader+"\n\n\ninvariant i:   \n      kind: python_call_e\n", "\n", "\r\n"))
	proposals := e.complete(specA, e.find(specA, "call_e|"))
	completed := e.applied(e.text(specA), []textEdit{proposals[slices.Index(labels(proposals), "python_call_eq")].TextEdit})

	contains(t, completed, "kind: python_call_eq\r\n      function: \r\n      args: []\r\n      expected: \r\n")
	contains(t, e.formatted(specA), "]}\r\n\r\ninvariant i:\r\n  kind: python_call_e\r\n")
	contains(t, strings.ReplaceAll(completed+e.formatted(specA), "\r\n", ""), "!\n", "!\r")
}

func TestURIsAreComparedByMeaningAndEchoedAsSent(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	folder := strings.TrimSuffix(e.uri(specA), specA)
	for sent, respelt := range map[string]string{
		folder + "x%3ay%20(1)/" + specA: folder + "x:y%20%281%29/" + specA,
		"untitled:Untitled-1":           "untitled:Untitled%2D1",
	} {
		e.open(sent, mathHeader+passing+"  eq: 2\n")
		e.diagnosticsWhen(sent, some)
		e.notify("textDocument/didChange",
			object{"textDocument": object{"uri": respelt, "version": 2}, "contentChanges": []object{{"text": mathHeader + passing}}})
		e.buffers[sent] = &buffer{mathHeader + passing, 2}
		e.diagnosticsWhen(sent, none)

		messages := all[published](e.Received(), "textDocument/publishDiagnostics")
		lens := e.lensAt(sent, "invariant")
		same(t, []string{sent, sent}, []string{messages[len(messages)-1].URI, lens.Arguments[0]["uri"].(string)})
		contains(t, e.click(lens).Message, "1 passed")
	}
}

// Each edit depends on the one before it, and none waits for an answer.
func TestFastEditsStayInOrderAndLeaveNothingStale(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader)
	for i := range 40 {
		for _, key := range fmt.Sprintf("invariant n%d: {call: abs(%[1]d), eq: %[1]d}\n", i) {
			end := len(e.text(specA))
			e.edit(specA, end, end, string(key))
		}
	}
	if left := e.diagnostics(specA); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
	if lenses := e.lenses(specA); len(lenses) != 42 {
		t.Errorf("got %d lenses", len(lenses))
	}
	if messages := all[published](e.Received(), "textDocument/publishDiagnostics"); !slices.IsSortedFunc(messages,
		func(a, b published) int { return *a.Version - *b.Version }) {
		t.Error("older diagnostics followed newer ones")
	}
}

func TestChangesInOneMessageApplyInOrder(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, "junk")
	e.notify("textDocument/didChange", object{"textDocument": object{"uri": e.uri(specA), "version": 2}, "contentChanges": []object{
		{"text": mathHeader + "invariant i:\n  eq: 1"},
		{"range": extent{point{4, 999}, point{4, 999}}, "text": "\n  call: floor()"},
		{"range": extent{point{5, 14}, point{5, 14}}, "text": "1.5"},
		{"range": extent{point{99, 0}, point{99, 0}}, "text": "0"},
	}})
	var compiled string
	e.call("workspace/executeCommand", clientCommand{Command: "zsdl.compile", Arguments: []object{{"uri": e.uri(specA)}}}, &compiled)
	contains(t, strings.Join(strings.Fields(compiled), ""), `"args":[1.5],"expected":10`)
}

func TestClosingClearsDiagnostics(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, "spec: [")
	e.diagnosticsWhen(specA, some)
	e.edit(specA, 0, 0, "?")
	e.close(specA)
	e.diagnosticsWhen(specA, none)
	e.open(specA, "spec: [")
	e.diagnosticsWhen(specA, some)
}

// The client never says that a file has changed.
func TestDiagnosticsFollowZsdlToml(t *testing.T) {
	t.Parallel()
	e := start(t, setup{plain: true})
	e.open(specA, strings.Replace(mathHeader, "spec: a", "spec: b", 1)+passing)
	e.diagnosticsWhen(specA, some)

	above := filepath.Join("..", "zsdl.toml")
	e.write(above, "[rules]\nname-mismatch = \"off\"\n")
	e.diagnosticsWhen(specA, none)

	e.write("zsdl.toml", "\nqualified_ids = 3\n")
	e.diagnosticsWhen(specA, func(found []finding) bool { return len(found) == 2 })
	same(t, []string{"zsdl.toml:2 3 | zsdl config"}, dumpDiagnostics(e, "zsdl.toml"))
	contains(t, e.click(e.lensAt(specA, "invariant")).Problems[0].Message, "zsdl.toml:2:")

	e.must(os.Remove(e.path("zsdl.toml")))
	e.diagnosticsWhen("zsdl.toml", none)
	e.diagnosticsWhen(specA, none)
}

func TestLensesSurviveASyntaxErrorElsewhere(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader+"table before:\n  columns: [id, call, eq]\n  rows:\n    - [a, abs(1), 1]\n    - [b, abs(2), 2]\n"+passing)
	lines := func() (found []string) {
		for _, lens := range e.lenses(specA) {
			found = append(found, fmt.Sprint(lens.Range.Start.Line, lens.Command.Title))
		}
		return found
	}
	whole := lines()
	e.replace(specA, "1]", `"1`)
	e.diagnosticsWhen(specA, some)
	same(t, whole, lines())
	contains(t, e.click(e.lensAt(specA, "invariant floor")).Message, "1 invariant: 1 passed")
	contains(t, e.click(e.lensAt(specA, "[b,")).Message, "0 passed, 1 failed")
}

func TestWorkspaceListsAndSymbols(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{
		specA: mathHeader + passing,
		"deep/b.zspec.zsdl": "spec: b\ntable t:\n  id_prefix: floor\n  columns: [id, call, eq]\n" +
			"  rows: [[half, floor(0.5), 0]]\ninvariant fall.on.rocks: {}\n",
		"node_modules/c.zspec.zsdl": mathHeader + passing,
		"../outside/d.zspec.zsdl":   "invariant floor.outside: {}\n",
	}})
	search := func(query string) (names []string) {
		var symbols []struct {
			Name, ContainerName string
			Location            place
		}
		e.call("workspace/symbol", object{"query": query}, &symbols)
		for _, symbol := range symbols {
			names = append(names, fmt.Sprint(symbol.Name, " in ", symbol.ContainerName, ":", symbol.Location.Range.Start.Line+1))
		}
		return names
	}
	same(t, []string{"floor in a:5", "floor.half in b:5"}, search("Floor"))
	same(t, []string{"floor in a:5", "floor.half in b:5", "fall.on.rocks in b:6"}, search("flor"))

	e.write("deep/b.zspec.zsdl", "spec: b\ninvariant floor.saved: {}\n")
	e.open(specA, mathHeader+"invariant floor.unsaved: {}\n")
	same(t, []string{"floor.unsaved in a:5", "floor.saved in b:2"}, search("floor"))
	e.close(specA)
	e.notify("workspace/didChangeWorkspaceFolders",
		object{"event": object{"added": []object{{"uri": e.uri("../outside"), "name": "o"}}, "removed": []object{}}})

	var specs []listedSpec
	e.call("zsdl/invariants", nil, &specs)
	var ids []string
	for _, listed := range specs {
		ids = append(ids, listed.Name+" "+listed.Items[0].ID)
	}
	same(t, []string{"a floor", "b floor.saved", "d.zspec.zsdl floor.outside"}, ids)
}

func TestAPlainClientGetsFlatSymbols(t *testing.T) {
	t.Parallel()
	e := start(t, setup{plain: true})
	e.open(specA, "table t: {columns: [id], rows: [[one]]}")
	var symbols []struct {
		Name, ContainerName string
		Location            place
	}
	e.call("textDocument/documentSymbol", e.about(specA), &symbols)
	same(t, []string{"t", "one", "t", specA + ":1 [one]"},
		[]string{symbols[0].Name, symbols[1].Name, symbols[1].ContainerName, e.shown(symbols[1].Location)})
}

func TestOnlyASpaceBeforeAValueTriggersCompletion(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader+"invariant i:\n  kind: \n  \n")
	for text, wanted := range map[string]bool{"kind: |": true, "kind: \n  |": false} {
		var list struct{ Items []proposal }
		params := e.at(specA, e.find(specA, text))
		params["context"] = object{"triggerKind": 2, "triggerCharacter": " "}
		if e.call("textDocument/completion", params, &list); (len(list.Items) > 0) != wanted {
			t.Errorf("at %q: %q", text, labels(list.Items))
		}
	}
}
