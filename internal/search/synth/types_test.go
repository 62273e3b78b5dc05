package synth

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/dev/typetest"
	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/synth/static"
)

// probe writes a marker behind the tests that lead to one part of a value, or to a near miss of it.
func (a *author) probe(path string, v value.Value) {
	tests := []string{}
	for {
		tests = append(tests, fmt.Sprintf("type(%s) == %q", path, model.ToStarlark(v).Type()))
		items, _ := value.Items(v)
		m, _ := v.(*value.Map)
		if len(items) > 0 && a.IntN(4) > 0 {
			i := a.IntN(len(items))
			tests, path, v = append(tests, fmt.Sprintf("len(%s) > %d", path, i)), fmt.Sprintf("%s[%d]", path, i), items[i]
			continue
		}
		key := a.oneOf("a", "b", "left", "right")
		if !m.Has(key) {
			break
		}
		tests, path, v = append(tests, fmt.Sprintf("%q in %s", key, path)), fmt.Sprintf("%s[%q]", path, key), m.Get(key)
	}
	forms := []string{"%s == %s", "%s != %s"}
	switch v.(type) {
	case int64:
		forms = append(forms, "%s > %s", "%s < %s - 1")
	case string, value.Bytes, value.List, value.Tuple, *value.Map:
		forms = append(forms, "len(%s) == len(%s)", "len(%s) > len(%s)", "len(%s) < len(%s)")
	}
	switch v.(type) {
	case value.List, value.Tuple:
		forms = append(forms, "type(%s) != type(tuple(%s))", "%s == list(%s)", "str(%s)[0] != str(tuple(%s))[0]")
	case *value.Map:
		forms = append(forms, "list(%s) != sorted(%s)", "%s.keys() == list(%s)", "%s.values() == %s.values()", "str(%s) == str(%s)")
	}
	a.markers++
	fmt.Fprintf(&a.out, " if %s and %s: mark('m%d')\n", strings.Join(tests, " and "),
		fmt.Sprintf(a.oneOf(forms...), path, model.ToStarlark(v)), a.markers)
}

// spellings returns every way in which a case may write a value: with a list for any tuple, and keys in any order.
func spellings(v value.Value) (all []value.Value) {
	switch v := v.(type) {
	case value.Tuple:
		for _, list := range spellings(value.List(v)) {
			all = append(all, list, value.Tuple(list.(value.List)))
		}
	case value.List:
		if len(v) > 0 {
			for _, rest := range spellings(v[1:]) {
				for _, first := range spellings(v[0]) {
					all = append(all, append(value.List{first}, rest.(value.List)...))
				}
			}
		}
	case *value.Map:
		for last, item := range v.All() {
			others := value.NewMap()
			for key, other := range v.All() {
				if key != last {
					others.Set(key, other)
				}
			}
			for _, start := range spellings(others) {
				for _, spelt := range spellings(item) {
					m := start.(*value.Map).Clone()
					m.Set(last, spelt)
					all = append(all, m)
				}
			}
		}
	}
	if all == nil {
		return []value.Value{v}
	}
	return all
}

func TestVerdictsAgreeWithBruteForceOverRandomTypes(t *testing.T) {
	t.Parallel()
	const mostSpellings = 5000
	named, _ := value.ParseJSON(typetest.Named)
	counts := map[string]int{}
	for seed := range uint64(100) {
		a := author{Rand: rand.New(rand.NewPCG(seed, 2))}
		params := fmt.Sprintf(`{"x": %s, "y": %s}`, typetest.Optional(typetest.Declaration(a.Rand, 2), a.IntN(3) == 0),
			typetest.Optional(typetest.Declaration(a.Rand, 0), a.IntN(2) == 0))
		declared, _ := value.ParseJSON(params)
		space, problems := types.ReadSpace(declared, nil, named.(*value.Map))
		listed, isWhole := generate.All(space, 2000)
		if problems != nil || !isWhole {
			continue
		}
		var inputs []generate.Args
		for i := 0; i < len(listed) && len(inputs) <= mostSpellings; i++ {
			for _, args := range spellings(value.List(listed[i])) {
				inputs = append(inputs, args.(value.List))
			}
		}
		if len(inputs) > mostSpellings {
			continue
		}
		a.out.WriteString("def f(x=None, y=9):\n if x == None: mark('no_x')\n if y == 9: mark('no_y')\n")
		for range 6 {
			args := inputs[a.IntN(len(inputs))]
			for i, arg := range args {
				a.probe([]string{"x", "y"}[i], arg)
			}
		}
		oracle, err := model.Open(t.Context(), source.New("m.star", []byte(a.out.String())))
		if err != nil {
			t.Fatal(err)
		}
		reachable := map[string]bool{}
		for _, args := range inputs {
			for _, marker := range oracle.Call(t.Context(), "f", args).Markers {
				reachable[marker.Name] = true
			}
		}
		judge := func(how, marker string, reached bool) {
			counts[how]++
			if reached != reachable[marker] {
				t.Errorf("seed %d: %s is wrong about %s, for %s in\n%s", seed, how, marker, params, &a.out)
			}
		}
		functions, err := waysToCall(oracle, Function{Name: "f"}, space)
		if err != nil {
			t.Fatalf("%s: %v", params, err)
		}

		// With no search before them, each kind of proof must stand by itself.
		opts, passed, isProved := withZ3(t), map[string]bool{}, true
		for i, function := range functions {
			p := newTestSearch(t, subject{oracle, function}, &opts)
			if i == 0 {
				p.reasoner = newReasoner(oracle, functions, &opts)
				p.reason(static.Whole)
				for marker := range p.reasoner.proofs {
					judge("reasoning", marker, false)
				}
				p.reasoner.z3.Close()
				p.reasoner.proofs = nil
			}
			p.prove(5_000)
			isProved = isProved && p.paths.obstacle == ""
			for _, marker := range oracle.Markers {
				passed[marker.Name] = passed[marker.Name] || p.passed[marker.Name] || p.paths.blocked[marker.Name] != ""
			}
			p.close()
		}
		for _, marker := range oracle.Markers {
			if isProved && !passed[marker.Name] {
				judge("paths", marker.Name, false)
			}
		}
		report, err := Run(t.Context(), oracle, functions, Options{Runs: 1_000})
		if err != nil {
			t.Fatal(err)
		}
		for _, verdict := range report.Verdicts {
			if verdict.Status != NotFound {
				judge(string(verdict.Status), verdict.Name, verdict.Status == Reached)
			}
		}
	}
	t.Log(counts)
	if counts["reached"] < 300 || counts["unreachable"] < 100 || counts["reasoning"] < 100 || counts["paths"] < 100 {
		t.Errorf("too few verdicts to judge by: %v", counts)
	}
}

func TestAProofCoversEveryFormOfAnInput(t *testing.T) {
	t.Parallel()
	const params = `{"r": {"type": "record", "fields": {"a": "bool", "b": "int"}}, "p": {"type": "tuple", "items": ["bool", "bool"]}}`
	for _, condition := range []string{
		`list(r)[0] == "b"`, `[k for k in r][0] == "b"`, `r.items()[0][0] == "b"`, `type(r.values()[0]) == "int"`, `r.popitem()[0] == "b"`,
		`str(r)[2] == "b"`, `dict(**r).keys()[0] == "b"`, `type(p) == "list"`, `p[:1] == [True]`, `[p] != [(p[0], p[1])]`,
		`str(p[:0]) == "[]"`, `"%s" % [p[:0]] == "[[]]"`, `p not in {(p[0], p[1]): 1}`, `grows(p)`,
	} {
		s := subjectOf(t, params, "def grows(p):\n q = p\n q += (1,)\n return len(p) == 3\ndef f(r, p):\n if "+condition+": mark('m')\n")
		opts := withZ3(t)
		p := newTestSearch(t, s, &opts)
		p.reasoner = newReasoner(s.oracle, []*Function{p.Function}, &opts)
		p.reason(static.Whole)
		p.prove(5_000)
		if p.reasoner.proofs["m"] != "" || !p.passed["m"] && p.paths.blocked["m"] == "" && p.paths.obstacle == "" {
			t.Errorf("%s was proved false", condition)
		}
		p.reasoner.z3.Close()
		p.close()
	}
}

func TestTextsAreSearchedFromTheirShortest(t *testing.T) {
	for _, keys := range []string{`"pattern": "a{200}"`, `"alphabet": "é", "min_len": 100`} {
		s := subjectOf(t, `{"s": {"type": "str", `+keys+`}}`, "def f(s):\n if len(s) == 200: mark('m')\n")
		if got := s.search(t, Options{Runs: 100}).Verdicts[0].Status; got != Reached {
			t.Errorf("%s: got %s", keys, got)
		}
	}
}

func TestValidCasesHaveAnswersThatDiffer(t *testing.T) {
	s := subjectOf(t, `{"text": {"type": "str", "max_len": 4}}`, `def f(text):
    total = 0
    for letter in text.elems():
        digit = "ABCDEFGHIJKLMNOPQRSTUVWXYZ".find(letter)
        if digit < 0:
            reject("not_a_capital")
        total = total * 26 + digit
    if len(text) == 4:
        mark("longest")
    return total
`)
	large := map[int64]bool{}
	for _, line := range s.search(t, Options{Runs: 5_000}).Cases(t.Context(), s.oracle, "f", nil) {
		answer, _ := line.Outcome.Value.(int64)
		if answer > 26*26 {
			large[answer] = true
		}
	}
	if len(large) < 3 {
		t.Errorf("the only answers of three digits are %v", large)
	}
}
