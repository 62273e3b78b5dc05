package term

import (
	"sort"

	"go.starlark.net/starlark"
)

// Apply works out the term's operation on other operands. Dividing by zero and
// selecting outside the table give 0: a path rules both out before it does them.
func (t *Term) Apply(x, y starlark.Int) starlark.Int {
	switch t.Op {
	case Add:
		return x.Add(y)
	case Sub:
		return x.Sub(y)
	case Mul:
		return x.Mul(y)
	case Div:
		if y.Sign() != 0 {
			return x.Div(y)
		}
	case Mod:
		if y.Sign() != 0 {
			return x.Mod(y)
		}
	case BitAnd:
		return x.And(y)
	case BitOr:
		return x.Or(y)
	case BitXor:
		return x.Xor(y)
	case Select:
		i, ok := x.Int64()
		if ok && i >= 0 && i < int64(len(t.Table)) {
			return t.Table[i]
		}
	case Eq:
		return truth(Compare(x, y) == 0)
	case Less:
		return truth(Compare(x, y) < 0)
	case In:
		n, ok := x.Int64()
		i := sort.Search(len(t.Members), func(i int) bool { return t.Members[i].Hi >= n })
		return truth(ok && i < len(t.Members) && t.Members[i].Lo <= n)
	case Not:
		return truth(x.Sign() == 0)
	case And:
		return truth(x.Sign() != 0 && y.Sign() != 0)
	case Or:
		return truth(x.Sign() != 0 || y.Sign() != 0)
	}
	return truth(false)
}

// Compare returns -1, 0 or 1 as x is below, equal to or above y.
func Compare(x, y starlark.Int) int {
	order, _ := x.Cmp(y, 0)
	return order
}

func truth(holds bool) starlark.Int {
	if holds {
		return starlark.MakeInt(1)
	}
	return starlark.MakeInt(0)
}

// Evaluator works out terms under other values of their leaves.
type Evaluator struct {
	values []starlark.Int
	seen   []uint32
	epoch  uint32
}

// Collect returns every term under the roots, operands first, and gives each
// the value that it had in its run.
func (e *Evaluator) Collect(roots ...*Term) (nodes []*Term) {
	e.epoch++
	var visit func(t *Term)
	visit = func(t *Term) {
		if t == nil || e.seen[t.ID] == e.epoch {
			return
		}
		e.seen[t.ID], e.values[t.ID] = e.epoch, t.Value
		visit(t.A)
		visit(t.B)
		nodes = append(nodes, t)
	}
	for _, root := range roots {
		missing := int(root.ID) + 1 - len(e.seen)
		if missing > 0 {
			e.seen = append(e.seen, make([]uint32, missing)...)
			e.values = append(e.values, make([]starlark.Int, missing)...)
		}
		visit(root)
	}
	return nodes
}

// Set gives a collected leaf another value.
func (e *Evaluator) Set(leaf *Term, n starlark.Int) { e.values[leaf.ID] = n }

// Value returns a collected term's value as of the last Update.
func (e *Evaluator) Value(t *Term) starlark.Int { return e.values[t.ID] }

// Update works out again the terms that Collect returned.
func (e *Evaluator) Update(nodes []*Term) {
	for _, t := range nodes {
		switch {
		case t.B != nil:
			e.values[t.ID] = t.Apply(e.values[t.A.ID], e.values[t.B.ID])
		case t.A != nil:
			e.values[t.ID] = t.Apply(e.values[t.A.ID], e.values[t.A.ID])
		}
	}
}
