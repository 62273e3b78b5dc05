package eval

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func byZero() error { return raisef("ZeroDivisionError", "division by zero") }

// number converts a boolean to an integer, as Python does, and a null pointer to 0.
func number(v any) any {
	switch v := v.(type) {
	case bool:
		return int64(btoi(v))
	case null:
		return int64(0)
	}
	return v
}

func unary(operator string, operand any) (any, error) {
	if n, isInteger := value.BigInt(number(operand)); isInteger {
		switch operator {
		case "-":
			n = new(big.Int).Neg(n)
		case "~":
			n = new(big.Int).Not(n)
		}
		return value.Integer(n), nil
	}
	f, isFloat := operand.(float64)
	switch {
	case !isFloat || operator == "~":
		return nil, raisef("TypeError", "`%s` does not work on %s", operator, typeName(operand))
	case operator == "-":
		return -f, nil
	}
	return f, nil
}

// inPlace implements `+=` and the like, which mutate a list, a dict or a set.
func (m *machine) inPlace(operator string, old, operand any) (any, error) {
	l, isList := old.(*list)
	if isList && operator == "+" {
		return l, m.extend(l, operand)
	}
	result, err := m.binary(operator, data(old), data(operand))
	d, isDict := old.(*dict)
	switch {
	case err != nil:
		return nil, err
	case isList:
		*l = *result.(*list)
	case isDict:
		*d = *result.(*dict)
	default:
		return result, nil
	}
	return old, nil
}

func (m *machine) extend(l *list, more any) error {
	items, err := m.drain(more)
	if len(l.items)+len(items) > maxItems {
		return errTooLarge
	}
	l.items = append(l.items, items...)
	return err
}

func (m *machine) binary(operator string, left, right any) (any, error) {
	a, isInteger := value.BigInt(number(left))
	b, otherIsInteger := value.BigInt(number(right))
	_, isNumber := value.Float(number(left))
	_, otherIsNumber := value.Float(number(right))
	_, isBool := left.(bool)
	_, otherIsBool := right.(bool)
	isBitwise := operator == "&" || operator == "|" || operator == "^"
	switch {
	case operator == "@":
	case isInteger && otherIsInteger && (operator != "**" || b.Sign() >= 0):
		n, err := integerArithmetic(operator, a, b)
		if isBool && otherIsBool && isBitwise {
			return n == int64(1), err
		}
		return n, err
	case isNumber && otherIsNumber && !isBitwise && operator != "<<" && operator != ">>":
		return floatArithmetic(operator, number(left), number(right))
	case operator == "*" && isInteger:
		return repeat(right, left)
	case operator == "*" && otherIsInteger:
		return repeat(left, right)
	case operator == "+":
		return m.concatenate(left, right)
	case operator == "%" && (className(left) == "str" || className(left) == "bytes"):
		return nil, errors.New("this backend cannot format with `%`; write an f-string")
	case isBitwise || operator == "-":
		return m.combineCollections(operator, left, right)
	}
	return nil, mismatch(operator, left, right)
}

func (m *machine) combineCollections(operator string, left, right any) (any, error) {
	x, y, err := m.sets(left, right)
	switch {
	case err != nil:
		return nil, err
	case x != nil && y != nil:
		return m.combine(operator, x, y)
	case operator != "|" || className(left) != "dict" || className(right) != "dict":
		return nil, mismatch(operator, left, right)
	}
	both := &dict{}
	return both, errors.Join(m.merge(both, left), m.merge(both, right))
}

func (m *machine) concatenate(left, right any) (any, error) {
	first, isText := textOf(left)
	second, otherIsText := textOf(right)
	items, others, areAlike := m.pairUp(left, right)
	_, isList := left.(*list)
	switch {
	case len(first.content)+len(second.content) > maxBytes || len(items)+len(others) > maxItems:
		return nil, errTooLarge
	case isText && otherIsText && first.isCompatible(second):
		first.isMixed = first.isMixed || second.isMixed
		return first.like(first.content + second.content), nil
	case areAlike && isList:
		return &list{slices.Concat(items, others)}, nil
	case areAlike:
		return value.Tuple(slices.Concat(items, others)), nil
	}
	return nil, mismatch("+", left, right)
}

func repeat(items, count any) (any, error) {
	times, _ := integer(count)
	times = max(times, 0)
	fits := func(size, limit int) bool { return size == 0 || times <= int64(limit/size) }
	t, isText := textOf(items)
	if isText && fits(len(t.content), maxBytes) {
		return t.like(strings.Repeat(t.content, int(times))), nil
	}
	switch items := items.(type) {
	case *list:
		if fits(weight(items.items, 0), maxItems) {
			return &list{slices.Repeat(items.items, int(times))}, nil
		}
	case value.Tuple:
		if fits(weight(items, 0), maxItems) {
			return slices.Repeat(items, int(times)), nil
		}
	case string, value.Bytes, text:
	default:
		return nil, mismatch("*", items, count)
	}
	return nil, errTooLarge
}

// weight counts the items at every depth, which is the cost of comparing them. It stops soon after maxItems.
func weight(items []any, depth int) (total int) {
	for i := 0; i < len(items) && total <= maxItems; i++ {
		inner, _ := items[i].(value.Tuple)
		if l, isList := items[i].(*list); isList {
			inner = l.items
		}
		if depth == maxDepth {
			return maxItems + 1
		}
		total += 1 + weight(inner, depth+1)
	}
	return total
}

func integerArithmetic(operator string, a, b *big.Int) (any, error) {
	n := new(big.Int)
	size, _ := b.Float64()
	switch {
	case b.Sign() == 0 && (operator == "/" || operator == "//" || operator == "%"):
		return nil, byZero()
	case size < 0 && (operator == "<<" || operator == ">>"):
		return nil, raisef("ValueError", "a shift cannot be negative")
	case operator == "*" && a.BitLen()+b.BitLen() > maxBits, operator == "**" && float64(a.BitLen()-1)*size > maxBits,
		operator == "<<" && a.Sign() != 0 && float64(a.BitLen())+size > maxBits:
		return nil, errTooLarge
	}
	switch operator {
	case "+":
		n.Add(a, b)
	case "-":
		n.Sub(a, b)
	case "*":
		n.Mul(a, b)
	case "**":
		n.Exp(a, b, nil)
	case "&":
		n.And(a, b)
	case "|":
		n.Or(a, b)
	case "^":
		n.Xor(a, b)
	case "<<":
		n.Lsh(a, uint(min(size, maxBits)))
	case ">>":
		n.Rsh(a, uint(min(size, float64(a.BitLen()))))
	case "/":
		quotient, _ := new(big.Rat).SetFrac(new(big.Int).Abs(a), new(big.Int).Abs(b)).Float64()
		if a.Sign() < 0 != (b.Sign() < 0) {
			quotient = -quotient
		}
		return finite(quotient)
	default:
		n = floorDivide(operator, a, b)
	}
	return value.Integer(n), nil
}

func finite(f float64) (float64, error) {
	if math.IsInf(f, 0) {
		return 0, raisef("OverflowError", "the result is too large for a float")
	}
	return f, nil
}

// floorDivide rounds down, so a remainder has the sign of the divisor.
func floorDivide(operator string, a, b *big.Int) *big.Int {
	quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
	if remainder.Sign() == -b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	if operator == "%" {
		return remainder
	}
	return quotient
}

func toFloat(n any) (float64, error) {
	f, _ := value.Float(n)
	if _, isFloat := n.(float64); isFloat {
		return f, nil
	}
	return finite(f)
}

func floatArithmetic(operator string, left, right any) (any, error) {
	x, leftErr := toFloat(left)
	y, rightErr := toFloat(right)
	switch {
	case leftErr != nil || rightErr != nil:
		return finite(math.Inf(1))
	case operator == "+":
		return x + y, nil
	case operator == "-":
		return x - y, nil
	case operator == "*":
		return x * y, nil
	case operator == "**":
		return power(x, y)
	case y == 0:
		return nil, byZero()
	case operator == "/":
		return x / y, nil
	}
	remainder := math.Mod(x, y)
	quotient := (x - remainder) / y
	if remainder != 0 && remainder < 0 != (y < 0) {
		remainder, quotient = remainder+y, quotient-1
	}
	floor := math.Floor(quotient)
	switch {
	case operator == "%":
		return math.Copysign(remainder, y), nil
	case quotient == 0:
		return math.Copysign(0, x/y), nil
	case quotient-floor > 0.5:
		return floor + 1, nil
	default:
		return floor, nil
	}
}

func power(x, y float64) (any, error) {
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Pow(x, y), nil
	case x == 0 && y < 0:
		return nil, byZero()
	case x < 0 && y != math.Trunc(y) && !math.IsNaN(y):
		return nil, errors.New("this backend has no complex numbers")
	case x != 0 && !math.IsNaN(x) && y == math.Trunc(y) && math.Abs(y) <= 64:
		// math.Pow rounds at each multiplication, where C's pow rounds once.
		base, result := new(big.Rat).SetFloat64(x), big.NewRat(1, 1)
		if y < 0 {
			base.Inv(base)
		}
		for range int(math.Abs(y)) {
			result.Mul(result, base)
		}
		rounded, _ := result.Float64()
		return finite(rounded)
	}
	return finite(math.Pow(x, y))
}
