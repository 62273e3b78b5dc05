package lsp

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

type stacked struct {
	Message, Output string
	Stack           []struct {
		Name     string
		Location place
	}
}

// resultsOf runs a spec, and returns its results in order.
func (e *editor) resultsOf(spec string) (results []stacked) {
	e.open(specA, spec)
	e.call("zsdl/run", object{"token": "t", "selections": []object{{"uri": e.uri(specA)}}}, nil)
	for _, batch := range all[struct{ Results []stacked }](e.Received(), "zsdl/results") {
		results = append(results, batch.Results...)
	}
	return results
}

func TestPassesKeepWhatTheyPrinted(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{"m.py": "def f(n):\n    print('given', n)\n    return n\n"}})
	results := e.resultsOf(header("python_module(m)") + "invariant a: {call: f(1), eq: 1}\ninvariant b:\n  steps: assert f(2) == 2\n")
	same(t, []string{"given 1", "given 2"}, []string{strings.TrimSpace(results[0].Output), strings.TrimSpace(results[1].Output)})
}

func TestCleanRoomsGetNoStack(t *testing.T) {
	t.Parallel()
	e := start(t, setup{options: object{"librarySource": false}, files: map[string]string{"m.py": "def f():\n    raise ValueError('no')\n"}})
	result := e.resultsOf(header("python_module(m)") + "invariant a: {call: f(), eq: 1}\n")[0]
	contains(t, result.Message, "ValueError")
	if len(result.Stack) > 0 {
		t.Errorf("the result leads into the library: %v", result.Stack)
	}
}

func TestStacksLeadIntoTheLibrary(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"m.py":       "def f():\n    try:\n        {}[1]\n    except KeyError:\n        g()\ndef g():\n    raise ValueError('no')\n",
		"my lib.js":  "exports.f = function f() {\n  return [1].map(() => {\n    throw new Error('no');\n  });\n};\n",
		"my lib.mjs": "export async function f() {\n  await 1;\n  throw new Error('no');\n}\n",
	}
	for backend, want := range map[string]string{
		"python_module(m)":              "g m.py:7, f m.py:5, a " + specA,
		"node(./my lib.js)":             "<anonymous> my lib.js:3, Object.f my lib.js:2, a " + specA,
		"node(./my lib.mjs)\nesm: true": "f my lib.mjs:3, a " + specA,
	} {
		e := start(t, setup{files: files})
		var frames []string
		for _, f := range e.resultsOf(header(backend) + "invariant a:\n  steps: |\n    assert await f() == 1\n")[0].Stack {
			frames = append(frames, fmt.Sprintf("%s %s:%d", f.Name, e.nameOf(f.Location.URI), f.Location.Range.Start.Line+1))
		}
		contains(t, strings.Join(frames, ", "), want)
	}
}

func TestDebuggingPythonNeedsDebugpy(t *testing.T) {
	t.Parallel()
	// With -S, Python finds no installed package.
	files := map[string]string{"bare": "#!/bin/sh\nexec python3 -S \"$@\"\n"}
	e := start(t, setup{options: object{"debugging": true, "python": "./bare"}, files: files})
	e.must(os.Chmod(e.path("bare"), 0o755))
	e.open(specA, header("python_module(math)")+"invariant a: {call: floor(1.5), eq: 1}\n")
	contains(t, fmt.Sprint(dumpLenses(e, specA)), "Debug")
	ended := e.click(clientCommand{Command: "zsdl.debug", Arguments: e.lensAt(specA, "invariant a").Arguments})
	contains(t, fmt.Sprint(ended.Problems), "needs debugpy", "-m pip install debugpy")
}
