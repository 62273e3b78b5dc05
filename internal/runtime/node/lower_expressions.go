package node

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/planner"
)

// absence selects what happens when a missing property is read. worker/access.js uses the same numbers.
type absence int

const (
	// tolerated gives undefined, as for an argument of a call.
	tolerated absence = iota
	// refused fails the invariant. Otherwise a misspelt property would pass most tests for inequality.
	refused
	// kept stores a marker in the variable, so that the code which reads it decides.
	kept
	// expected gives undefined even past the end of a list, because the comparison mentions `undefined`.
	expected
)

// absenceIn returns the absence for the operands of a comparison or an assertion.
func absenceIn(exprs []plan.Expr) absence {
	isUndefined := func(e plan.Expr) bool { return e.IsHelper("undefined") }
	if slices.ContainsFunc(exprs, func(e plan.Expr) bool { return e.Holds(isUndefined) }) {
		return expected
	}
	return refused
}

// constant writes a constant. In steps, an integer that a JavaScript number cannot hold is sent as a BigInt.
func (l *lowerer) constant(v value.Value) {
	if l.plan.View == plan.Steps {
		v = exactly(v)
	}
	l.Const("$k", v)
}

func exactly(v value.Value) value.Value {
	f, _ := value.Float(v)
	if isUnsafeInteger(v) && !value.Equal(v, f) {
		return planner.BigInt(v)
	}
	return value.MapChildren(v, exactly)
}

func isUnsafeInteger(v value.Value) bool {
	f, _ := value.Float(v)
	_, isFloat := v.(float64)
	return !isFloat && math.Abs(f) >= 1<<53
}

// within writes some expressions between two pieces of code.
func (l *lowerer) within(before string, exprs []plan.Expr, after string) {
	l.Write(before)
	for i, e := range exprs {
		if i > 0 {
			l.Write(", ")
		}
		l.expr(e)
	}
	l.Write(after)
}

func (l *lowerer) variable(e plan.Expr) {
	name := e.Name()
	if e.Op == plan.OpField {
		l.Write("$c.members[")
		l.constant(name)
		l.Write("]")
		return
	}
	if !strings.HasPrefix(name, "#") && !l.isNamed[name] {
		if l.isNamed == nil {
			l.isNamed = map[string]bool{}
		}
		l.isNamed[name], l.variables = true, append(l.variables, name)
	}
	l.Write(identifier(name))
}

func (l *lowerer) expr(e plan.Expr) { l.read(e, l.absence) }

// read writes an expression. rule applies to its outermost variable or property, and l.absence to the rest.
func (l *lowerer) read(e plan.Expr, rule absence) {
	ending := ", " + strconv.Itoa(int(rule)) + ")"
	switch e.Op {
	case plan.OpVar, plan.OpField:
		if strings.HasPrefix(e.Name(), "#") {
			l.variable(e)
			return
		}
		l.Write("$.read(")
		l.variable(e)
		l.Write(ending)
	case plan.OpGet:
		l.within("$.get(", []plan.Expr{e.Operands[0]}, ", ")
		l.constant(e.Detail)
		l.Write(ending)
	case plan.OpIndex:
		l.within("$.item(", e.Operands, ending)
	default:
		l.other(e)
	}
}

func (l *lowerer) other(e plan.Expr) {
	switch e.Op {
	case plan.None:
		l.Write("undefined")
	case plan.OpConst:
		l.literal(e.Detail)
	case plan.OpLibrary:
		l.namesLibrary = true
		l.Write("$.whole()")
	case plan.OpHelper:
		if e.Name() == "this" {
			l.Write("$receiver")
			return
		}
		l.Write(`$.helper("`, e.Name(), `")`) // The planner chose this name, so it is safe to write as code.
	case plan.OpName, plan.OpHost:
		l.reference(e)
		l.Write(".value")
	case plan.OpCall, plan.OpNew, plan.OpCheck, plan.OpMaybe:
		l.call(e)
	case plan.OpSpread:
		l.within("...$.drain(", e.Operands, ")")
	case plan.OpAwait:
		l.within("(await ", e.Operands, ")")
	case plan.OpYield:
		if e.Detail == true {
			l.within("(yield* $.iterable(", e.Operands, "))")
		} else {
			l.within("(yield ", e.Operands, ")")
		}
	case plan.OpCompare:
		l.comparison(e)
	case plan.OpFunction:
		l.function(e.Detail.(*plan.Function))
	case plan.OpComprehension:
		l.comprehension(e)
	default:
		l.operation(e)
	}
}

// literal writes a constant. In code that may repeat, a collection is copied each time, because the library may change
// it.
func (l *lowerer) literal(v value.Value) {
	switch v.(type) {
	case value.List, value.Tuple, value.Bytes, *value.Map:
		if l.repeats {
			l.Write("$.fresh(")
			l.constant(v)
			l.Write(")")
			return
		}
	}
	l.constant(v)
}

// reference writes a value together with its receiver and name, so that a call gets its `this` and a failure can name
// it.
func (l *lowerer) reference(e plan.Expr) {
	switch e.Op {
	case plan.OpName, plan.OpHost:
		l.namesLibrary = l.namesLibrary || e.Op == plan.OpName && len(e.Operands) == 0
		l.Write("$.", string(e.Op), "(")
		l.constant(e.Detail)
		l.within(", [", e.Operands, "])")
	case plan.OpGet:
		l.within("$.member(", e.Operands, ", ")
		l.constant(e.Detail)
		l.Write(")")
	case plan.OpIndex:
		l.within("$.keyed(", e.Operands, ")")
	default:
		l.within("$.member(", []plan.Expr{e}, ", [])")
	}
}

// callee writes the function of a call. If the plan has a wrong library, that may substitute another.
func (l *lowerer) callee(e plan.Expr) {
	if l.plan.Wrong == nil || e.Op == plan.OpHelper || e.Op == plan.OpFunction {
		l.reference(e)
		return
	}
	l.Write("$.watch(")
	l.reference(e)
	l.Write(", ")
	l.constant(e.Path())
	l.Write(")")
}

func isSuperInit(e plan.Expr) bool {
	return e.Op == plan.OpCall && e.Operands[0].Op == plan.OpGet && e.Operands[0].Names()[0] == "__init__" &&
		e.Operands[0].Operands[0].CallsHelper("super")
}

func (l *lowerer) call(e plan.Expr) {
	switch {
	case (e.CallsHelper("super") || isSuperInit(e)) && l.self == "":
		l.Write("$.parent()")
		return
	case e.CallsHelper("super"):
		l.Write("$.parent($c, ", l.self, ")")
		return
	case isSuperInit(e):
		// In JavaScript the object does not exist until the base constructor has run.
		l.Write("void (", l.self, " = $.initParent(", l.self, ", ")
		l.arguments(e)
		l.Write("))")
		return
	case e.Op == plan.OpMaybe:
		l.Write("$.maybe(")
		l.constant(e.Detail)
		l.Write(", ")
	default:
		l.Write("$.", map[plan.Op]string{plan.OpCall: "call", plan.OpNew: "construct", plan.OpCheck: "checking"}[e.Op], "(")
	}
	l.callee(e.Operands[0])
	l.Write(", ")
	l.arguments(e)
	l.Write(")")
}

// arguments writes a list of the positional arguments, and then a list of keyword entries or undefined.
func (l *lowerer) arguments(call plan.Expr) {
	positional, keywords, named := call.Arguments()
	l.within("[", positional, "], ")
	if keywords == nil {
		l.Write("undefined")
		return
	}
	var pairs []plan.Expr
	for i, keyword := range keywords {
		if keyword == "**" {
			pairs = append(pairs, named[i].Apply(plan.OpSpread, nil), plan.Expr{})
		} else {
			pairs = append(pairs, plan.Const(keyword), named[i])
		}
	}
	l.entries(pairs)
}

func (l *lowerer) entries(pairs []plan.Expr) {
	l.Write("[")
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0].Op == plan.OpSpread {
			l.within("...$.entries(", pair[0].Operands, "), ")
		} else {
			l.within("[", pair, "], ")
		}
	}
	l.Write("]")
}

func (l *lowerer) test(e plan.Expr) { l.within("$.truth(", []plan.Expr{e}, ")") }

func (l *lowerer) comparison(e plan.Expr) {
	outer, left := l.absence, e.Operands[0]
	l.absence = absenceIn(e.Operands)
	l.Write("(")
	for i, operator := range e.Names() {
		l.within(`$.relate("`+operator+`", `, []plan.Expr{left}, ", ")
		if i == len(e.Operands)-2 {
			l.within("", e.Operands[i+1:], "))")
			break
		}
		held := l.temporary()
		l.within(held+" = ", e.Operands[i+1:i+2], ") && ")
		left = plan.Var("#" + held[1:])
	}
	l.absence = outer
}

func (l *lowerer) operation(e plan.Expr) {
	operator, operands := e.Name(), e.Operands
	switch operator {
	case "list", "tuple":
		l.within("[", operands, "]")
	case "set", "slice", "join", "format":
		l.within("$.make."+operator+"([", operands, "])")
	case "dict":
		l.Write("$.make.dict(")
		l.entries(operands)
		l.Write(")")
	case "not":
		l.Write("!")
		l.test(operands[0])
	case "if":
		l.Write("(")
		l.test(operands[1])
		l.within(" ? ", operands[:1], " : ")
		l.within("", operands[2:], ")")
	case "and", "or":
		held := l.temporary()
		l.within("($.truth("+held+" = ", operands[:1], ") === "+strconv.FormatBool(operator == "or")+" ? "+held+" : ")
		l.within("", operands[1:], ")")
	default:
		l.Write("$.number(")
		l.arithmetic(e)
		l.Write(")")
	}
}

func isArithmetic(e plan.Expr) bool {
	return e.Op == plan.OpOperator && (strings.HasPrefix(e.Name(), "unary ") || e.Name()[0] < 'a' || e.Name() == "|")
}

// arithmetic writes nested operators so that integers stay exact between them. $.number converts the final result.
func (l *lowerer) arithmetic(e plan.Expr) {
	switch {
	case isArithmetic(e):
		l.Write(`$.operate("`, e.Name(), `", `, strconv.FormatBool(slices.ContainsFunc(e.Operands, l.isFloat)))
		for _, operand := range e.Operands {
			l.Write(", ")
			l.arithmetic(operand)
		}
		l.Write(")")
	case isUnsafeInteger(l.known(e)):
		l.within("$.exact(", []plan.Expr{e}, ")")
	default:
		l.expr(e)
	}
}

// known returns the value of a constant or the initial value of an input, and otherwise nil.
func (l *lowerer) known(e plan.Expr) value.Value {
	switch e.Op {
	case plan.OpConst:
		return e.Detail
	case plan.OpVar:
		return l.plan.Inputs.Get(e.Name())
	}
	return nil
}

// isFloat reports whether an expression is known to be a float. JavaScript cannot tell 2.0 from 2 at run time.
func (l *lowerer) isFloat(e plan.Expr) bool {
	_, isFloat := l.known(e).(float64)
	return isFloat || isArithmetic(e) && (e.Is("/") || slices.ContainsFunc(e.Operands, l.isFloat))
}

// comprehension writes a comprehension as a generator. Each item is yielded inside a list, because an async generator
// would await a bare promise.
func (l *lowerer) comprehension(e plan.Expr) {
	f := e.Detail.(*plan.Function)
	clauses, item := e.Clauses()
	if f.IsAsync {
		l.Write(`(await $.collectAsync("`, f.Name, `", `, strconv.Itoa(len(item)), ", (async function* ($first) ")
	} else {
		l.Write(`($.collect("`, f.Name, `", `, strconv.Itoa(len(item)), ", (function* ($first) ")
	}
	l.body(f.Locals, func() {
		l.repeats = true
		for i, clause := range clauses {
			if clause.Op == plan.OpIf {
				l.Write("if (")
				l.test(clause.Operands[0])
				l.Write(") { ")
				continue
			}
			l.Write("for ", awaitIf(clause.Detail == true), "(const $i of ")
			if i == 0 {
				l.Write("$first) { ")
			} else {
				l.within("$.iterable(", clause.Operands[:1], ")) { ")
			}
			l.assign(clause.Operands[1], func() { l.Write("$i") })
		}
		l.within("yield [", item, "];"+strings.Repeat(" }", len(clauses)))
	})
	l.within(")($.iterable(", clauses[0].Operands[:1], "))))")
}
