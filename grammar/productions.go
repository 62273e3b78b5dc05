package grammar

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The grammar. A top-level block is one pair.

type pair struct {
	Name     lexer.Token `parser:"(  @Key"`
	Named    node        `parser:"   @@"`
	Explicit node        `parser:" | Question @@"`
	Value    node        `parser:"   ( Colon @@ )? )"`
}

type blockMapping struct {
	Pairs []*pair `parser:"MappingStart @@+ BlockEnd"`
}

type blockSequence struct {
	Items []node `parser:"SequenceStart ( Dash @@ )+ BlockEnd"`
}

// entries is a run out of a long block sequence; see scan.Scanner.Spill.
type entries struct {
	Items []node `parser:"( Dash @@ )+"`
}

type flowSequence struct {
	Members []member `parser:"OpenBracket ( @@ ( Comma @@ )* )? CloseBracket"`
}

type flowMapping struct {
	Members []member `parser:"OpenBrace ( @@ ( Comma @@ )* )? CloseBrace"`
}

type decorated struct {
	Properties []lexer.Token `parser:"@( Anchor Tag? | Tag Anchor? )"`
	Content    node          `parser:"@@"`
}

// node is any value, or none. Choosing its production by the next token is
// several times faster than letting participle try each in turn.
type node struct{ *Node }

func (n *node) Parse(lex *lexer.PeekingLexer) (err error) {
	if n.Node, err = parseNode(lex); n.Node == nil && err == nil {
		n.Node = emptyAfter(previous(lex))
	}
	return err
}

// member is what stands between two commas: a pair, or a Key with no Value.
type member struct{ Pair }

func (m *member) Parse(lex *lexer.PeekingLexer) (err error) {
	if kind := kindOf(lex.Peek()); kind == scan.Key || kind == scan.Question {
		m.Pair, err = parse(productions().pair, lex, (*pair).build)
	} else if m.Key, err = parseNode(lex); m.Key == nil && err == nil {
		return participle.NextMatch
	}
	return err
}

// parseNode returns nil if no value starts at the next token.
func parseNode(lex *lexer.PeekingLexer) (built *Node, err error) {
	first := lex.Peek()
	switch kindOf(first) {
	case scan.Scalar:
		return scalarNode(lex.Next()), nil
	case scan.Alias:
		return &Node{Kind: AliasNode, Span: spanOf(lex.Next()), Text: first.Value, Properties: &Properties{}}, nil
	case scan.Anchor, scan.Tag:
		return parseDecorated(lex)
	case scan.MappingStart:
		built, err = parse(productions().blockMapping, lex, (*blockMapping).build)
	case scan.SequenceStart:
		built, err = parse(productions().blockSequence, lex, (*blockSequence).build)
	case scan.OpenBracket:
		built, err = parse(productions().flowSequence, lex, (*flowSequence).build)
	case scan.OpenBrace:
		built, err = parse(productions().flowMapping, lex, (*flowMapping).build)
	}
	if built != nil {
		built.Span.Start = spanOf(first).Start
		if built.Style == FlowStyle {
			built.Span.End = spanOf(previous(lex)).End
		}
	}
	return built, err
}

func parseDecorated(lex *lexer.PeekingLexer) (*Node, error) {
	parsed, err := productions().decorated.ParseFromLexer(lex, allowTrailing...)
	if err != nil {
		return nil, err
	}
	content := parsed.Content.Node
	if content.Properties != nil {
		return nil, &source.Diagnostic{Span: content.Extent(), Severity: source.Error, Code: "syntax",
			Message: "a value takes one anchor and one tag at most, and an alias takes neither"}
	}
	content.Properties = &Properties{}
	for _, token := range parsed.Properties {
		if kindOf(&token) == scan.Tag {
			content.Properties.Tag, content.Properties.TagSpan = token.Value, spanOf(&token)
		} else {
			content.Properties.Anchor, content.Properties.AnchorSpan = token.Value, spanOf(&token)
		}
	}
	return content, nil
}

func (p *pair) build() Pair {
	switch {
	case p.Named.Node != nil:
		return Pair{scalarNode(&p.Name), p.Named.Node}
	case p.Value.Node != nil:
		return Pair{p.Explicit.Node, p.Value.Node}
	}
	return Pair{p.Explicit.Node, emptyAt(p.Explicit.Span.End)}
}

func (m *blockMapping) build() *Node {
	built := &Node{Kind: MappingNode, Style: BlockStyle, Pairs: make([]Pair, len(m.Pairs))}
	for i, p := range m.Pairs {
		built.Pairs[i] = p.build()
	}
	built.Span.End = built.Pairs[len(built.Pairs)-1].Value.Span.End
	return built
}

func (s *blockSequence) build() *Node {
	items := (*entries)(s).build()
	return &Node{Kind: SequenceNode, Style: BlockStyle, Items: items, Span: source.Span{End: items[len(items)-1].Span.End}}
}

func (e *entries) build() []*Node {
	items := make([]*Node, len(e.Items))
	for i, item := range e.Items {
		items[i] = item.Node
	}
	return items
}

func (s *flowSequence) build() *Node {
	built := &Node{Kind: SequenceNode, Style: FlowStyle, Items: make([]*Node, len(s.Members))}
	for i, m := range s.Members {
		built.Items[i] = m.Key
		if m.Value != nil {
			span := source.Span{Start: m.Key.Extent().Start, End: m.Value.Span.End}
			built.Items[i] = &Node{Kind: MappingNode, Style: FlowStyle, Span: span, Pairs: []Pair{m.Pair}}
		}
	}
	return built
}

func (s *flowMapping) build() *Node {
	built := &Node{Kind: MappingNode, Style: FlowStyle, Pairs: make([]Pair, len(s.Members))}
	for i, m := range s.Members {
		if m.Value == nil {
			m.Value = emptyAt(m.Key.Span.End)
		}
		built.Pairs[i] = m.Pair
	}
	return built
}

func scalarNode(token *lexer.Token) *Node {
	return &Node{Kind: ScalarNode, Style: styleOf(token), Span: spanOf(token), Text: token.Value}
}

func emptyAt(offset int) *Node {
	return &Node{Kind: ScalarNode, Span: source.Span{Start: offset, End: offset}}
}

func emptyAfter(token *lexer.Token) *Node {
	if kindOf(token) == scan.Key {
		return emptyAt(spanOf(token).End + len(":"))
	}
	return emptyAt(spanOf(token).End)
}
