package usage

import (
	"slices"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
)

// Code holds the names in one invariant's `before`, `steps` and `after`.
type Code struct {
	Names []Name
	// IsBroken says that a part has a mistake, so that some names may be missing.
	IsBroken bool
	// extents has where each function, class and comprehension is written.
	extents map[*syntax.Scope]source.Span
	// binds holds the variables that are bound at the top level.
	binds map[string]bool
}

// Name is one place where code has a name that follows no dot.
type Name struct {
	Text string
	File *source.File
	Span source.Span
	// Scope is the one that binds it, and nil for a name of the top level or of the library.
	Scope *syntax.Scope
	Binds bool
	// Import is what an `import` with no `as` names here, such as "os.path", and "" anywhere else.
	Import string
}

// Parser parses code, and caches the tree of each text, so that rows which share a text also share its scopes.
type Parser struct {
	Mode  syntax.Mode
	parts map[introspect.Written]*part
}

// part is one of an invariant's `before`, `steps` and `after`.
type part struct {
	*syntax.Steps
	file     *source.File
	places   spec.Places
	isBroken bool
}

// Code reads the parts of one invariant, of which some may not be given.
func (p *Parser) Code(texts ...introspect.Written) *Code {
	if p.parts == nil {
		p.parts = map[introspect.Written]*part{}
	}
	var parts []part
	for _, text := range texts {
		if text.Node == nil || text.Node.Text == "" {
			continue
		}
		if p.parts[text] == nil {
			steps, mistake := syntax.Parse(text.Node.Text, p.Mode|syntax.Recover)
			p.parts[text] = &part{steps, text.File, spec.PlacesOf(text.File, text.Node), mistake != nil}
		}
		parts = append(parts, *p.parts[text])
	}
	c, functions := &Code{extents: map[*syntax.Scope]source.Span{}, binds: map[string]bool{}}, functionsOf(parts)
	for _, in := range parts {
		for name := range in.Binds {
			c.binds[name] = true
		}
		c.IsBroken = c.IsBroken || in.isBroken
		from := len(c.Names)
		syntax.Walk(in.Body, func(s syntax.Stmt) { c.statement(in, s, functions) })
		slices.SortStableFunc(c.Names[from:], func(a, b Name) int { return a.Span.Start - b.Span.Start })
	}
	return c
}

// Binds reports whether a statement binds a variable of the top level.
func (c *Code) Binds(name string) bool { return c.binds[name] }

func (c *Code) statement(in part, s syntax.Stmt, functions map[callee][]*syntax.Param) {
	exprs, _ := syntax.Parts(s)
	targets, imports := syntax.Targets(s), map[*syntax.Expr]string{}
	whole := in.places.Of(source.Span{Start: s.Place().Span.Start, End: s.Place().End})
	switch s := s.(type) {
	case *syntax.Def:
		c.extents[s.Scope] = whole
	case *syntax.Class:
		c.extents[s.Scope] = whole
	case *syntax.Expect:
		exprs = append(exprs, s.Class)
	case *syntax.Import:
		if s.IsTop {
			imports[s.Target] = s.Module
		}
		for _, alias := range s.Names {
			if alias.Target.Span == alias.Span {
				imports[alias.Target] = alias.Name
			}
		}
	}
	var visit func(*syntax.Expr)
	visit = func(e *syntax.Expr) {
		switch e.Kind {
		case syntax.Name:
			binds := isAmong(e, targets) || e.Scope != nil && e.Scope.Binding(e.Text) == e
			c.Names = append(c.Names, Name{e.Text, in.file, in.places.Of(e.Mark), e.Scope, binds, imports[e]})
		case syntax.Lambda, syntax.Comprehension:
			c.extents[e.Scope] = in.places.Of(e.Span)
			for _, param := range e.Params {
				param.Name.Walk(visit)
			}
		case syntax.Call, syntax.New:
			c.keywords(in, e, functions[calleeOf(e.Operands[0])])
		}
	}
	for _, e := range exprs {
		e.Walk(visit)
	}
}

// isAmong reports whether a name is one of the targets, or is unpacked into.
func isAmong(name *syntax.Expr, targets []*syntax.Expr) bool {
	return slices.ContainsFunc(targets, func(target *syntax.Expr) bool {
		isPattern := target != nil && (target.Kind == syntax.Tuple || target.Kind == syntax.List || target.Kind == syntax.Spread)
		return target == name || isPattern && isAmong(name, target.Operands)
	})
}

// keywords adds each keyword of a call that names a parameter of a function which the code defines.
func (c *Code) keywords(in part, call *syntax.Expr, params []*syntax.Param) {
	for _, arg := range call.Operands[1:] {
		for _, param := range params {
			if arg.Kind == syntax.Keyword && param.Name != nil && param.Mark == "" && param.Name.Text == arg.Text {
				c.Names = append(c.Names, Name{Text: arg.Text, File: in.file, Span: in.places.Of(arg.Mark), Scope: param.Name.Scope})
			}
		}
	}
}

// callee is how a call names a function. The class of an object is not known, so a method goes by its name alone.
type callee struct {
	name     string
	scope    *syntax.Scope
	isMethod bool
}

func calleeOf(e *syntax.Expr) callee {
	if e.Kind == syntax.Member || e.Scope != nil && e.Scope.IsClass {
		return callee{name: e.Text, isMethod: true}
	}
	return callee{name: e.Text, scope: e.Scope}
}

// functionsOf returns the parameters of what the code defines: functions, methods, constructors and named lambdas.
func functionsOf(parts []part) map[callee][]*syntax.Param {
	functions := map[callee][]*syntax.Param{}
	add := func(name *syntax.Expr, params []*syntax.Param) {
		functions[calleeOf(name)] = append(functions[calleeOf(name)], params...)
	}
	for _, in := range parts {
		syntax.Walk(in.Body, func(s syntax.Stmt) {
			switch s := s.(type) {
			case *syntax.Def:
				add(s.Name, s.Params)
			case *syntax.Assign:
				if s.Value != nil && s.Value.Kind == syntax.Lambda {
					add(s.Targets[0], s.Value.Params)
				}
			case *syntax.Class:
				for _, member := range s.Body {
					if def, isDef := member.(*syntax.Def); isDef && def.Name.Text == "__init__" {
						add(s.Name, def.Params)
					}
				}
			}
		})
	}
	return functions
}

// Clashes reports whether giving a new name to a variable, or to a function of the library, would hide another name or be hidden by it.
func (c *Code) Clashes(old string, scope *syntax.Scope, name string) bool {
	reaches := func(scope *syntax.Scope, other Name) bool {
		return scope == nil || c.extents[scope].Contains(other.Span.Start)
	}
	for _, other := range c.Names {
		if other.Text != name || !reaches(scope, other) {
			continue
		}
		isHidden := func(own Name) bool { return own.Text == old && own.Scope == scope && reaches(other.Scope, own) }
		if other.Scope == nil || slices.ContainsFunc(c.Names, isHidden) {
			return true
		}
	}
	return false
}

// Renamed returns the text that renames the name at this place. An import keeps its original name, and gains `as`.
func (n Name) Renamed(name string) string {
	if n.Import == "" || name == n.Text {
		return name
	}
	return n.Import + " as " + name
}
