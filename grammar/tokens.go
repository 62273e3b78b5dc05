package grammar

import (
	"errors"
	"io"
	"math"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

type parsers struct {
	explicitPair  *participle.Parser[explicitPair]
	blockMapping  *participle.Parser[blockMapping]
	blockSequence *participle.Parser[blockSequence]
	entries       *participle.Parser[entries]
	flowSequence  *participle.Parser[flowSequence]
	flowMapping   *participle.Parser[flowMapping]
	decorated     *participle.Parser[decorated]
}

var productions = sync.OnceValue(func() *parsers {
	// The size of the file is the limit on a collection's length.
	participle.MaxIterations = math.MaxInt
	return &parsers{
		production[explicitPair](), production[blockMapping](), production[blockSequence](), production[entries](),
		production[flowSequence](), production[flowMapping](), production[decorated](),
	}
})

// With no lookahead, an error is reported at the token that causes it.
func production[G any]() *participle.Parser[G] {
	return participle.MustBuild[G](participle.Lexer(definition{}), participle.UseLookahead(0))
}

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// parse runs one production where lex stands and builds its part of the tree.
func parse[G, T any](parser *participle.Parser[G], lex *lexer.PeekingLexer, build func(*G) T) (built T, err error) {
	parsed, err := parser.ParseFromLexer(lex, allowTrailing...)
	if err != nil {
		return built, err
	}
	return build(parsed), nil
}

// definition tells participle the names of the tokens.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for kind, name := range scan.Names {
		symbols[name] = lexer.TokenType(kind)
	}
	return symbols
}

func (definition) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("the grammar is fed one block at a time, through ParseFromLexer")
}

// feed hands scanned tokens to participle. It refills one PeekingLexer in place,
// since growing a new one for every block costs a fifth of the parse.
type feed struct {
	lex  lexer.PeekingLexer
	size int
}

// load returns a lexer over tokens that is valid until the next load. Participle's
// tokens have no end, and ours need no line or column, so Column carries the end
// and Line a scalar's mark.
func (f *feed) load(tokens []scan.Token) *lexer.PeekingLexer {
	if f.size <= len(tokens) {
		f.size = len(tokens) + len(tokens)/4 + 256
		grown, _ := lexer.Upgrade(&blanks{left: f.size}) // Blanks cannot fail.
		f.lex = *grown
	}
	slots := f.lex.Range(0, lexer.RawCursor(len(tokens)+1))
	for i, token := range tokens {
		at := lexer.Position{Offset: token.Span.Start, Column: token.Span.End, Line: int(token.Mark)}
		slots[i] = lexer.Token{Type: lexer.TokenType(token.Kind), Value: token.Text, Pos: at}
	}
	end := tokens[len(tokens)-1].Span.End
	slots[len(tokens)] = lexer.EOFToken(lexer.Position{Offset: end, Column: end})
	f.lex.LoadCheckpoint(lexer.Checkpoint{})
	return &f.lex
}

// blanks makes a PeekingLexer allocate its slots.
type blanks struct{ left int }

func (b *blanks) Next() (lexer.Token, error) {
	if b.left--; b.left < 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	return lexer.Token{}, nil
}

func kindOf(token *lexer.Token) scan.Kind { return scan.Kind(token.Type) }

func spanOf(token *lexer.Token) source.Span {
	return source.Span{Start: token.Pos.Offset, End: token.Pos.Column}
}

func styleOf(token *lexer.Token) Style {
	switch token.Pos.Line {
	case '\'':
		return SingleQuotedStyle
	case '"':
		return DoubleQuotedStyle
	case '|':
		return LiteralStyle
	case '>':
		return FoldedStyle
	}
	return PlainStyle
}

func previous(lex *lexer.PeekingLexer) *lexer.Token {
	return &lex.Range(lex.RawCursor()-1, lex.RawCursor())[0]
}
