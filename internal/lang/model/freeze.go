package model

import (
	"fmt"

	"go.starlark.net/starlark"
)

// freeze makes the globals read-only. Starlark's own walk would overflow the
// stack on a closure that holds itself, so the same walk is first made here,
// within the limits.
func (r *run) freeze(globals starlark.StringDict) error {
	seen := map[starlark.Value]bool{}
	for _, name := range globals.Keys() {
		if err := r.checkFreezable(globals[name], seen, 0); err != nil {
			return fmt.Errorf("the global `%s` cannot be made read-only: %w", name, err)
		}
	}
	globals.Freeze()
	return nil
}

func (r *run) checkFreezable(v starlark.Value, seen map[starlark.Value]bool, depth int) error {
	if depth > MaxDepth {
		return errNesting
	}
	switch v.(type) {
	case *starlark.List, *starlark.Dict, *starlark.Set:
		if seen[v] {
			return nil
		}
		seen[v] = true
	}
	for _, part := range PartsOf(v) {
		if err := r.meter.Step(1); err != nil {
			return err
		}
		if err := r.checkFreezable(part, seen, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// PartsOf returns the values that a value holds. Some may be nil.
func PartsOf(v starlark.Value) (parts []starlark.Value) {
	switch v := v.(type) {
	case starlark.Tuple:
		return v
	case *starlark.List, *starlark.Set:
		for item := range starlark.Elements(v.(starlark.Iterable)) {
			parts = append(parts, item)
		}
	case *starlark.Dict:
		for _, pair := range v.Items() {
			parts = append(parts, pair...)
		}
	case *starlark.Builtin:
		parts = append(parts, v.Receiver())
	case *starlark.Function:
		for i := range v.NumParams() {
			parts = append(parts, v.ParamDefault(i))
		}
		for i := range v.NumFreeVars() {
			_, captured := v.FreeVar(i)
			parts = append(parts, captured)
		}
	}
	return parts
}
