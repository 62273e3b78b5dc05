package engine

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// reader turns the statements of a seed into steps. Those of a method have a Target with only its Member, until the class is known.
type reader struct {
	*Engine
	// bound has the argument that each variable stands for.
	bound map[string]*syntax.Expr
	steps Script
}

// scriptsOf returns a script for each group of calls that share an object.
func (e *Engine) scriptsOf(seed Seed) (scripts []Script) {
	r := &reader{Engine: e, bound: map[string]*syntax.Expr{}}
	syntax.Walk(seed.Steps, r.statement)
	group := make([]int, len(r.steps))
	for i, step := range r.steps {
		group[i] = i
		for _, used := range step.uses() {
			old := group[used]
			for j := range i {
				if group[j] == old {
					group[j] = i
				}
			}
		}
	}
	moved, byGroup := make([]int, len(r.steps)), map[int]int{}
	for i, step := range r.steps {
		if _, isBegun := byGroup[group[i]]; !isBegun {
			byGroup[group[i]], scripts = len(scripts), append(scripts, nil)
		}
		s := &scripts[byGroup[group[i]]]
		moved[i] = len(*s)
		*s = s.then(step.renumbered(func(used int) int { return moved[used] }))
	}
	return scripts
}

func (r *reader) statement(statement syntax.Stmt) {
	importing, _ := statement.(*syntax.Import)
	assignment, _ := statement.(*syntax.Assign)
	deletion, _ := statement.(*syntax.Delete)
	switch {
	case deletion != nil && deletion.Targets[0].Kind == syntax.Subscript:
		item := deletion.Targets[0]
		r.method(r.convert(item.Operands[0]), outline.Operator, "__delitem__", r.convert(item.Operands[1]))
	case importing != nil:
		r.importing(importing)
	case assignment != nil && assignment.Value != nil:
		r.assign(assignment.Targets[0], r.convert(assignment.Value))
	default:
		exprs, _ := syntax.Parts(statement)
		for _, e := range exprs {
			r.convert(e)
		}
	}
}

func (r *reader) importing(statement *syntax.Import) {
	if statement.Module == r.Runners[0].Library().Name || strings.Contains(statement.Module, ".") || !syntax.IsName(statement.Module) {
		return
	}
	if statement.Target != nil {
		r.bound[statement.Target.Text] = moduleName(statement.Module)
	}
	for _, alias := range statement.Names {
		r.bound[alias.Target.Text] = member(moduleName(statement.Module), alias.Name)
	}
}

func (r *reader) assign(target, v *syntax.Expr) {
	switch target.Kind {
	case syntax.Name:
		r.bound[target.Text] = v
	case syntax.Member:
		r.method(r.convert(target.Operands[0]), outline.Property, target.Text, v)
	case syntax.Subscript:
		r.method(r.convert(target.Operands[0]), outline.Operator, "__setitem__", r.convert(target.Operands[1]), v)
	}
}

// convert returns an expression as an argument, or nil if it cannot be one. It adds a step for each use of the library in it.
func (r *reader) convert(e *syntax.Expr) *syntax.Expr {
	if e == nil {
		return nil
	}
	v, isPlain := e.Data(nil)
	switch {
	case isPlain && e.Kind != syntax.Keyword && e.Text != "undefined" && !e.IsBigInt():
		return data(v)
	case e.Kind == syntax.Literal && !e.IsBlank(), e.Kind == syntax.Regex, e.Kind == syntax.Lambda && isClosed(e):
		return e
	case e.Kind == syntax.Lambda, e.Kind == syntax.Comprehension, e.Kind == syntax.Literal:
		return nil
	case e.Kind == syntax.Await:
		return r.convert(e.Operands[0])
	case e.Kind == syntax.Call || e.Kind == syntax.New:
		return r.call(e)
	}
	t := r.named(e)
	if t != nil && !t.NeedsObject() {
		return t.expr(nil, nil, nil).Find(func(part *syntax.Expr) bool { return part.Kind != syntax.Call && part.Kind != syntax.New })
	}
	if e.Kind == syntax.Name {
		if _, isBound := r.bound[e.Text]; !isBound && (e.Text == "builtins" || e.Text == "globalThis") {
			return e
		}
		return r.bound[e.Text]
	}
	return r.operation(e, r.each(e.Operands))
}

func (r *reader) each(exprs []*syntax.Expr) []*syntax.Expr {
	converted := make([]*syntax.Expr, len(exprs))
	for i, e := range exprs {
		converted[i] = r.convert(e)
	}
	return converted
}

// isClosed reports whether a lambda names only its own parameters and `len` or `str`.
func isClosed(lambda *syntax.Expr) bool {
	return lambda.Find(func(e *syntax.Expr) bool {
		isOwn := slices.ContainsFunc(lambda.Params, func(p *syntax.Param) bool { return p.Name != nil && p.Name.Text == e.Text })
		return e.Kind == syntax.Name && !isOwn && e.Text != "len" && e.Text != "str"
	}) == nil
}

// named returns the target that a dotted name is, whatever the library itself is called there.
func (r *reader) named(e *syntax.Expr) *Target {
	path := e.Path()
	if path == nil {
		return nil
	}
	if _, isVariable := r.bound[path[0]]; isVariable {
		return nil
	}
	if e.IsName("lib") || len(path) == 2 && path[0] == "lib" && path[1] == "default" {
		path = []string{r.Runners[0].Library().Name}
	}
	for i := range path {
		if t := r.byName[strings.Join(path[i:], ".")]; t != nil {
			return t
		}
	}
	return nil
}

func (r *reader) call(e *syntax.Expr) *syntax.Expr {
	callee := e.Operands[0]
	t := r.named(callee)
	if t != nil && !t.NeedsObject() && t.IsCalled() {
		return r.add(Step{Target: t, Receiver: none, Args: r.each(e.Operands[1:])})
	}
	if callee.Kind == syntax.Member {
		owner := r.convert(callee.Operands[0])
		args := r.each(e.Operands[1:])
		if isResult(owner) {
			return r.method(owner, outline.Function, callee.Text, args...)
		}
		return r.operation(e, append([]*syntax.Expr{r.operation(callee, []*syntax.Expr{owner})}, args...))
	}
	function, args := r.convert(callee), r.each(e.Operands[1:])
	switch {
	case isResult(function):
		return r.method(function, outline.Function, "", args...)
	case function == nil && callee.IsName("spy"):
		function = callee
	case function == nil && callee.IsName("list") && len(args) == 1:
		return args[0] // An iterator is drained anyway.
	}
	return r.operation(e, append([]*syntax.Expr{function}, args...))
}

func isResult(e *syntax.Expr) bool {
	if e == nil {
		return false
	}
	_, is := e.Value.(resultOf)
	return is
}

// operation is convert for any other expression, whose operands have been converted.
func (r *reader) operation(e *syntax.Expr, operands []*syntax.Expr) *syntax.Expr {
	if len(operands) == 0 || slices.Contains(operands, nil) {
		return nil
	}
	made := *e
	made.Operands = operands
	if v, isConstant := constantOf(&made); isConstant {
		return data(v)
	}
	v, isPlain := made.Data(nil)
	if isPlain && e.Kind != syntax.Keyword {
		return data(v)
	}
	if e.Kind == syntax.Member && isResult(operands[0]) {
		return r.method(operands[0], outline.Property, e.Text)
	}
	special, receiver, args := operatorOf(&made)
	if special != "" {
		return r.method(receiver, outline.Operator, special, args...)
	}
	return &made
}

// constantOf works out a method of a text, as in "a b".split(), so that the search has a list to edit.
func constantOf(e *syntax.Expr) (value.Value, bool) {
	if e.Kind != syntax.Call || e.Operands[0].Kind != syntax.Member || !isData(e.Operands[0].Operands[0]) {
		return nil, false
	}
	positional := *e
	positional.Operands = slices.Clone(e.Operands)
	if e.Operands[0].Text == "splitlines" && len(e.Operands) == 2 {
		positional.Operands[1] = bare(e.Operands[1])
	}
	return expr.Constant(&positional)
}

// operatorOf returns the special method that an expression calls on an earlier result, or "".
func operatorOf(e *syntax.Expr) (special string, receiver *syntax.Expr, args []*syntax.Expr) {
	at := slices.IndexFunc(e.Operands, isResult)
	if at < 0 || e.Kind == syntax.Keyword {
		return "", nil, nil
	}
	receiver, args = e.Operands[at], slices.Delete(slices.Clone(e.Operands), at, at+1)
	if e.Kind == syntax.Call && at > 0 {
		args = args[1:]
	}
	written := syntax.Printer{}.Expr(e)
	for candidate, o := range operators {
		fits := len(args) == len(outline.Symbol{Parameters: o.params}.Structured())
		if fits && (syntax.Printer{}).Expr(o.build(receiver, args)) == written {
			special = candidate
		}
	}
	return special, receiver, args
}

func (r *reader) method(receiver *syntax.Expr, kind, text string, args ...*syntax.Expr) *syntax.Expr {
	if !isResult(receiver) {
		return nil
	}
	unresolved := &Target{Name: outline.Name{Symbol: outline.Symbol{Kind: kind}, Member: text}}
	return r.add(Step{Target: unresolved, Receiver: int(receiver.Value.(resultOf)), Args: args})
}

func (r *reader) add(step Step) *syntax.Expr {
	const most = 400
	isKeyword := func(arg *syntax.Expr) bool { return arg.Kind == syntax.Keyword }
	if slices.Contains(step.Args, nil) || len(r.steps) == most || r.IsPositional && slices.ContainsFunc(step.Args, isKeyword) {
		return nil
	}
	r.steps = append(r.steps, step)
	return variable(len(r.steps) - 1)
}
