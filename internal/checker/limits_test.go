package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

const mathHeader = "spec: t\nversion: '>=0'\nbackend: python_module(math)\nprovenance: {}\n"

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestTooManyFields(t *testing.T) {
	fields := numbered("k%d: 1, ", 101)
	for _, block := range []string{
		"invariant a: {" + fields + "}",
		"table a: {" + fields + "}",
		"table a: {columns: [" + numbered("c%d, ", 101) + "], rows: [[]]}",
		"table a: {columns: [id], rows: [[a, {" + fields + "}]]}",
		"invariant a: {kind: outcome, function: f, expected: 1, differs: {x: {" + fields + "}}}",
	} {
		options := checker.Options{Rules: map[string]source.Severity{codes.Limit.Name: "off"}}
		result := checker.Check(source.New("t.zspec.zsdl", []byte(mathHeader+block)), options)
		shown := showDiagnostics(result)
		if strings.Count(shown, "the limit is 100") != 1 || !result.HasSyntaxErrors() || len(result.Spec.Invariants[0].Problems) == 0 {
			t.Errorf("%.40s…:\n%s", block, shown)
		}
	}
}

func TestFloodOfWarningsHidesNoError(t *testing.T) {
	text := mathHeader + numbered("invariant a%d: {call: f(), eq: 1, timeou: 1}\n", 1200) + "invariant last: {call: f()}\n"
	file := source.New("t.zspec.zsdl", []byte(text))
	all := checker.Check(file, checker.Options{}).Diagnostics
	if len(all) != 1002 || all[1000].Severity != source.Error || all[1001].Message != "only the first 1000 warnings are shown, of 1200" {
		t.Errorf("%d diagnostics, ending in %v", len(all), all[len(all)-2:])
	}
	if _, applied := checker.Fix(file, checker.Options{}); applied != 1200 {
		t.Errorf("%d fixes applied, want all 1200", applied)
	}
}

func TestTooManyFieldsInACorpusLine(t *testing.T) {
	corpus := source.New("cases.jsonl", []byte("{"+numbered(`"k%d": 1, `, 100)+`"id": "a"}`))
	options := checker.Options{ReadFile: func(string) (*source.File, error) { return corpus, nil }}
	text := mathHeader + "table a: {kind: outcome, function: f, rows_from: cases.jsonl}"
	result := checker.Check(source.New("t.zspec.zsdl", []byte(text)), options)
	if len(result.Diagnostics) != 1 || result.Diagnostics[0].Message != "this has 101 fields, and the limit is 100" {
		t.Errorf("got %v", result.Diagnostics)
	}
}
