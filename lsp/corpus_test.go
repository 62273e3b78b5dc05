package lsp

import (
	"os"
	"testing"
)

const (
	cases     = "cases/gcd.jsonl"
	goodCases = `{"id": "shared", "args": [12, 18], "expected": 6}` + "\n\n" + `{"id": "😀", "args": [7, 9], "expected": 63}` + "\n"
)

func startWithCases(t *testing.T, text string) *editor {
	t.Parallel()
	e := start(t, setup{files: map[string]string{cases: text}})
	e.open(specA, mathHeader+"table gcd:\n  kind: outcome\n  function: gcd\n  rows_from: "+cases+"\n")
	return e
}

func TestMistakesLandOnTheCorpusLines(t *testing.T) {
	e := startWithCases(t, "\ufeff"+`{"id": "😀", "args": [1], "expected": 1, "timeout": "soon"}`+"\r\n"+goodCases[:50])
	same(t, []string{cases + `:1 "soon" | zsdl wrong-type`}, dumpDiagnostics(e, cases))

	// A second spec that reads the file does not double its diagnostics.
	e.open("other/a.zspec.zsdl", mathHeader+"table gcd: {kind: outcome, function: gcd, rows_from: ../"+cases+"}\n")
	e.diagnostics("other/a.zspec.zsdl")
	e.open(cases, e.text(cases))
	same(t, []string{cases + `:1 "soon" | zsdl wrong-type`}, dumpDiagnostics(e, cases))

	e.replace(cases, `"soon"`, "5")
	e.diagnosticsWhen(cases, none)
	e.close(cases)
	e.diagnosticsWhen(cases, some)
	e.write(cases, goodCases)
	e.diagnosticsWhen(cases, none)
	e.must(os.Remove(e.path(cases)))
	contains(t, e.diagnosticsWhen(specA, some)[0].Message, "gcd.jsonl")
}

func TestCasesRunFromTheirOwnFile(t *testing.T) {
	e := startWithCases(t, goodCases)
	same(t, []string{
		`table gcd "" at a.zspec.zsdl:5 table gcd:`,
		`row shared "" at cases/gcd.jsonl:1 {"id": "shared", "args": [12, 18], "expected": 6}`,
		`row 😀 "" at cases/gcd.jsonl:3 {"id": "😀", "args": [7, 9], "expected": 63}`,
	}, dumpInvariants(e, specA))

	e.open(cases, goodCases)
	contains(t, e.hover(cases, e.find(cases, "12")), "invariant shared:", "function: gcd")
	contains(t, e.click(e.lensAt(cases, "😀")).Message, "1 invariant: 0 passed, 1 failed")
	same(t, []string{cases + ":3 63 | zsdl run"}, dumpDiagnostics(e, cases))
	same(t, []string{
		cases + ":1  | ✗ 1 failed, 1 not run · Run table gcd", cases + `:1 "shared" | ▶ Run row`, cases + `:3 "😀" | ✗ failed · Run row`,
	}, dumpLenses(e, cases))

	accept := e.actions(cases, e.find(cases, "63"))[0]
	e.edit(cases, 0, len(goodCases), e.applied(goodCases, accept.Edit.Changes[e.uri(cases)]))
	contains(t, e.text(cases), `[7, 9], "expected": 1}`)
	e.diagnosticsWhen(cases, none)
	contains(t, e.click(running(object{"uri": e.uri(cases), "position": point{2, 0}})).Message, "1 invariant: 1 passed")
	contains(t, e.click(running(object{"uri": e.uri(cases)})).Message, "2 invariants: 2 passed")
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	t.Parallel()
	e := start(t, setup{files: map[string]string{cases: goodCases}})
	e.open(specA, mathHeader+"table gcd: {kind: outcome, function: gcd, rows_from: cases}\n")
	contains(t, e.diagnostics(specA)[0].Message, "is a directory")
}

func TestRunningAnotherImplementation(t *testing.T) {
	t.Parallel()
	e := start(t, setup{})
	e.open(specA, mathHeader+"implementations:\n  up: {backend: python_module(math), functions: {floor: ceil}}\n"+
		"invariant half: {kind: outcome, function: floor, args: [0.5], expected: 0}\n")
	contains(t, e.click(running(object{"uri": e.uri(specA), "implementation": "up"})).Message, "1 failed")
	contains(t, e.diagnostics(specA)[0].Message, "on up: ")
	if offered := e.actions(specA, e.find(specA, "expected"), "quickfix"); len(offered) > 0 {
		t.Errorf("another implementation's answer can be accepted: %q", titles(offered))
	}
}
