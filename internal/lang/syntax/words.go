package syntax

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zsdl-lang/zsdl/internal/lang/value"
)

// This file scans the tokens that only steps have, and gives advice on syntax from other languages.

// The words of steps, for an editor to offer.
var (
	StatementWords = []string{
		"assert", "raises", "warns", "assume", "import", "from", "def", "async", "class", "for", "if", "elif", "else", "with",
		"return", "yield", "raise", "del", "pass", "break", "continue", "nonlocal", "global",
	}
	OperatorWords = []string{"not", "and", "or", "in", "is", "await", "lambda", "new"}
)

var javaScriptConstants = map[string]value.Value{"true": true, "false": false, "null": nil, "undefined": nil}

const (
	noHandlers  = "steps have no `try`; write `raises CLASS: …` to expect an exception, or `after:` to clean up"
	noVariables = "write `name = value`, with no word before it"
	defAdvice   = "write `def name(x):` with the statements under it, and pass `name`"
	arrowAdvice = "an arrow holds one expression; " + defAdvice
)

// foreignStatements maps other languages' keywords to advice. They are refused only if a name or a bracket follows.
var foreignStatements = map[string]string{
	"while": "steps have no `while`; write `for _ in range(…):`, and `break` to leave early", "function": defAdvice,
	"try": noHandlers, "except": noHandlers, "finally": noHandlers, "throw": "write `raise`", "delete": "write `del`",
	"const": noVariables, "let": noVariables, "var": noVariables,
}

// foreignSymbols are refused with advice.
var foreignSymbols = [][2]string{
	{"++", "write `x += 1`"}, {"?.", "write `.`; a value that is missing should fail"}, {"??", "write `or`"},
	{":=", "bind the name on a line of its own"}, {";", "write one statement a line, with no `;`"},
	{"`", "write an f-string, such as `f\"{count} items\"`, in place of a template"},
}

// stepsSymbols has the longest first.
var stepsSymbols = []string{"**=", "//=", "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=", "->", "=>", "@"}

var (
	regexLiteral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+)/([a-z]*)`)
	})
	firstKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*([\pL\pN_$]+|"[^"\n]*"|'[^'\n]*')\s*:`) })
)

func startsWithKey(text string) bool { return firstKey().MatchString(text) }

// scanStepsWord scans a word in steps. after is the text that follows it, without leading white space.
func (s *scanner) scanStepsWord(word, after string) *Error {
	span, next := s.ahead(len(word)), leadingWord(after)
	constant, isConstant := javaScriptConstants[word]
	isKey := s.inside("{") && s.last().is("{", ",") && strings.HasPrefix(after, ":") && word != "lambda"
	isSpaced := strings.HasPrefix(s.rest()[len(word):], " ")
	startsClause := next != "" || startsWithAny(after, ":{") || isSpaced && strings.HasPrefix(after, "(")
	switch {
	case isConstant:
		s.emit(constantToken, len(word), constant)
	case isKey:
		s.emit(nameToken, len(word), nil) // JavaScript takes any word for a key.
	case s.startsStatement() && foreignStatements[word] != "" && startsClause:
		return Errorf(span, "%s", foreignStatements[word])
	case word == "function" && strings.HasPrefix(after, "("):
		return Errorf(span, defAdvice)
	case word == "typeof":
		return Errorf(span, "write `type(value)`")
	case word == "instanceof" && s.afterOperand():
		return Errorf(span, "write `type(value) == \"Class\"`")
	case s.isKeyword(word, after, isSpaced):
		s.hasDef = s.hasDef || word == "def"
		s.emit(keywordToken, len(word), nil)
	default:
		s.emit(nameToken, len(word), nil)
	}
	return nil
}

func (s *scanner) startsStatement() bool {
	return len(s.open) == 0 && (len(s.tokens) == s.first || s.last().is(":", "async"))
}

// isKeyword decides from the context whether a word is a keyword. That leaves `raise(15)`, `from(items)` and a column
// named `class` usable as names.
func (s *scanner) isKeyword(word, after string, isSpaced bool) bool {
	next := leadingWord(after)
	switch word {
	case "not", "and", "or", "in", "lambda", "await":
		return true
	case "new":
		return next != "" && !slices.Contains([]string{"in", "is", "not", "and", "or", "if", "else", "for", "as"}, next)
	case "yield":
		return s.hasDef
	case "async":
		return next != "" && !slices.Contains(operatorWords, next) || strings.HasPrefix(after, "(") && isSpaced
	}
	if s.afterOperand() || s.last().is("yield", "async") && (word == "from" || word == "for") {
		return slices.Contains([]string{"is", "if", "else", "for", "as", "from", "import"}, word)
	}
	if !s.startsStatement() || strings.HasPrefix(after, ".") && !isSpaced {
		return false
	}
	isAlone := after == "" || startsWithAny(after, "\r\n#")
	switch word {
	case "assert", "raises", "import", "assume", "if", "elif", "else", "for", "return":
		return true
	case "pass", "break", "continue":
		return isAlone
	case "raise", "del", "with", "warns", "def", "class", "from", "nonlocal", "global":
		return isAlone || isSpaced && (next != "" || startsWithAny(after, `(["'`))
	}
	return false
}

func (s *scanner) scanStepsSymbol() *Error {
	rest := s.rest()
	for _, symbol := range foreignSymbols {
		if strings.HasPrefix(rest, symbol[0]) {
			return Errorf(s.ahead(len(symbol[0])), "%s", symbol[1])
		}
	}
	isOperand := !s.afterOperand()
	isParameter := len(s.open) == 1 && s.last().is(",") && (s.tokens[s.first].is("def") || s.tokens[s.first+1].is("def"))
	switch {
	case strings.HasPrefix(rest, "...") && (leadingWord(rest[3:]) != "" || startsWithAny(rest[3:], "[(")):
		return Errorf(s.ahead(3), "write `*items` or `**mapping` to spread")
	case strings.HasPrefix(rest, "..."):
		s.emit(constantToken, 3, nil)
	case rest[0] == '?' && isOperand:
		s.emit(constantToken, 1, nil)
	case rest[0] == '?':
		return Errorf(s.ahead(1), "write `A if CONDITION else B`")
	case strings.HasPrefix(rest, "//") && isOperand:
		return Errorf(s.ahead(2), "a comment starts with `#`").Replacing("#")
	case rest[0] == '/' && isOperand && !isParameter:
		return s.scanRegex()
	case rest[0] == '=' && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "=>"):
		s.emit(symbolToken, 1, nil)
	default:
		i := slices.IndexFunc(stepsSymbols, func(symbol string) bool { return strings.HasPrefix(rest, symbol) })
		if i < 0 {
			return s.scanOperator()
		}
		s.emit(symbolToken, len(stepsSymbols[i]), nil)
	}
	return nil
}

func (s *scanner) scanRegex() *Error {
	match := regexLiteral().FindStringSubmatch(s.rest())
	if match == nil {
		return Errorf(s.ahead(1), "this regular expression is never closed with `/`")
	}
	s.emit(constantToken, len(match[0]), value.Tuple{match[1], match[2]})
	return nil
}
