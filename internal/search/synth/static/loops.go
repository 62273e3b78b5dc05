package static

import (
	"maps"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// slot is a local of a loop or of a function, or with index -1 a function's result.
type slot struct {
	owner any
	index int
}

// shape describes all the values that a slot has been seen to take.
type shape struct {
	// kind is "" for no value, or one of the kinds below, a text's, or a tuple's.
	kind  string
	plain []starlark.Value
	parts []*shape
}

const (
	intKind   = "int"
	boolKind  = "bool"
	plainKind = "plain"
	anyKind   = "any"
)

func (p *pass) shapeOf(s slot) *shape {
	if p.shapes[s] == nil {
		p.shapes[s], p.learnt = new(shape), true
	}
	return p.shapes[s]
}

// widen makes a shape describe v too.
func (p *pass) widen(s *shape, v val) { p.widenAt(s, v, 0) }

func (p *pass) widenAt(s *shape, v val, depth int) {
	if c, ok := v.(*choice); ok {
		p.widenAt(s, c.yes, depth)
		p.widenAt(s, c.no, depth)
		return
	}
	if v == nil || isPlain(v) && p.addPlain(s, v.(*known).Value) {
		return
	}
	kind, parts := p.kindOf(v, depth)
	if s.kind != kind || len(s.parts) != len(parts) {
		fits := s.kind == "" || s.kind == plainKind && !slices.ContainsFunc(s.plain, func(v starlark.Value) bool { return v.Type() != kind })
		if !fits {
			kind, parts = anyKind, nil
		}
		if s.kind != kind {
			*s, p.learnt = shape{kind: kind}, true
			for range parts {
				s.parts = append(s.parts, new(shape))
			}
		}
	}
	if s.kind == anyKind {
		p.lose(v)
	}
	for i, part := range s.parts {
		p.widenAt(part, parts[i], depth+1)
	}
}

func (p *pass) addPlain(s *shape, v starlark.Value) bool {
	if s.kind != "" && s.kind != plainKind || len(s.plain) == mostItems/2 && !slices.Contains(s.plain, v) {
		return false
	}
	if !slices.Contains(s.plain, v) {
		s.kind, s.plain, p.learnt = plainKind, append(s.plain, v), true
	}
	return true
}

func (p *pass) kindOf(v val, depth int) (kind string, parts []val) {
	switch v := p.opened(v).(type) {
	case number:
		return intKind, nil
	case truth:
		return boolKind, nil
	case *sequence:
		if v.isText() {
			return v.kind, nil
		} else if items, ok := p.itemsOf(v); ok && v.kind == tupleKind && depth == 0 {
			return tupleKind, items
		}
	}
	return anyKind, nil
}

// any returns any value of a shape.
func (p *pass) any(s *shape) (v val) {
	switch s.kind {
	case intKind:
		return number{p.fresh(intSort)}
	case boolKind:
		return truth{p.fresh(boolSort)}
	case stringKind, bytesKind:
		return p.anyText(s.kind)
	case tupleKind:
		var items []val
		for _, part := range s.parts {
			items = append(items, p.any(part))
		}
		return p.listOf(tupleKind, nil, items)
	case anyKind:
		return p.unknown()
	}
	for _, plain := range s.plain {
		v = p.merge(p.fresh(boolSort), &known{plain}, v)
	}
	return v
}

func (p *pass) anyText(kind string) *sequence {
	bytes := p.bounded(int64(0), int64(255), 1)
	return newSequence(kind, p.bounded(int64(0), nil, 0)(nil), nil, func(i *formula) val { return number{bytes([]*formula{i})} })
}

// invariant is a guess at what holds on every turn of a loop, wherever that is inlined.
type invariant struct {
	// assumed switches it on, and broken are the conditions under which it fails.
	assumed *formula
	broken  []*formula
	refuted bool
}

type invariantKey struct {
	slot
	guess int
}

// recursion owns the locals that vary as a function calls itself.
type recursion struct{ *resolve.Function }

// head is the start of any turn of a loop, or of any call in a recursion.
type head struct {
	owner any
	// locals are those of that turn, and turn counts the earlier ones.
	locals  []val
	turn    *formula
	guesses []guess
}

type guess struct {
	*invariant
	local int
	holds func(n, turn *formula) *formula
}

// enter moves on to any turn, on which the locals that vary have any value that the invariants allow.
func (p *pass) enter(owner any) *head {
	h := &head{owner: owner, turn: p.bounded(int64(0), nil, 0)(nil)}
	first := p.fork(yes)
	for i, start := range first.locals {
		if s := p.shapes[slot{owner, i}]; s != nil {
			p.widen(s, start)
			if p.locals[i] = p.any(s); s.kind == intKind && start != nil {
				p.guessAt(h, i, first.locals)
			}
		}
	}
	h.locals = slices.Clone(p.locals)
	p.oblige(h, first, p.int(0))
	for _, g := range h.guesses {
		p.path = p.and(p.path, p.implies(g.assumed, g.holds(h.locals[g.local].(number).formula, h.turn)))
	}
	return h
}

// guessAt guesses bounds for an integer: its first value, that plus the turns,
// zero, the lengths of the texts and lists around, and the loop's own literals.
func (p *pass) guessAt(h *head, local int, first []val) {
	start, ok := first[local].(number)
	if !ok {
		return
	}
	add := func(number int, holds func(n, turn *formula) *formula) {
		key := invariantKey{slot{h.owner, local}, number}
		if p.invariants[key] == nil {
			p.invariants[key] = &invariant{assumed: p.fresh(boolSort)}
			p.guessed[p.invariants[key].assumed] = p.invariants[key]
		}
		h.guesses = append(h.guesses, guess{p.invariants[key], local, holds})
	}
	add(-1, func(n, _ *formula) *formula { return p.atMost(start.formula, n) })
	add(-2, func(n, _ *formula) *formula { return p.atMost(n, start.formula) })
	add(-3, func(n, turn *formula) *formula { return p.atMost(n, p.add(start.formula, turn)) })
	add(-4, func(n, _ *formula) *formula { return p.atMost(p.int(0), n) })
	for i, other := range first {
		if s, ok := other.(*sequence); ok && p.shapes[slot{h.owner, i}] == nil && s.length.n == nil {
			add(i, func(n, _ *formula) *formula { return p.atMost(n, s.length) })
		}
	}
	for i, limit := range p.limitsIn(h.owner) {
		add(len(first)+2*i, func(n, _ *formula) *formula { return p.less(n, limit) })
		add(len(first)+2*i+1, func(n, _ *formula) *formula { return p.atMost(n, limit) })
	}
}

// limitsIn returns the largest integers that a loop names.
func (p *pass) limitsIn(owner any) []*formula {
	const most = 4
	loop, ok := owner.(syntax.Node)
	if !ok {
		return nil
	}
	found := map[*formula]bool{}
	syntax.Walk(loop, func(node syntax.Node) bool {
		if expr, ok := node.(syntax.Expr); ok {
			if n, ok := p.constantOf(expr).(number); ok && n.n != nil && n.n.BitLen() > 1 {
				found[n.formula] = true
			}
		}
		return true
	})
	limits := slices.SortedFunc(maps.Keys(found), func(x, y *formula) int { return y.n.Cmp(x.n) })
	return limits[:min(len(limits), most)]
}

// oblige notes how the guesses would fail, if a turn started in this state.
func (p *pass) oblige(h *head, s state, turn *formula) {
	for _, g := range h.guesses {
		holds := no
		if n, ok := s.locals[g.local].(number); ok {
			holds = g.holds(n.formula, turn)
		}
		g.broken = append(g.broken, p.and(s.path, p.not(holds)))
	}
}

// repeat goes back to a head, in a state from which the next turn starts.
func (p *pass) repeat(h *head, s state) {
	if s.path == no {
		return
	}
	for i, v := range s.locals {
		if at := (slot{h.owner, i}); p.shapes[at] != nil || !same(v, h.locals[i]) {
			p.widen(p.shapeOf(at), v)
		}
	}
	p.oblige(h, s, p.add(h.turn, p.int(1)))
}

// turn reads a loop's body, and returns the states that break out of it.
func (p *pass) turn(body func()) (breaks []state) {
	outer := p.frame.loop
	p.frame.loop = new(exits)
	body()
	p.state, breaks = p.join(append(p.frame.loop.continues, p.state)...), p.frame.loop.breaks
	p.frame.loop = outer
	return breaks
}

// loop reads any turn of a loop, which takes place if goesOn holds.
func (p *pass) loop(owner syntax.Node, goesOn func(turn *formula) *formula, body func(turn *formula)) {
	p.forgetItem(owner)
	h := p.enter(owner)
	cond := goesOn(h.turn)
	done := p.fork(p.not(cond))
	p.state = p.fork(cond)
	breaks := p.turn(func() { body(h.turn) })
	p.forgetItem(owner)
	p.repeat(h, p.state)
	p.state = p.join(append(breaks, done)...)
}

// forgetItem unsets the variable of a `for`, if only its body mentions it. No
// later turn sees its value, which would otherwise be lost.
func (p *pass) forgetItem(owner syntax.Node) {
	loop, ok := owner.(*syntax.ForStmt)
	if !ok {
		return
	}
	name, ok := loop.Vars.(*syntax.Ident)
	if !ok {
		return
	}
	binding, inside := name.Binding.(*resolve.Binding), 1
	for _, statement := range loop.Body {
		inside += mentionsIn(statement)[binding]
	}
	if binding.Scope == resolve.Local && inside == p.mentions[binding] {
		p.locals[binding.Index] = nil
	}
}

func mentionsIn(root syntax.Node) map[*resolve.Binding]int {
	counts := map[*resolve.Binding]int{}
	syntax.Walk(root, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Ident); ok && name.Binding != nil {
			counts[name.Binding.(*resolve.Binding)]++
		}
		return true
	})
	return counts
}

func (p *pass) forEach(owner syntax.Node, target, over syntax.Expr, body func()) {
	const mostUnrolled = 12
	items := p.iterated(p.eval(over))
	if count, ok := items.length.small(); ok && count <= mostUnrolled {
		var breaks []state
		for i := range count {
			breaks = append(breaks, p.turn(func() { p.assign(target, items.at(p.int(i))); body() })...)
		}
		p.state = p.join(append(breaks, p.state)...)
		return
	}
	p.loop(owner, func(turn *formula) *formula {
		p.path = p.and(p.path, p.atMost(turn, items.length))
		return p.less(turn, items.length)
	}, func(turn *formula) { p.assign(target, items.at(turn)); body() })
}

// iterated returns the items that a loop over v gives.
func (p *pass) iterated(v val) *sequence {
	items := p.each(v, func(v val) val {
		if s, ok := p.opened(v).(*sequence); ok && !s.isText() {
			return &sequence{viewKind, s.length, s.at, nil}
		}
		p.loseItems(v)
		return p.anyItems(p.unknown)
	})
	if s, ok := items.(*sequence); ok {
		return s
	}
	return p.anyItems(p.unknown)
}

func (p *pass) anyItems(item func() val) *sequence {
	return newSequence(viewKind, p.bounded(int64(0), nil, 0)(nil), nil, func(*formula) val { return item() })
}

// itemsOf returns the items of a short sequence whose length is a constant.
func (p *pass) itemsOf(s *sequence) (items []val, ok bool) {
	count, ok := s.length.small()
	if !ok || count > mostItems {
		return nil, false
	}
	for i := range count {
		items = append(items, s.at(p.int(i)))
	}
	return items, true
}
