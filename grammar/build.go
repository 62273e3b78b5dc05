package grammar

import (
	"sort"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// builder makes nodes of the productions that participle found in some tokens.
type builder struct {
	text   string
	tokens []scan.Token
	// spare is room for the nodes of these tokens, allocated at once.
	spare []Node
	// spilled holds the items that were parsed ahead of their sequence, by where that starts.
	spilled map[int][]*Node
	// ownTexts copies each text, so that a node that outlives many edits keeps no old file alive.
	ownTexts bool
	problem  *source.Diagnostic
}

func (b *builder) start(tokens []scan.Token) {
	nodes := 0
	for i := range tokens {
		if tokens[i].Kind.StartsNode() {
			nodes++
		}
	}
	b.tokens, b.spare, b.problem = tokens, make([]Node, nodes), nil
}

// value returns nil for a value that is left out.
func (b *builder) value(v *value) *Node {
	switch {
	case v == nil:
		return nil
	case v.Mapping != nil:
		return b.mapping(v.Mapping)
	case v.Sequence != nil:
		return b.sequence(v.Sequence)
	case v.Tagged != nil:
		return b.tagged(v.Tagged)
	}
	at := b.find(v.Tokens[0])
	token := &b.tokens[at]
	switch token.Kind {
	case scan.Hole:
		return b.node(BadNode, PlainStyle, token.Span.Start, token.Span.End)
	case scan.Rows:
		return b.blockSequence(token.Span.Start, nil)
	case scan.Alias:
		alias := b.scalar(token)
		alias.Kind, alias.Properties = AliasNode, &Properties{}
		return alias
	}
	node, _ := b.flat(at)
	return node
}

func (b *builder) tagged(t *tagged) *Node {
	first, count := b.find(t.Tokens[0]), len(t.Tokens)
	if t.Value != nil {
		count -= len(t.Value.Tokens)
	}
	content := b.orEmpty(b.value(t.Value), b.tokens[first+count-1].Span.End)
	if content.Properties != nil && b.problem == nil {
		b.problem = scan.TooManyProperties(content.Extent())
	}
	b.setProperties(content, b.tokens[first:first+count])
	return content
}

func (b *builder) setProperties(node *Node, tokens []scan.Token) {
	node.Properties = &Properties{}
	for i := range tokens {
		token := &tokens[i]
		if token.Kind == scan.Tag {
			node.Properties.Tag, node.Properties.TagSpan = b.textOf(token), token.Span
		} else {
			node.Properties.Anchor, node.Properties.AnchorSpan = b.textOf(token), token.Span
		}
	}
}

func (b *builder) mapping(m *mapping) *Node {
	if m.Tokens[0].Value != "{" {
		return b.mappingOf(m.Tokens, b.fields(inside(m.Tokens), m.Fields))
	}
	var pairs []Pair
	for _, braced := range m.Braced {
		if braced.Field != nil {
			pairs = append(pairs, b.field(braced.Field))
		} else {
			pairs = append(pairs, b.keyOnly(b.value(braced.Value)))
		}
	}
	return b.mappingOf(m.Tokens, pairs)
}

// inside leaves out the tokens that open and close a collection.
func inside(tokens []lexer.Token) []lexer.Token { return tokens[1 : len(tokens)-1] }

// fields builds ( FlatFields | field )+.
func (b *builder) fields(tokens []lexer.Token, fields []field) (pairs []Pair) {
	for len(tokens) > 0 {
		if tokens[0].Type == flatFields {
			pairs, tokens = b.flatFields(pairs, tokens[0]), tokens[1:]
		} else {
			pairs, tokens, fields = append(pairs, b.field(&fields[0])), tokens[len(fields[0].Tokens):], fields[1:]
		}
	}
	return pairs
}

func (b *builder) mappingOf(tokens []lexer.Token, pairs []Pair) *Node {
	node := b.node(MappingNode, BlockStyle, tokens[0].Pos.Offset, 0)
	node.Pairs = pairs
	if tokens[0].Value == "{" {
		node.Style, node.Span.End = FlowStyle, b.end(tokens[len(tokens)-1])
	} else {
		node.Span.End = pairs[len(pairs)-1].Value.Span.End
	}
	return node
}

func (b *builder) field(f *field) Pair {
	if f.Explicit != nil {
		return b.explicitField(f.Explicit)
	}
	return b.keyed(f.Tokens, f.Value)
}

// keyed builds Key ( Flat | value )?.
func (b *builder) keyed(tokens []lexer.Token, v *value) Pair {
	if v == nil && len(tokens) > 1 {
		flat, _ := b.flat(b.find(tokens[1]))
		return b.pair(tokens[0], flat)
	}
	return b.pair(tokens[0], b.value(v))
}

// pair joins a key to a value, which is nil if it is left out.
func (b *builder) pair(keyToken lexer.Token, value *Node) Pair {
	at := b.find(keyToken)
	name, end := keyAt(b.tokens, at)
	key := b.scalar(name)
	if name.Kind == scan.Key {
		return Pair{key, b.orEmpty(value, key.Span.End+len(":"))}
	}
	properties := b.tokens[at+1 : end-2]
	if len(properties) > 0 {
		b.setProperties(key, properties)
	}
	return Pair{key, b.orEmpty(value, b.tokens[end-1].Span.End)}
}

func (b *builder) explicitField(f *explicitField) Pair {
	key := b.orEmpty(b.value(f.Key), b.end(f.Tokens[0]))
	if f.Colon == nil {
		return b.keyOnly(key)
	}
	return Pair{key, b.orEmpty(b.value(f.Value), b.end(*f.Colon))}
}

func (b *builder) keyOnly(key *Node) Pair { return Pair{key, b.orEmpty(nil, key.Span.End)} }

func (b *builder) sequence(s *sequence) *Node {
	list := s.Items.nodes(b)
	for i := range s.Bracketed {
		list = append(list, b.listMember(&s.Bracketed[i]))
	}
	return b.sequenceOf(s.Tokens, list)
}

func (b *builder) sequenceOf(tokens []lexer.Token, list []*Node) *Node {
	if tokens[0].Value != "[" {
		return b.blockSequence(tokens[0].Pos.Offset, list)
	}
	node := b.node(SequenceNode, FlowStyle, tokens[0].Pos.Offset, b.end(tokens[len(tokens)-1]))
	node.Items = list
	return node
}

func (b *builder) blockSequence(start int, list []*Node) *Node {
	if earlier := b.spilled[start]; earlier != nil {
		list = append(earlier, list...)
		delete(b.spilled, start)
	}
	node := b.node(SequenceNode, BlockStyle, start, list[len(list)-1].Span.End)
	node.Items = list
	return node
}

func (s *items) nodes(b *builder) []*Node {
	if s == nil {
		return nil
	}
	return b.items(s.Tokens, func(i int) (*Node, int) { return b.value(&s.Values[i]), len(s.Values[i].Tokens) })
}

// items builds ( FlatItems | '- ' X? )+, where nth gives each X and how many tokens that takes.
func (b *builder) items(tokens []lexer.Token, nth func(int) (*Node, int)) (list []*Node) {
	startsItem := func(token lexer.Token) bool {
		return token.Type == flatItems || token.Type == lexer.TokenType(scan.Dash)
	}
	for n := 0; len(tokens) > 0; tokens = tokens[1:] {
		switch {
		case tokens[0].Type == flatItems:
			list = b.flatItems(list, tokens[0])
		case len(tokens) == 1 || startsItem(tokens[1]):
			list = append(list, b.orEmpty(nil, b.end(tokens[0])))
		default:
			item, size := nth(n)
			list, tokens, n = append(list, item), tokens[size:], n+1
		}
	}
	return list
}

// listMember makes the pair in `[key: value]` a mapping.
func (b *builder) listMember(m *member) *Node {
	if m.Field == nil {
		return b.value(m.Value)
	}
	pairs := []Pair{b.field(m.Field)}
	node := b.node(MappingNode, FlowStyle, pairs[0].Span().Start, pairs[0].Span().End)
	node.Pairs = pairs
	return node
}

func (b *builder) node(kind NodeKind, style Style, start, end int) *Node {
	if len(b.spare) == 0 {
		b.spare = make([]Node, 1)
	}
	node := &b.spare[0]
	b.spare = b.spare[1:]
	node.Kind, node.Style, node.Span = kind, style, source.Span{Start: start, End: end}
	return node
}

var styleByMark = [256]Style{'\'': SingleQuotedStyle, '"': DoubleQuotedStyle, '|': LiteralStyle, '>': FoldedStyle}

func (b *builder) scalar(token *scan.Token) *Node {
	node := b.node(ScalarNode, styleByMark[token.Mark], token.Span.Start, token.Span.End)
	node.Text = b.textOf(token)
	return node
}

func (b *builder) textOf(token *scan.Token) string {
	if b.ownTexts {
		return strings.Clone(token.Text)
	}
	return token.Text
}

func (b *builder) orEmpty(node *Node, at int) *Node {
	if node == nil {
		return b.node(ScalarNode, PlainStyle, at, at)
	}
	return node
}

func (b *builder) end(token lexer.Token) int { return b.tokens[b.find(token)].Span.End }

// find returns the index of the scanned token that one of the grammar's starts
// with. Tokens that take no room share their offset with the next.
func (b *builder) find(token lexer.Token) int {
	at := sort.Search(len(b.tokens), func(i int) bool { return b.tokens[i].Span.Start >= token.Pos.Offset })
	for !startsWith(token.Type, b.tokens[at].Kind, kindAt(b.tokens, at+1)) {
		at++
	}
	return at
}

func startsWith(token lexer.TokenType, first, second scan.Kind) bool {
	switch token {
	case lexer.TokenType(scan.Key), headerKey, invariantKey, tableKey:
		return first == scan.Key || first == scan.Question
	case flatFields:
		return first == scan.Key
	case flatItems:
		return first == scan.Dash
	case flatValue:
		return first.StartsNode() && (first != scan.MappingStart || second == scan.Key)
	}
	return token == lexer.TokenType(first)
}
