package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// extent returns the position of tokens[first:end]. If head is not nil, the Span stops at its colon.
func (b *builder) extent(first, end int, head *suite) Extent {
	last := end - 1
	for last > first && b.tokens[last].kind >= newlineToken && b.tokens[last].kind <= dedentToken {
		last--
	}
	whole := Through(b.tokens[first].span, b.tokens[last].span)
	if head != nil {
		return Extent{Through(whole, b.token(head.Colon).span), whole.End}
	}
	return Extent{whole, whole.End}
}

func (b *builder) suite(s *suite) (body []Stmt) {
	if s == nil {
		return nil
	}
	if s.Inline != nil {
		return []Stmt{b.statement(s.Inline)}
	}
	for _, inner := range s.Block {
		body = append(body, b.statement(inner))
	}
	return body
}

func (b *builder) statement(s *statement) Stmt {
	first, end := s.Pos.Offset, s.EndPos.Offset
	var decorators []*Expr
	for _, decorator := range s.Decorators {
		decorators = append(decorators, b.expression(decorator))
	}
	if len(decorators) > 0 && s.Def == nil && s.Class == nil {
		b.fail(decorators[0].Span, "a `def` or a `class` must follow a decorator")
		rest := *s
		rest.Decorators = nil
		return &Bad{b.extent(first, end, nil), decorators, []Stmt{b.statement(&rest)}}
	}
	if s.IsAsync && s.Def == nil && s.For == nil && s.With == nil {
		b.fail(b.tokens[first].span, "`async` stands before `def`, `for`, `with` or an arrow")
	}
	switch {
	case s.Def != nil:
		return &Def{
			Extent: b.extent(s.Def.Keyword.Pos.Offset, end, s.Def.Body), IsAsync: s.IsAsync, Decorators: decorators, Name: b.word(s.Def.Name),
			Params: b.params(s.Def.Params), Returns: b.expression(s.Def.Returns), Body: b.suite(s.Def.Body),
		}
	case s.Class != nil:
		class := &Class{Extent: b.extent(s.Class.Keyword.Pos.Offset, end, s.Class.Body), Decorators: decorators, Name: b.word(s.Class.Name)}
		if s.Class.Bases != nil {
			class.Bases = b.arguments(s.Class.Bases)
		}
		class.Body = b.suite(s.Class.Body)
		return class
	case s.If != nil:
		return b.ifStatement(s.If)
	case s.For != nil:
		return &For{
			Extent: b.extent(first, end, s.For.Body), IsAsync: s.IsAsync, Target: b.targets(s.For.Targets), Items: b.expressions(s.For.Items),
			Body: b.suite(s.For.Body), Else: b.suite(s.For.Else),
		}
	case s.With != nil:
		return b.with(b.extent(first, end, s.With.Body), s.IsAsync, s.With.Managers, s.With.Body)
	case s.Expect != nil:
		return b.expectation(first, end, s.Expect)
	}
	return b.simple(b.extent(first, end, nil), s.Simple)
}

func (b *builder) ifStatement(s *ifStatement) Stmt {
	built := &If{Extent: b.extent(s.Pos.Offset-1, s.EndPos.Offset, s.Body), Test: b.expression(s.Test), Body: b.suite(s.Body)}
	if s.Elif != nil {
		built.Else = []Stmt{b.ifStatement(s.Elif)}
	} else {
		built.Else = b.suite(s.Else)
	}
	return built
}

func (b *builder) with(extent Extent, isAsync bool, managers []*manager, body *suite) Stmt {
	built := &With{Extent: extent, IsAsync: isAsync, Manager: b.expression(managers[0].Value)}
	if managers[0].Target != nil {
		built.Target = b.assignable(b.chain(&chain{First: managers[0].Target}))
	}
	if len(managers) > 1 {
		built.Body = []Stmt{b.with(extent, isAsync, managers[1:], body)}
	} else {
		built.Body = b.suite(body)
	}
	return built
}

func (b *builder) dotted(d *dottedName) *Expr {
	e := b.word(d.Names[0])
	for i := 2; i < len(d.Names); i += 2 {
		e = b.member(e, d.Names[i])
	}
	return e
}

// optional returns nil for a name that is not written.
func (b *builder) optional(name lexer.Token) *Expr {
	if !isGiven(name) {
		return nil
	}
	return b.word(name)
}

func (b *builder) expectation(first, end int, s *expectation) Stmt {
	isWarning := s.Keyword.Value == "warns"
	built := &Expect{Extent: b.extent(first, end, s.Body), IsWarning: isWarning, Class: b.dotted(s.Class), As: b.optional(s.As)}
	if s.Body.Inline != nil {
		built.Extent = b.extent(first, end, nil)
	}
	if isGiven(s.Text) {
		text, isText := b.token(s.Text).value.(string)
		if !isText {
			b.fail(b.token(s.Text).span, "a message is text, not bytes")
		}
		built.Text = text
	}
	built.Body = b.suite(s.Body)
	return built
}

func (b *builder) simple(extent Extent, s *simpleStatement) Stmt {
	switch {
	case s.Assert != nil:
		return &Assert{extent, b.expression(s.Assert), b.expression(s.Message)}
	case s.Assume != nil:
		return &Assume{extent, b.expression(s.Assume)}
	case s.Import != nil:
		return b.importing(extent, s.Import)
	case s.Delete != nil:
		return &Delete{extent, b.deleted(b.targets(s.Delete))}
	case s.IsReturn:
		return &Return{extent, b.expressions(s.Returned)}
	case s.Raised != nil:
		return &Raise{extent, b.expression(s.Raised), b.expression(s.Cause)}
	case isGiven(s.Jump):
		return &Jump{extent, s.Jump.Value}
	case len(s.Declared) > 0:
		built := &Declare{Extent: extent, IsGlobal: s.Declared[0].Value == "global"}
		for i := 1; i < len(s.Declared); i += 2 {
			built.Names = append(built.Names, b.word(s.Declared[i]))
		}
		return built
	}
	return b.assignment(extent, s.Action)
}

func (b *builder) deleted(target *Expr) (all []*Expr) {
	if target.Kind != Tuple && target.Kind != List {
		return []*Expr{b.alone(target)}
	}
	for _, item := range target.Operands {
		all = append(all, b.deleted(item)...)
	}
	return all
}

func (b *builder) assignment(extent Extent, s *assignment) Stmt {
	parts := []*Expr{b.expressions(s.First)}
	for _, next := range s.Rest {
		parts = append(parts, b.expressions(next))
	}
	isSeveral := parts[0].Kind == Tuple || parts[0].Kind == List
	last := len(parts) - 1
	switch {
	case isGiven(s.Operator):
		if isSeveral {
			b.fail(parts[0].Span, "`%s` changes one target", s.Operator.Value)
		}
		return &Update{extent, b.assignable(parts[0]), b.expressions(s.Operand), strings.TrimSuffix(s.Operator.Value, "=")}
	case s.Annotation != nil:
		if isSeveral {
			b.fail(parts[0].Span, "an annotation is for one target")
		}
		return &Assign{extent, []*Expr{b.assignable(parts[0])}, b.expression(s.Annotation), b.expressions(s.Annotated)}
	case last > 0:
		for _, target := range parts[:last] {
			b.assignable(target)
		}
		return &Assign{Extent: extent, Targets: slices.Clip(parts[:last]), Value: parts[last]}
	}
	return &Do{extent, parts[0]}
}

func (b *builder) module(m *module) (name string, span source.Span) {
	if m.Dotted == nil {
		name, _ = b.token(m.Quoted).value.(string)
		return name, b.token(m.Quoted).span
	}
	dotted := b.dotted(m.Dotted)
	return strings.Join(dotted.Path(), "."), dotted.Span
}

func (b *builder) importing(extent Extent, s *importStatement) Stmt {
	built := &Import{Extent: extent}
	if s.From != nil {
		built.Module, built.ModuleSpan = b.module(s.From)
		for _, a := range s.Names {
			name := b.word(a.Name)
			alias := Alias{name.Text, name.Span, name}
			if isGiven(a.As) {
				alias.Target = b.word(a.As)
			}
			built.Names = append(built.Names, alias)
		}
		return built
	}
	built.Module, built.ModuleSpan = b.module(s.Module)
	built.Target = b.optional(s.As)
	if built.Target == nil && s.Module.Dotted != nil {
		built.Target, built.IsTop = b.word(s.Module.Dotted.Names[0]), true
	}
	if built.Target == nil || built.Module == "" {
		b.fail(extent.Span, "write `import re`, `import os.path as paths` or `import \"node:fs\" as fs`, one module a line")
	}
	return built
}
