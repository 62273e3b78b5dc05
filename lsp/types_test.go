package lsp

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// typedOptions keeps the engines of this machine out of the tests that do not ask for types.
func typedOptions(t testing.TB, given object) object {
	options := object{"types": false}
	if given["types"] == true {
		options["bundledEngines"] = object{"folder": testenv.Engines(t)}
	}
	for name, v := range given {
		options[name] = v
	}
	return options
}

func TestOnlyWhatWouldSurelyFailIsReported(t *testing.T) {
	t.Parallel()
	for backend, text := range map[string]string{
		"python_module(pathlib)": `
invariant raises: {call: 'Path("a").with_name()', raises: TypeError}
invariant chained: {call: '(Path("a") / "b").with_name()', raises: TypeError}
invariant skipped: {steps: 'Path("a").with_sufix()', skip_if: 'platform == "win32"'}
invariant steps:
  steps: |
    p = Path("a")
    raises TypeError: p.with_name()
    raises AttributeError: p.with_nmae("a")
    import contextlib
    with contextlib.suppress(TypeError):
      p.with_name()
    def later():
      p.with_name()
    if len(p.parts) > 1:
      p.with_nmae("a")
    assert len(p.parts) == 1 or p.with_name()
    assert p.with_name(1) != p._flavour
    assert p.something_of_a_newer_python
    p.suffixs = 1
    assert p.suffixs == 1
    import stubbed
    assert stubbed.check()
invariant last: {steps: 'assert Path("a").with_stem()'}
`,
		"node(path)": `
invariant raises: {call: 'relative("a")', raises: TypeError}
invariant steps:
  steps: |
    raises TypeError: relative("a")
    assert dirname("a", "ignored") == "."
    assert toNamespacedPath() != 1
    assert parse("a").roots == undefined
    assert dirname("a").startswith(".")
    assert dirname(1) == "."
    found = {count: 1}
    found.counts = 2
    assert found.counts == 2
    found = "a"
    assert found.length == 1
invariant last: {steps: 'assert relative("a") == "b"'}
`} {
		e := start(t, setup{options: object{"types": true},
			files: map[string]string{"stubbed.py": "checks = []\ndef check(): return True\n", "stubbed.pyi": "checks: list[int]\n"}})
		e.open(specA, header(backend)+text)
		isEngines := func(d finding) bool { return d.Code == "wrong-arguments" || d.Code == "unknown-name" }
		found := e.diagnosticsWhen(specA, func(found []finding) bool { return slices.ContainsFunc(found, isEngines) })
		last := e.point(e.text(specA), e.find(specA, "invariant last"))
		for _, d := range found {
			if isEngines(d) && d.Range.Start.Line != last.Line {
				t.Errorf("%s: a false alarm: %+v", backend, d)
			}
		}
	}
}

func TestAnEnginesProposalIsDescribedOnRequest(t *testing.T) {
	t.Parallel()
	for backend, c := range map[string]struct{ call, label, want string }{
		"python_module(re)": {`compile("a").`, "findall", "def findall("},
		"node(crypto)":      {`createHash("a").`, "copy", "deep copy"},
	} {
		e := start(t, setup{options: object{"types": true}})
		e.open(specA, header(backend)+"invariant i:\n  call: "+c.call+"\n")
		var list struct{ Items []object }
		e.call("textDocument/completion", e.at(specA, e.find(specA, c.call+"|")), &list)
		i := slices.IndexFunc(list.Items, func(item object) bool { return item["label"] == c.label })
		if i < 0 {
			t.Fatalf("%s is not among %v", c.label, list.Items)
		}
		var item struct{ Documentation struct{ Value string } }
		e.call("completionItem/resolve", list.Items[i], &item)
		contains(t, item.Documentation.Value, c.want)
	}
}

// withEngine opens a spec whose engine is a script of the workspace, which notes that it has started.
func withEngine(t *testing.T, script string, options object) (e *editor, hasStarted func() bool) {
	options["types"], options["pyright"] = true, "./engine"
	e = start(t, setup{options: options, files: map[string]string{"engine": "#!/bin/sh\necho >> \"$0.ran\"\n" + script + "\n"},
		prepare: func(s *server) { s.engines.patience = 100 * time.Millisecond }})
	e.must(os.Chmod(e.path("engine"), 0o755))
	e.open(specA, header("python_module(datetime)")+"invariant i:\n  call: date(2020, 1, 2).isofromat()\n  eq: a\n")
	return e, func() bool {
		_, err := os.Stat(e.path("engine.ran"))
		return err == nil
	}
}

func TestIntrospectionAnswersWhenAnEngineCrashesOrHangs(t *testing.T) {
	t.Parallel()
	for _, script := range []string{"exit 1", "echo nonsense; exec sleep 600", "exec sleep 600"} {
		e, hasStarted := withEngine(t, script, object{"introspection": true})
		contains(t, e.diagnosticsWhen(specA, some)[0].Message, "isoformat")
		for !hasStarted() || e.hover(specA, e.find(specA, "da|te(2020")) == "" {
			e.must(e.ctx.Err())
		}
		if got := labels(e.complete(specA, e.find(specA, ").|iso"))); !slices.Contains(got, "isoformat") {
			t.Errorf("with %q: got %q", script, got)
		}
	}
}

func TestAnEngineOfTheWorkspaceStartsOnlyWithIntrospection(t *testing.T) {
	t.Parallel()
	e, hasStarted := withEngine(t, "exit 1", object{})
	e.hover(specA, e.find(specA, "da|te(2020"))
	var reports []engineReport
	e.call("zsdl/engines", object{}, &reports)
	if contains(t, reports[0].Problem, filepath.Base(e.path("engine")), "only with introspection"); hasStarted() {
		t.Error("the engine has started")
	}
}

func TestAChangedLocalLibraryIsReadAgain(t *testing.T) {
	t.Parallel()
	e := start(t, setup{options: object{"types": true}, files: map[string]string{"own.py": "def f(a, b): ...\n"}})
	e.open(specA, header("python_module(own)")+"invariant i: {call: f(1), eq: 1}\n")
	contains(t, e.diagnosticsWhen(specA, some)[0].Message, "`b`")
	e.write("own.py", "def f(a, other): ...\n")
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	e.diagnosticsWhen(specA, func(found []finding) bool { return some(found) && strings.Contains(found[0].Message, "`other`") })
}

func TestEachOverloadMarksOnlyItsOwnParameter(t *testing.T) {
	t.Parallel()
	const stub = "from typing import overload\n@overload\ndef f(a: int, key: int): ...\n" +
		"@overload\ndef f(key: str): ...\n@overload\ndef f(other: bytes): ...\n"
	for hasOwnIndex, want := range map[bool][]string{true: {"key: int", "key: str", ""}, false: {"key: int", "", ""}} {
		e := start(t, setup{options: object{"types": true}, files: map[string]string{"own.pyi": stub}, capabilities: object{
			"textDocument": object{"signatureHelp": object{"signatureInformation": object{"activeParameterSupport": hasOwnIndex}}}}})
		e.open(specA, header("python_module(own)")+"invariant i:\n  steps: f(key='a')\n")
		var help signatureHelp
		e.call("textDocument/signatureHelp", e.at(specA, e.find(specA, "key=|")), &help)
		marked := make([]string, len(help.Signatures))
		for i, shown := range help.Signatures {
			if len(shown.Parameters) > 0 {
				marked[i] = shown.Parameters[*cmp.Or(shown.ActiveParameter, &help.ActiveParameter)].Label.(string)
			}
		}
		same(t, want, marked)
	}
}
