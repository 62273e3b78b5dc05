package trace

import (
	"errors"
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

// Values that depend on the input. Lists, tuples and dicts may hold them.
type (
	symbolicInt struct {
		unhashable
		*term.Term
	}
	symbolicBool struct {
		unhashable
		*term.Term
	}
	symbolicText struct {
		unhashable
		text
	}
	// opaque is a scalar that depends on the input in a way that was not
	// followed. It costs nothing until the run looks at it.
	opaque struct {
		unhashable
		concrete starlark.Value
		// numeral is the text that a float was read from, or nil.
		numeral *symbolicText
	}
	// view is what elems() and its like return for a symbolic text.
	view struct {
		unhashable
		items    starlark.Tuple
		concrete starlark.Value
	}
	indexedView struct{ *view }
)

// unhashable keeps symbolic values out of Starlark's tables.
type unhashable struct{}

func (unhashable) Freeze()               {}
func (unhashable) Hash() (uint32, error) { return 0, errors.New("symbolic value") }

func (v symbolicInt) String() string       { return v.Value.String() }
func (v symbolicInt) Type() string         { return "int" }
func (v symbolicInt) Truth() starlark.Bool { return v.Value.Truth() }

func (v symbolicBool) String() string       { return v.Truth().String() }
func (v symbolicBool) Type() string         { return "bool" }
func (v symbolicBool) Truth() starlark.Bool { return v.Value.Truth() }

func (v *symbolicText) String() string       { return v.concrete().String() }
func (v *symbolicText) Type() string         { return v.concrete().Type() }
func (v *symbolicText) Truth() starlark.Bool { return v.s != "" }

func (v *opaque) String() string       { return v.concrete.String() }
func (v *opaque) Type() string         { return v.concrete.Type() }
func (v *opaque) Truth() starlark.Bool { return v.concrete.Truth() }

func (v *view) String() string                   { return v.concrete.String() }
func (v *view) Type() string                     { return v.concrete.Type() }
func (v *view) Truth() starlark.Bool             { return true }
func (v *view) Iterate() starlark.Iterator       { return v.items.Iterate() }
func (v indexedView) Len() int                   { return len(v.items) }
func (v indexedView) Index(i int) starlark.Value { return v.items[i] }

func intOf(t *term.Term) starlark.Value {
	if t.Op == term.Const {
		return t.Value
	}
	return symbolicInt{Term: t}
}

func boolOf(t *term.Term) starlark.Value {
	if t.Op == term.Const {
		return t.Value.Truth()
	}
	return symbolicBool{Term: t}
}

// intTerm returns the term of an integer, or nil for any other value.
func (m *Machine) intTerm(v starlark.Value) *term.Term {
	switch v := v.(type) {
	case starlark.Int:
		return m.Terms.Const(v)
	case symbolicInt:
		if v.Pinned {
			return m.Terms.Const(v.Value)
		}
		return v.Term
	}
	return nil
}

// shallow returns the concrete form of a scalar, and any other value as it is.
func shallow(v starlark.Value) starlark.Value {
	concrete, _ := lowerScalar(v)
	return concrete
}

func lowerScalar(v starlark.Value) (concrete starlark.Value, tainted bool) {
	switch v := v.(type) {
	case symbolicInt:
		return v.Value, v.Var != term.NoVar && !v.Pinned
	case symbolicBool:
		return v.Truth(), v.Var != term.NoVar
	case *symbolicText:
		return v.concrete(), true
	case *opaque:
		return v.concrete, true
	case *view:
		return v.concrete, true
	case indexedView:
		return v.concrete, true
	}
	return v, false
}

// lower returns a value with nothing symbolic in it, copying containers, and
// whether it could differ on another input that takes the same path.
func (m *Machine) lower(v starlark.Value) (concrete starlark.Value, tainted bool) {
	if !m.tracing {
		return v, false
	}
	m.check(m.meter.Read(v))
	var walk func(v starlark.Value) starlark.Value
	walkAll := func(items []starlark.Value) []starlark.Value {
		for i, item := range items {
			items[i] = walk(item)
		}
		return items
	}
	walk = func(v starlark.Value) starlark.Value {
		switch v := v.(type) {
		case starlark.Tuple:
			return starlark.Tuple(walkAll(slices.Clone(v)))
		case *starlark.List:
			return starlark.NewList(walkAll(slices.Collect(v.Elements())))
		case *starlark.Set:
			tainted = tainted || m.symbolicKeys[v] != nil
		case *starlark.Dict:
			tainted = tainted || m.symbolicKeys[v] != nil
			m.seeOrder(v)
			dict := starlark.NewDict(v.Len())
			for _, pair := range v.Items() {
				m.check(dict.SetKey(pair[0], walk(pair[1])))
			}
			return dict
		}
		scalar, depends := lowerScalar(v)
		tainted = tainted || depends
		return scalar
	}
	concrete = walk(v)
	return concrete, tainted
}

// concretised lowers a value that the run is about to rely on.
func (m *Machine) concretised(v starlark.Value) starlark.Value {
	concrete, tainted := m.lower(v)
	if tainted {
		m.inexact()
	}
	return concrete
}

// unfollowed does an operation, which changes nothing, on concrete operands.
func (m *Machine) unfollowed(operands starlark.Tuple, operation func(starlark.Tuple) (starlark.Value, error)) starlark.Value {
	concrete, tainted := m.lower(operands)
	result, err := operation(concrete.(starlark.Tuple))
	if tainted {
		switch result.(type) {
		case starlark.String, starlark.Bytes, starlark.Int, starlark.Float, starlark.Bool:
			if err == nil {
				return &opaque{concrete: result}
			}
		}
		// Another input might not have failed, or might give another shape.
		m.inexact()
	}
	return m.checked(result, err)
}
