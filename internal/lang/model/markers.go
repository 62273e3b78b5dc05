package model

import (
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

// Kind is the function that states a marker.
type Kind string

// The kinds of marker.
const (
	// Reject ends the run at an error condition.
	Reject Kind = "reject"
	// Mark names any other branch.
	Mark Kind = "mark"
	// Unspecified names a place where implementations may differ; the run goes on.
	Unspecified Kind = "unspecified"
)

// IsMarkerFunction reports whether a name is one that models add to Starlark.
func IsMarkerFunction(name string) bool {
	return Kind(name) == Reject || Kind(name) == Mark || Kind(name) == Unspecified
}

// Marker is a named branch. Calls that give the same name are one marker.
type Marker struct {
	Name string
	Kind Kind
	// Line is that of the first call.
	Line int
}

// standardOf returns the literal of a marker call's `standard=`, or nil.
func standardOf(call *syntax.CallExpr) *syntax.Literal {
	if len(call.Args) != 2 {
		return nil
	}
	if keyword, ok := call.Args[1].(*syntax.BinaryExpr); ok && keyword.Op == syntax.EQ && keyword.X.(*syntax.Ident).Name == "standard" {
		if literal, ok := keyword.Y.(*syntax.Literal); ok && literal.Token == syntax.STRING {
			return literal
		}
	}
	return nil
}

// findMarkers fills in m.Markers, and warns of names that it cannot work out.
func (m *Model) findMarkers() []source.Diagnostic {
	var found []source.Diagnostic
	flow := m.nameFlow()
	listed := map[string]bool{}
	syntax.Walk(m.Syntax, func(node syntax.Node) bool {
		call, callee := namedCall(node)
		if call == nil || scopeOf(callee) != resolve.Predeclared || len(call.Args) == 0 {
			return true
		}
		names, complete := flow.texts(call.Args[0])
		for _, name := range names {
			if name != "" && !listed[name] {
				listed[name] = true
				m.Markers = append(m.Markers, Marker{Name: name, Kind: Kind(callee.Name), Line: int(callee.NamePos.Line)})
			}
		}
		if !complete && !is[*syntax.Literal](call.Args[0]) {
			found = append(found, m.warning(codes.ComputedMarker, call.Args[0],
				"this marker's name is known only when the model runs, so `zsdl synth` can list it only once it is reached"))
		}
		return true
	})
	return found
}

func namedCall(node syntax.Node) (*syntax.CallExpr, *syntax.Ident) {
	if call, ok := node.(*syntax.CallExpr); ok {
		if callee, ok := call.Fn.(*syntax.Ident); ok {
			return call, callee
		}
	}
	return nil, nil
}

// nameFlow works out the strings that an expression may give, through
// assignments and the parameters of helpers such as expect(char, name).
type nameFlow struct {
	// sources are keyed by the first mention of a variable, which closures share.
	sources map[*syntax.Ident][]syntax.Expr
	known   map[*syntax.Ident]*flowResult
}

type flowResult struct {
	texts    []string
	complete bool
}

const (
	maxNamesOfCall = 1024
	maxNameBytes   = 256
)

func (m *Model) nameFlow() nameFlow {
	flow := nameFlow{map[*syntax.Ident][]syntax.Expr{}, map[*syntax.Ident]*flowResult{}}
	defs := map[*syntax.Ident]*syntax.DefStmt{}
	syntax.Walk(m.Syntax, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DefStmt:
			defs[variable(node.Name)] = node
		case *syntax.AssignStmt:
			if target, ok := node.LHS.(*syntax.Ident); ok && node.Op == syntax.EQ {
				flow.add(target, node.RHS)
			} else if ok {
				flow.add(target, nil)
			}
		}
		return true
	})
	syntax.Walk(m.Syntax, func(node syntax.Node) bool {
		call, callee := namedCall(node)
		if call != nil && defs[variable(callee)] != nil {
			flow.addArguments(defs[variable(callee)], call)
		}
		return true
	})
	return flow
}

func variable(name *syntax.Ident) *syntax.Ident {
	binding := bindingOf(name)
	if binding != nil && binding.First != nil {
		return binding.First
	}
	return name
}

func (f nameFlow) add(target *syntax.Ident, from syntax.Expr) {
	f.sources[variable(target)] = append(f.sources[variable(target)], from)
}

func (f nameFlow) addArguments(def *syntax.DefStmt, call *syntax.CallExpr) {
	for i, param := range def.Params {
		var given syntax.Expr
		if optional, ok := param.(*syntax.BinaryExpr); ok {
			param, given = optional.X, optional.Y
		}
		name, ok := param.(*syntax.Ident)
		if !ok {
			continue
		}
		for j, arg := range call.Args {
			if keyword, ok := arg.(*syntax.BinaryExpr); ok && keyword.Op == syntax.EQ {
				if keyword.X.(*syntax.Ident).Name == name.Name {
					given = keyword.Y
				}
			} else if j == i {
				given = arg
			}
		}
		f.add(name, given)
	}
}

// texts returns the strings that expr may give, and whether they are all.
func (f nameFlow) texts(expr syntax.Expr) (texts []string, complete bool) {
	switch expr := expr.(type) {
	case *syntax.Literal:
		if expr.Token == syntax.STRING {
			return []string{expr.Value.(string)}, true
		}
	case *syntax.ParenExpr:
		return f.texts(expr.X)
	case *syntax.CondExpr:
		return f.union([]syntax.Expr{expr.True, expr.False})
	case *syntax.BinaryExpr:
		if expr.Op == syntax.PLUS {
			return f.concatenations(expr.X, expr.Y)
		}
	case *syntax.Ident:
		first := variable(expr)
		if f.known[first] == nil {
			// A helper that passes its parameter to itself adds nothing.
			f.known[first] = &flowResult{complete: true}
			texts, complete := f.union(f.sources[first])
			f.known[first] = &flowResult{texts, complete}
		}
		return f.known[first].texts, f.known[first].complete
	}
	return nil, false
}

func (f nameFlow) union(exprs []syntax.Expr) (all []string, complete bool) {
	complete = len(exprs) > 0
	for _, expr := range exprs {
		texts, ok := f.texts(expr)
		complete = complete && ok
		for _, text := range texts {
			if len(all) == maxNamesOfCall {
				return all, false
			}
			if !slices.Contains(all, text) {
				all = append(all, text)
			}
		}
	}
	return all, complete
}

func (f nameFlow) concatenations(left, right syntax.Expr) (all []string, complete bool) {
	heads, allHeads := f.texts(left)
	tails, allTails := f.texts(right)
	for _, head := range heads {
		for _, tail := range tails {
			if len(all) == maxNamesOfCall || len(head)+len(tail) > maxNameBytes {
				return nil, false
			}
			all = append(all, head+tail)
		}
	}
	return all, allHeads && allTails && len(all) > 0
}
