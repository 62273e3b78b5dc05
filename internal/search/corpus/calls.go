package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outcome"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var (
	// callKinds make one call, or one chain of calls, and need no files.
	callKinds = []string{"python_call_eq", "python_call_raises", "node_module_call_eq", "node_constructor_call_eq",
		"node_factory_call_eq", "node_chain_eq", "node_property_eq"}
	// routeFields say what those call, and the fields that end in "args" with what.
	routeFields = append([]string{"entry", "function", "class", "factory", "then_call", "property", "chain", "await"}, kinds.Hops...)
)

// addCalls seeds the functions with the spec's ordinary calls, and adds those
// that only such calls name. It also counts the invariants that it cannot use.
func addCalls(s *spec.Spec, functions []*function) ([]*function, int) {
	byShape := map[string]*function{}
	for _, f := range functions {
		if f.keywords == nil {
			byShape[f.name] = f
		} else {
			byShape[shapeOf(f.cases[0])] = f
		}
	}
	calls, unused := ordinaryCalls(s)
	for _, inv := range calls {
		c := chainOf(inv)
		made, args, shape := &function{name: c.name(), chain: c}, c.args(), c.shape()
		if c.isPlain() {
			made.chain, args, shape = nil, inputOf(inv), shapeOf(inv)
			made.takeKeywords(inv)
		}
		if byShape[shape] == nil {
			byShape[shape], functions = made, append(functions, made)
		}
		f := byShape[shape]
		if f.calls == nil && f.cases == nil {
			f.tolerance = inv.Number("tolerance")
		}
		f.calls, f.tolerance = append(f.calls, args), min(f.tolerance, inv.Number("tolerance"))
	}
	return functions, unused
}

func ordinaryCalls(s *spec.Spec) (calls []*spec.Invariant, unused int) {
	for _, inv := range s.Invariants {
		before := len(calls)
		switch {
		case inv.Placeholder || inv.KindName == outcome.KindName:
			continue
		case inv.Script != nil && len(inv.Problems) == 0:
			calls = append(calls, callsInSteps(s.Library.Backend, inv)...)
		case slices.Contains(callKinds, inv.KindName) && !inv.Given("module"):
			calls = append(calls, inv)
		}
		if len(calls) == before {
			unused++
		}
	}
	return calls, unused
}

// chain is an invariant whose arguments, wherever it has them, can be replaced.
type chain struct{ spec.Invariant }

func chainOf(inv *spec.Invariant) *chain {
	c := &chain{*inv}
	// `__eq__` only stands for a comparison, and the result itself tells more.
	isComparison := inv.Text("method") == "__eq__" && !slices.ContainsFunc(kinds.Hops[1:], inv.Given)
	c.Fields = slices.DeleteFunc(slices.Clone(inv.Fields), func(f spec.Field) bool {
		return f.Plain.JSON == nil || isComparison && strings.HasPrefix(f.Name, "method") ||
			!slices.Contains(routeFields, strings.TrimSuffix(f.Name, "_tap")) && !strings.HasSuffix(f.Name, "args")
	})
	return c
}

func (c *chain) name() string {
	parts := append([]string{cmp.Or(c.Text("function"), c.Text("class"), c.Text("factory"))}, c.Steps("chain", "method")...)
	for _, field := range append(slices.Clip(kinds.Hops), "property") {
		parts = append(parts, c.Text(field))
	}
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "."), "default")
}

// isPlain reports whether an `outcome` case could make the same call. With no arguments, Python's kinds may only read a value.
func (c *chain) isPlain() bool {
	return c.Text("function") != "" && len(c.args()) > 0 && !slices.ContainsFunc(c.Fields, func(f spec.Field) bool {
		return !slices.Contains([]string{"function", "args", "kwargs", "await"}, f.Name)
	})
}

// mapArgs returns the invariant with each argument converted, in the order written.
func (c *chain) mapArgs(convert func(value.Value) value.Value) *spec.Invariant {
	inv := c.Invariant
	inv.Fields = slices.Clone(c.Fields)
	for i, f := range inv.Fields {
		switch {
		case strings.HasSuffix(f.Name, "args"):
			inv.Fields[i].Plain = value.Encode(value.MapChildren(c.Get(f.Name), convert))
		case f.Name == "chain":
			inv.Fields[i].Plain = value.Encode(value.MapChildren(c.Get(f.Name), func(step value.Value) value.Value {
				return value.MapChildren(step, func(part value.Value) value.Value { return value.MapChildren(part, convert) })
			}))
		}
	}
	return &inv
}

func (c *chain) args() generate.Args {
	args := generate.Args{}
	c.mapArgs(func(v value.Value) value.Value { args = append(args, v); return v })
	return args
}

// shape is the same for chains that differ in their arguments alone.
func (c *chain) shape() string {
	fields := value.MapOf("kind", strings.Replace(c.KindName, "_raises", "_eq", 1))
	for _, f := range c.mapArgs(func(value.Value) value.Value { return nil }).Fields {
		fields.Set(f.Name, f.Plain.JSON)
	}
	return value.JSON(fields)
}

func (c *chain) withEach(batch []generate.Args) []*spec.Invariant {
	invariants := make([]*spec.Invariant, len(batch))
	for i, args := range batch {
		invariants[i] = c.mapArgs(func(value.Value) (v value.Value) { v, args = args[0], args[1:]; return v })
	}
	return invariants
}
