package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// builder turns what the grammar captured into the tree, and keeps the first mistake.
type builder struct {
	source string
	tokens []token
	mode   Mode
	err    *Error
}

func (b *builder) token(captured lexer.Token) token { return b.tokens[captured.Pos.Offset] }

func (b *builder) between(first, last lexer.Token) source.Span {
	return Through(b.token(first).span, b.token(last).span)
}

func isGiven(optional lexer.Token) bool { return optional.Value != "" }

func (b *builder) fail(span source.Span, format string, args ...any) {
	if b.err == nil {
		b.err = Errorf(span, format, args...)
	}
}

// Python's levels of precedence, loosest first.
const (
	lambdaLevel = iota + 1
	conditionalLevel
	orLevel
	andLevel
	notLevel
	compareLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	shiftLevel
	sumLevel
	productLevel
	signLevel
	powerLevel
	awaitLevel
	atomLevel
)

// levelOf returns the precedence of a binary operator, or 0 for any other word.
func levelOf(operator string) int {
	switch operator {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "==", "!=", "<", "<=", ">", ">=", "in", "not in", "is", "is not":
		return compareLevel
	case "|":
		return bitOrLevel
	case "^":
		return bitXorLevel
	case "&":
		return bitAndLevel
	case "<<", ">>":
		return shiftLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%", "@":
		return productLevel
	case "**":
		return powerLevel
	}
	return 0
}

// IsComparison reports whether an operator can stand in a Comparison.
func IsComparison(operator string) bool { return levelOf(operator) == compareLevel }

// expression builds an expression. It returns nil for nil.
func (b *builder) expression(e *expression) *Expr {
	switch {
	case e == nil:
		return nil
	case e.Lambda != nil:
		return b.lambda(e.Lambda)
	case e.Yield != nil:
		return b.yield(e.Yield)
	}
	first := b.chain(e.Chain)
	switch {
	case e.Arrow != nil:
		return b.arrow(first, b.expression(e.Arrow))
	case first.Kind == Unary && first.Text == "async":
		b.fail(first.Mark, "`async` stands before `def`, `for`, `with` or an arrow")
	case e.Test != nil:
		test, other := b.chain(e.Test), b.expression(e.Else)
		return &Expr{Kind: Conditional, Span: Through(first.Span, other.Span), Mark: test.Span, Text: "if", Operands: []*Expr{first, test, other}}
	}
	return first
}

// chain builds a row of operators. It works on a copy, because statements of the same shape share one parse.
func (b *builder) chain(c *chain) *Expr { return b.climb(new(*c), orLevel) }

func (b *builder) operator(o *operator) token {
	if len(o.Words) == 0 {
		return b.token(o.Arithmetic)
	}
	operator := b.token(o.Words[0])
	if len(o.Words) == 2 {
		operator.text, operator.span = operator.text+" "+o.Words[1].Value, b.between(o.Words[0], o.Words[1])
	}
	return operator
}

// climb parses by precedence climbing: it consumes c for as long as its operators bind at least as tightly as level.
func (b *builder) climb(c *chain, level int) *Expr {
	left := b.prefixed(c, level)
	for inChain := false; len(c.Rest) > 0; {
		operator := b.operator(c.Rest[0].Operator)
		own := levelOf(operator.text)
		if own < level {
			break
		}
		c.First, c.Rest = c.Rest[0].Operand, c.Rest[1:]
		right := b.climb(c, min(own+1, signLevel))
		if own != compareLevel || !inChain {
			left = &Expr{Kind: Binary, Span: left.Span, Text: operator.text, Mark: operator.span, Operands: append(make([]*Expr, 0, 2), left)}
		}
		left.Span.End, left.Operands = right.Span.End, append(left.Operands, right)
		inChain = own == compareLevel
		if inChain {
			left.Kind, left.Operators = Comparison, append(left.Operators, operator.text)
		} else if own <= andLevel {
			left.Kind = Logic
		}
	}
	return left
}

func (b *builder) prefixed(c *chain, level int) *Expr {
	if len(c.First.Prefixes) == 0 {
		return b.operand(c.First)
	}
	operator, own := b.token(c.First.Prefixes[0]), signLevel
	c.First = new(*c.First)
	c.First.Prefixes = c.First.Prefixes[1:]
	switch operator.text {
	case "not":
		own = notLevel
	case "async":
		own = orLevel
	case "await", "new":
		own = awaitLevel
	}
	if own < level {
		b.fail(operator.span, "`%s` needs parentheses here: `(%[1]s …)`", operator.text)
	}
	inner := b.climb(c, own)
	e := &Expr{Kind: Unary, Span: Through(operator.span, inner.Span), Text: operator.text, Mark: operator.span, Operands: []*Expr{inner}}
	switch operator.text {
	case "await":
		e.Kind = Await
	case "new":
		return applyNew(inner, operator.span)
	}
	return e
}

// applyNew applies `new` to the first call in a chain such as A.B(x).c(), or to the whole chain if it has no call.
func applyNew(chain *Expr, keyword source.Span) *Expr {
	var first *Expr
	for e := chain; e.Kind == Call || e.Kind == Member || e.Kind == Subscript; e = e.Operands[0] {
		if e.Kind == Call {
			first = e
		}
	}
	if first == nil {
		chain = &Expr{Span: chain.Span, Mark: chain.Mark, Operands: []*Expr{chain}}
		first = chain
	}
	first.Kind = New
	for e := chain; e != first.Operands[0]; e = e.Operands[0] {
		e.Span.Start = keyword.Start
	}
	return chain
}

func (b *builder) word(captured lexer.Token) *Expr {
	t := b.token(captured)
	e := &Expr{Kind: Literal, Span: t.span, Mark: t.span, Text: t.text, Value: t.value}
	switch {
	case t.text == "":
		e.Kind = Hole
	case t.kind == nameToken:
		e.Kind = Name
	case t.text[0] == '/':
		e.Kind = Regex
	}
	return e
}

func (b *builder) member(owner *Expr, captured lexer.Token) *Expr {
	name := b.token(captured)
	return &Expr{Kind: Member, Span: Through(owner.Span, name.span), Mark: name.span, Text: name.text, Operands: []*Expr{owner}}
}

func (b *builder) operand(o *operand) (e *Expr) {
	switch {
	case o.Display != nil:
		e = b.display(o.Display)
	case len(o.Texts) > 0:
		e = b.joined(o.Texts)
	default:
		e = b.word(o.Word)
	}
	for _, t := range o.Trailers {
		switch {
		case t.Subscript != nil:
			e = b.subscript(e, t.Subscript)
		case t.Arguments != nil:
			e = b.call(e, t.Arguments)
		default:
			e = b.member(e, t.Attribute)
		}
	}
	return e
}

// joined makes one expression of adjacent strings, which are all text or all bytes.
func (b *builder) joined(parts []*text) *Expr {
	whole, hasFields, bytesCount := &Expr{Kind: FString}, false, 0
	for i, part := range parts {
		first, last := part.Plain, part.Plain
		if isGiven(part.Start) {
			first, last, hasFields = part.Start, part.End, true
			whole.Operands = append(whole.Operands, b.template(part.Parts)...)
		} else {
			whole.Operands = append(whole.Operands, b.textOf(part.Plain))
		}
		if _, isBytes := b.token(first).value.(value.Bytes); isBytes {
			bytesCount++
		}
		if i == 0 {
			whole.Span = b.token(first).span
		}
		whole.Span.End = b.token(last).span.End
	}
	if bytesCount > 0 && bytesCount < len(parts) {
		b.fail(whole.Span, "text and bytes cannot be joined; is a comma missing between them?")
	}
	if hasFields {
		return whole
	}
	if len(parts) == 1 {
		return whole.Operands[0]
	}
	content := value.Bytes{}
	for _, part := range whole.Operands {
		data, _ := value.Data(part.Value)
		content = append(content, data...)
	}
	if bytesCount > 0 {
		return &Expr{Kind: Literal, Span: whole.Span, Value: content}
	}
	return &Expr{Kind: Literal, Span: whole.Span, Value: string(content)}
}

func (b *builder) textOf(captured lexer.Token) *Expr {
	return &Expr{Kind: Literal, Span: b.token(captured).span, Value: b.token(captured).value}
}

func (b *builder) template(parts []*templatePart) (operands []*Expr) {
	for _, part := range parts {
		if isGiven(part.Text) {
			operands = append(operands, b.textOf(part.Text))
			continue
		}
		span := b.between(part.Open, part.Close)
		format := &Expr{Kind: FString, Span: span, Operands: b.template(part.Format)}
		field := &Expr{Kind: Field, Span: span, Operands: []*Expr{b.expressions(part.Value), format}}
		if isGiven(part.Equals) { // `{x=}` also prints its own text.
			label := b.source[span.Start+1 : b.tokens[part.Equals.Pos.Offset+1].span.Start]
			operands = append(operands, &Expr{Kind: Literal, Span: span, Value: label})
		}
		if isGiven(part.Conversion) {
			field.Text = strings.TrimPrefix(b.token(part.Conversion).text, "!")
		} else if isGiven(part.Equals) && len(part.Format) == 0 {
			field.Text = "r"
		}
		operands = append(operands, field)
	}
	return operands
}

func (b *builder) yield(y *yield) *Expr {
	keyword := b.token(y.Keyword).span
	e, operand := &Expr{Kind: Yield, Mark: keyword, Text: "yield"}, &Expr{Span: keyword}
	if y.From != nil {
		e.Text, operand = "yield from", b.expression(y.From)
	} else if y.Value != nil {
		operand = b.expressions(y.Value)
	}
	e.Span, e.Operands = Through(keyword, operand.Span), []*Expr{operand}
	return e
}

func (b *builder) lambda(l *lambda) *Expr {
	keyword, body := b.token(l.Keyword).span, b.expression(l.Body)
	e := &Expr{Kind: Lambda, Span: Through(keyword, body.Span), Mark: keyword, Text: "lambda", Operands: []*Expr{body}}
	params := make([]*parameter, len(l.Params))
	for i, p := range l.Params {
		params[i] = &parameter{Mark: p.Mark, Marked: p.Marked, Name: p.Name, Default: p.Default}
	}
	e.Params = b.params(params)
	return e
}

// arrow builds an arrow function. The grammar has parsed its parameters as a name or a tuple.
func (b *builder) arrow(head, body *Expr) *Expr {
	e := &Expr{Kind: Lambda, Span: Through(head.Span, body.Span), Mark: head.Span, Text: "=>", Operands: []*Expr{body}}
	if head.Kind == Unary && head.Text == "async" {
		e.IsAsync, head = true, head.Operands[0]
	}
	names := []*Expr{head}
	if head.Kind == Tuple {
		names = head.Operands
	}
	for _, name := range names {
		if name.Kind != Name {
			b.fail(name.Span, "an arrow's parameters are plain names, as in `(a, b) => a - b`")
			continue
		}
		name.Span = name.Mark
		e.Params = append(e.Params, &Param{Name: name})
	}
	return e
}

// params builds a parameter list, and checks that it is in an order that Python allows.
func (b *builder) params(written []*parameter) (params []*Param) {
	var hasDefault, hasStar, hasSlash, isClosed bool
	for i, p := range written {
		param := &Param{Mark: p.Mark.Value, Annotation: b.expression(p.Annotation), Default: b.expression(p.Default)}
		span := b.token(p.Mark).span
		for _, name := range []lexer.Token{p.Marked, p.Name} {
			if isGiven(name) {
				param.Name, span = b.word(name), b.token(name).span
			}
		}
		isBare := param.Name == nil
		switch {
		case isClosed:
			b.fail(span, "no parameter can follow `**`")
		case param.Mark == "/" && (hasStar || hasSlash || !isBare || i == 0), param.Mark == "*" && hasStar, param.Mark == "**" && isBare,
			param.Mark == "*" && isBare && (i == len(written)-1 || isGiven(written[i+1].Mark)):
			b.fail(span, "`%s` cannot stand here", param.Mark)
		case param.Mark != "" && param.Default != nil, isBare && param.Annotation != nil:
			b.fail(span, "`%s` takes no default", param.Mark)
		case param.Mark == "" && param.Default == nil && hasDefault && !hasStar:
			b.fail(span, "a parameter with no default must come before those with one")
		}
		hasDefault, hasStar = hasDefault || param.Default != nil, hasStar || param.Mark == "*"
		hasSlash, isClosed = hasSlash || param.Mark == "/", param.Mark == "**"
		params = append(params, param)
	}
	return params
}
