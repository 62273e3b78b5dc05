package expr

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// These bound what arithmetic can make an expression cost.
const (
	maxBits  = 1 << 16
	maxItems = 1 << 20
)

var (
	errTooLarge = errors.New("the result is too large")
	errByZero   = errors.New("division by zero")
)

// number reads a boolean as the integer that it is in Python.
func number(v value.Value) value.Value {
	switch v {
	case true:
		return int64(1)
	case false:
		return int64(0)
	}
	return v
}

func unary(operator string, operand value.Value) (value.Value, error) {
	if operator == "not" {
		return !value.Truthy(operand), nil
	}
	if n, ok := value.BigInt(number(operand)); ok {
		switch operator {
		case "-":
			n = new(big.Int).Neg(n)
		case "~":
			n = new(big.Int).Not(n)
		}
		return value.Integer(n), nil
	}
	f, ok := operand.(float64)
	if !ok || operator == "~" {
		return nil, fmt.Errorf("`%s` does not work on %s", operator, value.TypeName(operand))
	}
	if operator == "-" {
		f = -f
	}
	return f, nil
}

func mismatch(operator string, left, right value.Value) error {
	return fmt.Errorf("`%s` does not work between %s and %s", operator, value.TypeName(left), value.TypeName(right))
}

func binary(operator string, left, right value.Value) (value.Value, error) {
	a, isInteger := value.BigInt(number(left))
	b, byInteger := value.BigInt(number(right))
	if isInteger && byInteger && operator != "/" && (operator != "**" || b.Sign() >= 0) {
		n, err := integerArithmetic(operator, a, b)
		if err != nil {
			return nil, err
		}
		_, isBool := left.(bool)
		if _, byBool := right.(bool); isBool && byBool && levelOf(operator) <= bitAndLevel {
			return n.Sign() != 0, nil
		}
		return value.Integer(n), nil
	}
	x, isNumber := value.Float(number(left))
	y, byNumber := value.Float(number(right))
	switch {
	case isNumber && byNumber && levelOf(operator) >= sumLevel:
		return floatArithmetic(operator, x, y)
	case operator == "*" && isInteger:
		return repeat(right, x)
	case operator == "*" && byInteger:
		return repeat(left, y)
	case operator == "+" && value.TypeName(left) == value.TypeName(right):
		first, rebuild, err := elements(left)
		second, _, _ := elements(right)
		if err == nil {
			return rebuild(slices.Concat(first, second)), nil
		}
	}
	return nil, mismatch(operator, left, right)
}

func repeat(sequence value.Value, times float64) (value.Value, error) {
	items, rebuild, err := elements(sequence)
	if err != nil {
		return nil, err
	}
	if float64(weight(sequence))*times > maxItems {
		return nil, errTooLarge
	}
	return rebuild(slices.Repeat(items, int(max(times, 0)))), nil
}

// weight counts what comparing v may have to look at.
func weight(v value.Value) int {
	total := 1
	switch v := v.(type) {
	case string:
		total = max(len(v), 1)
	case value.Bytes:
		total = max(len(v), 1)
	}
	items, _ := value.Items(v)
	for _, item := range items {
		total += weight(item)
	}
	return total
}

func integerArithmetic(operator string, a, b *big.Int) (*big.Int, error) {
	n := new(big.Int)
	size, _ := b.Float64()
	switch operator {
	case "+":
		return n.Add(a, b), nil
	case "-":
		return n.Sub(a, b), nil
	case "&":
		return n.And(a, b), nil
	case "|":
		return n.Or(a, b), nil
	case "^":
		return n.Xor(a, b), nil
	case "*":
		if a.BitLen()+b.BitLen() <= maxBits {
			return n.Mul(a, b), nil
		}
	case "**":
		if float64(a.BitLen()-1)*size <= maxBits {
			return n.Exp(a, b, nil), nil
		}
	case "//", "%":
		return floorDivide(operator, a, b)
	case "<<", ">>":
		switch {
		case size < 0:
			return nil, errors.New("a shift cannot be negative")
		case operator == ">>":
			return n.Rsh(a, uint(min(size, float64(a.BitLen())))), nil
		case float64(a.BitLen())+size <= maxBits:
			return n.Lsh(a, uint(size)), nil
		}
	}
	return nil, errTooLarge
}

// floorDivide rounds down, so a remainder has the sign of the divisor.
func floorDivide(operator string, a, b *big.Int) (*big.Int, error) {
	if b.Sign() == 0 {
		return nil, errByZero
	}
	quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
	if remainder.Sign() == -b.Sign() {
		quotient.Sub(quotient, big.NewInt(1))
		remainder.Add(remainder, b)
	}
	if operator == "%" {
		return remainder, nil
	}
	return quotient, nil
}

func floatArithmetic(operator string, x, y float64) (value.Value, error) {
	switch {
	case operator == "+":
		return x + y, nil
	case operator == "-":
		return x - y, nil
	case operator == "*":
		return x * y, nil
	case operator == "**" && (x != 0 || y >= 0):
		return math.Pow(x, y), nil
	case operator == "**" || y == 0:
		return nil, errByZero
	case operator == "/":
		return x / y, nil
	}
	remainder := math.Mod(x, y)
	if remainder != 0 && remainder < 0 != (y < 0) {
		remainder += y
	}
	if operator == "%" {
		return remainder, nil
	}
	return math.Round((x - remainder) / y), nil
}

func compare(operator string, left, right value.Value) (bool, error) {
	switch operator {
	case "==", "!=":
		return equal(left, right) == (operator == "=="), nil
	case "in", "not in":
		found, ok := contains(right, left)
		if !ok {
			return false, mismatch(operator, left, right)
		}
		return found == (operator == "in"), nil
	}
	if isNaN(left) || isNaN(right) {
		return false, nil
	}
	sign, ok := order(left, right)
	if !ok {
		return false, mismatch(operator, left, right)
	}
	return strings.Contains(operator, "<=>"[sign+1:sign+2]), nil
}

func isNaN(v value.Value) bool {
	f, _ := v.(float64)
	return math.IsNaN(f)
}

func equal(left, right value.Value) bool {
	if items, ok := value.Items(left); ok {
		others, _ := value.Items(right)
		return value.TypeName(left) == value.TypeName(right) && slices.EqualFunc(items, others, equal)
	}
	return !isNaN(left) && value.Equal(number(left), number(right))
}

// order returns -1, 0 or 1, if Python can order the two.
func order(left, right value.Value) (sign int, ok bool) {
	a, isInteger := value.BigInt(number(left))
	if b, ok := value.BigInt(number(right)); ok && isInteger {
		return a.Cmp(b), true
	}
	x, isNumber := value.Float(number(left))
	if y, ok := value.Float(number(right)); ok && isNumber {
		return cmp.Compare(x, y), true
	}
	if left == nil || value.TypeName(left) != value.TypeName(right) {
		return 0, false
	}
	if text, ok := left.(string); ok {
		return strings.Compare(text, right.(string)), true
	}
	items, _, _ := elements(left)
	others, _, _ := elements(right)
	for i := range min(len(items), len(others)) {
		if !equal(items[i], others[i]) {
			return order(items[i], others[i])
		}
	}
	return cmp.Compare(len(items), len(others)), true
}

func contains(whole, part value.Value) (found, ok bool) {
	switch whole := whole.(type) {
	case string:
		text, ok := part.(string)
		return strings.Contains(whole, text), ok
	case value.Bytes:
		if n, ok := number(part).(int64); ok {
			return slices.Contains(whole, byte(n)), 0 <= n && n <= math.MaxUint8
		}
		data, ok := part.(value.Bytes)
		return bytes.Contains(whole, data), ok
	case *value.Map:
		key, isText := part.(string)
		return isText && whole.Has(key), true
	}
	items, ok := value.Items(whole)
	return slices.ContainsFunc(items, func(item value.Value) bool { return equal(item, part) }), ok
}
