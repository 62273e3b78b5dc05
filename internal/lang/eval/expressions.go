package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (m *machine) eval(e plan.Expr, f *frame) (any, error) {
	switch e.Op {
	case plan.OpConst, plan.None:
		return fromData(e.Detail, false), nil
	case plan.OpVar:
		return f.get(e.Name())
	case plan.OpLibrary:
		return m.libraryName("")
	case plan.OpName:
		return m.nameOr(e, f)
	case plan.OpHost:
		return m.hostName(e.Name())
	case plan.OpHelper:
		return m.helper(e.Name())
	case plan.OpGet:
		return m.get(e, f, false)
	case plan.OpCall, plan.OpNew:
		return m.evalCall(e, f)
	case plan.OpCheck:
		result, err := m.evalCall(e, f)
		if err == nil {
			m.held++
		}
		return result, err
	case plan.OpCompare:
		return m.chain(e, f)
	case plan.OpFunction:
		return m.function(e.Detail.(*plan.Function), f)
	case plan.OpComprehension:
		return m.comprehension(e, f)
	case plan.OpOperator:
		return m.operation(e, f)
	}
	operands, err := m.evalEach(e.Operands, f)
	switch {
	case err != nil:
		return nil, err
	case e.Op == plan.OpIndex:
		return m.item(operands[0], operands[1])
	case e.Op == plan.OpYield:
		return nil, m.yield(operands[0], e.Detail == true, f)
	}
	return operands[0], nil // This is `await` or a spread. Nothing here is ever pending, so both give the operand.
}

// evalEach evaluates a list of expressions, and expands each OpSpread into its items.
func (m *machine) evalEach(exprs []plan.Expr, f *frame) ([]any, error) {
	values := make([]any, 0, len(exprs))
	for _, e := range exprs {
		v, err := m.eval(e, f)
		items := []any{v}
		if err == nil && e.Op == plan.OpSpread {
			items, err = m.drain(v)
		}
		if err != nil {
			return nil, err
		}
		values = append(values, items...)
	}
	return values, nil
}

func (m *machine) libraryName(name string) (any, error) {
	if m.Function == nil {
		return nil, fmt.Errorf("the library has no `%s`", name)
	}
	if m.Spelling != nil {
		name = m.Spelling(name)
	}
	function, err := m.Function(name)
	m.hasReached = m.hasReached || err == nil
	return function, err
}

// nameOr looks up a name in the library, and otherwise evaluates the expression's fallback.
func (m *machine) nameOr(e plan.Expr, f *frame) (any, error) {
	hadReached := m.hasReached
	found, err := m.libraryName(e.Name())
	if len(e.Operands) == 0 || err == nil && !m.FindsAny {
		return found, err
	}
	m.hasReached = hadReached
	other, otherErr := m.eval(e.Operands[0], f)
	helper, isHelper := other.(builtin)
	if err != nil || !isHelper {
		return other, otherErr
	}
	// Only a call can tell whether the library has the name. Use the helper if it does not, or if an argument cannot be
	// sent.
	return builtin(func(m *machine, args []any, kwargs *value.Map) (any, error) {
		if slices.ContainsFunc(args, func(arg any) bool { return !canBeSent(arg) }) {
			return helper(m, args, kwargs)
		}
		result, err := m.call(found, args, kwargs)
		fault, _ := errors.AsType[*plan.Fault](err)
		if fault != nil && fault.Unknown != "" {
			return helper(m, args, kwargs)
		}
		m.hasReached = true
		return result, err
	}), nil
}

// exceptionClass makes an exception when it is called.
type exceptionClass string

func (m *machine) hostName(name string) (any, error) {
	if strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception") {
		return exceptionClass(name), nil
	}
	return m.libraryName(name)
}

func (m *machine) get(e plan.Expr, f *frame, isCalled bool) (v any, err error) {
	owner, names := e.Operands[0], e.Names()
	switch {
	case m.Spelling != nil && owner.Op == plan.OpLibrary:
		return m.libraryName(strings.Join(names, "."))
	case m.Spelling != nil && owner.Op == plan.OpName && len(owner.Operands) == 0:
		return m.libraryName(owner.Name() + "." + strings.Join(names, "."))
	case owner.Op == plan.OpLibrary:
		v, err = m.libraryName(names[0])
		names = names[1:]
	default:
		v, err = m.eval(owner, f)
	}
	for i := 0; i < len(names) && err == nil; i++ {
		if instance, isInstance := v.(Instance); isInstance {
			v, err = m.member(instance, names[i], isCalled && i == len(names)-1)
		} else {
			v, err = m.attribute(v, names[i])
		}
	}
	return v, err
}

func (m *machine) chain(e plan.Expr, f *frame) (any, error) {
	left, err := m.eval(e.Operands[0], f)
	holds := err == nil
	for i, operator := range e.Detail.(value.List) {
		if !holds {
			break
		}
		right, failed := m.eval(e.Operands[i+1], f)
		if failed != nil {
			return nil, failed
		}
		holds, err = m.compare(operator.(string), left, right)
		left, holds = right, holds && err == nil
	}
	return holds, err
}

func (m *machine) operation(e plan.Expr, f *frame) (any, error) {
	operator := e.Name()
	switch operator {
	case "and", "or", "if":
		return m.choose(operator, e.Operands, f)
	case "dict":
		return m.dictOf(e.Operands, f)
	}
	operands, err := m.evalEach(e.Operands, f)
	if err != nil {
		return nil, err
	}
	switch operator {
	case "list":
		return &list{operands}, nil
	case "tuple":
		return value.Tuple(operands), nil
	case "set":
		return m.setOf(operands)
	case "slice":
		return sliceBounds(operands), nil
	case "join":
		return joinText(operands)
	case "format":
		return format(operands[0], value.Str(operands[1]), value.Str(operands[2]))
	case "not":
		holds, err := truth(operands[0])
		return !holds, err
	}
	if sign, isUnary := strings.CutPrefix(operator, "unary "); isUnary {
		return unary(sign, data(operands[0]))
	}
	return m.binary(operator, data(operands[0]), data(operands[1]))
}

// choose implements `and`, `or` and `if`, evaluating only the operands that are needed.
func (m *machine) choose(operator string, operands []plan.Expr, f *frame) (any, error) {
	tested := operands[0]
	if operator == "if" {
		tested = operands[1]
	}
	condition, err := m.eval(tested, f)
	holds := false
	if err == nil {
		holds, err = truth(condition)
	}
	switch {
	case err != nil:
		return nil, err
	case operator == "if" && holds:
		return m.eval(operands[0], f)
	case operator != "if" && holds == (operator == "or"):
		return condition, nil
	}
	return m.eval(operands[len(operands)-1], f)
}

func (m *machine) dictOf(operands []plan.Expr, f *frame) (any, error) {
	made := &dict{}
	for pair := range slices.Chunk(operands, 2) {
		key, err := m.eval(pair[0], f)
		var v any
		if err == nil {
			v, err = m.eval(pair[1], f)
		}
		if err == nil && pair[0].Op == plan.OpSpread {
			err = m.merge(made, key)
		} else if err == nil {
			err = m.store(made, key, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return made, nil
}

func (m *machine) comprehension(e plan.Expr, outer *frame) (any, error) {
	clauses, item := e.Clauses()
	first, err := m.eval(clauses[0].Operands[0], outer)
	var next iterator
	if err == nil {
		next, err = m.iterate(first)
	}
	if err != nil {
		return nil, err
	}
	f := &frame{parent: outer, function: e.Detail.(*plan.Function)}
	advance := m.clauseIterator(clauses, next, f)
	items := iterator(func() (any, error) {
		if _, err := advance(); err != nil {
			return nil, err
		}
		if len(item) == 2 {
			return m.eval(plan.Operate("tuple", item...), f)
		}
		return m.eval(item[0], f)
	})
	if f.function.Name == "(" {
		return &items, nil
	}
	all, err := m.drain(&items)
	switch {
	case err != nil || f.function.Name == "[":
		return &list{all}, err
	case len(item) == 1:
		return m.setOf(all)
	}
	made := &dict{}
	return made, m.storePairs(made, all)
}

// clauseIterator returns an iterator that sets a comprehension's variables to the next values that pass all its clauses.
func (m *machine) clauseIterator(clauses []plan.Expr, first iterator, f *frame) iterator {
	loops := make([]iterator, len(clauses))
	loops[0] = first
	at := 0
	return func() (any, error) {
		// at is the current clause. When backtracking to a loop, the conditions are skipped.
		for isBack := true; at < len(clauses); {
			if at < 0 {
				return nil, errExhausted
			}
			goesOn, err := m.clause(clauses[at], &loops[at], isBack, f)
			if err != nil {
				return nil, err
			}
			isBack = !goesOn
			if goesOn {
				at++
			} else {
				at--
			}
		}
		at--
		return nil, nil
	}
}

func (m *machine) clause(clause plan.Expr, loop *iterator, isBack bool, f *frame) (goesOn bool, err error) {
	if !isBack {
		v, err := m.eval(clause.Operands[0], f)
		if err == nil && clause.Op == plan.OpIf {
			return truth(v)
		}
		if err == nil {
			*loop, err = m.iterate(v)
		}
		if err != nil {
			return false, err
		}
	}
	if clause.Op == plan.OpIf {
		return false, nil
	}
	item, err := (*loop)()
	if errors.Is(err, errExhausted) {
		return false, nil
	}
	if err == nil {
		err = m.assign(clause.Operands[1], item, f)
	}
	return true, err
}
