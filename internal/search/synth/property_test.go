package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/static"
	"github.com/zsdl-lang/zsdl/internal/search/synth/trace"
)

// author writes random small models.
type author struct {
	*rand.Rand
	atoms   []string
	markers int
	// isQuiet writes changes in place of markers.
	isQuiet bool
	out     strings.Builder
}

func (a *author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) number(depth int) string {
	if depth == 0 {
		return a.oneOf(a.oneOf(a.atoms...), a.oneOf(a.atoms...), "t", fmt.Sprint(a.IntN(30)-8))
	}
	form := a.oneOf("(%s + %s)", "(%s - %s)", "(%s * %s)", "(%s // %s)", "(%s %% %s)", "(%s & %s)", "(%s | %s)", "(%s ^ %s)",
		"(%s >> %s %% 3)", "min(%s, %s)", "abs(%s - %s)", "[3, %s, 8][%s]", "(5, 0, 7, 1)[(%s + %s) %% 4]",
		"{1: 4, 2: %s}.get(%s, 0)", "(%s + len(str(%s)))", "int(%s / 2 + %s)", "sum([%s, %s])", "divmod(%s, 3)[%s %% 2]",
		"clip(%s, %s)", "down(%s %% 4, %s)", "(lambda v: v + %s)(%s)", "(box[0] + %s * %s)", "(%s if state == 'on' else %s)",
		"(len(log) + %s * %s)", "(log[-1] + %s - %s)", "(cells['a'] - cells['b'] + %s %% %s)", "[v + %s for v in log][%s %% 2]",
		"int(all([clip(v, %s) > %s for v in log]))", "int(any([v == %s for v in sorted(log) if v > %s]))",
		"sum([v * %s for v in reversed((%s, 2))])", "(loose['n'] %% %s - %s)", "(%s * (-1 if %s else 2))", "scan(log, %s %% 3)[1] - %s")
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
		switch kind := a.IntN(9); {
		case depth > 0 && kind < 4:
			fmt.Fprintf(&a.out, "%sif %s:\n", indent, a.condition(1))
			a.block(indent+" ", depth-1)
			if kind == 0 {
				fmt.Fprintf(&a.out, "%selse:\n", indent)
				a.block(indent+" ", depth-1)
			}
		case depth > 0 && kind == 4:
			fmt.Fprintf(&a.out, "%sfor i in range(%s %% 4):\n", indent, a.number(0))
			a.block(indent+" ", depth-1)
			fmt.Fprintf(&a.out, "%s if %s: %s\n%[1]s t += %[4]s\n", indent, a.condition(0),
				a.oneOf("break", "continue", "pass"), a.number(a.IntN(2)))
		case kind == 5 || kind == 6 || a.isQuiet:
			fmt.Fprintf(&a.out, "%s%s\n", indent,
				fmt.Sprintf(a.oneOf("t = %s %% 5", "box[0] = %s", "store(box, %s)", "alias = [box]; alias[0][0] = %s",
					"state = 'on' if %s > 0 else 'off'", "while t < %s %% 9: t += 2",
					"log.append(%s)", "log += [t, %s]", "t = log.pop() + %s", "log.pop(%s %% 2)", "log = log[%s %% 2:]", "push(log, %s %% 3)",
					"box[log.pop() %% 1] += %s", "other = log if %s > 0 else box; other[0] = 7", "fresh = [%s]; fresh.append(t); t = len(fresh)",
					"cells['a'] += %s", "cells['b'] = cells['a'] - %s %% 2", "cells['ab'[%s %% 2]] = 3", "store(cells['list'], %s)",
					"kept = [3]; [[kept]][t %% 1][0].insert(0, %s); t = kept[0]", "add = [box, log][t %% 2].append; add(%s)",
					"loose[str(t)] = box; loose[str(t)][0] = %s", "kept = {'n': 3}; max([kept], key=len).update(n=%s); t = kept['n']",
					"kept = [3]; other = max([kept]); other += [%s]; t = len(kept)", "loose[str(t)] = 1; loose['n'] += %s",
					"t = [log.pop() for v in range(2)][%s %% 2]"), a.number(0)))
		default:
			a.markers++
			fmt.Fprintf(&a.out, "%s%s('m%d')\n", indent, a.oneOf("mark", "mark", "reject", "unspecified"), a.markers)
		}
	}
}

// helpers are called by the random models, and have markers of their own.
const helpers = `def clip(a, b):
 if a > 40: mark('clip.high')
 return a if a < b else b
def down(n, total):
 if total == 9: mark('down.nine')
 return total if n <= 0 else down(n - 1, total + n)
def store(box, n):
 box[0] = n
def scan(items, i):
 if i >= len(items) or items[i] == 1: return None, i
 return 0, scan(items, i + 1)[1] + (items[i] == 7 and 2 or 0)
def push(log, n):
 if len(log) > 4: mark('push.long')
 if n > 0:
  push(log, n - 1)
  log.append(n)
`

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
	words := family{
		params:    `{"s": {"type": "str", "max_len": 3, "alphabet": "a1,-"}}`,
		signature: "s", atoms: []string{"len(s)", "len(s.strip('1,'))", "s.count('a')",
			"int(s[1:].isdigit())", "s.find(',')", "len(s.split(','))",
			"int(s.startswith(('a', '1,')))", "int(s[:2] in 'a1')", "(int(s) if s.isdigit() else 0)",
			"len(s.partition(',')[2] + 'a')", "int(s[-2:] < 'a')", "int(',' in s.split(',')[-1])", "int('a' in s.split(',', 1)[-1])",
			"len(s.rpartition('a,')[0])", "int('-' in s.rpartition('-')[2] + s.partition('1')[1])", "s.rfind('1')", "int(s.upper() == s)",
			"int(s.upper().lower() == 'a1')", "int(s.lstrip('a-').startswith('1'))", "len(list(s.codepoints()))",
			"int(all([c in '1,-' for c in s.elems()]))"},
		inputs: [][]value.Value{{""}},
	}
	for i := 0; len(words.inputs[i][0].(string)) < 3; i++ {
		for _, c := range "a1,-" {
			words.inputs = append(words.inputs, []value.Value{words.inputs[i][0].(string) + string(c)})
		}
	}
	return []family{integers, lists, texts, words, trees()}
}

func trees() family {
	f := family{
		params:    `{"e": "tree", "r": {"type": "tuple", "items": [{"enum": [0, 5]}, "bool"]}}`,
		signature: "e, r", atoms: []string{"r[0]", "int(r[1])", "(e if type(e) == 'int' else e['op'])", "(0 if type(e) == 'int' else e['left'])",
			"(9 if type(e) == 'int' else e.get('right', 4))"},
	}
	var all []value.Value
	for i := range int64(4) {
		all = append(all, i-1)
		for _, op := range []int64{3, 7} {
			all = append(all, value.MapOf("op", op, "left", i-1))
			for j := range int64(4) {
				all = append(all, value.MapOf("op", op, "left", i-1, "right", j-1))
			}
		}
	}
	for _, tree := range all {
		for i := range int64(4) {
			f.inputs = append(f.inputs, []value.Value{tree, value.Tuple{i / 2 * 5, i%2 == 0}})
		}
	}
	return f
}

// write begins a model with a random block.
func (a *author) write(f family) {
	fmt.Fprintf(&a.out, "%sdef f(%s):\n t, box, state, log, loose = 1, [0], 'off', [2, 1], {'n': 1}\n", helpers, f.signature)
	a.out.WriteString(" cells = {'a': 1, 'b': 0, 'list': box}\n")
	a.block(" ", 3)
}

// Each value that a model can end with gets a marker, so a change that a proof overlooks shows at once.
func TestNoValueThatARunEndsWithIsProvedImpossible(t *testing.T) {
	t.Parallel()
	const seeds = 50
	all, tried := families(), 0
	for seed := range uint64(seeds) {
		f := all[seed%uint64(len(all))]
		a := author{Rand: rand.New(rand.NewPCG(seed, 1)), atoms: f.atoms, isQuiet: true}
		a.write(f)
		a.block(" ", 1)
		fmt.Fprintf(&a.out, " end = (t, len(log), log[-1], box[0], cells['a'], cells['b'], %s, %s)\n", a.number(1), a.oneOf(f.atoms...))
		oracle, ends := subjectOf(t, f.params, a.out.String()+" mark('m')\n return repr(end)\n").oracle, map[string]bool{}
		for _, i := range a.Perm(len(f.inputs))[:60] {
			if end, ok := oracle.Call(t.Context(), "f", f.inputs[i]).Value.(string); ok && !ends[end] && len(ends) < 6 {
				ends[end] = true
				fmt.Fprintf(&a.out, " if end == %s: mark('end%d')\n", end, len(ends))
			}
		}
		opts := withZ3(t)
		p := newTestSearch(t, subjectOf(t, f.params, a.out.String()), &opts)
		p.reason(static.Whole)
		for marker, proof := range p.reasoner.proofs {
			if proof != "" && strings.HasPrefix(marker, "end") {
				t.Errorf("seed %d: %s is proved unreachable in\n%s", seed, marker, &a.out)
			}
		}
		tried += len(ends)
		p.close()
		p.reasoner.z3.Close()
	}
	if tried < seeds {
		t.Errorf("only %d ends were tried", tried)
	}
}

func TestVerdictsAgreeWithBruteForce(t *testing.T) {
	t.Parallel()
	all, counts := families(), map[string]int{}
	for seed := range uint64(120) {
		f := all[seed%uint64(len(all))]
		a := author{Rand: rand.New(rand.NewPCG(seed, 0)), atoms: f.atoms}
		a.write(f)
		s, opts := subjectOf(t, f.params, a.out.String()), withZ3(t)

		reachable := map[string]bool{}
		for _, args := range f.inputs {
			for _, marker := range s.oracle.Call(t.Context(), "f", args).Markers {
				reachable[marker.Name] = true
			}
		}
		judge := func(how, marker string, reached bool) {
			if counts[how]++; reached != reachable[marker] {
				t.Errorf("seed %d: %s is wrong about %s in\n%s", seed, how, marker, &a.out)
			}
		}
		// With no search before them, each kind of proof must stand by itself.
		p := newTestSearch(t, s, &opts)
		p.reason(static.Nearby)
		p.reason(static.Whole)
		proofs := p.reasoner.proofs
		p.reasoner.proofs = nil
		p.prove(20_000)
		for _, marker := range s.oracle.Markers {
			if proofs[marker.Name] != "" && strings.HasPrefix(marker.Name, "m") {
				judge("reasoning", marker.Name, false)
			} else if proofs[marker.Name] != "" {
				judge("reasoning on a helper", marker.Name, false)
			}
			if p.paths.obstacle == "" && p.paths.blocked[marker.Name] == "" {
				judge("paths", marker.Name, p.passed[marker.Name])
			}
		}
		p.close()
		p.reasoner.z3.Close()
		if opts.Runs = 2_000; seed%4 > 0 {
			opts.Z3 = ""
		}
		for _, verdict := range s.search(t, opts).Verdicts {
			if verdict.Status != NotFound {
				judge(string(verdict.Status), verdict.Name, verdict.Status == Reached)
			}
		}
	}
	t.Log(counts)
	if counts["reached"] < 100 || counts["unreachable"] < 50 || counts["reasoning"] < 30 || counts["paths"] < 100 {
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
	search.reasoner = newReasoner(s.oracle, []*Function{s.function}, opts)
	return search
}
