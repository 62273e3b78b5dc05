package spec

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// Steps holds the parsed statements of an invariant of the kind `steps`.
type Steps struct {
	// Parts holds `before`, `steps` and `after`, in the order of kinds.StepsFields. A field that is not given has no
	// statements.
	Parts [3]*syntax.Steps
	// Variables lists the invariant's fields that the statements read as variables.
	Variables []string
	// ForAll is nil unless the invariant is a property.
	ForAll *types.Space
}

// Body returns the statements of all the parts.
func (s *Steps) Body() (body []syntax.Stmt) {
	for _, part := range s.Parts {
		body = append(body, part.Body...)
	}
	return body
}

// Binds reports whether any statement assigns to the named top-level variable.
func (s *Steps) Binds(name string) bool {
	return slices.ContainsFunc(s.Parts[:], func(part *syntax.Steps) bool { return part.Binds[name] != nil })
}

// InputNames returns the names of the `for_all` variables.
func (s *Steps) InputNames() []string {
	if s.ForAll == nil {
		return nil
	}
	return s.ForAll.Names()
}

// IsInput reports whether name is a `for_all` variable.
func (s *Steps) IsInput(name string) bool {
	return s.ForAll != nil && slices.ContainsFunc(s.ForAll.Params, func(param types.Field) bool { return param.Name == name })
}

// IsVariable reports whether a name refers to a variable, as opposed to a helper or something in the library.
func (s *Steps) IsVariable(name *syntax.Expr) bool {
	return name.Scope != nil || s.Binds(name.Text) || slices.Contains(s.Variables, name.Text) || s.IsInput(name.Text)
}
