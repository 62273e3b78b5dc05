package types

import (
	"errors"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Space is the inputs of a function or a property. The zero Space contains every input.
type Space struct {
	Params []Field
	// Requires is a condition on the parameters, or nil.
	Requires *expr.Requirement
}

// ReadSpace reads parameters, given as a mapping from names to types or as the compiled list. requires may be nil, and
// named is the spec's `types`. A type that cannot be read becomes Any.
func ReadSpace(params, requires value.Value, named *value.Map) (Space, Problems) {
	r := reader{declared: named}
	var s Space
	add := func(name string, declaration value.Value) {
		s.Params = append(s.Params, r.field(name, declaration, path{"params", name}))
	}
	switch params := params.(type) {
	case *value.Map:
		for name, declaration := range params.All() {
			add(name, declaration)
		}
	case value.List:
		for _, declaration := range params {
			if record, isRecord := declaration.(*value.Map); isRecord {
				add(record.Text("name"), record)
			} else {
				add(value.Str(declaration), nil)
			}
		}
	}
	r.checkRecursion()
	r.checkValues()
	if text, isText := requires.(string); isText {
		var problem *syntax.Error
		if s.Requires, problem = expr.ParseRequirement(text, s.Names()); problem != nil {
			r.problems = append(r.problems, Problem{Path: path{"requires"}, Message: problem.Message, InText: problem})
		}
	} else if requires != nil {
		r.report(path{"requires"}, "`requires` is a condition on the parameters, such as `low <= high`, not %s", value.TypeName(requires))
	}
	return s, r.problems
}

// OfFunction reads the space of an entry of `functions` from a spec's document.
func OfFunction(document *value.Map, name string) (Space, Problems) {
	function := document.Map("functions").Map(name)
	return ReadSpace(function.Get("parameters"), function.Get("requires"), document.Map("types"))
}

// Names returns the names of the parameters.
func (s Space) Names() []string {
	names := make([]string, len(s.Params))
	for i, param := range s.Params {
		names[i] = param.Name
	}
	return names
}

// Arities returns the numbers of arguments that a call may have, fewest first. A call may leave out optional parameters
// at the end.
func (s Space) Arities() []int {
	counts := []int{len(s.Params)}
	for count := len(s.Params); count > 0 && s.Params[count-1].Optional; count-- {
		counts = append(counts, count-1)
	}
	slices.Reverse(counts)
	return counts
}

var undeclared = Of(Any)

// Param returns the type of an argument, which is Any past the declared ones.
func (s Space) Param(index int) *Type {
	if index < len(s.Params) {
		return s.Params[index].Type
	}
	return undeclared
}

// WithKeywords returns the space of a call with some positional arguments, followed by the values of some keywords.
func (s Space) WithKeywords(positional int, keywords []string) Space {
	var with Space
	for i := range positional {
		with.Params = append(with.Params, Field{Type: s.Param(i)})
		if i < len(s.Params) {
			with.Params[i].Name = s.Params[i].Name
		}
	}
	for _, name := range keywords {
		with.Params = append(with.Params, Field{Name: name, Type: undeclared})
		i := slices.Index(s.Names(), name)
		if i >= 0 {
			with.Params[len(with.Params)-1].Type = s.Param(i)
		}
	}
	if s.Requires != nil {
		with.Requires = s.Requires.Over(with.Names())
	}
	return with
}

// IsDeclared reports whether the types are complete enough to generate inputs without an example case.
func (s Space) IsDeclared() bool {
	return len(s.Params) > 0 && !slices.ContainsFunc(s.Params, func(p Field) bool {
		t := p.Type.Resolved()
		return t.Kind == Any || t.Items != nil && t.Items.Kind == Any
	})
}

// Contains reports whether each argument has its type and the requirement
// holds. It does not count the arguments, since a call may rely on defaults.
func (s Space) Contains(args []value.Value) bool {
	for i, arg := range args {
		if !s.Param(i).Contains(arg) {
			return false
		}
	}
	return s.Requires == nil || s.Requires.Holds(args)
}

// Problem is a mistake in a declaration.
type Problem struct {
	// Path locates it by keys and indexes, starting with `params`, `requires` or `types`.
	Path []string
	// IsKey is set if the mistake is in the last key of Path, and not in its value.
	IsKey   bool
	Message string
	// Meant is what was likely meant for the name Written, if anything is.
	Written, Meant string
	// InText locates it within an expression.
	InText *syntax.Error
}

// Problems lists the mistakes in some declarations.
type Problems []Problem

// Err returns the problems as one error, or nil.
func (ps Problems) Err() error {
	var errs []error
	for _, p := range ps {
		errs = append(errs, errors.New(path(p.Path).String()+p.Message))
	}
	return errors.Join(errs...)
}
