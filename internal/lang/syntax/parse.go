package syntax

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/source"
)

// Mode says how a text is read.
type Mode uint8

// The modes, which can be joined with `|`.
const (
	// BareKeys reads `{a: 1}` as JavaScript does, with the text "a" for a key.
	BareKeys Mode = 1 << iota
	// Recover continues after a mistake, and inserts a Hole where unfinished text lacks an expression.
	Recover
	// Path makes the first word a name, even if Python reserves it.
	Path
	stepsMode
)

// Parse reads steps, and returns their first mistake. Without Recover, the statements end before it.
func Parse(text string, mode Mode) (*Steps, *Error) {
	steps := &Steps{Text: text}
	if len(text) > maxLength {
		return steps, Errorf(source.Span{End: len(text)}, "steps may be at most %d MiB long", maxLength>>20)
	}
	s := &scanner{text: text, mode: mode | stepsMode, tokens: make([]token, 0, 8+len(text)/3)}
	scanErr := s.scanSteps()
	if scanErr != nil && mode&Recover != 0 {
		s = &scanner{text: text, mode: s.mode, recovers: true}
		_ = s.scanSteps() // Only a limit can stop this scan, and the first mistake is already known.
	}
	var first *Error
	for rest := s.tokens; len(rest) > 0 && (first == nil || mode&Recover != 0); {
		length, isWhole := statementLength(rest)
		if !isWhole && scanErr != nil {
			break
		}
		parsed, err := parseStatement(text, rest[:length], s.mode)
		if err == nil || mode&Recover != 0 {
			steps.Body = append(steps.Body, parsed)
		}
		first, rest = cmp.Or(first, err), rest[length:]
	}
	if scanErr != nil && (first == nil || s.recovers) {
		first = scanErr
	}
	if mode&Recover != 0 {
		steps.Words = s.words()
	}
	resolveErr := Resolve(steps)
	return steps, cmp.Or(first, resolveErr)
}

// statementLength finds the end of the first statement. Participle cannot recover from an error, so each is parsed alone.
func statementLength(tokens []token) (length int, isWhole bool) {
	depth, lineStart := 0, 0
	for i, t := range tokens {
		switch t.kind {
		case indentToken:
			depth++
			continue
		case dedentToken:
			depth--
		case newlineToken:
		default:
			continue
		}
		goesOn := tokens[lineStart].is("@") || i+1 < len(tokens) && (tokens[i+1].kind == indentToken || tokens[i+1].is("elif", "else"))
		if depth == 0 && !goesOn {
			return i + 1, true
		}
		lineStart = min(i+1, len(tokens)-1)
	}
	return len(tokens), false
}

func parseStatement(text string, tokens []token, mode Mode) (Stmt, *Error) {
	parsed, stop := statements.parse(tokens)
	var first *Error
	if parsed == nil {
		first = unexpected(tokens, stop)
		whole := Through(tokens[0].span, tokens[len(tokens)-1].span)
		if mode&Recover != 0 {
			parsed, tokens = repair(tokens, stop)
		}
		if parsed == nil {
			return &Bad{Extent: Extent{whole, whole.End}}, first
		}
	}
	b := &builder{source: text, tokens: tokens, mode: mode}
	built := b.statement(parsed)
	return built, cmp.Or(first, b.err)
}

// ParseCondition reads one Python expression, with none of the spellings that only steps have.
func ParseCondition(text string) (*Expr, *Error) { return parseExpression(text, 0) }

// ParsePath is ParseCondition for a text whose first word is a name, even if Python reserves it.
func ParsePath(text string) (*Expr, *Error) { return parseExpression(text, Path) }

// ParseValue reads a text that is one expression of steps, and no more. It returns nil for any other.
func ParseValue(text string, mode Mode) *Expr {
	steps, err := Parse(text, mode)
	if err != nil || len(steps.Body) != 1 {
		return nil
	}
	only, isExpression := steps.Body[0].(*Do)
	if !isExpression {
		return nil
	}
	return only.Value
}

func parseExpression(text string, mode Mode) (*Expr, *Error) {
	if len(text) > maxLength {
		return nil, Errorf(source.Span{End: len(text)}, "an expression may be at most %d MiB long", maxLength>>20)
	}
	s := &scanner{text: text, mode: mode}
	if err := s.scanLine(); err != nil {
		return nil, err
	}
	if len(s.tokens) == 0 {
		return nil, Errorf(source.Span{End: len(text)}, "the expression is empty")
	}
	parsed, stop := expressionsAlone.parse(s.tokens)
	if parsed == nil {
		return nil, unexpected(s.tokens, stop)
	}
	b := &builder{source: text, tokens: s.tokens, mode: mode}
	root := b.expression(parsed)
	return root, b.err
}

func (s *scanner) words() (words []Word) {
	for _, comment := range s.comments {
		words = append(words, Word{CommentWord, comment})
	}
	for _, t := range s.tokens {
		switch {
		case t.span.Start == t.span.End:
		case t.kind == constantToken && (startsWithDigit(t.text) || startsWithDigit(t.text[1:]) && t.text[0] == '.'):
			words = append(words, Word{NumberWord, t.span})
		case t.kind == stringToken || t.kind >= formatStartToken || t.kind == constantToken && t.text[0] == '/':
			words = append(words, Word{TextWord, t.span})
		case t.kind == keywordToken || t.kind == constantToken && leadingWord(t.text) != "":
			words = append(words, Word{KeywordWord, t.span})
		}
	}
	slices.SortFunc(words, func(a, b Word) int { return a.Span.Start - b.Span.Start })
	return words
}

var (
	statements       = &production[statement]{parser: sync.OnceValue(build[statement])}
	expressionsAlone = &production[expression]{parser: sync.OnceValue(build[expression])}
)

// With no lookahead, an error is reported at the token that causes it.
func build[T any]() *participle.Parser[T] {
	return participle.MustBuild[T](participle.Lexer(vocabulary{}), participle.UseLookahead(0))
}

// EBNF returns the grammar of one statement.
func EBNF() string { return statements.parser().String() }

// production is a place where the grammar can start.
type production[T any] struct {
	parser func() *participle.Parser[T]
	// shapes caches the parse of short statements, keyed by their tokens with names and literals left out. Most
	// statements in a project have one of a few shapes.
	shapes sync.Map
	count  atomic.Int32
}

// parse parses tokens. If that fails, it returns nil and the index of the token at which it stopped.
func (p *production[T]) parse(tokens []token) (parsed *T, stop int) {
	const longest, most = 64, 4096
	shape := make([]byte, 0, 2*longest)
	for _, t := range tokens[:min(len(tokens), longest)] {
		shape = append(append(shape, byte(t.kind)), t.spelling()...)
	}
	known, isKnown := p.shapes.Load(string(shape))
	if isKnown && len(tokens) < longest {
		return known.(shapeResult[T]).parsed, known.(shapeResult[T]).stop
	}
	stream, _ := lexer.Upgrade(&tokenStream{tokens: tokens}) // A tokenStream cannot fail.
	parsed, err := p.parser().ParseFromLexer(stream)
	if placed, ok := errors.AsType[participle.Error](err); ok {
		parsed, stop = nil, placed.Position().Offset
	} else if err != nil {
		parsed, stop = nil, len(tokens)
	}
	if len(tokens) < longest && p.count.Add(1) <= most {
		p.shapes.Store(string(shape), shapeResult[T]{parsed, stop})
	}
	return parsed, stop
}

// shapeResult is what parse returned for a shape. Failures are kept too, since an editor parses a half-typed line several times.
type shapeResult[T any] struct {
	parsed *T
	stop   int
}

// spelling is all that the grammar sees of a token's text.
func (t token) spelling() string {
	if t.kind == keywordToken || t.kind == symbolToken {
		return t.text
	}
	return "_"
}

// vocabulary tells participle the names of the tokens.
type vocabulary struct{}

func (vocabulary) Symbols() map[string]lexer.TokenType {
	types := map[string]lexer.TokenType{"EOF": lexer.EOF}
	for name, kind := range map[string]tokenKind{
		"Name": nameToken, "Keyword": keywordToken, "Symbol": symbolToken, "Constant": constantToken, "String": stringToken,
		"Newline": newlineToken, "Indent": indentToken, "Dedent": dedentToken, "Conversion": conversionToken,
		"FStringStart": formatStartToken, "FStringText": formatTextToken, "FStringEnd": formatEndToken,
	} {
		types[name] = lexer.TokenType(kind)
	}
	return types
}

func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("steps are tokenized first, and parsed through ParseFromLexer")
}

// tokenStream feeds tokens to participle. Each token's offset is its index, by which the builder finds its span and
// value.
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
	return lexer.Token{Type: lexer.TokenType(s.tokens[at.Offset].kind), Value: s.tokens[at.Offset].spelling(), Pos: at}, nil
}

// unexpected explains why the grammar stopped at a token.
func unexpected(tokens []token, at int) *Error {
	start := at
	for start > 0 && (tokens[start-1].kind < newlineToken || tokens[start-1].kind > dedentToken) {
		start--
	}
	line, found := tokens[start:at], token{kind: newlineToken}
	if at < len(tokens) {
		found = tokens[at]
	}
	if len(line) == 0 {
		return unexpectedLine(tokens, at, found)
	}
	first, before := line[0], line[len(line)-1]
	has := func(text string) bool { return slices.ContainsFunc(line, func(t token) bool { return t.is(text) }) }
	isEnd := found.kind == newlineToken || found.is(")", "]", "}")
	switch {
	case before.is("."):
		return Errorf(before.span, "a name must follow this `.`")
	case first.is("raises", "warns") && !has(":"):
		return Errorf(Through(first.span, before.span), "write `%s CLASS: EXPRESSION`, or `%[1]s CLASS \"text\": EXPRESSION`", first.text)
	case first.is("import", "from"):
		return Errorf(Through(first.span, before.span),
			"write `import re`, `import \"node:fs\" as fs` or `from os.path import join`, one module a line")
	case found.kind == symbolToken && strings.HasSuffix(found.text, "=") && has("=>"):
		return Errorf(found.span, arrowAdvice)
	case found.is("=") && before.endsOperand() && at+1 < len(tokens) && tokens[at+1].is("<"):
		return Errorf(Through(found.span, tokens[at+1].span), "write `<=`, not `=<`").Replacing("<=")
	case found.is("=") && before.endsOperand():
		err := Errorf(found.span, "write `==` to compare, not `=`").Replacing("==")
		err.IsSure = first.is("assert", "assume") && !has("lambda") // The body of a lambda may be meant to assign.
		return err
	case before.is("=") && len(line) > 2 && isEnd && line[len(line)-3].is("(", ","):
		return Errorf(line[len(line)-2].span, "`%s=` needs a value", line[len(line)-2].text)
	case isEnd && !before.endsOperand():
		return Errorf(before.span, "a value must follow this `%s`", before.text)
	case found.kind == newlineToken && first.is("def", "async", "class", "if", "elif", "for", "with") && !has(":"):
		return Errorf(before.span, "this line needs a `:` at its end")
	case isEnd && has("if") && !has("else"):
		return Errorf(before.span, "write `A if CONDITION else B`")
	case isEnd:
		return Errorf(before.span, "something is missing after this")
	case found.endsOperand() || found.kind == formatStartToken:
		return Errorf(found.span, "a comma or an operator is missing before this")
	case !before.endsOperand() && levelOf(found.text) > 0:
		return Errorf(found.span, "`%s` needs a value before it", found.text)
	}
	return Errorf(found.span, "`%s` cannot stand here", found.text)
}

// unexpectedLine is unexpected for the first token of a line.
func unexpectedLine(tokens []token, at int, found token) *Error {
	switch {
	case at > 1 && tokens[at-1].kind == newlineToken && tokens[at-2].is(":"):
		return Errorf(tokens[at-2].span, "an indented block must follow this `:`; write `pass` for an empty one")
	case found.kind == newlineToken || found.kind == dedentToken:
		return Errorf(tokens[0].span, "a `def` or a `class` must follow a decorator")
	case found.is("elif", "else"):
		return Errorf(found.span, "this `%s` has no `if` before it, in the same column", found.text)
	case levelOf(found.text) > 0:
		return Errorf(found.span, "`%s` needs a value before it", found.text)
	}
	return Errorf(found.span, "`%s` cannot stand here", found.text)
}
