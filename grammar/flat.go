package grammar

import (
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
)

// The fast path. A flat value is a scalar, a list of scalars, or something shallow
// in brackets such as [a, [1, 2], {k: 3}]. It can hold no error, so the lexer makes one token
// of it, of a run of fields or items that have such values, and of a mapping that is one such run.
// A test holds this to what the productions give.

// flatDepth is how deep brackets may nest in a flat value.
const flatDepth = 3

// flat returns the flat token that comes next and the index after it, or 0.
func (l *blockLexer) flat() (kind lexer.TokenType, end int) {
	first := l.tokens[l.next].Kind
	switch {
	case l.thorough || l.depth < 0:
	case first == scan.Dash:
		_, end = flatRun(l.tokens, l.next)
		return flatItems, end
	case first == scan.MappingStart:
		if kindAt(l.tokens, l.next+1) == scan.Key {
			_, end = flatRun(l.tokens, l.next+1)
			if end > 0 {
				return flatValue, indexAfter(l.tokens, end, scan.BlockEnd)
			}
		}
	case first != scan.Key:
		return flatValue, flatEnd(l.tokens, l.next, flatDepth)
	case l.depth > 0 && l.brackets == 0:
		_, end = flatRun(l.tokens, l.next)
		return flatFields, end
	}
	return 0, 0
}

// flatRun counts the fields or items with flat values that start at an index, and returns the index after them, or 0.
func flatRun(tokens []scan.Token, at int) (count, end int) {
	for kind := tokens[at].Kind; kindAt(tokens, at) == kind && tokens[at].Text != "columns" && tokens[at].Text != "rows"; count++ {
		at = flatEnd(tokens, at+1, flatDepth)
		if at == 0 {
			break
		}
		end = at
	}
	return count, end
}

// flatEnd returns the index after the flat value that starts at an index, or 0.
func flatEnd(tokens []scan.Token, at, depth int) int {
	closer := scan.CloseBracket
	kind := kindAt(tokens, at)
	switch {
	case kind == scan.Scalar:
		return at + 1
	case kind == scan.SequenceStart:
		for at++; kindAt(tokens, at) == scan.Dash && kindAt(tokens, at+1) == scan.Scalar; {
			at += 2
		}
		return indexAfter(tokens, at, scan.BlockEnd)
	case kind != scan.OpenBracket && kind != scan.OpenBrace || depth == 0:
		return 0
	case kind == scan.OpenBrace:
		closer = scan.CloseBrace
	}
	if kindAt(tokens, at+1) == closer {
		return at + 2
	}
	for {
		at++
		if closer == scan.CloseBrace {
			at = indexAfter(tokens, at, scan.Key)
		}
		if at > 0 {
			at = flatEnd(tokens, at, depth-1)
		}
		if at == 0 {
			return 0
		}
		if kindAt(tokens, at) != scan.Comma {
			return indexAfter(tokens, at, closer)
		}
	}
}

func indexAfter(tokens []scan.Token, at int, kind scan.Kind) int {
	if kindAt(tokens, at) != kind {
		return 0
	}
	return at + 1
}

func (b *builder) flatFields(pairs []Pair, run lexer.Token) []Pair {
	pairs, _ = b.flatPairs(pairs, b.find(run))
	return pairs
}

// flatPairs builds the run of fields that starts at an index, and returns the index after it.
func (b *builder) flatPairs(pairs []Pair, at int) ([]Pair, int) {
	count, _ := flatRun(b.tokens, at)
	pairs = slices.Grow(pairs, count)
	for range count {
		pair := Pair{Key: b.scalar(&b.tokens[at])}
		pair.Value, at = b.flat(at + 1)
		pairs = append(pairs, pair)
	}
	return pairs, at
}

func (b *builder) flatItems(list []*Node, run lexer.Token) []*Node {
	at := b.find(run)
	count, _ := flatRun(b.tokens, at)
	list = slices.Grow(list, count)
	for range count {
		var item *Node
		item, at = b.flat(at + 1)
		list = append(list, item)
	}
	return list
}

// flat builds the flat value that starts at an index, and returns the index after it.
func (b *builder) flat(at int) (*Node, int) {
	first := &b.tokens[at]
	if first.Kind == scan.Scalar || first.Kind == scan.Key {
		return b.scalar(first), at + 1
	}
	if first.Kind == scan.MappingStart {
		node := b.node(MappingNode, BlockStyle, first.Span.Start, 0)
		node.Pairs, at = b.flatPairs(nil, at+1)
		node.Span.End = node.Pairs[len(node.Pairs)-1].Value.Span.End
		return node, at + 1
	}
	var few [16]*Node
	found := few[:0]
	for at++; !b.tokens[at].Kind.EndsCollection(); {
		kind := b.tokens[at].Kind
		if kind == scan.Comma || kind == scan.Dash {
			at++
		}
		var part *Node
		part, at = b.flat(at)
		found = append(found, part)
	}
	if first.Kind == scan.SequenceStart {
		return b.blockSequence(first.Span.Start, append([]*Node(nil), found...)), at + 1
	}
	node := b.node(SequenceNode, FlowStyle, first.Span.Start, b.tokens[at].Span.End)
	if first.Kind == scan.OpenBracket {
		node.Items = append(node.Items, found...)
		return node, at + 1
	}
	node.Kind, node.Pairs = MappingNode, slices.Grow(node.Pairs, len(found)/2)
	for i := 0; i < len(found); i += 2 {
		node.Pairs = append(node.Pairs, Pair{found[i], found[i+1]})
	}
	return node, at + 1
}
