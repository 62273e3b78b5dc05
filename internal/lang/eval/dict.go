package eval

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// dict is a dict, or a set whose values are all nil. Both keep their keys in insertion order.
type dict struct {
	entries []entry
	isSet   bool
	// places maps a hash to the indexes of its entries. It is built on first use.
	places map[string][]int
}

type entry struct{ key, value any }

// textKeyed makes a dict from entries whose keys are known to be distinct strings.
func textKeyed(entries []entry) *dict { return &dict{entries: entries} }

// hash returns a string that is the same for equal keys.
func hash(key any) (string, error) {
	switch key := number(data(key)).(type) {
	case nil:
		return "0", nil // None and 0 both equal a null pointer, so all three must hash alike.
	case int64, *big.Int:
		return value.Repr(key), nil
	case float64:
		if key != math.Trunc(key) || math.IsInf(key, 0) {
			return value.Repr(key), nil
		}
		whole, _ := big.NewFloat(key).Int(nil)
		return whole.String(), nil
	case string, value.Bytes, text:
		t, _ := textOf(key)
		return t.content, nil
	case value.Tuple:
		var joined strings.Builder
		for _, item := range key {
			part, err := hash(item)
			if err != nil {
				return "", err
			}
			joined.WriteString(part + ",")
			if joined.Len() > maxItems {
				return "", errTooLarge
			}
		}
		return joined.String(), nil
	case *list, *dict, dictView, sliceBounds:
		return "", raisef("TypeError", "%s cannot be a key, or stand in a set", typeName(key))
	}
	return "", nil
}

// find returns the index of a key's entry or -1, and the key's hash.
func (m *machine) find(d *dict, key any) (index int, hashed string, err error) {
	if d.places == nil {
		d.places = make(map[string][]int, len(d.entries))
		for i, e := range d.entries {
			h, _ := hash(e.key) // This cannot fail, since the key was hashed when it was stored.
			d.places[h] = append(d.places[h], i)
		}
	}
	hashed, err = hash(key)
	if err != nil {
		return -1, "", err
	}
	for _, i := range d.places[hashed] {
		isSame, err := m.equal(d.entries[i].key, key, 0)
		if isSame || err != nil {
			return i, hashed, err
		}
	}
	return -1, hashed, nil
}

func (m *machine) has(d *dict, key any) (bool, error) {
	// Python looks for a set in a set as a frozenset, and steps can make none of those.
	other, isDict := data(key).(*dict)
	if d.isSet && isDict && other.isSet {
		return false, nil
	}
	i, _, err := m.find(d, key)
	return i >= 0, err
}

func (m *machine) store(d *dict, key, v any) error {
	i, hashed, err := m.find(d, key)
	switch {
	case err != nil:
		return err
	case i >= 0:
		d.entries[i].value = v
	case len(d.entries) == maxItems:
		return errTooLarge
	default:
		d.places[hashed], d.entries = append(d.places[hashed], len(d.entries)), append(d.entries, entry{key, v})
	}
	return nil
}

// take removes a key, and returns its value.
func (m *machine) take(d *dict, key any) (any, error) {
	i, _, err := m.find(d, key)
	switch {
	case err != nil:
		return nil, err
	case i < 0:
		return nil, noKey(key)
	}
	v := d.entries[i].value
	d.entries, d.places = slices.Delete(d.entries, i, i+1), nil
	return v, nil
}

func noKey(key any) error { return raisef("KeyError", "there is no key %s", repr(key)) }

func (m *machine) merge(d *dict, other any) error {
	mapping, isDict := data(other).(*dict)
	if !isDict || mapping.isSet {
		return raisef("TypeError", "%s is no mapping", typeName(other))
	}
	return m.storePairs(d, mapping.parts("items"))
}

func (m *machine) storePairs(d *dict, pairs []any) error {
	for _, pair := range pairs {
		both, err := m.drain(pair)
		if err == nil && len(both) != 2 {
			err = raisef("ValueError", "%s is no pair of a key and a value", repr(pair))
		}
		if err == nil {
			err = m.store(d, both[0], both[1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) setOf(items []any) (*dict, error) {
	made := &dict{isSet: true}
	for _, item := range items {
		if err := m.store(made, item, nil); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// parts returns the "keys", the "values" or the "items".
func (d *dict) parts(part string) []any {
	return value.ListOf(d.entries, func(e entry) any {
		switch part {
		case "keys":
			return e.key
		case "values":
			return e.value
		}
		return value.Tuple{e.key, e.value}
	})
}

// asSet converts a set, or a dict's keys or items, to a set. It returns nil for any other value.
func (m *machine) asSet(v any) (*dict, error) {
	switch v := v.(type) {
	case *dict:
		if v.isSet {
			return v, nil
		}
	case dictView:
		if v.part != "values" {
			return m.setOf(v.of.parts(v.part))
		}
	}
	return nil, nil
}

// combine applies `|`, `&`, `-` or `^` to two sets.
func (m *machine) combine(operator string, a, b *dict) (*dict, error) {
	var kept []any
	for side, sets := range [][2]*dict{{a, b}, {b, a}} {
		for _, e := range sets[0].entries {
			inBoth, err := m.has(sets[1], e.key)
			if err != nil {
				return nil, err
			}
			if operator == "|" || inBoth == (operator == "&") && (side == 0 || operator == "^") {
				kept = append(kept, e.key)
			}
		}
	}
	return m.setOf(kept)
}
