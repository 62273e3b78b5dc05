package expr

import (
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The grammar leaves operators in a row; builder.climb gives them precedence.
// A production for each level would make every literal a dozen levels deep.

type expression struct {
	First *operand     `parser:"@@"`
	Rest  []*operation `parser:"@@*"`
}

type operation struct {
	Operator lexer.Token `parser:"@Infix"`
	Operand  *operand    `parser:"@@"`
}

type operand struct {
	Prefixes []lexer.Token `parser:"@( Prefix* )"`
	Word     lexer.Token   `parser:"(  @( Constant | Name )"`
	Strings  []lexer.Token `parser:" | @( String+ )"`
	Display  *bracketed    `parser:" | @@ )"`
	Trailers []*trailer    `parser:"@@*"`
}

type trailer struct {
	Attribute lexer.Token `parser:"  Dot @Name"`
	Subscript *subscript  `parser:"| @@"`
	Arguments *bracketed  `parser:"| (?= '(' ) @@"`
}

// bracketed is a list, a tuple, a dict, a group or the arguments of a call.
type bracketed struct {
	Open      lexer.Token `parser:"@Open"`
	Items     []*item     `parser:"( @@ ( Comma @@ )*"`
	LastComma bool        `parser:"  @LastComma? )?"`
	Close     lexer.Token `parser:"@Close"`
}

type item struct {
	Keyword lexer.Token `parser:"@Keyword?"`
	Head    *expression `parser:"@@"`
	Colon   lexer.Token `parser:"( @Colon"`
	Value   *expression `parser:"  @@ )?"`
}

type subscript struct {
	Open      lexer.Token   `parser:"@'['"`
	First     *expression   `parser:"@@?"`
	IsSlice   bool          `parser:"(  @Colon"`
	Stop      *expression   `parser:"   @@?"`
	Step      *expression   `parser:"   ( Colon @@? )?"`
	More      []*expression `parser:" | ( Comma @@ )+ )?"`
	LastComma bool          `parser:"@LastComma?"`
	Close     lexer.Token   `parser:"@Close"`
}

// With no lookahead, an error is reported at the token that causes it.
var parser = sync.OnceValue(func() *participle.Parser[expression] {
	return participle.MustBuild[expression](participle.Lexer(vocabulary{}), participle.UseLookahead(0))
})

// vocabulary tells participle the names of the tokens.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	types := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for name, kind := range map[string]tokenKind{
		"Name": nameToken, "Keyword": keywordToken, "Constant": constantToken, "String": stringToken,
		"Prefix": prefixToken, "Infix": infixToken, "Dot": dotToken, "Comma": commaToken,
		"LastComma": lastCommaToken, "Colon": colonToken, "Open": openToken, "Close": closeToken,
	} {
		types[name] = lexer.TokenType(kind)
	}
	return types
}

func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("expressions are tokenized first, and parsed through ParseFromLexer")
}

// tokenStream gives each token its index as its offset, by which the builder
// finds its span and value again. Only a bracket has its text.
type tokenStream struct {
	tokens []token
	next   int
}

func (s *tokenStream) Next() (lexer.Token, error) {
	at := lexer.Position{Offset: s.next}
	if s.next == len(s.tokens) {
		return lexer.EOFToken(at), nil
	}
	s.next++
	next := lexer.Token{Type: lexer.TokenType(s.tokens[at.Offset].kind), Value: "…", Pos: at}
	if s.tokens[at.Offset].kind == openToken {
		next.Value = s.tokens[at.Offset].text
	}
	return next, nil
}

func parse(text string, isPath bool) (*node, *Error) {
	tokens, problem := tokenize(text, isPath)
	if problem != nil {
		return nil, problem
	}
	if len(tokens) == 0 {
		return nil, errorAt(source.Span{End: len(text)}, "the expression is empty")
	}
	return parseTokens(tokens, false)
}

// shapes has what the grammar made of short expressions, by the kinds of their tokens.
// It sees nothing else of them, and most of a project's expressions have one of a few shapes.
var shapes struct {
	sync.Map
	count atomic.Int32
}

func parseShape(tokens []token) (*expression, error) {
	const longest, most = 32, 4096
	shape := make([]byte, 0, longest)
	for _, t := range tokens[:min(len(tokens), longest)] {
		if shape = append(shape, byte(t.kind)); t.kind == openToken {
			shape = append(shape, t.text...)
		}
	}
	if known, ok := shapes.Load(string(shape)); ok && len(tokens) <= longest {
		return known.(*expression), nil
	}
	stream, _ := lexer.Upgrade(&tokenStream{tokens: tokens}) // A tokenStream cannot fail.
	parsed, err := parser().ParseFromLexer(stream)
	if err == nil && len(tokens) <= longest && shapes.count.Load() < most {
		shapes.count.Add(1)
		shapes.Store(string(shape), parsed)
	}
	return parsed, err
}

func parseTokens(tokens []token, isSteps bool) (*node, *Error) {
	parsed, err := parseShape(tokens)
	if err != nil {
		at := len(tokens)
		if placed, ok := errors.AsType[participle.Error](err); ok {
			at = placed.Position().Offset
		}
		return nil, unexpected(tokens, at)
	}
	b := &builder{tokens: tokens, isSteps: isSteps}
	root := b.expression(parsed)
	return root, b.err
}

// unexpected explains why the grammar stopped at a token.
func unexpected(tokens []token, at int) *Error {
	var before token
	if at > 0 {
		before = tokens[at-1]
	}
	switch {
	case before.kind == dotToken:
		return errorAt(before.span, "a name must follow this `.`")
	case before.kind == keywordToken:
		return errorAt(before.span, "`%s=` needs a value", before.text)
	case at == len(tokens) || tokens[at].kind == closeToken:
		return errorAt(before.span, "a value must follow this `%s`", before.text)
	}
	found := tokens[at]
	switch found.kind {
	case nameToken, constantToken, stringToken:
		return errorAt(found.span, "a comma or an operator is missing before this")
	case infixToken:
		return errorAt(found.span, "`%s` needs a value before it", found.text)
	}
	return errorAt(found.span, "`%s` cannot stand here", found.text)
}
