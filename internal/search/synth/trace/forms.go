package trace

import (
	"slices"

	"go.starlark.net/starlark"

	"github.com/zsdl-lang/zsdl/internal/search/synth/domain"
)

// A run stands for the other forms of its input, unless it does something that could tell them apart. The functions
// here are called at each such operation. One that would only fail on another form passes no new marker, and needs none.

// seeOrder notes that the run relies on the order of v's keys.
func (m *Machine) seeOrder(v starlark.Value) {
	if dict, isDict := v.(*starlark.Dict); isDict && m.records[dict] {
		m.run.Saw |= domain.AnyOrder
	}
}

// seeKind notes that the run relies on which of the values, or of their parts, are lists and which are tuples.
// Any of them may have been made from one of the input's.
func (m *Machine) seeKind(values ...starlark.Value) {
	if m.hasTuple && slices.ContainsFunc(values, mayHoldTuple) {
		m.run.Saw |= domain.ListsForTuples
	}
}

func mayHoldTuple(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Tuple, *starlark.List, *starlark.Dict, *starlark.Set:
		return true
	}
	return false
}
