package static

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// question is a call on a text with constant arguments.
type question struct {
	text *sequence
	call string
}

// once gives the same answer to the same question, however little is known of it.
func (p *pass) once(subject val, call string, args []val, answer func() val) val {
	text, isSequence := subject.(*sequence)
	if !isSequence || !text.isText() || slices.ContainsFunc(args, func(arg val) bool { return !isPlain(arg) }) {
		return answer()
	}
	for _, arg := range args {
		call += " " + arg.(*known).String()
	}
	if p.answers[question{text, call}] == nil {
		p.answers[question{text, call}] = answer()
	}
	return p.answers[question{text, call}]
}

// constantText returns the bytes of a constant, or "" for anything else.
func constantText(v val) string {
	if k, ok := v.(*known); ok {
		switch text := k.Value.(type) {
		case starlark.String:
			return string(text)
		case starlark.Bytes:
			return string(text)
		}
	}
	return ""
}

// classes are the ASCII members of each, as pairs of a first and a last.
var classes = map[string]string{"isdigit": "09", "isalpha": "AZaz", "isalnum": "09AZaz", "isspace": "\t\r  "}

func (p *pass) textMethod(text *sequence, name string, args []val) val {
	var sought string
	if len(args) == 1 {
		sought = constantText(args[0])
	}
	switch {
	case name == "elem_ords" || name == "elems" && text.kind == bytesKind:
		return &sequence{viewKind, text.length, text.at, nil}
	case name == "elems":
		return newSequence(viewKind, text.length, nil, func(i *formula) val { return p.part(text, i, p.int(1)) })
	case name == "codepoints":
		return newSequence(viewKind, p.within(p.min(text.length, p.int(1)), text.length), nil, func(*formula) val { return p.anyText(text.kind) })
	case classes[name] != "":
		return truth{p.inClass(text, classes[name])}
	case (name == "startswith" || name == "endswith") && len(args) > 0:
		return truth{p.hasAffix(text, name == "endswith", args)}
	case strings.HasSuffix(name, "strip"):
		return p.strip(text, name, args)
	case (name == "find" || name == "rfind") && sought != "":
		return number{p.find(text, args[0])}
	case name == "find" || name == "rfind":
		return number{p.within(p.int(-1), text.length)}
	case name == "index" || name == "rindex":
		return number{p.within(p.int(0), text.length)}
	case name == "count":
		return number{p.count(text, args)}
	case (name == "partition" || name == "rpartition") && sought != "":
		return p.partition(text, args[0], name == "rpartition")
	case name == "partition" || name == "rpartition":
		return p.listOf(tupleKind, nil, []val{p.anyPart(text), p.anyPart(text), p.anyPart(text)})
	case name == "removeprefix" || name == "removesuffix":
		return p.anyPart(text)
	case name == "split" || name == "rsplit" || name == "splitlines":
		return p.pieces(text, args, sought)
	case name == "lower":
		return p.inCase(text, 'A', 'a')
	case name == "upper":
		return p.inCase(text, 'a', 'A')
	case slices.Contains([]string{"title", "capitalize", "replace", "join", "format"}, name):
		return p.anyText(text.kind)
	}
	return p.unknown()
}

func (p *pass) textContains(haystack *sequence, x val) *formula {
	needle, ok := p.opened(x).(*sequence)
	lacked := p.lacks[haystack]
	if lacked != "" && strings.Contains(constantText(x), lacked) {
		return no
	} else if !ok {
		return p.fresh(boolSort)
	}
	found := p.and(p.atMost(needle.length, haystack.length), p.truthOf(p.once(haystack, "in", []val{x}, func() val {
		return truth{p.fresh(boolSort)}
	})))
	if members, ok := p.itemsOf(haystack); ok {
		found = p.and(p.among(p.byteAt(needle, 0), members), p.or(p.eq(needle.length, p.int(1)), found))
	}
	return p.or(p.eq(needle.length, p.int(0)), found)
}

// among is whether a byte is one of some. A run of constants is one range.
func (p *pass) among(b *formula, members []val) *formula {
	var ways []*formula
	for i := 0; i < len(members); i++ {
		first := p.integer(members[i])
		for first.n != nil && i+1 < len(members) && p.integer(members[i+1]) == p.add(p.integer(members[i]), p.int(1)) {
			i++
		}
		last := p.integer(members[i])
		if first.n != nil && last != first {
			ways = append(ways, p.between(first, b, last))
		} else {
			ways = append(ways, p.eq(b, first))
		}
	}
	return p.or(ways...)
}

// find is the place of any match of a constant text, or -1.
func (p *pass) find(text *sequence, sought val) *formula {
	last := p.max(p.sub(text.length, p.int(len(constantText(sought)))), p.int(0))
	return p.ite(intSort, p.textContains(text, sought), p.within(p.int(0), last), p.int(-1))
}

func (p *pass) partition(text *sequence, separator val, fromEnd bool) val {
	place, empty := p.find(text, separator), p.part(text, p.int(0), p.int(0))
	isFound := p.atMost(p.int(0), place)
	end := p.ite(intSort, isFound, place, p.ite(intSort, constant(fromEnd), p.int(0), text.length))
	start := p.ite(intSort, isFound, p.add(place, p.int(len(constantText(separator)))), end)
	head, tail := p.part(text, p.int(0), end), p.part(text, start, p.max(p.sub(text.length, start), p.int(0)))
	if p.lacks[text] == "" {
		p.lacks[map[bool]*sequence{false: head, true: tail}[fromEnd]] = constantText(separator)
	}
	return p.listOf(tupleKind, nil, []val{head, p.merge(isFound, separator, empty), tail})
}

// pieces splits a text. separator is "" unless it is a constant, and the only argument.
func (p *pass) pieces(text *sequence, args []val, separator string) val {
	least := p.int(0)
	if len(args) > 0 && constantText(args[0]) != "" {
		least = p.int(1)
	}
	return newSequence(listKind, p.within(least, p.add(text.length, p.int(1))), nil, func(*formula) val {
		piece := p.anyPart(text)
		if separator != "" {
			p.lacks[piece] = separator
		}
		return piece
	})
}

// inCase changes the case of a short ASCII text exactly. Any other stays one that is not empty.
func (p *pass) inCase(text *sequence, from, to int) val {
	const letters = 26
	other := p.anyText(text.kind)
	other.length = p.add(other.length, p.int(1))
	isASCII := p.every(text.length, func(i *formula) *formula { return p.less(p.integer(text.at(i)), p.int(0x80)) })
	return p.mergeSequences(isASCII, newSequence(text.kind, text.length, nil, func(i *formula) val {
		b := p.integer(text.at(i))
		return number{p.ite(intSort, p.between(p.int(from), b, p.int(from+letters-1)), p.add(b, p.int(to-from)), b)}
	}), other)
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

func (p *pass) inClass(text *sequence, ranges string) *formula {
	return p.and(p.less(p.int(0), text.length), p.every(text.length, func(i *formula) *formula {
		b := p.integer(text.at(i))
		// One byte beyond ASCII is no character at all.
		ways := []*formula{p.and(p.less(p.int(0x7f), b), p.less(p.int(1), text.length), p.fresh(boolSort))}
		for r := range slices.Chunk([]byte(ranges), 2) {
			ways = append(ways, p.between(p.int(int(r[0])), b, p.int(int(r[1]))))
		}
		return p.or(ways...)
	}))
}

func (p *pass) hasAffix(text *sequence, atEnd bool, args []val) *formula {
	limits := append(slices.Clone(args[1:]), &known{starlark.None}, &known{starlark.None})
	if len(args) > 1 {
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

// strip knows that what was stripped from the start of a text was among some ASCII characters, and the next byte is not.
func (p *pass) strip(text *sequence, name string, args []val) val {
	if len(args) != 1 || !isPlain(args[0]) || isNone(args[0]) || name == "rstrip" {
		return p.anyPart(text)
	}
	members, ok := p.itemsOf(p.iterable(args[0]))
	if !ok || len(members) == 0 || slices.ContainsFunc(members, func(b val) bool { return b.(number).n.BitLen() > 7 }) {
		return p.anyPart(text)
	}
	start := p.within(p.int(0), text.length)
	for i := range firstItems {
		start.given(p.implies(p.less(p.int(i), start), p.among(p.byteAt(text, i), members)))
	}
	start.given(p.implies(p.less(start, text.length), p.not(p.among(p.integer(text.at(start)), members))))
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
