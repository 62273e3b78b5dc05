package syntax

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The rules of scope are Python's:
//
//   - A name that a function, a lambda or a comprehension binds anywhere is its own throughout,
//     unless `nonlocal` or `global` says otherwise. A function reads outer variables when it is called.
//   - A name that a class body has bound is the class's, and its methods do not see it.
//   - `before`, `steps` and `after` share one top level, with a row's columns and a property's inputs.
//     Any other name is a helper's or the library's.
//
// One rule differs: `nonlocal` also reaches the top level, since steps stand for the body of a test function.

// Scope is a function, a class body or a comprehension.
type Scope struct {
	Parent  *Scope
	IsClass bool
	// Locals holds the first binding of each of its variables, parameters first.
	Locals []*Expr
	// Globals and Nonlocals list the outer variables that it assigns: those of the top level, and those of enclosing
	// functions.
	Globals, Nonlocals []string
	// IsGenerator is set if it contains `yield`, and Awaits if it contains `await`.
	IsGenerator, Awaits bool

	kind scopeKind
	// owners maps each name that the scope binds or declares to the scope that owns it, or to nil for the top level.
	owners map[string]*Scope
}

type scopeKind uint8

const (
	functionScope scopeKind = iota
	asyncScope
	classScope
	comprehensionScope
)

// Binding returns where a local variable is first bound, or nil.
func (s *Scope) Binding(name string) *Expr {
	i := slices.IndexFunc(s.Locals, func(local *Expr) bool { return local.Text == name })
	if i < 0 {
		return nil
	}
	return s.Locals[i]
}

// Read is a use of a name that the steps may not have bound yet.
type Read struct {
	Name *Expr
	// IsEarly is set if they certainly have not.
	IsEarly bool
}

// resolver walks the statements in the order in which they run.
type resolver struct {
	steps *Steps
	frame
	// sure holds the top-level variables that are bound on every path so far, and read the names already in
	// steps.Reads.
	sure, read map[string]bool
	err        *Error
}

// frame is the resolver's state inside one scope.
type frame struct {
	scope *Scope
	// bound holds the scope's variables that an earlier statement may have bound.
	bound           map[string]bool
	loops, branches int
}

// Resolve sets the Scope of each name, fills in Binds and Reads, and returns the first mistake. Parse calls it, so it
// is needed only for a tree that was built or changed by hand.
func Resolve(steps *Steps) *Error {
	steps.Binds, steps.Reads = map[string]*Expr{}, nil
	r := &resolver{steps: steps, frame: frame{bound: map[string]bool{}}, sure: map[string]bool{}, read: map[string]bool{}}
	r.block(steps.Body)
	return r.err
}

func (r *resolver) fail(span source.Span, format string, args ...any) {
	if r.err == nil {
		r.err = Errorf(span, format, args...)
	}
}

func (r *resolver) block(body []Stmt) {
	for _, s := range body {
		r.statement(s)
	}
}

// branch resolves a block that may not run, or not to its end.
func (r *resolver) branch(body []Stmt) {
	r.branches++
	r.block(body)
	r.branches--
}

func (r *resolver) statement(s Stmt) {
	switch s := s.(type) {
	case *Assign:
		markHost(s.Annotation)
		r.expr(s.Value, s.Annotation)
		if s.Value != nil {
			r.bind(s.Targets...)
		} else if s.Targets[0].Kind == Name {
			s.Targets[0].Scope = r.scope
		}
	case *Update:
		r.expr(s.Target, s.Value)
		if s.Target.Kind == Name {
			r.bind(s.Target)
		}
	case *Delete:
		r.expr(s.Targets...)
		r.bind(slices.DeleteFunc(slices.Clone(s.Targets), func(target *Expr) bool { return target.Kind != Name })...)
	case *Expect:
		s.Class.Root().Scope = r.owner(s.Class.Root().Text)
		r.block(s.Body[:len(s.Body)-1])
		r.branch(s.Body[len(s.Body)-1:])
		r.bind(s.As)
	case *Import:
		targets, _ := Parts(s)
		r.bind(targets...)
	case *If:
		r.expr(s.Test)
		r.branch(s.Body)
		r.branch(s.Else)
	case *For:
		r.loop(s)
	case *With:
		r.awaitIf(s.IsAsync, s.Span)
		r.expr(s.Manager)
		r.bind(s.Target)
		r.block(s.Body)
	case *Def:
		r.def(s)
	case *Raise:
		markCallees(s.Value, s.Cause)
		r.expr(s.Value, s.Cause)
	case *Class:
		markCallees(s.Decorators...)
		markHost(s.Bases...)
		r.expr(slices.Concat(s.Decorators, s.Bases)...)
		s.Scope = r.enter(classScope, nil, s.Body, func() { r.block(s.Body) })
		r.bind(s.Name)
	default:
		r.placement(s)
		exprs, blocks := Parts(s)
		r.expr(exprs...)
		r.block(slices.Concat(blocks...))
	}
}

func markHost(exprs ...*Expr) {
	for _, e := range exprs {
		e.Walk(func(inner *Expr) { inner.IsHost = inner.Kind == Name })
	}
}

// markCallees sets IsHost on the X of `X` or `X(…)`, but not on the arguments.
func markCallees(exprs ...*Expr) {
	for _, e := range exprs {
		if e != nil && (e.Kind == Call || e.Kind == New) {
			e = e.Operands[0]
		}
		if e != nil && e.Kind == Name {
			e.IsHost = true
		}
	}
}

// placement refuses a statement that cannot stand where it does.
func (r *resolver) placement(s Stmt) {
	inFunction := r.scope != nil && !r.scope.IsClass
	switch s := s.(type) {
	case *Return:
		if !inFunction {
			r.fail(s.Span, "`return` stands only in a `def`; to check a value, write `assert`")
		}
	case *Declare:
		if !inFunction {
			r.fail(s.Span, "`nonlocal` and `global` stand only in a `def`")
		}
	case *Jump:
		if s.Word != "pass" && r.loops == 0 {
			r.fail(s.Span, "`%s` stands only in a `for`", s.Word)
		}
	}
}

func (r *resolver) loop(s *For) {
	r.awaitIf(s.IsAsync, s.Span)
	r.expr(s.Items)
	r.loops, r.branches = r.loops+1, r.branches+1
	r.bind(s.Target)
	r.block(s.Body)
	r.loops, r.branches = r.loops-1, r.branches-1
	r.branch(s.Else)
}

func (r *resolver) def(s *Def) {
	markCallees(s.Decorators...)
	markHost(s.Returns)
	r.expr(s.Decorators...)
	r.expr(s.Returns)
	kind := functionScope
	if s.IsAsync {
		kind = asyncScope
	}
	names := r.params(s.Params)
	r.bind(s.Name)
	s.Scope = r.enter(kind, names, s.Body, func() { r.block(s.Body) })
}

// params resolves the defaults and annotations of parameters, and returns their names.
func (r *resolver) params(params []*Param) (names []*Expr) {
	seen := map[string]bool{}
	for _, param := range params {
		markHost(param.Annotation)
		r.expr(param.Annotation, param.Default)
		if param.Name == nil {
			continue
		}
		if seen[param.Name.Text] {
			r.fail(param.Name.Span, "there are two parameters named `%s`", param.Name.Text)
		}
		seen[param.Name.Text], names = true, append(names, param.Name)
	}
	return names
}

// enter resolves a new scope by calling inside. Its variables are names and whatever body binds.
func (r *resolver) enter(kind scopeKind, names []*Expr, body []Stmt, inside func()) *Scope {
	scope, outer := &Scope{Parent: r.scope, IsClass: kind == classScope, kind: kind, owners: map[string]*Scope{}}, r.frame
	r.frame = frame{scope: scope, bound: map[string]bool{}}
	for _, name := range names {
		r.declare(name)
	}
	r.bind(names...)
	if kind != classScope {
		r.declareAll(body)
	}
	inside()
	r.frame = outer
	return scope
}

func (r *resolver) declare(target *Expr) {
	eachName(target, func(name *Expr) {
		if _, isKnown := r.scope.owners[name.Text]; !isKnown {
			r.scope.owners[name.Text], r.scope.Locals = r.scope, append(r.scope.Locals, name)
		}
	})
}

// declareAll declares the variables that a function's body binds. They are local even before the line that binds them.
func (r *resolver) declareAll(body []Stmt) {
	for _, s := range body {
		if declared, ok := s.(*Declare); ok {
			r.declareOuter(declared)
		}
		for _, target := range Targets(s) {
			r.declare(target)
		}
		switch s.(type) {
		case *Def, *Class:
			continue
		}
		_, blocks := Parts(s)
		for _, block := range blocks {
			r.declareAll(block)
		}
	}
}

func (r *resolver) declareOuter(s *Declare) {
	for _, name := range s.Names {
		if r.scope.owners[name.Text] == r.scope {
			r.fail(name.Span, "`%s` is bound before this line; put the line first in the function", name.Text)
		}
		var owner *Scope
		if !s.IsGlobal {
			owner = r.owner(name.Text)
		}
		r.scope.owners[name.Text] = owner
		if owner == nil {
			r.scope.Globals = append(r.scope.Globals, name.Text)
		} else {
			r.scope.Nonlocals = append(r.scope.Nonlocals, name.Text)
		}
	}
}

// Targets returns the expressions that a statement binds or assigns to, not counting its blocks. Some may be nil.
func Targets(s Stmt) []*Expr {
	switch s := s.(type) {
	case *Assign:
		return s.Targets
	case *Delete:
		return s.Targets
	case *Update:
		return []*Expr{s.Target}
	case *Expect:
		return []*Expr{s.As}
	case *Import:
		targets, _ := Parts(s)
		return targets
	case *For:
		return []*Expr{s.Target}
	case *With:
		return []*Expr{s.Target}
	case *Def:
		return []*Expr{s.Name}
	case *Class:
		return []*Expr{s.Name}
	}
	return nil
}

// eachName visits the variables that a target binds.
func eachName(target *Expr, visit func(*Expr)) {
	switch {
	case target == nil:
	case target.Kind == Name:
		visit(target)
	case target.Kind == Tuple || target.Kind == List || target.Kind == Spread:
		for _, item := range target.Operands {
			eachName(item, visit)
		}
	}
}

// owner returns the scope that owns a name, or nil if it is not a local variable.
func (r *resolver) owner(name string) *Scope {
	for scope := r.scope; scope != nil; scope = scope.Parent {
		owner, isKnown := scope.owners[name]
		if isKnown && (scope == r.scope || !scope.IsClass) {
			return owner
		}
	}
	return nil
}

func (r *resolver) bind(targets ...*Expr) {
	for _, target := range targets {
		switch {
		case target == nil:
		case target.Kind == Tuple || target.Kind == List || target.Kind == Spread:
			r.bind(target.Operands...)
		case target.Kind == Name:
			r.bindName(target)
		default:
			r.expr(target)
		}
	}
}

func (r *resolver) bindName(name *Expr) {
	if r.scope != nil && r.scope.IsClass {
		r.declare(name)
	}
	name.Scope, r.bound[name.Text] = r.owner(name.Text), true
	if name.Scope != nil {
		return
	}
	if r.steps.Binds[name.Text] == nil {
		r.steps.Binds[name.Text] = name
	}
	r.sure[name.Text] = r.sure[name.Text] || r.scope == nil && r.branches == 0
}

func (r *resolver) use(name *Expr) {
	name.Scope = r.owner(name.Text)
	name.IsHost = name.IsHost || name.Text == "super" && r.scope != nil && r.scope.Parent != nil
	isEarly := name.Scope == r.scope && !r.bound[name.Text] && r.loops == 0
	switch {
	case name.Scope != nil && isEarly && r.scope.kind != comprehensionScope:
		r.fail(name.Span, "`%s` is this function's own, and is used before it is bound; "+
			"to change the outer one, write `nonlocal %[1]s` first", name.Text)
	case name.Scope == nil && !r.sure[name.Text] && !r.read[name.Text]:
		r.read[name.Text], r.steps.Reads = !name.IsHost, append(r.steps.Reads, Read{name, isEarly})
	}
}

func (r *resolver) expr(exprs ...*Expr) {
	for _, e := range exprs {
		switch {
		case e == nil:
		case e.Kind == Name:
			r.use(e)
		case e.Kind == Lambda:
			kind := functionScope
			if e.IsAsync {
				kind = asyncScope
			}
			e.Scope = r.enter(kind, r.params(e.Params), nil, func() { r.expr(e.Operands...) })
			if e.Scope.IsGenerator {
				r.fail(e.Span, "`yield` stands only in a `def`")
			}
		case e.Kind == Comprehension:
			r.comprehension(e)
		case e.Kind == Yield && (r.scope == nil || r.scope.kind > asyncScope):
			r.fail(e.Mark, "`yield` stands only in a `def`")
		case e.Kind == Yield:
			r.scope.IsGenerator = true
			r.expr(e.Operands...)
		default:
			r.awaitIf(e.Kind == Await, e.Mark)
			r.expr(e.Operands...)
		}
	}
}

func (r *resolver) comprehension(e *Expr) {
	item, clauses := e.Clauses()
	var targets []*Expr
	for _, clause := range clauses {
		if clause.Kind == ForClause {
			targets = append(targets, clause.Operands[0])
		}
	}
	r.expr(clauses[0].Operands[1]) // As in Python, the first iterable is evaluated in the enclosing scope.
	e.Scope = r.enter(comprehensionScope, targets, nil, func() {
		for i, clause := range clauses {
			r.awaitIf(clause.IsAsync, clause.Span)
			if i > 0 {
				r.expr(clause.Operands[len(clause.Operands)-1])
			}
		}
		r.expr(item...)
	})
}

// awaitIf notes an `await`, which can stand at the top level and in an async function.
func (r *resolver) awaitIf(awaits bool, span source.Span) {
	if !awaits {
		return
	}
	scope := r.scope
	for ; scope != nil && scope.kind == comprehensionScope; scope = scope.Parent {
		scope.Awaits = true
	}
	switch {
	case scope == nil:
	case scope.kind == asyncScope:
		scope.Awaits = true
	default:
		r.fail(span, "only an `async def` can await, not a lambda, a plain `def` or a class")
	}
}
