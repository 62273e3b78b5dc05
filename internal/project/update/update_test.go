package update_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/atomicfile"
	"github.com/zsdl-lang/zsdl/internal/checker"
	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/project/update"
)

const (
	header = "spec: t\nversion: \">=0\"\nbackend: python_module(m)\nprovenance: {derived_from: [a]}\n"
	block  = "invariant a:\n  call: f()\n"
	table  = "table t:\n  kind: python_call_eq\n  function: f\n"
	cases  = "table t:\n  kind: outcome\n  function: f\n"
)

func parse(text string) value.Value {
	return value.FromNode(grammar.Parse(source.New("", []byte("v: "+text))).Blocks[0].Value).JSON
}

// plan sets `expected` of the first invariant, and returns the spec less its header.
func plan(body string, actual value.Value) (string, error) {
	s := checker.Check(source.New("t.zspec.zsdl", []byte(header+body)), checker.Options{}).Spec
	change := &update.Change{Invariant: s.Invariants[0], Field: "expected", Actual: value.PlainOf(actual)}
	for _, rewrite := range update.Plan(s, checker.Options{}, []*update.Change{change}) {
		return strings.TrimPrefix(rewrite.Text, header), change.Refused
	}
	return body, change.Refused
}

// In these specs, «old→new» marks what changes.
func TestOnlyTheValueChanges(t *testing.T) {
	for _, c := range []struct{ spec, actual string }{
		{block + "  eq:  «1→2»  # why\n", "2"},
		{block + "  eq: «old→new»\n", "new"},
		{block + "  eq: «old→\"no\"»\n", `"no"`},
		{block + "  eq: «'a'→'it''s'»\n", `"it's"`},
		{block + "  eq:«→ 3»\n", "3"},
		{block + "  eq: !hex «00→\"6162\"»\n", "!ascii ab"},
		{block + "  eq: «[1]→!tuple [1, 2]»\n", "!tuple [1, 2]"},
		{block + "  eq: !tuple [1,  «1→2»]\n", "!tuple [1, 2]"},
		{block + "  eq: «1→.nan»\n", ".nan"},
		{block + "  eq:\n    b: [x,  0x10] # kept\n    a: «1→2»\n", "{a: 2, b: [x, 16]}"},
		{block + "  eq:\n  - «1→2\n  - 3»\n", "[2, 3]"},
		{block + "  eq:\n  - 1 # why«→\n  - 3»\n", "[1, 3]"},
		{block + "  eq:\n    a: 0x10 # why«→\n    b: 3»\n", "{a: 16, b: 3}"},
		{block + "  eq: [0x10«→, 3, [4]» ]\n", "[16, 3, [4]]"},
		{block + "  eq:«\n  - 1→ 5»\n  timeout: 3\n", "5"},
		{block + "  eq: # why\n  «- 1→ 5»\n", "5"},
		{block + "  eq: |«\n    a\n    b→-\n    a\n\n    c»\n  timeout: 3\n", `"a\n\nc"`},
		{block + "  eq: «|\n    a #1→\" a\"»\n  timeout: 3\n", `" a"`},
		{block + "  eq:\r\n    «a: 1→b: 1\n    c: 2»\r\n", "{b: 1, c: 2}"},
		{table + "  columns: [id, expected]\n  rows:\n    - [a, «1→\"x, y\"»]\n    - [b, 1]\n", `"x, y"`},
		{table + "  expected: 1\n  columns: [id]\n  rows: [[a, {expected: «2→3»}], [b]]\n", "3"},
		{cases + "  columns: [id]\n  rows: [[a, {«rejects: true→expected: 3»}]]\n", "3"},
		{cases + "  columns: [id, args]\n  rows: [[a, [1]«→, {expected: 3}»]]\n", "3"},
		{cases + "  columns: [id]\n  rows: [[a, {args: [1]«→, expected: 3»}]]\n", "3"},
		{cases + "  columns: [id]\n  rows:\n    - - a«→\n      - {expected: 3}»\n", "3"},
		{"invariant a:\n  kind: outcome\n  function: f # why«→\n  expected: 3»\n", "3"},
	} {
		head, rest, _ := strings.Cut(c.spec, "«")
		change, tail, _ := strings.Cut(rest, "»")
		before, after, _ := strings.Cut(change, "→")
		if got, err := plan(head+before+tail, parse(c.actual)); err != nil || got != head+after+tail {
			t.Errorf("%s\nbecame (%v):\n%s", c.spec, err, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ spec, actual, reason string }{
		{table + "  expected: 1\n  columns: [id]\n  rows: [[a], [b]]\n", "2", "shared by all rows"},
		{"types: {v: &v 1}\n" + block + "  eq: *v\n", "2", "alias"},
		{"types: {v: &v {eq: 1}}\n" + block + "  <<: *v\n", "2", "merge"},
		{"types: {v: &v 1}\n" + block + "  eq: [*v]\n", "[2]", "alias *v"},
		{block + "  eq: &v 1\ninvariant b: {call: f(), eq: *v}\n", "2", "anchor &v"},
		{"invariant a: &all {call: f(), eq: 1}\ninvariant b: *all\n", "2", "anchor &all"},
		{block + "  eq:\n    - 1 # why\n    - 2\n", "[3]", "comment"},
		{cases + "  columns: [id, rejects]\n  rows: [[a, true]]\n", "2", "written with `rejects`"},
		{table + "  id_from: expected\n  columns: [expected]\n  rows: [[1]]\n", "2", "would change too"},
	} {
		if got, err := plan(c.spec, parse(c.actual)); err == nil || !strings.Contains(err.Error(), c.reason) || got != c.spec {
			t.Errorf("%s\ngave %v, want %q; and became:\n%s", c.spec, err, c.reason, got)
		}
	}
}

func TestOneBadChangeSparesTheRest(t *testing.T) {
	text := header + table + "  id_from: expected\n  columns: [expected]\n  rows: [[1]]\n" + block + "  eq: 1\n"
	s := checker.Check(source.New("t.zspec.zsdl", []byte(text)), checker.Options{}).Spec
	bad := &update.Change{Invariant: s.Invariants[0], Field: "expected", Actual: value.PlainOf(int64(2))}
	good := &update.Change{Invariant: s.Invariants[1], Field: "expected", Actual: value.PlainOf(int64(2))}
	rewrites := update.Plan(s, checker.Options{}, []*update.Change{bad, good})
	if bad.Refused == nil || good.Refused != nil || rewrites[0].Text != strings.Replace(text, "eq: 1", "eq: 2", 1) {
		t.Errorf("refused %v and %v, and wrote %v", bad.Refused, good.Refused, rewrites)
	}
}

func anyValue(depth int) *rapid.Generator[value.Value] {
	options := []*rapid.Generator[value.Value]{
		rapid.Just[value.Value](nil), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.Float64().AsAny(),
		rapid.String().AsAny(), rapid.StringMatching(`[a#:' \n-]{0,6}`).AsAny(),
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 3), func(data []byte) value.Value { return value.Bytes(data) }),
	}
	if depth > 0 {
		items := rapid.SliceOfN(anyValue(depth-1), 0, 3)
		options = append(options,
			rapid.Map(items, func(items []value.Value) value.Value { return value.List(items) }),
			rapid.Map(items, func(items []value.Value) value.Value { return value.Tuple(items) }),
			rapid.Map(items, func(items []value.Value) value.Value {
				m := value.NewMap()
				for i, item := range items {
					m.Set([]string{"a", "no", "<<"}[i], item)
				}
				return m
			}))
	}
	return rapid.OneOf(options...)
}

// Plan reads each change back, so it is enough that it refuses none.
func TestAnyValueCanReplaceAnyOther(t *testing.T) {
	places := []string{
		block + "  eq: word\n", block + "  eq: 'a'\n", block + "  eq: !b64 YQ==\n", block + "  eq:\n", block + "  eq: >\n    a\n\n  timeout: 1\n",
		block + "  eq: |\n    a\n    b\n", block + "  eq: |+\n    a\n\n", block + "  eq:\n  - a\n  - - b\n  timeout: 1\n",
		block + "  eq:\n    a:\n      no: 1\n",
		table + "  columns: [id, expected]\n  rows:\n    - [a, {a: [1, x]}]\n",
		table + "  columns: [id, expected]\n  rows:\n    - - a\n      - - 1\n",
	}
	for seed := range 150 {
		actual := value.Encode(anyValue(2).Example(seed)).JSON
		for _, place := range places {
			if _, err := plan(place, actual); err != nil {
				t.Fatalf("%s\ncannot take %s: %v", place, value.Source(actual), err)
			}
		}
	}
}

func TestSaveKeepsTheEncodingAndOthersEdits(t *testing.T) {
	path := filepath.Join(testenv.WriteFiles(t, map[string]string{"t": "\xff\xfea\x00"}), "t")
	file, err := source.Read(path)
	if err == nil {
		err = atomicfile.Replace(file, "b")
	}
	if err != nil {
		t.Fatal(err)
	}
	err = atomicfile.Replace(file, "c")
	if data, _ := os.ReadFile(path); err == nil || string(data) != "\xff\xfeb\x00" {
		t.Errorf("saving over a newer file gave %v and left %q", err, data)
	}
}
