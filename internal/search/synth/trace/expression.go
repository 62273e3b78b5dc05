package trace

import (
	"fmt"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

func (c *compiler) expression(node syntax.Expr) expression {
	switch node := unparenthesised(node).(type) {
	case *syntax.Literal:
		return constant(model.Literal(node))
	case *syntax.Ident:
		return c.name(node)
	case *syntax.UnaryExpr:
		x := c.expression(node.X)
		return func(m *Machine) starlark.Value { return m.unary(node.Op, x(m)) }
	case *syntax.BinaryExpr:
		return c.binary(node)
	case *syntax.CondExpr:
		holds, then, otherwise := c.condition(node.Cond), c.expression(node.True), c.expression(node.False)
		return func(m *Machine) starlark.Value {
			if holds(m) {
				return then(m)
			}
			return otherwise(m)
		}
	case *syntax.IndexExpr:
		return c.index(node)
	case *syntax.SliceExpr:
		x, lo, hi, step := c.expression(node.X), c.optional(node.Lo), c.optional(node.Hi), c.optional(node.Step)
		return func(m *Machine) starlark.Value { return m.slice(x(m), lo(m), hi(m), step(m)) }
	case *syntax.DotExpr:
		x := c.expression(node.X)
		return func(m *Machine) starlark.Value {
			receiver := x(m)
			return &boundMethod{m.lookUpMethod(receiver, node.Name.Name), receiver}
		}
	case *syntax.CallExpr:
		return c.call(node)
	case *syntax.LambdaExpr:
		return c.function(node.Function.(*resolve.Function))
	case *syntax.TupleExpr:
		return c.tuple(node.List)
	case *syntax.ListExpr:
		items := c.expressions(node.List)
		return func(m *Machine) starlark.Value { return starlark.NewList(m.evaluate(items)) }
	case *syntax.DictExpr:
		return c.dict(node)
	case *syntax.Comprehension:
		return c.comprehension(node)
	}
	panic(fmt.Sprintf("trace: the model's check let a %T through", node))
}

func (c *compiler) expressions(nodes []syntax.Expr) []expression {
	compiled := make([]expression, len(nodes))
	for i, node := range nodes {
		compiled[i] = c.expression(node)
	}
	return compiled
}

func (c *compiler) tuple(nodes []syntax.Expr) expression {
	var literals starlark.Tuple
	for _, node := range nodes {
		if node, ok := node.(*syntax.Literal); ok {
			literals = append(literals, model.Literal(node))
		}
	}
	if len(literals) == len(nodes) {
		return constant(literals)
	}
	items := c.expressions(nodes)
	return func(m *Machine) starlark.Value { return m.evaluate(items) }
}

func (c *compiler) optional(node syntax.Expr) expression {
	if node == nil {
		return constant(starlark.None)
	}
	return c.expression(node)
}

// The rough sizes that the meter is charged, in bytes.
const (
	itemBytes = 16
	dictBytes = 512
)

func (m *Machine) evaluate(items []expression) starlark.Tuple {
	m.check(m.meter.Allocate(itemBytes * int64(len(items))))
	values := make(starlark.Tuple, len(items))
	for i, item := range items {
		values[i] = item(m)
	}
	return values
}

func constant(v starlark.Value) expression { return func(*Machine) starlark.Value { return v } }

func (c *compiler) name(node *syntax.Ident) expression {
	binding := node.Binding.(*resolve.Binding)
	switch i := binding.Index; binding.Scope {
	case resolve.Local:
		return func(m *Machine) starlark.Value { return assigned(m.locals[i]) }
	case resolve.Cell:
		return func(m *Machine) starlark.Value { return assigned(m.locals[i].(*cell).Value) }
	case resolve.Free:
		return func(m *Machine) starlark.Value { return assigned(m.free[i].Value) }
	case resolve.Global:
		global := &c.globals[i]
		return func(*Machine) starlark.Value { return assigned(*global) }
	}
	return constant(model.Universe()[node.Name])
}

func assigned(v starlark.Value) starlark.Value {
	require(v != nil)
	return v
}

func (c *compiler) binary(node *syntax.BinaryExpr) expression {
	op, right := node.Op, node.Y
	if list, ok := right.(*syntax.ListExpr); ok && (op == syntax.IN || op == syntax.NOT_IN) {
		right = &syntax.TupleExpr{List: list.List}
	}
	x, y := c.expression(node.X), c.expression(right)
	if op != syntax.AND && op != syntax.OR {
		return func(m *Machine) starlark.Value { return m.binary(op, x(m), y(m)) }
	}
	at := c.newSite()
	return func(m *Machine) starlark.Value {
		left := x(m)
		holds := m.decide(at, left)
		if holds == (op == syntax.AND) {
			return y(m)
		}
		if _, decided := left.(symbolicBool); decided {
			return starlark.Bool(holds)
		}
		return left
	}
}

// condition compiles an expression whose truth decides a branch. Each operand
// of `and` and `or` is a branch of its own.
func (c *compiler) condition(node syntax.Expr) condition {
	switch node := unparenthesised(node).(type) {
	case *syntax.UnaryExpr:
		if node.Op == syntax.NOT {
			x := c.condition(node.X)
			return func(m *Machine) bool { return !x(m) }
		}
	case *syntax.BinaryExpr:
		if node.Op == syntax.AND {
			x, y := c.condition(node.X), c.condition(node.Y)
			return func(m *Machine) bool { return x(m) && y(m) }
		} else if node.Op == syntax.OR {
			x, y := c.condition(node.X), c.condition(node.Y)
			return func(m *Machine) bool { return x(m) || y(m) }
		} else if model.IsComparison(node.Op) {
			return c.comparison(node)
		}
	}
	x, at := c.expression(node), c.newSite()
	if !isAllOfComprehension(unparenthesised(node)) {
		return func(m *Machine) bool { return m.decide(at, x(m)) }
	}
	return func(m *Machine) bool {
		holds := x(m)
		if m.Watched[at/2] {
			m.measureAll(at)
		}
		return m.decide(at, holds)
	}
}

func isAllOfComprehension(node syntax.Expr) bool {
	call, isCall := node.(*syntax.CallExpr)
	if !isCall || len(call.Args) != 1 {
		return false
	}
	name, isName := call.Fn.(*syntax.Ident)
	_, isComprehension := call.Args[0].(*syntax.Comprehension)
	return isName && name.Name == "all" && isComprehension
}

func (c *compiler) comparison(node *syntax.BinaryExpr) condition {
	op, left, right, at := node.Op, c.expression(node.X), c.expression(node.Y), c.newSite()
	isEquality := op == syntax.EQL || op == syntax.NEQ
	return func(m *Machine) bool {
		x, y := left(m), right(m)
		if isEquality && m.Waivers != nil && m.Waivers[at/2] && m.waive(x, y) {
			return m.cover(at, op == syntax.EQL)
		}
		if m.Watched[at/2] {
			m.measure(at, x, y)
			m.noteMissing(x, y)
		}
		if holds, ok := quickBinary(op, x, y).(starlark.Bool); ok {
			return m.cover(at, bool(holds))
		}
		return m.decide(at, m.binary(op, x, y))
	}
}

func (c *compiler) index(node *syntax.IndexExpr) expression {
	container, index := c.expression(node.X), c.expression(node.Y)
	if !startsAtGlobal(node.X) {
		return func(m *Machine) starlark.Value { return m.index(container(m), index(m)) }
	}
	at := c.newSite()
	return func(m *Machine) starlark.Value {
		x, i := container(m), index(m)
		item := m.index(x, i)
		if _, isTable := x.(*starlark.Dict); isTable {
			m.coverKey(at, i)
		}
		return item
	}
}

// startsAtGlobal reports whether an expression is GLOBAL, GLOBAL[a], and so on.
func startsAtGlobal(node syntax.Expr) bool {
	switch node := node.(type) {
	case *syntax.IndexExpr:
		return startsAtGlobal(node.X)
	case *syntax.Ident:
		return node.Binding.(*resolve.Binding).Scope == resolve.Global
	}
	return false
}

func (m *Machine) newDict() *starlark.Dict {
	m.check(m.meter.Allocate(dictBytes))
	return new(starlark.Dict)
}

func (c *compiler) dict(node *syntax.DictExpr) expression {
	var keys, items []expression
	for _, entry := range node.List {
		entry := entry.(*syntax.DictEntry)
		keys, items = append(keys, c.expression(entry.Key)), append(items, c.expression(entry.Value))
	}
	return func(m *Machine) starlark.Value {
		dict := m.newDict()
		for i, key := range keys {
			m.setIndex(dict, key(m), items[i](m))
			require(dict.Len() == i+1)
		}
		return dict
	}
}

// comprehension compiles the clauses to loops around a body that adds to m.building.
func (c *compiler) comprehension(node *syntax.Comprehension) expression {
	var body statement
	if entry, ok := node.Body.(*syntax.DictEntry); ok {
		key, item := c.expression(entry.Key), c.expression(entry.Value)
		body = func(m *Machine) flow { m.setIndex(m.building, key(m), item(m)); return onward }
	} else {
		item := c.expression(node.Body)
		body = func(m *Machine) flow { m.check(m.building.(*starlark.List).Append(item(m))); return onward }
	}
	for i := len(node.Clauses) - 1; i >= 0; i-- {
		switch clause := node.Clauses[i].(type) {
		case *syntax.ForClause:
			body = c.loop(clause.Vars, clause.X, body)
		case *syntax.IfClause:
			holds, inner := c.condition(clause.Cond), body
			body = func(m *Machine) flow {
				if holds(m) {
					inner(m)
				}
				return onward
			}
		}
	}
	return func(m *Machine) starlark.Value {
		var built starlark.Value = starlark.NewList(nil)
		if node.Curly {
			built = m.newDict()
		}
		outer := m.building
		m.building = built
		body(m)
		m.building, m.built = outer, built
		return built
	}
}
