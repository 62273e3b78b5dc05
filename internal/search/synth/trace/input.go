package trace

import (
	"math/big"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/lang/model"
	"github.com/zsdl-lang/zsdl/internal/lang/types"
	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
	"github.com/zsdl-lang/zsdl/internal/search/synth/term"
)

func (m *Machine) argument(in domain.Input, arg int) starlark.Value {
	if m.domain.Params[arg].Kind == domain.Tree {
		return m.tree(in, arg)
	} else if !m.domain.Params[arg].IsList {
		return m.item(in, domain.Place{Arg: arg})
	}
	items := make([]starlark.Value, len(in[arg]))
	for i := range items {
		items[i] = m.item(in, domain.Place{Arg: arg, Item: i})
	}
	return starlark.NewList(items)
}

func (m *Machine) tree(in domain.Input, arg int) starlark.Value {
	return domain.Build(in[arg], func(n *domain.Node, index int) starlark.Value {
		item := m.item(in, domain.Place{Arg: arg, Item: index})
		if n.Choices == nil {
			return item
		}
		// A branch for each choice lets the search turn to any other.
		for i, choice := range n.Choices[:len(n.Choices)-1] {
			if m.holds(m.binary(equals, item, starlark.MakeInt(i))) {
				return model.ToStarlark(choice)
			}
		}
		return model.ToStarlark(n.Choices[len(n.Choices)-1])
	}, func(n *domain.Node, children []starlark.Value) starlark.Value {
		m.step()
		switch n.Collection {
		case types.List:
			return starlark.NewList(children)
		case types.Tuple:
			m.hasTuple = true
			return starlark.Tuple(children)
		case types.Map:
			dict := m.newDict()
			for i, key := range n.Keys {
				m.check(dict.SetKey(starlark.String(key), children[i]))
			}
			if m.tracing {
				m.records[dict] = true
			}
			return dict
		}
		return model.ToStarlark(n.Constant)
	})
}

var zero, one, byteMax = big.NewInt(0), big.NewInt(1), big.NewInt(255)

func (m *Machine) item(in domain.Input, place domain.Place) starlark.Value {
	param, item := m.domain.At(in, place), in.At(place)
	if param.IsText() {
		t := text{s: item.Text, isBytes: param.Kind == domain.Bytes}
		if m.tracing {
			t.cells = make([]*term.Term, len(t.s))
			for i := range t.cells {
				v := term.Var{Place: place, Offset: i, Min: zero, Max: byteMax, Alphabet: param.Alphabet}
				t.cells[i] = m.variable(v, starlark.MakeInt(int(t.s[i])))
			}
		}
		return t.value()
	}
	if !m.tracing && param.Kind == domain.Bool {
		return item.Int.Truth()
	} else if !m.tracing {
		return item.Int
	}
	n := m.variable(term.Var{Place: place, Offset: -1, Min: param.Min, Max: param.Max}, item.Int)
	if param.Kind == domain.Bool {
		return boolOf(m.Terms.Binary(term.Eq, n, m.Terms.Int(1)))
	}
	return intOf(n)
}

func (m *Machine) variable(v term.Var, n starlark.Int) *term.Term {
	v.Term = m.Terms.Variable(len(m.run.Vars), n)
	m.run.Vars = append(m.run.Vars, v)
	return v.Term
}

// guess returns a truth that tracing could not follow as a variable of its own.
// Guesses are the items of one more argument, and past those are what really holds.
func (m *Machine) guess(holds bool) *term.Term {
	n, index := m.Terms.Bool(holds).Value, len(m.run.Guesses)
	if index < len(m.guesses) {
		n = m.guesses[index].Int
	}
	if (n.Sign() != 0) != holds && m.run.Strayed == 0 {
		m.run.Strayed = int(m.line)
	}
	m.run.Guesses = append(m.run.Guesses, domain.Item{Int: n})
	v := term.Var{Place: domain.Place{Arg: len(m.domain.Params), Item: index}, Offset: -1, Min: zero, Max: one}
	return m.op(term.Eq, m.variable(v, n), m.Terms.Int(1))
}
