package trace

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

// code is what all closures of one definition share. Its locals start with
// the named parameters, then any *args, then any **kwargs.
type code struct {
	*resolve.Function
	body statement
	// named counts the parameters that have names, and positional those among
	// them that a call may give by position.
	named, positional int
	// plain marks code whose parameters are all positional.
	plain bool
	cells []int
}

// function is a closure.
type function struct {
	*code
	// defaults has one entry a named parameter, nil where it is required.
	defaults []starlark.Value
	free     []*cell
}

func (f *function) String() string        { return "<function " + f.Name + ">" }
func (f *function) Type() string          { return "function" }
func (f *function) Truth() starlark.Bool  { return true }
func (f *function) Hash() (uint32, error) { return starlark.String(f.Name).Hash() }

func (f *function) Freeze() {
	held := slices.Clone(f.defaults)
	for _, captured := range f.free {
		held = append(held, captured.Value)
	}
	for _, v := range held {
		if v != nil {
			v.Freeze()
		}
	}
}

// cell holds a local that a closure shares.
type cell struct{ starlark.Value }

// boundMethod is a method that was not called at once. Its receiver may be symbolic.
type boundMethod struct {
	*starlark.Builtin
	receiver starlark.Value
}

func (c *compiler) code(f *resolve.Function) *code {
	compiled := &code{Function: f, body: c.block(f.Body)}
	for _, param := range f.Params {
		if _, starred := param.(*syntax.UnaryExpr); !starred {
			compiled.named++
		}
	}
	compiled.positional = compiled.named - f.NumKwonlyParams
	compiled.plain = compiled.positional == len(f.Params)
	for i, local := range f.Locals {
		if local.Scope == resolve.Cell {
			compiled.cells = append(compiled.cells, i)
		}
	}
	return compiled
}

func (c *compiler) function(f *resolve.Function) expression {
	compiled := c.code(f)
	var defaults []expression
	for _, param := range f.Params {
		switch param := param.(type) {
		case *syntax.Ident:
			defaults = append(defaults, constant(nil))
		case *syntax.BinaryExpr:
			defaults = append(defaults, c.expression(param.Y))
		}
	}
	return func(m *Machine) starlark.Value {
		closure := &function{code: compiled, defaults: m.evaluate(defaults)}
		for _, captured := range f.FreeVars {
			if captured.Scope == resolve.Free {
				closure.free = append(closure.free, m.free[captured.Index])
			} else {
				closure.free = append(closure.free, m.locals[captured.Index].(*cell))
			}
		}
		return closure
	}
}

// arguments are those of one call in the source.
type arguments struct {
	positional     []expression
	names          []starlark.Value
	named          []expression
	rest, keywords expression
}

func (c *compiler) arguments(nodes []syntax.Expr) *arguments {
	a := new(arguments)
	for _, node := range nodes {
		if model.IsPositional(node) {
			a.positional = append(a.positional, c.expression(node))
		} else if keyword, ok := node.(*syntax.BinaryExpr); ok {
			a.names = append(a.names, starlark.String(keyword.X.(*syntax.Ident).Name))
			a.named = append(a.named, c.expression(keyword.Y))
		} else if starred := node.(*syntax.UnaryExpr); starred.Op == syntax.STAR {
			a.rest = c.expression(starred.X)
		} else {
			a.keywords = c.expression(starred.X)
		}
	}
	return a
}

// push evaluates arguments onto the stack, which the caller then unwinds.
func (m *Machine) push(a *arguments) (args starlark.Tuple, kwargs []starlark.Tuple) {
	args = m.reserve(len(a.positional))
	for i, arg := range a.positional {
		args[i] = arg(m)
	}
	for i, arg := range a.named {
		kwargs = append(kwargs, starlark.Tuple{a.names[i], arg(m)})
	}
	if a.rest != nil {
		args = append(args, m.items(a.rest(m))...)
	}
	if a.keywords != nil {
		dict, ok := a.keywords(m).(*starlark.Dict)
		require(ok)
		for _, pair := range m.pairs(dict) {
			name, ok := m.concretised(pair[0]).(starlark.String)
			require(ok)
			kwargs = append(kwargs, starlark.Tuple{name, pair[1]})
		}
	}
	return args, kwargs
}

// reserve takes empty slots from the stack. When that grows, the slots taken
// earlier stay where they are.
func (m *Machine) reserve(count int) []starlark.Value {
	if m.top+count > len(m.stack) {
		m.check(m.meter.Allocate(itemBytes * int64(count)))
		m.stack = make([]starlark.Value, 2*(m.top+count))
	}
	slots := m.stack[m.top : m.top+count : m.top+count]
	m.top += count
	clear(slots)
	return slots
}

func (c *compiler) call(node *syntax.CallExpr) expression {
	a := c.arguments(node.Args)
	simple := len(a.positional) == len(node.Args)
	switch callee := node.Fn.(type) {
	case *syntax.DotExpr:
		return c.methodCall(callee, a)
	case *syntax.Ident:
		switch scope := callee.Binding.(*resolve.Binding).Scope; {
		case scope == resolve.Predeclared:
			return func(m *Machine) starlark.Value {
				m.pass(model.Kind(callee.Name), a.positional[0](m), int(callee.NamePos.Line))
				return starlark.None
			}
		case scope == resolve.Universal && callee.Name == "len" && simple && len(node.Args) == 1:
			return func(m *Machine) starlark.Value { return m.length(a.positional[0](m)) }
		}
	}
	callee, at := c.expression(node.Fn), uint32(c.newSite())
	return func(m *Machine) (result starlark.Value) {
		top, target := m.top, callee(m)
		if f, ok := target.(*function); ok && simple && f.plain && f.named == len(a.positional) {
			locals := m.reserve(len(f.Locals))
			for i, arg := range a.positional {
				locals[i] = arg(m)
			}
			result = m.enter(f, locals, at)
		} else {
			args, kwargs := m.push(a)
			result = m.call(target, args, kwargs, at)
		}
		m.top = top
		return result
	}
}

func (c *compiler) methodCall(callee *syntax.DotExpr, a *arguments) expression {
	x, name, at := c.expression(callee.X), callee.Name.Name, c.newSite()
	readsTable := name == "get" && startsAtGlobal(callee.X)
	return func(m *Machine) starlark.Value {
		top, receiver := m.top, x(m)
		args, kwargs := m.push(a)
		result := m.method(receiver, name, args, kwargs)
		if readsTable && result != starlark.None && len(args) == 1 {
			m.coverKey(at, args[0])
		}
		m.top = top
		return result
	}
}

func (m *Machine) call(callee starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple, at uint32) starlark.Value {
	switch callee := callee.(type) {
	case *function:
		top := m.top
		result := m.enter(callee, m.bind(callee, args, kwargs), at)
		m.top = top
		return result
	case *boundMethod:
		return m.method(callee.receiver, callee.Name(), args, kwargs)
	case *starlark.Builtin:
		return m.builtin(callee, args, kwargs)
	}
	panic(Failed)
}

func (m *Machine) enter(f *function, locals []starlark.Value, at uint32) starlark.Value {
	m.step()
	m.depth++
	if m.depth > model.MaxDepth {
		panic(CutOff)
	}
	for _, i := range f.cells {
		locals[i] = &cell{locals[i]}
	}
	outer, line := m.frame, m.line
	m.frame = frame{locals, f.free, at, mix(outer.caller, at), outer.callers | 1<<(mix(at, 0)%64)}
	var result starlark.Value = starlark.None
	if f.body(m) == returned {
		result = m.result
	}
	m.frame, m.line = outer, line
	m.depth--
	return result
}

// bind returns the locals of a call, with its parameters filled in.
func (m *Machine) bind(f *function, args starlark.Tuple, kwargs []starlark.Tuple) []starlark.Value {
	locals := m.reserve(len(f.Locals))
	given := copy(locals[:f.positional], args)
	next := f.named
	if f.HasVarargs {
		locals[next] = slices.Clone(args[given:])
		next++
	} else {
		require(given == len(args))
	}
	var extra *starlark.Dict
	if f.HasKwargs {
		extra = m.newDict()
		locals[next] = extra
	}
	for _, pair := range kwargs {
		name := string(pair[0].(starlark.String))
		i := slices.IndexFunc(f.Locals[:f.named], func(b *resolve.Binding) bool { return b.First.Name == name })
		if i >= 0 {
			require(locals[i] == nil)
			locals[i] = pair[1]
		} else {
			require(extra != nil)
			before := extra.Len()
			m.check(extra.SetKey(pair[0], pair[1]))
			require(extra.Len() > before)
		}
	}
	for i, fallback := range f.defaults {
		if locals[i] == nil {
			locals[i] = assigned(fallback)
		}
	}
	return locals
}
