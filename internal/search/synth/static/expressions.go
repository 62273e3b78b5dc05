package static

import (
	"math/big"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

func (p *pass) eval(node syntax.Expr) val {
	p.steps++
	return p.checked(p.expression(node))
}

// checked ends the path at an operation that always fails.
func (p *pass) checked(v val) val {
	if v != nil {
		return v
	}
	p.path = no
	return p.unknown()
}

func (p *pass) optional(node syntax.Expr) val {
	if node == nil {
		return &known{starlark.None}
	}
	return p.eval(node)
}

func (p *pass) evalAll(nodes []syntax.Expr) (values []val) {
	for _, node := range nodes {
		values = append(values, p.eval(node))
	}
	return values
}

// constantOf returns the value of a literal or of a global's name, or nil.
func (p *pass) constantOf(node syntax.Expr) val {
	switch node := node.(type) {
	case *syntax.Literal:
		return p.from(model.Literal(node))
	case *syntax.Ident:
		if binding, ok := node.Binding.(*resolve.Binding); ok && binding.Scope == resolve.Global {
			return p.from(p.oracle.Global(node.Name))
		} else if ok && binding.Scope == resolve.Universal {
			return p.from(model.Universe()[node.Name])
		}
	}
	return nil
}

func (p *pass) expression(node syntax.Expr) val {
	switch node := node.(type) {
	case *syntax.ParenExpr:
		return p.eval(node.X)
	case *syntax.Ident:
		binding := node.Binding.(*resolve.Binding)
		switch binding.Scope {
		case resolve.Local, resolve.Cell:
			return p.variable(p.locals[binding.Index])
		case resolve.Free:
			return p.unknown()
		}
	case *syntax.UnaryExpr:
		return p.unary(node)
	case *syntax.BinaryExpr:
		return p.binaryExpr(node)
	case *syntax.CondExpr:
		return p.either(p.condition(node.Cond), func() val { return p.eval(node.True) }, func() val { return p.eval(node.False) })
	case *syntax.IndexExpr:
		return p.index(p.eval(node.X), p.eval(node.Y))
	case *syntax.SliceExpr:
		return p.slice(node, p.eval(node.X), p.optional(node.Lo), p.optional(node.Hi), p.optional(node.Step))
	case *syntax.DotExpr:
		p.changeBlindly(changers[node.Name.Name]...)
		return p.lose(p.eval(node.X))
	case *syntax.CallExpr:
		return p.callExpr(node)
	case *syntax.LambdaExpr:
		return p.closure(definitionOf(node))
	case *syntax.TupleExpr:
		return p.listOf(tupleKind, nil, p.evalAll(node.List))
	case *syntax.ListExpr:
		return p.listOf(listKind, node, p.evalAll(node.List))
	case *syntax.DictExpr:
		return p.dict(node)
	case *syntax.Comprehension:
		return p.comprehension(node)
	}
	return p.constantOf(node)
}

func (p *pass) unary(node *syntax.UnaryExpr) val {
	if node.Op == syntax.NOT {
		return truth{p.not(p.condition(node.X))}
	}
	return p.each(p.eval(node.X), func(x val) val {
		switch n, ok := x.(number); {
		case !ok:
			return p.unknown()
		case node.Op == syntax.MINUS:
			return number{p.sub(p.int(0), n.formula)}
		case node.Op == syntax.TILDE:
			return number{p.sub(p.int(-1), n.formula)}
		}
		return x
	})
}

func (p *pass) binaryExpr(node *syntax.BinaryExpr) val {
	x := p.eval(node.X)
	left, right := func() val { return x }, func() val { return p.eval(node.Y) }
	switch node.Op {
	case syntax.AND:
		return p.either(p.truthOf(x), right, left)
	case syntax.OR:
		return p.either(p.truthOf(x), left, right)
	}
	return p.binary(node.Op, x, right())
}

func (p *pass) condition(node syntax.Expr) *formula { return p.truthOf(p.eval(node)) }

func (p *pass) truthOf(v val) *formula {
	return p.test(v, func(v val) *formula {
		switch v := v.(type) {
		case *mutable:
			return p.truthOf(p.contents(v))
		case truth:
			return v.formula
		case number:
			return p.not(p.eq(v.formula, p.int(0)))
		case *known:
			return constant(bool(v.Truth()))
		case *table:
			return constant(len(v.keys) > 0)
		case *unknown:
			return p.ite(boolSort, v.isNumber, p.not(p.eq(v.rank, p.int(0))), p.fresh(boolSort))
		case *sequence:
			if v.kind != viewKind {
				return p.less(p.int(0), v.length)
			}
		}
		return p.fresh(boolSort)
	})
}

func (p *pass) arguments(nodes []syntax.Expr) (args arguments) {
	for _, node := range nodes {
		if model.IsPositional(node) {
			args.positional = append(args.positional, p.eval(node))
		} else if keyword, ok := node.(*syntax.BinaryExpr); ok {
			args.names, args.named = append(args.names, keyword.X.(*syntax.Ident).Name), append(args.named, p.eval(keyword.Y))
		} else {
			args.positional, args.starred = append(args.positional, p.eval(node.(*syntax.UnaryExpr).X)), true
		}
	}
	return args
}

func (p *pass) callExpr(node *syntax.CallExpr) val {
	switch callee := node.Fn.(type) {
	case *syntax.DotExpr:
		receiver, args := p.eval(callee.X), p.arguments(node.Args)
		if result, isFollowed := p.listMethod(receiver, callee.Name.Name, args); isFollowed {
			return result
		}
		return p.each(receiver, func(receiver val) val { return p.method(receiver, callee.Name.Name, args, node) })
	case *syntax.Ident:
		if callee.Binding.(*resolve.Binding).Scope == resolve.Predeclared {
			p.pass(model.Kind(callee.Name), p.eval(node.Args[0]))
			return &known{starlark.None}
		}
	}
	return p.call(p.eval(node.Fn), p.arguments(node.Args), node)
}

// integer returns a value that the run goes on with only if it is an integer.
func (p *pass) integer(v val) *formula {
	n, ok := p.each(v, func(v val) val {
		switch v := v.(type) {
		case number:
			return v
		case *unknown:
			return number{p.op(intSort, "div", v.rank, p.int(2))}
		}
		return number{p.fresh(intSort)}
	}).(number)
	if !ok {
		return p.fresh(intSort)
	}
	return n.formula
}

func (p *pass) index(container, key val) val {
	return p.each(container, func(container val) val {
		switch opened := p.opened(container).(type) {
		case *table:
			return p.lookUp(opened, key, nil)
		case *sequence:
			if opened.isText() {
				return p.part(opened, p.place(opened, key), p.int(1))
			}
			return opened.at(p.place(opened, key))
		}
		if isNone(container) {
			return nil
		}
		return p.lose(container)
	})
}

// place counts a negative index from the end.
func (p *pass) place(s *sequence, index val) *formula {
	i := p.integer(index)
	return p.ite(intSort, p.less(i, p.int(0)), p.add(i, s.length), i)
}

func (p *pass) lookUp(t *table, key, otherwise val) val {
	if len(t.keys) > mostItems {
		return p.merge(p.fresh(boolSort), p.anyOf(t.items), otherwise)
	}
	for i, item := range t.items {
		otherwise = p.merge(p.equal(key, t.keys[i]), item, otherwise)
	}
	return otherwise
}

func (p *pass) part(s *sequence, start, length *formula) *sequence {
	part := newSequence(s.kind, length, nil, func(i *formula) val { return s.at(p.add(start, i)) })
	if lacked, ok := p.lacks[s]; ok {
		p.lacks[part] = lacked
	}
	return part
}

// copyAt returns a new list or tuple with the items of s, as its site makes it.
func (p *pass) copyAt(site any, kind string, s *sequence) val {
	if kind != listKind {
		site = nil
	}
	return p.made(site, &sequence{kind, s.length, s.at, site})
}

func (p *pass) slice(site syntax.Node, container, lo, hi, step val) val {
	return p.each(container, func(container val) val {
		s, ok := p.opened(container).(*sequence)
		if ok && isNone(step) && s.kind != viewKind {
			return p.copyAt(site, s.kind, p.cut(s, lo, hi))
		} else if ok && s.isText() {
			return p.anyText(s.kind)
		}
		return p.loseItems(container)
	})
}

func (p *pass) cut(s *sequence, lo, hi val) *sequence {
	bound := func(v val, fallback *formula) *formula {
		return p.integer(p.each(v, func(v val) val {
			if isNone(v) {
				return number{fallback}
			} else if _, mayBeNone := v.(*unknown); mayBeNone {
				return number{p.within(p.int(0), s.length)}
			}
			i := p.integer(v)
			return number{p.ite(intSort, p.less(i, p.int(0)), p.max(p.add(i, s.length), p.int(0)), p.min(i, s.length))}
		}))
	}
	start := bound(lo, p.int(0))
	return p.part(s, start, p.max(p.sub(bound(hi, s.length), start), p.int(0)))
}

func (p *pass) twice(n *formula) *formula {
	if n.n != nil {
		return p.big(new(big.Int).Lsh(n.n, 1))
	}
	return p.op(intSort, "*", p.int(2), n)
}
