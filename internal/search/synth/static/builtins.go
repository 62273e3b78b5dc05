package static

import (
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

func (p *pass) builtin(name string, args arguments, site syntax.Node) val {
	values := args.positional
	switch {
	case name == "fail":
		return nil
	case name == "print":
		return &known{starlark.None}
	case name == "str" || name == "repr" || name == "chr":
		return p.anyText(stringKind)
	case len(args.named) > 0 || len(values) == 0:
	case name == "range":
		return p.rangeOf(values)
	case name == "int":
		return p.each(values[0], func(x val) val {
			return p.once(x, name, values[1:], func() val { return number{p.toInt(x, values[1:])} })
		})
	case name == "divmod" && len(values) == 2:
		return p.listOf(tupleKind, nil, []val{p.binary(syntax.SLASHSLASH, values[0], values[1]), p.binary(syntax.PERCENT, values[0], values[1])})
	case name == "min" && len(values) == 2:
		return p.merge(p.below(values[1], values[0]), values[1], values[0])
	case name == "max" && len(values) == 2:
		return p.merge(p.below(values[0], values[1]), values[1], values[0])
	case len(values) == 1:
		return p.each(values[0], func(x val) val { return p.builtinOf(name, x, site) })
	}
	// None of them changes an argument; a named one may end up in a dict.
	p.lose(args.named...)
	if name == "min" || name == "max" || name == "sum" {
		return p.lose(values...)
	}
	return p.loseItems(values...)
}

func (p *pass) builtinOf(name string, x val, site syntax.Node) val {
	s, isSequence := p.opened(x).(*sequence)
	n, isNumber := x.(number)
	switch {
	case name == "len" && isSequence:
		return number{s.length}
	case name == "len":
		return number{p.bounded(int64(0), nil, 0)(nil)}
	case name == "bool":
		return truth{p.truthOf(x)}
	case name == "all":
		items := p.iterated(x)
		return truth{p.every(items.length, func(i *formula) *formula { return p.truthOf(items.at(i)) })}
	case name == "any":
		items := p.iterated(x)
		return truth{p.not(p.every(items.length, func(i *formula) *formula { return p.not(p.truthOf(items.at(i))) }))}
	case name == "sum":
		return p.sum(p.iterated(x))
	case name == "reversed" || name == "sorted":
		items := p.iterated(x)
		return p.copyAt(site, listKind, newSequence(viewKind, items.length, nil, func(i *formula) val {
			if name == "sorted" {
				return items.at(p.fresh(intSort))
			}
			return items.at(p.sub(items.length, p.add(i, p.int(1))))
		}))
	case name == "type" && p.typeOf(x) != "":
		return &known{starlark.String(p.typeOf(x))}
	case name == "abs" && isNumber:
		return number{p.max(n.formula, p.sub(p.int(0), n.formula))}
	case name == "ord":
		return number{p.ord(s)}
	case name == "list" || name == "tuple":
		return p.copyAt(site, name, p.iterated(x))
	case name == "enumerate":
		items := p.iterated(x)
		return p.copyAt(site, listKind, newSequence(viewKind, items.length, nil, func(i *formula) val {
			return p.listOf(tupleKind, nil, []val{number{i}, items.at(i)})
		}))
	}
	return p.loseItems(x)
}

func (p *pass) sum(s *sequence) (total val) {
	items, ok := p.itemsOf(s)
	if !ok {
		return p.unknown()
	}
	total = number{p.int(0)}
	for _, item := range items {
		total = p.binary(syntax.PLUS, total, item)
	}
	return total
}

func (p *pass) ord(text *sequence) *formula {
	const lastCode = 0x10ffff
	if text == nil {
		return p.within(p.int(0), p.int(lastCode))
	}
	first := p.byteAt(text, 0)
	if text.kind == bytesKind {
		return first
	}
	return p.ite(intSort, p.less(first, p.int(0x80)), first, p.within(p.int(0x80), p.int(lastCode)))
}

func (p *pass) rangeOf(args []val) val {
	if len(args) > 2 {
		return p.anyItems(func() val { return number{p.fresh(intSort)} })
	}
	start, end := p.int(0), p.integer(args[len(args)-1])
	if len(args) == 2 {
		start = p.integer(args[0])
	}
	return newSequence(rangeKind, p.max(p.sub(end, start), p.int(0)), nil, func(i *formula) val { return number{p.add(start, i)} })
}

// toInt bounds the integer that a text spells by its length.
func (p *pass) toInt(x val, rest []val) *formula {
	const longest = 20
	switch x := x.(type) {
	case number:
		return x.formula
	case truth:
		return p.ite(intSort, x.formula, p.int(1), p.int(0))
	}
	n, base := p.fresh(intSort), 10
	if len(rest) > 0 {
		base, _ = p.integer(rest[0]).small()
	}
	text, ok := p.opened(x).(*sequence)
	if !ok || base < 2 || base > 36 {
		return n
	}
	n.given(p.or(p.eq(p.byteAt(text, 0), p.int('-')), p.atMost(p.int(0), n)))
	for length := 1; length <= longest; length++ {
		fits := p.and(p.less(p.sub(p.int(0), p.power(base, length-1)), n), p.less(n, p.power(base, length)))
		n.given(p.implies(p.atMost(text.length, p.int(length)), fits))
	}
	return n
}

func (p *pass) method(receiver val, name string, args arguments, site syntax.Node) val {
	plain := !args.starred && len(args.named) == 0
	switch opened := p.opened(receiver).(type) {
	case *sequence:
		if opened.isText() && plain {
			result := p.once(opened, name, args.positional, func() val { return p.textMethod(opened, name, args.positional) })
			if pieces, ok := result.(*sequence); ok && pieces.kind == listKind {
				return p.copyAt(site, listKind, pieces)
			}
			return result
		} else if name == "index" {
			return number{p.fresh(intSort)}
		}
	case *table:
		if name == "get" && plain && len(args.positional) > 0 {
			return p.lookUp(opened, args.positional[0], append(args.all(), &known{starlark.None})[1])
		} else if name == "keys" || name == "values" || name == "items" {
			return p.loseItems(receiver)
		}
	}
	p.changeBlindly(changers[name]...)
	return p.lose(append(args.all(), receiver)...)
}
