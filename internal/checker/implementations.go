package checker

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// implementations binds the other libraries of a spec. Their fields have been
// checked against the kinds table.
func (c *checker) implementations(e entry) {
	for _, implementation := range e.members() {
		library := c.bindLibrary(implementation.members())
		library.Label = implementation.name
		if library.Label == "" || library.Label == "all" {
			c.reportf(codes.BadBinding, implementation.keyPlace(),
				"an implementation cannot be named %q, since `--impl` could not choose it", library.Label)
		}
		library.Standard = implementation.members().text("standard")
		c.spec.Implementations = append(c.spec.Implementations, library)
	}
}

// bindings gives each library its bindings, once `functions` is in the Document.
func (c *checker) bindings(top entries, implementations *entry) {
	var declared []string
	if functions := top.given("functions"); functions != nil {
		for _, function := range functions.members() {
			declared = append(declared, function.name)
			if binding := function.members().given(kinds.OracleBinding.Name); binding != nil {
				c.field(&kinds.OracleBinding, *binding)
				c.bind(&c.spec.Library, function.name, *binding)
			}
		}
	}
	if implementations == nil {
		return
	}
	for i, implementation := range implementations.members() {
		functions := implementation.members().given("functions")
		if functions == nil {
			continue
		}
		for _, binding := range functions.members() {
			near, ok := c.closest(binding.name, declared)
			if ok && !slices.Contains(declared, binding.name) {
				d := diagnostic(codes.UnknownField, binding.keyPlace(), "`functions` does not declare `%s`", binding.name)
				c.reportUndeclared(d, binding.name, []string{near}, "")
			}
			c.bind(&c.spec.Implementations[i], binding.name, binding)
		}
	}
}

func (c *checker) bind(library *spec.Library, function string, e entry) {
	if library.Bindings == nil {
		library.Bindings = map[string]spec.Binding{}
	}
	library.Bindings[function] = spec.ReadBinding(value.PlainOf(e.value))

	fields, parameters := e.members(), len(c.spec.Parameters(function))
	for _, field := range fields {
		only := kinds.BackendOfBindingField(field.name)
		if only != nil && library.Backend != nil && library.Backend != only {
			c.reportf(codes.BadBinding, field.keyPlace(), "`%s` is for a `%s` backend, and this one is `%s`",
				field.name, only.Name, library.Backend.Name)
		}
	}
	if via := fields.given("via"); via != nil {
		c.via(*via, fields)
	}
	c.argumentIndex(fields.given("stdin"), function, parameters)
	for _, name := range []string{"kwargs", "setup", "env"} {
		if template := fields.given(name); template != nil {
			for _, inner := range slices.Concat(template.items(), template.members()) {
				c.argumentTemplate(inner, function, parameters)
			}
		}
	}
	args, passed := fields.given("args"), parameters
	if args != nil {
		passed = len(args.items())
		c.argumentTemplate(*args, function, parameters)
	}
	types := fields.given("arg_types")
	if types != nil && (args != nil || parameters > 0) && len(types.items()) != passed {
		c.reportf(codes.ArgumentCount, types.place(), "`%s` is passed %s, but `arg_types` has %s", function,
			phrase.Count(passed, "argument"), phrase.Count(len(types.items()), "type"))
	}
}

func (c *checker) via(e entry, binding entries) {
	if _, err := spec.ParseVia(e.text()); err != nil {
		c.reportf(codes.BadBinding, e.place(), "`via` cannot be read: %v", err)
	}
	if symbol := binding.given("symbol"); symbol != nil {
		c.reportf(codes.BadBinding, symbol.keyPlace(), "`via` is called in place of `symbol`; keep one of them")
	}
}

func (c *checker) argumentTemplate(e entry, function string, parameters int) {
	members := e.members()
	if spec.AsCaseArgument(e.value) != nil {
		c.argumentIndex(members.find("arg"), function, parameters)
		return
	}
	for _, inner := range slices.Concat(e.items(), members) {
		c.argumentTemplate(inner, function, parameters)
	}
}

// argumentIndex checks that e is a valid index into a case's arguments. If the function declares no parameters, any
// index is allowed.
func (c *checker) argumentIndex(e *entry, function string, parameters int) {
	if e == nil {
		return
	}
	index, isInteger := e.value.(int64)
	switch {
	case !isInteger && e.name == "arg" || index < 0:
		c.reportf(codes.BadBinding, e.place(), "`%s` must be the number of an argument, counted from 0", e.name)
	case parameters > 0 && index >= int64(parameters):
		c.reportf(codes.BadBinding, e.place(), "there is no argument %d: `%s` has %s, counted from 0",
			index, function, phrase.Count(parameters, "parameter"))
	}
}
