package planner

import (
	"cmp"
	"slices"

	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
	"github.com/zsdl-lang/zsdl/internal/runtime/judge"
)

// script turns the statements of steps into a plan.
type script struct {
	builder
	steps  *spec.Steps
	driver kinds.Family
	lower  plan.Lowering
	// field names the field being planned: `before`, `steps` or `after`.
	field string
	loops []judge.Loop
	// functions counts the function definitions that enclose the current statement.
	functions int
	// isVia is set while planning the lambda of a binding. Its names refer to the library directly, not through
	// bindings.
	isVia bool
}

// Script plans an invariant of the `steps` kind. For a property, Given adds the inputs.
func (p *Planner) Script(inv *spec.Invariant) *judge.Check {
	check := &judge.Check{Strict: true, TestsInterpreter: p.testsInterpreter(), Plan: plan.Plan{
		Timeout: inv.Timeout(p.Target.Timeout), View: plan.Steps, Setup: inv.List("setup"), Env: inv.Map("env"),
		Tolerance: inv.Number("tolerance"), Inputs: value.NewMap(),
	}}
	s := p.newScript(check, inv, inv.Script)
	if !s.Target.Library.Backend.HasSandbox && (check.Setup != nil || check.Env.Len() > 0) {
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
		check.Inputs.Set(name, s.recordNumbers(v))
	}
	var parts [3][]plan.Step
	for i, part := range inv.Script.Parts {
		s.field = kinds.StepsFields[i]
		parts[i] = s.block(part.Body)
	}
	check.Steps, check.After = append(parts[0], parts[1]...), parts[2]
	return s.finish()
}

func (p *Planner) newScript(check *judge.Check, inv *spec.Invariant, steps *spec.Steps) *script {
	s := &script{builder: builder{p, check, inv}, steps: steps, driver: p.Target.Library.Backend.Driver}
	s.lower, check.IsPort = s.special, s.driver != p.Target.Spec.Library.Backend.Driver
	return s
}

// Given returns the check of a property for one input.
func (p *Planner) Given(property *judge.Check, names []string, input []value.Value) *judge.Check {
	check := *property
	check.Inputs, check.Numbers = check.Inputs.Clone(), slices.Clip(check.Numbers)
	s := script{builder: builder{Check: &check}, driver: p.Target.Library.Backend.Driver}
	for i, v := range input {
		check.Inputs.Set(names[i], s.recordNumbers(v))
	}
	return &check
}

func (s *script) block(body []syntax.Stmt) []plan.Step {
	return s.Block(func() {
		for _, statement := range body {
			s.statement(statement, s.begin(statement))
		}
	})
}

func (s *script) begin(statement syntax.Stmt) (resume func()) {
	return s.Begin(judge.Statement{Invariant: s.inv, Spec: s.Target.Spec, Field: s.field, Span: statement.Place().Span, Loops: s.loops})
}

func (s *script) add(mode plan.Mode, text string, exprs ...plan.Expr) {
	s.Add(plan.Step{Mode: mode, Text: text, Exprs: exprs}, nil)
}

// needsHost refuses a statement that works only where steps run as Python or JavaScript.
func (s *script) needsHost(statement string) {
	if !s.Target.Library.Backend.HostsSteps {
		s.Refuse("%s has no `%s`", s.Target.Library, statement)
	}
}

func asyncIf(isAsync bool) string {
	if isAsync {
		return plan.Async
	}
	return ""
}

// blocks plans the Body and Else of the step that was added last.
func (s *script) blocks(body, otherwise []syntax.Stmt) {
	inner, other := s.block(body), s.block(otherwise)
	s.Last().Body, s.Last().Else = inner, other
}

func (s *script) statement(statement syntax.Stmt, resume func()) {
	switch statement := statement.(type) {
	case *syntax.Do:
		s.do(statement.Value)
	case *syntax.Assign:
		s.assign(statement)
	case *syntax.Update:
		s.add(plan.Update, statement.Operator, s.target(statement.Target), s.lower.Expr(statement.Value))
	case *syntax.Delete:
		s.add(plan.Delete, "", s.targets(statement.Targets)...)
	case *syntax.Assert:
		s.assert(statement.Test, statement.Message)
	case *syntax.Assume:
		s.Assume(s.lower.Expr(statement.Test))
	case *syntax.Expect:
		s.expect(statement, resume)
	case *syntax.Import:
		s.importing(statement)
	case *syntax.If:
		s.add(plan.If, "", s.lower.Expr(statement.Test))
		s.blocks(statement.Body, statement.Else)
	case *syntax.For:
		s.loop(statement)
	case *syntax.With:
		s.needsHost("with")
		s.add(plan.With, asyncIf(statement.IsAsync), s.lower.Expr(statement.Manager), s.target(statement.Target))
		s.blocks(statement.Body, nil)
	case *syntax.Def:
		s.def(statement)
	case *syntax.Class:
		s.needsHost("class")
		head := []plan.Expr{s.target(statement.Name), s.lower.Call(plan.Expr{}, statement.Bases)}
		s.add(plan.Class, docOf(statement.Body), append(head, s.lower.Each(statement.Decorators)...)...)
		s.blocks(statement.Body, nil)
	case *syntax.Return:
		s.add(plan.Return, "", s.lower.Expr(statement.Value))
	case *syntax.Raise:
		s.add(plan.Raise, "", s.lower.Expr(statement.Value), s.lower.Expr(statement.Cause))
	case *syntax.Jump:
		if statement.Word != "pass" {
			s.add(plan.Mode(statement.Word), "")
		}
	}
}

func (s *script) do(e *syntax.Expr) {
	lowered := s.lower.Expr(e)
	switch {
	case e.Kind != syntax.Call:
		s.add(plan.Do, "", lowered)
	case lowered.Operands[0].IsHelper("run"):
		run := s.Do(lowered)
		s.Require(run.Get("status").Binary("==", number(0)), func(shown []plan.Seen) string {
			return "the command exited with status " + value.Str(shown[0].Value) + "; if it should, bind the run and assert its `status`"
		}, run.Get("status"))
	case s.driver == kinds.Python:
		s.add(plan.Do, "", plan.Helper("discard").Call(lowered))
	default:
		s.add(plan.Do, "", lowered)
	}
}

// target lowers the target of an assignment. Unlike in an expression, `lib.NAME` is an ordinary attribute here.
func (s *script) target(e *syntax.Expr) plan.Expr {
	switch {
	case e == nil:
		return plan.Expr{}
	case e.Kind == syntax.Member:
		return s.lower.Expr(e.Operands[0]).Get(e.Text)
	case e.Kind == syntax.Tuple || e.Kind == syntax.List:
		return plan.Operate("tuple", s.targets(e.Operands)...)
	case e.Kind == syntax.Spread:
		return s.target(e.Operands[0]).Apply(plan.OpSpread, nil)
	case e.Kind == syntax.Name && (e.Scope == nil || !e.Scope.IsClass):
		return plan.Var(e.Text)
	}
	return s.lower.Expr(e)
}

func (s *script) targets(exprs []*syntax.Expr) (lowered []plan.Expr) {
	for _, e := range exprs {
		lowered = append(lowered, s.target(e))
	}
	return lowered
}

func (s *script) assign(statement *syntax.Assign) {
	targets, v := s.targets(statement.Targets), s.lower.Expr(statement.Value)
	switch {
	case statement.Annotation != nil && s.driver == kinds.Python && targets[0].Op == plan.OpField:
		s.add(plan.Annotate, "", targets[0], s.lower.Expr(statement.Annotation), v)
	case statement.Value != nil:
		s.add(plan.Assign, "", append([]plan.Expr{v}, targets...)...)
	}
}

func (s *script) importing(statement *syntax.Import) {
	s.needsHost("import")
	top := ""
	if statement.IsTop {
		top = statement.Target.Text
	}
	module := plan.Helper("import").Call(plan.Consts(statement.Module, top)...)
	if s.driver == kinds.Node && s.functions > 0 {
		s.Refuse("on Node, `import` cannot stand in a function; move it to the top of the steps")
	}
	if s.driver == kinds.Node {
		module = module.Apply(plan.OpAwait, nil).Get("exports")
	}
	if statement.Target != nil {
		s.add(plan.Assign, "", module, s.target(statement.Target))
	}
	for _, alias := range statement.Names {
		s.add(plan.Assign, "", module.Get(alias.Name), s.target(alias.Target))
	}
}

func (s *script) loop(statement *syntax.For) {
	s.add(plan.For, asyncIf(statement.IsAsync), s.lower.Expr(statement.Items), s.target(statement.Target))
	outer := s.loops
	s.loops = append(slices.Clip(outer), judge.Loop{ID: s.Last().ID, Target: syntax.Printer{}.Expr(statement.Target)})
	body := s.block(statement.Body)
	s.loops = outer
	otherwise := s.block(statement.Else)
	s.Last().Body, s.Last().Else = body, otherwise
}

func docOf(body []syntax.Stmt) string {
	first, isExpression := body[0].(*syntax.Do)
	if !isExpression {
		return ""
	}
	doc, _ := first.Value.Value.(string)
	return doc
}

func (s *script) def(statement *syntax.Def) {
	f := s.lower.Function(statement.Scope, statement.Params)
	f.Name, f.Doc, f.IsAsync = statement.Name.Text, docOf(statement.Body), statement.IsAsync
	if s.driver == kinds.Python {
		f.Returns = s.lower.Expr(statement.Returns)
		for i, param := range statement.Params {
			f.Params[i].Annotation = s.lower.Expr(param.Annotation)
		}
	}
	head := []plan.Expr{s.target(statement.Name), {Op: plan.OpFunction, Detail: f}}
	s.add(plan.Define, "", append(head, s.lower.Each(statement.Decorators)...)...)
	s.functions++
	f.Body = s.block(statement.Body)
	s.functions--
}

// expect plans `raises` and `warns`.
func (s *script) expect(statement *syntax.Expect, resume func()) {
	class := syntax.Printer{}.Expr(statement.Class)
	step := plan.Step{Exprs: []plan.Expr{{}, s.target(statement.As), {}}, Name: class, Class: class, Text: statement.Text}
	if s.steps.IsVariable(statement.Class.Root()) && !slices.Contains(s.steps.Variables, statement.Class.Root().Text) {
		step.Exprs[2] = s.lower.Expr(statement.Class.Root())
	}
	// A port in another language has other classes, so any exception or warning counts.
	if s.IsPort && statement.IsWarning {
		step.Class = "Warning"
	} else if s.IsPort {
		step.Class = cmp.Or(s.Target.Library.Backend.BaseError, class)
	}
	if statement.IsWarning {
		s.needsHost("warns")
		step.Body = s.block(statement.Body)
		resume()
		s.Warns(step)
		return
	}
	last := statement.Body[len(statement.Body)-1]
	s.Steps = append(s.Steps, s.block(statement.Body[:len(statement.Body)-1])...)
	resumeLast := resume
	if last.Place().Span.Start >= statement.Span.End {
		resumeLast = s.begin(last)
	}
	step.Exprs[0], step.Body = s.raising(last, resumeLast)
	resumeLast()
	s.Catch(step, judge.Raises{Class: step.Class, Text: statement.Text, Quote: value.Repr})
}

// raising plans the statement that must raise, and returns it as an expression or as steps. Its operands are evaluated
// in earlier steps, so that an exception from one of them cannot pass for the expected one.
func (s *script) raising(statement syntax.Stmt, resume func()) (plan.Expr, []plan.Step) {
	assignment, _ := statement.(*syntax.Assign)
	if only, isExpression := statement.(*syntax.Do); isExpression {
		return s.outermost(s.lower.Expr(only.Value)), nil
	}
	if assignment != nil && assignment.Value != nil && assignment.Targets[0].Kind == syntax.Name {
		return s.outermost(s.lower.Expr(assignment.Value)), nil
	}
	body := s.Block(func() { s.statement(statement, resume) })
	if len(body) != 1 {
		return plan.Expr{}, body
	}
	for i, e := range body[0].Exprs {
		mode := body[0].Mode
		switch {
		case mode == plan.Assign && i == 0, mode == plan.Update && i == 1:
			body[0].Exprs[i] = s.evaluateFirst(e)
		case (mode == plan.Assign || mode == plan.Update || mode == plan.Delete) && (e.Op == plan.OpGet || e.Op == plan.OpIndex):
			body[0].Exprs[i] = s.outermost(e)
		}
	}
	return plan.Expr{}, body
}

func (s *script) outermost(e plan.Expr) plan.Expr {
	switch {
	case e.Op == plan.OpAwait && e.Operands[0].IsCall():
		e.Operands[0] = s.outermost(e.Operands[0])
		return e
	case e.Op == plan.OpCheck:
		e.Op = plan.OpCall // A failure is expected here, so this does not count as an assertion.
	case e.Op == plan.OpName, e.Op == plan.OpComprehension, e.Is("and"), e.Is("or"), e.Is("if"), e.Op == plan.OpCompare && len(e.Operands) > 2:
		return e
	}
	for i := range e.Operands {
		operand := &e.Operands[i]
		if operand.Op == plan.OpSpread || i == 0 && e.IsCall() && operand.Op == plan.OpGet {
			operand = &operand.Operands[0] // Hold the receiver, since a method must stay bound to it.
		}
		*operand = s.evaluateFirst(*operand)
	}
	return e
}

// evaluateFirst evaluates an expression in a step of its own and returns its variable. One that cannot raise is returned as it
// is.
func (s *script) evaluateFirst(e plan.Expr) plan.Expr {
	if e.CallsHelper("super") || slices.Contains([]plan.Op{plan.OpConst, plan.OpVar, plan.OpLibrary, plan.OpHelper, plan.OpName}, e.Op) {
		return e
	}
	return s.Do(e)
}
