package expr

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// builder turns what the grammar captured into nodes, and keeps the first mistake.
type builder struct {
	tokens  []token
	isSteps bool
	err     *Error
}

func (b *builder) token(captured lexer.Token) token { return b.tokens[captured.Pos.Offset] }

func (b *builder) fail(span source.Span, format string, args ...any) {
	if b.err == nil {
		b.err = errorAt(span, format, args...)
	}
}

func through(first, last source.Span) source.Span {
	return source.Span{Start: first.Start, End: last.End}
}

// Python's levels of precedence, loosest first.
const (
	orLevel = iota + 1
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
)

func levelOf(operator string) int {
	switch operator {
	case "or":
		return orLevel
	case "and":
		return andLevel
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
	case "*", "/", "//", "%":
		return productLevel
	case "**":
		return powerLevel
	}
	return compareLevel
}

// expression works on a copy, since expressions of one shape share what was captured.
func (b *builder) expression(e *expression) *node { return b.climb(new(*e), orLevel) }

// climb consumes e from its front, for as long as operators bind at least as
// tightly as level.
func (b *builder) climb(e *expression, level int) *node {
	left := b.prefixed(e, level)
	for inChain := false; len(e.Rest) > 0; {
		operator := b.token(e.Rest[0].Operator)
		own := levelOf(operator.text)
		if own < level {
			break
		}
		e.First, e.Rest = e.Rest[0].Operand, e.Rest[1:]
		right := b.climb(e, min(own+1, signLevel))
		if own != compareLevel || !inChain {
			left = &node{kind: binaryNode, span: left.span, text: operator.text, mark: operator.span, children: []*node{left}}
		}
		left.span.End, left.children = right.span.End, append(left.children, right)
		if inChain = own == compareLevel; inChain {
			left.kind, left.operators = compareNode, append(left.operators, operator)
		} else if own <= andLevel {
			left.kind = logicNode
		}
	}
	return left
}

func (b *builder) prefixed(e *expression, level int) *node {
	if len(e.First.Prefixes) == 0 {
		return b.operand(e.First)
	}
	operator, own := b.token(e.First.Prefixes[0]), signLevel
	e.First = new(*e.First)
	e.First.Prefixes = e.First.Prefixes[1:]
	switch operator.text {
	case "not":
		own = notLevel
	case "lambda":
		own = orLevel
	case "await", "new":
		own = powerLevel + 1
	}
	if own < level {
		b.fail(operator.span, "`%s` needs parentheses here: `(%[1]s …)`", operator.text)
	}
	inner := b.climb(e, own)
	n := &node{kind: unaryNode, span: through(operator.span, inner.span), text: operator.text, mark: operator.span, children: []*node{inner}}
	switch operator.text {
	case "lambda":
		n.kind, n.value = lambdaNode, operator.value
	case "new":
		return constructing(inner, operator.span)
	}
	return n
}

// constructing makes a `new` of the first call in a chain of trailers, or of the whole if it has none.
func constructing(chain *node, keyword source.Span) *node {
	var first *node
	for n := chain; n.kind == callNode || n.kind == attributeNode || n.kind == indexNode; n = n.children[0] {
		if n.kind == callNode {
			first = n
		}
	}
	if first == nil {
		chain = &node{span: chain.span, mark: chain.mark, children: []*node{chain}}
		first = chain
	}
	first.kind, first.span.Start, chain.span.Start = newNode, keyword.Start, keyword.Start
	return chain
}

func (b *builder) operand(o *operand) *node {
	var n *node
	switch {
	case o.Display != nil:
		n = b.display(o.Display)
	case len(o.Strings) > 0:
		n = b.joined(o.Strings)
	default:
		word := b.token(o.Word)
		n = &node{kind: literalNode, span: word.span, text: word.text, mark: word.span, value: word.value}
		if word.kind == nameToken {
			n.kind = nameNode
		} else if strings.HasPrefix(word.text, "/") {
			n.kind = regexNode
		}
	}
	for _, t := range o.Trailers {
		owner := n
		switch {
		case t.Subscript != nil:
			n = b.subscript(owner, t.Subscript)
		case t.Arguments != nil:
			n = b.call(owner, t.Arguments)
		default:
			name := b.token(t.Attribute)
			n = &node{kind: attributeNode, text: name.text, mark: name.span, children: []*node{owner}}
		}
		n.span = through(owner.span, n.mark)
	}
	return n
}

// joined makes one literal of adjacent strings, which are all text or all bytes.
func (b *builder) joined(parts []lexer.Token) *node {
	first, last := b.token(parts[0]), b.token(parts[len(parts)-1])
	content := value.Bytes{}
	for _, part := range parts {
		switch v := b.token(part).value.(type) {
		case string:
			content = append(content, v...)
		case value.Bytes:
			content = append(content, v...)
		}
	}
	n := &node{kind: literalNode, span: through(first.span, last.span), value: content}
	if _, isText := first.value.(string); isText {
		n.value = string(content)
	}
	return n
}

func (b *builder) between(opening, closing lexer.Token) source.Span {
	return through(b.token(opening).span, b.token(closing).span)
}

func (b *builder) display(d *bracketed) *node {
	kind := map[string]nodeKind{"(": tupleNode, "[": listNode, "{": dictNode}[d.Open.Value]
	n := &node{kind: kind, span: b.between(d.Open, d.Close)}
	if kind == dictNode && b.isSteps && len(d.Items) > 0 && d.Items[0].Value == nil {
		kind, n.kind = setNode, setNode
	}
	for _, it := range d.Items {
		n.children = append(n.children, b.expression(it.Head))
		switch {
		case it.Value != nil && kind != dictNode:
			b.fail(b.token(it.Colon).span, "`key: value` belongs in a dict, between `{` and `}`")
		case it.Value != nil:
			n.children = append(n.children, b.expression(it.Value))
		case kind == dictNode && b.isSteps:
			b.fail(n.children[len(n.children)-1].span, "this key of a dict needs a `:` and a value")
		case kind == dictNode:
			b.fail(n.span, "a dict needs `key: value` pairs, and a spec cannot hold a set; write a list")
		}
	}
	if kind == tupleNode && len(n.children) == 1 && !d.LastComma {
		if b.isSteps {
			n.children[0].span = n.span // So that its text can be cut out whole.
		}
		return n.children[0]
	}
	return n
}

func (b *builder) call(function *node, arguments *bracketed) *node {
	n := &node{kind: callNode, mark: b.between(arguments.Open, arguments.Close), children: []*node{function}}
	keywords := map[string]bool{}
	for _, it := range arguments.Items {
		argument := b.expression(it.Head)
		var name string
		if it.Keyword.Value != "" {
			name = b.token(it.Keyword).text
		}
		switch {
		case it.Value != nil:
			b.fail(b.token(it.Colon).span, "write a keyword argument as `name=value`, and a dict between `{` and `}`")
		case keywords[name]:
			b.fail(b.token(it.Keyword).span, "the keyword `%s` is given twice", name)
		case name != "":
			keywords[name] = true
			mark := b.token(it.Keyword).span
			argument = &node{kind: keywordNode, span: through(mark, argument.span), text: name, mark: mark, children: []*node{argument}}
		case len(keywords) > 0:
			b.fail(argument.span, "an argument without a keyword must come before those with one")
		}
		n.children = append(n.children, argument)
	}
	return n
}

func (b *builder) subscript(owner *node, s *subscript) *node {
	mark := b.between(s.Open, s.Close)
	orNone := func(e *expression) *node {
		if e == nil {
			return &node{kind: literalNode, span: mark}
		}
		return b.expression(e)
	}
	key := orNone(s.First)
	if s.IsSlice && !s.LastComma {
		return &node{kind: sliceNode, mark: mark, children: []*node{owner, key, orNone(s.Stop), orNone(s.Step)}}
	}
	if s.First == nil || s.IsSlice {
		b.fail(mark, "a subscript holds one key or one slice")
	}
	if len(s.More) > 0 || s.LastComma {
		key = &node{kind: tupleNode, span: mark, children: []*node{key}}
		for _, more := range s.More {
			key.children = append(key.children, b.expression(more))
		}
	}
	return &node{kind: indexNode, mark: mark, children: []*node{owner, key}}
}
