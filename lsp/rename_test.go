package lsp

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
)

// randomSteps writes steps that are also Python, in which four names hide one another. Each passes what it sees to `note`.
func randomSteps(random *rand.Rand) string {
	name := func() string { return string(rune('p' + random.IntN(4))) }
	var expression func(depth int) string
	expression = func(depth int) string {
		own := name()
		switch random.IntN(2 + 3*min(depth, 1)) {
		case 0:
			return fmt.Sprint(random.IntN(1000))
		case 1:
			return own
		case 2:
			return fmt.Sprintf("(lambda %s: %s)(%s)", own, expression(depth-1), expression(depth-1))
		case 3:
			return fmt.Sprintf("[%s for %s in [%s]]", expression(depth-1), own, expression(depth-1))
		}
		return fmt.Sprintf("(%s, %s)", expression(depth-1), expression(depth-1))
	}
	parameter := name()
	return strings.Join([]string{
		"p = 1", "q = 2",
		fmt.Sprintf("def f(%s=%s):", parameter, expression(0)),
		fmt.Sprintf("  %s = %s", name(), parameter),
		"  return " + expression(2),
		fmt.Sprintf("assert note(f(%s=%s), f(), %s)", parameter, expression(1), expression(2)),
	}, "\n")
}

// CPython must see the same values before and after any rename that is not refused.
func TestRenamesKeepTheMeaning(t *testing.T) {
	t.Parallel()
	const head = "backend: python_module(m)\ninvariant a:\n  steps: |\n    "
	random, files := rand.New(rand.NewPCG(1, 2)), map[string]string{}
	for i := range 25 {
		files[fmt.Sprint(i, ".zspec.zsdl")] = head + strings.ReplaceAll(randomSteps(random), "\n", "\n    ") + "\n"
	}
	e := start(t, setup{files: files})
	steps := func(text string) string { return strings.ReplaceAll(strings.TrimPrefix(text, head), "\n    ", "\n") }
	var pairs [][2]string
	for file, text := range files {
		e.open(file, text)
		for _, at := range regexp.MustCompile(`\b[pqrs]\b`).FindAllStringIndex(text, -1) {
			for _, name := range []string{"p", "q", "r", "s"} {
				params := e.at(file, at[0])
				params["newName"] = name
				var edit workspaceEdit
				if name != text[at[0]:at[1]] && e.try("textDocument/rename", params, &edit) == nil {
					pairs = append(pairs, [2]string{steps(text), steps(e.applied(text, edit.Changes[e.uri(file)]))})
				}
			}
		}
	}
	if len(pairs) < 200 {
		t.Errorf("only %d renames were made", len(pairs))
	}
	data, err := json.Marshal(pairs)
	e.must(err)
	dir := testenv.WriteFiles(t, map[string]string{"pairs.json": string(data), "compare.py": `import json
def seen(code):
    values = []
    exec(code, {"r": "the library's r", "s": "the library's s", "note": lambda *args: values.append(args) or True})
    return values
for before, after in json.load(open("pairs.json")):
    if before == after or seen(before) != seen(after):
        print(before, after, sep="\nbecame\n")
`})
	if differences := testenv.Output(t, dir, nil, testenv.Tool(t, "python3"), filepath.Join(dir, "compare.py")); differences != "" {
		t.Error(differences)
	}
}
