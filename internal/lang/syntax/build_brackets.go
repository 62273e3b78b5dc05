package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// This file builds the expressions that have brackets: collections, calls and subscripts.

func (b *builder) spread(star lexer.Token, operand *Expr) *Expr {
	if !isGiven(star) {
		return operand
	}
	mark := b.token(star).span
	if b.mode&stepsMode == 0 {
		b.fail(mark, "`%s` needs a value before it", star.Value)
	}
	return &Expr{Kind: Spread, Span: Through(mark, operand.Span), Mark: mark, Text: star.Value, Operands: []*Expr{operand}}
}

func (b *builder) starred(s *starred) *Expr { return b.spread(s.Star, b.expression(s.Value)) }

// item checks one item of a list, a tuple or a set.
func (b *builder) item(e *Expr) *Expr {
	if e.Kind == Spread && e.Text == "**" {
		b.fail(e.Mark, "`**` spreads a mapping in a dict or a call; write `*` for items")
	}
	return e
}

// alone refuses a `*` outside brackets and tuples.
func (b *builder) alone(e *Expr) *Expr {
	if e.Kind == Spread {
		b.fail(e.Mark, "`%s` spreads items only in a call, a list or a tuple", e.Text)
	}
	return e
}

func (b *builder) tupleOf(items []*Expr, hasComma bool) *Expr {
	if !hasComma {
		return b.alone(items[0])
	}
	return &Expr{Kind: Tuple, Span: Through(items[0].Span, items[len(items)-1].Span), Operands: items}
}

// expressions returns a tuple if there is a comma, and nil if nothing is written.
func (b *builder) expressions(list *expressions) *Expr {
	if list == nil {
		return nil
	}
	var items []*Expr
	for _, s := range slices.Concat(list.Items, list.More) {
		items = append(items, b.item(b.starred(s)))
	}
	return b.tupleOf(items, list.HasComma)
}

func (b *builder) targets(list *targets) *Expr {
	var items []*Expr
	for _, t := range slices.Concat(list.Items, list.More) {
		items = append(items, b.spread(t.Star, b.chain(&chain{First: t.Operand})))
	}
	return b.assignable(b.tupleOf(items, list.HasComma))
}

// assignable refuses what cannot stand to the left of `=`.
func (b *builder) assignable(e *Expr) *Expr {
	switch e.Kind {
	case Name, Hole, Member, Subscript:
	case Tuple, List:
		spreads := 0
		for _, item := range e.Operands {
			if item.Kind == Spread {
				spreads, item = spreads+1, item.Operands[0]
			}
			b.assignable(item)
		}
		if spreads > 1 {
			b.fail(e.Span, "only one target can have a `*`")
		}
	case Lambda:
		b.fail(e.Span, arrowAdvice)
	default:
		b.fail(e.Span, "only a name, an attribute, a subscript or a list of those can be assigned to")
	}
	return e
}

func (list *items) all() (all []*item) {
	if list == nil {
		return nil
	}
	all = append(make([]*item, 0, 1+len(list.More)), list.First)
	for _, next := range list.More {
		if next.Item != nil {
			all = append(all, next.Item)
		}
	}
	return all
}

func (b *builder) display(d *display) *Expr {
	e, items := &Expr{Kind: List, Span: b.between(d.Open, d.Close)}, d.Items.all()
	switch {
	case d.Open.Value == "(":
		e.Kind = Tuple
	case d.Open.Value == "[":
	case b.mode&stepsMode != 0 && len(items) > 0 && items[0].Value == nil && items[0].Head.Star.Value != "**":
		e.Kind = Set
	default:
		e.Kind = Dict
	}
	isComprehension := len(items) > 0 && len(d.Items.Clauses) > 0
	for _, it := range items {
		head := b.starred(it.Head)
		switch {
		case it.Mark.Value == "=" && head.Kind == Lambda:
			b.fail(b.token(it.Mark).span, arrowAdvice)
		case it.Mark.Value == "=" && b.err == nil:
			b.err = Errorf(b.token(it.Mark).span, "write `==` here, not `=`").Replacing("==")
		case it.Value != nil && e.Kind != Dict:
			b.fail(b.token(it.Mark).span, "`key: value` belongs in a dict, between `{` and `}`")
		}
		if e.Kind == Dict {
			e.Operands = append(e.Operands, b.entry(e, head, it, !isComprehension)...)
		} else {
			e.Operands = append(e.Operands, b.item(head))
		}
	}
	switch {
	case isComprehension:
		return b.comprehension(e, d.Open.Value, d.Items.Clauses)
	case e.Kind == Tuple && len(items) == 1 && len(d.Items.More) == 0:
		if b.mode&stepsMode != 0 {
			e.Operands[0].Span = e.Span // Include the parentheses, so that the span is a complete expression.
		}
		return b.alone(e.Operands[0])
	}
	return e
}

// entry returns a key of a dict and its value.
func (b *builder) entry(dict, key *Expr, it *item, mayBeBare bool) []*Expr {
	switch {
	case it.Value != nil:
		b.alone(key)
	case key.Kind == Spread && key.Text == "**":
		return []*Expr{key, {Span: key.Span}}
	case b.mode&stepsMode != 0:
		b.fail(key.Span, "this key of a dict needs a `:` and a value")
		return []*Expr{key, {Kind: Hole, Span: key.Span}}
	default:
		b.fail(dict.Span, "a dict needs `key: value` pairs, and a spec cannot hold a set; write a list")
		return nil
	}
	if b.mode&BareKeys != 0 && mayBeBare {
		if key.Kind == Name && key.Span == key.Mark {
			key.Kind, key.Value, key.Text = Literal, key.Text, ""
		} else if key.Kind == List && len(key.Operands) == 1 {
			key = b.alone(key.Operands[0]) // JavaScript's `{[key]: 1}`.
		}
	}
	return []*Expr{key, b.expression(it.Value)}
}

// comprehension turns a collection with one item into a comprehension.
func (b *builder) comprehension(e *Expr, bracket string, clauses []*clause) *Expr {
	b.alone(e.Operands[0])
	e.Kind, e.Text, e.Mark = Comprehension, bracket, e.Span
	for _, c := range clauses {
		target, items := b.targets(c.Targets), b.chain(c.Items)
		loop := &Expr{Kind: ForClause, Span: Through(target.Span, items.Span), Operands: []*Expr{target, items}, IsAsync: c.IsAsync}
		e.Operands = append(e.Operands, loop)
		for _, condition := range c.Conditions {
			test := b.chain(condition)
			e.Operands = append(e.Operands, &Expr{Kind: IfClause, Span: test.Span, Operands: []*Expr{test}})
		}
	}
	return e
}

// Clauses splits the operands of a Comprehension.
func (e *Expr) Clauses() (item, clauses []*Expr) {
	first := slices.IndexFunc(e.Operands, func(operand *Expr) bool { return operand.Kind == ForClause })
	return e.Operands[:first], e.Operands[first:]
}

func (b *builder) call(function *Expr, a *arguments) *Expr {
	mark := b.between(a.Open, a.Close)
	e := &Expr{Kind: Call, Span: Through(function.Span, mark), Mark: mark, Operands: append([]*Expr{function}, b.arguments(a)...)}
	if b.mode&Recover == 0 {
		return e
	}
	if a.Items != nil {
		for _, next := range a.Items.More {
			e.Stops = append(e.Stops, b.token(next.Comma).span.Start)
		}
	}
	e.Stops = append(e.Stops, b.token(a.Close).span.Start)
	return e
}

func (b *builder) arguments(a *arguments) (args []*Expr) {
	var keywords map[string]bool
	for _, it := range a.Items.all() {
		argument := b.starred(it.Head)
		switch {
		case it.Mark.Value == ":":
			b.fail(b.token(it.Mark).span, "write a keyword argument as `name=value`, and a dict between `{` and `}`")
		case it.Value != nil && argument.Kind == Lambda:
			b.fail(b.token(it.Mark).span, arrowAdvice)
		case it.Value != nil && argument.Kind != Name && b.err == nil:
			b.err = Errorf(b.token(it.Mark).span, "write `==` here, not `=`").Replacing("==")
		case it.Value != nil:
			name, given := argument.Text, b.expression(it.Value)
			if keywords[name] {
				b.fail(argument.Span, "the keyword `%s` is given twice", name)
			}
			argument = &Expr{Kind: Keyword, Span: Through(argument.Span, given.Span), Mark: argument.Mark, Text: name, Operands: []*Expr{given}}
		case keywords != nil && argument.Kind != Spread:
			b.fail(argument.Span, "an argument without a keyword must come before those with one")
		}
		if argument.IsKeyword() {
			if keywords == nil {
				keywords = map[string]bool{}
			}
			keywords[strings.Trim(argument.Text, "*")] = true
		}
		args = append(args, argument)
	}
	if len(args) == 1 && len(a.Items.Clauses) > 0 {
		if args[0].IsKeyword() {
			b.fail(args[0].Span, "put parentheses around the value of this keyword")
		}
		args[0] = b.comprehension(&Expr{Span: b.between(a.Open, a.Close), Operands: []*Expr{args[0]}}, "(", a.Items.Clauses)
	}
	return args
}

// IsKeyword reports whether an argument is `name=value` or `**mapping`.
func (e *Expr) IsKeyword() bool { return e.Kind == Keyword || e.Kind == Spread && e.Text == "**" }

func (b *builder) subscript(owner *Expr, s *subscript) *Expr {
	mark := b.between(s.Open, s.Close)
	orNone := func(e *expression) *Expr {
		if e == nil {
			return &Expr{Span: mark}
		}
		return b.expression(e)
	}
	var keys []*Expr
	for _, k := range slices.Concat(s.Keys, s.More) {
		key, rest := orNone(k.Start), k.Bounds
		if k.Only != nil {
			rest = k.Only
		}
		if rest != nil {
			key = &Expr{Kind: Slice, Span: mark, Mark: mark, Operands: []*Expr{key, orNone(rest.Stop), orNone(rest.Step)}}
		}
		keys = append(keys, key)
	}
	return &Expr{Kind: Subscript, Span: Through(owner.Span, mark), Mark: mark, Operands: []*Expr{owner, b.tupleOf(keys, s.HasComma)}}
}
