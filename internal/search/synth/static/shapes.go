package static

import (
	"slices"

	"go.starlark.net/starlark"
)

// shape describes all the values that a slot has been seen to take.
type shape struct {
	// kind is "" for no value, or one of the kinds below, a text's, a tuple's, or that of a list's items.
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
	v = p.variable(v)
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
		} else if v.kind == itemsKind {
			return itemsKind, []val{v.at(p.fresh(intSort))}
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
	case itemsKind:
		return newSequence(itemsKind, p.int(0), nil, func(*formula) val { return p.any(s.parts[0]) })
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
