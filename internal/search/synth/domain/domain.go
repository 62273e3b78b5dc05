// Package domain describes the inputs that a function is declared to take, and
// holds one input in the form that the search edits.
package domain

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// Kind is the type of a parameter, or of each item of a list.
type Kind string

// The kinds, as specs spell them.
const (
	Int   Kind = "int"
	Bool  Kind = "bool"
	Str   Kind = "str"
	Bytes Kind = "bytes"
)

// IsText reports whether values of the kind are made of bytes.
func (k Kind) IsText() bool { return k == Str || k == Bytes }

// How far the search goes where a spec states no `max_len`.
const (
	defaultMaxLen   = 64
	defaultMaxItems = 8
	longestSearched = 1 << 16
)

// Param is one declared parameter.
type Param struct {
	Name string
	Kind Kind
	// Min and Max bound an integer; either may be nil. A boolean is 0 or 1.
	Min, Max *big.Int
	// MaxLen bounds a text, in bytes.
	MaxLen   int
	IsList   bool
	MaxItems int
	// Partial marks lengths that are ours and stop short of the declared
	// domain, so that nothing can be proved.
	Partial bool
}

// Domain is the parameters of one function, in order.
type Domain []Param

// Parse reads the `params` of an entry of `functions`, as compiled or as written.
func Parse(params value.Value) (Domain, error) {
	var declared []value.Entry
	switch params := params.(type) {
	case *value.Map:
		for name, declaration := range params.All() {
			declared = append(declared, value.Entry{Key: name, Value: declaration})
		}
	case value.List:
		for _, declaration := range params {
			record, _ := declaration.(*value.Map)
			declared = append(declared, value.Entry{Key: record.Text("name"), Value: declaration})
		}
	}
	d := make(Domain, len(declared))
	for i, entry := range declared {
		d[i].Name = entry.Key
		if err := d[i].read(entry.Value); err != nil {
			return nil, fmt.Errorf("parameter `%s`: %w", entry.Key, err)
		}
	}
	return d, nil
}

func (p *Param) read(declaration value.Value) (err error) {
	record := asRecord(declaration)
	if item, isList := itemRecord(record); isList {
		if item == nil {
			return fmt.Errorf("a list needs the type of its items, as in {type: list, items: {type: int}, max_len: %d}", defaultMaxItems)
		}
		p.IsList = true
		if p.MaxItems, err = p.length(record, defaultMaxItems); err != nil {
			return err
		}
		record = item
	}
	switch p.Kind = Kind(record.Text("type")); p.Kind {
	case Bool:
		p.Min, p.Max = big.NewInt(0), big.NewInt(1)
	case Int:
		return p.readBounds(record)
	case Str, Bytes:
		p.MaxLen, err = p.length(record, defaultMaxLen)
	default:
		err = fmt.Errorf("its type is %s; inputs can be made for int, bool, str, bytes, and a list of one of those",
			value.Source(record.Get("type")))
	}
	return err
}

// asRecord reads `int` as {type: int}.
func asRecord(declaration value.Value) *value.Map {
	if record, ok := declaration.(*value.Map); ok {
		return record
	}
	return value.NewMap(value.Entry{Key: "type", Value: declaration})
}

// itemRecord finds the type of a list's items in {type: list, items: T},
// {type: [T]} or {type: "list[T]"}. The items take any bound that they lack
// from the list.
func itemRecord(record *value.Map) (item *value.Map, isList bool) {
	var declaration value.Value
	if items, ok := record.Get("type").(value.List); ok && len(items) == 1 {
		declaration = items[0]
	} else if rest, ok := strings.CutPrefix(record.Text("type"), "list"); !ok {
		return nil, false
	} else if name := strings.Trim(strings.TrimPrefix(rest, " of "), "[]()<> "); name != "" {
		declaration = name
	}
	for _, key := range []string{"items", "item", "of", "element", "elements"} {
		if record.Has(key) {
			declaration = record.Get(key)
		}
	}
	if declaration == nil {
		return nil, true
	}
	item = asRecord(declaration).Clone()
	for _, key := range []string{"min", "max", "max_len"} {
		if !item.Has(key) {
			item.Set(key, record.Get(key))
		}
	}
	return item, true
}

func (p *Param) length(record *value.Map, fallback int) (int, error) {
	declared := record.Get("max_len")
	if declared == nil {
		p.Partial = true
		return fallback, nil
	}
	n, ok := declared.(int64)
	if !ok || n < 0 {
		return 0, fmt.Errorf("`max_len` is %s, and must be a whole number from 0", value.Source(declared))
	}
	p.Partial = p.Partial || n > longestSearched
	return int(min(n, longestSearched)), nil
}

func (p *Param) readBounds(record *value.Map) error {
	for _, key := range []string{"min", "max"} {
		if _, ok := value.BigInt(record.Get(key)); !ok && record.Get(key) != nil {
			return fmt.Errorf("`%s` is %s, and must be an integer", key, value.Source(record.Get(key)))
		}
	}
	p.Min, _ = value.BigInt(record.Get("min"))
	p.Max, _ = value.BigInt(record.Get("max"))
	if p.Min != nil && p.Max != nil && p.Min.Cmp(p.Max) > 0 {
		return fmt.Errorf("`min` (%v) is above `max` (%v)", p.Min, p.Max)
	}
	return nil
}

// Partial reports whether the search covers less than the declared domain.
func (d Domain) Partial() bool {
	return slices.ContainsFunc(d, func(p Param) bool { return p.Partial })
}

// Bound says in words how far the domain goes, such as "text up to 8 bytes".
func (d Domain) Bound() string {
	bounds := make([]string, len(d))
	for i, p := range d {
		bounds[i] = p.Name + " " + p.itemBound()
		if p.IsList {
			bounds[i] = fmt.Sprintf("%s up to %d items, each %s", p.Name, p.MaxItems, p.itemBound())
		}
	}
	return strings.Join(bounds, "; ")
}

func (p Param) itemBound() string {
	switch {
	case p.Kind.IsText():
		return fmt.Sprintf("up to %d bytes", p.MaxLen)
	case p.Kind == Bool:
		return "true or false"
	case p.Min != nil && p.Max != nil:
		return fmt.Sprintf("from %v to %v", p.Min, p.Max)
	case p.Min != nil:
		return fmt.Sprintf("from %v up", p.Min)
	case p.Max != nil:
		return fmt.Sprintf("up to %v", p.Max)
	}
	return "any integer"
}
