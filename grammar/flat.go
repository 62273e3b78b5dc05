package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
)

// The fast path. A flat value is a scalar or a shallow list of scalars, such as
// [a, [1, 2], 3]. It can hold no error, so the lexer makes one token of it, with
// the key or dash before it. A test holds this to what the productions give.

// flatDepth is how deep brackets may nest in a flat value.
const flatDepth = 3

// flat returns the flat token that comes next and the index after it, or 0.
func (l *blockLexer) flat() (kind lexer.TokenType, end int) {
	if l.thorough {
		return 0, 0
	}
	switch first := &l.tokens[l.next]; first.Kind {
	case scan.Key:
		if l.depth > 0 && first.Text != "columns" && first.Text != "rows" {
			return flatField, flatEnd(l.tokens, l.next+1, flatDepth)
		}
	case scan.Dash:
		return flatItem, flatEnd(l.tokens, l.next+1, flatDepth)
	case scan.OpenBracket, scan.SequenceStart:
		return flatList, flatEnd(l.tokens, l.next, flatDepth)
	}
	return 0, 0
}

// flatEnd returns the index after the flat value that starts at an index, or 0.
func flatEnd(tokens []scan.Token, at, depth int) int {
	switch kind := kindAt(tokens, at); {
	case kind == scan.Scalar:
		return at + 1
	case kind == scan.SequenceStart:
		for at++; kindAt(tokens, at) == scan.Dash && kindAt(tokens, at+1) == scan.Scalar; {
			at += 2
		}
		return indexAfter(tokens, at, scan.BlockEnd)
	case kind != scan.OpenBracket || depth == 0:
		return 0
	case kindAt(tokens, at+1) == scan.CloseBracket:
		return at + 2
	}
	for {
		if at = flatEnd(tokens, at+1, depth-1); at == 0 {
			return 0
		}
		if kindAt(tokens, at) != scan.Comma {
			return indexAfter(tokens, at, scan.CloseBracket)
		}
	}
}

func indexAfter(tokens []scan.Token, at int, kind scan.Kind) int {
	if kindAt(tokens, at) != kind {
		return 0
	}
	return at + 1
}

// flat builds the flat value that starts at an index, and returns the index after it.
func (b *builder) flat(at int) (*Node, int) {
	first := &b.tokens[at]
	if first.Kind == scan.Scalar {
		return b.scalar(first), at + 1
	}
	var few [16]*Node
	found := few[:0]
	for at++; b.tokens[at].Kind != scan.CloseBracket && b.tokens[at].Kind != scan.BlockEnd; {
		if kind := b.tokens[at].Kind; kind == scan.Comma || kind == scan.Dash {
			at++
		}
		var item *Node
		item, at = b.flat(at)
		found = append(found, item)
	}
	items := append([]*Node(nil), found...)
	if first.Kind == scan.SequenceStart {
		return b.blockSequence(first.Span.Start, items), at + 1
	}
	list := b.node(SequenceNode, FlowStyle, first.Span.Start, b.tokens[at].Span.End)
	list.Items = items
	return list, at + 1
}
