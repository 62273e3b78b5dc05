package rewrite

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// These are the dunder methods for which steps have an operator or a helper. A comparison also lists its negation, if that
// is always equivalent.
var (
	comparisons = map[string][2]string{
		"__eq__": {"==", "!="}, "__ne__": {"!=", "=="}, "__contains__": {"in", "not in"},
		"__lt__": {"<"}, "__le__": {"<="}, "__gt__": {">"}, "__ge__": {">="},
	}
	arithmetic = map[string]string{"__add__": "+", "__sub__": "-", "__mul__": "*", "__truediv__": "/", "__floordiv__": "//", "__mod__": "%"}
	helpers    = map[string]string{"__len__": "len", "__str__": "str", "__repr__": "repr"}
	// plainDunders are attributes that cannot be called.
	plainDunders = []string{"__name__", "__qualname__", "__module__", "__doc__", "__version__", "__all__", "__file__", "__dict__", "__mro__"}
)

// KindOf returns the outline kind of the value at a route, such as outline.Function, or "" if that is unknown.
type KindOf func(outline.Route) string

// Assertion returns the step that is equivalent to a Python call of a dunder method. It returns "" for any other invariant,
// and when it is unclear whether a name is called.
func Assertion(inv *spec.Invariant, kindOf KindOf) string {
	if inv.KindName != "python_call_eq" || len(inv.Problems) > 0 {
		return ""
	}
	path, expected := wholePath(inv, kindOf), inv.Get("expected")
	if path == nil {
		return ""
	}
	code, isTrick := path[0].Name, false
	if kinds.LookupHelper(code, kinds.Python) != nil || !syntax.IsName(code) {
		code = "lib." + code
	}
	for i := 1; i < len(path); i++ {
		name, arguments := path[i].Name, []value.Value(nil)
		isCalled := i+1 < len(path) && path[i+1].Kind == expr.Call && path[i+1].Kwargs.Len() == 0
		if isCalled {
			arguments = path[i+1].Args
		}
		holds, isBool := expected.(bool)
		switch {
		case comparisons[name][0] != "" && len(arguments) == 1 && i+2 == len(path) && isBool:
			return "assert " + compared(code, name, python(arguments[0]), holds)
		case arithmetic[name] != "" && len(arguments) == 1:
			code = "(" + code + " " + arithmetic[name] + " " + python(arguments[0]) + ")"
		case name == "__getitem__" && len(arguments) == 1:
			code += "[" + python(arguments[0]) + "]"
		case helpers[name] != "" && isCalled && len(arguments) == 0:
			code = helpers[name] + "(" + code + ")"
		case name == "__class__" && i+1 < len(path) && path[i+1].Name == "__name__":
			code = "type(" + code + ")"
		default:
			code += strings.TrimPrefix(expr.Path{{Name: "_"}, path[i]}.String(), "_")
			continue
		}
		isTrick = true
		i++
	}
	if !isTrick {
		return ""
	}
	return "assert " + code + " == " + python(expected)
}

func compared(left, dunder, right string, holds bool) string {
	if dunder == "__contains__" {
		left, right = right, left
	}
	operators := comparisons[dunder]
	switch {
	case holds:
		return left + " " + operators[0] + " " + right
	case operators[1] != "":
		return left + " " + operators[1] + " " + right
	default:
		return "not (" + left + " " + operators[0] + " " + right + ")"
	}
}

func python(v value.Value) string {
	call := expr.Path{{Kind: expr.Call, Args: []value.Value{v}}}.String()
	return call[1 : len(call)-1]
}

// wholePath joins an invariant's `function` and `method` fields into one path, with a call wherever the invariant makes one.
// It returns nil if it cannot.
func wholePath(inv *spec.Invariant, kindOf KindOf) (path expr.Path) {
	written := explicitCalls(inv)
	for _, field := range inv.Kind.Fields {
		if field.Type.Form != kinds.AccessPath || inv.Text(field.Name) == "" {
			continue
		}
		hop, problem := expr.ParsePath(inv.Text(field.Name))
		call := expr.Step{Kind: expr.Call, Args: inv.List(field.Name + "_args")}
		if path == nil {
			call.Args, call.Kwargs = inv.List("args"), inv.Map("kwargs")
		}
		path = append(path, hop...)
		if problem != nil || inv.Bool(field.Name+"_tap") {
			return nil
		}
		name := path[len(path)-1].Name
		isConstant := name != "" && name == strings.ToUpper(name)
		kind := kindOf(routeOf(path))
		switch {
		case len(call.Args) > 0, call.Kwargs.Len() > 0, helpers[name] != "":
			path = append(path, call)
		case slices.Contains(plainDunders, name), name == "__class__", kind == outline.Value, kind == outline.Property, kind == "" && isConstant:
		case kind != "", len(path) < len(written) && written[len(path)].Kind == expr.Call:
			path = append(path, call)
		default:
			return nil
		}
	}
	return path
}

// explicitCalls returns the path as a `call:` has it, or nil.
func explicitCalls(inv *spec.Invariant) expr.Path {
	function, args := inv.Field("function"), inv.Field("args")
	if args == nil || function.Node != args.Node || function.Node.Kind != grammar.ScalarNode {
		return nil
	}
	path, _ := expr.ParsePath(function.Node.Text)
	return path
}

func routeOf(path expr.Path) (route outline.Route) {
	for _, step := range path {
		route = append(route, map[expr.StepKind]string{expr.Attribute: step.Name, expr.Call: outline.Result, expr.Index: "[]"}[step.Kind])
	}
	return route
}
