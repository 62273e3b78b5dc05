package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// jump says how a block was left: by a Return with its value, a Break or a Continue. The zero jump means that it ran to
// its end.
type jump struct {
	mode  plan.Mode
	value any
}

func (m *machine) block(steps []plan.Step, f *frame) (jump, error) {
	for i := range steps {
		left, err := m.statement(&steps[i], f)
		if err != nil && !errors.Is(err, m.blamed) && steps[i].ID >= 0 {
			m.blamed, m.step = err, steps[i].ID
		}
		if err != nil || left.mode != "" {
			return left, err
		}
	}
	return jump{}, nil
}

func (m *machine) statement(s *plan.Step, f *frame) (jump, error) {
	switch s.Mode {
	case plan.Break, plan.Continue:
		return jump{mode: s.Mode}, nil
	case plan.Catch:
		return m.catch(s, f)
	case plan.Look:
		return jump{}, m.look(s, f)
	case plan.Update:
		return jump{}, m.update(s, f)
	case plan.Delete:
		return jump{}, m.delete(s.Exprs, f)
	case plan.Assert:
		return jump{}, m.assert(s, f)
	case plan.Define:
		return jump{}, m.define(s, f)
	case plan.With, plan.Warns, plan.Class, plan.Annotate:
		return jump{}, fmt.Errorf("only Python and Node have `%s`", s.Mode)
	}
	first, err := m.eval(s.Exprs[0], f)
	if err != nil {
		return jump{}, err
	}
	switch s.Mode {
	case plan.Do:
		if s.Name != "" {
			f.set(s.Name, first)
		}
	case plan.Assign:
		for i := 1; i < len(s.Exprs) && err == nil; i++ {
			err = m.assign(s.Exprs[i], first, f)
		}
	case plan.If:
		return m.branch(s, first, f)
	case plan.For:
		return m.loop(s, first, f)
	case plan.Return:
		return jump{plan.Return, first}, nil
	case plan.Raise:
		err = m.raise(first)
	default:
		err = m.report(s, first, f)
	}
	return jump{}, err
}

// report runs the steps that report their values, such as Observe and Require.
func (m *machine) report(s *plan.Step, first any, f *frame) error {
	isTest := s.Mode == plan.Require || s.Mode == plan.Test || s.Mode == plan.Assume
	if isTest && data(first) == true {
		return nil
	}
	rest, err := m.evalEach(s.Exprs[1:], f)
	if err != nil {
		return err
	}
	if s.Mode == plan.Compare {
		actual := See(first)
		if !actual.Opaque && value.Equal(See(rest[0]).Value, actual.Value) {
			return nil
		}
	}
	return m.addSighting(s, isTest && s.Mode != plan.Test, append([]any{first}, rest...)...)
}

func (m *machine) assert(s *plan.Step, f *frame) error {
	tested, shown := s.Sides()
	values, err := m.evalEach(tested, f)
	if err != nil {
		return err
	}
	if s.Text != "" {
		holds := false
		if s.Text != plan.Blank {
			holds, err = m.compare(s.Text, values[0], values[1])
		}
		values = append([]any{holds}, values...)
	}
	if err != nil {
		return err
	}
	if data(values[0]) == true {
		m.held++
		return nil
	}
	for _, variable := range shown {
		v, unbound := f.get(variable.Name())
		if unbound != nil {
			v = Opaque("")
		}
		values = append(values, v)
	}
	return m.addSighting(s, true, values...)
}

// catch implements plan.Catch. The library's rejections have no class here, so any of them matches.
func (m *machine) catch(s *plan.Step, f *frame) (jump, error) {
	var returned any
	_, err := m.block(s.Body, f)
	if err == nil {
		returned, err = m.eval(s.Exprs[0], f)
	}
	if err == nil {
		return jump{}, m.addSighting(s, true, returned)
	}
	fault, _ := errors.AsType[*plan.Fault](err)
	raised, isOwn := errors.AsType[*exception](err)
	if isOwn {
		fault = plan.Faultf(plan.Raised, "raised %s: %s", raised.class, raised.message)
	}
	if fault == nil || fault.Cause != plan.Raised || m.hasFailed {
		return jump{}, err
	}
	fault.HasClass, fault.HasText = !isOwn || raised.is(s.Class), strings.Contains(fault.Message, s.Text)
	if !fault.HasClass || !fault.HasText {
		m.blamed, m.step = fault, s.ID
		return jump{}, fault
	}
	if !isOwn {
		raised = &exception{class: s.Class, message: fault.Message, args: value.Tuple{fault.Message}}
	}
	m.held++
	return jump{}, m.assign(s.Optional(1), raised, f)
}

func (m *machine) raise(v any) error {
	if class, isClass := v.(exceptionClass); isClass {
		v = &exception{class: string(class), message: string(class)}
	}
	raised, isException := v.(*exception)
	if !isException {
		return fmt.Errorf("%s cannot be raised", typeName(v))
	}
	return raised
}

func (m *machine) branch(s *plan.Step, condition any, f *frame) (jump, error) {
	holds, err := truth(condition)
	switch {
	case err != nil:
		return jump{}, err
	case holds:
		return m.block(s.Body, f)
	}
	return m.block(s.Else, f)
}

func (m *machine) loop(s *plan.Step, items any, f *frame) (jump, error) {
	next, err := m.iterate(items)
	if m.items == nil {
		m.items = map[int]any{}
	}
	delete(m.items, s.ID)
	for err == nil {
		var item any
		item, err = next()
		if errors.Is(err, errExhausted) {
			return m.block(s.Else, f)
		}
		if err == nil {
			m.items[s.ID], err = item, m.assign(s.Exprs[1], item, f)
		}
		var left jump
		if err == nil {
			left, err = m.block(s.Body, f)
		}
		if left.mode == plan.Break {
			break
		}
		if left.mode == plan.Return {
			return left, err
		}
	}
	return jump{}, err
}

func (m *machine) define(s *plan.Step, f *frame) error {
	decorators, err := m.evalEach(s.Exprs[2:], f)
	if err != nil {
		return err
	}
	function, err := m.eval(s.Exprs[1], f)
	for _, decorator := range slices.Backward(decorators) {
		if err == nil {
			function, err = m.call(decorator, []any{function}, nil)
		}
	}
	if err != nil {
		return err
	}
	return m.assign(s.Exprs[0], function, f)
}

func (m *machine) assign(target plan.Expr, v any, f *frame) error {
	switch target.Op {
	case plan.None:
		return nil
	case plan.OpVar:
		f.set(target.Name(), v)
		return nil
	case plan.OpOperator:
		return m.unpack(target.Operands, v, f)
	}
	owner, key, err := m.place(target, f)
	if err != nil {
		return err
	}
	return m.setItem(owner, key, v)
}

// place evaluates the object and the key of an attribute or a subscript.
func (m *machine) place(target plan.Expr, f *frame) (owner, key any, err error) {
	if target.Op != plan.OpGet && target.Op != plan.OpIndex {
		return nil, nil, errors.New("a name of this library cannot be assigned")
	}
	operands, err := m.evalEach(target.Operands, f)
	switch {
	case err != nil:
		return nil, nil, err
	case target.Op == plan.OpGet:
		return operands[0], target.Names()[0], nil
	}
	return operands[0], operands[1], nil
}

func (m *machine) unpack(targets []plan.Expr, v any, f *frame) error {
	items, err := m.drain(v)
	if err != nil {
		return err
	}
	star := slices.IndexFunc(targets, func(target plan.Expr) bool { return target.Op == plan.OpSpread })
	end := len(items) - (len(targets) - star - 1)
	if star >= 0 && end >= star {
		items = slices.Concat(items[:star], []any{&list{items[star:end:end]}}, items[end:])
	}
	if len(items) != len(targets) {
		return raisef("ValueError", "%d values cannot be unpacked into %d targets", len(items), len(targets))
	}
	for i := 0; i < len(items) && err == nil; i++ {
		target := targets[i]
		if i == star {
			target = target.Operands[0]
		}
		err = m.assign(target, items[i], f)
	}
	return err
}

func (m *machine) update(s *plan.Step, f *frame) error {
	target := s.Exprs[0]
	var owner, key, old any
	var err error
	if target.Op == plan.OpVar {
		old, err = f.get(target.Name())
	} else {
		owner, key, err = m.place(target, f)
	}
	if err == nil && target.Op == plan.OpGet {
		old, err = m.attribute(owner, value.Str(key))
	} else if err == nil && target.Op == plan.OpIndex {
		old, err = m.item(owner, key)
	}
	var operand, updated any
	if err == nil {
		operand, err = m.eval(s.Exprs[1], f)
	}
	if err == nil {
		updated, err = m.inPlace(s.Text, old, operand)
	}
	switch {
	case err != nil:
		return err
	case target.Op == plan.OpVar:
		return m.assign(target, updated, f)
	}
	return m.setItem(owner, key, updated)
}

func (m *machine) delete(targets []plan.Expr, f *frame) error {
	for _, target := range targets {
		if target.Op == plan.OpVar {
			if _, err := f.get(target.Name()); err != nil {
				return err
			}
			delete(f.owner(target.Name()).variables, target.Name())
			continue
		}
		owner, key, err := m.place(target, f)
		if err == nil {
			err = m.deleteItem(owner, key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
