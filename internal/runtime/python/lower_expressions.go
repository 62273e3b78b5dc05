package python

import (
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

func (l *lowerer) constant(v value.Value) { l.Const("_k", v) }

// optional writes a word and an expression, unless that is None.
func (l *lowerer) optional(word string, e plan.Expr) {
	if e.Op != plan.None {
		l.Write(word)
		l.expr(e)
	}
}

func (l *lowerer) list(exprs []plan.Expr) {
	for _, e := range exprs {
		l.expr(e)
		l.Write(", ")
	}
}

// within writes some expressions between two pieces of code.
func (l *lowerer) within(before string, exprs []plan.Expr, after string) {
	l.Write(before)
	l.list(exprs)
	l.Write(after)
}

// expr writes an expression, parenthesised as needed to be an operand of any other.
func (l *lowerer) expr(e plan.Expr) {
	switch e.Op {
	case plan.None:
		l.Write("None")
	case plan.OpConst:
		l.literal(e.Detail)
	case plan.OpVar, plan.OpField:
		l.Write(identifier(e.Name()))
	case plan.OpLibrary:
		l.namesLibrary = true
		l.Write("_z.whole()")
	case plan.OpHelper:
		l.helper(e.Name())
	case plan.OpName, plan.OpHost:
		l.namesLibrary = l.namesLibrary || e.Op == plan.OpName && len(e.Operands) == 0
		l.Write("_z.", string(e.Op), "(")
		l.constant(e.Detail)
		l.within(", ", e.Operands, ")")
	case plan.OpGet:
		l.Write("_z.get(")
		l.expr(e.Operands[0])
		l.Write(", ")
		l.constant(e.Detail)
		l.Write(")")
	case plan.OpIndex:
		l.expr(e.Operands[0])
		l.optional("[", e.Operands[1])
		l.Write("]")
	case plan.OpCall, plan.OpNew, plan.OpCheck, plan.OpMaybe:
		l.call(e)
	case plan.OpSpread:
		l.optional("*", e.Operands[0])
	case plan.OpCompare:
		l.comparison(e, "False")
	case plan.OpOperator:
		l.operation(e)
	default:
		l.scoped(e)
	}
}

// scoped writes await, yield, lambdas and comprehensions, which depend on or open a function scope.
func (l *lowerer) scoped(e plan.Expr) {
	outer := l.surroundings
	switch {
	case e.Op == plan.OpAwait && !l.canAwait:
		l.waits = true
		l.optional("_z.wait(", e.Operands[0])
	case e.Op == plan.OpAwait:
		l.optional("(await ", e.Operands[0])
	case e.Op == plan.OpYield && e.Detail == true:
		l.optional("(yield from ", e.Operands[0])
	case e.Op == plan.OpYield:
		l.optional("(yield ", e.Operands[0])
	case e.Op == plan.OpFunction:
		f := e.Detail.(*plan.Function)
		l.Write("(lambda ")
		l.params(f)
		l.repeats = true
		l.optional(": ", f.Body[0].Exprs[0])
	default:
		l.repeats = true
		l.comprehension(e)
	}
	l.Write(")")
	l.surroundings = outer
}

// literal writes a constant. In code that may repeat, a collection is copied each time, because the library may change
// it.
func (l *lowerer) literal(v value.Value) {
	_, isMap := v.(*value.Map)
	_, hasItems := value.Items(v)
	if !l.repeats || !isMap && !hasItems {
		l.constant(v)
		return
	}
	l.Write("_z.fresh(")
	l.constant(v)
	l.Write(")")
}

// helper writes a helper's name. The planner chose it, so it is safe to write as code.
func (l *lowerer) helper(name string) {
	switch name {
	case "super":
		l.Write(name) // Python finds the enclosing class only if `super` is written literally.
	case "import":
		l.Write("_z.load")
	default:
		l.Write(`_z.helper("`, name, `")`)
	}
}

// callee writes the function of a call. If the plan has a wrong library, that may substitute another.
func (l *lowerer) callee(e plan.Expr) {
	l.Write("_z.callee(")
	l.function(e)
	l.Write(")")
}

func (l *lowerer) function(e plan.Expr) {
	if l.plan.Wrong == nil || e.Op == plan.OpHelper || e.Op == plan.OpFunction {
		l.expr(e)
		return
	}
	owner, names := e, value.Value(value.List{})
	if e.Op == plan.OpGet {
		owner, names = e.Operands[0], e.Detail
	}
	l.optional("_z.watch(", owner)
	l.Write(", ")
	l.constant(value.Tuple{names, e.Path()})
	l.Write(")")
}

func (l *lowerer) call(e plan.Expr) {
	function := e.Operands[0]
	switch {
	case e.Op == plan.OpMaybe:
		l.Write("_z.maybe(")
		l.constant(e.Detail)
		l.Write(", ")
		l.function(function)
		l.within(", [", e.Operands[1:], "])")
	case l.plan.View != plan.Steps:
		positional, keywords, named := e.Arguments()
		l.Write("_z.call(")
		l.function(function)
		l.within(", [", positional, "], {")
		for i, keyword := range keywords {
			l.constant(keyword)
			l.optional(": ", named[i])
			l.Write(", ")
		}
		l.Write("})")
	case e.Op == plan.OpCheck:
		l.Write("_z.checking(")
		l.callee(function)
		l.Write(")")
		l.arguments(e)
	case function.Op == plan.OpHelper:
		l.expr(function)
		l.arguments(e)
	default:
		l.callee(function)
		l.arguments(e)
	}
}

// arguments writes a call's arguments. Each keyword is passed as **{name: value}, because it may be a reserved word.
func (l *lowerer) arguments(call plan.Expr) {
	positional, keywords, named := call.Arguments()
	l.within("(", positional, "")
	for i, keyword := range keywords {
		if keyword == "**" {
			l.optional("**", named[i])
			l.Write(", ")
			continue
		}
		l.Write("**{")
		l.constant(keyword)
		l.optional(": ", named[i])
		l.Write("}, ")
	}
	l.Write(")")
}

// test writes an expression that is used only for its truth. In that position, arrays are equal if their shapes and
// items are.
func (l *lowerer) test(e plan.Expr) {
	switch {
	case e.Op == plan.OpCompare:
		l.comparison(e, "True")
	case e.Is("not"):
		l.expr(e)
	case e.Is("and") || e.Is("or"):
		l.Write("(")
		l.test(e.Operands[0])
		l.Write(" ", e.Name(), " ")
		l.test(e.Operands[1])
		l.Write(")")
	default:
		l.optional("_z.told(", e)
		l.Write(")")
	}
}

// comparison writes a comparison. A chain such as `a < b < c` stays a Python chain, so that each operand is evaluated
// at most once.
func (l *lowerer) comparison(e plan.Expr, isTest string) {
	operators := e.Names()
	if len(operators) == 1 {
		l.within(`_z.relate("`+operators[0]+`", `, e.Operands, isTest+")")
		return
	}
	l.Write("(")
	for i, operator := range append([]string{""}, operators...) {
		l.Write(codeIf(i > 0, " == "))
		l.optional(`_z.link("`+operator+`", `, e.Operands[i])
		l.Write(")")
	}
	l.Write(")")
}

func (l *lowerer) operation(e plan.Expr) {
	operator, operands := e.Name(), e.Operands
	switch operator {
	case "list":
		l.within("[", operands, "]")
	case "tuple":
		l.within("(", operands, ")")
	case "set":
		l.within("{", operands, "}")
	case "slice", "join", "format":
		l.within(`_z.helper("`+operator+`")(`, operands, ")")
	case "dict":
		l.Write("{")
		for pair := range slices.Chunk(operands, 2) {
			if pair[0].Op == plan.OpSpread {
				l.optional("**", pair[0].Operands[0])
			} else {
				l.expr(pair[0])
				l.optional(": ", pair[1])
			}
			l.Write(", ")
		}
		l.Write("}")
	case "not":
		l.Write("(not ")
		l.test(operands[0])
		l.Write(")")
	case "if":
		l.optional("(", operands[0])
		l.Write(" if ")
		l.test(operands[1])
		l.optional(" else ", operands[2])
		l.Write(")")
	default:
		l.Write("(")
		l.infix(e)
		l.Write(")")
	}
}

// infix writes an operator. It leaves out the inner parentheses of `a + b + c`, because Python limits their nesting.
func (l *lowerer) infix(e plan.Expr) {
	sign, isUnary := strings.CutPrefix(e.Name(), "unary ")
	left := e.Operands[0]
	switch {
	case isUnary:
		l.optional(sign, left)
		return
	case left.Is(sign) && sign != "**":
		l.infix(left)
	case sign == "and" || sign == "or":
		l.test(left)
	default:
		l.expr(left)
	}
	l.optional(" "+sign+" ", e.Operands[1])
}

func (l *lowerer) comprehension(e plan.Expr) {
	clauses, item := e.Clauses()
	bracket := e.Detail.(*plan.Function).Name
	l.optional("("+bracket, item[0])
	if len(item) == 2 {
		l.optional(": ", item[1])
	}
	for _, clause := range clauses {
		if clause.Op == plan.OpIf {
			l.Write(" if ")
			l.test(clause.Operands[0])
			continue
		}
		l.Write(codeIf(clause.Detail == true, " async"), " for ")
		l.target(clause.Operands[1])
		l.optional(" in ", clause.Operands[0])
	}
	l.Write(map[string]string{"(": ")", "[": "]", "{": "}"}[bracket])
}

// target writes the target of an assignment. An attribute is written as a subscript, so that its name can travel as
// data.
func (l *lowerer) target(e plan.Expr) {
	switch e.Op {
	case plan.OpGet:
		names := e.Names()
		l.optional("_z.attributes(", e.Operands[0].Get(names[:len(names)-1]...))
		l.Write(")[")
		l.constant(names[len(names)-1])
		l.Write("]")
	case plan.OpSpread:
		l.Write("*")
		l.target(e.Operands[0])
	case plan.OpOperator:
		l.Write("(")
		for _, item := range e.Operands {
			l.target(item)
			l.Write(", ")
		}
		l.Write(")")
	default:
		l.expr(e)
	}
}

func (l *lowerer) params(f *plan.Function) {
	for _, param := range f.Params {
		l.Write(param.Mark)
		if param.Name != "" {
			l.Write(identifier(param.Name))
		}
		l.optional(": ", param.Annotation)
		l.optional(" = ", param.Default)
		l.Write(", ")
	}
}
