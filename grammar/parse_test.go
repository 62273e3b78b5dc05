package grammar_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func parse(text string) *grammar.Tree { return grammar.Parse(source.New("t.zsdl", []byte(text))) }

func document(tree *grammar.Tree) value.Value {
	root := &grammar.Node{Kind: grammar.MappingNode}
	for _, block := range tree.Blocks {
		root.Pairs = append(root.Pairs, grammar.Pair{Key: block.Key, Value: block.Value})
	}
	return value.FromNode(root).JSON
}

var valueCases = []struct{ name, text, want string }{
	{"nothing", "# only a comment\n", `{}`},
	{"markers", "%YAML 1.1\n---\na: 1\n...\n# the end\n", `{"a":1}`},
	{"indented root", "  a: 1\n  b:\n  - 2\n", `{"a":1,"b":[2]}`},
	{"flow root", "{\"a\": 1,\n b: [2]}\n", `{"a":1,"b":[2]}`},
	{"flow continues in column 0", "a: {\nb: 1,\nc: 2\n}\nd: 3", `{"a":{"b":1,"c":2},"d":3}`},
	{"quote continues in column 0", "a: \"x\nb: y\"\n", `{"a":"x b: y"}`},
	{"tabs between tokens", "a:\t[1,\t2]\t# c\nb: x\ty\n", `{"a":[1,2],"b":"x\ty"}`},
	{"CRLF", "a: |\r\n  x\r\n  y\r\nb: 'p\r\n  q'\r\n", `{"a":"x\ny\n","b":"p q"}`},
	{"bytes tags", "a: [!b64 YQ==, !hex 010, !ascii no]",
		`{"a":[{"type":"bytes_b64","value":"YQ=="},{"type":"bytes_hex","value":"010"},{"type":"bytes_ascii","value":"no"}]}`},
	{"tuple tag", "a: !tuple [1, .nan, -.inf]",
		`{"a":{"type":"tuple","value":[1,{"type":"float","value":"nan"},{"type":"float","value":"-inf"}]}}`},
	{"dates stay text", "a: 2026-01-31", `{"a":"2026-01-31"}`},
	{"big numbers", "a: [18446744073709551616, 1.0, 1.0e+22, -0.0]", `{"a":[18446744073709551616,1.0,1e+22,-0.0]}`},
	{"surrogates", `a: ["\ud83d\ude00", "\ud800"]`, `{"a":["😀","\ud800"]}`},
	{"alias across blocks", "a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}", `{"a":{"p":1,"q":2},"b":{"p":1,"q":3}}`},
	{"last duplicate wins in first place", "a: {x: 1, y: 2, x: 3}", `{"a":{"x":3,"y":2}}`},
}

func TestValues(t *testing.T) {
	for _, c := range valueCases {
		t.Run(c.name, func(t *testing.T) {
			tree := parse(c.text)
			if len(tree.Errors) > 0 {
				t.Fatal(tree.Errors)
			}
			if got := value.JSON(document(tree)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

var errorCases = []struct{ text, code, at, mentions, fixed string }{
	{"a: 1\nb:\u00a0x\n", "syntax", "\u00a0", "no-break space", "a: 1\nb: x\n"},
	{"b:\u00a0x\na: 1\n", "syntax", "\u00a0", "no-break space", "b: x\na: 1\n"},
	{"```yaml\na: 1\n", "syntax", "```yaml", "code fence", ""},
	{"a:\n\tb: 1\n", "tab-indent", "\t", "tab", "a:\n  b: 1\n"},
	{"a:\n  -\tb: 1\n", "tab-indent", "\t", "tab", ""},
	{"a:\n  - [\n  \tb]\n", "tab-indent", "\t", "tab", "a:\n  - [\n    b]\n"},
	{`a: "\d+"`, "bad-escape", `\d`, "single quotes", `a: '\d+'`},
	{"a:\n  call: f({\"k\": 1})  # c\n", "needs-quotes", `f({"k": 1})`, "single quotes", "a:\n  call: 'f({\"k\": 1})'  # c\n"},
	{"a: [x, f([1, 2]), 3]", "needs-quotes", "f([1, 2])", "`[`", "a: [x, 'f([1, 2])', 3]"},
	{"a: [http://x?y, 1]", "needs-quotes", "http://x?y", "`?`", "a: ['http://x?y', 1]"},
	{"version: >=3.9\n", "needs-quotes", ">=3.9", "'>=3.9'", "version: '>=3.9'\n"},
	{"a: @scope/name", "needs-quotes", "@scope/name", "`@`", "a: '@scope/name'"},
	{"a: *.txt", "needs-quotes", "*.txt", "alias", "a: '*.txt'"},
	{"a: “x: y”", "needs-quotes", "“x", "smart", ""},
	{"a: 1\n---\nb: 2\n", "second-document", "---", "one YAML document", "a: 1\nb: 2\n"},
	{"a:\n  - [x, [1, 1]\n  - [y, 2]\n", "syntax", "[", "never closed", ""},
	{"a: [1}", "syntax", "[", "never closed", ""},
	{"a: 'x\nb: 1\n", "syntax", "'x", "no closing", ""},
	{"a: 'it's'", "syntax", "s'", "`''`", ""},
	{"a:\n  b: 1\n  c\n", "syntax", "c", "no `:`", ""},
	{"a:\n  b: '1'\n  c:2\n", "syntax", "c:2", "space after", ""},
	{"a:\n  b: 1\n    c: 2\n", "syntax", "c", "line it up", ""},
	{"a:\n    b: 1\n  c: 2\n", "syntax", "c", "indentation", ""},
	{"a:\n  f: x\n   args: [1]\n", "syntax", "args", "line it up", ""},
	{"a:\n  from\n    - x\n  b: 1\n", "syntax", "from", "no `:`", ""},
	{"a:\n  b: '1'\n  // note\n", "syntax", "// note", "`#`", ""},
	{"invariant: x\n  eq: 1\n", "syntax", "invariant: x", "before the colon", "invariant x:\n  eq: 1\n"},
	{"invariant x\n  eq: 1\n", "syntax", "invariant x", "needs a `:`", "invariant x:\n  eq: 1\n"},
	{"a:\n  - [1]\n  [2]\n", "syntax", "[2]", "`- `", "a:\n  - [1]\n  - [2]\n"},
	{"a:\n  - [1],\n  - [2]\n", "syntax", ",", "no `,`", "a:\n  - [1]\n  - [2]\n"},
	{"a:\n  b: \"x\n  c: \"y\"\n", "syntax", `"x`, "no closing", ""},
	{"a: \"x\ninvariant b:\n  eq: 5\"\n", "syntax", `"x`, "no closing", ""},
	{"a: !!binary YQ==", "bad-tag", "!!binary", "`!b64`", "a: !b64 YQ=="},
	{"a: [1, , 2]", "syntax", ",", "expected a value", ""},
	{"a: ['x' 'y']", "syntax", "'y'", "expected `,`", ""},
	{"a: x\x01", "syntax", "\x01", "U+0001", ""},
	{"a: {[1]: 2}", "syntax", "[1]", "key cannot be a list", ""},
	{"a: {<<: 1}", "syntax", "1", "merges a mapping", ""},
	{"- 1\n", "syntax", "-", "top-level key", ""},
	{"a: !b46 YQ==", "bad-tag", "!b46", "`!b64`", "a: !b64 YQ=="},
	{"a: !tuple 1", "bad-tag", "!tuple", "a list", ""},
	{"a: !!int x", "bad-tag", "!!int x", "cannot be read", ""},
	{"a: &base 1\nb: *bsae", "undefined-alias", "*bsae", "`*base`", "a: &base 1\nb: *base"},
	{"a: &x [*x]", "undefined-alias", "*x", "itself", ""},
	{"a: " + strings.Repeat("[", 300), "limit", "[", "256", ""},
	{"a: caf\xe9", "encoding", "\ufffd", "0xE9", ""},
}

func TestErrors(t *testing.T) {
	for _, c := range errorCases {
		t.Run(c.text, func(t *testing.T) {
			tree := parse(c.text)
			if len(tree.Errors) != 1 {
				t.Fatalf("want one error, got %v", tree.Errors)
			}
			got := tree.Errors[0]
			if at := tree.File.Slice(got.Span); got.Code != c.code || at != c.at || !strings.Contains(got.Message, c.mentions) {
				t.Errorf("got %s at %q: %s", got.Code, at, got.Message)
			}
			fixed := ""
			if got.Fix != nil {
				fixed = tree.File.Apply(got.Fix.Edits)
			}
			if fixed != c.fixed {
				t.Errorf("the fix gives %q, want %q", fixed, c.fixed)
			}
		})
	}
}

func TestAnErrorCostsOneBlock(t *testing.T) {
	for _, broken := range []string{"[1,", "{a: [", `"open`, "'open", "a: b: c", "\n\tx: 1", "]"} {
		// More broken blocks than may each be read to the end of the file.
		var text strings.Builder
		var want []string
		for i := range 12 {
			fmt.Fprintf(&text, "invariant bad%d:\n  x: %s\n\ntable good%d:\n  y: [1, 'a', \"b\"]\n", i, broken, i)
			want = append(want, fmt.Sprint("bad", i, " ", grammar.BadNode), fmt.Sprint("good", i, " ", grammar.MappingNode))
		}
		tree := parse(text.String())
		var got []string
		for _, block := range tree.Blocks {
			got = append(got, fmt.Sprint(tree.File.Slice(block.IDSpan), " ", block.Value.Kind))
		}
		if diff := cmp.Diff(want, got); diff != "" || len(tree.Errors) != 12 {
			t.Errorf("with %q: %d errors\n%s", broken, len(tree.Errors), diff)
		}
	}
}

func TestSpans(t *testing.T) {
	tree := parse("# é\ntable t: # head\n  a: &x !tuple [1, 'b'] # tail\n  b:\n  c: |\n    text\n\n  d:\n  - {k: v}\n")
	var got []string
	tree.Blocks[0].Value.Walk(func(n *grammar.Node) bool {
		got = append(got, tree.File.Slice(n.Extent()))
		return true
	})
	for _, comment := range tree.Comments {
		got = append(got, tree.File.Slice(comment))
	}
	want := []string{
		"a", "&x !tuple [1, 'b']", "1", "'b'", "b", "", "c", "|\n    text", "d", "- {k: v}", "{k: v}", "k", "v",
		"# é", "# head", "# tail",
	}
	if diff := cmp.Diff(want, got[1:]); diff != "" {
		t.Error(diff)
	}
}

func TestLongSequencesKeepEveryItem(t *testing.T) {
	const rows = 3000
	var text strings.Builder
	text.WriteString("a:\n  rows:\n")
	for i := range rows {
		fmt.Fprintf(&text, "    - [%d]\n", i)
	}
	items := parse(text.String()).Blocks[0].Value.Pairs[0].Value.Items
	if len(items) != rows {
		t.Fatalf("got %d items", len(items))
	}
	for i, item := range items {
		if item.Items[0].Text != fmt.Sprint(i) {
			t.Fatalf("item %d is %s", i, item.Items[0].Text)
		}
	}
	if tree := parse(strings.Replace(text.String(), "[7]", "[7, , 1]", 1)); len(tree.Errors) != 1 ||
		tree.File.LineAt(tree.Errors[0].Span.Start) != 10 {
		t.Errorf("got %v, want one error on line 10", tree.Errors)
	}
}

func TestAliasesCannotExpandWithoutBound(t *testing.T) {
	wide, deep := "a0: &a0 [x, x]\n", "a0: &a0 x\n"
	for i := 1; i < 300; i++ {
		wide += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
		deep += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for text, want := range map[string]string{wide: "one million nodes", deep: "256 deep"} {
		if errs := parse(text).Errors; len(errs) == 0 || !strings.Contains(errs[0].Message, want) {
			t.Errorf("got %v, want a message with %q", errs, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range valueCases {
		f.Add(c.text)
	}
	for _, c := range errorCases {
		f.Add(c.text)
	}
	for text := range unfinished {
		f.Add(text)
	}
	for _, text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := fileOf(text)
		parsed := grammar.ParseFile(file)
		sameFile(t, grammar.ParseThoroughly(file), parsed)
		for _, tree := range []*grammar.Tree{parsed.Tree, grammar.ParseUnfinished(file).Tree} {
			checkSpans(t, tree)
			if _, err := value.ParseJSON(value.JSON(document(tree))); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func checkSpans(t *testing.T, tree *grammar.Tree) {
	inside := func(inner, outer source.Span) {
		if inner.Start < outer.Start || inner.End < inner.Start || outer.End < inner.End || !utf8.ValidString(tree.File.Slice(inner)) {
			t.Fatalf("%q: span %v does not lie on characters within %v", tree.File.Text, inner, outer)
		}
	}
	rest := source.Span{End: len(tree.File.Text)}
	for _, problem := range tree.Errors {
		inside(problem.Span, rest)
		if problem.Fix != nil {
			tree.File.Apply(problem.Fix.Edits)
		}
	}
	for _, block := range tree.Blocks {
		inside(block.Span, rest)
		rest.Start = block.Span.End
		block.Value.Walk(func(n *grammar.Node) bool {
			inside(n.Extent(), block.Span)
			return true
		})
	}
}
