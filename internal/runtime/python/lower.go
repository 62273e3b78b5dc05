package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file and lower_expressions.go translate a plan into Python. In that code, _z is the Run class of
// worker/zsdl_plan.py, or of worker/zsdl_steps.py for steps, and _k is the list of constants.

var reserved = strings.Fields(`False None True and as assert async await break class continue def del elif else except finally for from
	global if import in is lambda nonlocal not or pass raise return try while with yield super _k __debug__ __builtins__`)

func identifier(name string) string { return plan.Identifier(name, "_z", reserved) }

type lowerer struct {
	plan.Program
	plan *plan.Plan
	surroundings
	// These record what the code uses, so that the worker prepares only that: an await at the top level, a name of the
	// library, a `def` or `class`, and a Look step.
	waits, namesLibrary, defines, looks bool
}

// surroundings describes the code that surrounds the current step or expression.
type surroundings struct {
	indent int
	// canAwait is set where Python's own `await` is allowed, and repeats where the code may run more than once.
	canAwait, repeats bool
}

// lower implements worker.Session.Lower.
func lower(p *plan.Plan, request *value.Map) *plan.Program {
	l := &lowerer{plan: p}
	// The top level is a coroutine only if it has `async for` or `async with`. Otherwise no event loop is running
	// between awaits, so steps can call asyncio.run.
	l.canAwait = p.View == plan.Steps && (needsCoroutine(p.Steps) || needsCoroutine(p.After))
	for name, v := range p.Inputs.All() {
		l.Line(-1, 0)
		l.Write(identifier(name), " = ")
		l.constant(v)
	}
	l.block(p.Steps)
	code := value.List{l.Cut()}
	if p.After != nil {
		padding := strings.Repeat("\n", len(l.Steps)-1)
		l.block(p.After)
		code = append(code, padding+l.Cut())
	}
	request.Set("code", code)
	request.Set("consts", l.Consts)
	for _, need := range []struct {
		name  string
		holds bool
	}{{"waits", l.waits}, {"defines", l.defines}, {"looks", l.looks}, {"indirect", p.View == plan.Steps && !l.namesLibrary}} {
		if need.holds {
			request.Set(need.name, true)
		}
	}
	if p.Source != nil {
		// The worker renumbers the code to match the spec, so its faults carry the spec's line numbers.
		request.Set("source", p.Source.Wire(&l.Program))
		l.Steps = p.Source.StepsByLine()
	}
	return &l.Program
}

func needsCoroutine(steps []plan.Step) bool {
	isAsyncLoop := func(e plan.Expr) bool { return e.Op == plan.OpFor && e.Detail == true }
	return slices.ContainsFunc(steps, func(s plan.Step) bool {
		isAsync := s.Text == plan.Async && (s.Mode == plan.For || s.Mode == plan.With)
		hasAsyncLoop := slices.ContainsFunc(s.Exprs, func(e plan.Expr) bool { return e.Holds(isAsyncLoop) })
		return isAsync || hasAsyncLoop || needsCoroutine(s.Body) || needsCoroutine(s.Else)
	})
}

func (l *lowerer) line(s *plan.Step, code ...string) {
	l.Line(s.ID, l.indent)
	l.Write(code...)
}

func (l *lowerer) block(steps []plan.Step) {
	if len(steps) == 0 {
		l.Line(-1, l.indent)
		l.Write("pass")
	}
	for i := range steps {
		l.step(&steps[i])
	}
}

// indented writes the indented block of the current line, and then restores the surroundings.
func (l *lowerer) indented(write func()) {
	outer := l.surroundings
	l.Write(":")
	l.indent++
	write()
	l.surroundings = outer
}

// report starts a call of one of the Run's methods, whose first argument is the step's ID.
func (l *lowerer) report(s *plan.Step, method string) {
	l.line(s, "_z.", method, "(", strconv.Itoa(s.ID), ", ")
}

func (l *lowerer) step(s *plan.Step) {
	switch {
	case s.Mode == plan.Catch || s.Mode == plan.Warns:
		l.expecting(s)
	case s.Class != "":
		l.guard(s, "raises_early")
		l.indented(func() { l.statement(s) })
	default:
		l.statement(s)
	}
}

func (l *lowerer) guard(s *plan.Step, method string) {
	l.line(s, "with _z.", method, "(", strconv.Itoa(s.ID), ", ")
	l.constant(s.Class)
	l.Write(", ")
	l.constant(s.Text)
	l.optional(", ", s.Optional(2))
	l.Write(")")
}

func (l *lowerer) expecting(s *plan.Step) {
	l.guard(s, map[plan.Mode]string{plan.Catch: "raises", plan.Warns: "warns"}[s.Mode])
	l.indented(func() {
		l.block(s.Body)
		if s.Mode == plan.Warns {
			return
		}
		l.report(s, "returned")
		e := s.Exprs[0]
		if e.Op == plan.OpGet && l.plan.View == plan.Steps {
			// Read the attribute directly, because here an AttributeError may be the expected exception.
			l.target(e)
		} else {
			l.expr(e)
		}
		l.Write(")")
	})
	target := s.Optional(1)
	if target.Op != plan.None {
		l.line(s)
		l.target(target)
		l.Write(" = _z.caught")
	}
}

func (l *lowerer) statement(s *plan.Step) {
	switch s.Mode {
	case plan.Do:
		l.line(s)
		if s.Name != "" {
			l.Write(identifier(s.Name), " = ")
		}
		l.expr(s.Exprs[0])
	case plan.Observe, plan.Compare, plan.Require, plan.Test:
		l.report(s, string(s.Mode))
		l.list(s.Exprs)
		l.Write(")")
	case plan.Assume:
		l.report(s, "require")
		l.test(s.Exprs[0])
		l.Write(")")
	case plan.Assert:
		l.assert(s)
	case plan.Look:
		l.look(s)
	case plan.If:
		l.branch(s, "if ")
	case plan.For, plan.With:
		l.managed(s)
	case plan.Define, plan.Class:
		l.definition(s)
	case plan.Return, plan.Raise:
		l.line(s, string(s.Mode), " ")
		l.optional("", s.Exprs[0])
		l.optional(" from ", s.Optional(1))
	case plan.Break, plan.Continue:
		l.line(s, string(s.Mode))
	default:
		l.assignment(s)
	}
}

func (l *lowerer) assert(s *plan.Step) {
	sides, shown := s.Sides()
	l.report(s, "check")
	l.constant(value.Tuple(value.ListOf(shown, func(v plan.Expr) string { return identifier(v.Name()) })))
	l.Write(`, "`, s.Text, `", `)
	if s.Text == "" {
		l.test(sides[0])
	} else {
		l.list(sides)
	}
	l.Write(")")
}

func (l *lowerer) look(s *plan.Step) {
	l.looks = true
	l.line(s)
	l.target(s.Exprs[1])
	l.Write(" = _z.look(", strconv.Itoa(s.ID), ", lambda: ")
	l.expr(s.Exprs[0])
	l.Write(", ")
	l.constant(value.Tuple(value.ListOf(s.Exprs[2:], func(v plan.Expr) string { return identifier(v.Name()) })))
	l.Write(", ", value.Repr(s.Text == plan.Last), ", ", value.Repr(l.plan.Vets), ")")
}

func (l *lowerer) assignment(s *plan.Step) {
	l.line(s)
	switch s.Mode {
	case plan.Assign:
		for _, target := range s.Exprs[1:] {
			l.target(target)
			l.Write(" = ")
		}
		l.expr(s.Exprs[0])
	case plan.Annotate:
		l.target(s.Exprs[0])
		l.optional(": ", s.Exprs[1])
		l.optional(" = ", s.Exprs[2])
	case plan.Update:
		l.target(s.Exprs[0])
		l.optional(" "+s.Text+"= ", s.Exprs[1])
	case plan.Delete:
		l.Write("del ")
		l.target(plan.Operate("tuple", s.Exprs...))
	}
}

func (l *lowerer) branch(s *plan.Step, keyword string) {
	l.line(s, keyword)
	l.test(s.Exprs[0])
	l.indented(func() { l.block(s.Body) })
	if len(s.Else) == 1 && s.Else[0].Mode == plan.If {
		l.branch(&s.Else[0], "elif ")
	} else {
		l.otherwise(s)
	}
}

func (l *lowerer) otherwise(s *plan.Step) {
	if len(s.Else) > 0 {
		l.line(s, "else")
		l.indented(func() { l.block(s.Else) })
	}
}

func (l *lowerer) managed(s *plan.Step) {
	l.line(s, strings.TrimSpace(s.Text+" "+string(s.Mode)), " ")
	if s.Mode == plan.With {
		l.expr(s.Exprs[0])
		if s.Exprs[1].Op != plan.None {
			l.Write(" as ")
			l.target(s.Exprs[1])
		}
		l.indented(func() { l.block(s.Body) })
		return
	}
	l.target(s.Exprs[1])
	l.Write(" in _z.loop(", strconv.Itoa(s.ID), ", ")
	l.expr(s.Exprs[0])
	l.Write(")")
	l.indented(func() {
		l.repeats = true
		l.block(s.Body)
	})
	l.otherwise(s)
}

func (l *lowerer) definition(s *plan.Step) {
	l.defines = true
	// Before Python 3.9, a decorator must be a dotted name or a call of one.
	for _, decorator := range s.Exprs[2:] {
		l.line(s, "@")
		l.callee(decorator)
	}
	name := identifier(s.Exprs[0].Name())
	if s.Mode == plan.Class {
		l.line(s, "class ", name)
		l.arguments(s.Exprs[1])
		l.indented(func() {
			if s.Text != "" {
				l.line(s, "__doc__ = ")
				l.constant(s.Text)
			}
			l.block(s.Body)
		})
		return
	}
	f := s.Exprs[1].Detail.(*plan.Function)
	if f.Doc != "" {
		l.line(s, "@_z.documented(")
		l.constant(f.Doc)
		l.Write(")")
	}
	l.line(s, codeIf(f.IsAsync, "async "), "def ", name, "(")
	l.params(f)
	l.Write(")")
	l.optional(" -> ", f.Returns)
	l.indented(func() {
		l.canAwait, l.repeats = f.IsAsync, true
		for _, global := range f.Globals {
			l.line(s, "global ", identifier(global))
		}
		for _, nonlocal := range f.Nonlocals {
			l.line(s, "nonlocal ", identifier(nonlocal))
		}
		l.block(f.Body)
	})
}

// codeIf returns code if the condition holds, and otherwise "".
func codeIf(condition bool, code string) string {
	if condition {
		return code
	}
	return ""
}
