package static

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// val is one of the types below, or nil for the result of an operation that fails.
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

// mostItems bounds the choices and the constants that are followed item by item.
const mostItems = 64

func (s *sequence) isText() bool { return s.kind == stringKind || s.kind == bytesKind }

func (p *pass) unknown() val {
	return &unknown{p.fresh(boolSort), p.fresh(intSort), p.fresh(intSort)}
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
	if count := leaves(x) + leaves(y); count <= mostItems {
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
		case *sequence:
			p.spoil(v.site)
			p.loseItems(v)
		case *table:
			p.spoil(v.site)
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
		if p.walked[v] {
			continue
		}
		switch p.walked[v] = true; v := v.(type) {
		case *choice:
			p.loseItems(v.yes, v.no)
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

// listOf returns a sequence of the items, unless its site is spoiled.
func (p *pass) listOf(kind string, site any, items []val) val {
	if p.spoiled[site] {
		return p.lose(items...)
	}
	return newSequence(kind, p.int(len(items)), site, func(i *formula) (item val) {
		if at, ok := i.small(); ok && at >= 0 && at < len(items) {
			return items[at]
		} else if len(items) > mostItems {
			return p.anyOf(items)
		}
		for at, other := range slices.Backward(items) {
			item = p.merge(p.eq(i, p.int(at)), other, item)
		}
		return item
	})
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

// opened returns a constant text, list, tuple or dict as a sequence or a table, and any other value as it is.
func (p *pass) opened(v val) val {
	const largest = 4096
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

// input returns any value of a type, for each place in depth lists around it.
func (p *pass) input(t *types.Type, depth int) func(place []*formula) val {
	const deepest = 4
	switch t = t.Resolved(); {
	case depth > deepest || p.spoiled[t]:
	case t.Kind == types.Int:
		n := p.bounded(t.Min, t.Max, depth)
		return func(place []*formula) val { return number{n(place)} }
	case t.Kind == types.Bool:
		holds := p.function(boolSort, depth)
		return func(place []*formula) val { return truth{p.apply(holds, boolSort, place...)} }
	case t.Kind == types.Enum && !slices.ContainsFunc(t.Values, isContainer):
		which := p.bounded(int64(0), int64(len(t.Values)-1), depth)
		var choices []val
		for _, v := range t.Values {
			choices = append(choices, p.from(model.ToStarlark(v)))
		}
		return func(place []*formula) val { return p.listOf(tupleKind, nil, choices).(*sequence).at(which(place)) }
	case t.Kind == types.Str || t.Kind == types.Bytes || t.Kind == types.List:
		return p.inputSequence(t, depth)
	case t.Kind == types.Tuple || t.Kind == types.Record && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return f.Optional }):
		return p.inputFields(t, depth)
	}
	return func([]*formula) val { return p.unknown() }
}

func isContainer(v value.Value) bool {
	_, isList := value.Items(v)
	_, isMap := v.(*value.Map)
	return isList || isMap
}

func (p *pass) inputSequence(t *types.Type, depth int) func(place []*formula) val {
	var most value.Value
	if t.MaxLen != types.Unbounded {
		most = int64(t.MaxLen)
	}
	kind, site, items := map[types.Kind]string{types.Str: stringKind, types.Bytes: bytesKind}[t.Kind], any(nil), t.Items
	if kind == "" {
		kind, site = listKind, t
	} else {
		items = &types.Type{Kind: types.Int, Min: int64(0), Max: int64(255)}
	}
	length, item := p.bounded(int64(t.MinLen), most, depth), p.input(items, depth+1)
	return func(place []*formula) val {
		return newSequence(kind, length(place), site, func(i *formula) val { return item(append(slices.Clone(place), i)) })
	}
}

func (p *pass) inputFields(t *types.Type, depth int) func(place []*formula) val {
	var fields []func([]*formula) val
	var keys []val
	for _, field := range t.Fields {
		fields, keys = append(fields, p.input(field.Type, depth)), append(keys, p.from(starlark.String(field.Name)))
	}
	return func(place []*formula) val {
		var items []val
		for _, field := range fields {
			items = append(items, field(place))
		}
		if t.Kind == types.Tuple {
			return p.listOf(tupleKind, nil, items)
		}
		return &table{keys, items, t}
	}
}

// bounded returns an integer for each place. Either bound may be nil.
func (p *pass) bounded(lo, hi value.Value, depth int) func(place []*formula) *formula {
	function := p.function(intSort, depth)
	return func(place []*formula) *formula {
		n := p.apply(function, intSort, place...)
		if len(n.facts) > 0 {
			return n
		}
		if least, ok := value.BigInt(lo); ok && least.BitLen() <= widestConstant {
			n.given(p.atMost(p.big(least), n))
		}
		if most, ok := value.BigInt(hi); ok && most.BitLen() <= widestConstant {
			n.given(p.atMost(n, p.big(most)))
		}
		return n
	}
}
