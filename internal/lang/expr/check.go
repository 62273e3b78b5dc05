package expr

import (
	"fmt"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// The names that a python_check can use.
const (
	dataName  = "data"
	adlerName = "adler32_of_input"
)

const checkHas = "a python_check has `data`, `adler32_of_input`, literals, operators, subscripts, `len(…)` and `struct.unpack(…)`"

// Check is a python_check: a condition on a slice of bytes.
type Check struct{ root *node }

// ParseCheck reads a python_check.
func ParseCheck(text string) (*Check, *Error) {
	root, err := parse(text, false)
	if err == nil {
		err = admitCheck(root)
	}
	if err != nil {
		return nil, err
	}
	return &Check{root}, nil
}

func admitCheck(n *node) *Error {
	operands := n.children
	switch n.kind {
	case nameNode:
		if n.text != dataName && n.text != adlerName {
			return unknownName(n.span, n.text, []string{dataName, adlerName}, checkHas)
		}
	case dictNode, attributeNode, keywordNode:
		span, what := n.describe()
		return errorAt(span, "%s cannot be used here; %s", what, checkHas)
	case callNode:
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

func admitCheckCall(n *node) *Error {
	function, args := n.children[0], n.children[1:]
	name := function.text
	if function.kind == attributeNode {
		name = function.children[0].text + "." + name
	}
	switch {
	case function.isName("len"):
		if len(args) != 1 {
			return errorAt(n.mark, "`len` takes one argument")
		}
	case name == "struct.unpack" && function.children[0].isName("struct"):
		if len(args) != 2 {
			return errorAt(n.mark, "`struct.unpack` takes a format and bytes, as in `struct.unpack('>I', data)`")
		}
		if format, ok := args[0].value.(string); ok {
			if _, err := parseLayout(format); err != nil {
				return errorAt(args[0].span, "%v", err)
			}
		}
	case function.kind == nameNode || function.kind == attributeNode:
		return unknownName(function.span, name, []string{"len", "struct.unpack"}, checkHas)
	default:
		return errorAt(function.span, "this cannot be called; %s", checkHas)
	}
	return nil
}

// IsConstant reports whether the check ignores the bytes that it is about.
func (c *Check) IsConstant() bool { return !c.root.uses(dataName) }

// Eval reports whether the check holds. It fails where Python would raise.
func (c *Check) Eval(data []byte, adler32OfInput uint32) (bool, error) {
	s := scope{map[string]value.Value{dataName: value.Bytes(data), adlerName: int64(adler32OfInput)}, callInCheck}
	result, err := s.eval(c.root)
	return err == nil && value.Truthy(result), err
}

func callInCheck(call *node, args []value.Value) (value.Value, error) {
	if call.children[0].isName("len") {
		items, _, err := elements(args[0])
		return int64(len(items)), err
	}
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
