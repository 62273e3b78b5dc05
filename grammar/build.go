package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Each production builds its part of the tree.

func (p *explicitPair) build() Pair {
	if p.Value.Node == nil {
		return keyOnly(p.Key.Node)
	}
	return Pair{p.Key.Node, p.Value.Node}
}

func (m *blockMapping) build() *Node {
	all := flatten(m.Pairs, func(p pairs) []Pair { return p.all })
	return &Node{Kind: MappingNode, Style: BlockStyle, Pairs: all, Span: source.Span{End: all[len(all)-1].Value.Span.End}}
}

func (s *blockSequence) build() *Node {
	all := (*entries)(s).build()
	return &Node{Kind: SequenceNode, Style: BlockStyle, Items: all, Span: source.Span{End: all[len(all)-1].Span.End}}
}

func (e *entries) build() []*Node { return flatten(e.Items, func(i items) []*Node { return i.all }) }

func (s *flowSequence) build() *Node {
	for i, m := range s.Members {
		if m.values == nil {
			span := source.Span{Start: m.pair.Key.Extent().Start, End: m.pair.Value.Span.End}
			s.Members[i].values = []*Node{{Kind: MappingNode, Style: FlowStyle, Span: span, Pairs: []Pair{m.pair}}}
		}
	}
	return &Node{Kind: SequenceNode, Style: FlowStyle, Items: flatten(s.Members, func(m members) []*Node { return m.values })}
}

func (s *flowMapping) build() *Node {
	built := &Node{Kind: MappingNode, Style: FlowStyle, Pairs: make([]Pair, 0, len(s.Members))}
	for _, m := range s.Members {
		if m.values == nil {
			built.Pairs = append(built.Pairs, m.pair)
		}
		for _, key := range m.values {
			built.Pairs = append(built.Pairs, keyOnly(key))
		}
	}
	return built
}

func flatten[P, T any](parts []P, elements func(P) []T) []T {
	if len(parts) == 1 {
		return elements(parts[0])
	}
	total := 0
	for _, part := range parts {
		total += len(elements(part))
	}
	all := make([]T, 0, total)
	for _, part := range parts {
		all = append(all, elements(part)...)
	}
	return all
}

func keyOnly(key *Node) Pair { return Pair{key, emptyAt(key.Span.End)} }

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
