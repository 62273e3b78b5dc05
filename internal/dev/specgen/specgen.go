// Package specgen makes specs and edits to them at random, for property tests.
package specgen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Generator gives the same texts for the same seed.
type Generator struct{ *rand.Rand }

// New returns a generator.
func New(seed uint64) Generator { return Generator{rand.New(rand.NewPCG(seed, 0))} }

func (g Generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// Spec returns a spec that is free of syntax errors, and mostly of others too.
func (g Generator) Spec() string {
	var out strings.Builder
	out.WriteString("spec: t\nversion: \">=3\"\nbackend: python_module(math)\nprovenance:\n  derived_from:\n    - a\n    - b\n")
	out.WriteString("  notes: &base {category: shared}\n  created_at: &one 1\n")
	for i := range 1 + g.IntN(4) {
		out.WriteString(g.oneOf("", "\n", "\n# a comment\n"))
		if g.IntN(2) == 0 {
			g.table(&out, i)
		} else {
			g.invariant(&out, i)
		}
	}
	if g.IntN(8) == 0 {
		return strings.ReplaceAll(out.String(), "\n", "\r\n")
	}
	return out.String()
}

func (g Generator) invariant(out *strings.Builder, n int) {
	fields := []string{"kind: python_call_eq", "function: floor", "args: [" + g.value(2) + "]", "expected: " + g.value(2)}
	if g.IntN(3) == 0 {
		fields = []string{"call: floor(1.5)", "eq: " + g.value(1), g.oneOf("<<: *base", "\"category\" : x", "notes:")}
	}
	if g.IntN(4) == 0 {
		fmt.Fprintf(out, "invariant i%d: {%s }\n", n, strings.Join(fields, " , "))
		return
	}
	fmt.Fprintf(out, "invariant i%d:\n  %s\n%s", n, strings.Join(fields, "\n  "), g.oneOf("", "  description: |+\n    text\n\n"))
}

func (g Generator) table(out *strings.Builder, n int) {
	fmt.Fprintf(out, "table t%d:\n  kind: python_call_eq\n  function: floor\n  id_prefix: t%[1]d\n", n)
	out.WriteString(g.oneOf("", "", "", "  describe: \"{args[0]} is {expected}\"\n", "  <<: *base\n", "  catgory: x\n"))
	out.WriteString("  columns: [id, args, expected]\n  rows:\n")
	indent := g.oneOf("    ", "    ", "  ")
	for i := range 1 + g.IntN(8) {
		cells := []string{fmt.Sprint("r", i), "[" + g.value(1) + "]", g.value(2)}
		switch g.IntN(10) {
		case 0:
			fmt.Fprintf(out, "%s- - %s\n", indent, strings.Join(cells, "\n"+indent+"  - "))
		case 1:
			fmt.Fprintf(out, "%s- [%s,\n%[1]s  {notes: n}]\n", indent, strings.Join(cells, ", "))
		default:
			fmt.Fprintf(out, "%s- [%s]%s\n", indent, strings.Join(cells, ", "), g.oneOf("", "", "", " # note", "\n", "\n# note"))
		}
	}
	out.WriteString(g.oneOf("", "", "  rfc: after the rows\n"))
}

func (g Generator) value(depth int) string {
	choice := g.IntN(12)
	switch {
	case choice == 0:
		return g.oneOf("!b64 YQ==", "*one", "&x 2", "!tuple [1]", "1e3", "[k: v]", "{a, ? b}")
	case choice > 3 || depth == 0:
		return g.oneOf("1", "2.5", "word", "two words", `"a\tb"`, "'it''s'", "~", "é")
	case choice == 1:
		return "{k: " + g.value(depth-1) + "}"
	}
	items := make([]string, g.IntN(4))
	for i := range items {
		items[i] = g.value(depth - 1)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

var fragments = []string{
	"[", "]", "{", "}", ",", ", ", ": ", ":", "- ", " ", "  ", "\t", "\n", "\r\n", "\r",
	"\"", "'", "#", " # c", "|", "&one ", "*one", "!", "? ",
	"x", "1", "r1", "---\n", "\x01", "rows:", "\n    - [new, [1], 1]", "\ninvariant n:\n",
	" # zsdl: ignore[unknown-field]", ", {notes: a, notes: b}",
}

// Edit returns text after one change of a kind that typing makes.
func (g Generator) Edit(text string) string {
	at := g.IntN(len(text) + 1)
	lines := strings.SplitAfter(text, "\n")
	line, other := g.IntN(len(lines)), g.IntN(len(lines))
	switch g.IntN(6) {
	case 0:
		lines[line] = ""
	case 1:
		lines[line] = lines[other] + lines[line]
	case 2:
		return strings.ToValidUTF8(text[:at]+text[min(at+1+g.IntN(3), len(text)):], "")
	default:
		return strings.ToValidUTF8(text[:at]+g.oneOf(fragments...)+text[at:], "")
	}
	return strings.Join(lines, "")
}
