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
	a.markers++
	fmt.Fprintf(&a.out, " if %s and %s: mark('m%d')\n", strings.Join(tests, " and "),
		fmt.Sprintf(a.oneOf(forms...), path, model.ToStarlark(v)), a.markers)
}

func TestVerdictsAgreeWithBruteForceOverRandomTypes(t *testing.T) {
	t.Parallel()
	named, _ := value.ParseJSON(typetest.Named)
	counts := map[string]int{}
	for seed := range uint64(100) {
		a := author{Rand: rand.New(rand.NewPCG(seed, 2))}
		params := fmt.Sprintf(`{"x": %s, "y": %s}`, typetest.Optional(typetest.Declaration(a.Rand, 2), a.IntN(3) == 0),
			typetest.Optional(typetest.Declaration(a.Rand, 0), a.IntN(2) == 0))
		declared, _ := value.ParseJSON(params)
		space, problems := types.ReadSpace(declared, nil, named.(*value.Map))
		inputs, isWhole := generate.All(space, 2000)
		if problems != nil || !isWhole {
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
