package checker_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/manual"
)

var word = regexp.MustCompile(`[a-z][a-z_0-9]{3,}`)

// slips each put one mistake that authors make into a spec.
var slips = []func(random *rand.Rand, text string) string{
	func(random *rand.Rand, text string) string { // Two letters swapped.
		words := word.FindAllStringIndex(text, -1)
		at := words[random.IntN(len(words))]
		i := at[0] + random.IntN(at[1]-at[0]-1)
		return text[:i] + text[i+1:i+2] + text[i:i+1] + text[i+2:]
	},
	func(random *rand.Rand, text string) string { // A letter left out.
		words := word.FindAllStringIndex(text, -1)
		at := words[random.IntN(len(words))]
		i := at[0] + random.IntN(at[1]-at[0])
		return text[:i] + text[i+1:]
	},
	func(random *rand.Rand, text string) string { // A header line left out.
		return strings.Join(slices.Delete(strings.SplitAfter(text, "\n"), random.IntN(4), 4), "")
	},
	func(_ *rand.Rand, text string) string { return strings.ReplaceAll(text, `"`, "") },
	func(_ *rand.Rand, text string) string { return strings.ReplaceAll(text, "'", `"`) },
	func(_ *rand.Rand, text string) string {
		return strings.Replace(text, "\ninvariant", "\n---\ninvariant", 1)
	},
}

func TestFixRemovesDiagnosticsAndBringsNone(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	check := func(text string) *checker.Result {
		return checker.Check(source.New("example.zspec.zsdl", []byte(text)), checker.Options{})
	}
	fixable := 0
	for range 3000 {
		kind := kinds.All[random.IntN(len(kinds.All))]
		text := slips[random.IntN(len(slips))](random, manual.Example(kind))
		if random.IntN(2) == 0 {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		before := check(text)
		fixed, applied := checker.Fix(before.Spec.File, checker.Options{})
		if applied == 0 {
			continue
		}
		fixable++
		after := check(fixed)
		isNew := func(d source.Diagnostic) bool {
			return !slices.ContainsFunc(before.Diagnostics, func(old source.Diagnostic) bool { return old.Code == d.Code })
		}
		// Until its syntax is mended, a block's other mistakes cannot be seen.
		worse := !before.HasSyntaxErrors() && (len(after.Diagnostics) >= len(before.Diagnostics) || slices.ContainsFunc(after.Diagnostics, isNew))
		if worse || len(after.Tree.Errors) > 0 && len(after.Tree.Errors) >= len(before.Tree.Errors) {
			t.Fatalf("%s\n%s\nbecame\n%s\n%s", text, showDiagnostics(before), fixed, showDiagnostics(after))
		}
		if _, again := checker.Fix(after.Spec.File, checker.Options{}); again > 0 ||
			strings.Contains(text, "\r") && strings.Count(fixed, "\n") != strings.Count(fixed, "\r\n") {
			t.Fatalf("fixing %q gave %q, which is not final or mixes line endings", text, fixed)
		}
	}
	if fixable < 1000 {
		t.Errorf("only %d slips were fixed", fixable)
	}
}

func TestEveryKindsExampleIsClean(t *testing.T) {
	for _, kind := range kinds.All {
		if result := checker.Check(source.New("example.zspec.zsdl", []byte(manual.Example(kind))),
			checker.Options{}); len(result.Diagnostics) > 0 {
			t.Errorf("%s:\n%s", kind.Name, showDiagnostics(result))
		}
	}
}

// Each of these has a fix that an editor offers, but that might not be what its author meant.
func TestAGuessIsNotApplied(t *testing.T) {
	const header = "spec: t\nversion: \">=0\"\nprovenance: {derived_from: [a]}\n"
	const python, check = header + "backend: python_module(m)\n", "invariant a:\n  call: f()\n"
	for _, text := range []string{
		header + check + "  eq: 1\n",
		python + "invariant a: {kind: python_call_ne, function: f, expected: 1}\n",
		python + "invariant a: {kind: python_call_neq, function: f, expected: 1}\n",
		python + "invariant a: {kind: python_call_eq, function: f, unexpected: 1}\n",
		python + check + "  seq: 1\n",
		python + check + "  eq: “quoted”\n",
		python + check + "  eq: `word`\n",
		python + check + `  eq: "it\'s"` + "\n",
		python + check + `  eq: "\u{41}"` + "\n",
		header + "backend: cli(sh)\ninvariant a: {kind: cli_exits_with, expected_exit: '010'}\n",
		python + "invariant a: {kind: python_call_eq, expected: &n yes, function: *n}\n",
		python + check + "  description: &first x\n  eq: *firsts\n",
		python + check + "  eq: 1\n---\n" + python,
		python + "invariant a:\n\tcall: f()\n\teq: |\n\t\tall:\n\t\t\tmake\n",
		python + "invariant a:\n  steps: |\n    assert f(box.size = 2) == 1\n",
		header + "backend: ctypes(c)\ninvariant a: {kind: call_eq, function: f, restype: c_uint12, expected: 1}\n",
	} {
		file := source.New("t.zspec.zsdl", []byte(text))
		result := checker.Check(file, checker.Options{})
		isOffered := slices.ContainsFunc(result.Diagnostics, func(d source.Diagnostic) bool { return d.Fix != nil })
		if fixed, _ := checker.Fix(file, checker.Options{}); fixed != text || !isOffered {
			t.Errorf("%s\n%s\nbecame\n%s", text, showDiagnostics(result), fixed)
		}
	}
}
