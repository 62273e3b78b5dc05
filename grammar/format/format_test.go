package format

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

func file(text string) *source.File { return source.New("t.zspec.zsdl", []byte(text)) }

// cases holds inputs with their results. Those in testdata can show no white
// space at the end of a line or a file.
func cases(t testing.TB) map[string]string {
	all := map[string]string{
		"":                                  "",
		"\n \n":                             "",
		"\n\n# only  \n\n":                  "# only\n",
		"a:\t1  \n\n\n\nb:  'x'":            "a: 1\n\nb: 'x'\n",
		"a:  1\r\n\r\n\r\nb: |\r\n   x\r\n": "a: 1\r\n\r\nb: |\r\n  x\r\n",
		"a:  1\rb: 2":                       "a: 1\rb: 2\r",
		"a: |\n    no final break":          "a: |\n  no final break",
		"a: |-\n    stripped":               "a: |-\n  stripped\n",
		"a: |+\n    kept  \n \n\n\n":        "a: |+\n  kept  \n\n\n\n",
		"a: \"x\\  \n      y  \n \n z\"\n":  "a: \"x\\ \n  y\n\n  z\"\n",
		"--- {a: 1,\nb: 2}\n":               "--- {a: 1,\n     b: 2}\n",
	}
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases in testdata")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all[string(archive.Files[0].Data)] = string(archive.Files[1].Data)
	}
	return all
}

func TestCases(t *testing.T) {
	for input, want := range cases(t) {
		for _, text := range []string{input, want} {
			if got, err := Source(file(text)); got != want || err != nil {
				t.Errorf("error %v; -want +got:\n%s", err, cmp.Diff(want, got))
			}
		}
	}
}

func TestSyntaxErrorIsADiagnostic(t *testing.T) {
	_, err := Source(file("a: 1\nb: [\n"))
	if problem, ok := errors.AsType[source.Diagnostic](err); !ok || !strings.HasPrefix(problem.Error(), "t.zspec.zsdl:2:4:") {
		t.Errorf("got %v", err)
	}
}

func TestConfirmRefusesAChange(t *testing.T) {
	before := digest(grammar.ParseFile(file("a: &x !hex ff # c\n")))
	for _, after := range []string{"a: &x !hex fe # c\n", "a: &x !hex 'ff' # c\n", "a: &x ff # c\n",
		"a: !hex ff # c\n", "a: &x !hex ff\n", "a: [ # c\n", "\xff"} {
		if confirm(before, file(after)) == nil {
			t.Errorf("%q passes for the original", after)
		}
	}
}

func TestResultGrowsLinearly(t *testing.T) {
	var text strings.Builder
	long := strings.Repeat("x", 10_000)
	fmt.Fprintf(&text, "%s: [0,\n%s]\ntable t:\n  rows:\n  - [%[1]s, 1] # long\n", long[:1000], strings.Repeat("1,\n", 5000))
	for i := range 5000 {
		fmt.Fprintf(&text, "  - [r%d,1] # short\n", i)
	}
	if got, err := Source(file(text.String())); err != nil || len(got) > 2*text.Len() {
		t.Errorf("%d bytes became %d, with error %v", text.Len(), len(got), err)
	}
}

func FuzzSource(f *testing.F) {
	for input := range cases(f) {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, err := Source(file(text))
		if _, isSyntax := errors.AsType[source.Diagnostic](err); isSyntax {
			return
		}
		if twice, again := Source(file(once)); err != nil || again != nil || twice != once {
			t.Errorf("%q\n once %q, %v\ntwice %q, %v", text, once, err, twice, again)
		}
	})
}
