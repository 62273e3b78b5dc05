// Package expr implements the small languages inside a spec's fields: access paths, `skip_if`, `requires` and
// `python_check`. Package syntax parses them and package eval evaluates them. This package restricts each to its own
// subset of Python.
package expr

import (
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// constantSpellings are YAML's and JavaScript's words for Python's constants.
var constantSpellings = map[string]string{"true": "True", "false": "False", "null": "None",
	"none": "None", "nil": "None", "undefined": "None"}

// unknownName returns an error that suggests the closest known name, or else gives advice.
func unknownName(span source.Span, name string, known []string, advice string) *syntax.Error {
	meant, ok := constantSpellings[name]
	if !ok {
		meant, ok = phrase.Closest(name, known)
	}
	if ok {
		return syntax.Errorf(span, "unknown name `%s`; did you mean `%s`?", name, meant).Replacing(meant)
	}
	return syntax.Errorf(span, "unknown name `%s`; %s", name, advice)
}

// lower translates a condition to a plan expression, in which each function called by name is a helper.
func lower(condition *syntax.Expr) plan.Expr {
	var lowering plan.Lowering
	lowering = func(e *syntax.Expr) (plan.Expr, bool) {
		if e.Kind != syntax.Call {
			return plan.Expr{}, false
		}
		function := e.Operands[0]
		switch {
		case function.Kind == syntax.Name:
			return lowering.Call(plan.Helper(function.Text), e.Operands[1:]), true
		case function.Operands[0].IsName("struct") && function.Text == "unpack":
			return lowering.Call(plan.Helper(function.Text), e.Operands[1:]), true
		}
		return plan.Expr{}, false
	}
	return lowering.Expr(condition)
}

// describe returns the position and the name of a construct, for an error that refuses it.
func describe(n *syntax.Expr) (source.Span, string) {
	switch n.Kind {
	case syntax.Literal:
		return n.Span, value.TypeName(n.Value)
	case syntax.List:
		return n.Span, "a list"
	case syntax.Tuple:
		return n.Span, "a tuple"
	case syntax.Dict:
		return n.Span, "a dict"
	case syntax.Member:
		return n.Mark, "`." + n.Text + "`"
	case syntax.Call:
		return n.Span, "a call"
	case syntax.Keyword:
		return n.Mark, "a keyword argument"
	case syntax.Subscript:
		if n.Operands[1].Kind == syntax.Slice {
			return n.Mark, "a slice"
		}
		return n.Mark, "a subscript"
	case syntax.Slice:
		return n.Mark, "a slice"
	}
	return n.Mark, "`" + n.Text + "`"
}
