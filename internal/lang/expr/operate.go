package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Operate applies an operator of a plan to data, as Python does.
func Operate(operator string, operands []value.Value) (value.Value, error) {
	switch name, isUnary := strings.CutPrefix(operator, "unary "); {
	case isUnary || name == "not":
		return unary(name, operands[0])
	case name == "list":
		return value.List(operands), nil
	case name == "tuple":
		return value.Tuple(operands), nil
	case name == "dict":
		m := value.NewMap()
		for pair := range slices.Chunk(operands, 2) {
			m.Set(value.Str(pair[0]), pair[1])
		}
		return m, nil
	case name == "slice":
		return slice(operands[0], operands[1:])
	case name == "[]=":
		return nil, setItem(operands[0], operands[1], operands[2])
	case len(operands) != 2 || name == "set":
		return nil, errors.New("data has no sets, and no attributes to assign")
	}
	left, right := operands[0], operands[1]
	m, isMap := right.(*value.Map)
	switch {
	case operator == "[]":
		return itemOf(left, right)
	case isMap && (operator == "in" || operator == "not in"):
		return m.Has(value.Str(left)) == (operator == "in"), nil
	case operator == "is" || operator == "is not":
		return (value.TypeName(left) == value.TypeName(right) && equal(left, right)) == (operator == "is"), nil
	case levelOf(operator) == compareLevel:
		return compare(operator, left, right)
	}
	return binary(operator, left, right)
}

func itemOf(owner, key value.Value) (value.Value, error) {
	m, isMap := owner.(*value.Map)
	if !isMap {
		return index(owner, key)
	}
	if !m.Has(value.Str(key)) {
		return nil, fmt.Errorf("there is no key %s", value.Repr(key))
	}
	return m.Get(value.Str(key)), nil
}

func setItem(owner, key, v value.Value) error {
	if m, isMap := owner.(*value.Map); isMap {
		m.Set(value.Str(key), v)
		return nil
	}
	items, isList := owner.(value.List)
	if _, err := index(owner, key); err != nil || !isList {
		return fmt.Errorf("item %s of %s cannot be assigned", value.Repr(key), value.TypeName(owner))
	}
	items[(int(number(key).(int64))+len(items))%len(items)] = v
	return nil
}

// Apply calls one of Python's functions on data, or with a dot before its name, a method of its first operand.
func Apply(name string, operands []value.Value) (value.Value, error) {
	call, known := builtins[name]
	switch count := len(operands) - strings.Count(name, "."); {
	case !known:
		return nil, fmt.Errorf("%s has no `%s`", value.TypeName(operands[0]), name)
	case name == ".split" && count == 0:
		return onTexts(func(t []string) value.Value { return value.Texts(strings.Fields(t[0])) })(operands)
	case count != call.arguments:
		return nil, fmt.Errorf("`%s` takes %s", name, phrase.Count(call.arguments, "argument"))
	}
	return call.apply(operands)
}

// Methods returns the names of those that Apply has for text and bytes.
func Methods() (names []string) {
	for name := range builtins {
		if method, isMethod := strings.CutPrefix(name, "."); isMethod {
			names = append(names, method)
		}
	}
	slices.Sort(names)
	return names
}

func listed(operands []value.Value) (value.Value, error) {
	var keys value.List
	if m, isMap := operands[0].(*value.Map); isMap {
		for key := range m.All() {
			keys = append(keys, key)
		}
		return keys, nil
	}
	items, _, err := elements(operands[0])
	return slices.Clone(value.List(items)), err
}

func sorted(operands []value.Value) (value.Value, error) {
	list, err := listed(operands)
	slices.SortStableFunc(list.(value.List), func(a, b value.Value) int {
		sign, ok := order(a, b)
		if !ok {
			err = mismatch("<", a, b)
		}
		return sign
	})
	return list, err
}

func splitLines(texts []string) value.Value {
	lines := value.List{}
	for line := range strings.Lines(texts[0]) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
