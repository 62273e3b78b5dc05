// Package term holds expressions over the integers, booleans and bytes of an
// input, as one run of a model computes them.
package term

import (
	"math/big"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// Op is what a term computes. Integers have no bounds; truth is 1 or 0.
type Op uint8

// The operations. Those from Eq on give a truth.
const (
	Const Op = iota
	// Variable is one integer, boolean or byte of the input.
	Variable
	// Length is the length of a part of the input. It is a constant among
	// inputs of one shape, and shows the search where to cut or stretch.
	Length
	Add
	Sub
	Mul
	// Div and Mod round towards minus infinity.
	Div
	Mod
	BitAnd
	BitOr
	BitXor
	// Select is Table[A].
	Select
	Eq
	Less
	// In is whether A is in Members.
	In
	Not
	And
	Or
)

// IsTruth reports whether the operation gives a truth.
func (op Op) IsTruth() bool { return op >= Eq }

// What Term.Var holds unless the term depends on exactly one variable.
const (
	NoVar    = -1
	ManyVars = -2
)

// Term is one node. Its operands have lower IDs.
type Term struct {
	Op Op
	// Pinned marks a term that the path so far allows only one value.
	Pinned bool
	ID     int32
	// Var indexes the variable that the term depends on.
	Var int32
	// Last is, for a Length, the variable that ends what was measured.
	Last int32
	A, B *Term
	// Length is one of the Length terms under this one, or nil.
	Length *Term
	// Value is the term's value in the run that made it.
	Value starlark.Int
	*Lookup
}

// Lookup is the data of a Select or an In.
type Lookup struct {
	Table []starlark.Int
	// Members are sorted and apart.
	Members []Range
}

// Include adds a member that is not below any other.
func (l *Lookup) Include(n int64) {
	last := len(l.Members) - 1
	if last >= 0 && l.Members[last].Hi >= n-1 {
		l.Members[last].Hi = n
	} else {
		l.Members = append(l.Members, Range{n, n})
	}
}

// Range is the integers from Lo to Hi inclusive.
type Range struct {
	Lo, Hi int64
}

// Var describes a variable.
type Var struct {
	domain.Place
	// Offset is the position of a byte in its text, and -1 for other variables.
	Offset int
	// Min and Max may be nil.
	Min, Max *big.Int
	// Alphabet, unless nil, has all the values of a byte.
	Alphabet []byte
	Term     *Term
}

// IsByte reports whether the variable is a byte of a text.
func (v Var) IsByte() bool { return v.Offset >= 0 }

// Holds reports whether a truth was true in its run.
func (t *Term) Holds() bool { return t.Value.Sign() != 0 }

// Arena makes the terms of one run, and reuses their memory for the next.
type Arena struct {
	slabs [][]Term
	count int
}

const slabTerms = 512

// Reset invalidates every term made so far.
func (a *Arena) Reset() { a.count = 0 }

// Count returns how many terms were made, which is above every ID.
func (a *Arena) Count() int { return a.count }

func (a *Arena) add(t Term) *Term {
	if a.count == len(a.slabs)*slabTerms {
		a.slabs = append(a.slabs, make([]Term, slabTerms))
	}
	slot := &a.slabs[a.count/slabTerms][a.count%slabTerms]
	*slot = t
	slot.ID = int32(a.count)
	a.count++
	return slot
}

// Const makes a constant.
func (a *Arena) Const(n starlark.Int) *Term { return a.add(Term{Op: Const, Var: NoVar, Value: n}) }

// Int makes a constant.
func (a *Arena) Int(n int) *Term { return a.Const(starlark.MakeInt(n)) }

// Bool makes a constant truth.
func (a *Arena) Bool(holds bool) *Term { return a.Const(truth(holds)) }

// Variable makes the variable of that index.
func (a *Arena) Variable(index int, n starlark.Int) *Term {
	return a.add(Term{Op: Variable, Var: int32(index), Value: n})
}

// Length makes the length of a part of the input that ends at a variable.
func (a *Arena) Length(n int, last int32) *Term {
	t := a.add(Term{Op: Length, Var: NoVar, Last: last, Value: starlark.MakeInt(n)})
	t.Length = t
	return t
}

// Binary makes x op y, or a simpler term that is always equal to it.
func (a *Arena) Binary(op Op, x, y *Term) *Term {
	if op == And || op == Or {
		if y.Op == Const {
			x, y = y, x
		}
		if x.Op == Const && x.Holds() == (op == And) {
			return y
		} else if x.Op == Const {
			return x
		}
	}
	t := Term{Op: op, A: x, B: y, Var: x.Var, Length: x.Length}
	t.Value = t.Apply(x.Value, y.Value)
	if x.Op == Const && y.Op == Const || x == y && (op == Eq || op == Less) {
		return a.Const(t.Value)
	}
	if t.Length == nil {
		t.Length = y.Length
	}
	if x.Var == NoVar {
		t.Var = y.Var
	} else if y.Var != NoVar && y.Var != x.Var {
		t.Var = ManyVars
	}
	return a.add(t)
}

// Not makes the opposite of a truth.
func (a *Arena) Not(x *Term) *Term {
	if x.Op == Not {
		return x.A
	}
	return a.Unary(Not, x, nil)
}

// Unary makes a Not, a Select or an In.
func (a *Arena) Unary(op Op, x *Term, lookup *Lookup) *Term {
	t := Term{Op: op, A: x, Var: x.Var, Length: x.Length, Lookup: lookup}
	t.Value = t.Apply(x.Value, x.Value)
	if x.Op == Const {
		return a.Const(t.Value)
	}
	return a.add(t)
}

// Between makes lo ≤ x ≤ hi.
func (a *Arena) Between(x *Term, lo, hi int64) *Term {
	return a.Unary(In, x, &Lookup{Members: []Range{{lo, hi}}})
}
