package static

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// firstBytes is how far into a text the facts about each of its bytes go.
const firstBytes = 8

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
		return p.each(values[0], func(x val) val { return number{p.toInt(x, values[1:])} })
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
	case name == "any" || name == "all":
		return truth{p.fresh(boolSort)}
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

// classes are the ASCII members of each, as pairs of a first and a last.
var classes = map[string]string{"isdigit": "09", "isalpha": "AZaz", "isalnum": "09AZaz", "isspace": "\t\r  "}

func (p *pass) method(receiver val, name string, args arguments) val {
	plain := !args.starred && len(args.named) == 0
	switch opened := p.opened(receiver).(type) {
	case *sequence:
		if opened.isText() && plain {
			return p.textMethod(opened, name, args.positional)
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
	return p.lose(append(args.all(), receiver)...)
}

func (p *pass) textMethod(text *sequence, name string, args []val) val {
	switch {
	case name == "elem_ords" || name == "elems" && text.kind == bytesKind:
		return &sequence{viewKind, text.length, text.at, nil}
	case name == "elems":
		return newSequence(viewKind, text.length, nil, func(i *formula) val { return p.part(text, i, p.int(1)) })
	case classes[name] != "":
		return truth{p.inClass(text, classes[name])}
	case (name == "startswith" || name == "endswith") && len(args) > 0:
		return truth{p.hasAffix(text, name == "endswith", args)}
	case strings.HasSuffix(name, "strip"):
		return p.strip(text, name, args)
	case name == "find" || name == "rfind":
		return number{p.within(p.int(-1), text.length)}
	case name == "index" || name == "rindex":
		return number{p.within(p.int(0), text.length)}
	case name == "count":
		return number{p.count(text, args)}
	case name == "partition" || name == "rpartition":
		return p.listOf(tupleKind, nil, []val{p.anyPart(text), p.anyPart(text), p.anyPart(text)})
	case name == "removeprefix" || name == "removesuffix":
		return p.anyPart(text)
	case name == "split" || name == "rsplit" || name == "splitlines":
		return p.pieces(text)
	case slices.Contains([]string{"lower", "upper", "title", "capitalize", "replace", "join", "format"}, name):
		return p.anyText(text.kind)
	}
	return p.unknown()
}

func (p *pass) count(text *sequence, args []val) *formula {
	most := p.add(text.length, p.int(1))
	if len(args) > 0 && isPlain(args[0]) && bool(args[0].(*known).Truth()) {
		most = text.length
	}
	return p.within(p.int(0), most)
}

// anyPart returns any stretch of a text.
func (p *pass) anyPart(text *sequence) *sequence {
	start := p.within(p.int(0), text.length)
	return p.part(text, start, p.within(p.int(0), p.sub(text.length, start)))
}

// splitting is the site of every list that splitting a text makes.
type splitting struct{}

func (p *pass) pieces(text *sequence) val {
	count := p.within(p.int(0), p.add(text.length, p.int(1)))
	return p.copyAt(splitting{}, listKind, newSequence(viewKind, count, nil, func(*formula) val { return p.anyPart(text) }))
}

func (p *pass) inClass(text *sequence, ranges string) *formula {
	var necessary, sufficient []*formula
	for i := range firstBytes {
		b, ways := p.byteAt(text, i), []*formula{p.atMost(text.length, p.int(i))}
		for r := range slices.Chunk([]byte(ranges), 2) {
			ways = append(ways, p.between(p.int(int(r[0])), b, p.int(int(r[1]))))
		}
		// One byte beyond ASCII is no character at all.
		wide := p.and(p.less(p.int(0x7f), b), p.less(p.int(1), text.length))
		necessary, sufficient = append(necessary, p.or(p.or(ways...), wide)), append(sufficient, p.or(ways...))
	}
	certain := p.and(p.and(sufficient...), p.atMost(text.length, p.int(firstBytes)))
	return p.and(p.less(p.int(0), text.length), p.and(necessary...), p.or(certain, p.fresh(boolSort)))
}

func (p *pass) hasAffix(text *sequence, atEnd bool, args []val) *formula {
	if limits := append(slices.Clone(args[1:]), &known{starlark.None}, &known{starlark.None}); len(args) > 1 {
		text = p.cut(text, limits[0], limits[1])
	}
	var matches func(affix val) *formula
	matches = func(affix val) *formula {
		s, ok := p.opened(affix).(*sequence)
		if !ok {
			return p.fresh(boolSort)
		} else if s.isText() {
			start := p.ite(intSort, constant(atEnd), p.sub(text.length, s.length), p.int(0))
			return p.and(p.atMost(s.length, text.length), p.equal(s, p.part(text, start, s.length)))
		}
		affixes, ok := p.itemsOf(s)
		if !ok {
			return p.fresh(boolSort)
		}
		var ways []*formula
		for _, affix := range affixes {
			ways = append(ways, p.test(affix, matches))
		}
		return p.or(ways...)
	}
	return p.test(args[0], matches)
}

// strip knows that what was stripped from the start of a text was among some ASCII characters.
func (p *pass) strip(text *sequence, name string, args []val) val {
	if len(args) != 1 || !isPlain(args[0]) || isNone(args[0]) || name == "rstrip" {
		return p.anyPart(text)
	}
	members, ok := p.itemsOf(p.iterable(args[0]))
	if !ok || len(members) == 0 || slices.ContainsFunc(members, func(b val) bool { return b.(number).n.BitLen() > 7 }) {
		return p.anyPart(text)
	}
	start := p.within(p.int(0), text.length)
	for i := range firstBytes {
		start.given(p.implies(p.less(p.int(i), start), p.among(p.byteAt(text, i), members)))
	}
	rest := p.sub(text.length, start)
	if name == "strip" {
		rest = p.within(p.min(rest, p.int(1)), rest)
	}
	return p.part(text, start, rest)
}

// iterable returns the bytes of a constant text, or any items if it is too long to open.
func (p *pass) iterable(text val) *sequence {
	if s, ok := p.opened(text).(*sequence); ok {
		return s
	}
	return p.anyItems(p.unknown)
}
