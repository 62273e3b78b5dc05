package corpus

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// stepReader finds in steps the calls of the library's functions whose arguments are data.
type stepReader struct {
	backend *kinds.Backend
	// bound has every variable, and known those that hold data.
	bound map[string]bool
	known map[string]value.Value
	calls []*spec.Invariant
}

// callsInSteps returns each such call as an invariant of its own.
func callsInSteps(backend *kinds.Backend, inv *spec.Invariant) []*spec.Invariant {
	r := &stepReader{backend: backend, bound: map[string]bool{}, known: map[string]value.Value{}}
	for _, name := range inv.Script.Variables {
		r.bound[name], r.known[name] = true, inv.Get(name)
	}
	for name := range inv.Map("for_all").All() {
		r.bound[name] = true
	}
	for _, statement := range slices.Concat(inv.Script.Before.Statements, inv.Script.Main.Statements) {
		statement.Value.Find(func(t *expr.Term) bool {
			if t.Kind == expr.Invocation {
				r.add(t)
			}
			return false
		})
		if target := statement.Target; target != nil && target.Kind == expr.Name {
			v, isData := statement.Value.Data(r.known)
			if r.bound[target.Text], r.known[target.Text] = true, v; !isData {
				delete(r.known, target.Text)
			}
		}
	}
	return r.calls
}

func (r *stepReader) add(call *expr.Term) {
	path, isLibrarys := r.path(call.Operands[0])
	if !isLibrarys || len(call.Operands) == 1 {
		return
	}
	args, kwargs := value.List{}, value.NewMap()
	for _, arg := range call.Operands[1:] {
		switch v, isData := arg.Data(r.known); {
		case !isData:
			return
		case arg.Kind == expr.Keyword:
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
func (r *stepReader) path(t *expr.Term) (names []string, isLibrarys bool) {
	switch {
	case t.Kind == expr.Member:
		names, isLibrarys = r.path(t.Operands[0])
		return append(names, t.Text), isLibrarys
	case t.Kind != expr.Name || r.bound[t.Text]:
		return nil, false
	case t.Text == "lib":
		return nil, true
	}
	return []string{t.Text}, kinds.LookupHelper(t.Text, r.backend.Driver) == nil
}
