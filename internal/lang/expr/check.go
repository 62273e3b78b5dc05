package expr

import (
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/eval"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// The names that a python_check can use.
const (
	dataName  = "data"
	adlerName = "adler32_of_input"
)

const checkHas = "a python_check has `data`, `adler32_of_input`, literals, operators, subscripts, `len(…)` and `struct.unpack(…)`"

// Check is a python_check: a condition on a slice of bytes.
type Check struct{ root *syntax.Expr }

// ParseCheck reads a python_check.
func ParseCheck(text string) (*Check, *syntax.Error) {
	root, err := syntax.ParseCondition(text)
	if err == nil {
		err = admitCheck(root)
	}
	if err != nil {
		return nil, err
	}
	return &Check{root}, nil
}

func admitCheck(n *syntax.Expr) *syntax.Error {
	operands := n.Operands
	switch n.Kind {
	case syntax.Name:
		if n.Text != dataName && n.Text != adlerName {
			return unknownName(n.Span, n.Text, []string{dataName, adlerName}, checkHas)
		}
	case syntax.Dict, syntax.Member, syntax.Keyword:
		span, what := describe(n)
		return syntax.Errorf(span, "%s cannot be used here; %s", what, checkHas)
	case syntax.Call:
		if err := admitCheckCall(n); err != nil {
			return err
		}
		operands = operands[1:]
	}
	for _, operand := range operands {
		if err := admitCheck(operand); err != nil {
			return err
		}
	}
	return nil
}

func admitCheckCall(n *syntax.Expr) *syntax.Error {
	function, args := n.Operands[0], n.Operands[1:]
	name := strings.Join(function.Path(), ".")
	switch {
	case function.IsName("len"):
		if len(args) != 1 {
			return syntax.Errorf(n.Mark, "`len` takes one argument")
		}
	case name == "struct.unpack" && function.Operands[0].IsName("struct"):
		if len(args) != 2 {
			return syntax.Errorf(n.Mark, "`struct.unpack` takes a format and bytes, as in `struct.unpack('>I', data)`")
		}
		if format, ok := args[0].Value.(string); ok {
			if _, err := parseLayout(format); err != nil {
				return syntax.Errorf(args[0].Span, "%v", err)
			}
		}
	case function.Kind == syntax.Name || function.Kind == syntax.Member:
		return unknownName(function.Span, name, []string{"len", "struct.unpack"}, checkHas)
	default:
		return syntax.Errorf(function.Span, "this cannot be called; %s", checkHas)
	}
	return nil
}

// IsConstant reports whether the check ignores the bytes that it is about.
func (c *Check) IsConstant() bool { return !c.root.Uses(dataName) }

// Eval reports whether the check holds. It fails where Python would raise.
func (c *Check) Eval(data []byte, adler32OfInput uint32) (bool, error) {
	host := eval.Host{Helpers: map[string]eval.Func{"unpack": unpack}}
	return host.Holds(lower(c.root), value.MapOf(dataName, value.Bytes(data), adlerName, int64(adler32OfInput)))
}

func unpack(args []any, _ *value.Map) (any, error) {
	format, isText := args[0].(string)
	data, isBytes := args[1].(value.Bytes)
	if !isText || !isBytes {
		return nil, fmt.Errorf("`struct.unpack` takes text and bytes, not %s and %s", value.TypeName(args[0]), value.TypeName(args[1]))
	}
	l, err := parseLayout(format)
	if err != nil {
		return nil, err
	}
	return l.unpack(data)
}
