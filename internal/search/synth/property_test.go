package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// author writes random small models.
type author struct {
	*rand.Rand
	atoms   []string
	markers int
	out     strings.Builder
}

func (a *author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) number(depth int) string {
	if depth == 0 {
		return a.oneOf(a.oneOf(a.atoms...), a.oneOf(a.atoms...), "t", fmt.Sprint(a.IntN(30)-8))
	}
	form := a.oneOf("(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s // %s)", "(%s %% %s)", "(%s & %s)", "(%s | %s)", "(%s ^ %s)",
		"(%s >> %s %% 3)", "min(%s, %s)", "abs(%s - %s)", "[3, %s, 8][%s]", "(5, 0, 7, 1)[(%s + %s) %% 4]",
		"{1: 4, 2: %s}.get(%s, 0)", "(%s + len(str(%s)))")
	return fmt.Sprintf(form, a.number(depth-1), a.number(a.IntN(depth)))
}

func (a *author) condition(depth int) string {
	if depth > 0 && a.IntN(3) == 0 {
		return fmt.Sprintf(a.oneOf("(%s and %s)", "(%s or %s)", "(%s and not %s)"), a.condition(depth-1), a.condition(depth-1))
	}
	return fmt.Sprintf(a.oneOf("%s == %s", "%s < %s", "%s >= %s", "%s != %s", "%s in (2, %s)"), a.number(a.IntN(3)), a.number(a.IntN(2)))
}

func (a *author) block(indent string, depth int) {
	for range 1 + a.IntN(2) {
		switch kind := a.IntN(6); {
		case depth > 0 && kind < 4:
			fmt.Fprintf(&a.out, "%sif %s:\n", indent, a.condition(1))
			a.block(indent+" ", depth-1)
			if kind == 0 {
				fmt.Fprintf(&a.out, "%selse:\n", indent)
				a.block(indent+" ", depth-1)
			}
		case depth > 0 && kind == 4:
			fmt.Fprintf(&a.out, "%sfor i in range(%s %% 3):\n%s t += %s\n", indent, a.number(0), indent, a.number(1))
		default:
			a.markers++
			fmt.Fprintf(&a.out, "%s%s('m%d')\n", indent, a.oneOf("mark", "mark", "reject", "unspecified"), a.markers)
		}
	}
}

// family is a small domain, with every input in it.
type family struct {
	params, signature string
	atoms             []string
	inputs            [][]value.Value
}

func families() []family {
	integers := family{
		params:    `{"x": {"type": "int", "min": -130, "max": 130}, "y": {"type": "int", "min": -1, "max": 2}, "b": "bool"}`,
		signature: "x, y, b", atoms: []string{"x", "x", "y", "int(b)"},
	}
	for i := range int64(261 * 4 * 2) {
		integers.inputs = append(integers.inputs, []value.Value{i/8 - 130, i/2%4 - 1, i%2 == 0})
	}
	lists := family{
		params:    `{"l": {"type": "list[int]", "min": -2, "max": 5, "max_len": 3}}`,
		signature: "l", atoms: []string{"len(l)", "l[0]", "l[-1]", "max(l + [0])"}, inputs: [][]value.Value{{value.List{}}},
	}
	for i := 0; len(lists.inputs[i][0].(value.List)) < 3; i++ {
		for n := range int64(8) {
			lists.inputs = append(lists.inputs, []value.Value{append(value.List{n - 2}, lists.inputs[i][0].(value.List)...)})
		}
	}
	texts := family{
		params:    `{"s": {"type": "str", "max_len": 1}, "d": {"type": "list[bool]", "max_len": 1}}`,
		signature: "s, d", atoms: []string{"len(s)", "len(d)", "(ord(s) - 100)", "s.elem_ords()[0] // 8",
			"int(s.isdigit())", "'a,1'.find(s + ',')", "int(s)"},
	}
	for c := range 129 {
		for _, d := range []value.List{{}, {true}, {false}} {
			texts.inputs = append(texts.inputs, []value.Value{strings.TrimSuffix(string(rune(c)), "\u0080"), d})
		}
	}
	return []family{integers, lists, texts}
}

func TestVerdictsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	all, counts := families(), map[Status]int{}
	for seed := range uint64(120) {
		f := all[seed%3]
		a := author{Rand: rand.New(rand.NewPCG(seed, 0)), atoms: f.atoms}
		fmt.Fprintf(&a.out, "def f(%s):\n t = 1\n", f.signature)
		a.block(" ", 3)
		s, opts := subjectOf(t, f.params, a.out.String()), withZ3(t)

		reachable := map[string]bool{}
		for _, args := range f.inputs {
			for _, marker := range s.oracle.Call(t.Context(), "f", args).Markers {
				reachable[marker.Name] = true
			}
		}
		// With no search before it, the proof must find every marker by itself.
		p := newTestSearch(t, s, &opts)
		proved := p.prove(100_000) == ""
		for _, marker := range s.oracle.Markers {
			if proved && p.passed[marker.Name] != reachable[marker.Name] {
				t.Errorf("seed %d: the proof is wrong about %s in\n%s", seed, marker.Name, &a.out)
			}
		}
		if opts.Runs = 5_000; seed%2 == 0 {
			opts.Z3 = ""
		}
		for _, verdict := range s.search(t, opts).Verdicts {
			if counts[verdict.Status]++; (verdict.Status == Reached) != reachable[verdict.Name] && verdict.Status != NotFound {
				t.Errorf("seed %d: %s is not %s in\n%s", seed, verdict.Name, verdict.Status, &a.out)
			}
		}
	}
	if counts[Reached] < 100 || counts[Unreachable] < 50 {
		t.Errorf("too few verdicts to judge by: %v", counts)
	}
}

func newTestSearch(t *testing.T, s subject, opts *Options) *search {
	t.Helper()
	program, err := trace.Compile(s.oracle)
	if err != nil {
		t.Fatal(err)
	}
	opts.Jobs = 2
	search := newSearch(t.Context(), s.oracle, program, s.function, opts, newReport(s.oracle))
	t.Cleanup(search.close)
	return search
}
