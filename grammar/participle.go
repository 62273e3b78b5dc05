package grammar

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
	"github.com/zsdl-lang/zsdl/grammar/source"
)

// parsers are the productions at which a parse may start.
type parsers struct {
	file        *participle.Parser[file]
	entry       *participle.Parser[entry]
	rowItem     *participle.Parser[rowItem]
	backendCall *participle.Parser[backendCall]
	items       func() *participle.Parser[items]
}

var productions = sync.OnceValue(func() *parsers {
	root := mustBuild[file]()
	return &parsers{root, productionOf[entry](root), productionOf[rowItem](root), mustBuild[backendCall](), sync.OnceValue(mustBuild[items])}
})

// With no lookahead, an error is reported at the token that causes it.
func mustBuild[G any]() *participle.Parser[G] {
	return participle.MustBuild[G](participle.Lexer(definition{}), participle.UseLookahead(0))
}

func productionOf[P any](root *participle.Parser[file]) *participle.Parser[P] {
	parser, err := participle.ParserForProduction[P](root)
	if err != nil {
		panic(err)
	}
	return parser
}

// EBNF returns the grammar, as participle prints it.
func EBNF() string { return productions().file.String() + "\n" + productions().backendCall.String() }

var allowTrailing = []participle.ParseOption{participle.AllowTrailing(true)}

// parse runs a production over all of some tokens, whose first is that deep in
// the file, and builds what it finds.
func parse[G, T any](p *parser, production *participle.Parser[G], tokens []scan.Token, depth int,
	build func(*G) T) (built T, problem *source.Diagnostic) {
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
	built = build(parsed)
	return built, p.builder.problem
}
