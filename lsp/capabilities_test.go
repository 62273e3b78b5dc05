package lsp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestAClientWithNoCapabilitiesGetsCommandsAndPlainText(t *testing.T) {
	const name = "a.zspec.zsdl"
	e := connect(t, setup{})
	var greeted struct {
		Capabilities struct{ RenameProvider, CodeActionProvider any }
	}
	e.call("initialize", object{"rootUri": e.uri("."), "capabilities": object{}}, &greeted)
	same(t, []string{"{true true}"}, []string{fmt.Sprint(greeted.Capabilities)})

	e.open(name, header("python_module(math)")+"invariant a:\n  call: floor(1.5)\n  eq: 1\n  toleranc: 1\n")
	contains(t, e.hover(name, e.find(name, "call")), "call (a Python call", "!`")

	var commands []clientCommand
	params, at := e.about(name), e.point(e.text(name), e.find(name, "toleranc"))
	params["range"], params["context"] = extent{at, at}, object{"diagnostics": []object{}}
	e.call("textDocument/codeAction", params, &commands)
	e.call("workspace/executeCommand", commands[0], nil)
	asked := all[struct{ Edit workspaceEdit }](e.Received(), "workspace/applyEdit")
	contains(t, e.applied(e.text(name), asked[0].Edit.Changes[e.uri(name)]), "tolerance: 1")
}

func TestASnippetIsIndentedAsTheClientWillTakeIt(t *testing.T) {
	const name = "a.zspec.zsdl"
	both := object{"valueSet": []int{1, 2}}
	for want, completion := range map[string]object{
		`"insertTextMode":2|\nfunction`:   {"completionItem": object{"snippetSupport": true, "insertTextModeSupport": both}},
		`!insertTextMode|\nfunction`:      {"completionItem": object{"snippetSupport": true}},
		`!insertTextMode|\n  function`:    {"completionItem": object{"snippetSupport": true}, "insertTextMode": 1},
		`"command":"again"|\nfunction: $`: {"completionItem": object{"snippetSupport": true}},
	} {
		e := connect(t, setup{})
		e.call("initialize", object{
			"capabilities":          object{"textDocument": object{"completion": completion}},
			"initializationOptions": object{"clientCommands": object{"suggest": "again"}},
		}, nil)
		e.open(name, header("python_module(math)")+"invariant a:\n  kind: ")
		var list struct{ Items []json.RawMessage }
		e.call("textDocument/completion", e.at(name, len(e.text(name))), &list)
		contains(t, string(list.Items[0]), strings.Split(want, "|")...)
	}
}

func TestTextsThatDifferInWhiteSpaceLookDifferent(t *testing.T) {
	for _, actual := range []string{"a  b", "a\nb", "a\tb", "a b\n"} {
		want, got := forDiff("a b", actual)
		if differsInSpace(want, got) {
			t.Errorf("%q is shown as %s beside %s", actual, got, want)
		}
	}
}

func TestRowLensesCanBeTurnedOff(t *testing.T) {
	const name = "a.zspec.zsdl"
	e := start(t, setup{options: object{"rowLenses": false}})
	e.open(name, header("python_module(math)")+"table t:\n  columns: [id, call, eq]\n  rows:\n    - [a, floor(1), 1]\n")
	same(t, []string{name + ":1 spec | ▶ Run spec", name + ":5 table t | ▶ Run table", name + ":1 spec | Measure strength"},
		dumpLenses(e, name))
}
