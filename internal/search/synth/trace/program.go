package trace

import (
	"fmt"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Program is a model compiled to closures, with its top level run. Any number
// of machines may share it.
type Program struct {
	// Edges is above the Edge of every Hit.
	Edges   int
	module  *resolve.Module
	globals []starlark.Value
	// words are the model's strings, and tables the frozen lists of integers that it has.
	words  map[string]bool
	tables map[*starlark.List]*term.Lookup
}

// Compile prepares a model that go.starlark.net has loaded without error.
func Compile(loaded *model.Program) (*Program, error) {
	module := loaded.Syntax.Module.(*resolve.Module)
	c := &compiler{&Program{module: module, globals: make([]starlark.Value, len(module.Globals))}}
	c.words, c.tables = map[string]bool{}, map[*starlark.List]*term.Lookup{}
	syntax.Walk(loaded.Syntax, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.Literal); ok && literal.Token == syntax.STRING {
			c.words[literal.Value.(string)] = true
		}
		return true
	})
	top := &function{code: c.code(&resolve.Function{Body: loaded.Syntax.Stmts, Locals: module.Locals})}
	m := c.newMachine()
	m.meter = model.Meter{Steps: model.MaxSteps, Bytes: model.MaxBytes}
	m.guarded(func() { m.call(top, nil, nil, 0) })
	if m.run.Ending != Accepted {
		file, line := loaded.Locate(m.run.Line)
		return nil, fmt.Errorf("%s:%d: the tracing interpreter cannot run the model's top level", file.Name, line)
	}
	for _, global := range c.globals {
		if global != nil {
			global.Freeze()
		}
		if list, ok := global.(*starlark.List); ok {
			c.tables[list] = integersOf(list)
		}
	}
	return c.Program, nil
}

func (p *Program) global(name string) starlark.Value {
	i := slices.IndexFunc(p.module.Globals, func(b *resolve.Binding) bool { return b.First.Name == name })
	if i < 0 || p.globals[i] == nil {
		return starlark.None
	}
	return p.globals[i]
}

type compiler struct{ *Program }

func (c *compiler) newSite() site {
	c.Edges += 2
	return site(c.Edges - 2)
}

// flow is how a statement ends.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	returned
)

type (
	statement  func(m *Machine) flow
	expression func(m *Machine) starlark.Value
	condition  func(m *Machine) bool
	assignment func(m *Machine, v starlark.Value)
)

func (c *compiler) block(nodes []syntax.Stmt) statement {
	statements, lines := make([]statement, len(nodes)), make([]int32, len(nodes))
	for i, node := range nodes {
		statements[i], lines[i] = c.statement(node), syntax.Start(node).Line
	}
	return func(m *Machine) flow {
		for i, run := range statements {
			m.line = lines[i]
			ending := run(m)
			if ending != onward {
				return ending
			}
		}
		return onward
	}
}

func (c *compiler) statement(node syntax.Stmt) statement {
	switch node := node.(type) {
	case *syntax.ExprStmt:
		x := c.expression(node.X)
		return func(m *Machine) flow { x(m); return onward }
	case *syntax.AssignStmt:
		if node.Op != syntax.EQ {
			return c.augmented(node)
		}
		return assigning(c.stored(node.RHS), c.target(node.LHS))
	case *syntax.DefStmt:
		return assigning(c.function(node.Function.(*resolve.Function)), c.target(node.Name))
	case *syntax.IfStmt:
		return c.ifStatement(node)
	case *syntax.WhileStmt:
		return c.while(node)
	case *syntax.ForStmt:
		return c.loop(node.Vars, node.X, c.block(node.Body))
	case *syntax.ReturnStmt:
		x := c.optional(node.Result)
		return func(m *Machine) flow { m.result = x(m); return returned }
	case *syntax.BranchStmt:
		ending := map[syntax.Token]flow{syntax.PASS: onward, syntax.BREAK: broke, syntax.CONTINUE: continued}[node.Token]
		return func(*Machine) flow { return ending }
	}
	panic(fmt.Sprintf("trace: the model's check let a %T through", node))
}

// stored compiles the right side of an assignment.
func (c *compiler) stored(node syntax.Expr) expression {
	x := c.expression(node)
	switch node.(type) {
	case *syntax.IndexExpr, *syntax.CallExpr:
		at := c.newSite()
		return func(m *Machine) starlark.Value {
			v := x(m)
			m.coverStored(at, v)
			return v
		}
	}
	return x
}

func assigning(x expression, assign assignment) statement {
	return func(m *Machine) flow { assign(m, x(m)); return onward }
}

func (c *compiler) ifStatement(node *syntax.IfStmt) statement {
	holds, then, otherwise := c.condition(node.Cond), c.block(node.True), c.block(node.False)
	hasElse := len(node.False) > 0
	return func(m *Machine) flow {
		if holds(m) {
			return then(m)
		} else if hasElse {
			return otherwise(m)
		}
		return onward
	}
}

func (c *compiler) while(node *syntax.WhileStmt) statement {
	holds, body := c.condition(node.Cond), c.block(node.Body)
	return func(m *Machine) flow {
		for m.line = node.While.Line; holds(m); m.line = node.While.Line {
			m.step()
			switch body(m) {
			case broke:
				return onward
			case returned:
				return returned
			}
		}
		return onward
	}
}

func (c *compiler) loop(vars, over syntax.Expr, body statement) statement {
	assign, sequence, at := c.target(vars), c.expression(over), c.newSite()
	return func(m *Machine) (ending flow) {
		items := m.iterate(sequence(m))
		var item starlark.Value
		for ending != broke && ending != returned && m.cover(at, items.Next(&item)) {
			m.step()
			assign(m, item)
			ending = body(m)
		}
		items.Done()
		if ending == returned {
			return returned
		}
		return onward
	}
}

func (c *compiler) augmented(node *syntax.AssignStmt) statement {
	op, right := model.Operator(node.Op), c.expression(node.RHS)
	update := func(m *Machine, x starlark.Value) starlark.Value {
		y := right(m)
		m.seeKind(x) // Only a list changes in place.
		name := model.InPlace(op, x, y)
		if name != "" {
			m.method(x, name, starlark.Tuple{y}, nil)
			return x
		}
		return m.binary(op, x, y)
	}
	if target, ok := unparenthesised(node.LHS).(*syntax.IndexExpr); ok {
		container, index := c.expression(target.X), c.expression(target.Y)
		return func(m *Machine) flow {
			x, i := container(m), index(m)
			m.setIndex(x, i, update(m, m.index(x, i)))
			return onward
		}
	}
	left, assign := c.expression(node.LHS), c.target(node.LHS)
	return func(m *Machine) flow { assign(m, update(m, left(m))); return onward }
}

func (c *compiler) target(node syntax.Expr) assignment {
	switch node := unparenthesised(node).(type) {
	case *syntax.Ident:
		binding := node.Binding.(*resolve.Binding)
		switch i := binding.Index; binding.Scope {
		case resolve.Local:
			return func(m *Machine, v starlark.Value) { m.locals[i] = v }
		case resolve.Cell:
			return func(m *Machine, v starlark.Value) { m.locals[i].(*cell).Value = v }
		default:
			return func(_ *Machine, v starlark.Value) { c.globals[i] = v }
		}
	case *syntax.IndexExpr:
		container, index := c.expression(node.X), c.expression(node.Y)
		return func(m *Machine, v starlark.Value) { m.setIndex(container(m), index(m), v) }
	case *syntax.TupleExpr:
		return c.unpacking(node.List)
	case *syntax.ListExpr:
		return c.unpacking(node.List)
	}
	return func(*Machine, starlark.Value) { panic(Failed) }
}

func (c *compiler) unpacking(nodes []syntax.Expr) assignment {
	targets := make([]assignment, len(nodes))
	for i, node := range nodes {
		targets[i] = c.target(node)
	}
	return func(m *Machine, v starlark.Value) {
		items := m.items(v)
		require(len(items) == len(targets))
		for i, assign := range targets {
			assign(m, items[i])
		}
	}
}

func unparenthesised(node syntax.Expr) syntax.Expr {
	if paren, ok := node.(*syntax.ParenExpr); ok {
		return unparenthesised(paren.X)
	}
	return node
}
