package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/compiler"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// A table this long is checked as it is run or written, and its last row counts as much as its first.
func TestALongTableIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&rows, "    - [r%d, [%[1]d.5], %[1]d]\n", i)
	}
	dir := t.TempDir()
	path, output := filepath.Join(dir, "t.zspec.zsdl"), filepath.Join(dir, "t.zspec.json")
	endWith := func(row string) []byte {
		text := header("t", "python_module(math)") + "table t:\n  kind: python_call_eq\n  function: floor\n" +
			"  columns: [id, args, expected]\n  rows:\n" + rows.String() + "    - " + row + "\ninvariant after: {call: ceil(1.5), eq: 2}\n"
		testenv.WriteFile(t, path, text)
		return []byte(text)
	}
	wantSaid := func(said, want string) {
		t.Helper()
		if !strings.Contains(said, want) {
			t.Errorf("want %q in:\n%.2000s", want, said)
		}
	}

	var whole bytes.Buffer
	check(t, compiler.Compile(&whole, checker.Check(source.New(path, endWith("[last, [1.5], 7]")), checker.Options{}).Spec))
	wantSaid(zsdl(t, exitFinding, "verify", path), "10002 invariants: 10001 passed, 1 failed")
	zsdl(t, exitOK, "compile", "--out-dir", dir, path)

	endWith("[r5000, [1.5], 1]")
	wantSaid(zsdl(t, exitFinding, "verify", path), "is already used")
	for _, command := range [][]string{{"compile", "--check"}, {"compile", "--stdout"}, {"compile", "--out-dir", dir}} {
		said := zsdl(t, exitFinding, append(command, path)...)
		if strings.Contains(said, "schema_version") {
			t.Errorf("%s printed a spec that has an error", command)
		}
	}
	compiled, err := os.ReadFile(output)
	if err != nil || !bytes.Equal(compiled, whole.Bytes()) {
		t.Errorf("the compiled file is not that of the last good spec (%v)", err)
	}

	zsdl(t, exitOK, "fmt", path)
	formatted, err := os.ReadFile(path)
	check(t, err)
	wantSaid(string(formatted), "- [r9,    [9.5],    9]\n")
	wantSaid(string(formatted), "- [r5000, [1.5],    1]\n")
}

func TestALongCorpusIsRecordedWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	var unanswered, answered strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&unanswered, `{"id": "c%d", "args": [-%[1]d], "source": "s"}`+"\n", i)
		fmt.Fprintf(&answered, `{"id": "c%d", "args": [-%[1]d], "expected": %[1]d, "source": "s"}`+"\n", i)
	}
	dir := testenv.WriteFiles(t, map[string]string{"t.zspec.zsdl": header("t", "ctypes(c)") +
		"table long: {kind: outcome, function: abs, rows_from: c.jsonl}\ninvariant own: {kind: outcome, function: abs, args: [-7]}\n"})
	path, cases := filepath.Join(dir, "t.zspec.zsdl"), filepath.Join(dir, "c.jsonl")
	record := func(before string, status int, after string) string {
		t.Helper()
		testenv.WriteFile(t, cases, before)
		said := zsdl(t, status, "corpus", "record", path)
		if got, err := os.ReadFile(cases); err != nil || string(got) != after {
			t.Errorf("the corpus is not as it should be (%v), after:\n%s", err, said)
		}
		return said
	}

	for _, mistake := range []string{`{"id": "c5000", "args": [1]}`, `{"id": `} {
		record(unanswered.String()+mistake, exitTrouble, unanswered.String()+mistake)
	}
	const wrong = `{"id": "last", "args": [1], "expected": 2}`
	said := record(unanswered.String()+wrong, exitFinding, answered.String()+wrong)
	if !strings.Contains(said, "c.jsonl:10001: last: ") || !strings.Contains(said, "10001 answers recorded, 0 replaced, 1 problem") {
		t.Errorf("it said:\n%s", said)
	}
}

func TestLargeTypesKeepToTheTime(t *testing.T) {
	t.Parallel()
	const large = "{x: {type: list, items: {type: int, min: 1, max: 100000}, unique: true, min_len: 100000}}"
	path := filepath.Join(t.TempDir(), "t.zspec.zsdl")
	testenv.WriteFile(t, path, header("t", "python_module(builtins)")+
		"invariant a: {for_all: "+large+", steps: assert lib.len(x) == 100000}\n")
	said := zsdl(t, exitFinding, "verify", path, "--timeout", "1")
	if !strings.Contains(said, "time ran out after making") {
		t.Errorf("verify said:\n%.2000s", said)
	}
}
