package model

import (
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/codes"
)

// In Python data[i] is an integer. Here it is bytes, which equal no integer and
// no string, so a marker behind such a test is unreachable by mistake.

// Mismatch returns the advice for an equality between two types, as `type` names
// them, or "" if it is not one of those slips.
func Mismatch(x, y string) string {
	if y == "bytes" {
		x, y = y, x
	}
	switch {
	case x == "bytes" && y == "int":
		return "bytes never equal an integer, and an index of bytes gives bytes; write `ord(data[i])`"
	case x == "bytes" && y == "string":
		return "bytes never equal a string; write b\"…\""
	}
	return ""
}

// MismatchAt returns the warning for such a comparison that a run made.
func (m *Model) MismatchAt(line int, advice string) source.Diagnostic {
	file, line := m.Locate(line)
	span := file.Line(line)
	span.Start = span.End - len(strings.TrimLeft(file.Slice(span), " \t"))
	return source.Diagnostic{File: file, Span: span, Severity: source.Warning, Code: codes.NeverEqual.Name, Message: advice}
}

func (c *subsetChecker) checkComparison(node *syntax.BinaryExpr) {
	others := []syntax.Expr{node.Y}
	if node.Op == syntax.IN || node.Op == syntax.NOT_IN {
		others = itemsOf(node.Y)
	} else if node.Op != syntax.EQL && node.Op != syntax.NEQ {
		return
	}
	var advice string
	if !slices.ContainsFunc(others, func(other syntax.Expr) bool {
		advice = Mismatch(c.typeOf(node.X, 0), c.typeOf(other, 0))
		return advice == ""
	}) && advice != "" {
		c.found = append(c.found, c.warning(codes.NeverEqual, node, advice))
	}
}

func itemsOf(expr syntax.Expr) []syntax.Expr {
	switch expr := expr.(type) {
	case *syntax.ParenExpr:
		return itemsOf(expr.X)
	case *syntax.TupleExpr:
		return expr.List
	case *syntax.ListExpr:
		return expr.List
	}
	return nil
}

// typeOf returns the type of an expression where the source makes it plain, or "".
func (c *subsetChecker) typeOf(expr syntax.Expr, depth int) string {
	const deepest = 8
	var of syntax.Expr
	switch expr := expr.(type) {
	case *syntax.Literal:
		return map[syntax.Token]string{syntax.INT: "int", syntax.STRING: "string", syntax.BYTES: "bytes"}[expr.Token]
	case *syntax.CallExpr:
		_, callee := namedCall(expr)
		if callee != nil && scopeOf(callee) == resolve.Universal {
			return map[string]string{"bytes": "bytes", "str": "string", "chr": "string", "int": "int", "ord": "int", "len": "int"}[callee.Name]
		}
	case *syntax.Ident:
		sources := c.flow.sources[variable(expr)]
		if len(sources) == 1 && c.bindings[bindingOf(expr)] == 1 {
			of = sources[0]
		}
	case *syntax.ParenExpr:
		of = expr.X
	case *syntax.IndexExpr:
		of = expr.X
	case *syntax.SliceExpr:
		of = expr.X
	}
	if of == nil || depth == deepest {
		return ""
	}
	return c.typeOf(of, depth+1)
}
