package trace

import (
	"slices"
	"sort"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// builtin calls one of Starlark's universal functions. It may change args.
func (m *Machine) builtin(b *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	name := b.Name()
	if name == "ord" && len(args) == 1 && len(kwargs) == 0 {
		if t, ok := asText(args[0]); ok {
			return m.ord(t)
		}
	}
	m.charge(name, nil, args, kwargs)
	switch name {
	case "sorted":
		return m.sorted(args, kwargs)
	case "min", "max":
		return m.extreme(name, args, kwargs)
	case "fail":
		panic(Failed)
	}
	if !m.tracing {
		return m.checked(b.CallInternal(&m.thread, args, kwargs))
	}
	switch name {
	case "dict":
		dict := m.newDict()
		m.update(dict, args, kwargs)
		return dict
	case "range", "enumerate", "list", "tuple", "reversed", "zip":
		// These move items about without looking at them.
		for i, arg := range args {
			args[i] = m.iterable(m.pinned(arg))
		}
		for _, pair := range kwargs {
			pair[1] = m.pinned(pair[1])
		}
		return m.checked(b.CallInternal(&m.thread, args, kwargs))
	case "print":
		return starlark.None
	}
	if result := m.followBuiltin(name, args, kwargs); result != nil {
		return result
	}
	result := m.unfollowedCall(nil, args, kwargs, func(starlark.Value) *starlark.Builtin { return b })
	if made, ok := result.(*opaque); ok && len(args) == 1 {
		if from, ok := args[0].(*opaque); ok && name == "abs" {
			made.numeral = from.numeral
		} else if name == "float" {
			made.numeral, _ = args[0].(*symbolicText)
		}
	}
	return result
}

func (m *Machine) charge(name string, receiver starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple) {
	if m.tracing {
		receiver, args = shallow(receiver), slices.Clone(args)
		for i, arg := range args {
			args[i] = shallow(arg)
		}
	}
	m.check(m.meter.Call(name, receiver, args, kwargs))
}

// unfollowedCall calls the built-in that callee finds for a concrete receiver.
func (m *Machine) unfollowedCall(receiver starlark.Value, args starlark.Tuple, kwargs []starlark.Tuple,
	callee func(receiver starlark.Value) *starlark.Builtin) starlark.Value {
	operands := starlark.Tuple{receiver, args}
	for _, pair := range kwargs {
		operands = append(operands, pair)
		m.seeKind(pair[1])
	}
	m.seeKind(args...)
	return m.unfollowed(operands, func(concrete starlark.Tuple) (starlark.Value, error) {
		b, args := callee(concrete[0]), concrete[1].(starlark.Tuple)
		for i := range kwargs {
			kwargs[i] = concrete[2+i].(starlark.Tuple)
		}
		m.check(m.meter.Call(b.Name(), concrete[0], args, kwargs))
		return b.CallInternal(&m.thread, args, kwargs)
	})
}

// followBuiltin returns nil for a call that it cannot follow.
func (m *Machine) followBuiltin(name string, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	switch {
	case name == "int":
		return m.toInt(args, kwargs)
	case name == "divmod" && len(args) == 2 && len(kwargs) == 0:
		return starlark.Tuple{m.binary(syntax.SLASHSLASH, args[0], args[1]), m.binary(syntax.PERCENT, args[0], args[1])}
	case name == "sum" && (len(args) == 1 || len(args) == 2) && len(kwargs) == 0:
		total := append(slices.Clone(args), starlark.MakeInt(0))[1]
		for _, item := range m.items(args[0]) {
			require(model.IsNumber(item))
			total = m.binary(syntax.PLUS, total, item)
		}
		return total
	}
	if len(args) != 1 || len(kwargs) > 0 {
		return nil
	}
	x := args[0]
	if _, ok := x.(*opaque); ok {
		return nil
	}
	switch name {
	case "len":
		return m.length(x)
	case "type":
		m.seeKind(x)
		return starlark.String(x.Type())
	case "bool":
		return boolOf(m.truth(x))
	case "any", "all":
		return m.anyOrAll(name == "any", x)
	case "set":
		set := new(starlark.Set)
		for _, item := range m.items(x) {
			m.check(set.Insert(m.newKey(set, item)))
		}
		return set
	case "str", "bytes":
		return m.toText(x, name == "bytes")
	}
	switch n := m.intTerm(x); {
	case n != nil && name == "chr":
		return m.encodeRune(n).value()
	case n != nil && name == "abs":
		if m.branch(m.op(term.Less, n, m.Terms.Int(0))) {
			return m.unary(syntax.MINUS, x)
		}
		return x
	}
	return nil
}

func (m *Machine) anyOrAll(isAny bool, x starlark.Value) starlark.Value {
	op, result := term.And, m.Terms.Bool(!isAny)
	if isAny {
		op = term.Or
	}
	for _, item := range m.items(x) {
		result = m.op(op, result, m.truth(item))
	}
	return boolOf(result)
}

// keyed returns the items of a sequence with what a `key` function gives for each.
func (m *Machine) keyed(sequence, key starlark.Value) (items, keys starlark.Tuple) {
	items = slices.Clone(m.items(sequence))
	keys = slices.Clone(items)
	if key != nil {
		require(strings.Contains(key.Type(), "function"))
		for i, item := range items {
			keys[i] = m.call(key, starlark.Tuple{item}, nil, 0)
		}
	}
	return items, keys
}

func (m *Machine) extreme(name string, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	var key starlark.Value
	m.check(starlark.UnpackArgs(name, nil, kwargs, "key?", &key))
	var sequence starlark.Value = args
	if len(args) == 1 {
		sequence = args[0]
	}
	items, keys := m.keyed(sequence, key)
	require(len(items) > 0)
	best, beats := 0, syntax.LT
	if name == "max" {
		beats = syntax.GT
	}
	for i := 1; i < len(items); i++ {
		if m.holds(m.binary(beats, keys[i], keys[best])) {
			best = i
		}
	}
	return items[best]
}

func (m *Machine) sorted(args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	var sequence, key, reverse starlark.Value = nil, nil, starlark.False
	m.check(starlark.UnpackArgs("sorted", args, kwargs, "iterable", &sequence, "key?", &key, "reverse?", &reverse))
	require(shallow(reverse).Type() == "bool")
	items, keys := m.keyed(sequence, key)
	var order sort.Interface = sorter{m, items, keys}
	if m.holds(reverse) {
		order = sort.Reverse(order)
	}
	sort.Stable(order)
	return starlark.NewList(items)
}

// sorter makes the same comparisons as Starlark's own sort.
type sorter struct {
	m           *Machine
	items, keys starlark.Tuple
}

func (s sorter) Len() int { return len(s.items) }

func (s sorter) Less(i, j int) bool {
	s.m.step()
	return s.m.holds(s.m.binary(syntax.LT, s.keys[i], s.keys[j]))
}

func (s sorter) Swap(i, j int) {
	s.items[i], s.items[j] = s.items[j], s.items[i]
	s.keys[i], s.keys[j] = s.keys[j], s.keys[i]
}

func (m *Machine) lookUpMethod(receiver starlark.Value, name string) *starlark.Builtin {
	method := model.Method(shallow(receiver), name)
	if _, unknownType := receiver.(*opaque); unknownType && method == nil {
		m.inexact()
	}
	require(method != nil)
	return method
}

// method calls a method of any value. It may change args.
func (m *Machine) method(receiver starlark.Value, name string, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	if len(kwargs) == 0 {
		if result := m.quickMethod(receiver, name, args); result != nil {
			return result
		}
	}
	method := m.lookUpMethod(receiver, name)
	m.charge(name, receiver, args, kwargs)
	if !m.tracing {
		return m.checked(method.CallInternal(&m.thread, args, kwargs))
	}
	switch receiver := receiver.(type) {
	case *starlark.List:
		return m.listMethod(receiver, method, args, kwargs)
	case *starlark.Dict, *starlark.Set:
		return m.tableMethod(receiver, method, args, kwargs)
	}
	t, ok := asText(receiver)
	if ok && len(kwargs) == 0 {
		follow := m.textMethod
		if t.isBytes || name == "encode" {
			follow = m.bytesMethod
		}
		if result := follow(t, method, args); result != nil {
			return result
		}
	}
	return m.unfollowedCall(receiver, args, kwargs, func(receiver starlark.Value) *starlark.Builtin { return m.lookUpMethod(receiver, name) })
}

func (m *Machine) listMethod(list *starlark.List, method *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	switch name := method.Name(); {
	case len(args) == 0:
	case name == "extend":
		args[0] = m.iterable(args[0])
	case name == "insert" || name == "pop":
		args[0] = m.position(args[0], list.Len())
	case name == "index" && len(args) <= 3 && len(kwargs) == 0:
		return starlark.MakeInt(m.find(list, args[0], optional(args, 1), optional(args, 2)))
	case name == "remove" && len(args) == 1:
		args[0] = starlark.MakeInt(m.find(list, args[0], starlark.None, starlark.None))
		m.checked(m.lookUpMethod(list, "pop").CallInternal(&m.thread, args, kwargs))
		return starlark.None
	}
	return m.checked(method.CallInternal(&m.thread, args, kwargs))
}

func (m *Machine) find(list *starlark.List, item, lo, hi starlark.Value) int {
	start, end := m.bounds(lo, hi, 1, list.Len())
	for i := start; i < end; i++ {
		if m.branch(m.equal(list.Index(i), item, starlark.CompareLimit)) {
			return i
		}
	}
	panic(Failed)
}

func optional(args starlark.Tuple, i int) starlark.Value {
	if i < len(args) {
		return args[i]
	}
	return starlark.None
}
