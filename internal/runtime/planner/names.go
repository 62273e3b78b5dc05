package planner

import (
	"cmp"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// special is the plan.Lowering of steps: it gives their names and their literals a meaning on this backend.
func (s *script) special(e *syntax.Expr) (plan.Expr, bool) {
	switch e.Kind {
	case syntax.Name:
		if !s.steps.IsVariable(e) {
			return s.name(e, false), true
		}
	case syntax.Literal:
		return s.literal(e), true
	case syntax.List, syntax.Tuple, syntax.Dict, syntax.Unary:
		return s.data(e)
	case syntax.Member:
		owner := e.Operands[0]
		if owner.IsName("lib") && !s.steps.IsVariable(owner) {
			return s.libraryName(e.Text), true
		}
	case syntax.Call, syntax.New:
		return s.call(e), true
	case syntax.Lambda:
		if e.IsAsync && s.driver == kinds.Python {
			s.Refuse("Python has no async arrow; write `async def`")
		}
	}
	return plan.Expr{}, false
}

func (s *script) call(e *syntax.Expr) plan.Expr {
	var function plan.Expr
	callee := e.Operands[0]
	if callee.Kind == syntax.Name && !s.steps.IsVariable(callee) {
		function = s.name(callee, true)
	} else {
		function = s.lower.Expr(callee)
	}
	call := s.lower.Call(function, e.Operands[1:])
	if e.Kind == syntax.New && s.driver == kinds.Node {
		call.Op = plan.OpNew
	} else if e.IsAssertCall() {
		call.Op = plan.OpCheck
	}
	return call
}

// data turns a literal made only of plain data into a single constant, so that steps which differ only in their data
// share the same code.
func (s *script) data(e *syntax.Expr) (plan.Expr, bool) {
	v, isData := e.Data(nil)
	if !isData || e.Find(func(part *syntax.Expr) bool { return part.Text == "undefined" || part.IsBigInt() }) != nil {
		return plan.Expr{}, false
	}
	return plan.Const(s.recordNumbers(v)), true
}

func (s *script) literal(e *syntax.Expr) plan.Expr {
	isPythons := e.IsImaginary() || e.Text == "..."
	switch {
	case isPythons && s.driver != kinds.Python:
		s.Refuse("%s has no `%s`", s.Target.Library, e.Text)
	case e.IsImaginary():
		return plan.Helper("complex").Call(plan.Consts(0.0, e.Value)...)
	case isPythons:
		return plan.Helper("Ellipsis")
	case s.driver == kinds.Node && e.Text == "undefined":
		return plan.Helper("undefined")
	case s.driver == kinds.Node && e.IsBigInt():
		return plan.Const(BigInt(e.Value))
	}
	return plan.Const(s.recordNumbers(e.Value))
}

// recordNumbers records the integers in v if the steps run on a command. The judge accepts a crash-like exit status only if the
// steps mention that number.
func (s *script) recordNumbers(v value.Value) value.Value {
	if s.driver != kinds.Command {
		return v
	}
	if number, isNumber := v.(int64); isNumber {
		s.Numbers = append(s.Numbers, number)
	}
	return value.MapChildren(v, s.recordNumbers)
}

// name resolves a name that is not a variable. It tries, in order: a helper, the library, a constant of the spec, and a
// helper that gives way to the library. Python's and JavaScript's own names are used only where syntax.Expr.IsHost
// allows, because otherwise a port could pass by using a built-in in place of a function that it lacks.
func (s *script) name(e *syntax.Expr, isCalled bool) plan.Expr {
	name := e.Text
	helper := kinds.LookupHelper(name, s.Target.Spec.Library.Backend.Driver)
	_, isBound := s.Target.Library.Bindings[name]
	isBound = isBound && !s.isVia
	var others []plan.Expr
	constant, isConstant := s.Target.Spec.Constant(name)
	switch {
	case e.IsHost && name == "super":
		return plan.Helper(name)
	case e.IsHost && !isBound && (helper == nil || helper.Signature != ""):
		return plan.Expr{Op: plan.OpHost, Detail: name}
	case name == "list" && !isCalled && s.driver == kinds.Python:
		return plan.Helper("list_class") // As in isinstance(x, list) and defaultdict(list).
	case helper != nil && !helper.GivesWay:
		return s.helper(helper)
	case isConstant && !isCalled:
		v, _ := value.PlainOf(constant).Decode()
		others = plan.Consts(s.recordNumbers(v))
	case helper != nil && helper.On&s.driver != 0:
		others = []plan.Expr{plan.Helper(name)}
	}
	found := s.libraryName(name)
	switch {
	case others == nil || isBound:
		return found
	case s.driver == kinds.Command:
		return others[0]
	case s.driver == kinds.C:
		return plan.Operate("if", found, plan.Helper("exported").Call(plan.Const(name)), others[0])
	}
	found.Operands = others
	return found
}

func (s *script) helper(helper *kinds.Helper) plan.Expr {
	switch {
	case helper.Name == "lib":
		return plan.Library
	case helper.On&s.driver == 0:
		s.Refuse("%s has no `%s`", s.Target.Library, helper.Name)
	case helper.Name == "struct":
		declared := value.NewMap()
		for name := range s.Target.Spec.Document.Map("types").All() {
			resolved, err := spec.CTypeOf(s.Target.Spec, name)
			if err == nil {
				declared.Set(name, resolved)
			}
		}
		return plan.Helper("structs").Call(plan.Const(declared))
	}
	return plan.Helper(helper.Name)
}

func (s *script) libraryName(name string) plan.Expr {
	binding := s.Target.Library.Bindings[name]
	symbol := cmp.Or(binding.Symbol, name)
	if s.isVia {
		symbol = name
	} else if binding.Via != nil {
		return s.via(binding.Via)
	}
	if s.driver == kinds.C {
		return s.symbol(symbol, s.prototype(name, binding.Prototype))
	}
	path := strings.Split(symbol, ".")
	return plan.Expr{Op: plan.OpName, Detail: path[0]}.Get(path[1:]...)
}

// via lowers the lambda of a binding, in a scope that hides the variables of the calling steps.
func (b builder) via(lambda *syntax.Expr) plan.Expr {
	none := &syntax.Steps{}
	s := b.newScript(b.Check, b.inv, &spec.Steps{Parts: [3]*syntax.Steps{none, none, none}})
	s.isVia = true
	return s.lower.Expr(lambda)
}
