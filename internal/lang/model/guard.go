package model

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// The guards are built-in functions that no model can name. addGuards routes
// every operation whose cost has no bound through one, which charges the meter.
const (
	guardBinary  = "·binary"
	guardOperand = "·operand"
	guardCallee  = "·callee"
	guardMade    = "·made"
	guardKey     = "·key"
	guardMethods = "·methods"
)

func guards() starlark.StringDict {
	all := starlark.StringDict{}
	add := func(name string, guard func(r *run, args starlark.Tuple) (starlark.Value, error)) {
		all[name] = starlark.NewBuiltin(name,
			func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
				return guard(runOf(thread), args)
			})
	}
	add(guardBinary, func(r *run, args starlark.Tuple) (starlark.Value, error) {
		return r.meter.Apply(tokenOf(args[0]), args[1], args[2])
	})
	add(guardOperand, func(r *run, args starlark.Tuple) (starlark.Value, error) {
		return operand{args[1], tokenOf(args[0]), &r.meter}, nil
	})
	add(guardCallee, func(r *run, args starlark.Tuple) (starlark.Value, error) {
		if r.thread.CallStackDepth() > MaxDepth {
			return nil, ErrDepth
		}
		return r.metered(args[0]), nil
	})
	add(guardMade, func(r *run, args starlark.Tuple) (starlark.Value, error) { return args[0], r.meter.Made(args[0]) })
	add(guardKey, func(r *run, args starlark.Tuple) (starlark.Value, error) { return args[0], r.meter.Read(args[0]) })
	add(guardMethods, func(_ *run, args starlark.Tuple) (starlark.Value, error) { return withMethods{args[0]}, nil })
	return all
}

// withMethods is the left side of a dot, with the methods that models add.
type withMethods struct{ starlark.Value }

func (withMethods) AttrNames() []string { return nil }

func (w withMethods) Attr(name string) (starlark.Value, error) {
	if method := Method(w.Value, name); method != nil {
		return method, nil
	}
	return nil, fmt.Errorf("%s has no method `%s`", w.Type(), name)
}

func tokenOf(v starlark.Value) syntax.Token {
	token, _ := starlark.AsInt32(v)
	return syntax.Token(token)
}

// Apply charges for x op y and works it out.
func (m *Meter) Apply(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if err := m.Binary(op, x, y); err != nil {
		return nil, err
	}
	if IsComparison(op) {
		holds, err := starlark.Compare(op, x, y)
		return starlark.Bool(holds), err
	}
	if n, isInt := x.(starlark.Int); isInt && (op == syntax.IN || op == syntax.NOT_IN) && y.Type() == "range" {
		return starlark.Bool(inRange(n, y.(starlark.Indexable)) == (op == syntax.IN)), nil
	}
	return starlark.Binary(op, x, y)
}

// IsComparison reports whether op is ==, !=, <, <=, > or >=.
func IsComparison(op syntax.Token) bool {
	switch op {
	case syntax.EQL, syntax.NEQ, syntax.LT, syntax.LE, syntax.GT, syntax.GE:
		return true
	}
	return false
}

// InPlace returns the method by which `x op= y` changes x itself, or "".
func InPlace(op syntax.Token, x, y starlark.Value) string {
	switch x.(type) {
	case *starlark.List:
		if _, ok := y.(starlark.Iterable); ok && op == syntax.PLUS {
			return "extend"
		}
	case *starlark.Dict:
		if _, ok := y.(*starlark.Dict); ok && op == syntax.PIPE {
			return "update"
		}
	}
	return ""
}

// operand is the right side of `x op= y`. That statement becomes
// `x ^= operand`, so that Starlark evaluates x once and then hands it to us.
type operand struct {
	starlark.Value
	op    syntax.Token
	meter *Meter
}

func (o operand) Binary(_ syntax.Token, x starlark.Value, _ starlark.Side) (starlark.Value, error) {
	name := InPlace(o.op, x, o.Value)
	if name == "" {
		return o.meter.Apply(o.op, x, o.Value)
	}
	args := starlark.Tuple{o.Value}
	if err := o.meter.Call(name, x, args, nil); err != nil {
		return nil, err
	}
	method, _ := x.(starlark.HasAttrs).Attr(name)
	_, err := method.(*starlark.Builtin).CallInternal(nil, args, nil)
	return x, err
}

// metered wraps a built-in so that calling it charges the meter.
func (r *run) metered(callee starlark.Value) starlark.Value {
	builtin, ok := callee.(*starlark.Builtin)
	if !ok {
		return callee
	}
	return starlark.NewBuiltin(builtin.Name(),
		func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
			if err := r.meter.Call(builtin.Name(), builtin.Receiver(), args, kwargs); err != nil {
				return nil, err
			}
			name := builtin.Name()
			if name == "sorted" || name == "min" || name == "max" {
				for _, pair := range kwargs {
					if pair[0] == starlark.String("key") {
						pair[1] = r.meteredKey(pair[1])
					}
				}
				if name == "sorted" && len(args) > 1 {
					args[1] = r.meteredKey(args[1])
				}
			}
			return builtin.CallInternal(thread, args, kwargs)
		})
}

// meteredKey wraps a sort key, whose results are compared out of our sight.
func (r *run) meteredKey(key starlark.Value) starlark.Value {
	return starlark.NewBuiltin("key",
		func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			result, err := starlark.Call(thread, r.metered(key), args, nil)
			if err != nil {
				return nil, err
			}
			return result, r.meter.Read(result)
		})
}
