package solve

import (
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/dev/testenv"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// world makes random terms over two integers.
type world struct {
	term.Arena
	*rand.Rand
	vars []term.Var
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0))}
	// The second is too wide for a set.
	for i, bounds := range [][2]int64{{-5, 6}, {-140, 140}} {
		w.vars = append(w.vars, term.Var{
			Place: domain.Place{Arg: i}, Offset: -1, Min: big.NewInt(bounds[0]), Max: big.NewInt(bounds[1]),
			Term: w.Variable(i, starlark.MakeInt(w.IntN(9)-4)),
		})
	}
	return w
}

func (w *world) number(depth int) *term.Term {
	switch {
	case depth == 0 && w.IntN(3) == 0:
		return w.Arena.Int(w.IntN(40) - 20)
	case depth == 0:
		return w.vars[w.IntN(2)].Term
	}
	x, y := w.number(depth-1), w.number(w.IntN(depth))
	switch op := term.Add + term.Op(w.IntN(int(term.Eq-term.Add)+1)); op {
	case term.Div, term.Mod:
		if y.Op != term.Const || y.Value.Sign() == 0 {
			y = w.Binary(term.BitOr, y, w.Arena.Int(1))
		}
		return w.Binary(op, x, y)
	case term.Select:
		table := []starlark.Int{starlark.MakeInt(7), starlark.MakeInt(-300), starlark.MakeInt(7)}
		return w.Unary(op, w.Binary(term.Mod, x, w.Arena.Int(len(table))), &term.Lookup{Table: table})
	default:
		return w.Binary(op, x, y)
	}
}

func (w *world) truth(depth int) *term.Term {
	switch op := term.Eq + term.Op(w.IntN(3+3*min(depth, 1))); op {
	case term.Eq, term.Less:
		return w.Binary(op, w.number(w.IntN(3)), w.number(w.IntN(2)))
	case term.In:
		return w.Between(w.number(w.IntN(3)), -2, int64(w.IntN(9)))
	case term.Not:
		return w.Not(w.truth(depth - 1))
	default:
		return w.Binary(op, w.truth(depth-1), w.truth(depth-1))
	}
}

// checker returns a function that says whether values meet the literals.
func (w *world) checker(literals []Literal) func(x, y starlark.Int) bool {
	var eval term.Evaluator
	roots := []*term.Term{w.vars[0].Term, w.vars[1].Term}
	for _, lit := range literals {
		roots = append(roots, lit.Term)
	}
	nodes := eval.Collect(roots...)
	return func(x, y starlark.Int) bool {
		eval.Set(roots[0], x)
		eval.Set(roots[1], y)
		eval.Update(nodes)
		for _, lit := range literals {
			if (eval.Value(lit.Term).Sign() != 0) != lit.Want {
				return false
			}
		}
		return true
	}
}

func TestSolversAgreeWithBruteForce(t *testing.T) {
	z3 := &Z3{Path: testenv.Tool(t, "z3")}
	defer z3.Close()
	answers := map[string]int{}
	for seed := range uint64(200) {
		w := newWorld(seed)
		literals := []Literal{Taken(w.truth(1)), Taken(w.truth(0)), Flipped(w.truth(2))}
		holds, want := w.checker(literals), Unsat
		for i := range 12 * 281 {
			if holds(starlark.MakeInt(i%12-5), starlark.MakeInt(i/12-140)) {
				want = Sat
			}
		}
		var path Path
		path.Reset(w.vars)
		path.Assume(literals[0])
		path.Assume(literals[1])
		q := path.Pose(literals[2])
		check := func(solver string, changes []Change, status Status) {
			in := Apply(domain.Input{{{Int: w.vars[0].Term.Value}}, {{Int: w.vars[1].Term.Value}}}, changes)
			if status != Unknown && status != want || status == Sat && !holds(in[0][0].Int, in[1][0].Int) {
				t.Errorf("seed %d: %s gave %v and %v, not %v:\n%s", seed, solver, status, in, want, q.Scripts())
			}
			answers[solver+[]string{" unknown", " sat", " unsat"}[status]]++
		}
		changes, status := q.Try(1_000_000, nil)
		if check("trying", changes, status); q.IsEasy() {
			continue
		}
		for _, script := range q.Scripts() {
			changes, status, err := z3.decide(t.Context(), q, script, 6_000_000)
			if err != nil {
				t.Fatalf("%v:\n%s", err, script)
			}
			check(map[bool]string{true: "bits", false: "integers"}[strings.Contains(script, "BitVec")], changes, status)
		}
	}
	for _, solver := range []string{"trying", "bits", "integers"} {
		if answers[solver+" sat"] < 10 || answers[solver+" unsat"] < 10 {
			t.Errorf("too few answers to judge %s by: %v", solver, answers)
		}
	}
}

func TestValidUTF8(t *testing.T) {
	edges := []byte{0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xed, 0xf0, 0xf1, 0xf4, 0xf5}
	var terms term.Arena
	n := len(edges)
	for i := range n * n * n * n {
		text := []byte{edges[i%n], edges[i/n%n], edges[i/n/n%n], edges[i/n/n/n]}
		terms.Reset()
		var bytes []*term.Term
		for at, b := range text {
			bytes = append(bytes, terms.Variable(at, starlark.MakeInt(int(b))))
		}
		if ValidUTF8(&terms, bytes).Term.Holds() != utf8.Valid(text) {
			t.Fatalf("wrong about %q", text)
		}
	}
}

func TestABrokenSolverProvesNothing(t *testing.T) {
	w := newWorld(1)
	var path Path
	path.Reset(w.vars)
	q := path.Pose(Literal{w.Binary(term.Eq, w.vars[0].Term, w.vars[1].Term), true})
	for script, want := range map[string]string{
		"exit 1": "ended without an answer",
		`echo '(error "no such sort")'; echo unsat; echo done; cat >/dev/null`: "no such sort",
	} {
		z3 := &Z3{Path: filepath.Join(t.TempDir(), "z3")}
		if err := os.WriteFile(z3.Path, []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
		if _, status, err := z3.Solve(t.Context(), q, 6_000_000); status != Unknown || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v", script, status, err)
		}
		z3.Close()
	}
}
