package trace

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The commonest operations on small concrete values skip the meter and
// Starlark's dispatch. Each function here returns nil for any other.

// short is the most bytes or items that a small value has.
const short = 64

func quickBinary(op syntax.Token, x, y starlark.Value) starlark.Value {
	switch x := x.(type) {
	case starlark.Int:
		if y, ok := y.(starlark.Int); ok {
			return quickInts(op, x, y)
		}
	case starlark.String:
		if y, ok := y.(starlark.String); ok && len(y) <= short {
			return quickStrings(op, x, y)
		}
	default:
		return nil
	}
	if items, ok := y.(starlark.Tuple); ok && len(items) <= short && (op == syntax.IN || op == syntax.NOT_IN) {
		for _, item := range items {
			if equal := quickBinary(syntax.EQL, x, item); equal == nil {
				return nil
			} else if equal.(starlark.Bool) {
				return starlark.Bool(op == syntax.IN)
			}
		}
		return starlark.Bool(op == syntax.NOT_IN)
	}
	if y == starlark.None && (op == syntax.EQL || op == syntax.NEQ) {
		return starlark.Bool(op == syntax.NEQ)
	}
	return nil
}

func quickInts(op syntax.Token, x, y starlark.Int) starlark.Value {
	a, fitsA := x.Int64()
	b, fitsB := y.Int64()
	switch {
	case !fitsA || !fitsB:
		return nil
	case op == syntax.PLUS:
		return x.Add(y)
	case op == syntax.MINUS:
		return x.Sub(y)
	case op == syntax.STAR:
		return x.Mul(y)
	case op == syntax.AMP:
		return x.And(y)
	}
	return ordered(op, cmp.Compare(a, b))
}

func quickStrings(op syntax.Token, x, y starlark.String) starlark.Value {
	switch {
	case op == syntax.EQL:
		return starlark.Bool(x == y)
	case op == syntax.NEQ:
		return starlark.Bool(x != y)
	case op == syntax.IN || op == syntax.NOT_IN:
		return starlark.Bool(strings.Contains(string(y), string(x)) == (op == syntax.IN))
	case len(x) == 1 && len(y) == 1:
		return ordered(op, cmp.Compare(x[0], y[0]))
	}
	return ordered(op, cmp.Compare(x, y))
}

func ordered(op syntax.Token, order int) starlark.Value {
	switch op {
	case syntax.EQL:
		return starlark.Bool(order == 0)
	case syntax.NEQ:
		return starlark.Bool(order != 0)
	case syntax.LT:
		return starlark.Bool(order < 0)
	case syntax.LE:
		return starlark.Bool(order <= 0)
	case syntax.GT:
		return starlark.Bool(order > 0)
	case syntax.GE:
		return starlark.Bool(order >= 0)
	}
	return nil
}

func (m *Machine) quickMethod(receiver starlark.Value, name string, args starlark.Tuple) starlark.Value {
	switch receiver := receiver.(type) {
	case *starlark.List:
		if name == "append" && len(args) == 1 {
			m.check(receiver.Append(args[0]))
			return starlark.None
		}
	case starlark.String:
		if len(args) == 0 && len(receiver) == 1 && receiver[0] < utf8.RuneSelf {
			return quickClass(name, rune(receiver[0]))
		}
		if name == "startswith" && (len(args) == 1 || len(args) == 2) {
			prefix, isString := args[0].(starlark.String)
			if isString && len(prefix) <= short {
				start, _ := m.bounds(optional(args, 1), starlark.None, 1, len(receiver))
				return starlark.Bool(strings.HasPrefix(string(receiver[start:]), string(prefix)))
			}
		}
	}
	return nil
}

func quickClass(name string, r rune) starlark.Value {
	switch name {
	case "isdigit":
		return starlark.Bool(unicode.IsDigit(r))
	case "isalpha":
		return starlark.Bool(unicode.IsLetter(r))
	case "isalnum":
		return starlark.Bool(unicode.IsLetter(r) || unicode.IsDigit(r))
	case "isspace":
		return starlark.Bool(unicode.IsSpace(r))
	}
	return nil
}
