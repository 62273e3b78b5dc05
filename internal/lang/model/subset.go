package model

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/versions"
)

// maxNesting keeps every walk of the syntax well within Go's stack.
const maxNesting = 800

// tooDeep returns a node that is nested past the limit, or nil.
func tooDeep(tree *syntax.File) (found syntax.Node) {
	depth := 0
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch {
		case node == nil:
			depth--
		case found != nil:
			return false
		case depth == maxNesting:
			found = node
			return false
		default:
			depth++
		}
		return true
	})
	return found
}

// anchor returns a position in a node, without descending a long chain for it.
func anchor(node syntax.Node) syntax.Position {
	if binary, ok := node.(*syntax.BinaryExpr); ok {
		return binary.OpPos
	}
	return syntax.Start(node)
}

// checkSubset reports what Starlark allows and models do not, and the mistakes
// that Starlark itself would find only by running into them.
func (m *Model) checkSubset() []source.Diagnostic {
	c := subsetChecker{Model: m, methods: methodNames(), called: map[syntax.Expr]bool{}, bindings: m.countBindings(), flow: m.nameFlow()}
	syntax.Walk(m.Syntax, c.visit)
	return c.found
}

type subsetChecker struct {
	*Model
	methods  []string
	called   map[syntax.Expr]bool
	bindings map[*resolve.Binding]int
	flow     nameFlow
	found    []source.Diagnostic
}

func (c *subsetChecker) refuse(node syntax.Node, format string, args ...any) {
	c.found = append(c.found, c.MistakeIn(node, format, args...))
}

func (c *subsetChecker) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.LoadStmt:
		return false
	case *syntax.BinaryExpr:
		c.checkComparison(node)
	case *syntax.Ident:
		c.checkName(node)
	case *syntax.DotExpr:
		c.checkMethod(node)
	case *syntax.CallExpr:
		c.called[node.Fn] = true
		c.checkCall(node)
	case *syntax.AssignStmt:
		if is[*syntax.DotExpr](node.LHS) {
			c.refuse(node.LHS, "values have no fields to assign; use a dict")
			return false
		}
	}
	return true
}

func (c *subsetChecker) checkName(name *syntax.Ident) {
	scope := scopeOf(name)
	switch {
	case scope == resolve.Universal && slices.Contains([]string{"getattr", "hasattr", "dir"}, name.Name):
		c.refuse(name, "`%s` is outside the subset of Starlark that models use; call the method by its name", name.Name)
	case scope == resolve.Predeclared && !c.called[name]:
		c.refuse(name, "`%s` can only be called, so that its markers can be listed", name.Name)
	}
}

func (c *subsetChecker) checkMethod(dot *syntax.DotExpr) {
	name := dot.Name.Name
	if slices.Contains(c.methods, name) {
		return
	}
	advice := ""
	if closest, ok := phrase.Closest(name, c.methods); ok {
		advice = "; did you mean `" + closest + "`?"
	}
	c.refuse(dot.Name, "no Starlark value has a method `%s`%s", name, advice)
}

func (c *subsetChecker) checkCall(call *syntax.CallExpr) {
	callee, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return
	}
	byPosition := !slices.ContainsFunc(call.Args, func(arg syntax.Expr) bool { return !IsPositional(arg) })
	def := c.Function(callee.Name)
	switch scopeOf(callee) {
	case resolve.Predeclared:
		c.checkMarker(call, callee.Name)
	case resolve.Global:
		if def != nil && byPosition && c.bindings[bindingOf(callee)] == 1 && !Takes(def, len(call.Args)) {
			c.refuse(call, "`%s`, defined at line %d, cannot be called with %d argument(s)", callee.Name, def.Def.Line, len(call.Args))
		}
	}
}

func (c *subsetChecker) checkMarker(call *syntax.CallExpr, function string) {
	standard := standardOf(call)
	if len(call.Args) != 1 && standard == nil || !IsPositional(call.Args[0]) {
		c.refuse(call, "`%s` takes the marker's name, and may take a literal such as standard=\">=1.1\"", function)
		return
	}
	if literal, ok := call.Args[0].(*syntax.Literal); ok && (literal.Token != syntax.STRING || literal.Value == "") {
		c.refuse(literal, "a marker's name is a string that is not empty")
	}
	if standard != nil {
		if _, err := versions.ParseRange(standard.Value.(string)); err != nil {
			c.refuse(standard, "`standard` takes a range of versions: %v", err)
		}
	}
}

// countBindings counts the statements that give each variable a value.
func (m *Model) countBindings() map[*resolve.Binding]int {
	counts := map[*resolve.Binding]int{}
	var bind func(target syntax.Expr)
	bindAll := func(targets []syntax.Expr) {
		for _, target := range targets {
			bind(target)
		}
	}
	bind = func(target syntax.Expr) {
		switch target := target.(type) {
		case *syntax.Ident:
			counts[bindingOf(target)]++
		case *syntax.ParenExpr:
			bind(target.X)
		case *syntax.TupleExpr:
			bindAll(target.List)
		case *syntax.ListExpr:
			bindAll(target.List)
		}
	}
	syntax.Walk(m.Syntax, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.AssignStmt:
			bind(node.LHS)
		case *syntax.ForStmt:
			bind(node.Vars)
		case *syntax.DefStmt:
			bind(node.Name)
		}
		return true
	})
	return counts
}

// IsPositional reports whether an argument is neither name=x, *x nor **x.
func IsPositional(arg syntax.Expr) bool {
	switch arg := arg.(type) {
	case *syntax.BinaryExpr:
		return arg.Op != syntax.EQ
	case *syntax.UnaryExpr:
		return arg.Op != syntax.STAR && arg.Op != syntax.STARSTAR
	}
	return true
}

func methodNames() []string {
	names := slices.Clone(addedMethods)
	for _, v := range []starlark.HasAttrs{starlark.String(""), starlark.Bytes(""), new(starlark.List), new(starlark.Dict), new(starlark.Set)} {
		names = append(names, v.AttrNames()...)
	}
	return names
}

func bindingOf(name *syntax.Ident) *resolve.Binding {
	binding, _ := name.Binding.(*resolve.Binding)
	return binding
}

func scopeOf(name *syntax.Ident) resolve.Scope {
	if binding := bindingOf(name); binding != nil {
		return binding.Scope
	}
	return resolve.Undefined
}
