package engine

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

// operator is how steps write a special method of Python's.
type operator struct {
	// params are as a signature has them.
	params []string
	build  func(receiver *syntax.Expr, args []*syntax.Expr) *syntax.Expr
}

var operators = makeOperators()

func makeOperators() map[string]operator {
	type expr = *syntax.Expr
	all, other, key := map[string]operator{}, []string{"other", "/"}, []string{"key", "/"}
	add := func(special string, params []string, build func(expr, []expr) expr) {
		all["__"+special+"__"] = operator{append([]string{}, params...), build}
	}
	comparison := func(sign string, left, right expr) expr {
		return &syntax.Expr{Kind: syntax.Comparison, Operators: []string{sign}, Operands: []expr{left, right}}
	}
	const signs = "add + sub - mul * truediv / floordiv // mod % pow ** and & or | xor ^ lshift << rshift >>"
	for pair := range slices.Chunk(strings.Fields(signs), 2) {
		add(pair[0], other, func(it expr, args []expr) expr { return node(syntax.Binary, pair[1], it, args[0]) })
		add("r"+pair[0], other, func(it expr, args []expr) expr { return node(syntax.Binary, pair[1], args[0], it) })
	}
	for pair := range slices.Chunk(strings.Fields("eq == lt < le <= gt > ge >="), 2) {
		add(pair[0], other, func(it expr, args []expr) expr { return comparison(pair[1], it, args[0]) })
	}
	for pair := range slices.Chunk(strings.Fields("neg - pos + invert ~"), 2) {
		add(pair[0], nil, func(it expr, _ []expr) expr { return node(syntax.Unary, pair[1], it) })
	}
	through := func(special string, function expr, params ...string) {
		add(special, params, func(it expr, args []expr) expr { return call(function, append([]expr{it}, args...)...) })
	}
	for _, helper := range []string{"len", "str", "repr"} {
		through(helper, name(helper))
	}
	for _, builtin := range []string{"abs", "bool", "int", "float", "next", "reversed", "hash"} {
		through(builtin, member(name("builtins"), builtin))
	}
	for _, rounding := range []string{"floor", "ceil", "trunc"} {
		through(rounding, member(moduleName("math"), rounding))
	}
	through("iter", name("list"))
	through("round", member(name("builtins"), "round"), "ndigits: int = 0", "/")
	through("format", member(name("builtins"), "format"), "format: str", "/")
	through("divmod", member(name("builtins"), "divmod"), other...)
	through("copy", member(moduleName("copy"), "copy"))
	add("rdivmod", other, func(it expr, args []expr) expr { return call(member(name("builtins"), "divmod"), args[0], it) })
	add("contains", key, func(it expr, args []expr) expr { return comparison("in", args[0], it) })
	add("getitem", key, func(it expr, args []expr) expr { return node(syntax.Subscript, "", it, args[0]) })
	add("setitem", []string{"key", "value", "/"}, func(it expr, args []expr) expr { return call(member(it, "__setitem__"), args...) })
	add("delitem", key, func(it expr, args []expr) expr { return call(member(it, "__delitem__"), args...) })
	add("call", []string{"*args"}, func(it expr, args []expr) expr { return call(it, args...) })
	return all
}

// isUsable leaves out the names that steps cannot write, and the operators whose answers no port need share.
func isUsable(n outline.Name, all []outline.Name) bool {
	if n.Kind != outline.Operator {
		return n.Member == "" || syntax.IsName("x"+n.Member) && !strings.ContainsAny(n.Member[:1], "0123456789")
	}
	_, isKnown := operators[n.Member]
	isNumber := func(other outline.Name) bool { return other.Class == n.Class && other.Member == "__float__" }
	return isKnown && (n.Member != "__hash__" || slices.ContainsFunc(all, isNumber))
}

// isReflected reports whether a special method is the twin of another for the right side, as `__radd__` is of `__add__`.
func isReflected(special string) bool {
	rest, hasPrefix := strings.CutPrefix(special, "__r")
	return hasPrefix && operators["__"+rest].build != nil
}
