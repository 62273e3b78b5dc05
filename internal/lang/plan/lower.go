package plan

import (
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Lowering translates resolved syntax into plan expressions. The function is a hook that sees each expression first.
// When it returns false, the default translation applies, which treats every name as a variable.
type Lowering func(e *syntax.Expr) (Expr, bool)

var operators = map[syntax.Kind]string{
	syntax.List: "list", syntax.Tuple: "tuple", syntax.Dict: "dict", syntax.Set: "set", syntax.Slice: "slice",
	syntax.Conditional: "if", syntax.FString: "join",
}

// Expr lowers one expression. It returns None for nil.
func (special Lowering) Expr(e *syntax.Expr) Expr {
	if e == nil {
		return Expr{}
	}
	if lowered, isSpecial := special(e); isSpecial {
		return lowered
	}
	switch e.Kind {
	case syntax.Literal:
		return Const(e.Value)
	case syntax.Name:
		if e.Scope != nil && e.Scope.IsClass {
			return Expr{Op: OpField, Detail: e.Text}
		}
		return Var(e.Text)
	case syntax.Regex:
		return Helper("regex").Call(Consts(e.Value.(value.Tuple)...)...)
	case syntax.Call, syntax.New:
		call := special.Call(special.Expr(e.Operands[0]), e.Operands[1:])
		if e.Kind == syntax.New {
			call.Op = OpNew
		}
		return call
	case syntax.Lambda:
		f := special.Function(e.Scope, e.Params)
		f.IsAsync, f.Body = e.IsAsync, []Step{{Mode: Return, ID: -1, Exprs: special.Each(e.Operands)}}
		return Expr{Op: OpFunction, Detail: f}
	case syntax.Comprehension:
		f := special.Function(e.Scope, nil)
		f.Name, f.IsAsync = e.Text, e.Scope.Awaits
		item, clauses := e.Clauses()
		return Expr{OpComprehension, f, append(special.Each(clauses), special.Each(item)...)}
	}
	return operation(e, special.Each(e.Operands))
}

func operation(e *syntax.Expr, operands []Expr) Expr {
	switch e.Kind {
	case syntax.Member:
		return operands[0].Get(e.Text)
	case syntax.Subscript:
		return Expr{Op: OpIndex, Operands: operands}
	case syntax.Spread:
		return Expr{Op: OpSpread, Operands: operands}
	case syntax.Await:
		return Expr{Op: OpAwait, Operands: operands}
	case syntax.Yield:
		return Expr{OpYield, e.Text != "yield", operands}
	case syntax.Comparison:
		return Expr{OpCompare, value.Texts(e.Operators), operands}
	case syntax.ForClause:
		return Expr{OpFor, e.IsAsync, []Expr{operands[1], operands[0]}}
	case syntax.IfClause:
		return Expr{Op: OpIf, Operands: operands}
	case syntax.Field:
		return Operate("format", operands[0], Const(e.Text), operands[1])
	case syntax.Binary, syntax.Logic:
		return Operate(e.Text, operands...)
	case syntax.Unary:
		if e.Text == "not" {
			return Operate(e.Text, operands...)
		}
		return Operate("unary "+e.Text, operands...)
	}
	return Operate(operators[e.Kind], operands...)
}

// Each lowers several expressions.
func (special Lowering) Each(exprs []*syntax.Expr) []Expr {
	lowered := make([]Expr, len(exprs))
	for i, e := range exprs {
		lowered[i] = special.Expr(e)
	}
	return lowered
}

// Call lowers a call, and moves its keyword arguments to the end.
func (special Lowering) Call(function Expr, args []*syntax.Expr) Expr {
	call := Expr{Op: OpCall, Operands: append(make([]Expr, 0, 1+len(args)), function)}
	for _, arg := range args {
		if !arg.IsKeyword() {
			call.Operands = append(call.Operands, special.Expr(arg))
		}
	}
	var keywords value.List
	for _, arg := range args {
		if arg.IsKeyword() {
			keywords, call.Operands = append(keywords, arg.Text), append(call.Operands, special.Expr(arg.Operands[0]))
		}
	}
	if keywords != nil {
		call.Detail = keywords
	}
	return call
}

// Function lowers the variables and parameters of a function. The caller adds the body and the annotations.
func (special Lowering) Function(scope *syntax.Scope, params []*syntax.Param) *Function {
	f := &Function{Globals: scope.Globals, Nonlocals: scope.Nonlocals, IsGenerator: scope.IsGenerator}
	for _, local := range scope.Locals {
		f.Locals = append(f.Locals, local.Text)
	}
	for _, p := range params {
		param := Param{Mark: p.Mark, Default: special.Expr(p.Default)}
		if p.Name != nil {
			param.Name = p.Name.Text
		}
		f.Params = append(f.Params, param)
	}
	return f
}
