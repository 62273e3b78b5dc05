package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/base/phrase"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// builtin is a helper, or a method of data. Unlike a Func, it takes values in the evaluator's own types.
type builtin func(m *machine, args []any, kwargs *value.Map) (any, error)

// closure is a function of the steps.
type closure struct {
	*plan.Function
	outer    *frame
	defaults []any
	// forHost is what the Host was given for it, if anything.
	forHost any
}

// spy is a function that lists its calls.
type spy struct {
	result  any
	calls   *list
	forHost any
}

func (m *machine) function(function *plan.Function, f *frame) (any, error) {
	made := &closure{Function: function, outer: f, defaults: make([]any, len(function.Params))}
	var err error
	for i := 0; i < len(made.defaults) && err == nil; i++ {
		made.defaults[i], err = m.eval(function.Params[i].Default, f)
	}
	return made, err
}

func (m *machine) callee(e plan.Expr, f *frame) (any, error) {
	if e.Op == plan.OpGet {
		return m.get(e, f, true)
	}
	return m.eval(e, f)
}

func (m *machine) evalCall(e plan.Expr, f *frame) (any, error) {
	callee, err := m.callee(e.Operands[0], f)
	if err != nil {
		return nil, err
	}
	positional, keywords, named := e.Arguments()
	function, isHosts := callee.(Func)
	if isHosts && keywords == nil && !slices.ContainsFunc(positional, func(arg plan.Expr) bool { return arg.Op != plan.OpConst }) {
		// Most calls have only literals, which can skip the conversion to the evaluator's types and back.
		result, err := function(value.ListOf(positional, func(arg plan.Expr) any { return arg.Detail }), nil)
		return fromData(result, m.MixesText), err
	}
	args, err := m.evalEach(positional, f)
	if err != nil {
		return nil, err
	}
	kwargs, err := m.keywords(keywords, named, f)
	if err != nil {
		return nil, err
	}
	return m.call(callee, args, kwargs)
}

func (m *machine) keywords(names []string, named []plan.Expr, f *frame) (*value.Map, error) {
	values, err := m.evalEach(named, f)
	if err != nil || names == nil {
		return nil, err
	}
	kwargs := value.NewMap()
	for i, name := range names {
		given := []entry{{name, values[i]}}
		if name == "**" {
			mapping, isDict := data(values[i]).(*dict)
			if !isDict {
				return nil, raisef("TypeError", "`**` takes a mapping, not %s", typeName(values[i]))
			}
			given = mapping.entries
		}
		for _, e := range given {
			key, isText := textOf(e.key)
			if !isText || kwargs.Has(key.content) {
				return nil, raisef("TypeError", "the keyword %s is given twice, or is no text", repr(e.key))
			}
			kwargs.Set(key.content, e.value)
		}
	}
	return kwargs, nil
}

func (m *machine) call(callee any, args []any, kwargs *value.Map) (any, error) {
	switch callee := callee.(type) {
	case Func:
		return m.callHost(callee, args, kwargs)
	case builtin:
		return callee(m, args, kwargs)
	case *closure:
		return m.callClosure(callee, args, kwargs)
	case *spy:
		call := slices.Clone(args)
		if kwargs.Len() > 0 {
			call = append(call, fromData(kwargs, false))
		}
		callee.calls.items = append(callee.calls.items, &list{call})
		return callee.result, nil
	case exceptionClass:
		return &exception{string(callee), str(append(args, string(callee))[0]), args}, nil
	}
	return nil, fmt.Errorf("%s cannot be called", typeName(callee))
}

func (m *machine) callHost(function Func, args []any, kwargs *value.Map) (any, error) {
	x := exporter{leaf: m.forHost}
	given := value.ListOf(args, x.export)
	if kwargs != nil {
		kwargs = value.MapChildren(kwargs, x.export).(*value.Map)
	}
	if x.err != nil {
		return nil, x.err
	}
	result, err := function(given, kwargs)
	m.applyChanges(args, given)
	return fromData(result, m.MixesText), err
}

// forHost converts a value that is not data for a Host. The Host's own values pass unchanged, and a function of the
// steps becomes a Func.
func (m *machine) forHost(v any) (any, error) {
	switch v := v.(type) {
	case Object, Opaque:
		return v, nil
	case *closure:
		if v.forHost == nil {
			v.forHost = m.callback(v)
		}
		return v.forHost, nil
	case *spy:
		if v.forHost == nil {
			v.forHost = m.callback(v)
		}
		return v.forHost, nil
	case Func, builtin:
		return m.callback(v), nil
	}
	return nil, fmt.Errorf("%s cannot be passed to this library; write `list(…)` for its items", typeName(v))
}

func (m *machine) callback(callee any) any {
	function, isHosts := callee.(Func)
	if !isHosts {
		function = func(args []any, kwargs *value.Map) (any, error) {
			result, err := m.call(callee, value.ListOf(args, func(arg any) any { return fromData(arg, m.MixesText) }), kwargs)
			x := exporter{leaf: m.forHost}
			result = x.export(result)
			return result, cmp.Or(err, x.err)
		}
	}
	if m.Callback != nil {
		return m.Callback(function)
	}
	return function
}

func (m *machine) callClosure(c *closure, args []any, kwargs *value.Map) (any, error) {
	f := &frame{parent: c.outer, function: c.Function}
	if err := cmp.Or(m.tick(), c.bind(f, args, kwargs)); err != nil {
		return nil, err
	}
	if c.IsGenerator {
		return m.generator(f), nil
	}
	return m.enter(f)
}

func (m *machine) enter(f *frame) (any, error) {
	if m.depth >= maxDepth {
		return nil, errTooDeep
	}
	m.depth++
	left, err := m.block(f.function.Body, f)
	m.depth--
	return left.value, err
}

// bind gives the parameters their arguments, by Python's rules.
func (c *closure) bind(f *frame, args []any, kwargs *value.Map) error {
	name, count := cmp.Or(c.Name, "a lambda"), len(args)
	slash := slices.IndexFunc(c.Params, func(p plan.Param) bool { return p.Mark == "/" })
	taken := map[string]bool{}
	rest := func() (others []entry) {
		for key, v := range kwargs.All() {
			if !taken[key] {
				others, taken[key] = append(others, entry{key, v}), true
			}
		}
		return others
	}
	for i, p := range c.Params {
		switch {
		case p.Mark == "**":
			f.set(p.Name, textKeyed(rest()))
		case p.Mark == "*" && p.Name != "":
			f.set(p.Name, value.Tuple(args))
			args = nil
		case p.Mark == "*" && len(args) > 0:
			return raisef("TypeError", "%s is given %s, which is too many", name, phrase.Count(count, "argument"))
		case p.Mark != "":
		case len(args) > 0 && i > slash && kwargs.Has(p.Name):
			return raisef("TypeError", "%s is given `%s` twice", name, p.Name)
		case len(args) > 0:
			f.set(p.Name, args[0])
			args = args[1:]
		case i > slash && kwargs.Has(p.Name):
			f.set(p.Name, kwargs.Get(p.Name))
			taken[p.Name] = true
		case p.Default.Op != plan.None:
			f.set(p.Name, c.defaults[i])
		default:
			return raisef("TypeError", "%s is given no argument for `%s`", name, p.Name)
		}
	}
	if unknown := rest(); unknown != nil {
		return raisef("TypeError", "%s has no keyword `%s`", name, unknown[0].key)
	}
	if len(args) > 0 {
		return raisef("TypeError", "%s is given %s, which is too many", name, phrase.Count(count, "argument"))
	}
	return nil
}

// generator runs a function's body in a goroutine, which takes turns with its reader.
// iter.Pull would not do: its coroutines must not cross a call from C.
func (m *machine) generator(f *frame) *iterator {
	type turn struct {
		item any
		err  error
	}
	resume, turns, isRunning, isDone := make(chan bool), make(chan turn), false, false
	f.yield = func(item any) error {
		turns <- turn{item: item}
		if !<-resume {
			return errExhausted
		}
		return nil
	}
	start := func() {
		_, err := m.block(f.function.Body, f)
		turns <- turn{err: cmp.Or(err, errExhausted)}
	}
	next := iterator(func() (any, error) {
		switch {
		case isDone:
			return nil, errExhausted
		case isRunning:
			return nil, raisef("ValueError", "the generator is running already")
		case m.depth >= maxDepth:
			return nil, errTooDeep
		}
		isRunning, m.depth = true, m.depth+1
		if start != nil {
			m.cleanups = append(m.cleanups, func() {
				if !isDone {
					close(resume)
					<-turns
				}
			})
			go start()
			start = nil
		} else {
			resume <- true
		}
		t := <-turns
		isRunning, isDone, m.depth = false, t.err != nil, m.depth-1
		return t.item, t.err
	})
	return &next
}

func (m *machine) yield(v any, isFrom bool, f *frame) error {
	if !isFrom {
		return f.yield(v)
	}
	_, err := m.search(v, func(item any) (bool, error) { return false, f.yield(item) })
	return err
}
