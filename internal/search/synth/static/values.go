package static

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

// val is one of the types below, a mutable or an unread, or nil for the result of an operation that fails.
type val any

type (
	number struct{ *formula }
	truth  struct{ *formula }
	// known is a constant that is no integer or truth, and that nothing can change.
	known struct{ starlark.Value }
	// sequence is a text, whose items are its bytes as numbers, or else a list,
	// a tuple, a range or a view.
	sequence struct {
		kind   string
		length *formula
		at     func(i *formula) val
		// site made the list, and is nil for what cannot change.
		site any
	}
	table struct {
		keys, items []val
		site        any
	}
	choice struct {
		cond    *formula
		yes, no val
		leaves  int
	}
	// unknown is any value. If it is a number, rank is twice an integer, or the odd
	// number between those of its neighbours. tag tells None and constant texts apart.
	unknown struct{ isNumber, rank, tag *formula }
)

// The kinds of sequence that are more than something to iterate.
const (
	stringKind = "string"
	bytesKind  = "bytes"
	listKind   = "list"
	tupleKind  = "tuple"
	rangeKind  = "range"
	viewKind   = "view"
)

const dictKind = "dict"

// mostItems bounds the choices and the constants that are followed item by item.
const mostItems = 64

func (s *sequence) isText() bool { return s.kind == stringKind || s.kind == bytesKind }

func (p *pass) unknown() val {
	rank := p.fresh(intSort)
	if !p.hasFloats {
		rank = p.twice(rank)
	}
	return &unknown{p.fresh(boolSort), rank, p.fresh(intSort)}
}

func (p *pass) from(v starlark.Value) val {
	switch v := v.(type) {
	case nil:
		return nil
	case starlark.Int:
		return number{p.big(v.BigInt())}
	case starlark.Bool:
		return truth{constant(bool(v))}
	}
	return &known{v}
}

// isPlain reports whether a value is None or a constant text.
func isPlain(v val) bool {
	k, ok := v.(*known)
	return ok && slices.Contains([]string{"NoneType", stringKind, bytesKind}, k.Type())
}

func isNone(v val) bool {
	k, ok := v.(*known)
	return ok && k.Value == starlark.None
}

func same(x, y val) bool {
	return x == y || isPlain(x) && isPlain(y) && x.(*known).Value == y.(*known).Value
}

func leaves(v val) int {
	if c, ok := v.(*choice); ok {
		return c.leaves
	}
	return 1
}

// merge returns the value that is x if cond holds, and else y.
func (p *pass) merge(cond *formula, x, y val) val {
	switch {
	case cond == yes || y == nil || same(x, y):
		return x
	case cond == no || x == nil:
		return y
	}
	switch x := x.(type) {
	case number:
		if y, ok := y.(number); ok {
			return number{p.ite(intSort, cond, x.formula, y.formula)}
		}
	case truth:
		if y, ok := y.(truth); ok {
			return truth{p.ite(boolSort, cond, x.formula, y.formula)}
		}
	case *sequence:
		if y, ok := y.(*sequence); ok && x.kind == y.kind && x.site == y.site {
			return p.mergeSequences(cond, x, y)
		}
	case *unknown:
		if y, ok := y.(*unknown); ok {
			return &unknown{p.ite(boolSort, cond, x.isNumber, y.isNumber), p.ite(intSort, cond, x.rank, y.rank), p.ite(intSort, cond, x.tag, y.tag)}
		}
	}
	count := leaves(x) + leaves(y)
	if count <= mostItems {
		return &choice{cond, x, y, count}
	}
	return p.lose(x, y)
}

func (p *pass) mergeSequences(cond *formula, x, y *sequence) val {
	return newSequence(x.kind, p.ite(intSort, cond, x.length, y.length), x.site,
		func(i *formula) val { return p.merge(cond, x.at(i), y.at(i)) })
}

// newSequence remembers each item, so that reading a long chain of merges stays cheap.
func newSequence(kind string, length *formula, site any, at func(i *formula) val) *sequence {
	read := map[*formula]val{}
	return &sequence{kind, length, func(i *formula) val {
		if _, ok := read[i]; !ok {
			read[i] = at(i)
		}
		return read[i]
	}, site}
}

// each applies an operation, which leaves the path alone, to every value of a choice.
func (p *pass) each(v val, operation func(val) val) val {
	switch v := v.(type) {
	case nil:
		return nil
	case *choice:
		return p.merge(v.cond, p.each(v.yes, operation), p.each(v.no, operation))
	}
	p.steps++
	return operation(v)
}

// test is each for an operation that gives a truth.
func (p *pass) test(v val, operation func(val) *formula) *formula {
	if result, ok := p.each(v, func(v val) val { return truth{operation(v)} }).(truth); ok {
		return result.formula
	}
	return p.fresh(boolSort)
}

// lose gives up on values, and returns an unknown one that may hold them. From
// here on a list among them may be changed, and a function called.
func (p *pass) lose(values ...val) val {
	for _, v := range values {
		switch v := v.(type) {
		case *choice:
			p.lose(v.yes, v.no)
		case *known:
			p.loseConstant(v.Value)
		case *unread:
			p.lose(p.variable(v))
		case *mutable:
			p.spoil(v.site)
		case *sequence:
			if p.blind[listKind] {
				p.spoil(v.site)
			}
			p.loseItems(v)
		case *table:
			if p.blind[dictKind] {
				p.spoil(v.site)
			}
			p.loseItems(v)
		}
	}
	return p.unknown()
}

func (p *pass) spoil(site any) {
	if site != nil {
		learn(p, p.spoiled, site)
	}
}

// loseItems is lose for what the values hold, where they themselves stay as they are.
func (p *pass) loseItems(values ...val) val {
	for _, v := range values {
		if c, ok := v.(*choice); ok {
			p.loseItems(c.yes, c.no)
		} else if m, ok := v.(*mutable); ok {
			v = p.contents(m)
		}
		if p.walked[v] {
			continue
		}
		switch p.walked[v] = true; v := v.(type) {
		case *known:
			p.loseConstant(v.Value)
		case *sequence:
			if !v.isText() {
				p.lose(v.at(p.fresh(intSort)))
			}
		case *table:
			p.lose(slices.Concat(v.keys, v.items)...)
		}
	}
	return p.unknown()
}

func (p *pass) loseConstant(v starlark.Value) {
	switch v := v.(type) {
	case *starlark.Function:
		learn(p, p.escaped, p.definition(v))
	case starlark.Tuple:
	case *starlark.List, *starlark.Dict, *starlark.Set, *starlark.Builtin:
	default:
		return
	}
	if _, isTuple := v.(starlark.Tuple); !isTuple {
		if p.walked[v] {
			return
		}
		p.walked[v] = true
	}
	for _, part := range model.PartsOf(v) {
		p.loseConstant(part)
	}
}

// listOf returns a sequence of the items, as its site makes it.
func (p *pass) listOf(kind string, site any, items []val) val {
	return p.made(site, newSequence(kind, p.int(len(items)), site, func(i *formula) (item val) {
		at, ok := i.small()
		if ok && at >= 0 && at < len(items) {
			return items[at]
		} else if len(items) > mostItems {
			return p.anyOf(items)
		}
		for at, other := range slices.Backward(items) {
			item = p.merge(p.eq(i, p.int(at)), other, item)
		}
		return item
	}))
}

// anyOf returns a value that may be any of many.
func (p *pass) anyOf(items []val) val {
	var lo, hi *formula
	for _, item := range items {
		n, ok := item.(number)
		if !ok || n.n == nil {
			return p.lose(items...)
		} else if lo == nil {
			lo, hi = n.formula, n.formula
		}
		lo, hi = p.min(lo, n.formula), p.max(hi, n.formula)
	}
	return number{p.within(lo, hi)}
}

// opened returns a mutable, or a constant text, list, tuple or dict, as a sequence or a table, and any other value as it is.
func (p *pass) opened(v val) val {
	const largest = 4096
	if m, ok := v.(*mutable); ok {
		return p.contents(m)
	}
	k, ok := v.(*known)
	if !ok || starlark.Len(k.Value) > largest {
		return v
	}
	var items []val
	switch container := k.Value.(type) {
	case starlark.String:
		items = p.bytesOf(string(container))
	case starlark.Bytes:
		items = p.bytesOf(string(container))
	case *starlark.List, starlark.Tuple:
		for item := range starlark.Elements(container.(starlark.Iterable)) {
			items = append(items, p.from(item))
		}
	case *starlark.Dict:
		t := new(table)
		for key, item := range container.Entries() {
			t.keys, t.items = append(t.keys, p.from(key)), append(t.items, p.from(item))
		}
		return t
	default:
		return v
	}
	return p.listOf(k.Type(), nil, items)
}

func (p *pass) bytesOf(text string) (items []val) {
	for _, b := range []byte(text) {
		items = append(items, number{p.int(int(b))})
	}
	return items
}
