package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// scope evaluates a tree that its dialect has already admitted.
type scope struct {
	names map[string]value.Value
	// call runs a function or a method of the dialect.
	call func(call *node, args []value.Value) (value.Value, error)
}

func (s *scope) eval(n *node) (value.Value, error) {
	switch n.kind {
	case literalNode:
		return n.value, nil
	case nameNode:
		return s.names[n.text], nil
	case logicNode:
		left, err := s.eval(n.children[0])
		if err != nil || value.Truthy(left) == (n.text == "or") {
			return left, err
		}
		return s.eval(n.children[1])
	case compareNode:
		return s.chain(n)
	case callNode:
		args, err := s.evalEach(n.children[1:])
		if err != nil {
			return nil, err
		}
		return s.call(n, args)
	}
	operands, err := s.evalEach(n.children)
	if err != nil {
		return nil, err
	}
	switch n.kind {
	case listNode:
		return value.List(operands), nil
	case tupleNode:
		return value.Tuple(operands), nil
	case indexNode:
		return index(operands[0], operands[1])
	case sliceNode:
		return slice(operands[0], operands[1:])
	case unaryNode:
		return unary(n.text, operands[0])
	}
	return binary(n.text, operands[0], operands[1])
}

func (s *scope) evalEach(nodes []*node) (values []value.Value, err error) {
	values = make([]value.Value, len(nodes))
	for i := 0; i < len(nodes) && err == nil; i++ {
		values[i], err = s.eval(nodes[i])
	}
	return values, err
}

func (s *scope) chain(n *node) (value.Value, error) {
	left, err := s.eval(n.children[0])
	if err != nil {
		return nil, err
	}
	for i, operator := range n.operators {
		right, err := s.eval(n.children[i+1])
		if err != nil {
			return nil, err
		}
		if holds, err := compare(operator.text, left, right); !holds || err != nil {
			return false, err
		}
		left = right
	}
	return true, nil
}

// elements takes a sequence apart, and returns how to make one of its type.
func elements(v value.Value) (items []value.Value, rebuild func([]value.Value) value.Value, err error) {
	switch v := v.(type) {
	case value.List:
		return v, func(items []value.Value) value.Value { return value.List(items) }, nil
	case value.Tuple:
		return v, func(items []value.Value) value.Value { return value.Tuple(items) }, nil
	case value.Bytes:
		items = make([]value.Value, len(v))
		for i, b := range v {
			items[i] = int64(b)
		}
		return items, bytesOf, nil
	case string:
		for _, r := range v {
			items = append(items, string(r))
		}
		return items, textOf, nil
	}
	return nil, nil, fmt.Errorf("%s has no items", value.TypeName(v))
}

func bytesOf(items []value.Value) value.Value {
	data := make(value.Bytes, len(items))
	for i, item := range items {
		data[i] = byte(item.(int64))
	}
	return data
}

func textOf(items []value.Value) value.Value {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item.(string))
	}
	return text.String()
}

func index(owner, key value.Value) (value.Value, error) {
	if m, isMap := owner.(*value.Map); isMap {
		if name, isText := key.(string); isText && m.Has(name) {
			return m.Get(name), nil
		}
		return nil, fmt.Errorf("there is no key %s", value.Repr(key))
	}
	items, _, err := elements(owner)
	if err != nil {
		return nil, err
	}
	i, ok := number(key).(int64)
	if length := int64(len(items)); !ok || i < -length || i >= length {
		return nil, fmt.Errorf("there is no item %s in %s of length %d", value.Repr(key), value.TypeName(owner), length)
	}
	return items[(int(i)+len(items))%len(items)], nil
}

// slice takes start, stop and step, each of which may be None.
func slice(owner value.Value, bounds []value.Value) (value.Value, error) {
	items, rebuild, err := elements(owner)
	if err != nil {
		return nil, err
	}
	length := len(items)
	var given [3]int
	for i, bound := range bounds {
		if _, ok := value.BigInt(number(bound)); !ok && bound != nil {
			return nil, fmt.Errorf("a slice takes integers, not %s", value.TypeName(bound))
		}
		f, _ := value.Float(number(bound))
		given[i] = int(min(max(f, float64(-length-1)), float64(length+1)))
	}
	step := given[2]
	if bounds[2] == nil {
		step = 1
	} else if step == 0 {
		return nil, errors.New("a slice cannot have a step of zero")
	}
	ends := [2]int{0, length}
	if step < 0 {
		ends = [2]int{length - 1, -1}
	}
	lowest, highest := min(ends[0], ends[1]), max(ends[0], ends[1])
	for i, bound := range given[:2] {
		if bound < 0 {
			bound += length
		}
		if bounds[i] != nil {
			ends[i] = min(max(bound, lowest), highest)
		}
	}
	var taken []value.Value
	for i := ends[0]; step > 0 && i < ends[1] || step < 0 && i > ends[1]; i += step {
		taken = append(taken, items[i])
	}
	return rebuild(taken), nil
}
