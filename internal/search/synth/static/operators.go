package static

import (
	"cmp"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func (p *pass) binary(op syntax.Token, x, y val) val {
	switch op {
	case syntax.EQL:
		return truth{p.equal(x, y)}
	case syntax.NEQ:
		return truth{p.not(p.equal(x, y))}
	case syntax.LT:
		return truth{p.below(x, y)}
	case syntax.GT:
		return truth{p.below(y, x)}
	case syntax.LE:
		return truth{p.not(p.below(y, x))}
	case syntax.GE:
		return truth{p.not(p.below(x, y))}
	case syntax.IN:
		return truth{p.contains(y, x)}
	case syntax.NOT_IN:
		return truth{p.not(p.contains(y, x))}
	}
	return p.each(x, func(x val) val { return p.each(y, func(y val) val { return p.combine(op, x, y) }) })
}

func (p *pass) combine(op syntax.Token, x, y val) val {
	a, isNumber := x.(number)
	b, areNumbers := y.(number)
	u, isUnknown := x.(*unknown)
	v, isOtherUnknown := y.(*unknown)
	switch {
	case isNumber && areNumbers && op != syntax.SLASH:
		return number{p.arithmetic(op, a.formula, b.formula)}
	case (isNumber || isUnknown && areNumbers) && (op == syntax.AMP || op == syntax.PIPE || op == syntax.CIRCUMFLEX || op == syntax.GTGT):
		return number{p.arithmetic(op, p.integer(x), p.integer(y))}
	case !p.hasFloats && (isNumber || isUnknown) && (areNumbers || isOtherUnknown):
		n := p.arithmetic(op, p.integer(x), p.integer(y))
		// Only `*` and `%` take a number with something else.
		if (isNumber || areNumbers) && op != syntax.STAR && (op != syntax.PERCENT || isNumber) {
			return number{n}
		}
		plain := &unknown{isNumber: yes}
		return &unknown{p.and(cmp.Or(u, plain).isNumber, cmp.Or(v, plain).isNumber), p.twice(n), p.fresh(intSort)}
	case isNone(x):
		return nil
	case op == syntax.PLUS && isPlain(x) && isPlain(y) && starlark.Len(x.(*known).Value)+starlark.Len(y.(*known).Value) < widestConstant:
		joined, _ := starlark.Binary(op, x.(*known).Value, y.(*known).Value)
		return p.from(joined)
	}
	head, _ := p.opened(x).(*sequence)
	tail, _ := p.opened(y).(*sequence)
	if op == syntax.PLUS && head != nil && tail != nil && head.isText() && head.kind == tail.kind {
		length, at := p.joined(head, tail)
		return newSequence(head.kind, length, nil, at)
	} else if head != nil && head.isText() {
		return p.anyText(head.kind)
	}
	return p.loseItems(x, y)
}

// arithmetic is exact where that is linear, and otherwise gives bounds.
func (p *pass) arithmetic(op syntax.Token, x, y *formula) *formula {
	zero := p.int(0)
	if x.n != nil && y.n != nil {
		if n, err := starlark.Binary(op, starlark.MakeBigInt(x.n), starlark.MakeBigInt(y.n)); err == nil {
			return p.big(n.(starlark.Int).BigInt())
		}
	}
	shift, isShort := y.small()
	switch isShort = isShort && shift >= 0 && shift < widestConstant; {
	case op == syntax.PLUS:
		return p.add(x, y)
	case op == syntax.MINUS:
		return p.sub(x, y)
	case op == syntax.STAR && (x.n != nil || y.n != nil):
		return p.op(intSort, "*", x, y)
	case op == syntax.STAR && x.isEither:
		return p.ite(intSort, x.needs[0], p.arithmetic(op, y, x.needs[1]), p.arithmetic(op, y, x.needs[2]))
	case y.isEither:
		return p.ite(intSort, y.needs[0], p.arithmetic(op, x, y.needs[1]), p.arithmetic(op, x, y.needs[2]))
	case op == syntax.LTLT && isShort:
		return p.op(intSort, "*", x, p.power(2, shift))
	case op == syntax.GTGT && isShort:
		return p.op(intSort, "div", x, p.power(2, shift))
	case op == syntax.SLASHSLASH && y.n != nil && y.n.Sign() > 0:
		return p.op(intSort, "div", x, y)
	case op == syntax.PERCENT && y.n != nil && y.n.Sign() > 0:
		return p.op(intSort, "mod", x, y)
	case op == syntax.AMP && x.n != nil:
		x, y = y, x
	}
	if op == syntax.AMP && y.n != nil && y.n.Sign() > 0 {
		// A mask of one run of ones is a remainder.
		low := int(y.n.TrailingZeroBits())
		ones := new(big.Int).Rsh(y.n, uint(low))
		if ones.Add(ones, big.NewInt(1)).BitLen() > y.n.BitLen()-low {
			return p.op(intSort, "*", p.op(intSort, "mod", p.op(intSort, "div", x, p.power(2, low)), p.big(ones)), p.power(2, low))
		}
	}
	key := op.String() + " " + x.name + " " + y.name
	if p.byText[key] == nil {
		n := p.fresh(intSort)
		p.byText[key] = n.given(p.boundsOf(op, n, x, y, p.and(p.atMost(zero, x), p.atMost(zero, y)))...)
	}
	return p.byText[key]
}

// boundsOf returns what is known of n = x op y. natural says that neither is negative.
func (p *pass) boundsOf(op syntax.Token, n, x, y, natural *formula) (facts []*formula) {
	zero := p.int(0)
	switch op {
	case syntax.AMP:
		return append(facts, p.implies(p.atMost(zero, x), p.between(zero, n, x)), p.implies(p.atMost(zero, y), p.between(zero, n, y)))
	case syntax.PERCENT:
		return append(facts, p.implies(p.less(zero, y), p.and(p.atMost(zero, n), p.less(n, y))), p.implies(natural, p.atMost(n, x)))
	case syntax.SLASHSLASH, syntax.GTGT:
		return append(facts, p.implies(natural, p.between(zero, n, x)))
	case syntax.LTLT:
		return append(facts, p.implies(natural, p.atMost(x, n)))
	case syntax.PIPE:
		facts = append(facts, p.implies(natural, p.atMost(p.max(x, y), n)))
	}
	facts = append(facts, p.implies(natural, p.atMost(zero, n)))
	if op != syntax.STAR {
		facts = append(facts, p.implies(natural, p.atMost(n, p.add(x, y))))
	} else if x == y {
		facts = append(facts, p.atMost(zero, n))
	}
	for _, bits := range []int{4, 8, 16, 32, 64} {
		fits := p.and(natural, p.less(x, p.power(2, bits)), p.less(y, p.power(2, bits)))
		if op == syntax.STAR {
			bits *= 2
		}
		facts = append(facts, p.implies(fits, p.less(n, p.power(2, bits))))
	}
	return facts
}

func (p *pass) testBoth(x, y val, operation func(x, y val) *formula) *formula {
	return p.test(x, func(x val) *formula { return p.test(y, func(y val) *formula { return operation(x, y) }) })
}

func (p *pass) equal(x, y val) *formula { return p.equalTo(x, y, 0) }

func (p *pass) equalTo(x, y val, depth int) *formula {
	const deepest = 3
	return p.testBoth(x, y, func(x, y val) *formula {
		if _, ok := y.(*unknown); ok {
			x, y = y, x
		}
		if u, ok := x.(*unknown); ok {
			return p.equalsUnknown(u, y)
		} else if isPlain(x) && isPlain(y) {
			return constant(same(x, y))
		}
		switch a, b := p.typeOf(x), p.typeOf(y); {
		case a == "" || b == "" || a == "float" || b == "float" || depth == deepest:
		case a != b:
			return no
		case a == intKind:
			return p.eq(x.(number).formula, y.(number).formula)
		case a == boolKind:
			return p.eq(x.(truth).formula, y.(truth).formula)
		default:
			return p.equalSequences(x, y, depth)
		}
		return p.fresh(boolSort)
	})
}

func (p *pass) equalsUnknown(u *unknown, y val) *formula {
	if n, ok := y.(number); ok {
		return p.and(u.isNumber, p.eq(u.rank, p.twice(n.formula)))
	} else if !isPlain(y) {
		return p.fresh(boolSort)
	}
	text := y.(*known).String()
	if p.tags[text] == 0 {
		p.tags[text] = len(p.tags) + 1
	}
	return p.and(p.not(u.isNumber), p.eq(u.tag, p.int(p.tags[text])))
}

func (p *pass) equalSequences(x, y val, depth int) *formula {
	a, _ := p.opened(x).(*sequence)
	b, _ := p.opened(y).(*sequence)
	if a == nil || b == nil {
		return p.fresh(boolSort)
	} else if a.length.n == nil {
		a, b = b, a
	}
	isAsLong := p.eq(a.length, b.length)
	if isAsLong == no || a.length.n == nil && !a.isText() {
		return p.and(isAsLong, p.fresh(boolSort))
	}
	return p.and(isAsLong, p.every(a.length, func(i *formula) *formula { return p.equalTo(a.at(i), b.at(i), depth+1) }))
}

// firstItems is how far the facts about each item go, in a sequence whose length is no constant.
const firstItems = 8

// every is whether something holds at each place up to a length.
func (p *pass) every(length *formula, holds func(i *formula) *formula) *formula {
	count, isConstant := length.small()
	if !isConstant || count > mostItems {
		count = firstItems
	}
	all := []*formula{p.or(p.atMost(length, p.int(count)), p.fresh(boolSort))}
	for i := range count {
		all = append(all, p.implies(p.less(p.int(i), length), holds(p.int(i))))
	}
	return p.and(all...)
}

// typeOf returns what `type` gives for a value that is no choice, or "" if that is not known.
func (p *pass) typeOf(v val) string {
	switch v := v.(type) {
	case number:
		return intKind
	case truth:
		return boolKind
	case *known:
		return v.Type()
	case *mutable:
		return p.typeOf(p.contents(v))
	case *table:
		return dictKind
	case *sequence:
		if v.kind != viewKind {
			return v.kind
		}
	}
	return ""
}

// below is x < y. Starlark orders all numbers, with NaN last.
func (p *pass) below(x, y val) *formula {
	return p.testBoth(x, y, func(x, y val) *formula {
		a, isNumber := x.(number)
		b, isOtherNumber := y.(number)
		u, isUnknown := x.(*unknown)
		v, isOtherUnknown := y.(*unknown)
		switch {
		case isNumber && isOtherNumber:
			return p.less(a.formula, b.formula)
		case isUnknown && isOtherNumber:
			return p.less(u.rank, p.twice(b.formula))
		case isNumber && isOtherUnknown:
			return p.less(p.twice(a.formula), v.rank)
		case isUnknown && isOtherUnknown && !p.hasFloats:
			return p.ite(boolSort, u.isNumber, p.less(u.rank, v.rank), p.fresh(boolSort))
		}
		s, _ := p.opened(x).(*sequence)
		t, _ := p.opened(y).(*sequence)
		if s == nil || t == nil || !s.isText() || !t.isText() {
			return p.fresh(boolSort)
		}
		one := p.int(1)
		single := p.and(p.eq(s.length, one), p.eq(t.length, one))
		return p.ite(boolSort, single, p.less(p.byteAt(s, 0), p.byteAt(t, 0)), p.fresh(boolSort))
	})
}

func (p *pass) byteAt(text *sequence, i int) *formula { return p.integer(text.at(p.int(i))) }

func (p *pass) contains(container, x val) *formula {
	return p.test(container, func(container val) *formula {
		var items []val
		listed := false
		switch opened := p.opened(container).(type) {
		case *table:
			items, listed = opened.keys, len(opened.keys) <= mostItems
		case *sequence:
			if opened.isText() {
				return p.test(x, func(x val) *formula { return p.textContains(opened, x) })
			} else if opened.kind == rangeKind {
				return p.inRange(opened, x)
			}
			items, listed = p.itemsOf(opened)
		}
		if !listed {
			return p.fresh(boolSort)
		}
		var ways []*formula
		for _, item := range items {
			ways = append(ways, p.equal(x, item))
		}
		return p.or(ways...)
	})
}

// inRange is for a range whose step is 1.
func (p *pass) inRange(r *sequence, x val) *formula {
	n, ok := x.(number)
	if !ok {
		return p.fresh(boolSort)
	}
	first := p.byteAt(r, 0)
	return p.and(p.atMost(first, n.formula), p.less(n.formula, p.add(first, r.length)))
}
