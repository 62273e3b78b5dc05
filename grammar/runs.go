package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
)

// Most of a spec is scalars side by side. Such a run has no structure and cannot
// be wrong, so the grammar takes it as one terminal, which halves its work.

// fieldRun takes (Key Scalar)+, or returns nil.
func fieldRun(lex *lexer.PeekingLexer) []Pair {
	count := countPairs(lex, 0, scan.Key)
	if count == 0 {
		return nil
	}
	run, nodes := make([]Pair, count), make([]Node, 2*count)
	for i := range run {
		run[i] = Pair{&nodes[2*i], &nodes[2*i+1]}
		*run[i].Key = *scalarNode(lex.Next())
		*run[i].Value = *scalarNode(lex.Next())
	}
	return run
}

// scalarRun takes Scalar (separator Scalar)*, or returns nil.
func scalarRun(lex *lexer.PeekingLexer, separator scan.Kind) []*Node {
	if kindOf(lex.Peek()) != scan.Scalar {
		return nil
	}
	count := 1 + countPairs(lex, 1, separator)
	run, nodes := make([]*Node, count), make([]Node, count)
	for i := range run {
		if i > 0 {
			lex.Next()
		}
		nodes[i] = *scalarNode(lex.Next())
		run[i] = &nodes[i]
	}
	return run
}

// countPairs counts how often (first Scalar) repeats, starting skip tokens ahead.
func countPairs(lex *lexer.PeekingLexer, skip lexer.RawCursor, first scan.Kind) (count int) {
	for at := lex.RawCursor() + skip; kindAt(lex, at) == first && kindAt(lex, at+1) == scan.Scalar; at += 2 {
		count++
	}
	return count
}

func kindAt(lex *lexer.PeekingLexer, at lexer.RawCursor) scan.Kind {
	return kindOf(&lex.Range(at, at+1)[0])
}
