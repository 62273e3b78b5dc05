package eval

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
)

// methods holds the methods of the collections, by class name.
var methods map[string]map[string]routine

func methodsOf(class string) map[string]routine {
	if class == "str" || class == "bytes" {
		return textMethods()
	}
	return methods[class]
}

// Methods returns the names of the methods that are implemented for a class, such as "str" or "list".
func Methods(class string) []string { return slices.Sorted(maps.Keys(methodsOf(class))) }

// attribute reads an attribute. A mapping's keys count as attributes, and data has Python's methods.
func (m *machine) attribute(owner any, name string) (any, error) {
	if object, isObject := owner.(Object); isObject {
		v, err := object.Get(name)
		if !errors.Is(err, ErrNoAttribute) {
			return fromData(v, m.MixesText), err
		}
	}
	owner = data(owner)
	switch owner := owner.(type) {
	case *spy:
		if name == "calls" {
			return owner.calls, nil
		}
	case *exception:
		if v, has := map[string]any{"args": owner.args, "message": owner.message}[name]; has {
			return v, nil
		}
	case *dict:
		i, _, _ := m.find(owner, name) // Text can always be hashed.
		if i < 0 && m.Spelling != nil && !slices.Contains(Methods("dict"), name) {
			i = slices.IndexFunc(owner.entries, func(e entry) bool { return outline.Fold(str(e.key)) == outline.Fold(name) })
		}
		if i >= 0 && !owner.isSet {
			return owner.entries[i].value, nil
		}
	}
	method, has := methodsOf(className(owner))[name]
	if !has {
		return nil, fmt.Errorf("%s has no `%s` on this backend%s", typeName(owner), name, phrase.DidYouMean(name, Methods(className(owner)), ""))
	}
	return method.bind(name, owner), nil
}

// on makes a routine from a method whose receiver has type T.
func on[T any](params string, apply func(m *machine, owner T, args []any) (any, error)) routine {
	return routine{params, func(m *machine, args []any) (any, error) { return apply(m, args[0].(T), args[1:]) }}
}

// places returns the indexes of the items that equal item.
func (m *machine) places(owner, item any) (found []int64, err error) {
	next := int64(0)
	_, err = m.search(owner, func(other any) (bool, error) {
		isSame, err := m.equal(other, item, 0)
		if isSame {
			found = append(found, next)
		}
		next++
		return false, err
	})
	return found, err
}

func (m *machine) firstPlace(owner, item any) (any, error) {
	found, err := m.places(owner, item)
	if err == nil && found == nil {
		err = raisef("ValueError", "%s is not in %s", repr(item), typeName(owner))
	}
	return append(found, 0)[0], err
}

func sequenceMethods() map[string]routine {
	return map[string]routine{
		"index": {"item", func(m *machine, args []any) (any, error) { return m.firstPlace(args[0], args[1]) }},
		"count": {"item", func(m *machine, args []any) (any, error) {
			found, err := m.places(args[0], args[1])
			return int64(len(found)), err
		}},
	}
}

func sortList(m *machine, l *list, key, reverse any) error {
	if !isGiven(key) {
		key = nil
	}
	isReversed, _ := truth(reverse)
	return m.sort(slices.Clip(l.items), key, isGiven(reverse) && isReversed)
}

func listMethods() map[string]routine {
	all := map[string]routine{
		"append": on("item", func(m *machine, l *list, args []any) (any, error) { return nil, m.extend(l, &list{args}) }),
		"extend": on("items", func(m *machine, l *list, args []any) (any, error) { return nil, m.extend(l, args[0]) }),
		"insert": on("index item", func(m *machine, l *list, args []any) (any, error) {
			at, err := integer(args[0])
			if err != nil {
				return nil, err
			}
			return nil, m.setSlice(l, sliceBounds{at, at, nil}, &list{args[1:]})
		}),
		"pop": on("index?", func(m *machine, l *list, args []any) (any, error) {
			if args[0] == (absent{}) {
				args[0] = int64(-1)
			}
			item, err := m.item(l, args[0])
			if err != nil {
				return nil, err
			}
			return item, m.deleteItem(l, args[0])
		}),
		"remove": on("item", func(m *machine, l *list, args []any) (any, error) {
			at, err := m.firstPlace(l, args[0])
			if err != nil {
				return nil, err
			}
			return nil, m.deleteItem(l, at)
		}),
		"clear": on("", func(m *machine, l *list, _ []any) (any, error) {
			return nil, m.deleteItem(l, sliceBounds{nil, nil, nil})
		}),
		"copy": on("", func(_ *machine, l *list, _ []any) (any, error) { return &list{slices.Clone(l.items)}, nil }),
		"sort": on("key= reverse=", func(m *machine, l *list, args []any) (any, error) { return nil, sortList(m, l, args[0], args[1]) }),
		"reverse": on("", func(_ *machine, l *list, _ []any) (any, error) {
			slices.Reverse(l.items)
			return nil, nil
		}),
	}
	maps.Copy(all, sequenceMethods())
	return all
}

// orDefault returns a key's value, or else the default.
func (m *machine) orDefault(d *dict, key, fallback any) (any, error) {
	i, _, err := m.find(d, key)
	switch {
	case i >= 0:
		return d.entries[i].value, err
	case isGiven(fallback):
		return fallback, err
	}
	return nil, err
}

func sharedMethods() map[string]routine {
	return map[string]routine{
		"copy": on("", func(_ *machine, d *dict, _ []any) (any, error) {
			return &dict{entries: slices.Clone(d.entries), isSet: d.isSet}, nil
		}),
		"clear": on("", func(_ *machine, d *dict, _ []any) (any, error) {
			d.entries, d.places = nil, nil
			return nil, nil
		}),
	}
}

func dictMethods() map[string]routine {
	all := map[string]routine{
		"get": on("key default?", func(m *machine, d *dict, args []any) (any, error) { return m.orDefault(d, args[0], args[1]) }),
		"setdefault": on("key default?", func(m *machine, d *dict, args []any) (any, error) {
			v, err := m.orDefault(d, args[0], args[1])
			if err != nil {
				return nil, err
			}
			return v, m.store(d, args[0], v)
		}),
		"pop": on("key default?", func(m *machine, d *dict, args []any) (any, error) {
			has, err := m.has(d, args[0])
			if !has && args[1] != (absent{}) {
				return args[1], err
			}
			return m.take(d, args[0])
		}),
		"update": on("other", func(m *machine, d *dict, args []any) (any, error) {
			if className(args[0]) == "dict" {
				return nil, m.merge(d, args[0])
			}
			pairs, err := m.drain(args[0])
			return nil, errors.Join(err, m.storePairs(d, pairs))
		}),
	}
	for _, part := range []string{"keys", "values", "items"} {
		all[part] = on("", func(_ *machine, d *dict, _ []any) (any, error) { return dictView{d, part}, nil })
	}
	maps.Copy(all, sharedMethods())
	return all
}

func setMethods() map[string]routine {
	all := map[string]routine{
		"add":    on("item", func(m *machine, d *dict, args []any) (any, error) { return nil, m.store(d, args[0], nil) }),
		"remove": on("item", func(m *machine, d *dict, args []any) (any, error) { return m.take(d, args[0]) }),
		"discard": on("item", func(m *machine, d *dict, args []any) (any, error) {
			has, err := m.has(d, args[0])
			if !has {
				return nil, err
			}
			return m.take(d, args[0])
		}),
	}
	maps.Copy(all, sharedMethods())
	return all
}
