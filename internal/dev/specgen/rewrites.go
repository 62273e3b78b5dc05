package specgen

import (
	"fmt"
	"regexp"
	"strings"
)

// Library is the Python module `m` that the specs of Rewrite run against.
const Library = "def same(x): return x\ndef inc(n: int) -> int: return n + 1\n"

// Flaw is a kind of thing that one route mends.
type Flaw int

// The flaws.
const (
	// NoFlaw gives a spec that passes.
	NoFlaw Flaw = iota
	// WrongValue is for --update and the editor.
	WrongValue
	// Slip is for --fix.
	Slip
	// NoAnswer is for corpus record.
	NoAnswer
)

// In these blocks, @ is a fresh id, and «old→new» is a flaw and its mending.
var flawed = map[Flaw][]string{
	WrongValue: {
		"invariant @: {call: same(2), eq: «1→2»}  # é\n",
		"invariant @:\n  call: same('b')\n  eq:   '«a→b»'  # why\n",
		"invariant @:\n  call: same([1, 2])\n  eq:\n  # first\n  - 0x1\n\n  - «3→2» # second\n",
		"invariant @:\n  <<: *base\n  call: same('a\\nc\\n')\n  eq: |\n    a\n    «b→c»\n  # after\n",
		"invariant @:\n  call: same([1, 2])\n  eq: [*one, «1→2»]\n",
		"invariant @:\n  steps: |+  # head\n    # first\n    assert same([1, '#']) == [\n      «2→1»,  # one\n\n      '#',\n    ]\n\n",
		"invariant @:\n  steps: >-\n    assert same(2)\n    == «?→2»\n",
		"invariant @: {steps: \"assert same('\\u00e9') ==\n  «?→'é'»\"}\n",
		"invariant @:\n  steps: |\n    assert same({'a': 1, 'b': 2}) == «{'a': 0b1}→{'a': 0b1, 'b': 2}» # c\n",
		"table @:\n  steps: assert inc(n) == want\n  columns: [id, n, want]\n" +
			"  rows:\n  - [@a, *one, 2] # right\n  # wrong\n  - [@b, 2,  «9→3»]\n",
	},
	Slip: {
		"invariant @: {call: same(1), eq: 1, «catgory→category»: x}  # é\n",
		"invariant @:\n  «knid→kind»: python_call_eq # why\n  function: same\n  args: [*one]\n  expected: 1\n",
		"invariant @:\n  steps: |\n    # first\n    assert same(1) «=→==» 1  # a = b\n",
		"invariant @«→:»\n  # first\n  call: same(1)\n  eq: 1\n",
		"invariant @:\n  call: «same({1: 2})[1]→'same({1: 2})[1]'»  # why\n  eq: 2\n",
		"table @:\n  columns: [«id call→id, call», eq]  # why\n  rows: [[@a, same(1), *one]]\n",
	},
	NoAnswer: {
		"invariant @: {kind: outcome, function: inc, args: [*one]«→, expected: 2»}  # é\n",
		"invariant @:\n  kind: outcome\n  # first\n  function: inc\n  args: [2]  # why«→\n  expected: 3»\n",
		"invariant @:\n  kind: outcome\n  function: same\n  args:\n  - |\n    a«→\n  expected: \"a\\n\"»\n",
		"invariant @:\n  kind: outcome\n  function: inc\n  args: [1]\n  description: |+\n    text\n\n«→  expected: 2\n»",
		"table @:\n  kind: outcome\n  function: inc\n  columns: [id, args]\n  rows:\n  - [@a, [1]«→, {expected: 2}»] # c\n",
	},
}

var sound = []string{
	"# a comment\n",
	"\n",
	"invariant @: {call: same(1), eq: *one}\n",
	"invariant @:\n  <<: *base\n  call: same(1)  # why\n  eq: &@ 0x1\n",
	"invariant @:\n  call: same('a\\n\\n')\n  eq: |+\n    a\n\n",
	"invariant @:\n  call: same('a \\x23 b\\n')\n  eq: |\n    a # b\n",
	"invariant @:\n  call: same('a b')\n  eq: >-\n    a\n    b\n",
	"invariant @:\n  call: same('a b')\n  eq: a\n    b\n",
	"invariant @:\n  call: same(None)\n  eq:\n",
	"table @:\n  columns: [id, call, eq]\n" +
		"  rows:\n    - [@a,   same(1),   1]   # lined up\n\n    - - @b\n      - same(b'a')\n      - !b64 YQ==\n",
}

var endings = []string{
	"", "", "...\n", "...", "... # the end\n# after\n", "# no line break",
	"invariant @:\n  call: same('a')\n  eq: |\n    a",
	"invariant @:\n  call: same('a')\n  eq: >+ # why\n    a",
	"invariant @:\n  call: same('a\\n')\n  eq: |+\n    a\n",
	"invariant @:\n  call: same('a\\n')\n  eq: |+\n    a\n...\n",
}

var mark = regexp.MustCompile(`«([^→]*)→([^»]*)»`)

// Rewrite returns a spec named name with some flaws of one kind, and the same bytes with just those mended.
func (g Generator) Rewrite(name string, flaw Flaw) (before, after string) {
	text := g.oneOf("", "", "---\n", "# a licence\n", "\ufeff") + "spec: " + name + "\nversion: \">=0\"  # any\nbackend: python_module(m)\n" +
		"provenance:\n  derived_from: [a test]\n  notes: &base {category: shared}\n  created_at: &one 1\n"
	count := 0
	add := func(block string) {
		count++
		text += strings.ReplaceAll(block, "@", fmt.Sprint("i", count))
	}
	for range 1 + g.IntN(4) {
		add(g.oneOf(sound...))
		if flaw != NoFlaw {
			add(g.oneOf(flawed[flaw]...))
		}
	}
	add("invariant @: {call: same(1), eq: 1}\n" + g.oneOf("", "\n"))
	add(g.oneOf(endings...))
	if g.IntN(3) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return mark.ReplaceAllString(text, "$1"), mark.ReplaceAllString(text, "$2")
}
