package lsp

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const floorSpec = "invariant a:\n  call: floor(1.5)\n  eq: 1\n"

func TestSpecsThatAreNotOpenHaveDiagnostics(t *testing.T) {
	const name = "deep/a.zspec.zsdl"
	good := header("python_module(math)") + floorSpec
	e := start(t, setup{files: map[string]string{name: good + "  eqq: 1\n"}})
	contains(t, e.diagnosticsWhen(name, some)[0].Message, "`eqq`")

	e.open(name, good)
	e.diagnosticsWhen(name, none)
	e.close(name)
	e.diagnosticsWhen(name, some)

	e.write(name, good)
	e.diagnosticsWhen(name, none)
	e.write(name, "spec: [")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	e.diagnosticsWhen(name, some)
	e.must(os.Remove(e.path(name)))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	e.diagnosticsWhen(name, none)
}

func TestACorpusIsCheckedAndCompletedWithoutItsSpec(t *testing.T) {
	e := start(t, setup{files: map[string]string{
		"a.zspec.zsdl": header("python_module(math)") + "table t:\n  kind: outcome\n  function: floor\n  rows_from: c.jsonl\n",
		"c.jsonl":      `{"id": "a", "args": [1], "expected": 1}` + "\n",
	}})
	e.open("c.jsonl", `{"id": "a", "args": [1], "expectd": 1}`+"\n")
	contains(t, e.diagnosticsWhen("c.jsonl", some)[0].Message, "`expectd`")
	contains(t, fmt.Sprint(labels(e.complete("c.jsonl", e.find("c.jsonl", "exp|ectd")))), "expected")
}

func TestAResultEndsWithTheLibraryThatGaveIt(t *testing.T) {
	const name, outcome = "a.zspec.zsdl", "invariant a: {kind: outcome, function: one, expected: 1}\n"
	for backend, changed := range map[string]string{
		"python_module(lib)": "helper.py", "node(./lib.cjs)": "lib.cjs", "model(m.star)": "m.star",
	} {
		t.Run(backend, func(t *testing.T) {
			e := start(t, setup{files: map[string]string{
				"lib.py": "from helper import one\n", "helper.py": "def one(): return 1\n",
				"lib.cjs": "exports.one = () => 1;\n", "m.star": "def one():\n    return 1\n",
			}})
			e.open(name, header(backend)+outcome)
			e.click(e.lensAt(name, "invariant"))
			e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
			contains(t, e.lensAt(name, "invariant").Title, "✓")

			e.write(changed, "(")
			e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
			contains(t, e.lensAt(name, "invariant").Title, "!✓")
		})
	}
}

func TestARunThatCannotStartLeavesNoPass(t *testing.T) {
	const name = "a.zspec.zsdl"
	e := start(t, setup{files: map[string]string{
		"lib.py": "import os\nif not os.path.exists('needed.txt'): import absent\nfrom math import floor\n", "needed.txt": "",
	}})
	e.open(name, header("python_module(lib)")+floorSpec)
	e.click(e.lensAt(name, "invariant"))
	contains(t, e.lensAt(name, "invariant").Title, "✓")
	e.must(os.Remove(e.path("needed.txt")))
	contains(t, e.click(e.lensAt(name, "invariant")).Problems[0].Message, "cannot run")
	contains(t, e.lensAt(name, "invariant").Title, "!✓")
}

func TestAnUnsavedModelNeitherRunsNorKeepsItsResults(t *testing.T) {
	const name, model = "a.zspec.zsdl", "def one():\n    return 1\n"
	e := start(t, setup{files: map[string]string{"m.star": model}})
	e.open(name, header("model(m.star)")+"invariant a: {kind: outcome, function: one, expected: 1}\n")
	e.click(e.lensAt(name, "invariant"))
	e.open("m.star", model)
	contains(t, e.lensAt(name, "invariant").Title, "✓")
	e.replace("m.star", "1", "2")
	contains(t, e.lensAt(name, "invariant").Title, "!✓")
	contains(t, e.click(e.lensAt(name, "invariant")).Problems[0].Message, "save m.star first")
}

func TestNamesFollowALocalLibrary(t *testing.T) {
	const name = "a.zspec.zsdl"
	e := start(t, setup{files: map[string]string{"lib.py": "def ceil(x): ...\n"}, options: object{"introspection": true}})
	e.open(name, header("python_module(lib)")+floorSpec)
	contains(t, e.diagnosticsWhen(name, some)[0].Message, "has no `floor`")
	e.write("lib.py", "def floor(x): ...\n")
	e.diagnosticsWhen(name, none)
	same(t, []string{"floor"}, labels(e.complete(name, e.find(name, "|floor"))))
}

func TestTheFirstDiagnosticsDoNotWaitForALibrary(t *testing.T) {
	const name = "a.zspec.zsdl"
	never := "import threading\nthreading.Event().wait()\n"
	e := start(t, setup{files: map[string]string{"lib.py": never}, options: object{"introspection": true}})
	e.open(name, header("python_module(lib)")+floorSpec+"  eqq: 1\n")
	same(t, []string{"unknown-field"}, []string{e.diagnostics(name)[0].Code})
	e.replace(name, "  eqq: 1\n", "")
	e.diagnosticsWhen(name, none)
}

func TestACleanRoomKeepsTheLibrarysSourceClosed(t *testing.T) {
	const name = "a.zspec.zsdl"
	for open, want := range map[bool]int{true: 1, false: 0} {
		e := start(t, setup{options: object{"introspection": true, "librarySource": open}})
		e.open(name, header("python_module(textwrap)")+"invariant a:\n  call: wrap(\"a\")\n  eq: [a]\n")
		e.complete(name, e.find(name, "wr|ap(\""))
		var places []place
		if e.call("textDocument/definition", e.at(name, e.find(name, "wr|ap(\"")), &places); len(places) != want {
			t.Errorf("with librarySource %v, the definitions are %+v", open, places)
		}
	}
}

func TestCompletionInTheMiddleOfALongSpec(t *testing.T) {
	const name = "a.zspec.zsdl"
	rows, blocks := strings.Repeat("    - [a, [1], 1]\n", 2000), strings.Repeat(floorSpec, 1000)
	e := start(t, setup{})
	e.open(name, header("python_module(math)")+blocks+"invariant b: &shared {}\n"+blocks+
		"table t:\n  kind: python_call_eq\n  columns: [id, args, expected]\n  rows:\n"+rows+"    - [b, [1], *sh]\n"+rows+blocks)
	proposals := e.complete(name, e.find(name, "*sh|]"))
	same(t, []string{"shared"}, labels(proposals))
	same(t, []string{"sh"}, []string{e.slice(e.text(name), proposals[0].TextEdit.Range)})
}
