package grammar

import (
	"errors"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The grammar. A top-level block is one pair. Where it has a choice, a Parseable
// picks the production by the next token, which is several times faster than
// letting participle try each in turn.

type explicitPair struct {
	Key   node `parser:"Question @@"`
	Value node `parser:"( Colon @@ )?"`
}

type blockMapping struct {
	Pairs []pairs `parser:"MappingStart @@+ BlockEnd"`
}

type blockSequence struct {
	Items []items `parser:"SequenceStart ( Dash @@ )+ BlockEnd"`
}

// entries is a stretch out of a long block sequence; see scan.Scanner.Spill.
type entries struct {
	Items []items `parser:"( Dash @@ )+"`
}

type flowSequence struct {
	Members []members `parser:"OpenBracket ( @@ ( Comma @@ )* )? CloseBracket"`
}

type flowMapping struct {
	Members []members `parser:"OpenBrace ( @@ ( Comma @@ )* )? CloseBrace"`
}

type decorated struct {
	Properties []lexer.Token `parser:"@( Anchor Tag? | Tag Anchor? )"`
	Content    node          `parser:"@@"`
}

// node is any value, or none.
type node struct{ *Node }

func (n *node) Parse(lex *lexer.PeekingLexer) (err error) {
	if n.Node, err = parseNode(lex); n.Node == nil && err == nil {
		n.Node = emptyAfter(previous(lex))
	}
	return err
}

// pairs is one pair of a block mapping, or a run of those with a leaf for a value.
type pairs struct{ all []Pair }

func (p *pairs) Parse(lex *lexer.PeekingLexer) error {
	if p.all = fieldRun(lex); p.all != nil {
		return nil
	}
	pair, err := parsePair(lex)
	p.all = []Pair{pair}
	return err
}

// items is one item of a block sequence, or a run of leaves.
type items struct{ all []*Node }

func (i *items) Parse(lex *lexer.PeekingLexer) error {
	if i.all = leafRun(lex, scan.Dash); i.all != nil {
		return nil
	}
	var item node
	err := item.Parse(lex)
	i.all = []*Node{item.Node}
	return err
}

// members is what stands between commas: a pair, a value, or a run of leaves.
type members struct {
	pair   Pair
	values []*Node
}

func (m *members) Parse(lex *lexer.PeekingLexer) (err error) {
	if m.values = leafRun(lex, scan.Comma); m.values != nil {
		return nil
	}
	if m.pair, err = parsePair(lex); !errors.Is(err, participle.NextMatch) {
		return err
	}
	value, err := parseNode(lex)
	if value == nil && err == nil {
		return participle.NextMatch
	}
	m.values = []*Node{value}
	return err
}

// parsePair takes `Key node`, or an explicitPair.
func parsePair(lex *lexer.PeekingLexer) (Pair, error) {
	switch kindOf(lex.Peek()) {
	case scan.Key:
		key, value := scalarNode(lex.Next()), node{}
		err := value.Parse(lex)
		return Pair{key, value.Node}, err
	case scan.Question:
		return parse(productions().explicitPair, lex, (*explicitPair).build)
	}
	return Pair{}, participle.NextMatch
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
