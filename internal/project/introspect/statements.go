package introspect

import (
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
)

func (r *reader) block(body []syntax.Stmt) {
	for _, s := range body {
		r.next, r.at = Scope{Statement: r.start == nil}, s.Place().Span.Start
		r.statement(s)
	}
}

func (r *reader) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.Assign:
		r.expr(s.Annotation)
		v := r.expr(s.Value)
		for _, target := range s.Targets {
			r.bind(target, v)
		}
	case *syntax.Expect:
		r.expectation(s)
	case *syntax.Import:
		r.importing(s)
	case *syntax.For:
		r.expr(s.Items)
		r.bind(s.Target, Ref{})
		r.block(s.Body)
		r.block(s.Else)
	case *syntax.With:
		r.expr(s.Manager)
		r.bind(s.Target, Ref{})
		r.block(s.Body)
	case *syntax.Def:
		r.each(s.Decorators...)
		r.expr(s.Returns)
		r.bind(s.Name, Ref{})
		r.functions++
		r.inside(func() {
			r.params(s.Params)
			r.block(s.Body)
		})
		r.functions--
	case *syntax.Class:
		r.each(s.Decorators...)
		r.each(s.Bases...)
		r.bind(s.Name, Ref{})
		r.inside(func() { r.block(s.Body) })
	default:
		exprs, blocks := syntax.Parts(s)
		r.each(exprs...)
		for _, block := range blocks {
			r.block(block)
		}
	}
}

func (r *reader) expectation(s *syntax.Expect) {
	outer, name := r.raises, strings.Join(s.Class.Path(), ".")
	bound, isVariable := r.variables[variable{s.Class.Root().Scope, s.Class.Root().Text}]
	switch {
	case isVariable && !bound.Value.Known():
		r.expr(s.Class)
	case name != "":
		r.exception(r.in, r.places.Of(s.Class.Span), name)
	}
	r.block(s.Body)
	r.raises = outer
	r.bind(s.As, Ref{})
}

func (r *reader) importing(s *syntax.Import) {
	if s.Module == "" {
		return
	}
	library := Library{Backend: kinds.PythonModule, Name: s.Module}
	if r.runsOn(kinds.Node) {
		library.Backend, library.ESM = kinds.NodeModule, r.root.ESM
	}
	inText := s.ModuleSpan
	at := strings.Index(r.steps.Text[inText.Start:inText.End], s.Module)
	if at >= 0 { // It leaves out the quotes.
		inText = source.Span{Start: inText.Start + at, End: inText.Start + at + len(s.Module)}
	}
	span := r.places.Of(inText)
	r.moduleAt(r.in, span, library)
	if s.IsTop {
		library.Name = s.Target.Text
		r.declare(s.Target.Scope, Use{Name: library.Name, Value: Ref{Library: library}, Binding: span})
		return
	}
	r.bind(s.Target, Ref{Library: library})
	for _, alias := range s.Names {
		r.bind(alias.Target, r.member(r.in, r.places.Of(alias.Span), alias.Name, Ref{Library: library}))
	}
}
