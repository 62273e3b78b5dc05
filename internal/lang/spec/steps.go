package spec

import (
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
)

// Steps is what an invariant of that kind runs.
type Steps struct {
	// Parts has the steps of each of kinds.StepsFields. One that is not given has no statements.
	Parts [3]*syntax.Steps
	// Variables are the fields that they read.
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

// Binds reports whether a statement binds a variable of the top level.
func (s *Steps) Binds(name string) bool {
	return slices.ContainsFunc(s.Parts[:], func(part *syntax.Steps) bool { return part.Binds[name] != nil })
}

// InputNames returns those of `for_all`.
func (s *Steps) InputNames() []string {
	if s.ForAll == nil {
		return nil
	}
	return s.ForAll.Names()
}

// IsInput reports whether a name is one of `for_all`.
func (s *Steps) IsInput(name string) bool {
	return s.ForAll != nil && slices.ContainsFunc(s.ForAll.Params, func(param types.Field) bool { return param.Name == name })
}

// IsVariable reports whether a name is a variable, and so neither a helper nor the library's.
func (s *Steps) IsVariable(name *syntax.Expr) bool {
	return name.Scope != nil || s.Binds(name.Text) || slices.Contains(s.Variables, name.Text) || s.IsInput(name.Text)
}
