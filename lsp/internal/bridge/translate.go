package bridge

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/base/scalar"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/project/introspect"
	"github.com/zsdl-lang/zsdl/internal/project/typeengine"
)

// language writes the parts of a document that differ between Python and TypeScript.
type language interface {
	// prelude returns the declarations that go before a body. The engine reads them again after
	// every edit, so those that the body does not need are left out.
	prelude(engine typeengine.Program, own introspect.Library, body string) string
	// function wraps one invariant's body in a function that first loads a module as the library.
	function(number int, module, body string) string
	// declare gives a variable a value of a parameter type, which may be unknown.
	declare(name, typeName string) string
	statements(body []syntax.Stmt) string
	expr(e *syntax.Expr) string
	// helper writes a helper of steps, such as `len`. host writes a name that refers to the library's member if there is
	// one, and otherwise to the language's built-in.
	helper(name string) string
	host(name string) string
	// follow writes one step of a route.
	follow(owner, step string) string
	isReserved(name string) bool
}

// purpose is what a document is written for.
type purpose uint8

const (
	// reading leaves out the editor's cursor.
	reading purpose = iota
	// completing leaves out the word at the cursor, so the document stays the same while that is typed.
	completing
)

// translator writes invariants into a document. It relies on package introspect to say whether a name is a variable, a
// helper or the library's.
type translator struct {
	*document
	language
	family  kinds.Family
	purpose purpose
	// hasHostNames is set once a name has been written that may be either the library's or the language's own.
	hasHostNames bool

	// The next fields describe the current invariant. uses holds its names, keyed by start offset. bindings counts how often
	// each variable is bound.
	uses     map[int]*introspect.Use
	bindings map[string]int
	// extra holds statements that only a cursor needs.
	extra string

	// The next fields describe the current field, such as `steps`. cursor is an offset in its text, or -1.
	places   spec.Places
	cursor   int
	doubtful []source.Span
}

func newTranslator(family kinds.Family, p purpose) *translator {
	t := &translator{document: &document{}, family: family, purpose: p}
	t.language = typeScript{t}
	if family == kinds.Python {
		t.language = python{t}
	}
	return t
}

// isCode reports whether a node is the text of one of an invariant's steps, or its `call`.
func isCode(inv introspect.Invariant, node *grammar.Node) bool {
	return slices.ContainsFunc(codeFields, func(name string) bool { return inv.Field(name).Node == node })
}

var codeFields = []string{"before", "steps", "call", "after"}

// invariant writes an invariant as a function. If mayRaise is set, none of its marks gets mustSucceed.
func (t *translator) invariant(number int, inv introspect.Invariant, mayRaise bool) string {
	t.uses, t.bindings, t.extra = map[int]*introspect.Use{}, map[string]int{}, ""
	isRead, names := map[*grammar.Node]bool{}, inv.Uses().Names
	for i, use := range names {
		isRead[use.Node] = true
		if use.Role < introspect.Syntax && isCode(inv, use.Node) {
			t.uses[use.Span.Start] = &names[i]
		}
		if use.Role == introspect.Variable && use.Binding == use.Span {
			t.bindings[use.Name]++
		}
	}
	variables := variablesOf(inv)
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if syntax.IsName(name) {
			t.bindings[name]++
			body.WriteString(t.declare(name, variables[name]))
		}
	}
	for _, name := range codeFields {
		field := inv.Field(name)
		if field.Node != nil && isRead[field.Node] && field.Node.Text != "" {
			body.WriteString(t.field(field, mayRaise))
		}
	}
	module := inv.Library.Name
	own := inv.Field("module").Node
	if own != nil && t.family == kinds.Node {
		module = cmp.Or(own.Text, module)
	}
	return t.function(number, module, t.extra+body.String())
}

// variablesOf returns the type of each column and input, or "" where that is unknown.
func variablesOf(inv introspect.Invariant) map[string]string {
	types := map[string]string{}
	for name := range inv.Variables {
		types[name] = ""
		cell := inv.Field(name).Node
		if cell != nil && cell.Kind == grammar.ScalarNode && cell.Tag() == "" && (cell.Style != grammar.PlainStyle || scalar.IsText(cell.Text)) {
			types[name] = "str"
		}
	}
	inputs := inv.Field("for_all")
	for _, pair := range cmp.Or(inputs.Node, &grammar.Node{}).Fields() {
		declared := inputs.Get(pair.Key.Text)
		types[pair.Key.Text], _, _ = strings.Cut(cmp.Or(declared.Get("type").Node, declared.Node, &grammar.Node{}).Text, "[")
	}
	return types
}

func (t *translator) field(field introspect.Written, mayRaise bool) string {
	mode := syntax.Recover
	if t.family == kinds.Node {
		mode |= syntax.BareKeys
	}
	steps, mistake := syntax.Parse(field.Node.Text, mode)
	t.places, t.cursor = spec.PlacesOf(field.File, field.Node), strings.Index(steps.Text, grammar.Cursor)
	t.doubtful = doubtfulIn(steps.Body)
	if mayRaise || mistake != nil {
		t.doubtful = []source.Span{{End: len(steps.Text)}}
	}
	return t.statements(steps.Body)
}

// doubtfulIn returns the parts of steps that may never run, or whose exception may be expected.
func doubtfulIn(body []syntax.Stmt) (spans []source.Span) {
	syntax.Walk(body, func(s syntax.Stmt) {
		switch s := s.(type) {
		case *syntax.Expect:
			if !s.IsWarning {
				spans = append(spans, source.Span{Start: s.Span.Start, End: s.End})
			}
		case *syntax.If, *syntax.With, *syntax.Def, *syntax.Class:
			spans = append(spans, source.Span{Start: s.Place().Span.End, End: s.Place().End})
		case *syntax.Assert:
			// A JavaScript property may be expected to be absent.
			if s.Test.Find(func(e *syntax.Expr) bool { return e.Kind == syntax.Literal && e.Text == "undefined" }) != nil {
				spans = append(spans, s.Span)
			}
		}
	})
	syntax.WalkExprs(body, func(e *syntax.Expr) {
		switch e.Kind {
		case syntax.Lambda, syntax.Conditional:
			spans = append(spans, e.Span)
		case syntax.Logic:
			spans = append(spans, e.Operands[1].Span)
		}
	})
	return spans
}

// route writes a field such as `method` as an expression that leads from the library to the name in that field.
func (t *translator) route(use *introspect.Use) string {
	t.bindings = nil
	owner := library
	for _, step := range use.Owner.Route {
		if step != outline.Result && !syntax.IsAttribute(step) {
			return ""
		}
		owner = t.follow(owner, step)
	}
	name := withoutCursor(use.Name)
	switch {
	case t.purpose == completing && use.Role == introspect.Keyword:
		owner += "(" + t.mark(mark{kind: keywordCursor}, "") + ")"
	case t.purpose == completing:
		owner += "." + t.mark(mark{kind: memberCursor}, "")
	case use.Role == introspect.Member && syntax.IsAttribute(name):
		owner += "." + t.mark(mark{use: use}, name)
	}
	return t.function(0, use.Owner.Name, owner+"\n")
}

func withoutCursor(text string) string { return strings.ReplaceAll(text, grammar.Cursor, "") }

// isTyped reports whether a word is the one that is being completed.
func (t *translator) isTyped(word string) bool {
	return t.purpose == completing && strings.Contains(word, grammar.Cursor)
}

// markAt returns the mark for the name at a span of the field's text.
func (t *translator) markAt(span source.Span) mark {
	isDoubtful := slices.ContainsFunc(t.doubtful, func(part source.Span) bool { return part.Contains(span.Start) })
	return mark{use: t.uses[t.places.Of(span).Start], mustSucceed: !isDoubtful}
}

// word writes the name of a member or a keyword.
func (t *translator) word(text string, span source.Span) string {
	if t.isTyped(text) {
		return t.mark(mark{kind: memberCursor}, "") + prefix // With some name there, the statement parses.
	}
	return t.mark(t.markAt(span), cmp.Or(withoutCursor(text), anything))
}

// variable returns a variable's name, with a prefix if the name is empty or a reserved word.
func (t *translator) variable(name string) string {
	name = withoutCursor(name)
	if name == "" || t.isReserved(name) {
		return prefix + name
	}
	return name
}

// target writes a name that is being bound.
func (t *translator) target(e *syntax.Expr) string {
	return t.mark(t.markAt(e.Mark), t.variable(e.Text))
}

func (t *translator) name(e *syntax.Expr) string {
	name, use := withoutCursor(e.Text), t.markAt(e.Mark).use
	switch {
	case t.isTyped(e.Text):
		return library + "." + t.word(e.Text, e.Mark)
	case name == "":
		return anything
	case e.Scope != nil || use != nil && (use.Role == introspect.Variable || use.Role == introspect.Module),
		name != e.Text && t.bindings[name] > 0:
		return t.target(e)
	case use != nil && use.Role == introspect.Helper && name == "lib":
		return library
	case use != nil && use.Role == introspect.Helper:
		return t.helper(name)
	case use == nil && t.bindings[name] > 0:
		return t.target(e)
	case use == nil || e.IsHost:
		return t.host(name)
	}
	return library + "." + t.word(e.Text, e.Mark)
}

// text writes a string literal.
func (t *translator) text(content string) string {
	if t.isTyped(content) {
		return `"` + t.mark(mark{kind: textCursor}, "") + `"`
	}
	return quote(withoutCursor(content))
}

// isOpenKeyword reports whether an argument is the word being typed, which may become a keyword. If it may also become one
// of the library's names, the document gets an extra line on which to complete those.
func (t *translator) isOpenKeyword(arg *syntax.Expr) bool {
	if arg.Kind != syntax.Name && arg.Kind != syntax.Keyword || !t.isTyped(arg.Text) {
		return false
	}
	if arg.Kind == syntax.Name {
		t.extra = t.statements([]syntax.Stmt{&syntax.Do{Value: arg}})
	}
	return true
}

// argument returns the mark to put before an argument that holds the cursor, and "" for any other argument.
func (t *translator) argument(arg *syntax.Expr) string {
	if t.cursor < 0 || !arg.Span.Contains(t.cursor) {
		return ""
	}
	return t.mark(mark{kind: argumentCursor}, "")
}

// call marks the text of a call.
func (t *translator) call(e *syntax.Expr, text string) string {
	callee := e.Operands[0]
	if callee.Kind != syntax.Name && callee.Kind != syntax.Member {
		return text
	}
	m := t.markAt(callee.Mark)
	m.kind, m.arguments = callMark, len(e.Operands)-1
	return t.mark(m, text)
}

func (t *translator) each(exprs []*syntax.Expr) []string {
	written := make([]string, len(exprs))
	for i, e := range exprs {
		written[i] = t.expr(e)
	}
	return written
}
