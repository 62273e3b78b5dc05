package planner

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/base/jsonout"
	"github.com/zsdl-lang/zsdl/internal/lang/expr"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/runtime/internal/judge"
	"github.com/zsdl-lang/zsdl/runtime/internal/plan"
)

// script turns the statements of `before` and `steps` into a plan.
type script struct {
	builder
	driver kinds.Family
	bound  map[string]bool
	// columns are the row's variables that still hold what the row says.
	columns map[string]bool
}

// Script plans an invariant of the `steps` kind. inputs are the values of its `for_all`.
func (p *Planner) Script(inv *spec.Invariant, inputs []value.Value) *judge.Check {
	check := &judge.Check{Strict: true, Plan: plan.Plan{
		Timeout: inv.Timeout(p.Target.Timeout), View: plan.Steps, Setup: inv.List("setup"), Env: inv.Map("env"),
	}}
	s := &script{builder: builder{p, check, inv}, driver: p.Target.Library.Backend.Driver,
		bound: map[string]bool{}, columns: map[string]bool{}}
	if s.driver&(kinds.Python|kinds.Node|kinds.C|kinds.Command) == 0 && (check.Setup != nil || check.Env.Len() > 0) {
		s.Refuse("%s takes only steps that need no `setup` and no `env`", s.Target.Library)
	}
	if check.Env.Len() > 0 {
		check.Env = value.MapChildren(check.Env, func(v value.Value) value.Value {
			if v == nil {
				return nil
			}
			return value.Str(v)
		}).(*value.Map)
	}
	for _, name := range inv.Script.Variables {
		v, _ := inv.Plain(name).Decode()
		if p.Target.Spec.Library.Backend.Driver == kinds.Node {
			v, _ = inv.Plain(name).DecodeData()
		}
		s.bind(name, s.constant(v))
		s.columns[name] = true
	}
	for i, input := range inputs {
		s.bind(inv.Script.ForAll.Params[i].Name, s.constant(input))
	}
	if s.driver == kinds.Python && strings.Contains(inv.Script.Before.Text+inv.Script.Main.Text, "await") {
		s.Do(plan.Helper("loop").Call())
	}
	for i, steps := range []*expr.Steps{inv.Script.Before, inv.Script.Main} {
		field := []string{"before", "steps"}[i]
		for _, statement := range steps.Statements {
			s.Begin(judge.Statement{Invariant: inv, Spec: p.Target.Spec, Field: field, Span: statement.Span})
			s.statement(statement)
		}
	}
	return s.finish()
}

func (s *script) bind(name string, e plan.Expr) {
	s.Add(plan.Step{Mode: plan.Do, Exprs: []plan.Expr{e}, Name: name}, nil)
	s.bound[name] = true
	delete(s.columns, name)
}

func (s *script) statement(statement expr.Statement) {
	v, target := statement.Value, statement.Target
	switch {
	case statement.Kind == expr.Import:
		module := plan.Helper("import").Call(plan.Consts(statement.Text, statement.Class)...)
		if s.driver == kinds.Node {
			module = module.Apply(plan.OpAwait, nil).Get("exports")
		}
		s.bind(target.Text, module)
	case statement.Kind == expr.Assert:
		s.assert(v)
	case statement.Kind == expr.Assume:
		s.Assume(s.lower(v))
	case statement.Kind == expr.Raises:
		s.raises(statement)
	case target != nil && target.Kind == expr.Name:
		s.bind(target.Text, s.lower(v))
	case target != nil:
		s.Do(s.assignment(target, v))
	case s.driver == kinds.Command && v.Kind == expr.Invocation && v.Operands[0].Kind == expr.Name && v.Operands[0].Text == "run":
		run := s.Do(s.lower(v))
		s.Require(run.Get("status").Binary("==", number(0)), func(shown []plan.Seen) string {
			return "the command exited with status " + value.Str(shown[0].Value) + "; if it should, bind the run and assert its `status`"
		}, run.Get("status"))
	case s.driver == kinds.Python && v.Kind == expr.Invocation:
		s.Do(plan.Helper("discard").Call(s.lower(v)))
	default:
		s.Do(s.lower(v))
	}
}

func (s *script) assignment(target, v *expr.Term) plan.Expr {
	if target.Kind == expr.Member {
		return plan.Operate(".=", s.lower(target.Operands[0]), plan.Const(target.Text), s.lower(v))
	}
	return plan.Operate("[]=", s.lower(target.Operands[0]), s.lower(target.Operands[1]), s.lower(v))
}

// held evaluates an expression now, unless it is a constant or a variable.
func (s *script) held(e plan.Expr) plan.Expr {
	if e.Op == plan.OpConst || e.Op == plan.OpVar || e.Op == plan.OpLibrary || e.Op == plan.OpHelper {
		return e
	}
	return s.Do(e)
}

// raises evaluates all but the outermost operation first, so that nothing else can raise in its place.
func (s *script) raises(statement expr.Statement) {
	e := s.lower(statement.Value)
	if target := statement.Target; target != nil && target.Kind != expr.Name {
		e = s.assignment(target, statement.Value)
	}
	outermost := &e
	if e.Op == plan.OpAwait && (e.Operands[0].Op == plan.OpCall || e.Operands[0].Op == plan.OpNew) {
		outermost = &e.Operands[0]
	}
	for i := range outermost.Operands {
		operand := &outermost.Operands[i]
		if i == 0 && operand.Op == plan.OpGet && outermost.Op == plan.OpCall {
			operand = &operand.Operands[0] // A method is called on its owner.
		}
		if outermost.Op != plan.OpLambda && outermost.Detail != "and" && outermost.Detail != "or" {
			*operand = s.held(*operand)
		}
	}
	raises := judge.Raises{Class: statement.Class, Text: statement.Text, Quote: value.Repr}
	if s.driver != s.Target.Spec.Library.Backend.Driver {
		// A class of one language says nothing of a port in another.
		raises.Class = map[kinds.Family]string{kinds.Python: "Exception", kinds.Node: "Error"}[s.driver]
		raises.Class = cmp.Or(raises.Class, statement.Class)
	}
	s.Catch(e, raises)
}

func isTest(t *expr.Term) bool {
	return t.Kind == expr.Comparison || t.Kind == expr.Unary && t.Text == "not" ||
		t.Kind == expr.Logic && isTest(t.Operands[0]) && isTest(t.Operands[1])
}

func (s *script) assert(t *expr.Term) {
	if t.Kind == expr.Logic && t.Text == "and" && isTest(t.Operands[0]) {
		s.assert(t.Operands[0])
		s.assert(t.Operands[1])
		return
	}
	assertion := judge.Assertion{Tolerance: s.inv.Number("tolerance")}
	isPair := t.Kind == expr.Comparison && len(t.Names) == 1
	t.WalkNames(s.bound, func(name *expr.Term, _ bool) {
		if s.bound[name.Text] && !slices.Contains(assertion.Variables, name.Text) && (!isPair || !slices.Contains(t.Operands, name)) {
			assertion.Variables = append(assertion.Variables, name.Text)
		}
	})
	if !isPair {
		s.Assert(assertion, s.lower(t))
		return
	}
	sides := []plan.Expr{s.held(s.lower(t.Operands[0])), s.held(s.lower(t.Operands[1]))}
	assertion.Operator, assertion.IsBlank = t.Names[0], t.Operands[1].IsBlank()
	stated := t.Operands[1]
	if assertion.Operator == "==" && s.isStated(t.Operands[0]) && !s.isStated(stated) {
		stated, assertion.IsReversed = t.Operands[0], true
	}
	switch {
	case assertion.Operator != "==" || !s.isStated(stated) || s.inv.Script.ForAll != nil || s.Target.Library.Label != "":
	case stated.Kind == expr.Name:
		assertion.Column = stated.Text
	default:
		assertion.Literal, assertion.Spell = stated.Span, s.spell
	}
	s.Assert(assertion, sides[0].Binary(assertion.Operator, sides[1]), sides...)
}

// isStated reports whether a term is what the author expects: a literal, or a cell of the row.
func (s *script) isStated(t *expr.Term) bool {
	return t.IsLiteral() || t.Kind == expr.Name && s.columns[t.Text]
}

// spell writes a value as a literal of steps, if there is one for it.
func (s *script) spell(actual plan.Seen) (string, bool) {
	written := expr.Write(actual.Value)
	if actual.Opaque {
		written = actual.Literal
	} else if s.driver == kinds.Node && value.Equal(value.Encode(actual.Value).JSON, actual.Value) {
		written = string(value.AppendJSON(nil, actual.Value, jsonout.Spaced))
	}
	return written, expr.IsLiteral(written)
}

var displays = map[expr.TermKind]string{
	expr.ListOf: "list", expr.TupleOf: "tuple", expr.DictOf: "dict", expr.SetOf: "set", expr.Slice: "slice",
}

func (s *script) lower(t *expr.Term) plan.Expr {
	switch t.Kind {
	case expr.Literal:
		return s.literal(t)
	case expr.RegexSource:
		return plan.Helper("regex").Call(plan.Consts(t.Value.(value.Tuple)...)...)
	case expr.Name:
		return s.name(t.Text)
	case expr.Member:
		if owner := s.lower(t.Operands[0]); owner.Op != plan.OpLibrary {
			return owner.Get(t.Text)
		}
		return s.libraryName(t.Text)
	case expr.Lambda:
		outer := s.bound
		s.bound = maps.Clone(outer)
		for _, parameter := range t.Names {
			s.bound[parameter] = true
		}
		body := s.lower(t.Operands[0])
		s.bound = outer
		return body.Apply(plan.OpLambda, value.Texts(t.Names))
	case expr.Keyword:
		return s.lower(t.Operands[0])
	}
	operands := make([]plan.Expr, len(t.Operands))
	var keywords value.Value
	for i, operand := range t.Operands {
		if operands[i] = s.lower(operand); operand.Kind == expr.Keyword {
			earlier, _ := keywords.(value.List)
			keywords = append(earlier, operand.Text)
		}
	}
	switch {
	case t.Kind == expr.Invocation || t.Kind == expr.Creation && s.driver != kinds.Node:
		return plan.Expr{Op: plan.OpCall, Detail: keywords, Operands: operands}
	case t.Kind == expr.Creation:
		return plan.Expr{Op: plan.OpNew, Detail: keywords, Operands: operands}
	case t.Kind == expr.Subscript:
		return plan.Expr{Op: plan.OpIndex, Operands: operands}
	case t.IsAwait():
		return plan.Expr{Op: plan.OpAwait, Operands: operands}
	case t.Kind == expr.Unary && t.Text != "not":
		return plan.Operate("unary "+t.Text, operands...)
	case t.Kind == expr.Comparison:
		return compareAll(t.Names, operands)
	}
	return plan.Operate(cmp.Or(displays[t.Kind], t.Text), operands...)
}

// compareAll evaluates each operand of a chain once, as a lambda's argument.
func compareAll(operators []string, operands []plan.Expr) plan.Expr {
	if len(operators) == 1 {
		return operands[0].Binary(operators[0], operands[1])
	}
	names, all := value.List{"#a0"}, plan.Const(true)
	for i, operator := range operators {
		names = append(names, "#a"+strconv.Itoa(i+1))
		all = all.Binary("and", plan.Var(names[i].(string)).Binary(operator, plan.Var(names[i+1].(string))))
	}
	return all.Apply(plan.OpLambda, names).Call(operands...)
}

func (s *script) literal(t *expr.Term) plan.Expr {
	switch {
	case s.driver == kinds.Node && t.Text == "undefined":
		return plan.Helper("undefined")
	case s.driver == kinds.Node && t.IsBigInt():
		return plan.Const(bigInt(t.Value))
	}
	return s.constant(t.Value)
}

// constant sends Node an integer that a number cannot hold as a BigInt.
func (s *script) constant(v value.Value) plan.Expr {
	if number, isNumber := v.(int64); isNumber && s.driver == kinds.Command {
		s.Numbers = append(s.Numbers, number)
	}
	if s.driver != kinds.Node {
		return plan.Const(v)
	}
	var exact func(value.Value) value.Value
	exact = func(v value.Value) value.Value {
		f, _ := value.Float(v)
		if _, isInteger := value.BigInt(v); isInteger && math.Abs(f) >= 1<<53 && !value.Equal(v, f) {
			return bigInt(v)
		}
		return value.MapChildren(v, exact)
	}
	return plan.Const(exact(v))
}

// name is a variable, else a helper, else the library's. It is never the host language's.
func (s *script) name(name string) plan.Expr {
	switch helper := kinds.LookupHelper(name, s.Target.Spec.Library.Backend.Driver); {
	case s.bound[name]:
		return plan.Var(name)
	case helper == nil:
		return s.libraryName(name)
	case name == "lib":
		return plan.Library
	case helper.On&s.driver == 0:
		s.Refuse("%s has no `%s`", s.Target.Library, name)
	case name == "struct":
		declared := value.NewMap()
		for name := range s.Target.Spec.Document.Map("types").All() {
			if resolved, err := spec.CTypeOf(s.Target.Spec, name); err == nil {
				declared.Set(name, resolved)
			}
		}
		return plan.Helper("structs").Call(plan.Const(declared))
	}
	return plan.Helper(name)
}

func (s *script) libraryName(name string) plan.Expr {
	binding := s.Target.Library.Bindings[name]
	symbol := cmp.Or(binding.Symbol, name)
	if s.driver == kinds.C {
		return s.symbol(symbol, s.prototype(name, binding.Prototype))
	}
	path := strings.Split(symbol, ".")
	return plan.Expr{Op: plan.OpName, Detail: path[0]}.Get(path[1:]...)
}
