package checker

import "github.com/zsdl-lang/zsdl/internal/value"

// implementations binds the other libraries of a spec. Their fields have been
// checked against the kinds table.
func (c *checker) implementations(e entry) {
	for _, implementation := range e.members() {
		fields := implementation.members()
		library := c.bindLibrary(fields)
		library.Label = implementation.name
		if functions := fields.given("functions"); functions != nil {
			library.Bindings = bindings(*functions)
		}
		c.spec.Implementations = append(c.spec.Implementations, library)
	}
}

func bindings(functions entry) map[string]*value.Map {
	bound := map[string]*value.Map{}
	for _, function := range functions.members() {
		binding, isRecord := function.value.(*value.Map)
		if !isRecord {
			binding = value.NewMap(value.Entry{Key: "symbol", Value: function.value})
		}
		bound[function.name] = binding
	}
	return bound
}
