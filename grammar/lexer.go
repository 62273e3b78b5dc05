package grammar

import (
	"errors"
	"io"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/zsdl-lang/zsdl/grammar/internal/scan"
)

// The tokens of the grammar, beyond the scanner's.
const (
	// headerKey, invariantKey and tableKey are keys at the top level.
	headerKey lexer.TokenType = iota + lexer.TokenType(scan.KindCount)
	invariantKey
	tableKey
	// flatValue, flatFields and flatItems are the fast path of flat.go.
	flatValue
	flatFields
	flatItems
	// callName, callArgument and callParenthesis make up a backendCall.
	callName
	callArgument
	callParenthesis
)

// headerKeys are the header's fields, but for those with a production of their own.
var headerKeys = map[string]bool{
	"spec": true, "version": true, "esm": true, "blocks": true, "version_function": true, "min_version_prefix": true,
	"version_args": true, "implementations": true, "covers": true, "api_header": true, "docs": true, "rfcs": true,
}

// spellings are the tokens that productions quote. A key is quoted as "name:".
var spellings = [scan.KindCount]string{
	scan.Question: "? ", scan.Colon: ":", scan.Dash: "- ", scan.Comma: ",",
	scan.OpenBracket: "[", scan.CloseBracket: "]", scan.OpenBrace: "{", scan.CloseBrace: "}",
}

// definition tells participle the names of the tokens.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	symbols := map[string]lexer.TokenType{
		"EOF": lexer.EOF, "HeaderKey": headerKey, "InvariantKey": invariantKey, "TableKey": tableKey,
		"Flat": flatValue, "FlatFields": flatFields, "FlatItems": flatItems, "Name": callName, "Argument": callArgument,
	}
	for kind, name := range scan.Names {
		symbols[name] = lexer.TokenType(kind)
	}
	return symbols
}

func (definition) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("the grammar is fed one block at a time, through ParseFromLexer")
}

// blockLexer hands scanned tokens to participle. Each has its offset, by which
// the builder finds the scanned token with its text and its end.
type blockLexer struct {
	text   string
	tokens []scan.Token
	next   int
	// depth counts the collections around the next token; top-level keys are at 0.
	depth, brackets int
	// thorough turns the fast path off.
	thorough bool
}

func (l *blockLexer) Next() (lexer.Token, error) {
	if l.next == len(l.tokens) {
		return lexer.EOFToken(lexer.Position{Offset: l.tokens[l.next-1].Span.End}), nil
	}
	first := &l.tokens[l.next]
	token := lexer.Token{Type: lexer.TokenType(first.Kind), Value: spellings[first.Kind], Pos: lexer.Position{Offset: first.Span.Start}}
	flat, end := l.flat()
	if end > 0 {
		token.Type, token.Value, l.next = flat, "", end
		return token, nil
	}
	name, end := keyAt(l.tokens, l.next)
	if name != nil {
		token.Type, token.Value, l.next = l.keyType(name.Text), l.keySpelling(name), end
		return token, nil
	}
	switch first.Kind {
	case scan.MappingStart, scan.SequenceStart:
		l.depth++
	case scan.BlockEnd:
		l.depth--
	case scan.OpenBracket, scan.OpenBrace:
		l.depth, l.brackets = l.depth+1, l.brackets+1
	case scan.CloseBracket, scan.CloseBrace:
		l.depth, l.brackets = l.depth-1, l.brackets-1
	}
	l.next++
	return token, nil
}

// keyAt returns the scalar of the key that starts at an index, and the index
// after its colon. `name:`, `"name" :` and `? !!str name :` are all one key.
func keyAt(tokens []scan.Token, at int) (name *scan.Token, end int) {
	if tokens[at].Kind == scan.Key {
		return &tokens[at], at + 1
	}
	if tokens[at].Kind != scan.Question {
		return nil, 0
	}
	at++
	first := kindAt(tokens, at)
	if first.IsProperty() {
		at++
		second := kindAt(tokens, at)
		if second.IsProperty() && second != first {
			at++
		}
	}
	if kindAt(tokens, at) != scan.Scalar || kindAt(tokens, at+1) != scan.Colon {
		return nil, 0
	}
	return &tokens[at], at + 2
}

func kindAt(tokens []scan.Token, at int) scan.Kind {
	if at < len(tokens) {
		return tokens[at].Kind
	}
	return scan.KindCount
}

func (l *blockLexer) keyType(name string) lexer.TokenType {
	if l.depth == 0 {
		kind, _ := splitHead(name)
		switch {
		case kind == InvariantBlock:
			return invariantKey
		case kind == TableBlock:
			return tableKey
		case headerKeys[name]:
			return headerKey
		}
	}
	return lexer.TokenType(scan.Key)
}

func (l *blockLexer) keySpelling(name *scan.Token) string {
	if name.Kind == scan.Key && name.Mark == 0 && name.Span.End > name.Span.Start {
		return l.text[name.Span.Start : name.Span.End+len(":")]
	}
	return name.Text + ":"
}

// splitHead reads a top-level key such as "table floor".
func splitHead(key string) (kind BlockKind, id string) {
	keyword := key
	space := strings.IndexAny(key, " \t")
	if space >= 0 {
		keyword, id = key[:space], strings.TrimSpace(key[space:])
	}
	switch keyword {
	case "invariant":
		return InvariantBlock, id
	case "table":
		return TableBlock, id
	}
	return SectionBlock, ""
}

// callLexer gives the tokens of a backendCall, with their offsets in its text.
type callLexer []lexer.Token

func lexCall(text string) *callLexer {
	tokens := make(callLexer, 0, 4)
	add := func(kind lexer.TokenType, part string, at int) {
		trimmed := strings.TrimSpace(part)
		if trimmed != "" {
			tokens = append(tokens, lexer.Token{Type: kind, Value: trimmed, Pos: lexer.Position{Offset: at + strings.Index(part, trimmed)}})
		}
	}
	name, rest, opened := strings.Cut(strings.TrimRight(text, " \t\n"), "(")
	argument, closed := strings.CutSuffix(rest, ")")
	add(callName, name, 0)
	if opened {
		add(callParenthesis, "(", len(name))
		add(callArgument, argument, len(name)+len("("))
	}
	if closed {
		add(callParenthesis, ")", len(name)+len(rest))
	}
	return &tokens
}

func (l *callLexer) Next() (token lexer.Token, _ error) {
	if len(*l) == 0 {
		return lexer.EOFToken(lexer.Position{}), nil
	}
	token, *l = (*l)[0], (*l)[1:]
	return token, nil
}
