package corpus

import (
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// stepReader finds in steps the calls of the library's functions whose arguments are data.
type stepReader struct {
	backend *kinds.Backend
	steps   *spec.Steps
	// known has the variables that hold data.
	known map[string]value.Value
	calls []*spec.Invariant
}

// callsInSteps returns each such call as an invariant of its own.
func callsInSteps(backend *kinds.Backend, inv *spec.Invariant) []*spec.Invariant {
	r := &stepReader{backend: backend, steps: inv.Script, known: map[string]value.Value{}}
	for _, name := range inv.Script.Variables {
		r.known[name] = inv.Get(name)
	}
	syntax.Walk(inv.Script.Body(), func(statement syntax.Stmt) {
		exprs, _ := syntax.Parts(statement)
		for _, root := range exprs {
			root.Walk(func(e *syntax.Expr) {
				if e.Kind == syntax.Call {
					r.add(e)
				}
			})
		}
		syntax.Learn(r.known, statement)
	})
	return r.calls
}

func (r *stepReader) add(call *syntax.Expr) {
	path, isLibrarys := r.path(call.Operands[0])
	if !isLibrarys || len(call.Operands) == 1 {
		return
	}
	args, kwargs := value.List{}, value.NewMap()
	for _, arg := range call.Operands[1:] {
		switch v, isData := arg.Data(r.known); {
		case !isData:
			return
		case arg.Kind == syntax.Keyword:
			kwargs.Set(arg.Text, v)
		default:
			args = append(args, v)
		}
	}
	fields, kind := value.NewMap(), "python_call_eq"
	if r.backend.Driver == kinds.Node {
		kind = "node_module_call_eq"
	}
	if len(path) > 0 {
		fields.Set("function", strings.Join(path, "."))
	}
	if kwargs.Len() > 0 && r.backend.Options {
		args = append(args, kwargs)
	} else if kwargs.Len() > 0 {
		fields.Set("kwargs", kwargs)
	}
	fields.Set("args", args)
	inv := &spec.Invariant{Kind: kinds.Lookup(kind), KindName: kind}
	for name, v := range fields.All() {
		inv.Fields = append(inv.Fields, spec.Field{Name: name, Plain: value.Encode(v)})
	}
	r.calls = append(r.calls, inv)
}

// path returns the names that lead from the library to a callee.
func (r *stepReader) path(t *syntax.Expr) (names []string, isLibrarys bool) {
	switch {
	case t.Kind == syntax.Member:
		names, isLibrarys = r.path(t.Operands[0])
		return append(names, t.Text), isLibrarys
	case t.Kind != syntax.Name || r.steps.IsVariable(t):
		return nil, false
	case t.Text == "lib":
		return nil, true
	}
	return []string{t.Text}, kinds.LookupHelper(t.Text, r.backend.Driver) == nil
}
