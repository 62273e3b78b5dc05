package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Most of a spec is leaves side by side: scalars, and shallow lists such as the
// row [a, [1, 2], 3]. A run of them is regular and holds no error, so the grammar
// takes it as one terminal. That leaves participle the nesting, and far less work.

const leafDepth = 2

// fieldRun takes (Key leaf)+, or returns nil.
func fieldRun(lex *lexer.PeekingLexer) []Pair {
	count := countLeaves(lex, lex.RawCursor(), scan.Key)
	if count == 0 {
		return nil
	}
	run, nodes := make([]Pair, count), make([]Node, 2*count)
	for i := range run {
		run[i] = Pair{&nodes[2*i], &nodes[2*i+1]}
		*run[i].Key = *scalarNode(lex.Next())
		takeLeaf(lex, run[i].Value)
	}
	return run
}

// leafRun takes leaf (separator leaf)*, or returns nil.
func leafRun(lex *lexer.PeekingLexer, separator scan.Kind) []*Node {
	end, ok := leafEnd(lex, lex.RawCursor(), leafDepth)
	if !ok {
		return nil
	}
	count := 1 + countLeaves(lex, end, separator)
	run, nodes := make([]*Node, count), make([]Node, count)
	for i := range run {
		if i > 0 {
			lex.Next()
		}
		run[i] = &nodes[i]
		takeLeaf(lex, run[i])
	}
	return run
}

func takeLeaf(lex *lexer.PeekingLexer, into *Node) {
	first := lex.Next()
	if kindOf(first) == scan.Scalar {
		*into = *scalarNode(first)
		return
	}
	*into = Node{Kind: SequenceNode, Style: FlowStyle, Items: leafRun(lex, scan.Comma)}
	into.Span = source.Span{Start: spanOf(first).Start, End: spanOf(lex.Next()).End}
}

// countLeaves counts how often (before leaf) repeats from at.
func countLeaves(lex *lexer.PeekingLexer, at lexer.RawCursor, before scan.Kind) (count int) {
	for ; kindAt(lex, at) == before; count++ {
		end, ok := leafEnd(lex, at+1, leafDepth)
		if !ok {
			break
		}
		at = end
	}
	return count
}

// leafEnd returns the cursor after the leaf that starts at at, if one does.
func leafEnd(lex *lexer.PeekingLexer, at lexer.RawCursor, depth int) (end lexer.RawCursor, ok bool) {
	if kind := kindAt(lex, at); kind != scan.OpenBracket || depth == 0 {
		return at + 1, kind == scan.Scalar
	}
	if kindAt(lex, at+1) == scan.CloseBracket {
		return at + 2, true
	}
	for {
		if at, ok = leafEnd(lex, at+1, depth-1); !ok || kindAt(lex, at) != scan.Comma {
			return at + 1, ok && kindAt(lex, at) == scan.CloseBracket
		}
	}
}

func kindAt(lex *lexer.PeekingLexer, at lexer.RawCursor) scan.Kind {
	return kindOf(&lex.Range(at, at+1)[0])
}
