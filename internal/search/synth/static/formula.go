package static

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

// formula is an integer or a truth in SMT-LIB. Equal ones are one pointer.
type formula struct {
	// name stands for it in others. declaration introduces that name, and definition gives it its meaning.
	name, declaration, definition string
	needs                         []*formula
	// facts hold of it in every run, and some value always satisfies them.
	facts []*formula
	// n is the value of a constant integer.
	n *big.Int
	// isEither marks a choice of two constants. Its needs are the condition and those.
	isEither bool
}

const (
	intSort  = "Int"
	boolSort = "Bool"
	// widestConstant keeps the folding of constants cheap.
	widestConstant = 600
)

var yes, no = &formula{name: "true"}, &formula{name: "false"}

// formulas makes the formulas of one pass.
type formulas struct {
	byText map[string]*formula
	count  int
}

func (f *formulas) newName(prefix string) string {
	f.count++
	return fmt.Sprint(prefix, f.count)
}

// fresh returns a value about which nothing is known.
func (f *formulas) fresh(sort string) *formula { return f.function(sort, 0) }

// function returns an unknown function of so many integers.
func (f *formulas) function(sort string, arity int) *formula {
	name := f.newName("x")
	return &formula{name: name, declaration: fmt.Sprintf("(declare-fun %s (%s) %s)", name, strings.Repeat("Int ", arity), sort)}
}

func (f *formulas) apply(function *formula, sort string, args ...*formula) *formula {
	if len(args) == 0 {
		return function
	}
	applied := f.op(sort, function.name, args...)
	applied.needs = append(args[:len(args):len(args)], function)
	return applied
}

func (f *formulas) op(sort, op string, args ...*formula) *formula {
	text := "(" + op
	for _, arg := range args {
		text += " " + arg.name
	}
	if f.byText[text] == nil {
		name := f.newName("t")
		f.byText[text] = &formula{
			name: name, needs: args,
			declaration: "(declare-const " + name + " " + sort + ")", definition: "(assert (= " + name + " " + text + ")))",
		}
	}
	return f.byText[text]
}

func (x *formula) given(facts ...*formula) *formula {
	x.facts = append(x.facts, facts...)
	return x
}

// small returns the value of a constant that fits an int with room to spare.
func (x *formula) small() (int, bool) {
	if x.n == nil || x.n.BitLen() > 30 {
		return 0, false
	}
	return int(x.n.Int64()), true
}

func (f *formulas) big(n *big.Int) *formula {
	if n.BitLen() > widestConstant {
		return f.fresh(intSort)
	}
	name := n.String()
	if n.Sign() < 0 {
		name = "(- " + name[1:] + ")"
	}
	if f.byText[name] == nil {
		f.byText[name] = &formula{name: name, n: n}
	}
	return f.byText[name]
}

func (f *formulas) int(n int) *formula { return f.big(big.NewInt(int64(n))) }

func (f *formulas) power(base, exponent int) *formula {
	return f.big(new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil))
}

func constant(holds bool) *formula {
	if holds {
		return yes
	}
	return no
}

func (f *formulas) not(x *formula) *formula {
	if x == yes || x == no {
		return constant(x == no)
	}
	return f.op(boolSort, "not", x)
}

func (f *formulas) and(xs ...*formula) *formula { return f.connect("and", yes, no, xs) }
func (f *formulas) or(xs ...*formula) *formula  { return f.connect("or", no, yes, xs) }

func (f *formulas) implies(x, y *formula) *formula { return f.or(f.not(x), y) }

func (f *formulas) connect(op string, neutral, decisive *formula, xs []*formula) *formula {
	var kept []*formula
	for _, x := range xs {
		if x == decisive {
			return x
		} else if x != neutral {
			kept = append(kept, x)
		}
	}
	if len(kept) <= 1 {
		return append(kept, neutral)[0]
	}
	return f.op(boolSort, op, kept...)
}

func (f *formulas) ite(sort string, cond, x, y *formula) *formula {
	switch {
	case cond == yes || x == y:
		return x
	case cond == no:
		return y
	}
	chosen := f.op(sort, "ite", cond, x, y)
	chosen.isEither = x.n != nil && y.n != nil
	return chosen
}

func (f *formulas) eq(x, y *formula) *formula {
	if x == y || x.n != nil && y.n != nil {
		return constant(x == y)
	}
	return f.op(boolSort, "=", x, y)
}

func (f *formulas) less(x, y *formula) *formula {
	if x.n != nil && y.n != nil {
		return constant(x.n.Cmp(y.n) < 0)
	}
	return f.op(boolSort, "<", x, y)
}

func (f *formulas) atMost(x, y *formula) *formula { return f.not(f.less(y, x)) }

func (f *formulas) between(lo, x, hi *formula) *formula {
	return f.and(f.atMost(lo, x), f.atMost(x, hi))
}

func (f *formulas) min(x, y *formula) *formula { return f.ite(intSort, f.less(y, x), y, x) }
func (f *formulas) max(x, y *formula) *formula { return f.ite(intSort, f.less(x, y), y, x) }

func (f *formulas) add(x, y *formula) *formula {
	if x.n != nil && y.n != nil {
		return f.big(new(big.Int).Add(x.n, y.n))
	}
	return f.op(intSort, "+", x, y)
}

func (f *formulas) sub(x, y *formula) *formula {
	if x.n != nil && y.n != nil {
		return f.big(new(big.Int).Sub(x.n, y.n))
	}
	return f.op(intSort, "-", x, y)
}

// within returns any integer from lo to hi, which must be in order.
func (f *formulas) within(lo, hi *formula) *formula {
	n := f.fresh(intSort)
	return n.given(f.between(lo, n, hi))
}

// all is the count that leaves nothing out of a neighbourhood.
const all = math.MaxInt

// neighbourhood returns, for each root, so many of the nearest formulas that it needs or that are known of those.
func neighbourhood(count int, roots ...*formula) (near []*formula) {
	listed := map[*formula]bool{}
	for _, root := range roots {
		seen, queue := map[*formula]bool{}, []*formula{root}
		if count == all {
			seen = listed
		}
		for i, taken := 0, 0; i < len(queue) && taken < count; i++ {
			x := queue[i]
			if !seen[x] && x.declaration != "" {
				if !listed[x] {
					near = append(near, x)
				}
				seen[x], listed[x], taken, queue = true, true, taken+1, append(append(queue, x.needs...), x.facts...)
			}
		}
	}
	return near
}

// script asks whether the goals can hold, given the meaning of some formulas.
// The others are left free, which can only make the answer yes.
func script(meant []*formula, goals ...*formula) string {
	var declarations, assertions strings.Builder
	declared := map[*formula]bool{}
	declare := func(xs ...*formula) {
		for _, x := range xs {
			if !declared[x] && x.declaration != "" {
				declared[x] = true
				declarations.WriteString(x.declaration + "\n")
			}
		}
	}
	for _, x := range meant {
		declare(x)
		declare(x.needs...)
		goals = append(goals, x.facts...)
		if x.definition != "" {
			assertions.WriteString(x.definition + "\n")
		}
	}
	declare(goals...)
	for _, goal := range goals {
		fmt.Fprintf(&assertions, "(assert %s)\n", goal.name)
	}
	return declarations.String() + assertions.String() + "(check-sat)\n"
}
