package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/generate"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

var (
	// callKinds make one call, or one chain of calls, and need no files.
	callKinds = []string{"python_call_eq", "python_call_raises", "node_module_call_eq", "node_constructor_call_eq",
		"node_factory_call_eq", "node_chain_eq", "node_property_eq"}
	// routeFields say what those call, and the fields that end in "args" with what.
	routeFields = []string{"entry", "function", "class", "factory", "method", "method_chain", "then_call", "property", "chain", "await"}
)

// addCalls seeds the functions with the spec's ordinary calls, and adds those
// that only such calls name. It also counts the invariants that it cannot use.
func addCalls(s *spec.Spec, functions []*function) (_ []*function, unused int) {
	byShape := map[string]*function{}
	for _, f := range functions {
		if f.keywords == nil {
			byShape[f.name] = f
		}
	}
	for _, inv := range s.Invariants {
		if !slices.Contains(callKinds, inv.KindName) || inv.Given("module") {
			unused++
			continue
		}
		c := chainOf(inv)
		args, shape, isPlain := c.args(), c.name(), c.isPlain()
		if !isPlain {
			shape = c.shape()
		}
		f := byShape[shape]
		if f == nil {
			f = &function{name: c.name()}
			if byShape[shape], functions = f, append(functions, f); !isPlain {
				f.chain = c
			}
		}
		f.calls, f.tolerance = append(f.calls, args), max(f.tolerance, inv.Number("tolerance"))
	}
	return functions, unused - len(Cases(s))
}

// chain is an invariant whose arguments, wherever it has them, can be replaced.
type chain struct{ spec.Invariant }

func chainOf(inv *spec.Invariant) *chain {
	c := &chain{*inv}
	// `__eq__` only stands for a comparison, and the result itself tells more.
	isComparison := inv.Text("method") == "__eq__" && !inv.Given("method_chain")
	c.Fields = slices.DeleteFunc(slices.Clone(inv.Fields), func(f spec.Field) bool {
		return f.Plain.JSON == nil || isComparison && strings.HasPrefix(f.Name, "method") ||
			!slices.Contains(routeFields, f.Name) && !strings.HasSuffix(f.Name, "args")
	})
	return c
}

func (c *chain) name() string {
	parts := slices.Concat([]string{cmp.Or(c.Text("function"), c.Text("class"), c.Text("factory"))},
		c.Steps("chain", "method"), []string{c.Text("method"), c.Text("method_chain"), c.Text("property")})
	return cmp.Or(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "."), "default")
}

// isPlain reports whether an `outcome` case could make the same call. With no arguments, Python's kinds may only read a value.
func (c *chain) isPlain() bool {
	return c.Text("function") != "" && len(c.List("args")) > 0 && !slices.ContainsFunc(c.Fields, func(f spec.Field) bool {
		return f.Name != "function" && f.Name != "args" && f.Name != "await"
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
