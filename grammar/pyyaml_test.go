package grammar_test

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var documentCount = flag.Int("documents", 3000, "how many generated documents to compare with PyYAML")

// pieces are joined at random. Tabs and a few other places where ZSDL is
// knowingly more lenient than PyYAML are left out.
var pieces = []string{
	"a", "b c", "key: ", "k2:", ": ", ":", "- ", "-", "? ", "\n", "\n ", "\n ", "\n  ", "\n  ", "\n    ", "\n\n  ", "\r\n ", " ", " ",
	"[", "]", "{", "}", ", ", ",", "[1, 2]", "{x: y}", `"`, "'", `"q\n"`, "'it''s'", `\`, " # note", "#",
	"|", ">", "|-\n  ", ">+\n   ", "|2\n   ", "&x ", "*x", "<<: ", "!!str ", "! ",
	"1", "010", "1.5", "1:30", "0x1F", "1e3", "~", "no", "é",
}

func TestAgreesWithPyYAML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	documents := make([]string, *documentCount)
	for i := range documents {
		text := "root:" + []string{" ", "\n ", "\n- "}[random.IntN(3)]
		for range 1 + random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		// The line after the last keeps every piece inside the first block.
		documents[i] = strings.ReplaceAll(text, "\n\n", "\n \n") + "\nend: 1\n"
	}

	accepted := 0
	for i, want := range readWithPyYAML(t, documents) {
		if want == "unclear" {
			continue
		}
		got := "error"
		if tree := parse(documents[i]); len(tree.Errors) == 0 {
			got = value.JSON(document(tree))
			accepted++
		}
		if got != want {
			t.Errorf("%q\n   got %s\nPyYAML %s", documents[i], got, want)
		}
	}
	if accepted < len(documents)/5 {
		t.Errorf("only %d of %d documents were valid, too few to compare values", accepted, len(documents))
	}
}

func readWithPyYAML(t *testing.T, documents []string) []string {
	input, err := json.Marshal(documents)
	if err != nil {
		t.Fatal(err)
	}
	python := exec.Command(testenv.PythonWith(t, "yaml"), "testdata/read_with_pyyaml.py")
	python.Stdin, python.Stderr = strings.NewReader(string(input)), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var results []string
	if err := json.Unmarshal(output, &results); err != nil || len(results) != len(documents) {
		t.Fatalf("got %d results for %d documents: %v", len(results), len(documents), err)
	}
	return results
}
