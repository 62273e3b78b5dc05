package introspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/kinds"
	"github.com/zsdl-lang/zsdl/internal/lang/outline"
	"github.com/zsdl-lang/zsdl/internal/lang/spec"
	"github.com/zsdl-lang/zsdl/internal/lang/syntax"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// reader goes through the tree of one scalar, and follows each chain of names and calls.
type reader struct {
	*finder
	in     Written
	steps  *syntax.Steps
	places spec.Places
	// start is the owner of the first name in an access path. It is nil once that name has been read.
	start *Ref
	// next is the scope of the expression that starts at the offset at.
	next Scope
	at   int
}

// variable identifies a variable by its name and the scope that binds it. The scope is nil for the top level.
type variable struct {
	scope *syntax.Scope
	name  string
}

var wordRoles = map[syntax.WordKind]Role{
	syntax.KeywordWord: Syntax, syntax.TextWord: Text, syntax.NumberWord: Number, syntax.CommentWord: Comment,
}

func (f *finder) reader(in Written, mode syntax.Mode) *reader {
	if f.runsOn(kinds.Node) {
		mode |= syntax.BareKeys
	}
	r := &reader{finder: f, in: in, at: -1}
	r.steps, _ = syntax.Parse(in.text(), mode|syntax.Recover) // The checker reports the mistakes.
	if in.text() != "" {
		r.places = spec.PlacesOf(in.File, in.Node)
	}
	for _, word := range r.steps.Words {
		r.note(word.Span, wordRoles[word.Kind])
	}
	return r
}

// expression reads an access path, whose first name is the owner's.
func (f *finder) expression(in Written, owner Ref) Ref { return f.reader(in, syntax.Path).only(owner) }

// only reads a text that should be one expression.
func (r *reader) only(owner Ref) Ref {
	r.start = &owner
	if len(r.steps.Body) == 1 {
		if only, isExpression := r.steps.Body[0].(*syntax.Do); isExpression {
			return r.expr(only.Value)
		}
	}
	r.block(r.steps.Body)
	return Ref{}
}

// steps reads `before`, then `steps` or `call`, then `after`.
func (f *finder) steps() {
	f.variables = map[variable]Use{}
	for _, name := range slices.Sorted(maps.Keys(f.Variables)) {
		f.declare(nil, Use{Name: name, Binding: f.Variables[name]})
	}
	for _, pair := range f.Field("for_all").pairs() {
		declared := f.Field("for_all").at(pair.Value)
		f.declare(nil, Use{Name: pair.Key.Text, Value: f.ofType(cmp.Or(declared.text(), declared.Get("type").text())), Binding: pair.Key.Span})
	}
	raises := f.raises
	for _, name := range kinds.StepsFields {
		if _, isVariable := f.variables[variable{nil, name}]; isVariable {
			continue
		}
		f.raises = ""
		r := f.reader(f.Field(name), 0)
		// If the steps read a name `after`, that field is a variable and not more steps.
		if f.Field("after").Node != nil && slices.ContainsFunc(r.steps.Reads, func(read syntax.Read) bool { return read.Name.Text == "after" }) {
			f.declare(nil, Use{Name: "after"})
		}
		r.block(r.steps.Body)
		if name == "steps" {
			f.raises = raises
			f.reader(f.Field("call"), 0).only(f.root)
		}
	}
}

func (f *finder) declare(scope *syntax.Scope, use Use) {
	if f.variables == nil {
		f.variables = map[variable]Use{}
	}
	if _, isKnown := f.variables[variable{scope, use.Name}]; !isKnown {
		f.visible = append(f.visible, use.Name)
	}
	f.variables[variable{scope, use.Name}] = use
}

// inside reads a function or a class, whose variables are not visible after it.
func (r *reader) inside(read func()) {
	outer := slices.Clip(r.visible)
	read()
	r.visible = outer
}

func (r *reader) note(span source.Span, role Role) {
	r.add(Use{Written: r.in, Span: r.places.Of(span), Role: role, Name: r.steps.Text[span.Start:span.End]})
}

// bind gives a target a value.
func (r *reader) bind(target *syntax.Expr, v Ref) {
	switch {
	case target == nil:
	case target.Kind == syntax.Name:
		span := r.places.Of(target.Mark)
		use := Use{Written: r.in, Span: span, Role: Variable, Name: target.Text, Value: v, Binding: span}
		r.add(use)
		r.declare(target.Scope, use)
	case target.Kind == syntax.Member:
		r.assigned = append(r.assigned, target.Text)
		r.expr(target)
	case target.Kind == syntax.Subscript:
		r.expr(target)
	default:
		for _, item := range target.Operands {
			r.bind(item, Ref{})
		}
	}
}

func (r *reader) params(params []*syntax.Param) {
	for _, param := range params {
		r.each(param.Annotation, param.Default)
	}
	for _, param := range params {
		r.bind(param.Name, Ref{})
	}
}

func (r *reader) each(exprs ...*syntax.Expr) {
	for _, e := range exprs {
		r.expr(e)
	}
}

// expr records the names in an expression, and returns its value if that is known.
func (r *reader) expr(e *syntax.Expr) Ref {
	if e == nil {
		return Ref{}
	}
	isPath := r.start != nil
	switch e.Kind {
	case syntax.Name:
		return r.name(e)
	case syntax.Member:
		return r.attribute(e, false)
	case syntax.Call, syntax.New:
		return r.call(e)
	case syntax.Await:
		return r.expr(e.Operands[0])
	case syntax.Lambda:
		r.inside(func() {
			r.params(e.Params)
			r.expr(e.Operands[0])
		})
	case syntax.Comprehension:
		item, clauses := e.Clauses()
		r.inside(func() { r.each(slices.Concat(clauses, item)...) })
	case syntax.ForClause:
		r.expr(e.Operands[1])
		r.bind(e.Operands[0], Ref{})
	case syntax.Literal:
		if _, isText := e.Value.(string); isText && e.Mark == e.Span {
			r.note(e.Span, Text) // It is a bare key.
		}
	case syntax.List, syntax.Tuple, syntax.Dict, syntax.Set:
		r.start = nil
		for i, item := range e.Operands {
			lacksValue := e.Kind == syntax.Set && len(e.Operands) == 1 || e.Kind == syntax.Dict && i%2 == 0 && e.Operands[i+1].Kind == syntax.Hole
			if lacksValue && r.runsOn(kinds.Node) {
				r.next, r.at = Scope{MayBeKey: true}, item.Span.Start
			}
			r.expr(item)
		}
	default:
		r.each(e.Operands...)
	}
	if isPath {
		return Ref{}
	}
	return r.ofType(typeOf(e))
}

// typeOf returns the type that an expression's syntax shows, such as "str" for a string literal, or "".
func typeOf(e *syntax.Expr) string {
	_, isText := e.Value.(string)
	_, isBytes := e.Value.(value.Bytes)
	switch {
	case isText || e.Kind == syntax.FString:
		return "str"
	case isBytes:
		return "bytes"
	case e.Kind == syntax.Regex:
		return "regex"
	case e.Kind == syntax.List || e.Kind == syntax.Comprehension && e.Text == "[":
		return "list"
	}
	return ""
}

func (r *reader) attribute(e *syntax.Expr, isCalled bool) Ref {
	owner := r.expr(e.Operands[0])
	if e.Text == "" {
		return Ref{}
	}
	found := r.member(r.in, r.places.Of(e.Mark), e.Text, owner)
	// JavaScript reads an absent property as undefined, which a spec may expect.
	use := &r.Names[len(r.Names)-1]
	if r.runsOn(kinds.Node) && !isCalled && use.Certainty == outline.Closed {
		use.Certainty = outline.Likely
	}
	return found
}

// name resolves a name as the planner does: first as a variable, then as a helper, then as one of the library's names.
func (r *reader) name(e *syntax.Expr) Ref {
	scope, start := &Scope{}, r.start
	if e.Mark.Start == r.at {
		*scope = r.next
	}
	r.start, scope.Inner, scope.Variables = nil, start == nil, slices.Clip(r.visible)
	use := Use{Written: r.in, Span: r.places.Of(e.Mark), Role: Variable, Name: e.Text, Scope: scope}
	bound, isBound := r.variables[variable{e.Scope, e.Text}]
	helper := r.lookUpHelper(e.Text)
	later := r.steps.Binds[e.Text]
	switch {
	case isBound:
		use.Value, use.Binding = bound.Value, bound.Binding
	case e.Scope != nil:
	case later != nil && r.functions > 0:
		use.Binding = r.places.Of(later.Mark)
	case start == nil && helper != nil:
		use.Role, use.Value = Helper, r.helper(helper)
	default:
		found := r.member(r.in, use.Span, e.Text, *cmp.Or(start, &r.root))
		last := &r.Names[len(r.Names)-1]
		last.Scope = scope
		if helper != nil || e.IsHost || r.functions > 0 && r.Field("after").Node != nil || r.isConstant(e.Text) {
			last.Certainty = outline.Open // The library need not have it.
		}
		return found
	}
	r.add(use)
	return use.Value
}

func (f *finder) lookUpHelper(name string) *kinds.Helper {
	if f.root.Backend == nil {
		return nil
	}
	return kinds.LookupHelper(name, f.root.Backend.Driver)
}

func (f *finder) isConstant(name string) bool {
	groups := f.Header.Get("constants")
	for _, pair := range groups.pairs() {
		if pair.Key.Text == name || groups.at(pair.Value).Get(name).Node != nil {
			return true
		}
	}
	return false
}

func (r *reader) call(e *syntax.Expr) Ref {
	callee := e.Operands[0]
	call := &Call{Written: r.in, Name: callee.Text}
	if callee.Kind == syntax.Member {
		call.Callee = r.attribute(callee, true)
	} else {
		call.Callee = r.expr(callee)
	}
	call.IsHelper = callee.Kind == syntax.Name && r.Names[len(r.Names)-1].Role == Helper && callee.Text != "lib"
	if e.Stops == nil { // It is a `new` with no brackets.
		return call.Callee.Then(outline.Result)
	}
	r.arguments(e, call)
	switch {
	case call.IsHelper && call.Name == "struct" && len(e.Operands) > 1:
		return r.ofType(value.Str(e.Operands[1].Value))
	case r.runsOn(kinds.C) && call.Callee.Made == nil:
		return r.ofType(r.Header.Get("functions").Get(call.Name).Get("restype").text()) // For C, only the spec can say.
	}
	return call.Callee.Then(outline.Result)
}

func (r *reader) arguments(e *syntax.Expr, call *Call) {
	args, after := e.Operands[1:], e.Mark.Start
	for _, stop := range e.Stops {
		argument := Argument{Start: r.places.Of(source.Span{Start: after, End: after + 1}).End}
		for ; len(args) > 0 && args[0].Span.Start <= stop; args = args[1:] {
			arg := args[0]
			r.next, r.at = Scope{Call: call}, arg.Span.Start
			if arg.Kind == syntax.Keyword {
				argument.Keyword = arg.Text
				r.keyword(r.in, r.places.Of(arg.Mark), arg.Text, call.Callee)
				r.Names[len(r.Names)-1].Scope = &Scope{Call: call}
			}
			r.expr(arg)
		}
		call.Arguments, after = append(call.Arguments, argument), stop
	}
	call.Span = source.Span{Start: call.Arguments[0].Start, End: r.places.Of(source.Span{Start: after, End: after}).Start}
	if strings.TrimSpace(r.steps.Text[after:]) == "" {
		call.Span.End = r.in.Node.Span.End // The bracket is still open.
	}
	r.Calls = append(r.Calls, call)
}

// IsVariable reports whether an expression can read a column or a field of that name.
func IsVariable(name string) bool {
	records := []*kinds.Record{&kinds.Lookup(kinds.StepsKind).Record, &kinds.Common, &kinds.Shorthand, &kinds.Table}
	return name != "id" && !slices.ContainsFunc(records, func(record *kinds.Record) bool { return record.Field(name) != nil })
}
