package grammar

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// The productions at which a parse may start.
var (
	fileParser     = sync.OnceValue(func() *participle.Parser[file] { return mustBuild[file](entries, tableFields) })
	entryParser    = sync.OnceValue(func() *participle.Parser[entry] { return mustBuild[entry](entries, tableFields) })
	backendParser  = sync.OnceValue(func() *participle.Parser[backendCall] { return mustBuild[backendCall]() })
	itemsParser    = sync.OnceValue(partOfEntry[items])
	rowItemsParser = sync.OnceValue(partOfEntry[rowItems])
)

// With no lookahead, an error is reported at the token that causes it.
func mustBuild[G any](unions ...participle.Option) *participle.Parser[G] {
	return participle.MustBuild[G](append(unions, participle.Lexer(definition{}), participle.UseLookahead(0))...)
}

func partOfEntry[P any]() *participle.Parser[P] {
	parser, err := participle.ParserForProduction[P](entryParser())
	if err != nil {
		panic(err)
	}
	return parser
}

// EBNF returns the grammar, as participle prints it.
func EBNF() string { return fileParser().String() + "\n" + backendParser().String() }

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// parse runs a production over all of some tokens, whose first is that deep in
// the file, and builds what it finds.
func parse[G, T any](p *parser, production *participle.Parser[G], tokens []scan.Token, depth int,
	build func(*G, *builder) T) (built T, problem *source.Diagnostic) {
	p.lexer = blockLexer{text: p.text, tokens: tokens, depth: depth, thorough: p.thorough}
	lex, _ := lexer.Upgrade(&p.lexer) // The lexer cannot fail.
	parsed, err := production.ParseFromLexer(lex, allowTrailing...)
	if err == nil && !lex.Peek().EOF() {
		err = &participle.UnexpectedTokenError{Unexpected: *lex.Peek()}
	}
	if err != nil {
		return built, p.explain(tokens, err)
	}
	p.builder.start(tokens)
	built = build(parsed, &p.builder)
	return built, p.builder.problem
}
