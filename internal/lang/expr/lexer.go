package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zsdl-lang/zsdl/grammar/source"
	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// These caps bound the depth of the tree, and so every recursion over it.
const (
	maxLength     = 1 << 20
	maxDepth      = 100
	maxOperations = 1000
)

type tokenKind int

// The lexer tells apart by context what the grammar would need lookahead for.
const (
	nameToken    tokenKind = iota + 1
	keywordToken           // `name=` in a call
	constantToken
	stringToken
	prefixToken
	infixToken
	dotToken
	commaToken
	lastCommaToken // before a closing bracket
	colonToken
	openToken
	closeToken
	statementToken // `assert` and the like
	assignToken
)

type token struct {
	kind  tokenKind
	span  source.Span
	text  string
	value value.Value
}

type bracket struct {
	token
	isCall bool
}

type scanner struct {
	text string
	at   int
	// isPath makes the first word a name, even if Python reserves it.
	isPath bool
	// isSteps adds the tokens of steps, and ends at a line break outside brackets.
	isSteps    bool
	tokens     []token
	open       []bracket
	operations int
}

func tokenize(text string, isPath bool) ([]token, *Error) {
	if len(text) > maxLength {
		return nil, errorAt(source.Span{End: len(text)}, "an expression may be at most %d MiB long", maxLength>>20)
	}
	s := &scanner{text: text, isPath: isPath}
	if err := s.run(); err != nil {
		return nil, err
	}
	return s.tokens, nil
}

func (s *scanner) run() *Error {
	for s.skipSpace(); s.rest() != "" && s.rest()[0] != '\n'; s.skipSpace() {
		if err := s.scan(); err != nil {
			return err
		}
		if s.operations > maxOperations {
			return errorAt(s.last().span, "an expression may have at most %d operators and steps", maxOperations)
		}
	}
	if len(s.open) > 0 {
		unclosed := s.open[len(s.open)-1]
		return errorAt(unclosed.span, "this `%s` is never closed", unclosed.text)
	}
	return nil
}

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) ahead(length int) source.Span { return source.Span{Start: s.at, End: s.at + length} }

func (s *scanner) last() token {
	if len(s.tokens) == 0 {
		return token{}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) afterOperand() bool {
	kind := s.last().kind
	return kind == nameToken || kind == constantToken || kind == stringToken || kind == closeToken
}

// emit takes the next length bytes as a token.
func (s *scanner) emit(kind tokenKind, length int, v value.Value) {
	// Signs do not count one by one, since a long list may have one an item.
	if kind == infixToken || kind == dotToken || kind == openToken && s.afterOperand() || kind == prefixToken && s.last().kind == prefixToken {
		s.operations++
	}
	s.tokens = append(s.tokens, token{kind, s.ahead(length), s.rest()[:length], v})
	s.at += length
}

const spaces = " \t\r\n\f"

func (s *scanner) skipSpace() {
	blanks := spaces
	if s.isSteps && len(s.open) == 0 {
		blanks = " \t\r\f"
	}
	for {
		rest := strings.TrimPrefix(strings.TrimLeft(s.rest(), blanks), "\\\n")
		if strings.HasPrefix(rest, "#") {
			comment, _, _ := strings.Cut(rest, "\n")
			rest = rest[len(comment):]
		}
		if len(rest) == len(s.rest()) {
			return
		}
		s.at = len(s.text) - len(rest)
	}
}

// isNameRune admits `$` for the functions of a clean-room Node package.
func isNameRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r == '$' || 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc)
}

func leadingWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isNameRune))]
}

// isAttributeName admits a leading digit, as the names of submodules may have.
func isAttributeName(word string) bool { return strings.Trim(word, "0123456789") != "" }

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func (s *scanner) scan() *Error {
	if s.isSteps {
		if isTaken, err := s.scanSteps(); isTaken {
			return err
		}
	}
	rest := s.rest()
	word := leadingWord(rest)
	isAttribute := s.last().kind == dotToken || s.isPath && len(s.tokens) == 0
	switch after := rest[len(word):]; {
	case after != "" && (after[0] == '"' || after[0] == '\'') && isStringPrefix(word):
		return s.scanString(word)
	case isAttribute && isAttributeName(word):
		s.emit(nameToken, len(word), nil)
	case s.last().kind == dotToken && word != "":
		return errorAt(source.Span{Start: s.last().span.Start, End: s.at + len(word)},
			"write `[%s]` to take an item by its position", word).replacing("[" + word + "]")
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
	after := strings.TrimLeft(s.rest()[len(word):], spaces)
	startsArgument := len(s.open) > 0 && s.open[len(s.open)-1].isCall && (s.last().kind == openToken || s.last().kind == commaToken)
	switch {
	case startsArgument && strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "=="):
		s.emit(keywordToken, len(word), nil)
		s.at = len(s.text) - len(after) + len("=")
	case word == "None":
		s.emit(constantToken, len(word), nil)
	case word == "True" || word == "False":
		s.emit(constantToken, len(word), word == "True")
	case word == "not" && leadingWord(after) == "in":
		s.emit(infixToken, len(s.rest())-len(after)+len("in"), nil)
		s.tokens[len(s.tokens)-1].text = "not in"
	case word == "not":
		s.emit(prefixToken, len(word), nil)
	case word == "and" || word == "or" || word == "in":
		s.emit(infixToken, len(word), nil)
	case word == "is" && leadingWord(after) == "not":
		return errorAt(s.ahead(len(s.rest())-len(after)+len("not")), "write `!=` to compare, not `is not`").replacing("!=")
	case word == "is":
		return errorAt(s.ahead(len(word)), "write `==` to compare, not `is`").replacing("==")
	default:
		s.emit(nameToken, len(word), nil)
	}
	return nil
}

// symbols has the longest first. Those with a second entry are other
// languages' spellings of it.
var symbols = [][2]string{
	{"===", "=="}, {"!==", "!="}, {"&&", "and"}, {"||", "or"}, {"<>", "!="}, {"=>", ">="}, {"=<", "<="},
	{"=="}, {"!="}, {"<="}, {">="}, {"<<"}, {">>"}, {"**"}, {"//"}, {"=", "=="}, {"!", "not "},
	{"<"}, {">"}, {"+"}, {"-"}, {"*"}, {"/"}, {"%"}, {"&"}, {"|"}, {"^"}, {"~"},
}

func (s *scanner) scanSymbol() *Error {
	r, size := utf8.DecodeRuneInString(s.rest())
	switch r {
	case '.':
		s.emit(dotToken, 1, nil)
	case ',':
		s.emit(commaToken, 1, nil)
	case ':':
		s.emit(colonToken, 1, nil)
	case '(', '[', '{':
		if len(s.open) == maxDepth {
			return errorAt(s.ahead(1), "brackets may nest at most %d deep", maxDepth)
		}
		isCall := r == '(' && s.afterOperand()
		s.emit(openToken, 1, nil)
		s.open = append(s.open, bracket{s.last(), isCall})
	case ')', ']', '}':
		return s.scanClose(r)
	case '“', '”', '‘', '’':
		return s.curlyQuotes(size)
	default:
		return s.scanOperator(r, size)
	}
	return nil
}

func (s *scanner) scanOperator(first rune, size int) *Error {
	for _, symbol := range symbols {
		written, meant := symbol[0], symbol[1]
		switch {
		case !strings.HasPrefix(s.rest(), written):
			continue
		case meant != "" && s.isPath:
			return errorAt(s.ahead(len(written)), "`%s` cannot stand here", written)
		case meant != "":
			return errorAt(s.ahead(len(written)), "write `%s` here, not `%s`", strings.TrimSpace(meant), written).replacing(meant)
		case written == "~" || (written == "-" || written == "+") && !s.afterOperand():
			s.emit(prefixToken, len(written), nil)
		default:
			s.emit(infixToken, len(written), nil)
		}
		return nil
	}
	return errorAt(s.ahead(size), "%q cannot stand outside quotes", first)
}

func (s *scanner) scanClose(closing rune) *Error {
	if len(s.open) == 0 {
		return errorAt(s.ahead(1), "this `%c` closes nothing", closing)
	}
	opening := s.open[len(s.open)-1].text
	if want := ")]}"[strings.Index("([{", opening)]; rune(want) != closing {
		return errorAt(s.ahead(1), "expected `%c` to close the `%s` before this `%c`", want, opening, closing)
	}
	if s.last().kind == commaToken {
		s.tokens[len(s.tokens)-1].kind = lastCommaToken
	}
	s.open = s.open[:len(s.open)-1]
	s.emit(closeToken, 1, nil)
	return nil
}

func (s *scanner) curlyQuotes(size int) *Error {
	const message = "these are typographic quotes; write straight ones"
	inner := s.rest()[size:]
	end := strings.IndexAny(inner, "“”‘’")
	if end < 0 {
		return errorAt(s.ahead(size), message)
	}
	return errorAt(s.ahead(size+end+size), message).replacing(`"` + inner[:end] + `"`)
}
