package trace

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

func (m *Machine) unary(op syntax.Token, x starlark.Value) starlark.Value {
	if op == syntax.NOT {
		if m.tracing {
			return boolOf(m.Terms.Not(m.truth(x)))
		}
		return !x.Truth()
	}
	if _, ok := x.(symbolicInt); !ok {
		m.check(m.meter.Made(x))
		return m.unfollowed(starlark.Tuple{x}, func(v starlark.Tuple) (starlark.Value, error) { return starlark.Unary(op, v[0]) })
	}
	switch op {
	case syntax.MINUS:
		return m.binary(syntax.MINUS, starlark.MakeInt(0), x)
	case syntax.TILDE:
		return m.binary(syntax.MINUS, starlark.MakeInt(-1), x)
	}
	return x
}

func (m *Machine) binary(op syntax.Token, x, y starlark.Value) starlark.Value {
	if result := quickBinary(op, x, y); result != nil {
		return result
	}
	if !m.tracing {
		return m.checked(m.meter.Apply(op, x, y))
	}
	m.check(m.meter.Binary(op, shallow(x), shallow(y)))
	_, isOpaque := x.(*opaque)
	_, isOtherOpaque := y.(*opaque)
	if (isOpaque || isOtherOpaque) && model.IsComparison(op) || isOpaque && (op == syntax.IN || op == syntax.NOT_IN) {
		m.hintFloat(x, y)
		m.hintFloat(y, x)
	} else if result := m.followBinary(op, x, y); result != nil {
		return result
	}
	m.seeKind(x, y)
	return m.unfollowed(starlark.Tuple{x, y}, func(v starlark.Tuple) (starlark.Value, error) { return m.meter.Apply(op, v[0], v[1]) })
}

// followBinary returns nil for an operation that it cannot follow.
func (m *Machine) followBinary(op syntax.Token, x, y starlark.Value) starlark.Value {
	var cond *term.Term
	switch op {
	case syntax.EQL, syntax.NEQ:
		cond = m.equal(x, y, starlark.CompareLimit)
	case syntax.IN, syntax.NOT_IN:
		cond = m.contains(y, x)
	case syntax.LT, syntax.GE:
		cond = m.less(x, y, starlark.CompareLimit)
	case syntax.GT, syntax.LE:
		cond = m.less(y, x, starlark.CompareLimit)
	default:
		a, b := m.intTerm(x), m.intTerm(y)
		if a != nil && b != nil {
			return m.arithmetic(op, a, b)
		}
		return m.combine(op, x, y)
	}
	switch {
	case cond == nil:
		return nil
	case op == syntax.NEQ || op == syntax.NOT_IN || op == syntax.GE || op == syntax.LE:
		cond = m.Terms.Not(cond)
	}
	return boolOf(cond)
}

var termOps = [...]term.Op{
	syntax.PLUS: term.Add, syntax.MINUS: term.Sub, syntax.STAR: term.Mul, syntax.SLASHSLASH: term.Div, syntax.PERCENT: term.Mod,
	syntax.AMP: term.BitAnd, syntax.PIPE: term.BitOr, syntax.CIRCUMFLEX: term.BitXor, syntax.LTLT: term.Mul, syntax.GTGT: term.Div,
}

func (m *Machine) arithmetic(op syntax.Token, x, y *term.Term) starlark.Value {
	switch op {
	case syntax.SLASH:
		return nil
	case syntax.SLASHSLASH, syntax.PERCENT:
		require(!m.branch(m.op(term.Eq, y, m.Terms.Int(0))))
	case syntax.LTLT, syntax.GTGT:
		const shiftLimit = 512 // Starlark's, for <<.
		count, exact := m.pin(y, shiftLimit)
		require(count >= 0 && (count < shiftLimit || op == syntax.GTGT))
		if !exact {
			return nil
		}
		y = m.Terms.Const(starlark.MakeInt(1).Lsh(uint(count)))
	}
	return intOf(m.op(termOps[op], x, y))
}

// combine joins and repeats texts and containers.
func (m *Machine) combine(op syntax.Token, x, y starlark.Value) starlark.Value {
	if op == syntax.STAR && m.intTerm(x) != nil {
		x, y = y, x
	}
	if a, ok := asText(x); ok {
		b, ok := asText(y)
		if ok && op == syntax.PLUS && a.isBytes == b.isBytes {
			return m.concatenate(a.isBytes, a, b).value()
		}
		if op == syntax.STAR && m.intTerm(y) != nil && a.s != "" {
			count, err := starlark.AsInt32(m.pinned(y))
			m.check(err)
			return m.concatenate(a.isBytes, slices.Repeat([]text{a}, max(count, 0))...).value()
		}
	}
	switch x := x.(type) {
	case *starlark.List, starlark.Tuple:
		return m.checked(starlark.Binary(op, x, m.pinned(y)))
	case *starlark.Dict:
		if _, ok := y.(*starlark.Dict); ok && op == syntax.PIPE {
			union := m.newDict()
			m.update(union, starlark.Tuple{x}, nil)
			m.update(union, starlark.Tuple{y}, nil)
			return union
		}
	}
	return nil
}

// equal returns the condition under which two values are equal.
func (m *Machine) equal(x, y starlark.Value, depth int) *term.Term {
	if a, ok := asText(x); ok {
		b, ok := asText(y)
		if ok && a.isBytes == b.isBytes {
			return m.equalTexts(a, b)
		}
	}
	a, b := m.scalarTerms(x, y)
	if a != nil {
		return m.op(term.Eq, a, b)
	}
	if mayHoldTuple(x) {
		m.seeKind(y)
	}
	if a, b, ok := sequences(x, y); ok && depth > 1 {
		all := m.Terms.Bool(a.Len() == b.Len())
		for i := 0; i < a.Len() && (all.Op != term.Const || all.Holds()); i++ {
			all = m.op(term.And, all, m.equal(a.Index(i), b.Index(i), depth-1))
		}
		return all
	}
	if x.Type() != y.Type() && !mayBeFloat(x) && !mayBeFloat(y) {
		advice := model.Mismatch(x.Type(), y.Type())
		if advice != "" {
			m.run.Mismatches = append(m.run.Mismatches, Mismatch{int(m.line), advice})
		}
		return m.Terms.Bool(false)
	}
	holds, err := starlark.EqualDepth(m.concretised(x), m.concretised(y), depth)
	m.check(err)
	return m.Terms.Bool(holds)
}

func mayBeFloat(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Float, *opaque:
		return true
	}
	return false
}

// less returns the condition under which x < y, or nil.
func (m *Machine) less(x, y starlark.Value, depth int) *term.Term {
	if a, b := m.scalarTerms(x, y); a != nil {
		return m.op(term.Less, a, b)
	}
	if a, ok := asText(x); ok {
		b, ok := asText(y)
		if ok && a.isBytes == b.isBytes {
			return m.lessText(a, b)
		}
	}
	a, b, ok := sequences(x, y)
	if !ok || depth <= 1 {
		return nil
	}
	for i := range min(a.Len(), b.Len()) {
		if !m.branch(m.equal(a.Index(i), b.Index(i), depth-1)) {
			return m.less(a.Index(i), b.Index(i), depth-1)
		}
	}
	return m.Terms.Bool(a.Len() < b.Len())
}

// scalarTerms returns the terms of two integers or two booleans, or nils.
func (m *Machine) scalarTerms(x, y starlark.Value) (a, b *term.Term) {
	a, b = m.intTerm(x), m.intTerm(y)
	if a != nil && b != nil {
		return a, b
	}
	if isBool(x) && isBool(y) {
		return m.truth(x), m.truth(y)
	}
	return nil, nil
}

func isBool(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Bool, symbolicBool:
		return true
	}
	return false
}

// sequences returns two lists or two tuples.
func sequences(x, y starlark.Value) (a, b starlark.Indexable, ok bool) {
	switch x := x.(type) {
	case *starlark.List:
		y, ok := y.(*starlark.List)
		return x, y, ok
	case starlark.Tuple:
		y, ok := y.(starlark.Tuple)
		return x, y, ok
	}
	return nil, nil, false
}

// contains returns the condition under which x is in a container, or nil.
func (m *Machine) contains(container, x starlark.Value) *term.Term {
	if haystack, ok := asText(container); ok {
		return m.textContains(haystack, x)
	}
	switch container := container.(type) {
	case *starlark.Dict, *starlark.Set:
		m.seeKind(x)
		key, tainted := m.lower(x)
		_, err := key.Hash()
		if err != nil || !tainted && m.symbolicKeys[container] == nil {
			return m.truth(m.checked(starlark.Binary(syntax.IN, key, container)))
		}
	case *starlark.List, starlark.Tuple:
	default:
		n := m.intTerm(x)
		if n != nil && container.Type() == "range" {
			return m.inRange(n, container.(starlark.Indexable))
		}
		return nil
	}
	found := m.Terms.Bool(false)
	for _, item := range m.items(container) {
		found = m.op(term.Or, found, m.equal(item, x, starlark.CompareLimit))
	}
	return found
}

func (m *Machine) inRange(n *term.Term, r starlark.Indexable) *term.Term {
	if r.Len() <= 0 {
		return m.Terms.Bool(false)
	}
	first, _ := r.Index(0).(starlark.Int).Int64()
	last, _ := r.Index(r.Len() - 1).(starlark.Int).Int64()
	within := m.Terms.Between(n, min(first, last), max(first, last))
	if r.Len() == 1 {
		return within
	}
	offset := m.op(term.Sub, n, m.intTerm(r.Index(0)))
	step := m.op(term.Sub, m.intTerm(r.Index(1)), m.intTerm(r.Index(0)))
	return m.op(term.And, within, m.op(term.Eq, m.op(term.Mod, offset, step), m.Terms.Int(0)))
}
