package static

import (
	"maps"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"
)

// slot is a local or a cell of a loop or of a function, or with index -1 a function's result.
type slot struct{ owner, index any }

// unread is a local that varies in a loop, and that nothing has been seen to read before it is set again.
type unread struct {
	slot
	first val
}

// variable reads a local. If that was taken for unread, the pass is repeated.
func (p *pass) variable(v val) val {
	switch v := v.(type) {
	case *unread:
		learn(p, p.live, v.slot)
		return p.variable(v.first)
	case *choice:
		yes, no := p.variable(v.yes), p.variable(v.no)
		if yes != v.yes || no != v.no {
			return p.merge(v.cond, yes, no)
		}
	}
	return v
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
	name    string
	subject any
}

func (p *pass) invariant(key invariantKey) *invariant {
	if p.invariants[key] == nil {
		p.invariants[key] = &invariant{assumed: p.fresh(boolSort)}
		p.guessed[p.invariants[key].assumed] = p.invariants[key]
	}
	return p.invariants[key]
}

// oblige notes how an invariant would fail. One that plainly does needs no solver.
func (p *pass) oblige(inv *invariant, path, holds *formula) {
	inv.broken, inv.refuted = append(inv.broken, p.and(path, p.not(holds))), inv.refuted || holds == no && path != no
}

// recursion owns the locals that vary as a function calls itself.
type recursion struct{ *resolve.Function }

// head is the start of any turn of a loop, or of any call in a recursion.
type head struct {
	owner any
	// variables are the locals and then the cells on that turn, and turn counts the earlier ones.
	variables []val
	slots     []slot
	cellCount int
	turn      *formula
	guesses   []guess
	promises  []promise
}

// guess is about one integer variable, and perhaps another.
type guess struct {
	*invariant
	variable, other int
	holds           func(n, other, turn *formula) *formula
}

// of returns whether a guess holds of some variables.
func (g guess) of(variables []val, turn *formula) *formula {
	n, isNumber := variables[g.variable].(number)
	other, areNumbers := variables[g.other].(number)
	if !isNumber || !areNumbers {
		return no
	}
	return g.holds(n.formula, other.formula, turn)
}

// enter moves on to any turn, on which the variables that vary have any value that the invariants allow.
func (p *pass) enter(owner any) *head {
	first := slices.Concat(p.locals, p.cells)
	h := &head{owner: owner, variables: slices.Clone(first), cellCount: len(p.cellNames), turn: p.bounded(int64(0), nil, 0)(nil)}
	var counters []int
	for i, start := range first {
		at := slot{owner, i}
		if i >= len(p.locals) {
			at.index = p.cellNames[i-len(p.locals)]
			p.live[at] = true
		}
		h.slots = append(h.slots, at)
		switch s := p.shapes[at]; {
		case s == nil:
		case !p.live[at]:
			h.variables[i] = &unread{at, start}
		default:
			p.widen(s, start)
			h.variables[i] = p.any(s)
			if s.kind == intKind && start != nil {
				counters = append(counters, i)
			}
		}
	}
	for _, i := range counters {
		p.guessAt(h, i, first, counters)
	}
	p.locals, p.cells = slices.Clone(h.variables[:len(p.locals)]), h.variables[len(p.locals):]
	for _, g := range h.guesses {
		p.oblige(g.invariant, p.path, g.of(first, p.int(0)))
	}
	for _, g := range h.guesses {
		p.path = p.and(p.path, p.implies(g.assumed, g.of(h.variables, h.turn)))
	}
	return h
}

// guessAt guesses bounds for an integer: its first value, that plus the turns, zero, the
// lengths of the texts and lists around, the loop's own literals, and the loop's other integers.
func (p *pass) guessAt(h *head, variable int, first []val, counters []int) {
	const mostPaired = 8
	start, ok := first[variable].(number)
	if !ok {
		return
	}
	add := func(name string, subject any, other int, holds func(n, other, turn *formula) *formula) {
		h.guesses = append(h.guesses, guess{p.invariant(invariantKey{h.slots[variable], name, subject}), variable, other, holds})
	}
	add("grows", nil, variable, func(n, _, _ *formula) *formula { return p.atMost(start.formula, n) })
	add("shrinks", nil, variable, func(n, _, _ *formula) *formula { return p.atMost(n, start.formula) })
	add("slow", nil, variable, func(n, _, turn *formula) *formula { return p.atMost(n, p.add(start.formula, turn)) })
	add("steady", nil, variable, func(n, _, turn *formula) *formula { return p.atMost(p.add(start.formula, turn), n) })
	add("natural", nil, variable, func(n, _, _ *formula) *formula { return p.atMost(p.int(0), n) })
	for i, other := range first {
		if s, ok := other.(*sequence); ok && p.shapes[h.slots[i]] == nil && s.length.n == nil {
			add("within", h.slots[i], variable, func(n, _, _ *formula) *formula { return p.atMost(n, s.length) })
		}
	}
	for _, limit := range p.limitsIn(h.owner) {
		add("below", limit, variable, func(n, _, _ *formula) *formula { return p.less(n, limit) })
		add("up to", limit, variable, func(n, _, _ *formula) *formula { return p.atMost(n, limit) })
	}
	for _, other := range counters {
		if other != variable && len(counters) <= mostPaired {
			add("behind", h.slots[other], other, func(n, other, _ *formula) *formula { return p.atMost(n, other) })
		}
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

// repeat goes back to a head, in a state from which the next turn starts.
func (p *pass) repeat(h *head, s state) {
	if s.path == no {
		return
	}
	variables := make([]val, len(h.variables))
	copy(variables, slices.Concat(s.locals, s.cells))
	for i, at := range h.slots {
		if p.shapes[at] == nil && same(variables[i], h.variables[i]) {
			continue
		}
		shape := p.shapeOf(at)
		if p.live[at] {
			p.widen(shape, variables[i])
		}
	}
	for _, g := range h.guesses {
		p.oblige(g.invariant, s.path, g.of(variables, p.add(h.turn, p.int(1))))
	}
}

// promise is a guess about what a recursive function returns, given its arguments.
type promise struct {
	*invariant
	holds func(result val, args []val) *formula
}

// assumeResult guesses that a parser's new place, which is the result or a part
// of it, lies between the integers and the ends of the sequences that it was given.
func (p *pass) assumeResult(h *head, result val, args []val) {
	parts := []val{result}
	tuple, isTuple := result.(*sequence)
	isTuple = isTuple && tuple.kind == tupleKind
	if isTuple {
		parts, _ = p.itemsOf(tuple)
	}
	for i, part := range parts {
		for j := range args {
			holds := func(result val, args []val) *formula {
				if isTuple {
					result = p.index(result, number{p.int(i)})
				}
				n, isNumber := result.(number)
				if least, ok := args[j].(number); ok && isNumber {
					return p.atMost(least.formula, n.formula)
				} else if s, ok := args[j].(*sequence); ok && isNumber {
					return p.atMost(n.formula, s.length)
				}
				return no
			}
			if _, isNumber := part.(number); isNumber && holds(result, args) != no {
				inv := p.invariant(invariantKey{slot{h.owner, -1 - i}, "returns", j})
				h.promises = append(h.promises, promise{inv, holds})
				p.path = p.and(p.path, p.implies(inv.assumed, holds(result, args)))
			}
		}
	}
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
	h := p.enter(owner)
	cond := goesOn(h.turn)
	done := p.fork(p.not(cond))
	p.state = p.fork(cond)
	breaks := p.turn(func() { body(h.turn) })
	p.repeat(h, p.state)
	p.state = p.join(append(breaks, done)...)
}

func (p *pass) forEach(owner syntax.Node, target syntax.Expr, items *sequence, body func()) {
	const mostUnrolled = 12
	count, ok := items.length.small()
	if ok && count <= mostUnrolled {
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
