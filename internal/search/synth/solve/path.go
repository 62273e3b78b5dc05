// Package solve finds inputs that follow a path and then turn the other way.
// Conditions on one byte are solved with sets, small problems by trying values,
// and the rest by Z3. Unsat is always exact.
package solve

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Status is a solver's answer.
type Status uint8

// The answers.
const (
	Unknown Status = iota
	Sat
	Unsat
)

// Literal asks that a truth be true, or false.
type Literal struct {
	Term *term.Term
	Want bool
}

// Taken returns the literal that held in the term's run.
func Taken(cond *term.Term) Literal { return Literal{cond, cond.Holds()} }

// Flipped returns the literal that did not.
func Flipped(cond *term.Term) Literal { return Literal{cond, !cond.Holds()} }

// conjuncts yields literals that all hold exactly when this one does.
func (lit Literal) conjuncts(yield func(Literal)) {
	// Terms share parts, so splitting them without a limit could take for ever.
	splits := 4096
	var split func(lit Literal)
	split = func(lit Literal) {
		switch t := lit.Term; {
		case t.Op == term.Not:
			split(Literal{t.A, !lit.Want})
		case splits > 0 && (t.Op == term.And && lit.Want || t.Op == term.Or && !lit.Want):
			splits--
			split(Literal{t.A, lit.Want})
			split(Literal{t.B, lit.Want})
		default:
			yield(lit)
		}
	}
	split(lit)
}

// Change gives a variable a new value.
type Change struct {
	term.Var
	Value starlark.Int
}

// Apply returns the input with the changes made.
func Apply(in domain.Input, changes []Change) domain.Input {
	for len(changes) > 0 {
		first := changes[0]
		if !first.IsByte() {
			in, changes = in.With(first.Place, domain.Item{Int: first.Value}), changes[1:]
			continue
		}
		text := []byte(in.At(first.Place).Text)
		for ; len(changes) > 0 && changes[0].Place == first.Place; changes = changes[1:] {
			b, _ := changes[0].Value.Int64()
			text[changes[0].Offset] = byte(b)
		}
		in = in.WithText(first.Place, string(text))
	}
	return in
}

// Path is the conditions that one run has met so far.
type Path struct {
	// Work counts the terms that have been worked out, for the caller's budget.
	Work int

	allowed []values
	// general are the conditions that allowed cannot express, and uses lists
	// those that mention each variable.
	general []constraint
	uses    [][]int
	eval    term.Evaluator
}

type constraint struct {
	Literal
	vars []int32
}

// Reset starts the path of another run.
func (p *Path) Reset(vars []term.Var) {
	p.allowed, p.general = p.allowed[:0], p.general[:0]
	for _, v := range vars {
		p.allowed = append(p.allowed, valuesOf(v))
	}
	p.uses = slices.Grow(p.uses[:0], len(vars))[:len(vars)]
	clear(p.uses)
}

// Assume adds a literal that held in the run.
func (p *Path) Assume(lit Literal) {
	lit.conjuncts(func(lit Literal) {
		v := lit.Term.Var
		if v == term.NoVar || v >= 0 && p.allowed[v].narrow(lit, &p.eval) {
			return
		}
		c := constraint{lit, p.varsOf(lit.Term)}
		for _, v := range c.vars {
			p.uses[v] = append(p.uses[v], len(p.general))
		}
		p.general = append(p.general, c)
	})
}

func (p *Path) varsOf(t *term.Term) (vars []int32) {
	if t.Var >= 0 {
		return []int32{t.Var}
	}
	nodes := p.eval.Collect(t)
	p.Work += len(nodes)
	for _, node := range nodes {
		if node.Op == term.Variable {
			vars = append(vars, node.Var)
		}
	}
	return vars
}

// Problem is the part of a path that bears on some goals, with those goals. It
// is valid until the path changes.
type Problem struct {
	path *Path
	// vars start with the goals' own.
	vars     []values
	goalVars int
	index    map[int32]int
	literals []Literal
	// impossible marks goals that contradict the path at a glance.
	impossible bool
}

// Pose asks for the path so far, and the goals.
func (p *Path) Pose(goals ...Literal) *Problem {
	q := &Problem{path: p}
	for _, goal := range goals {
		goal.conjuncts(q.addGoal)
	}
	q.goalVars = len(q.vars)
	var added map[int]bool
	for i := 0; i < len(q.vars) && !q.impossible; i++ {
		for _, c := range p.uses[q.vars[i].Term.Var] {
			if added == nil {
				added = map[int]bool{}
			}
			if !added[c] {
				added[c] = true
				q.addConstraint(p.general[c])
			}
		}
	}
	return q
}

// Whole is Pose with every condition of the path, for people to read.
func (p *Path) Whole(goals ...Literal) *Problem {
	q := &Problem{path: p, literals: slices.Clone(goals)}
	for v := range p.allowed {
		q.variable(int32(v))
	}
	for _, c := range p.general {
		q.addConstraint(c)
	}
	return q
}

func (q *Problem) addGoal(lit Literal) {
	switch v := lit.Term.Var; {
	case v == term.NoVar:
		q.impossible = q.impossible || lit.Term.Holds() != lit.Want
	case v >= 0 && q.variable(v).narrow(lit, &q.path.eval):
		q.impossible = q.impossible || q.variable(v).count(1) == 0
	default:
		q.addConstraint(constraint{lit, q.path.varsOf(lit.Term)})
	}
}

func (q *Problem) addConstraint(c constraint) {
	q.literals = append(q.literals, c.Literal)
	q.path.Work += len(c.vars)
	for _, v := range c.vars {
		q.variable(v)
	}
}

// variable returns the problem's own copy of a variable's values.
func (q *Problem) variable(v int32) *values {
	// Most problems have one variable, and need no index.
	if len(q.vars) > 0 && q.vars[0].Term.Var == v {
		return &q.vars[0]
	}
	i, ok := q.index[v]
	if !ok {
		i, q.vars = len(q.vars), append(q.vars, q.path.allowed[v])
		if i == 1 {
			q.index = map[int32]int{}
		}
		if i > 0 {
			q.index[v] = i
		}
	}
	return &q.vars[i]
}

// IsEasy reports whether sets alone decide the problem.
func (q *Problem) IsEasy() bool { return q.impossible || len(q.literals) == 0 }

// GoalVars returns the variables that the goals mention.
func (q *Problem) GoalVars() []term.Var {
	vars := make([]term.Var, q.goalVars)
	for i := range vars {
		vars[i] = q.vars[i].Var
	}
	return vars
}

// changes lists the variables whose values differ from those of the run.
func (q *Problem) changes(values []starlark.Int) (changes []Change) {
	for i, n := range values {
		if term.Compare(n, q.vars[i].Term.Value) != 0 {
			changes = append(changes, Change{q.vars[i].Var, n})
		}
	}
	return changes
}
