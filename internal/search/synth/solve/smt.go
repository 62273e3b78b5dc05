package solve

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Scripts returns the problem in SMT-LIB, in each theory that states it
// exactly, the likelier to be solved first. There is none for a bitwise
// operation on two unbounded integers.
func (q *Problem) Scripts() (scripts []string) {
	nodes := q.collect()
	theories := []theory{integers{}}
	width, bounded := q.width(nodes)
	if bounded && suitsBits(nodes) {
		theories = []theory{bitVectors(width), integers{}}
	} else if bounded {
		theories = append(theories, bitVectors(width))
	}
	for _, th := range theories {
		if script, ok := q.script(th, nodes); ok {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// theory writes numbers and their operations.
type theory interface {
	sort() string
	number(n *big.Int) string
	less(x, y string) string
	// arithmetic returns "" for an operation that the theory cannot state.
	arithmetic(t *term.Term, x, y string) string
}

// name is the variable's in a script: arg0_2_5 is byte 5 of item 2 of argument 0.
func name(v term.Var) string {
	if v.IsByte() {
		return fmt.Sprintf("arg%d_%d_%d", v.Arg, v.Item, v.Offset)
	}
	return fmt.Sprintf("arg%d_%d", v.Arg, v.Item)
}

type scriptWriter struct {
	theory
	problem *Problem
}

func (q *Problem) script(th theory, nodes []*term.Term) (string, bool) {
	var out strings.Builder
	w := scriptWriter{th, q}
	for _, v := range q.vars {
		fmt.Fprintf(&out, "(declare-const %s %s)\n(assert %s)\n", name(v.Var), th.sort(), w.allowed(v))
	}
	for _, t := range nodes {
		if t.Var == term.NoVar || t.Op == term.Variable {
			continue
		}
		sort, body := th.sort(), w.body(t)
		if body == "" {
			return "", false
		} else if t.Op.IsTruth() {
			sort = "Bool"
		}
		fmt.Fprintf(&out, "(declare-const t%d %s)(assert (= t%[1]d %[3]s))\n", t.ID, sort, body)
	}
	for _, lit := range q.literals {
		if lit.Want {
			fmt.Fprintf(&out, "(assert %s)\n", w.truth(lit.Term))
		} else {
			fmt.Fprintf(&out, "(assert (not %s))\n", w.truth(lit.Term))
		}
	}
	return out.String() + "(check-sat)\n", true
}

func (w scriptWriter) allowed(v values) string {
	if !v.small {
		return w.between(name(v.Var), v.Min, v.Max)
	}
	var members term.Lookup
	for n := range v.set.members {
		members.Include(v.base + int64(n))
	}
	return w.among(name(v.Var), members.Members)
}

func (w scriptWriter) among(x string, ranges []term.Range) string {
	choices := make([]string, len(ranges))
	for i, r := range ranges {
		choices[i] = w.between(x, big.NewInt(r.Lo), big.NewInt(r.Hi))
	}
	return connect("or", "false", choices)
}

func (w scriptWriter) between(x string, lo, hi *big.Int) string {
	if lo != nil && hi != nil && lo.Cmp(hi) == 0 {
		return call("=", x, w.number(lo))
	}
	var bounds []string
	if lo != nil {
		bounds = append(bounds, call("not", w.less(x, w.number(lo))))
	}
	if hi != nil {
		bounds = append(bounds, call("not", w.less(w.number(hi), x)))
	}
	return connect("and", "true", bounds)
}

func (w scriptWriter) body(t *term.Term) string {
	switch t.Op {
	case term.Eq:
		return call("=", w.value(t.A), w.value(t.B))
	case term.Less:
		return w.less(w.value(t.A), w.value(t.B))
	case term.In:
		return w.among(w.value(t.A), t.Members)
	case term.Not:
		return call("not", w.truth(t.A))
	case term.And:
		return call("and", w.truth(t.A), w.truth(t.B))
	case term.Or:
		return call("or", w.truth(t.A), w.truth(t.B))
	case term.Select:
		return w.selection(t, 0, len(t.Table))
	}
	return w.arithmetic(t, w.value(t.A), w.value(t.B))
}

// selection is a search of the table's entries from lo to just before hi.
func (w scriptWriter) selection(t *term.Term, lo, hi int) string {
	if hi-lo == 1 {
		return w.number(t.Table[lo].BigInt())
	}
	middle := (lo + hi) / 2
	below, above := w.selection(t, lo, middle), w.selection(t, middle, hi)
	if below == above {
		return below
	}
	return call("ite", w.less(w.value(t.A), w.number(big.NewInt(int64(middle)))), below, above)
}

func (w scriptWriter) value(t *term.Term) string {
	switch {
	case t.Var == term.NoVar:
		return w.number(t.Value.BigInt())
	case t.Op == term.Variable:
		return name(w.problem.variable(t.Var).Var)
	case t.Op.IsTruth():
		return call("ite", w.truth(t), w.number(big.NewInt(1)), w.number(big.NewInt(0)))
	}
	return fmt.Sprintf("t%d", t.ID)
}

func (w scriptWriter) truth(t *term.Term) string {
	if t.Var == term.NoVar {
		return fmt.Sprint(t.Holds())
	}
	return fmt.Sprintf("t%d", t.ID)
}

func call(function string, args ...string) string {
	return "(" + function + " " + strings.Join(args, " ") + ")"
}

func connect(function, empty string, args []string) string {
	switch len(args) {
	case 0:
		return empty
	case 1:
		return args[0]
	}
	return call(function, args...)
}
