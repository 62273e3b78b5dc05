package corpus

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/search/engine"
)

// call is one that a case could make too: of a function of the library, with data for arguments.
type call struct {
	function string
	args     value.List
	kwargs   *value.Map
}

func callOf(inv *spec.Invariant) call {
	return call{inv.Text("function"), outcome.Args(inv), inv.Map("kwargs")}
}

// addCalls gives the functions the spec's ordinary calls as examples, and adds those that only such calls name.
// It also counts the invariants that have no calls which a search can read.
func addCalls(s *spec.Spec, functions []*function) (_ []*function, unused int) {
	byShape := map[string]*function{}
	for _, f := range functions {
		if f.keywords == nil {
			byShape[f.name] = f
		} else {
			byShape[callOf(f.cases[0]).shape()] = f
		}
	}
	for _, inv := range s.Invariants {
		if inv.Placeholder || inv.KindName == outcome.KindName {
			continue
		}
		statements := engine.StatementsOf(inv)
		if statements == nil {
			unused++
		}
		for _, c := range callsIn(statements, inv, s.Library.Backend) {
			f := byShape[c.shape()]
			if f == nil {
				f = &function{name: c.function}
				f.takeKeywords(c)
				byShape[c.shape()], functions = f, append(functions, f)
			}
			if f.calls == nil && f.cases == nil {
				f.tolerance = inv.Number("tolerance")
			}
			f.calls, f.tolerance = append(f.calls, c.input()), min(f.tolerance, inv.Number("tolerance"))
		}
	}
	return functions, unused
}

// callsIn follows the variables that hold data, so that a call may take those too.
func callsIn(statements []syntax.Stmt, inv *spec.Invariant, backend *kinds.Backend) (calls []call) {
	known := map[string]value.Value{}
	syntax.Walk(statements, func(statement syntax.Stmt) {
		exprs, _ := syntax.Parts(statement)
		for _, root := range exprs {
			root.Walk(func(e *syntax.Expr) {
				if e.Kind != syntax.Call || len(e.Operands) == 1 {
					return
				}
				c, isPlain := readCall(e, known, backend)
				c.function = functionName(e.Operands[0], inv, backend)
				if isPlain && c.function != "" {
					calls = append(calls, c)
				}
			})
		}
		syntax.Learn(known, statement)
	})
	return calls
}

func readCall(e *syntax.Expr, known map[string]value.Value, backend *kinds.Backend) (c call, isPlain bool) {
	c.kwargs = value.NewMap()
	for _, arg := range e.Operands[1:] {
		v, isData := arg.Data(known)
		switch {
		case !isData:
			return c, false
		case arg.Kind == syntax.Keyword:
			c.kwargs.Set(arg.Text, v)
		default:
			c.args = append(c.args, v)
		}
	}
	if c.kwargs.Len() > 0 && backend.Options {
		c.args, c.kwargs = append(c.args, c.kwargs), nil
	}
	return c, true
}

// functionName returns the path from the library to a callee, or "" if that is a variable, a helper or the library itself.
func functionName(callee *syntax.Expr, inv *spec.Invariant, backend *kinds.Backend) string {
	path := callee.Path()
	switch {
	case path == nil || inv.Script != nil && inv.Script.IsVariable(callee.Root()):
		return ""
	case path[0] == "lib":
		return strings.Join(path[1:], ".")
	case inv.Script == nil || kinds.LookupHelper(path[0], backend.Driver) != nil:
		return ""
	}
	return strings.Join(path, ".")
}

func (c call) keywords() (keywords []string) {
	for keyword := range c.kwargs.All() {
		keywords = append(keywords, keyword)
	}
	slices.Sort(keywords)
	return keywords
}

// shape is the same for the calls of one function with the same keywords.
func (c call) shape() string {
	if c.kwargs.Len() == 0 {
		return c.function
	}
	return fmt.Sprint(c.function, len(c.args), c.keywords())
}

// input returns the arguments, and then the values of the keywords.
func (c call) input() generate.Args {
	args := slices.Clip(c.args)
	for _, keyword := range c.keywords() {
		args = append(args, c.kwargs.Get(keyword))
	}
	return args
}
