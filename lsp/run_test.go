package lsp

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/zsdl-lang/zsdl/internal/dev/lspclient"
)

type streamed struct {
	URI, ID, Status, Message, Output string
	Expected, Actual                 *string
	Location                         place
	FailureLocation                  *place
}

type resultBatch struct {
	Token, URI string
	Results    []streamed
}

// witness is a module that leaves a file when it is loaded, and one when it hangs.
const witness = `import os, time
open("loaded", "w").close()
def answer(): return 42
def hang():
    with open("pid.tmp", "w") as f: f.write(str(os.getpid()))
    os.rename("pid.tmp", "pid")
    time.sleep(600)
`

func startWithWitness(t *testing.T, options object) *editor {
	t.Parallel()
	e := start(t, setup{options: options, files: map[string]string{"witness.py": witness, "zsdl.toml": `allow_write = ["."]`}})
	e.open(specA, header("python_module(witness)")+"invariant answer:\n  call: answer()\n  eq: 42\n"+
		"invariant hang: {call: hang(), eq: 1, timeout: 600}\n")
	return e
}

func (e *editor) exists(name string) bool {
	_, err := os.Stat(e.path(name))
	return err == nil
}

// browse does everything that an editor does unasked, then waits for the server
// to finish whatever that started.
func (e *editor) browse() {
	for _, dump := range dumps {
		dump(e, specA)
	}
	at := e.find(specA, "ans|wer()")
	e.complete(specA, at)
	e.hover(specA, at)
	for _, action := range e.actions(specA, at, "source") {
		e.t.Errorf("%q would be applied on save", action.Title)
	}
	e.notify("textDocument/didSave", e.about(specA))
	e.call("workspace/symbol", object{"query": ""}, nil)
	e.call("shutdown", nil, nil)
	e.notify("exit", nil)
	e.must(<-e.served)
}

func TestOpeningASpecRunsNoCode(t *testing.T) {
	e := startWithWitness(t, nil)
	if e.browse(); e.exists("loaded") {
		t.Error("the library was loaded")
	}
}

func TestAnUntrustedWorkspaceRunsNothing(t *testing.T) {
	e := startWithWitness(t, object{"trusted": false, "introspection": true})
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"zsdl": object{"trusted": true}}})
	same(t, nil, append(dumpLenses(e, specA), titles(e.actions(specA, e.find(specA, "call")))...))
	chosen := object{"uri": e.uri(specA)}
	contains(t, fmt.Sprint(e.try("workspace/executeCommand", running(chosen), nil)), "not trusted")
	contains(t, fmt.Sprint(e.try("zsdl/run", object{"selections": []object{chosen}}, nil)), "not trusted")
	if e.browse(); e.exists("loaded") {
		t.Error("the library was loaded")
	}
}

func TestIntrospectionFollowsTheSettings(t *testing.T) {
	e := startWithWitness(t, nil)
	at := e.find(specA, "ans|wer()")
	e.settings.Store(object{"introspection": true})
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	e.eventually(func() bool { return slices.Contains(labels(e.complete(specA, at)), "hang") })
	if !e.exists("loaded") {
		t.Error("the witness does not see its own loading")
	}

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"zsdl": object{"introspection": "off"}}})
	contains(t, e.hover(specA, at), "def answer()")
	contains(t, e.said("window/showMessage"), "`introspection` cannot be a JSON string")

	e.settings.Store(object{})
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"zsdl": object{}}})
	e.eventually(func() bool { return len(e.complete(specA, at)) == 0 })
}

func (e *editor) eventually(done func() bool) {
	e.t.Helper()
	for !done() {
		e.must(e.ctx.Err())
		time.Sleep(10 * time.Millisecond)
	}
}

func TestFollowingNamesOnlyTheSpecsThatASaveTouches(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{"m.py": "from rates import rate\n", "rates.py": "def rate(): return 2\n",
		specA:          header("python_module(m)") + "invariant a: {call: rate(), eq: 2}\n",
		"b.zspec.zsdl": header("python_module(math)") + "invariant b: {call: floor(1.5), eq: 1}\n"}})
	touched := func() []struct{ URIs []string } { return all[struct{ URIs []string }](e.Received(), "zsdl/touched") }
	for round, text := range []string{"def rate(:\n", "def rate(): return 20\n"} {
		selections := []object{{"uri": e.uri(specA)}, {"uri": e.uri("b.zspec.zsdl")}}
		e.call("zsdl/run", object{"token": "t", "selections": selections, "follow": true}, nil)
		e.write("rates.py", text)
		e.eventually(func() bool { return len(touched()) > round })
		if got := touched()[round].URIs; len(got) != 1 || e.nameOf(got[0]) != specA {
			t.Fatalf("round %d named %q", round, got)
		}
	}
}

func TestCancellingLeavesNoProcess(t *testing.T) {
	for name, cancel := range map[string]func(*editor){
		"request": func(e *editor) { e.notify("$/cancelRequest", object{"id": 2}) },
		"lens":    func(e *editor) { e.click(e.lensAt(specA, "invariant hang")) },
		"progress": func(e *editor) {
			e.notify("window/workDoneProgress/cancel", all[object](e.Received(), "window/workDoneProgress/create")[0])
		},
		"shutdown":   func(e *editor) { e.call("shutdown", nil, nil) },
		"disconnect": func(e *editor) { e.must(e.toServer.Close()); e.must(<-e.served) },
	} {
		t.Run(name, func(t *testing.T) {
			e := startWithWitness(t, nil)
			ended := make(chan error)
			go func() { ended <- e.try("workspace/executeCommand", running(object{"uri": e.uri(specA)}), nil) }()
			e.eventually(func() bool { return e.exists("pid") })
			cancel(e)
			if err := <-ended; name != "disconnect" {
				wantCode(t, err, protocol.CodeRequestCancelled)
			}
			pid, _ := strconv.Atoi(e.text("pid"))
			if target, err := os.FindProcess(pid); err == nil && target.Signal(syscall.Signal(0)) == nil {
				t.Errorf("process %d is left", pid)
			}
			if name != "disconnect" && name != "shutdown" {
				same(t, []string{"▶ Run"}, []string{e.lensAt(specA, "invariant hang").Title})
			}
		})
	}
}

func TestARunShowsProgressAndItsSummary(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader+passing)
	e.click(e.lensAt(specA, "invariant"))
	var steps []string
	for _, p := range all[struct {
		Value struct{ Kind, Title, Message string }
	}](e.Received(), "$/progress") {
		steps = append(steps, p.Value.Kind+" "+p.Value.Title+p.Value.Message)
	}
	const summary = "1 invariant: 1 passed, 0 failed, 0 skipped"
	same(t, []string{"begin Running floor", "report 1 of 1", "end " + summary}, steps)
	same(t, []string{summary}, []string{e.said("window/showMessage")})
	e.must(e.Await(e.ctx, func(messages []lspclient.Message) bool {
		return slices.ContainsFunc(messages, func(m lspclient.Message) bool { return m.Method == "workspace/codeLens/refresh" })
	}))
}

func TestARunTakesTheBufferAndExactlyItsID(t *testing.T) {
	t.Parallel()
	e := start(t, setup{plain: true, files: map[string]string{specA: mathHeader + "invariant floor: {call: floor(1), eq: saved}\n"}})
	e.open(specA, mathHeader+passing+"table t:\n  columns: [id, call, eq]\n"+
		"  rows: [[floor.more, abs(1), 0], [a.floor, abs(1), 0], [yes, abs(1), 0]]\n")
	contains(t, e.click(running(object{"uri": e.uri(specA), "ids": []string{"floor"}})).Message, "1 invariant: 1 passed")
	for _, chosen := range []object{{"ids": []string{"floo"}}, {"ids": []string{"floor", "True"}}, {"table": "floor"}} {
		chosen["uri"] = e.uri(specA)
		wantCode(t, e.try("workspace/executeCommand", running(chosen), nil), jsonrpc2.InvalidParams)
	}
	contains(t, e.click(running(object{"uri": e.uri(specA), "ids": []string{}})).Problems[0].Message, "no invariant is selected")
	wantCode(t, e.try("workspace/executeCommand", object{"command": "zsdl.run"}, nil), jsonrpc2.InvalidParams)
}

func TestAFailureStandsUntilItsInvariantIsEdited(t *testing.T) {
	t.Parallel()
	e := start(t, setup{options: object{"events": true}})
	e.open(specA, mathHeader+passing+"table t:\n  kind: python_call_eq\n  function: ceil\n  columns: [id, args, expected]\n"+
		"  rows:\n    - [a, [1.5], 7]\n    - [b, [1.5], 8]\n")
	e.click(e.lensAt(specA, "spec"))
	standing := func() (ids []string) {
		events := all[resultBatch](e.Received(), "zsdl/outcomes")
		for _, r := range events[len(events)-1].Results {
			ids = append(ids, r.ID+" "+r.Status)
		}
		return ids
	}
	same(t, []string{"floor pass", "a fail", "b fail"}, standing())
	same(t, nil, strings.Fields(e.said("window/showMessage")))

	e.replace(specA, "table t", "# a comment\ntable t")
	same(t, []string{specA + ":14 7 | zsdl run", specA + ":15 8 | zsdl run"}, dumpDiagnostics(e, specA))
	e.replace(specA, "7]", "70]")
	same(t, []string{specA + ":15 8 | zsdl run"}, dumpDiagnostics(e, specA))
	e.replace(specA, "function: ceil", "function: trunc")
	same(t, nil, dumpDiagnostics(e, specA))
	e.eventually(func() bool { return slices.Equal(standing(), []string{"floor pass"}) })

	changes := len(all[object](e.Received(), "zsdl/invariantsChanged"))
	e.close(specA)
	e.eventually(func() bool {
		return standing() == nil && len(all[object](e.Received(), "zsdl/invariantsChanged")) > changes
	})
}

func TestResultsAreStreamed(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{
		specA: header("python_module(builtins)") +
			"invariant lines: {call: 'str(\"a\\nb\")', eq: \"a\\nc\"}\ninvariant number: {call: abs(1), eq: '1'}\n" +
			"invariant raised: {call: int('x'), eq: 1}\n",
		"node/a.zspec.zsdl": header("node(path)") +
			"invariant ext: {kind: node_module_call_eq, function: extname, args: [a.b], expected: .b}\n",
		"missing/a.zspec.zsdl": header("python_module(no_such_module_anywhere)") + passing,
	}})
	var ended runSummary
	e.call("zsdl/run", object{"token": "mine",
		"selections": []object{{"uri": e.uri(specA)}, {"uri": e.uri("node/" + specA)}, {"uri": e.uri("missing/" + specA)}}}, &ended)
	same(t, []string{"4 invariants: 1 passed, 3 failed, 0 skipped", "missing/" + specA},
		[]string{ended.Message, e.nameOf(ended.Problems[0].URI)})
	contains(t, ended.Problems[0].Message, "no_such_module_anywhere")

	results := map[string]streamed{}
	for _, batch := range all[resultBatch](e.Received(), "zsdl/results") {
		for _, r := range batch.Results {
			results[batch.Token+" "+r.ID] = r
		}
	}
	lines, number, ext := results["mine lines"], results["mine number"], results["mine ext"]
	same(t, []string{"fail", "a\nc", "a\nb", specA + `:5 "a\nc"`},
		[]string{lines.Status, *lines.Expected, *lines.Actual, e.shown(*lines.FailureLocation)})
	same(t, []string{`"1"`, "1"}, []string{*number.Expected, *number.Actual})
	contains(t, results["mine raised"].Message, "ValueError")
	if ext.Status != "pass" || e.nameOf(ext.URI) != "node/"+specA || ext.FailureLocation != nil || ext.Expected != nil {
		t.Errorf("got %+v", ext)
	}
}

func TestTargetsRunInTheProjectRootWithTheClientsInterpreter(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{"inner/zsdl.toml": "", "inner/witness.py": witness}})
	const name = "inner/specs/" + specA
	e.open(name, header("python_module(witness)")+"invariant answer: {call: answer(), eq: 42}\n")
	contains(t, e.click(e.lensAt(name, "invariant")).Message, "1 passed")

	e.settings.Store(object{"python": "env/python"})
	e.notify("workspace/didChangeConfiguration", object{"settings": nil})
	e.eventually(func() bool { return len(e.click(e.lensAt(name, "invariant")).Problems) > 0 })
	contains(t, e.said("window/showMessage"), e.path("inner/env"))
}

func TestLongTablesGetFewerLensesButShowTheirFailures(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	text := mathHeader + "table t:\n  columns: [id, call, eq]\n  rows:\n"
	for i := range 1000 {
		text += fmt.Sprintf("    - [r%d, floor(%[1]d), %[1]d]\n", i)
	}
	e.open(specA, strings.Replace(text, "floor(503)", "floor(0)", 1))
	before := len(e.lenses(specA))
	contains(t, e.click(e.lensAt(specA, "table")).Message, "999 passed, 1 failed")
	if after := len(e.lenses(specA)); before != 103 || after != 104 {
		t.Errorf("%d lenses, then %d", before, after)
	}
	contains(t, e.lensAt(specA, "r503,").Title, "✗ failed")
	contains(t, e.click(e.actions(specA, e.find(specA, "r777,"))[0].Command).Message, "1 invariant: 1 passed")
}

func TestCompilingNamesTheFirstMistake(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader+"invariant i: {kind: wrong}\n")
	err := e.try("workspace/executeCommand", clientCommand{Command: "zsdl.compile", Arguments: []object{{"uri": e.uri(specA)}}}, nil)
	contains(t, fmt.Sprint(err), specA+":5:21: unknown kind")
}
