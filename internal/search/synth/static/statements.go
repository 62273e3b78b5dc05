package static

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
)

// state is the condition for getting to a place, with the locals and the cells of mutables there.
type state struct {
	path          *formula
	locals, cells []val
}

// frame is one call. Each of its returns is a state whose one local is the result.
type frame struct {
	returns []state
	loop    *exits
}

type exits struct{ breaks, continues []state }

// fork returns a copy of the state, in which cond holds too.
func (p *pass) fork(cond *formula) state {
	return state{p.and(p.path, cond), slices.Clone(p.locals), p.cells}
}

// join merges states that exclude each other.
func (p *pass) join(states ...state) state {
	joined := state{no, slices.Clone(states[0].locals), states[0].cells}
	for _, s := range states {
		if joined.path == no && s.path != no {
			joined = state{s.path, slices.Clone(s.locals), s.cells}
		} else if s.path != no {
			joined = state{p.or(joined.path, s.path), p.mergeAll(s.path, s.locals, joined.locals), p.mergeAll(s.path, s.cells, joined.cells)}
		}
	}
	return joined
}

func (p *pass) mergeAll(cond *formula, xs, ys []val) []val {
	merged := make([]val, max(len(xs), len(ys)))
	copy(merged, ys)
	for i, x := range xs {
		if merged[i] == nil || x != nil {
			merged[i] = p.merge(cond, x, merged[i])
		}
	}
	return merged
}

// either reads both ways of a branch.
func (p *pass) either(cond *formula, then, otherwise func() val) val {
	var ends [2]state
	var results [2]val
	for i, start := range [2]state{p.fork(cond), p.fork(p.not(cond))} {
		p.state = start
		if p.path != no {
			results[i] = [2]func() val{then, otherwise}[i]()
		}
		ends[i] = p.state
		if p.path == no {
			results[i] = nil
		}
	}
	p.state = p.join(ends[:]...)
	return p.merge(cond, results[0], results[1])
}

func (p *pass) block(statements []syntax.Stmt) {
	for _, statement := range statements {
		if p.path != no && p.steps <= mostSteps {
			p.statement(statement)
		}
	}
}

func (p *pass) statement(node syntax.Stmt) {
	switch node := node.(type) {
	case *syntax.ExprStmt:
		p.eval(node.X)
	case *syntax.AssignStmt:
		if node.Op == syntax.EQ {
			p.assign(node.LHS, p.eval(node.RHS))
		} else {
			p.update(node.LHS, func(old val) val { return p.augmented(model.Operator(node.Op), old, p.eval(node.RHS)) })
		}
	case *syntax.DefStmt:
		p.assign(node.Name, p.closure(definitionOf(node)))
	case *syntax.IfStmt:
		p.either(p.condition(node.Cond), func() val { p.block(node.True); return nil }, func() val { p.block(node.False); return nil })
	case *syntax.WhileStmt:
		p.loop(node, func(*formula) *formula { return p.condition(node.Cond) }, func(*formula) { p.block(node.Body) })
	case *syntax.ForStmt:
		p.forEach(node, node.Vars, p.iterated(p.eval(node.X)), func() { p.block(node.Body) })
	case *syntax.ReturnStmt:
		p.leave(p.optional(node.Result))
	case *syntax.BranchStmt:
		switch node.Token {
		case syntax.BREAK:
			p.frame.loop.breaks, p.path = append(p.frame.loop.breaks, p.fork(yes)), no
		case syntax.CONTINUE:
			p.frame.loop.continues, p.path = append(p.frame.loop.continues, p.fork(yes)), no
		}
	}
}

func (p *pass) leave(result val) {
	p.frame.returns = append(p.frame.returns, state{p.path, []val{result}, p.cells})
	p.path = no
}

// update gives a target what it makes of its old value, and reads its parts only once.
func (p *pass) update(target syntax.Expr, updated func(old val) val) {
	switch target := target.(type) {
	case *syntax.ParenExpr:
		p.update(target.X, updated)
	case *syntax.IndexExpr:
		container, key := p.eval(target.X), p.eval(target.Y)
		p.setItem(container, key, p.checked(updated(p.checked(p.index(container, key)))))
	default:
		p.assign(target, updated(p.eval(target)))
	}
}

// augmented is x op= y, which changes a list or a dict in place.
func (p *pass) augmented(op syntax.Token, x, y val) val {
	if op == syntax.PLUS {
		if _, isFollowed := p.listMethod(x, "extend", arguments{positional: []val{y}}); isFollowed {
			return x
		}
	}
	return p.each(x, func(x val) val {
		kind := map[syntax.Token]string{syntax.PLUS: listKind, syntax.PIPE: dictKind}[op]
		isFlat := func(v val) bool { return slices.Contains([]string{intKind, stringKind, bytesKind}, p.typeOf(v)) }
		if kind == "" || p.typeOf(x) != "" && p.typeOf(x) != kind || isFlat(y) {
			return p.binary(op, x, y)
		}
		p.changeBlindly(kind)
		return p.lose(x, y)
	})
}

func (p *pass) assign(target syntax.Expr, v val) {
	switch target := target.(type) {
	case *syntax.ParenExpr:
		p.assign(target.X, v)
	case *syntax.Ident:
		binding := target.Binding.(*resolve.Binding)
		p.locals[binding.Index] = v
		if binding.Scope == resolve.Cell {
			p.lose(v)
		}
	case *syntax.IndexExpr:
		p.setItem(p.eval(target.X), p.eval(target.Y), v)
	case *syntax.TupleExpr:
		p.unpack(target.List, v)
	case *syntax.ListExpr:
		p.unpack(target.List, v)
	}
}

func (p *pass) unpack(targets []syntax.Expr, v val) {
	items := p.iterated(v)
	p.path = p.and(p.path, p.eq(items.length, p.int(len(targets))))
	for i, target := range targets {
		p.assign(target, items.at(p.int(i)))
	}
}

// closure gives up on an inner function, which is then read for any arguments.
func (p *pass) closure(f *resolve.Function) val {
	for _, param := range f.Params {
		if optional, ok := param.(*syntax.BinaryExpr); ok {
			p.lose(p.eval(optional.Y))
		}
	}
	learn(p, p.escaped, f)
	return p.unknown()
}

func (p *pass) definition(f *starlark.Function) *resolve.Function {
	return p.definitions[[2]int32{f.Position().Line, f.Position().Col}]
}

// arguments are those of one call. starred marks a call with *x or **x, whose values are among the positional.
type arguments struct {
	positional, named []val
	names             []string
	starred           bool
}

func (a arguments) all() []val { return slices.Concat(a.positional, a.named) }

func (p *pass) call(callee val, args arguments, site syntax.Node) val {
	switch callee := callee.(type) {
	case *choice:
		return p.either(callee.cond, func() val { return p.call(callee.yes, args, site) }, func() val { return p.call(callee.no, args, site) })
	case *known:
		if b, ok := callee.Value.(*starlark.Builtin); ok && b.Receiver() == nil && !args.starred {
			return p.builtin(b.Name(), args, site)
		} else if f, ok := callee.Value.(*starlark.Function); ok {
			if locals := p.bind(f, args); locals != nil {
				return p.invoke(p.definition(f), locals)
			}
		}
	}
	return p.lose(append(args.all(), callee)...)
}

// bind returns the locals with which a call starts, or nil for one that is not followed.
func (p *pass) bind(f *starlark.Function, args arguments) []val {
	if args.starred || f.HasVarargs() || f.HasKwargs() || f.NumKwonlyParams()+f.NumFreeVars() > 0 || len(args.positional) > f.NumParams() {
		return nil
	}
	locals := make([]val, len(p.definition(f).Locals))
	copy(locals, args.positional)
	for i := len(args.positional); i < f.NumParams(); i++ {
		name, _ := f.Param(i)
		locals[i] = p.from(f.ParamDefault(i))
		if slices.Contains(args.names, name) {
			locals[i] = args.named[slices.Index(args.names, name)]
		}
	}
	return locals
}

func (p *pass) invoke(f *resolve.Function, locals []val) val {
	if p.path == no {
		return nil
	}
	if h, again := p.running[f]; again && !p.shared[f] {
		result := p.any(p.shapeOf(slot{f, -1}))
		learn(p, p.recursive, f)
		if h != nil {
			p.repeat(h, state{p.path, locals, p.cells})
			p.assumeResult(h, result, locals)
		}
		return result
	}
	p.inlinings[f]++
	if p.inlinings[f] > p.mostInlinings {
		learn(p, p.shared, f)
	}
	if p.shared[f] {
		for i, v := range locals {
			p.widen(p.shapeOf(slot{f, i}), v)
		}
		return p.any(p.shapeOf(slot{f, -1}))
	}
	return p.inline(f, locals)
}

func (p *pass) inline(f *resolve.Function, locals []val) val {
	outerLocals, outerFrame := p.locals, p.frame
	p.locals, p.frame, p.running[f] = locals, new(frame), nil
	if p.recursive[f] {
		p.running[f] = p.enter(recursion{f})
	}
	for i, local := range f.Locals {
		if local.Scope == resolve.Cell {
			p.lose(p.locals[i])
		}
	}
	p.block(f.Body)
	p.leave(&known{starlark.None})
	end := p.join(p.frame.returns...)
	if p.recursive[f] || p.shared[f] {
		p.widen(p.shapeOf(slot{f, -1}), end.locals[0])
	}
	if h := p.running[f]; h != nil {
		for _, promised := range h.promises {
			p.oblige(promised.invariant, end.path, promised.holds(end.locals[0], h.variables))
		}
	}
	delete(p.running, f)
	p.state, p.frame = state{end.path, outerLocals, end.cells}, outerFrame
	return end.locals[0]
}

// readAlone reads a function for all the calls that were not inlined.
func (p *pass) readAlone(f *resolve.Function) {
	locals := make([]val, len(f.Locals))
	for i := range locals {
		if p.escaped[f] && i < len(f.Params) {
			locals[i] = p.unknown()
		} else if s := p.shapes[slot{f, i}]; s != nil {
			locals[i] = p.any(s)
		}
		s := p.shapes[slot{f, i}]
		if s != nil && p.escaped[f] {
			p.widen(s, locals[i])
		}
	}
	p.state = state{path: yes}
	result := p.inline(f, locals)
	if p.escaped[f] {
		p.lose(result)
	}
}

// pass notes that a run may go through a marker.
func (p *pass) pass(kind model.Kind, name val) {
	for _, marker := range p.oracle.Markers {
		if k, ok := name.(*known); !ok || k.Value == starlark.String(marker.Name) {
			p.reaches[marker.Name] = append(p.reaches[marker.Name], p.and(p.path, p.equal(name, &known{starlark.String(marker.Name)})))
		}
	}
	if kind == model.Reject {
		p.path = no
	}
}
