package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar"
	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// These caps bound the depth of the tree, and so every recursion over it.
const (
	maxLength     = 1 << 20
	maxDepth      = 100
	maxOperations = 1000
	// Python compiles no more than 20 blocks inside each other.
	maxBlocks = 16
)

type tokenKind uint8

const (
	nameToken tokenKind = iota + 1
	keywordToken
	symbolToken
	constantToken
	stringToken
	newlineToken
	indentToken
	dedentToken
	formatStartToken
	formatTextToken
	conversionToken
	formatEndToken
)

type token struct {
	kind  tokenKind
	span  source.Span
	text  string
	value value.Value
}

// is reports whether the token is one of some keywords or symbols.
func (t token) is(texts ...string) bool {
	return (t.kind == keywordToken || t.kind == symbolToken) && slices.Contains(texts, t.text)
}

func (t token) endsOperand() bool {
	return t.kind == nameToken || t.kind == constantToken || t.kind == stringToken || t.kind == formatEndToken || t.is(")", "]", "}")
}

// scanner is the lexer. A library may use any word as a name, so few are reserved, and the scanner decides from the
// context which words are keywords.
type scanner struct {
	text string
	at   int
	mode Mode
	// recovers makes the scanner continue after a mistake, and close the brackets that unfinished text leaves open.
	recovers   bool
	tokens     []token
	comments   []source.Span
	open       []token
	operations int
	lines
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) ahead(length int) source.Span { return source.Span{Start: s.at, End: s.at + length} }

func (s *scanner) last() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) afterOperand() bool { return s.last().endsOperand() }

func (s *scanner) inside(bracket string) bool {
	return len(s.open) > 0 && s.open[len(s.open)-1].text == bracket
}

// emit takes the next length bytes as a token.
func (s *scanner) emit(kind tokenKind, length int, v value.Value) {
	next, last := token{kind, s.ahead(length), s.rest()[:length], v}, s.last()
	// The first token of an item is not counted, since a long list may have a sign or a bracket for every item.
	startsItem := last.is(",", ":") && !next.is("lambda", "yield") && len(s.open) > 0
	if (kind == keywordToken || kind == symbolToken) && !startsItem && !next.is(",", ":", "=", ")", "]", "}") && !last.is("(", "[", "{") {
		s.operations++
	}
	s.tokens = append(s.tokens, next)
	s.at += length
}

// scanLine takes the tokens up to the end of the text, or in steps, to a line break outside brackets.
func (s *scanner) scanLine() *Error {
	s.operations = 0
	for s.skipSpace(); s.rest() != "" && s.rest()[0] != '\n'; s.skipSpace() {
		from := s.at
		err := s.scan()
		switch {
		case s.operations > maxOperations:
			return Errorf(s.last().span, "an expression may have at most %d operators and steps", maxOperations)
		case err != nil && !s.recovers:
			return err
		case err != nil && s.at == from:
			_, size := utf8.DecodeRuneInString(s.rest())
			s.at += max(size, len(leadingWord(s.rest())))
		}
	}
	if len(s.open) > 0 && !s.recovers {
		unclosed := s.open[len(s.open)-1]
		return Errorf(unclosed.span, "this `%s` is never closed", unclosed.text)
	}
	s.closeDownTo(0)
	return nil
}

// closeDownTo supplies the closing brackets that unfinished text lacks.
func (s *scanner) closeDownTo(depth int) {
	for ; len(s.open) > depth; s.open = s.open[:len(s.open)-1] {
		s.tokens = append(s.tokens, token{kind: symbolToken, span: s.ahead(0), text: closerOf(s.open[len(s.open)-1].text)})
	}
}

func closerOf(bracket string) string { return map[string]string{"(": ")", "[": "]", "{": "}"}[bracket] }

func (s *scanner) skipSpace() {
	for s.at < len(s.text) {
		rest := s.rest()
		switch {
		case strings.IndexByte(" \t\r\f", rest[0]) >= 0, rest[0] == '\n' && s.lineContinues():
			s.at++
		case strings.HasPrefix(rest, "\\\n"):
			s.at += 2
		case rest[0] == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			s.comments = append(s.comments, s.ahead(len(comment)))
			s.at += len(comment)
		default:
			return
		}
	}
}

// isNameRune accepts `$` for JavaScript's names, and the cursor mark in an editor's unfinished text.
func isNameRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r == '$' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == rune(grammar.Cursor[0])
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)
}

func leadingWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isNameRune))]
}

// IsAttribute reports whether a word can follow a dot. It may start with a digit, as the names of submodules do.
func IsAttribute(word string) bool {
	return leadingWord(word) == word && strings.Trim(word, "0123456789") != "" && !strings.Contains(word, grammar.Cursor)
}

func startsWithAny(text, characters string) bool {
	return text != "" && strings.IndexByte(characters, text[0]) >= 0
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func (s *scanner) scan() *Error {
	rest := s.rest()
	word := leadingWord(rest)
	after, afterDot := rest[len(word):], s.last().is(".")
	switch {
	case strings.Contains(word, grammar.Cursor) && s.mode&Recover == 0:
		return Errorf(s.ahead(len(word)), "a control character cannot stand outside quotes")
	case strings.Contains(word, grammar.Cursor):
		s.emit(nameToken, len(word), nil)
	case after != "" && (after[0] == '"' || after[0] == '\'') && isStringPrefix(word):
		return s.scanString(word)
	case (afterDot || s.mode&Path != 0 && len(s.tokens) == 0) && IsAttribute(word):
		s.emit(nameToken, len(word), nil)
	case afterDot && word != "":
		return Errorf(Through(s.last().span, s.ahead(len(word))), "write `[%s]` to take an item by its position", word).
			Replacing("[" + word + "]")
	case startsWithDigit(rest) || rest[0] == '.' && startsWithDigit(rest[1:]) && !s.afterOperand():
		return s.scanNumber()
	case word != "":
		return s.scanWord(word)
	default:
		return s.scanSymbol()
	}
	return nil
}

func (s *scanner) scanWord(word string) *Error {
	after := strings.TrimLeft(s.rest()[len(word):], " \t")
	isAssigned := strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && !strings.HasPrefix(after, "=>")
	switch {
	case isAssigned && (len(s.open) > 0 || !isPythonConstant(word)):
		s.emit(nameToken, len(word), nil)
	case word == "None":
		s.emit(constantToken, len(word), nil)
	case word == "True" || word == "False":
		s.emit(constantToken, len(word), word == "True")
	case s.mode&stepsMode != 0:
		return s.scanStepsWord(word, after)
	case word == "is" && leadingWord(after) == "not":
		return Errorf(s.ahead(len(s.rest())-len(after)+len("not")), "write `!=` to compare, not `is not`").Replacing("!=")
	case word == "is":
		return Errorf(s.ahead(len(word)), "write `==` to compare, not `is`").Replacing("==")
	case slices.Contains(operatorWords, word):
		s.emit(keywordToken, len(word), nil)
	default:
		s.emit(nameToken, len(word), nil)
	}
	return nil
}

var operatorWords = []string{"not", "and", "or", "in"}

func isPythonConstant(word string) bool { return word == "None" || word == "True" || word == "False" }

// symbols lists the operators, longest first. One with a second entry is another language's spelling, and that entry is
// the suggested fix.
var symbols = [][2]string{
	{"===", "=="}, {"!==", "!="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"=>", ">="}, {"=<", "<="},
	{"=="}, {"!="}, {"<="}, {">="}, {"<<"}, {">>"}, {"**"}, {"//"}, {"=", "=="}, {"!", "not "},
	{"<"}, {">"}, {"+"}, {"-"}, {"*"}, {"/"}, {"%"}, {"&"}, {"|"}, {"^"}, {"~"},
}

func (s *scanner) scanSymbol() *Error {
	r, size := utf8.DecodeRuneInString(s.rest())
	switch {
	case r == ',' && s.last().is(",") && !s.recovers:
		return Errorf(s.ahead(1), "`,` cannot stand here")
	case r == ',' || r == ':' && !strings.HasPrefix(s.rest(), ":=") || r == '.' && !strings.HasPrefix(s.rest(), "..."):
		s.emit(symbolToken, 1, nil)
	case r == '(' || r == '[' || r == '{':
		return s.scanOpen()
	case r == ')' || r == ']' || r == '}':
		return s.scanClose(string(r))
	case strings.ContainsRune("“”‘’", r):
		return s.curlyQuotes(size)
	case s.mode&stepsMode != 0:
		return s.scanStepsSymbol()
	case r == '=' && s.isAfterKeywordArgument():
		s.emit(symbolToken, 1, nil)
	default:
		return s.scanOperator()
	}
	return nil
}

// isAfterKeywordArgument reports whether the next `=` is that of `f(name=…)`.
func (s *scanner) isAfterKeywordArgument() bool {
	count := len(s.tokens)
	return s.inside("(") && s.open[len(s.open)-1].value == true && !strings.HasPrefix(s.rest(), "==") &&
		s.last().kind == nameToken && s.tokens[count-2].is("(", ",")
}

func (s *scanner) scanOperator() *Error {
	for _, symbol := range symbols {
		written, meant := symbol[0], symbol[1]
		switch {
		case !strings.HasPrefix(s.rest(), written):
			continue
		case meant != "" && s.mode&Path != 0:
			return Errorf(s.ahead(len(written)), "`%s` cannot stand here", written)
		case meant != "":
			return Errorf(s.ahead(len(written)), "write `%s` here, not `%s`", strings.TrimSpace(meant), written).Replacing(meant)
		}
		s.emit(symbolToken, len(written), nil)
		return nil
	}
	r, size := utf8.DecodeRuneInString(s.rest())
	return Errorf(s.ahead(size), "%q cannot stand outside quotes", r)
}

// scanOpen scans an opening bracket. Its token's value says whether it follows an operand, as in a call.
func (s *scanner) scanOpen() *Error {
	if len(s.open) == maxDepth {
		return Errorf(s.ahead(1), "brackets may nest at most %d deep", maxDepth)
	}
	if s.last().is("=>") && s.rest()[0] == '{' && !startsWithKey(s.rest()[1:]) {
		return Errorf(Through(s.last().span, s.ahead(1)), "%s; for an object, put it in parentheses", arrowAdvice)
	}
	s.emit(symbolToken, 1, s.afterOperand())
	s.open = append(s.open, s.last())
	return nil
}

func (s *scanner) scanClose(closing string) *Error {
	if len(s.open) == 0 {
		return Errorf(s.ahead(1), "this `%s` closes nothing", closing)
	}
	opening := s.open[len(s.open)-1].text
	if closerOf(opening) != closing {
		err := Errorf(s.ahead(1), "expected `%s` to close the `%s` before this `%s`", closerOf(opening), opening, closing)
		isOuters := slices.ContainsFunc(s.open, func(outer token) bool { return closerOf(outer.text) == closing })
		if !s.recovers || !isOuters {
			return err
		}
		s.closeDownTo(len(s.open) - 1)
		return s.scanClose(closing)
	}
	s.open = s.open[:len(s.open)-1]
	s.emit(symbolToken, 1, nil)
	return nil
}

func (s *scanner) curlyQuotes(size int) *Error {
	const message = "these are typographic quotes; write straight ones"
	inner := s.rest()[size:]
	end := strings.IndexAny(inner, "“”‘’")
	if end < 0 {
		return Errorf(s.ahead(size), message)
	}
	return Errorf(s.ahead(size+end+size), message).Replacing(`"` + inner[:end] + `"`)
}
