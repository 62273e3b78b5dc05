package node

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zsdl-lang/zsdl/internal/lang/plan"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file and lower_expressions.go translate a plan into the body of a JavaScript function. Its parameter $ is the
// Run class of worker/plan.js, or of worker/steps.js for steps, and $k is the list of constants. It returns one async
// function for the steps and one for `after`. Each function tracks its current line in $at, because a thrown value need
// not have a stack.

var reserved = strings.Fields(`arguments async await break case catch class const continue debugger default delete do else enum
	eval export extends false finally for function if implements import in instanceof interface let new null package private
	protected public return static super switch this throw true try typeof undefined var void while with yield`)

func identifier(name string) string { return plan.Identifier(name, "$", reserved) }

type lowerer struct {
	plan.Program
	plan *plan.Plan
	surroundings
	// variables lists every variable that the code names, in order. A function's locals are declared again inside it.
	variables    []string
	isNamed      map[string]bool
	temporaries  int
	namesLibrary bool
}

// surroundings describes the code that surrounds the current step or expression.
type surroundings struct {
	// scope belongs to the current function.
	scope *scope
	// self is the first parameter of the current method, and loop is the label that `break` leaves.
	self, loop string
	absence    absence
	// repeats is set if the code may run more than once, and inClass if it is the body of a class.
	repeats, inClass bool
}

// scope has the temporary variables that a function needs.
type scope struct{ temporaries []string }

// lower implements worker.Session.Lower.
func lower(p *plan.Plan, request *value.Map) *plan.Program {
	l := &lowerer{plan: p}
	l.Line(-1, 0)
	l.Write(`"use strict"; let $receiver; const $parts = [`)
	for i, steps := range [][]plan.Step{p.Steps, p.After} {
		if i == 0 || steps != nil {
			l.Write("async () => ")
			l.body(nil, func() { l.block(steps) })
			l.Write(", ")
		}
	}
	if p.Source != nil {
		l.Line(-1, 0) // The code that follows runs first, so a debugger must not show it as the last step.
	}
	l.Write("];")
	for _, name := range l.variables {
		l.Write(" let ", identifier(name), " = ")
		if v, isInput := p.Inputs.Lookup(name); isInput {
			l.constant(v)
		} else {
			l.Write("$.unbound")
		}
		l.Write(";")
	}
	l.Write(" return $parts;")
	request.Set("code", l.Cut())
	request.Set("consts", l.Consts)
	if p.Source != nil {
		request.Set("source", p.Source.Wire(&l.Program))
	}
	if p.View == plan.Steps && !l.namesLibrary {
		request.Set("indirect", true)
	}
	return &l.Program
}

// body writes a function's body, declaring its locals other than the parameters.
func (l *lowerer) body(locals []string, write func()) {
	outer := l.surroundings
	l.scope = &scope{}
	l.Write("{ let $at = ", strconv.Itoa(len(l.Steps)), ";")
	for _, name := range locals {
		l.Write(" let ", identifier(name), " = $.unbound;")
	}
	l.Write(" try { ")
	write()
	l.Write(" } catch ($e) { throw $.blame($e, $at); }")
	for _, name := range l.scope.temporaries {
		l.Write(" var ", name, ";")
	}
	l.Write(" }")
	l.surroundings = outer
}

func (l *lowerer) temporary() string {
	l.temporaries++
	name := "$t" + strconv.Itoa(l.temporaries)
	l.scope.temporaries = append(l.scope.temporaries, name)
	return name
}

// line starts a new line for a step. It writes before, an assignment of the line's number to $at, and after.
func (l *lowerer) line(s *plan.Step, before, after string) {
	if l.plan.Source == nil {
		l.Line(s.ID, 0)
		l.Write(before, "$at = ", strconv.Itoa(len(l.Steps)), after)
		return
	}
	// Put the assignment on a line of no step, which a debugger skips, so that it stops once for each statement.
	l.Line(-1, 0)
	l.Write(before, "$at = ", strconv.Itoa(len(l.Steps)+1), after)
	l.Line(s.ID, 0)
}

func (l *lowerer) block(steps []plan.Step) {
	for i := range steps {
		s := &steps[i]
		l.absence = tolerated
		switch {
		case s.Mode == plan.Catch:
			l.catch(s)
		case s.Mode == plan.If:
			l.branch(s)
		case s.Class != "" && s.Mode != plan.Warns:
			l.Write(" try {")
			l.statement(s)
			l.Write(" } catch ($e) { $.caughtEarly(")
			l.expectation(s, "$e")
			l.Write("); }")
		default:
			l.statement(s)
		}
	}
}

// expectation writes the arguments that the Run needs to test an exception or a warning.
func (l *lowerer) expectation(s *plan.Step, subject string) {
	l.Write(strconv.Itoa(s.ID), ", ", subject, ", ")
	l.constant(value.List{s.Class, s.Text, s.Name})
	l.Write(", ")
	l.expr(s.Optional(2))
}

func (l *lowerer) catch(s *plan.Step) {
	l.Write(" try {")
	l.block(s.Body)
	l.line(s, "", "; ")
	l.Write("$.returned(", strconv.Itoa(s.ID), ", ")
	l.absence = tolerated
	if s.Exprs[0].Op == plan.OpIndex {
		l.absence = refused
	}
	l.expr(s.Exprs[0])
	l.Write("); } catch ($e) { ")
	l.absence = tolerated
	l.assign(s.Optional(1), func() {
		l.Write("$.caught(")
		l.expectation(s, "$e")
		l.Write(")")
	})
	l.Write(" }")
}

func (l *lowerer) branch(s *plan.Step) {
	l.line(s, "if (", ", ")
	l.test(s.Exprs[0])
	l.Write(") {")
	l.block(s.Body)
	l.Write(" } else ")
	if len(s.Else) == 1 && s.Else[0].Mode == plan.If {
		l.branch(&s.Else[0])
		return
	}
	l.Write("{")
	l.block(s.Else)
	l.Write(" }")
}

func (l *lowerer) statement(s *plan.Step) {
	l.line(s, "", "; ")
	id := strconv.Itoa(s.ID)
	switch s.Mode {
	case plan.Do:
		if s.Name != "" {
			l.Write("var ", identifier(s.Name), " = ")
		}
		l.expr(s.Exprs[0])
	case plan.Observe, plan.Compare, plan.Require, plan.Test:
		l.within("$."+string(s.Mode)+"("+id+", [", s.Exprs, "])")
	case plan.Assume:
		l.absence = absenceIn(s.Exprs)
		l.within("$.require("+id+", [", s.Exprs, "])")
	case plan.Assert:
		l.assert(s)
	case plan.Look:
		l.assign(s.Exprs[1], func() {
			l.within("(await $.look("+id+", () => (", s.Exprs[:1], "), ")
			l.within("[", s.Exprs[2:], "], ")
			l.Write(strconv.FormatBool(s.Text == plan.Last), ", ", strconv.FormatBool(l.plan.Vets), "))[0]")
		})
	case plan.For:
		l.loopOver(s)
	case plan.With:
		l.with(s)
	case plan.Warns:
		heard := l.temporary()
		l.Write(heard, " = $.listen(); try {")
		l.block(s.Body)
		l.Write(" } finally { ", heard, ".stop(); } ")
		l.assign(s.Exprs[1], func() {
			l.Write("$.warned(")
			l.expectation(s, heard)
			l.Write(")")
		})
	case plan.Define, plan.Class:
		l.definition(s)
	case plan.Return:
		l.within("return (", s.Exprs, ")")
	case plan.Raise:
		l.within("throw $.thrown(", s.Exprs, ")")
	case plan.Break:
		l.Write("break ", l.loop)
	case plan.Continue:
		l.Write("continue")
	default:
		l.assignment(s)
	}
	l.Write(";")
}

// assert writes an assertion. The variables to show are passed unchecked, since some may be unbound.
func (l *lowerer) assert(s *plan.Step) {
	sides, shown := s.Sides()
	l.absence = absenceIn(sides)
	l.within("$.check("+strconv.Itoa(s.ID)+`, "`+s.Text+`", [`, sides, "], [")
	for _, variable := range shown {
		l.variable(variable)
		l.Write(", ")
	}
	l.Write("])")
}

func (l *lowerer) assignment(s *plan.Step) {
	first := s.Exprs[0]
	switch {
	case s.Mode == plan.Delete:
		for _, target := range s.Exprs {
			l.delete(target)
		}
	case s.Mode == plan.Update:
		l.update(s)
	case len(s.Exprs) == 2 && s.Exprs[1].Op == plan.OpVar:
		l.assign(s.Exprs[1], func() { l.read(first, kept) })
	default:
		held := l.hold(first)
		for _, target := range s.Exprs[1:] {
			l.assign(target, func() { l.expr(held) })
		}
	}
}

// hold writes code that evaluates an expression now, and returns the temporary variable that holds its value.
func (l *lowerer) hold(e plan.Expr) plan.Expr {
	name := l.temporary()
	l.within(name+" = ", []plan.Expr{e}, "; ")
	return plan.Var("#" + name[1:])
}

// assign writes an assignment to target. write writes the value.
func (l *lowerer) assign(target plan.Expr, write func()) {
	switch target.Op {
	case plan.None:
		write()
	case plan.OpVar, plan.OpField:
		l.variable(target)
		l.Write(" = ")
		write()
	case plan.OpOperator:
		items := l.temporary()
		star := slices.IndexFunc(target.Operands, func(item plan.Expr) bool { return item.Op == plan.OpSpread })
		l.Write(items, " = $.unpack(")
		write()
		l.Write(", ", strconv.Itoa(len(target.Operands)), ", ", strconv.Itoa(star), "); ")
		for i, item := range target.Operands {
			if i == star {
				item = item.Operands[0]
			}
			l.assign(item, func() { l.Write(items, "[", strconv.Itoa(i), "]") })
		}
	default:
		l.place("$.set", target)
		l.Write(", ")
		write()
		l.Write(")")
	}
	l.Write("; ")
}

// place writes the start of a call such as `$.setItem(owner, key`.
func (l *lowerer) place(verb string, target plan.Expr) {
	if target.Op == plan.OpIndex {
		l.within(verb+"Item(", target.Operands, "")
		return
	}
	l.within(verb+"Property(", []plan.Expr{target.Operands[0], plan.Const(target.Names()[0])}, "")
}

func (l *lowerer) delete(target plan.Expr) {
	if target.Op == plan.OpVar || target.Op == plan.OpField {
		l.expr(target)
		l.Write("; ")
		l.assign(target, func() { l.Write("$.unbound") })
		return
	}
	l.place("$.delete", target)
	l.Write("); ")
}

func (l *lowerer) update(s *plan.Step) {
	target := s.Exprs[0]
	target.Operands = slices.Clone(target.Operands)
	for i, operand := range target.Operands {
		target.Operands[i] = l.hold(operand)
	}
	l.absence = refused
	l.assign(target, func() {
		l.within(`$.update("`+s.Text+`", `, []plan.Expr{target, s.Exprs[1]}, ", "+strconv.FormatBool(l.isFloat(s.Exprs[1]))+")")
	})
}

func awaitIf(isAsync bool) string {
	if isAsync {
		return "await "
	}
	return ""
}

func (l *lowerer) loopOver(s *plan.Step) {
	outer, id := l.surroundings, strconv.Itoa(s.ID)
	here := "$at = " + strconv.Itoa(len(l.Steps))
	l.within("$l"+id+": { for "+awaitIf(s.Text == plan.Async)+"(const $i of $.loop("+id+", ", s.Exprs[:1], ")) { $.items.set("+id+", $i); ")
	l.assign(s.Exprs[1], func() { l.Write("$i") })
	l.loop, l.repeats = "$l"+id, true
	l.block(s.Body)
	l.surroundings = outer
	l.Write(" ", here, "; }")
	l.block(s.Else)
	l.Write(" }")
}

func (l *lowerer) with(s *plan.Step) {
	manager, await := l.temporary(), awaitIf(s.Text == plan.Async)
	here := "$at = " + strconv.Itoa(len(l.Steps))
	l.within(manager+" = $.manage(", s.Exprs[:1], ", "+strconv.FormatBool(await != "")+"); ")
	l.assign(s.Exprs[1], func() { l.Write("(", await, manager, ".enter())[0]") })
	l.Write("try {")
	l.block(s.Body)
	l.Write(" } catch ($e) { ", manager, ".fail($.blame($e, $at)); } finally { ", here, "; ", await, manager, ".exit(); }")
}

func (l *lowerer) definition(s *plan.Step) {
	l.assign(s.Exprs[0], func() {
		for _, decorator := range s.Exprs[2:] {
			l.Write("$.call(")
			l.callee(decorator)
			l.Write(", [")
		}
		if s.Mode == plan.Define {
			l.function(s.Exprs[1].Detail.(*plan.Function))
		} else {
			l.class(s)
		}
		l.Write(strings.Repeat("])", len(s.Exprs[2:])))
	})
}

// class writes a class. Its body fills in $c, whose `home` later becomes the prototype that `super` uses.
func (l *lowerer) class(s *plan.Step) {
	l.Write("$.defineClass(")
	l.constant(s.Exprs[0].Name())
	l.Write(", ")
	l.arguments(s.Exprs[1])
	l.Write(", ($c) => ")
	l.body(nil, func() {
		l.inClass = true
		l.block(s.Body)
	})
	l.Write(")")
}

func (l *lowerer) function(f *plan.Function) {
	var params []string
	var defaults []plan.Expr
	signature := value.List{}
	for _, param := range f.Params {
		signature = append(signature, value.List{param.Name, param.Mark, param.Default.Op != plan.None})
		defaults = append(defaults, param.Default)
		if param.Name != "" {
			params = append(params, identifier(param.Name))
		}
	}
	l.Write("$.define(")
	l.constant(value.List{f.Name, signature, plan.Holds(f.Body, isSuperInit)})
	l.within(", [", defaults, "], ")
	if f.IsAsync {
		l.Write("async ")
	}
	l.Write(map[bool]string{false: "function (", true: "function* ("}[f.IsGenerator], strings.Join(params, ", "), ") ")
	l.body(f.Locals[len(params):], func() {
		if l.inClass && len(params) > 0 {
			l.self = params[0]
		}
		l.repeats, l.inClass, l.absence = true, false, tolerated // A callback often tests an optional property.
		if f.Name == "" {
			l.within("return (", f.Body[0].Exprs, ");")
		} else {
			l.Write("const $receiver = this; ") // A lambda skips this line, and so shares the enclosing function's `this`.
			l.block(f.Body)
		}
	})
	l.Write(")")
}
