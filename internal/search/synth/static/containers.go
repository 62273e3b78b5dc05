package static

import (
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// mutable is a list or a dict that the model changes. What it holds is in the
// state's cells, from first on: a list's length and items, or a dict's item for each key.
type mutable struct {
	site   any
	first  int
	isList bool
	keys   []val
}

// cell names one of a site's cells alike in every pass. age counts what the site has made since.
type cell struct {
	site       any
	index, age int
}

// itemsKind is the kind of a list's second cell, a sequence whose length means nothing.
const itemsKind = "items"

// made returns what a site gives, from the list or table that it starts as.
func (p *pass) made(site any, v val) val {
	const mostCells = 400
	if p.changed[site] && len(p.cellNames) > mostCells {
		p.spoil(site)
	}
	if p.spoiled[site] {
		return p.loseItems(v)
	} else if !p.changed[site] {
		return v
	}
	m, contents := &mutable{site: site, first: len(p.cellNames)}, []val(nil)
	if list, isList := v.(*sequence); isList {
		m.isList, contents = true, p.cellsOf(list.length, list.at)
	} else {
		m.keys, contents = v.(*table).keys, v.(*table).items
	}
	for i := range p.cellNames {
		if p.cellNames[i].site == site {
			p.cellNames[i].age++
		}
	}
	for i := range contents {
		p.cellNames = append(p.cellNames, cell{site: site, index: i})
	}
	p.store(m.first, contents...)
	return m
}

func (p *pass) cellsOf(length *formula, at func(i *formula) val) []val {
	return []val{number{length}, newSequence(itemsKind, p.int(0), nil, at)}
}

// store copies the cells, which states share.
func (p *pass) store(first int, contents ...val) {
	cells := make([]val, len(p.cellNames))
	copy(cells, p.cells)
	copy(cells[first:], contents)
	p.cells = cells
}

// contents returns what a mutable holds now.
func (p *pass) contents(m *mutable) val {
	if m.first >= len(p.cells) || p.cells[m.first] == nil {
		return p.lose(m) // It was made while a comprehension was read again.
	} else if !m.isList {
		return &table{keys: m.keys, items: p.cells[m.first:][:len(m.keys)]}
	}
	return &sequence{listKind, p.max(p.integer(p.cells[m.first]), p.int(0)), p.cells[m.first+1].(*sequence).at, nil}
}

// change follows an update of a list or a dict, and reports whether it could.
// The update gets its contents, and returns its new cells from an offset on, or none.
func (p *pass) change(target val, update func(contents val) (offset int, cells []val)) bool {
	var site any
	switch target := target.(type) {
	case *sequence:
		site = target.site
	case *table:
		site = target.site
	case *mutable:
		site = target.site
		for _, h := range p.running {
			// A recursive call is not read, so it must find nothing older to change.
			if h != nil && target.first < h.cellCount {
				return false
			}
		}
	}
	if _, isWritten := site.(syntax.Node); !isWritten {
		return false
	}
	offset, cells := update(p.opened(target))
	if m, isMutable := target.(*mutable); isMutable && cells != nil {
		p.store(m.first+offset, cells...)
	} else if cells != nil {
		learn(p, p.changed, site)
	}
	return cells != nil
}

// setItem is container[key] = v.
func (p *pass) setItem(container, key, v val) {
	isFollowed := p.change(container, func(contents val) (int, []val) {
		switch contents := contents.(type) {
		case *sequence:
			place := p.place(contents, key)
			return 0, p.cellsOf(contents.length, func(i *formula) val { return p.merge(p.eq(i, place), v, contents.at(i)) })
		case *table:
			at := slices.IndexFunc(contents.keys, func(other val) bool { return same(key, other) })
			if at >= 0 {
				return at, []val{v}
			}
		}
		return 0, nil
	})
	if !isFollowed {
		if text, ok := p.opened(key).(*sequence); !ok || !text.isText() {
			p.changeBlindly(listKind)
		}
		p.changeBlindly(dictKind)
		p.lose(container, key, v)
	}
}

// changeBlindly notes a change that is not followed, which may hit any list or dict that is out of sight.
func (p *pass) changeBlindly(kinds ...string) {
	for _, kind := range kinds {
		learn(p, p.blind, kind)
	}
}

// changers has what each method may change.
var changers = map[string][]string{
	"append": {listKind}, "extend": {listKind}, "insert": {listKind}, "remove": {listKind},
	"popitem": {dictKind}, "setdefault": {dictKind}, "update": {dictKind}, "clear": {listKind, dictKind}, "pop": {listKind, dictKind},
}

// listMethod follows `append`, `extend` and `pop`.
func (p *pass) listMethod(receiver val, name string, args arguments) (result val, isFollowed bool) {
	if args.starred || len(args.named) > 0 || len(args.positional) > 1 {
		return nil, false
	}
	result = &known{starlark.None}
	isFollowed = p.change(receiver, func(contents val) (int, []val) {
		list, isList := contents.(*sequence)
		switch hasArgument := len(args.positional) == 1; {
		case !isList:
		case name == "append" && hasArgument:
			return 0, p.cellsOf(p.joined(list, p.listOf(tupleKind, nil, args.positional).(*sequence)))
		case name == "extend" && hasArgument:
			return 0, p.cellsOf(p.joined(list, p.iterated(args.positional[0])))
		case name == "pop":
			place := p.place(list, append(args.all(), number{p.int(-1)})[0])
			p.path, result = p.and(p.path, p.between(p.int(0), place, p.sub(list.length, p.int(1)))), list.at(place)
			return 0, p.cellsOf(p.sub(list.length, p.int(1)), func(i *formula) val {
				return list.at(p.ite(intSort, p.less(i, place), i, p.add(i, p.int(1))))
			})
		}
		return 0, nil
	})
	return result, isFollowed
}

// joined returns the length and the items of one sequence followed by another.
func (p *pass) joined(head, tail *sequence) (length *formula, at func(i *formula) val) {
	return p.add(head.length, tail.length), func(i *formula) val {
		return p.merge(p.less(i, head.length), head.at(i), tail.at(p.sub(i, head.length)))
	}
}

func (p *pass) dict(node *syntax.DictExpr) val {
	t := &table{site: node}
	for _, entry := range node.List {
		entry := entry.(*syntax.DictEntry)
		t.keys, t.items = append(t.keys, p.eval(entry.Key)), append(t.items, p.eval(entry.Value))
	}
	return p.made(node, t)
}

// comprehension knows the length of a list with one `for`, and its items if nothing filters them.
func (p *pass) comprehension(node *syntax.Comprehension) val {
	// A body that takes more steps is too costly to read again for each item.
	const cheap = 150
	loop := node.Clauses[0].(*syntax.ForClause)
	items := p.iterated(p.eval(loop.X))
	start, steps := p.fork(yes), p.steps
	p.forEach(loop, loop.Vars, items, func() { p.clauses(node, node.Clauses[1:]) })
	turns, _ := items.length.small()
	list := newSequence(listKind, items.length, nil, func(*formula) val { return p.unknown() })
	switch isLoop := func(clause syntax.Node) bool { _, is := clause.(*syntax.ForClause); return is }; {
	case node.Curly || slices.ContainsFunc(node.Clauses[1:], isLoop):
		return p.unknown()
	case len(node.Clauses) > 1:
		list.length = p.within(p.int(0), items.length)
	case p.steps-steps <= cheap*max(turns, 1) && slices.Equal(start.cells, p.cells):
		list = newSequence(listKind, items.length, nil, func(i *formula) val {
			now, reaches := p.state, p.reaches
			defer func() { p.state, p.reaches = now, reaches }()
			// The loop has noted the markers that the body passes.
			p.state, p.reaches = state{yes, slices.Clone(start.locals), start.cells}, map[string][]*formula{}
			p.assign(loop.Vars, items.at(i))
			item := p.eval(node.Body)
			p.lose(item)
			return item
		})
	}
	return p.copyAt(node, listKind, list)
}

func (p *pass) clauses(node *syntax.Comprehension, clauses []syntax.Node) {
	rest := func() { p.clauses(node, clauses[1:]) }
	if len(clauses) == 0 {
		if entry, ok := node.Body.(*syntax.DictEntry); ok {
			p.lose(p.eval(entry.Key), p.eval(entry.Value))
		} else {
			p.lose(p.eval(node.Body))
		}
	} else if loop, ok := clauses[0].(*syntax.ForClause); ok {
		p.forEach(loop, loop.Vars, p.iterated(p.eval(loop.X)), rest)
	} else {
		p.either(p.condition(clauses[0].(*syntax.IfClause).Cond), func() val { rest(); return nil }, func() val { return nil })
	}
}
