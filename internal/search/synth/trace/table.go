package trace

import (
	"go.starlark.net/starlark"
)

// Dicts and sets hold concrete keys. Looking one up branches on which key it
// equals, after which the concrete operation is right for the whole path.

// keys returns the keys of a dict or set, symbolic where they were stored so.
func (m *Machine) keys(table starlark.Value) (keys starlark.Tuple) {
	m.seeOrder(table)
	symbolic := m.symbolicKeys[table]
	for key := range starlark.Elements(table.(starlark.Iterable)) {
		if m.tracing && symbolic != nil {
			original, found, _ := symbolic.Get(key)
			if found {
				key = original
			}
		}
		keys = append(keys, key)
	}
	m.check(m.meter.Made(keys))
	return keys
}

func (m *Machine) pairs(dict *starlark.Dict) []starlark.Tuple {
	pairs := dict.Items()
	for i, key := range m.keys(dict) {
		pairs[i][0] = key
	}
	return pairs
}

// key returns the concrete key to look up in a table.
func (m *Machine) key(table, key starlark.Value) starlark.Value {
	concrete, _ := m.matchKey(table, key)
	return concrete
}

func (m *Machine) matchKey(table, key starlark.Value) (concrete starlark.Value, tainted bool) {
	if !m.tracing {
		if _, nested := key.(starlark.Tuple); nested {
			m.check(m.meter.Read(key))
		}
		return key, false
	}
	concrete, tainted = m.lower(key)
	if tainted || m.symbolicKeys[table] != nil {
		for _, other := range m.keys(table) {
			if m.branch(m.equal(key, other, starlark.CompareLimit)) {
				break
			}
		}
	}
	return concrete, tainted
}

// newKey is key for one that is about to be stored.
func (m *Machine) newKey(table, key starlark.Value) starlark.Value {
	concrete, tainted := m.matchKey(table, key)
	if !m.tracing || has(table, concrete) {
		return concrete
	}
	if tainted {
		if m.symbolicKeys[table] == nil {
			m.symbolicKeys[table] = m.newDict()
		}
		m.check(m.symbolicKeys[table].SetKey(concrete, key))
	} else if symbolic := m.symbolicKeys[table]; symbolic != nil {
		// An equal key that was removed may have been symbolic.
		_, _, err := symbolic.Delete(concrete)
		m.check(err)
	}
	return concrete
}

func has(table, key starlark.Value) (found bool) {
	switch table := table.(type) {
	case *starlark.Dict:
		_, found, _ = table.Get(key)
	case *starlark.Set:
		found, _ = table.Has(key)
	}
	return found
}

// update is dict.update.
func (m *Machine) update(dict *starlark.Dict, args starlark.Tuple, kwargs []starlark.Tuple) {
	require(len(args) <= 1)
	var pairs []starlark.Tuple
	for _, arg := range args {
		if other, ok := arg.(*starlark.Dict); ok {
			pairs = m.pairs(other)
			break
		}
		for _, pair := range m.items(arg) {
			pairs = append(pairs, m.items(pair))
		}
	}
	for _, pair := range append(pairs, kwargs...) {
		require(len(pair) == 2)
		m.setIndex(dict, pair[0], pair[1])
	}
}

// tableMethod follows a method of a dict or a set.
func (m *Machine) tableMethod(table starlark.Value, method *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) starlark.Value {
	dict, isDict := table.(*starlark.Dict)
	switch name := method.Name(); {
	case name == "update" && isDict:
		m.update(dict, args, kwargs)
		return starlark.None
	case name == "keys" && len(args)+len(kwargs) == 0:
		return starlark.NewList(m.keys(dict))
	case name == "items" && len(args)+len(kwargs) == 0:
		items := make([]starlark.Value, dict.Len())
		for i, pair := range m.pairs(dict) {
			items[i] = pair
		}
		return starlark.NewList(items)
	case name == "values" || name == "clear":
		m.seeOrder(table)
	case len(args) > 0 && (name == "setdefault" || name == "add"):
		args[0] = m.newKey(table, args[0])
	case len(args) > 0 && (name == "get" || name == "pop" || name == "remove" || name == "discard"):
		args[0] = m.key(table, args[0])
	default:
		m.seeOrder(table)
		if m.symbolicKeys[table] != nil {
			m.inexact()
		}
		args = m.concretised(args).(starlark.Tuple)
	}
	return m.checked(method.CallInternal(&m.thread, args, kwargs))
}
