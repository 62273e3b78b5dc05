package grammar_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/dev/specgen"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func show(nodes ...*grammar.Node) string {
	return value.JSON(value.FromNode(&grammar.Node{Kind: grammar.SequenceNode, Items: nodes}).JSON)
}

func showFields(fields []grammar.Field) string {
	return show(&grammar.Node{Kind: grammar.MappingNode, Pairs: fields})
}

// outline has a line for each typed node but the unknown ones.
func outline(file *grammar.File) (lines []string) {
	add := func(parts ...any) { lines = append(lines, strings.TrimSpace(fmt.Sprintln(parts...))) }
	for _, entry := range file.Entries {
		switch e := entry.(type) {
		case *grammar.HeaderField:
			add("header", e.Key.Text, show(e.Value))
		case *grammar.Backend:
			add("backend", e.Call.Name, e.Call.Argument, e.Call.Closed)
		case *grammar.Provenance:
			add("provenance", showFields(e.Fields))
		case *grammar.Section:
			add("section", e.Key.Text)
		case *grammar.Invariant:
			add("invariant", e.ID, showFields(e.Fields))
		case *grammar.Table:
			add("table", e.ID, showFields(e.Fields), show(e.Columns.Names...))
			for _, row := range e.Rows.List {
				if add("row", show(row.Cells()...)); row.Trailing != nil {
					add("and", showFields(row.Trailing.Fields()))
				}
			}
		}
	}
	return lines
}

var spellings = map[string]string{
	"block": `spec: t
backend: ctypes(z)
provenance:
  notes: x
types: {}
invariant i:
  eq: 1
table t:
  kind: k
  columns:
    - id
    - expected
  rows:
    - [a, {x: 1}]
    - - b
      - 2
      - rfc: r
`,
	"flow": `{spec: t, backend: ctypes(z), provenance: {notes: x}, types: {}, invariant i: {eq: 1},
 table t: {kind: k, columns: [id, expected], rows: [[a, x: 1], [b, 2, {rfc: r}]]}}`,
	"odd keys": `"spec": t
backend : 'ctypes( z )'
? provenance
: {"notes": x}
!!str types: {}
'invariant i': {? eq : 1}
&k table t:
  ? kind
  : k
  "columns" : [id, expected]
  'rows':
  - [a, {x: 1}]
  - [b, 2, {rfc: r},]
`,
	"aliases": `parts: [&b ctypes(z), &p {notes: x}, &e {eq: 1}, &c [id, expected], &x {rfc: r}, &r [b, 2, *x], &t {kind: k, columns: *c}]
spec: t
backend: *b
provenance: *p
types: !!map {}
invariant i: {<<: *e}
table t: &whole
  <<: [*t]
  rows: &rows
    - &first [a, {x: 1}]
    - *r
`,
	"merged rows": `parts: &t {columns: [id, expected], rows: [[a, {x: 1}], [b, 2, {rfc: r}]]}
spec: t
backend: ctypes(z)
provenance: {notes: x}
types: {}
invariant i: {eq: 1}
table t: {kind: k, <<: *t}
`,
}

func TestEverySpellingGivesTheSameTypedNodes(t *testing.T) {
	want := []string{
		`header spec ["t"]`, "backend ctypes z true", `provenance [{"notes":"x"}]`, "section types", `invariant i [{"eq":1}]`,
		`table t [{"kind":"k"}] ["id","expected"]`, `row ["a",{"x":1}]`, `row ["b",2]`, `and [{"rfc":"r"}]`,
	}
	for name, text := range spellings {
		file := grammar.ParseFile(fileOf(text))
		if diff := cmp.Diff(want, outline(file)); diff != "" || len(file.Tree.Errors) > 0 {
			t.Errorf("%s: %v\n%s", name, file.Tree.Errors, diff)
		}
	}
}

func TestTypedNodesKnowTheirPlace(t *testing.T) {
	file := grammar.ParseFile(fileOf("backend: \"cli( git )\"\ntable t:\n  columns: [id]\n  rows:\n    - &a [x, {k: v}] # c\n"))
	call, table := file.Entries[0].(*grammar.Backend).Call, file.Entries[1].(*grammar.Table)
	at, row := file.Tree.File.Slice, table.Rows.List[0]
	got := []string{at(call.NameSpan), at(call.ArgumentSpan), at(table.IDSpan), at(table.Columns.Span()), at(table.Rows.Span()),
		at(row.Span()), at(row.Trailing.Span)}
	if diff := cmp.Diff([]string{"cli", "git", "t", "columns: [id]", "rows:\n    - &a [x, {k: v}]", "&a [x, {k: v}]", "{k: v}"},
		got); diff != "" {
		t.Error(diff)
	}
}

func TestBackendCalls(t *testing.T) {
	for text, want := range map[string]string{
		"cli": "cli  false", "cli(": "cli  false", "cli(a": "cli a false", "cli()": "cli  true", "(a)": " a true",
		"cli(a (1))": "cli a (1) true", "cli(a) b": "cli a) b false", "[1]": "  false",
	} {
		call := grammar.ParseFile(fileOf("backend: " + text)).Entries[0].(*grammar.Backend).Call
		if got := fmt.Sprintf("%s %s %t", call.Name, call.Argument, call.Closed); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTheGrammarKnowsEveryTopLevelKey(t *testing.T) {
	for _, name := range slices.Concat(kinds.Header.Names(), kinds.Sections.Names()) {
		entry := grammar.ParseFile(fileOf(name + ": x")).Entries[0]
		_, isSection := entry.(*grammar.Section)
		if _, isUnknown := entry.(*grammar.Unknown); isUnknown || isSection != (kinds.Sections.Field(name) != nil) {
			t.Errorf("`%s` is read as a %T; add it to headerKeys or to the section production", name, entry)
		}
	}
}

func TestABrokenRowCostsOnlyItself(t *testing.T) {
	for _, broken := range []string{
		"    - [b, [1]", "    - [b, , 1]", "    - [b, \"open]", "    - [b, f([1])]", "    - [b] junk", "    - [b],", "    [b]", "\t- [b]",
		"   - [b]", "      - [b]", "    - [b, \"\\d\"]", "    - [b, \x02]", "    - - b\n      c",
		"    - [b,\n      1 }\n    ]", "    - [b]\n    # \x02",
	} {
		file := grammar.ParseFile(fileOf("table t:\n  columns: [id]\n  rows:\n    - [a]\n" + broken + "\n    - [\"c\"]\n  kind: k\nspec: s\n"))
		if len(file.Tree.Errors) != 1 || file.Tree.Blocks[0].Value.Kind == grammar.BadNode {
			t.Errorf("%q: %v", broken, file.Tree.Errors)
			continue
		}
		want := []string{`table t [{"kind":"k"}] ["id"]`, `row ["a"]`, "row []", `row ["c"]`, `header spec ["s"]`}
		if diff := cmp.Diff(want, outline(file)); diff != "" {
			t.Errorf("%q:\n%s", broken, diff)
		} else if row := file.Entries[0].(*grammar.Table).Rows.List[1]; !row.Span().Contains(file.Tree.Errors[0].Span.Start) {
			t.Errorf("%q: the error is outside the row", broken)
		}
	}
}

var unfinished = map[string]string{
	"a:\n  b: [1, [2\n  c: 3":                `{"a":{"b":[1,[2]],"c":3}}`,
	"a:\n  b: \"open\n  c: 'it\n":            `{"a":{"b":"open","c":"it"}}`,
	"a:\n  word\n  c: 3":                     `{"a":{"word":null,"c":3}}`,
	"a:\n  - b: 1\n    c\n  - {d: 1, e\n  f": `{"a":[{"b":1,"c":null},{"d":1,"e":null},"f"]}`,
	"a:\n- 1\n- - 2\n  - 3\nb: [{c: 1]":      `{"a":[1,[2,3]],"b":[{"c":1}]}`,
	"a: [\n  1, # one\n  b: 2 ,,\n]\nc: d#e": `{"a":[1,{"b":2}],"c":"d#e"}`,
	"a: &x {b: 1\r\nc:\r\n  <<: *x\r\n":      `{"a":{"b":1},"c":{"b":1}}`,
	"a: f({k: 1})\n- stray\nc: [1] junk":     `{"a":"f({k: 1})","c":[1]}`,
	"a:\n    b: !\x01\n  c: *\x01":           `{"a":{"b":"!\u0001","c":"*\u0001"}}`,
}

func TestUnfinishedTextKeepsItsShape(t *testing.T) {
	for text, want := range unfinished {
		if got := value.JSON(document(grammar.ParseUnfinished(fileOf(text)).Tree)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestUnfinishedTextAlwaysHasAReading(t *testing.T) {
	g := specgen.New(4)
	for range 1000 {
		text := g.Edit(g.Edit(g.Spec()))
		tree := grammar.ParseUnfinished(fileOf(text)).Tree
		checkSpans(t, tree)
		for _, block := range tree.Blocks {
			if block.Value.Kind == grammar.BadNode && !strings.HasPrefix(tree.File.Slice(block.Span), "-") {
				t.Fatalf("%q has no reading", tree.File.Slice(block.Span))
			}
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	for _, deep := range []string{"[", "- ", "!a ", "{a: "} {
		text := "a:\n " + strings.Repeat(deep, 100_000)
		if errs := parse(text).Errors; len(errs) != 1 {
			t.Errorf("%q: got %v", deep, errs)
		}
		checkSpans(t, grammar.ParseUnfinished(fileOf(text)).Tree)
	}
}
